"""scikit-learn's parameters as cvsvm's, and the other way round."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..constants import DEFAULT_CRITERIA, INT_MAX, KernelTypes, TermCriteria, Types
from ..errors import error
from ..parameters import Parameters
from ..stopping import SOLVED_GAP

KERNELS = {kind.name.lower(): kind for kind in KernelTypes if kind != KernelTypes.CUSTOM}

# scikit-learn allows the ends of ranges that OpenCV's files exclude. These stand in for them.
_ALMOST_ZERO = 1e-30
_ALMOST_ONE = 1 - 1e-12
_HARD_MARGIN_C = 1e10


def needs_gram_matrix(kernel: object) -> bool:
    """Whether the estimator works from a table of kernel values in place of the samples."""
    return callable(kernel) or kernel == "precomputed"


def resolved_gamma(estimator: Any, samples: Any) -> float:
    """The number that `gamma` stands for."""
    if not isinstance(estimator.gamma, str):
        return float(estimator.gamma)
    if estimator.kernel in ("linear", "inter"):
        return 1.0
    if estimator.gamma == "auto":
        return float(1 / samples.shape[1])
    variance = samples.var(dtype=np.float64)
    return float(1 / (samples.shape[1] * variance)) if variance else 1.0


def parameters_of(estimator: Any, svm_type: int, gamma: float) -> Parameters:
    """The unchecked parameters of an estimator, ours or scikit-learn's."""
    kernel = estimator.kernel
    if not needs_gram_matrix(kernel) and kernel not in KERNELS:
        raise error(
            f"kernel must be a callable, 'precomputed' or one of {list(KERNELS)}: {kernel!r}"
        )
    degree, coef0 = float(estimator.degree), float(estimator.coef0)
    if kernel == "poly" and degree == 0:
        degree, gamma, coef0 = 1.0, 0.0, 1.0

    C = float(getattr(estimator, "C", 1))
    weights = getattr(estimator, "class_weight_", None) if svm_type == Types.C_SVC else None
    if estimator.max_iter < 0:
        criteria = TermCriteria(TermCriteria.EPS, 0, float(estimator.tol))
    else:
        count = min(int(estimator.max_iter), INT_MAX)
        criteria = TermCriteria(TermCriteria.COUNT | TermCriteria.EPS, count, float(estimator.tol))
    return Parameters(
        svm_type,
        KernelTypes.CUSTOM if needs_gram_matrix(kernel) else KERNELS[kernel],
        gamma=gamma or _ALMOST_ZERO,
        coef0=coef0,
        degree=degree,
        C=_HARD_MARGIN_C if np.isinf(C) else C,
        nu=min(float(getattr(estimator, "nu", 0)), _ALMOST_ONE),
        p=float(getattr(estimator, "epsilon", 0)) or _ALMOST_ZERO,
        class_weights=None if weights is None or (weights == 1).all() else weights,
        criteria=criteria,
    )


def options_of(parameters: Parameters) -> dict[str, Any]:
    """The keywords of the estimator that would train with these parameters, class weights aside."""
    used = parameters.type_fields + parameters.kernel_fields
    options = {{"p": "epsilon"}.get(name, name): getattr(parameters, name) for name in used}
    if parameters.degree == int(parameters.degree) and "degree" in options:
        options["degree"] = int(parameters.degree)
    options["kernel"] = parameters.custom_kernel or KernelTypes(parameters.kernel_type).name.lower()

    flags, count, epsilon = parameters.criteria
    if parameters.criteria == DEFAULT_CRITERIA:
        return {**options, "tol": SOLVED_GAP}
    return {**options, "tol": epsilon, "max_iter": count if flags & TermCriteria.COUNT else -1}
