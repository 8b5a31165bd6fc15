"""An SVM's parameters: which of them each type and kernel uses, and their ranges."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .constants import DBL_EPSILON, DEFAULT_CRITERIA, INT_MAX, KernelTypes, TermCriteria, Types
from .errors import BAD_ARGUMENT, OUT_OF_RANGE, error

CustomKernel = Callable[[NDArray[np.float32], NDArray[np.float32]], ArrayLike]

_TYPE_FIELDS: dict[int, tuple[str, ...]] = {
    Types.C_SVC: ("C",),
    Types.NU_SVC: ("nu",),
    Types.ONE_CLASS: ("nu",),
    Types.EPS_SVR: ("C", "p"),
    Types.NU_SVR: ("C", "nu"),
}
_KERNEL_FIELDS: dict[int, tuple[str, ...]] = {
    KernelTypes.CUSTOM: (),
    KernelTypes.LINEAR: (),
    KernelTypes.POLY: ("degree", "gamma", "coef0"),
    KernelTypes.RBF: ("gamma",),
    KernelTypes.SIGMOID: ("gamma", "coef0"),
    KernelTypes.CHI2: ("gamma",),
    KernelTypes.INTER: ("gamma",),  # OpenCV checks and saves it, though the kernel ignores it.
}
_VALUE_WHEN_UNUSED = {"gamma": 1.0, "coef0": 0.0, "degree": 0.0, "C": 0.0, "nu": 0.0, "p": 0.0}


@dataclass(frozen=True, eq=False)
class Parameters:
    """Everything that the setters set, with cv2's defaults."""

    svm_type: int = Types.C_SVC
    kernel_type: int = KernelTypes.RBF
    gamma: float = 1.0
    coef0: float = 0.0
    degree: float = 0.0
    C: float = 1.0
    nu: float = 0.0
    p: float = 0.0
    class_weights: NDArray[Any] | None = None
    criteria: TermCriteria = DEFAULT_CRITERIA
    custom_kernel: CustomKernel | None = None

    @property
    def has_classes(self) -> bool:
        """Whether the responses are class labels."""
        return self.svm_type in (Types.C_SVC, Types.NU_SVC)

    @property
    def is_classifier(self) -> bool:
        """Whether predictions are labels, as they are for ONE_CLASS too."""
        return self.has_classes or self.svm_type == Types.ONE_CLASS

    @property
    def type_fields(self) -> tuple[str, ...]:
        """The numbers that the formulation uses, in the order of a model file."""
        if self.svm_type not in _TYPE_FIELDS:
            raise error(f"the SVM type {self.svm_type} is unknown", BAD_ARGUMENT)
        return _TYPE_FIELDS[self.svm_type]

    @property
    def kernel_fields(self) -> tuple[str, ...]:
        """The numbers that the kernel uses, in the order of a model file."""
        if self.kernel_type not in _KERNEL_FIELDS:
            raise error(f"the kernel type {self.kernel_type} is unknown", BAD_ARGUMENT)
        return _KERNEL_FIELDS[self.kernel_type]

    def but(self, **changes: Any) -> Parameters:
        """`dataclasses.replace`, without the checks that make it as slow as a tiny training."""
        changed = object.__new__(Parameters)
        changed.__dict__.update(self.__dict__, **changes)
        return changed

    def checked(self) -> Parameters:
        """Check the used parameters and, as cv2 does, reset the unused ones."""
        used = self.kernel_fields + self.type_fields
        is_custom = self.kernel_type == KernelTypes.CUSTOM
        if is_custom and self.custom_kernel is None:
            raise error("the kernel type is CUSTOM, but setCustomKernel was not called")
        numbers = _VALUE_WHEN_UNUSED.copy()
        for name in used:
            numbers[name] = value = getattr(self, name)
            _check_range(name, value)

        keeps_weights = self.class_weights is not None and self.svm_type == Types.C_SVC
        return self.but(
            class_weights=np.array(self.class_weights) if keeps_weights else None,
            criteria=_completed(self.criteria),
            custom_kernel=self.custom_kernel if is_custom else None,
            **numbers,
        )


def _check_range(name: str, value: float) -> None:
    if name == "nu":
        valid, wanted = 0 < value < 1, "between 0 and 1, exclusive"
    elif name == "coef0":
        valid, wanted = math.isfinite(value), "finite"
    else:
        valid, wanted = 0 < value < math.inf, "positive and finite"
    if not valid:
        raise error(f"{name} must be {wanted}, but is {value:g}", OUT_OF_RANGE)


def _completed(criteria: TermCriteria) -> TermCriteria:
    """Give each limit that has no flag its loosest value."""
    flags, count, epsilon = criteria
    count = count if flags & TermCriteria.COUNT else INT_MAX
    epsilon = epsilon if flags & TermCriteria.EPS else DBL_EPSILON
    if not math.isfinite(epsilon):
        raise error(f"the criteria's epsilon must be finite, but is {epsilon}", OUT_OF_RANGE)
    return TermCriteria(flags, max(count, 1), max(epsilon, DBL_EPSILON))
