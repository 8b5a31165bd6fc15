"""Fitted estimators as `SVM`s, which can be saved for OpenCV, and the other way round."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import sklearn.svm
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from .. import inputs
from ..compression import compressed
from ..errors import error
from ..model import Model
from ..svm import SVM
from .base import BaseSVM
from .classifiers import SVC, NuSVC
from .layout import dense, functions_of
from .options import needs_gram_matrix, options_of, parameters_of
from .outliers import OneClassSVM
from .regressors import SVR, NuSVR

_ESTIMATORS: tuple[type[BaseSVM], ...] = (SVC, NuSVC, OneClassSVM, SVR, NuSVR)


def to_cvsvm(estimator: Any) -> SVM:
    """Return the `SVM` that predicts as a fitted SVM estimator does, ours or scikit-learn's.

    Classes that are whole numbers within int32 keep their labels. Any others, such as strings,
    become their positions in `classes_`. An outlier is 0, as in OpenCV, and not -1.
    """
    kinds = [k for k in _ESTIMATORS if isinstance(estimator, (k, getattr(sklearn.svm, k.__name__)))]
    if not kinds:
        names = ", ".join(kind.__name__ for kind in _ESTIMATORS)
        raise TypeError(f"estimator must be one of {names}, not {type(estimator).__name__}")
    check_is_fitted(estimator)
    if isinstance(estimator, BaseSVM) and estimator._svm is not None:
        model = estimator._svm._trained_model()
    elif needs_gram_matrix(estimator.kernel):
        raise error("a precomputed or callable kernel leaves no support vectors to convert")
    else:
        model = _model_of(estimator, kinds[0]._svm_type)
    if model.parameters.has_classes:
        model = replace(model, class_labels=_labels(estimator.classes_))
    return SVM._holding(model)


def from_cvsvm(svm: SVM) -> Any:
    """Return the fitted estimator that predicts as a trained `SVM` does.

    It lacks the attributes that the model has lost: `support_` and `n_iter_` if OpenCV saved it,
    and then for the linear kernel also the support vectors and their coefficients.
    """
    if not isinstance(svm, SVM):
        found = f"{type(svm).__module__}.{type(svm).__name__}"
        raise TypeError(f"svm must be a cvsvm.SVM, not {found}")
    model = svm._trained_model()
    parameters = model.parameters
    (kind,) = (k for k in _ESTIMATORS if k._svm_type == parameters.svm_type)
    estimator = kind(**options_of(parameters))
    estimator.n_features_in_ = model.var_all or model.var_count

    if (labels := model.class_labels) is not None:
        estimator.classes_, estimator.class_weight_ = labels.copy(), np.ones(len(labels))
        if parameters.class_weights is not None:
            estimator.class_weight_ = parameters.class_weights.astype(np.float64).ravel()
            weights = estimator.class_weight_.tolist()
            estimator.class_weight = dict(zip(labels.tolist(), weights, strict=True))
        if model.calibration is not None:
            estimator.probability = True
        model = replace(model, class_labels=np.arange(len(labels), dtype=np.int32))
    estimator._adopt(model)
    return estimator


def _model_of(estimator: Any, svm_type: int) -> Model:
    """Read one of scikit-learn's own estimators. It keeps gamma and the sigmoids private."""
    vectors, rows = dense(estimator.support_vectors_), estimator.support_.astype(np.int32)
    if len(vectors) == 0:  # A constant function still needs a vector, with a coefficient of zero.
        vectors, rows = np.zeros((1, estimator.n_features_in_)), np.zeros(1, np.int32)
    slopes = getattr(estimator, "_probA", ())
    model = Model(
        parameters_of(estimator, svm_type, float(estimator._gamma)).checked(),
        inputs.as_samples(vectors, name="support_vectors_"),
        functions_of(estimator),
        support_indices=rows,
        calibration=np.column_stack((slopes, estimator._probB)) if len(slopes) else None,
    )
    return compressed(model)


def _labels(classes: NDArray[Any]) -> NDArray[np.int32]:
    try:
        return inputs.as_labels(classes, len(classes)).copy()
    except (TypeError, error):
        return np.arange(len(classes), dtype=np.int32)
