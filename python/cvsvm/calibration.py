"""Calibration: decision values for samples that were not trained on, and sigmoids fit to them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from . import inputs
from .constants import Types
from .errors import ASSERTION, error
from .folds import Rows, cross_validate
from .model import Model
from .pairs import Values, function_numbers
from .parameters import Parameters
from .probability import fit_sigmoids
from .progress import Callback
from .stopping import SOLVED_GAP, Mode, StopRule
from .training_set import Prepared, TrainingSet, largest_nu

Decider = Callable[[Rows], Values]  # Every function's value, from the trained model, on these rows.

_CHUNK_VALUES = 1 << 20


def labelled_for(model: Model, data: TrainingSet) -> Prepared:
    """Read samples with the features and the classes of a model. Every class must be there."""
    known = model.class_labels
    assert known is not None
    samples = inputs.as_queries(data.samples, model)
    responses = inputs.as_labels(data.responses, len(samples))
    if len(unknown := np.setdiff1d(responses, known)):
        raise error(f"responses holds the label {unknown[0]}, which the model does not have")
    order = known.argsort()
    classes = order[known.searchsorted(responses, sorter=order)].astype(np.int32)
    prepared = Prepared(samples, data.weights, labels=known, classes=classes)
    if len(absent := known[prepared.class_sizes() == 0]):
        raise error(f"calibration needs every class, but class {absent[0]} has no samples")
    return prepared


def cross_validated_sigmoids(
    data: Prepared,
    parameters: Parameters,
    decide: Decider,
    k_fold: int,
    seed: int,
    report: Callback | None = None,
) -> Values:
    """Fit the sigmoids to out-of-fold values of the samples that the model was trained on."""
    if k_fold < 2:
        raise error(f"kFold must be at least 2, but is {k_fold}", ASSERTION)
    assert data.classes is not None
    rows = _weighted_rows(data)
    values = np.zeros((len(data.samples), data.class_count))

    # Holding out the only sample of a class would leave nothing to learn it from, so it stays in
    # every fold and has the trained model's values.
    is_alone = np.bincount(data.classes[rows])[data.classes[rows]] == 1
    values[rows[is_alone]] = _against_own_class(data, rows[is_alone], decide)

    if folds := stratified_folds(rows[~is_alone], data.classes, k_fold, seed):
        rule = StopRule(Mode.SOLVE, SOLVED_GAP, 0)
        held_out = cross_validate(data, [_feasible(parameters, data, folds)], folds, rule, report)
        if held_out.failed[0]:
            raise error(
                "a fold of the calibration cannot be trained: the kernel overflows, or NU_SVC "
                "finds no margin; scale the features, or raise nu"
            )
        values[np.concatenate(folds)] = held_out.values[0]
    return _sigmoids(data, rows, values[rows])


def held_out_sigmoids(data: Prepared, decide: Decider) -> Values:
    """Fit the sigmoids to the model's own values, on samples that it was not trained on."""
    rows = _weighted_rows(data)
    return _sigmoids(data, rows, _against_own_class(data, rows, decide))


def stratified_folds(rows: Rows, classes: NDArray[np.int32], k_fold: int, seed: int) -> list[Rows]:
    """Deal the rows out like cards, class after class, so that each fold has its share of each."""
    # RandomState's stream is frozen, so a seed means the same folds under every NumPy.
    shuffled = np.random.RandomState(seed % 2**32).permutation(rows)
    deck = shuffled[classes[shuffled].argsort(kind="stable")]
    return [np.sort(deck[q::k_fold]) for q in range(min(k_fold, len(deck)))]


def _weighted_rows(data: Prepared) -> Rows:
    rows = np.arange(len(data.samples), dtype=np.int32)
    return rows if data.weights is None else rows[data.weights > 0]


def _feasible(parameters: Parameters, data: Prepared, folds: list[Rows]) -> Parameters:
    """A fold's classes can be less even than the whole's, and then NU_SVC needs a smaller nu."""
    if parameters.svm_type != Types.NU_SVC:
        return parameters
    sizes = data.class_sizes()
    limit = min(largest_nu(sizes - data.class_sizes(fold)) for fold in folds)
    return parameters.but(nu=min(parameters.nu, 0.999 * limit))


def _against_own_class(data: Prepared, rows: Rows, decide: Decider) -> Values:
    """The model's values in the form of `HeldOut.values`: (rows, classes)."""
    assert data.classes is not None
    numbers = function_numbers(data.class_count)
    values = np.empty((len(rows), data.class_count))
    step = max(1, _CHUNK_VALUES // numbers.size)
    for start in range(0, len(rows), step):
        chunk = rows[start : start + step]
        wanted = numbers[data.classes[chunk]]
        values[start : start + step] = np.take_along_axis(decide(chunk), wanted, axis=1)
    return values


def _sigmoids(data: Prepared, rows: Rows, values: Values) -> Values:
    assert data.classes is not None
    k, own = data.class_count, data.classes[rows]
    entry, rival = np.nonzero(own[:, None] != np.arange(k))
    weights = np.ones(len(entry)) if data.weights is None else data.weights[rows][entry]
    pair = function_numbers(k)[own[entry], rival]
    return fit_sigmoids(values[entry, rival], own[entry] < rival, pair, weights)
