"""What `train`, `trainAuto` and `calcError` take from a TrainData.

Only public getters are used, so cv2's TrainData serves as well as ours.
"""

from __future__ import annotations

from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from . import inputs
from .errors import error
from .model import Model
from .parameters import Parameters
from .train_data import TrainData
from .training_set import TrainingSet


def is_train_data(value: object) -> TypeGuard[TrainData]:
    """Whether this is a TrainData, ours or cv2's."""
    return hasattr(value, "getTrainSampleIdx")


def training_set(data: TrainData, parameters: Parameters) -> TrainingSet:
    """The training samples, with the features that `varIdx` selects."""
    _require_train_data(data)
    rows = _indices(data.getTrainSampleIdx())
    if parameters.has_classes and rows is not None:
        _require_every_class(data, rows)
    return _subset(data, rows, _indices(data.getVarIdx()))


def evaluation_set(data: TrainData, test: bool, model: Model) -> TrainingSet:
    """The test samples if there are any and `test` is set, otherwise the training samples."""
    _require_train_data(data)
    use_test = test and data.getNTestSamples() > 0
    rows = _indices(data.getTestSampleIdx() if use_test else data.getTrainSampleIdx())
    if data.getNAllVars() == model.var_count:
        return _subset(data, rows, None)
    remembers = model.var_idx is not None and data.getNAllVars() == model.var_all
    return _subset(data, rows, model.var_idx if remembers else _indices(data.getVarIdx()))


def _subset(
    data: TrainData, rows: NDArray[np.int32] | None, features: NDArray[np.int32] | None
) -> TrainingSet:
    layout = data.getLayout()
    matrix = inputs.as_matrix(data.getSamples(), layout)
    count = matrix.shape[layout]
    _require_present(data.getMissing(), rows, features)

    responses = data.getResponses()
    if responses is None or responses.size == 0:
        responses = None
    else:
        responses = inputs.take(inputs.as_vector(responses, count, "responses"), rows)
    weights = inputs.take(inputs.as_weights(data.getSampleWeights(), count), rows)
    return TrainingSet(
        inputs.select_samples(matrix, layout, "samples", rows, features),
        responses,
        weights=None if (weights == 1).all() else weights,
        rows=rows,
        var_idx=features,
        var_all=None if features is None else data.getNAllVars(),
    )


def _indices(array: NDArray[Any] | None) -> NDArray[np.int32] | None:
    """cv2's TrainData hands back the empty array that stood for an absent argument."""
    return None if array is None or array.size == 0 else array.astype(np.int32).ravel()


def _require_train_data(data: object) -> None:
    if not is_train_data(data):
        raise TypeError(f"data must be a TrainData, not {type(data).__name__}")


def _require_every_class(data: TrainData, rows: NDArray[np.int32]) -> None:
    """As in cv2, the classes are those of all the rows, so a split must not lose one."""
    labels = inputs.as_labels(data.getResponses(), data.getSamples().shape[data.getLayout()])
    absent = np.setdiff1d(labels, labels[rows])
    if absent.size:
        raise error(f"class {absent[0]} is in the data, but not among the training samples")


def _require_present(
    missing: NDArray[np.uint8] | None,
    rows: NDArray[np.int32] | None,
    features: NDArray[np.int32] | None,
) -> None:
    if missing is None:
        return
    gaps = np.argwhere(inputs.take(missing, rows, features))
    if len(gaps):
        row = gaps[0, 0] if rows is None else rows[gaps[0, 0]]
        column = gaps[0, 1] if features is None else features[gaps[0, 1]]
        raise error(f"samples lacks the value at row {row}, column {column}; an SVM needs them all")
