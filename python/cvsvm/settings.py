"""The setters and getters of an SVM. As in cv2, ranges are checked by training, not here."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .constants import KernelTypes, Solvers
from .errors import error
from .inputs import as_criteria, as_float, as_int, as_real_array
from .parameters import CustomKernel, Parameters


class Settings:
    """The part of `SVM` that holds what the next training will use."""

    _parameters: Parameters
    _solver: int

    def getType(self) -> int:
        """The formulation: C_SVC (the default), NU_SVC, ONE_CLASS, EPS_SVR or NU_SVR."""
        return int(self._parameters.svm_type)

    def setType(self, val: int) -> None:
        """See `getType`."""
        self._set(svm_type=as_int(val, "the type"))

    def getKernelType(self) -> int:
        """The kernel: LINEAR, POLY, RBF (the default), SIGMOID, CHI2, INTER or CUSTOM."""
        return int(self._parameters.kernel_type)

    def setKernel(self, kernelType: int) -> None:
        """See `getKernelType`."""
        self._set(kernel_type=as_int(kernelType, "kernelType"))

    def setCustomKernel(self, kernel: CustomKernel) -> None:
        """Use `kernel(A, B)`, which maps (n, d) and (m, d) samples to (n, m) kernel values."""
        if not callable(kernel):
            raise TypeError(f"kernel must be callable, not {type(kernel).__name__}")
        self._set(kernel_type=KernelTypes.CUSTOM, custom_kernel=kernel)

    def getC(self) -> float:
        """The cost of an error, for C_SVC, EPS_SVR and NU_SVR. The default is 1."""
        return self._parameters.C

    def setC(self, val: float) -> None:
        """See `getC`."""
        self._set(C=as_float(val, "C"))

    def getGamma(self) -> float:
        """The scale of the POLY, RBF, SIGMOID and CHI2 kernels. The default is 1."""
        return self._parameters.gamma

    def setGamma(self, val: float) -> None:
        """See `getGamma`."""
        self._set(gamma=as_float(val, "gamma"))

    def getCoef0(self) -> float:
        """The constant term of the POLY and SIGMOID kernels. The default is 0."""
        return self._parameters.coef0

    def setCoef0(self, val: float) -> None:
        """See `getCoef0`."""
        self._set(coef0=as_float(val, "coef0"))

    def getDegree(self) -> float:
        """The power of the POLY kernel, which needs it to be set."""
        return self._parameters.degree

    def setDegree(self, val: float) -> None:
        """See `getDegree`."""
        self._set(degree=as_float(val, "degree"))

    def getNu(self) -> float:
        """The least share of support vectors, which NU_SVC, ONE_CLASS and NU_SVR need to be set."""
        return self._parameters.nu

    def setNu(self, val: float) -> None:
        """See `getNu`."""
        self._set(nu=as_float(val, "nu"))

    def getP(self) -> float:
        """The largest residual that costs nothing, which EPS_SVR needs to be set."""
        return self._parameters.p

    def setP(self, val: float) -> None:
        """See `getP`."""
        self._set(p=as_float(val, "p"))

    def getClassWeights(self) -> NDArray[Any] | None:
        """For C_SVC, the factor on C of each class, in ascending order of label."""
        return self._parameters.class_weights

    def setClassWeights(self, val: ArrayLike | None) -> None:
        """See `getClassWeights`. A float array is referred to, not copied. None removes them."""
        weights = as_real_array(() if val is None else val, "the class weights")
        if weights.dtype not in (np.float32, np.float64):
            weights = weights.astype(np.float64)
        if isinstance(val, tuple) and weights.ndim == 1:  # cv2 makes a tuple a column.
            weights = weights[:, None]
        self._set(class_weights=weights if weights.size else None)

    def getTermCriteria(self) -> tuple[int, int, float]:
        """When training stops: `(type, maxCount, epsilon)`. See also `getSolver`."""
        flags, count, epsilon = self._parameters.criteria
        return flags, count, epsilon

    def setTermCriteria(self, val: tuple[int, int, float]) -> None:
        """See `getTermCriteria`."""
        self._set(criteria=as_criteria(val))

    def getSolver(self) -> int:
        """How the criteria are followed.

        SOLVER_AUTO, the default, solves the problem, unless the criteria ask for a short run with
        a count of their own up to 10,000. SOLVER_OPENCV always takes OpenCV's steps, and so
        reproduces a run that cv2 cut short.
        """
        return int(self._solver)

    def setSolver(self, val: int) -> None:
        """See `getSolver`."""
        self._solver = as_solver(val)

    def _set(self, **changes: Any) -> None:
        self._parameters = self._parameters.but(**changes)


def as_solver(value: object) -> int:
    """Return SOLVER_AUTO or SOLVER_OPENCV."""
    solver = as_int(value, "the solver")
    if solver not in tuple(Solvers):
        raise error(f"the solver must be SOLVER_AUTO or SOLVER_OPENCV, but is {solver}")
    return solver
