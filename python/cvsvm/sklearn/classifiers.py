"""SVC and NuSVC."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sklearn.svm
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state, column_or_1d, compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from .. import _core, pairs
from ..calibration import cross_validated_sigmoids
from ..constants import INT_MAX, Types
from ..errors import error
from ..model import Model
from ..probability import class_probabilities
from ..training_set import Prepared
from .base import BaseSVM, constraints_of, store_parameters

# scikit-learn's default is False up to 1.8 and "deprecated" from 1.9. Both mean no.
_NO_PROBABILITY = sklearn.svm.SVC().get_params().get("probability", False)
_CALIBRATION_FOLDS = 5


class BaseSVC(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    """What the two classifiers share."""

    classes_: NDArray[Any]
    _sigmoids: NDArray[np.float64] | None

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the class with the most votes. `break_ties` lets the values settle a tie."""
        queries = self._queries(X)
        if self.break_ties and self.decision_function_shape == "ovo":
            raise error("break_ties must be False when decision_function_shape is 'ovo'")
        if self.break_ties and self._class_count > 2:
            winners = self._by_class(queries, pairs.class_scores).argmax(axis=1)
        elif self._svm is None:
            winners = self._by_class(queries, pairs.votes).argmax(axis=1)
        else:
            winners = self._svm.predict(queries)[1][:, 0].astype(np.intp)
        return np.asarray(self.classes_.take(winners))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Return a value that is positive for the second of two classes.

        For more classes there is a score for each ("ovr"), or a value for each pair ("ovo").
        """
        queries = self._queries(X)
        if self._class_count == 2:
            return -self._decide(queries)[:, 0]
        if self.decision_function_shape == "ovo":
            return self._decide(queries)
        return self._by_class(queries, pairs.class_scores)

    def _wants_probability(self) -> bool:
        return bool(self.probability) and self.probability != "deprecated"

    @available_if(_wants_probability)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return the probability of each of `classes_`. It needs `probability=True`."""
        queries = self._queries(X)
        if self._sigmoids is None:
            raise NotFittedError("predict_proba is not available when fitted without probability")
        return self._by_class(queries, partial(class_probabilities, self._sigmoids))

    @available_if(_wants_probability)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """Return the logarithm of `predict_proba`."""
        return np.asarray(np.log(self.predict_proba(X)))

    @property
    def probA_(self) -> NDArray[np.float64]:
        """The slope of each pair's sigmoid; empty without `probability`."""
        return np.empty(0) if self._sigmoids is None else self._sigmoids[:, 0].copy()

    @property
    def probB_(self) -> NDArray[np.float64]:
        """The offset of each pair's sigmoid; empty without `probability`."""
        return np.empty(0) if self._sigmoids is None else self._sigmoids[:, 1].copy()

    def _by_class(self, queries: NDArray[Any], combine: Callable[..., Any]) -> NDArray[np.float64]:
        return pairs.by_class(queries, self._class_count, self._decide, combine)

    def _responses(self, y: Any) -> NDArray[Any]:
        labels = column_or_1d(y, warn=True)
        if labels.dtype.kind not in "biu":
            check_classification_targets(labels)
        classes, positions = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise error("The number of classes has to be greater than one; got 1 class")
        self.classes_, self.class_weight_ = classes, np.ones(len(classes))
        if self.class_weight is not None:
            self.class_weight_ = compute_class_weight(self.class_weight, classes=classes, y=labels)
        return np.asarray(positions)

    def _completed(self, model: Model, data: Prepared) -> Model:
        if not self._wants_probability():
            return model
        predictor = _core.Predictor()
        predictor._model = model
        sigmoids = cross_validated_sigmoids(
            data,
            model.parameters,
            lambda rows: predictor._decide(data.samples[rows]),
            _CALIBRATION_FOLDS,
            int(check_random_state(self.random_state).randint(INT_MAX)),
        )
        return replace(model, calibration=sigmoids)

    def _adopt(self, model: Model, is_gram: bool = False) -> None:
        super()._adopt(model, is_gram)
        self._sigmoids = model.calibration


class SVC(BaseSVC):
    """`sklearn.svm.SVC`, with the kernels "chi2" and "inter" besides."""

    _svm_type = Types.C_SVC
    _parameter_constraints = constraints_of(sklearn.svm.SVC)

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | Callable[..., Any] = "rbf",
        degree: int = 3,
        gamma: str | float = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = _NO_PROBABILITY,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        store_parameters(self, locals())


class NuSVC(BaseSVC):
    """`sklearn.svm.NuSVC`, with "chi2" and "inter" besides. As there, class weights do nothing."""

    _svm_type = Types.NU_SVC
    _parameter_constraints = constraints_of(sklearn.svm.NuSVC)

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | Callable[..., Any] = "rbf",
        degree: int = 3,
        gamma: str | float = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = _NO_PROBABILITY,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        store_parameters(self, locals())
