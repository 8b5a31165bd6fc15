"""trainAuto: a grid search by cross-validation, with OpenCV's folds and tie-break."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .constants import KernelTypes, Types
from .errors import ASSERTION, error
from .folds import Folds, cross_validate, opencv_folds
from .model import Model
from .parameters import Parameters
from .progress import Callback, Progress, part_of, reporting
from .stopping import Mode, StopRule, stop_rule
from .training import fit, train
from .training_set import Prepared, TrainingSet, largest_nu, prepare

_FIELDS = ("C", "gamma", "p", "nu", "coef0", "degree")  # As OpenCV nests them, C outermost.
_TABLE = np.dtype([(name, np.float64) for name in (*_FIELDS, "error")])
MOST_CANDIDATES = 1_000_000


def search(
    data: TrainingSet,
    parameters: Parameters,
    solver: int,
    grids: Mapping[str, list[float] | None],
    k_fold: int,
    balanced: bool,
    progress: Progress = None,
) -> tuple[Model | None, NDArray[np.void]]:
    """Return the model of the best candidate, trained on all rows, and the table of scores.

    A candidate's error is its count of wrong labels or its sum of squared residuals, with sample
    weights, or NaN if it could not be trained. The first of the lowest wins.
    """
    if parameters.svm_type == Types.ONE_CLASS:  # It has no error to search by.
        return train(data, parameters, solver, progress), np.empty(0, _TABLE)
    if k_fold < 2:
        raise error(f"kFold must be at least 2, but is {k_fold}", ASSERTION)

    if len(data.samples) < 2:
        raise error("cross-validation needs at least 2 samples, but there is 1", ASSERTION)

    candidates = _candidates(parameters, grids)
    prepared = prepare(data, candidates[0])
    # Past twice the number of rows every fold is empty, and the first candidate wins.
    folds = opencv_folds(prepared, min(k_fold, 2 * len(data.samples) + 2), balanced)
    scorer = _Scorer(prepared, folds, stop_rule(candidates[0].criteria, solver))
    batches = _by_kernel(candidates, _feasible(candidates, prepared, folds))
    errors = np.full(len(candidates), np.nan)

    with reporting(progress, "trainAuto") as report:
        for number, batch in enumerate(batches):
            part = part_of(report, number, len(batches) + 1)
            errors[batch] = scorer.errors([candidates[i] for i in batch], part)
        if np.isnan(errors).all():
            raise error(f"no candidate of the search can be trained: {scorer.last_failure}")
        best = candidates[int(np.nanargmin(errors))]
        model = train(data, best, solver, part_of(report, len(batches), len(batches) + 1))

    rows = [
        (*(getattr(c, name) for name in _FIELDS), e)
        for c, e in zip(candidates, errors, strict=True)
    ]
    return model, np.array(rows, _TABLE)


def _candidates(base: Parameters, grids: Mapping[str, list[float] | None]) -> list[Parameters]:
    used = base.type_fields + base.kernel_fields
    axes = {name: grids[name] or [getattr(base, name)] for name in _FIELDS if name in used}
    if "nu" in axes:  # A grid may run on past the values that nu can have.
        axes["nu"] = [nu for nu in axes["nu"] if nu < 1] or axes["nu"]
    count = math.prod(map(len, axes.values()))
    if count > MOST_CANDIDATES:
        raise error(f"the grids make {count} candidates, more than the limit of {MOST_CANDIDATES}")
    points: list[dict[str, Any]] = [
        dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())
    ]
    return [base.but(**point).checked() for point in points]


def _feasible(candidates: list[Parameters], data: Prepared, folds: Folds) -> list[int]:
    limit = 1.0
    if candidates[0].svm_type == Types.NU_SVC:
        subsets = itertools.chain([folds.order], map(folds.training_rows, range(len(folds.shifts))))
        limit = min(largest_nu(data.class_sizes(rows)) for rows in subsets)
    feasible = [i for i, candidate in enumerate(candidates) if candidate.nu <= limit]
    if not feasible:
        raise error(f"every nu of the search is infeasible; the largest feasible is {limit:.6g}")
    return feasible


def _by_kernel(candidates: list[Parameters], chosen: list[int]) -> list[list[int]]:
    """Group the candidates that share a kernel, each group in the order that warm starts want."""
    groups: dict[tuple[float, ...], list[int]] = {}
    for i in sorted(chosen, key=lambda i: (candidates[i].p, candidates[i].nu, candidates[i].C)):
        c = candidates[i]
        ignores_gamma = c.kernel_type == KernelTypes.INTER
        groups.setdefault((0 if ignores_gamma else c.gamma, c.coef0, c.degree), []).append(i)
    return list(groups.values())


class _Scorer:
    """Cross-validation errors of candidates that share a kernel."""

    def __init__(self, data: Prepared, folds: Folds, rule: StopRule) -> None:
        self._data, self._folds, self._rule = data, folds, rule
        self._test_rows = folds.test_rows()
        self._entries = np.concatenate(self._test_rows)
        self.last_failure = (
            "the kernel is not finite on these samples, or two classes have no margin"
        )

    def errors(self, candidates: list[Parameters], report: Callback | None) -> NDArray[np.float64]:
        if len(self._entries) == 0:
            return np.zeros(len(candidates))
        # Candidates can be the same but for a gamma that the kernel ignores.
        distinct = {(c.C, c.p, c.nu): c for c in candidates}
        if self._rule.mode == Mode.OPENCV_STEPS:
            predictions = [self._step_by_step(c) for c in distinct.values()]
        else:
            predictions = self._all_at_once(list(distinct.values()), report)
        scores = dict(zip(distinct, map(self._error, predictions), strict=True))
        return np.array([scores[c.C, c.p, c.nu] for c in candidates])

    def _error(self, predictions: NDArray[Any] | None) -> float:
        if predictions is None:
            return math.nan
        data, rows = self._data, self._entries
        if data.classes is not None:
            losses = predictions != data.classes[rows]
        else:
            assert data.targets is not None
            losses = np.square(predictions - data.targets[rows], dtype=np.float64)
        return float(losses.sum() if data.weights is None else losses @ data.weights[rows])

    def _all_at_once(
        self, candidates: list[Parameters], report: Callback | None
    ) -> list[NDArray[Any] | None]:
        held_out = cross_validate(
            self._data, candidates, self._test_rows, self._rule, report, wants_values=False
        )
        found = held_out.winners if self._data.class_count else held_out.values[:, :, 0]
        return [None if failed else row for row, failed in zip(found, held_out.failed, strict=True)]

    def _step_by_step(self, candidate: Parameters) -> NDArray[Any] | None:
        """A run that is cut short depends on the order of its rows, so each fold trains alone."""
        predictor, predictions = _core.Predictor(), []
        for q, test_rows in enumerate(self._test_rows):
            fold = self._data.subset(self._folds.training_rows(q))
            try:
                predictor._model = fit(TrainingSet(fold.samples), fold, candidate, self._rule)
                predictions.append(predictor.predict(self._data.samples[test_rows])[1])
            except error as failure:
                self.last_failure = str(failure)
                return None
        return np.concatenate(predictions)[:, 0]
