"""SVR and NuSVR."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import sklearn.svm
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from ..constants import Types
from .base import BaseSVM, constraints_of, store_parameters


class BaseSVR(RegressorMixin, BaseSVM):  # type: ignore[misc]
    """What the two regressors share."""

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Return the estimate for each sample."""
        return self._decide(self._queries(X))[:, 0]


class SVR(BaseSVR):
    """`sklearn.svm.SVR`, with the kernels "chi2" and "inter" besides."""

    _svm_type = Types.EPS_SVR
    _parameter_constraints = constraints_of(sklearn.svm.SVR)

    def __init__(
        self,
        *,
        kernel: str | Callable[..., Any] = "rbf",
        degree: int = 3,
        gamma: str | float = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        store_parameters(self, locals())


class NuSVR(BaseSVR):
    """`sklearn.svm.NuSVR`, with the kernels "chi2" and "inter" besides."""

    _svm_type = Types.NU_SVR
    _parameter_constraints = constraints_of(sklearn.svm.NuSVR)

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: str | Callable[..., Any] = "rbf",
        degree: int = 3,
        gamma: str | float = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        store_parameters(self, locals())
