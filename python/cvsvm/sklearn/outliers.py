"""OneClassSVM."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import sklearn.svm
from numpy.typing import NDArray
from sklearn.base import OutlierMixin

from ..constants import Types
from .base import BaseSVM, constraints_of, store_parameters

if TYPE_CHECKING:
    from typing_extensions import Self


class OneClassSVM(OutlierMixin, BaseSVM):  # type: ignore[misc]
    """`sklearn.svm.OneClassSVM`, with the kernels "chi2" and "inter" besides."""

    _svm_type = Types.ONE_CLASS
    _parameter_constraints = constraints_of(sklearn.svm.OneClassSVM)

    def __init__(
        self,
        *,
        kernel: str | Callable[..., Any] = "rbf",
        degree: int = 3,
        gamma: str | float = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        store_parameters(self, locals())

    @property
    def offset_(self) -> NDArray[np.float64]:
        """The score at which a sample becomes an outlier."""
        return -self.intercept_

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find a region that holds all but about the share `nu` of X. `y` is ignored."""
        return super().fit(X, None, sample_weight)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Return a value for each sample, which is positive inside the region."""
        return self._decide(self._queries(X))[:, 0]

    def score_samples(self, X: Any) -> NDArray[np.float64]:
        """Return the decision values without their offset."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> NDArray[np.intp]:
        """Return 1 for each inlier and -1 for each outlier."""
        return np.where(self.decision_function(X) > 0, 1, -1).astype(np.intp)

    def _responses(self, y: Any) -> None:
        return None
