"""Training data as the user gave it, and as one type of SVM reads it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from .constants import Types
from .errors import error
from .inputs import as_labels, as_targets, as_weights
from .parameters import Parameters

MOST_CLASSES = 5000  # Each pair of classes gets a function: 12 million at this limit.


class TrainingSet(NamedTuple):
    """Converted samples, with responses that only the SVM's type gives a meaning to."""

    samples: NDArray[np.float32]
    responses: object = None
    weights: NDArray[np.float64] | None = None
    rows: NDArray[np.int32] | None = None  # Each sample's row in the user's matrix.
    var_idx: NDArray[np.int32] | None = None
    var_all: int | None = None


class Prepared(NamedTuple):
    """What the engine trains on. Each type has only the arrays that it uses."""

    samples: NDArray[np.float32]
    weights: NDArray[np.float64] | None
    targets: NDArray[np.float32] | None = None
    labels: NDArray[np.int32] | None = None  # The distinct labels, ascending.
    classes: NDArray[np.int32] | None = None  # Each sample's place in `labels`.

    @property
    def class_count(self) -> int:
        """The number of classes, or 0 for a type without them."""
        return 0 if self.labels is None else len(self.labels)

    def class_sizes(self, rows: NDArray[np.int32] | slice = slice(None)) -> NDArray[np.float64]:
        """The total sample weight of each class among these rows."""
        assert self.classes is not None
        weights = None if self.weights is None else self.weights[rows]
        return np.bincount(self.classes[rows], weights, self.class_count).astype(np.float64)

    def subset(self, rows: NDArray[np.int32]) -> Prepared:
        """These rows, with each class's number as its label. A class that they lack is kept as one
        of its samples with no weight, so that class weights and numbers stay as they are.
        """
        weights = None if self.weights is None else self.weights[rows]
        if self.classes is None:
            targets = None if self.targets is None else self.targets[rows]
            return Prepared(self.samples[rows], weights, targets)
        numbers = np.arange(self.class_count, dtype=np.int32)
        absent = np.setdiff1d(numbers, self.classes[rows])
        if len(absent):
            weights = np.append(np.ones(len(rows)) if weights is None else weights, 0 * absent)
            rows = np.append(rows, [np.argmax(self.classes == c) for c in absent])
        return Prepared(self.samples[rows], weights, None, numbers, self.classes[rows])


def prepare(data: TrainingSet, parameters: Parameters) -> Prepared:
    """Read the responses as checked parameters call for, and refuse what cannot be trained on."""
    samples, weights = data.samples, data.weights
    if weights is not None and not weights.any():
        raise error("every sample weight is zero")
    if parameters.svm_type == Types.ONE_CLASS:
        return Prepared(samples, weights)
    if not parameters.has_classes:
        return Prepared(samples, weights, targets=as_targets(data.responses, len(samples)))

    labels, classes = _core.rank_labels(as_labels(data.responses, len(samples)))
    if len(labels) == 1:
        raise error(f"responses holds a single class, {labels[0]}; a classifier needs two or more")
    if len(labels) > MOST_CLASSES:
        raise error(
            f"responses holds {len(labels)} classes, more than the limit of {MOST_CLASSES}; "
            "if they are quantities, use EPS_SVR or NU_SVR"
        )
    prepared = Prepared(samples, weights, None, labels, classes)
    if weights is not None or parameters.class_weights is not None:
        _check_class_weights(prepared, parameters)
    return prepared


def largest_nu(class_sizes: NDArray[np.float64]) -> float:
    """The largest nu that NU_SVC can meet for every pair of the classes that have any weight."""
    present = class_sizes[class_sizes > 0]
    return float(2 * present.min() / (present.min() + present.max())) if len(present) else 1.0


def _check_class_weights(data: Prepared, parameters: Parameters) -> None:
    totals = data.class_sizes()
    if parameters.class_weights is not None:
        totals *= as_weights(parameters.class_weights, data.class_count, "the class weights")
    if np.count_nonzero(totals) < 2:
        raise error("the weights leave a single class, or none; a classifier needs two or more")
