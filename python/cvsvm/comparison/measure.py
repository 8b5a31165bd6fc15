"""`compare`: gets two models, runs both on the same samples, and measures the difference."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import inputs, selection
from ..constants import KernelTypes
from ..errors import OUT_OF_RANGE, error
from ..model import Model
from ..parameters import Parameters
from ..training_set import TrainingSet, prepare
from . import contenders, reasons
from .contenders import Contender
from .optimality import Optimality, optimality, row_numbers
from .reasons import Evidence
from .result import Comparison, Side

_BLOCK_VALUES = 1 << 22  # Decision values held at once; many classes make them a wide matrix.
_MOST_PROBES = 1000


def compare(
    first: Any,
    second: Any = None,
    samples: ArrayLike | None = None,
    *,
    training: Any = None,
    tolerance: float = 1e-3,
) -> Comparison:
    """Compare two models. Each is a cvsvm.SVM, a cv2.ml.SVM or the path of a model file.

    compare(a, b, samples)           two trained models
    compare(a, samples=samples)      one trained model, run by cvsvm and by cv2
    compare(a, training=(x, y))      a's parameters, trained by cvsvm and by cv2

    `training` is `(samples, responses)` or a TrainData. With it each side's distance from the
    optimum and training time are measured; for that, two given models are trained again, as copies.
    `samples` defaults to the training samples, or else to points on and between support vectors.
    Decision values match if they are within `tolerance` times the largest of them.
    """
    for name, source in {"first": first, "second": first if second is None else second}.items():
        if not (contenders.is_svm(source) or contenders.is_path(source)):
            raise TypeError(
                f"{name} must be an SVM or the path of a model file, not {type(source).__name__}; "
                "pass data as samples= or training="
            )
    if not inputs.as_float(tolerance, "tolerance") >= 0:
        raise error(f"tolerance must not be negative, but is {tolerance}", OUT_OF_RANGE)

    pair, data = _contenders(first, second, training)
    same_library = pair[0].library == pair[1].library
    names = ("first", "second") if same_library else (pair[0].library, pair[1].library)
    queries = _queries(pair, samples, data)
    (a, side_a), (b, side_b) = (
        _run(*each, data) for each in zip(names, pair, queries, strict=True)
    )

    has_labels = all(c.model.parameters.is_classifier for c in pair)
    unequal = a.predictions != b.predictions if has_labels else np.zeros(len(a.samples), bool)
    values = _decision_difference(a, b, unequal)
    floor = 1.0 if has_labels else 0.0  # The margin is a classifier's natural unit.
    is_close = values is not None and values.largest <= tolerance * max(values.scale, floor)
    matches = is_close and not unequal.any()
    is_one_model = second is None and data is None
    return Comparison(
        side_a,
        side_b,
        sample_count=len(unequal),
        label_agreement=float(1 - unequal.mean()) if has_labels else None,
        largest_difference=None if values is None else values.largest,
        support_overlap=_overlap(pair[0].model, pair[1].model),
        matches=matches,
        reasons=() if matches else _explain(a, b, data, values, unequal, is_close, is_one_model),
    )


class _Difference(NamedTuple):
    largest: float
    scale: float  # The largest decision value.
    farthest_flip: float  # The largest value whose sign differs, in a row whose labels differ.


def _contenders(
    first: Any, second: Any, training: Any
) -> tuple[tuple[Contender, Contender], TrainingSet | None]:
    if second is None and training is None:
        return contenders.in_both_libraries(first), None
    if second is None:
        parameters, solver = contenders.settings_of(first)
        data = _training_set(training, parameters)
        ours = contenders.train_ours(data, parameters, solver)
        try:
            return (ours, contenders.train_cv2(data, parameters)), data
        except error as failure:
            causes = reasons.cv2_faults(parameters, data)
            raise error(". ".join([str(failure), *causes]), failure.code) from failure

    a, b = contenders.contender(first), contenders.contender(second)
    if training is None:
        return (a, b), None
    data = _training_set(training, a.model.parameters)
    return (_timed(a, data), _timed(b, data)), data


def _training_set(training: Any, parameters: Parameters) -> TrainingSet:
    if selection.is_train_data(training):
        return selection.training_set(training, parameters)
    if not isinstance(training, tuple | list) or len(training) != 2:
        raise TypeError("training must be a tuple (samples, responses) or a TrainData")
    return TrainingSet(inputs.as_samples(training[0]), training[1])


def _timed(given: Contender, data: TrainingSet) -> Contender:
    model, data = given.model, _as_seen_by(given.model, data)
    labels = prepare(data, model.parameters).labels
    if labels is not None and not np.array_equal(labels, np.asarray(model.class_labels)):
        raise error(f"training has the classes {labels}, but a model has {model.class_labels}")
    if given.foreign is None:
        again = contenders.train_ours(data, model.parameters, given.solver)
    else:
        again = contenders.train_cv2(data, model.parameters)
    return replace(given, train_seconds=again.train_seconds)


def _as_seen_by(model: Model, data: TrainingSet) -> TrainingSet:
    return data._replace(samples=inputs.as_queries(data.samples, model))


def _queries(
    pair: tuple[Contender, Contender], samples: ArrayLike | None, data: TrainingSet | None
) -> list[NDArray[np.float32]]:
    """The samples as each side takes them. cv2 forgets `varIdx`, so it borrows the selection."""
    models = [c.model for c in pair]
    if samples is None:
        samples = _probes(models[0]) if data is None else data.samples
    sources: list[Model | TrainingSet] = [*models, *([] if data is None else [data])]
    for source in sources:
        width = None if source.var_idx is None else len(source.var_idx)
        for k, model in enumerate(models):
            if model.var_idx is None and model.var_count == width:
                models[k] = replace(model, var_idx=source.var_idx, var_all=source.var_all)
    queries = [inputs.as_queries(samples, model) for model in models]
    if len(queries[0]) == 0:
        raise error("samples is empty, so there is nothing to compare on")
    return queries


def _probes(model: Model) -> NDArray[np.float32]:
    """Support vectors, and points between them where the boundaries run."""
    vectors, rng = model.support_vectors, np.random.default_rng(0)
    chosen = vectors[rng.permutation(len(vectors))[: _MOST_PROBES // 2]]
    share = rng.random((len(chosen), 1), np.float32)
    return np.concatenate([chosen, share * chosen + (1 - share) * np.roll(chosen, 1, axis=0)])


def _run(
    name: str, contender: Contender, samples: NDArray[np.float32], data: TrainingSet | None
) -> tuple[Evidence, Side]:
    model, predictor = contender.model, contender.predictor()
    start = time.perf_counter()
    predictions = predictor.predict(samples)[1].ravel()
    seconds = time.perf_counter() - start

    side = Side(name, len(model.support_vectors), seconds, contender.train_seconds)
    verdict: Optimality | None = None
    if data is not None:
        verdict = optimality(model, prepare(_as_seen_by(model, data), model.parameters))
        side = replace(side, gap=verdict.gap, objective=verdict.objective)
    return Evidence(name, contender, samples, predictions, verdict), side


def _decision_difference(
    a: Evidence, b: Evidence, unequal: NDArray[np.bool_]
) -> _Difference | None:
    one, other = a.contender.model, b.contender.model
    if not np.array_equal(np.asarray(one.class_labels), np.asarray(other.class_labels)):
        return None
    found, step = [], max(1, _BLOCK_VALUES // len(one.functions))
    for start in range(0, len(unequal), step):
        rows = slice(start, start + step)
        f, g = (side.contender.decisions(side.samples[rows]) for side in (a, b))
        size = np.maximum(np.abs(f), np.abs(g))
        flipped = ((f > 0) != (g > 0)) & unequal[rows, None]
        finite_size = size[np.isfinite(size)].max(initial=0)
        found.append((np.abs(f - g).max(), finite_size, size[flipped].max(initial=0)))
    return _Difference(*np.max(found, axis=0).tolist())


def _overlap(one: Model, other: Model) -> float:
    a, b = one.support_vectors, other.support_vectors
    if a.shape[1] != b.shape[1]:
        return 0.0
    in_a, in_b = np.split(row_numbers(np.concatenate([a, b])), [len(a)])
    return len(np.intersect1d(in_a, in_b)) / len(np.union1d(in_a, in_b))


def _explain(
    a: Evidence,
    b: Evidence,
    data: TrainingSet | None,
    values: _Difference | None,
    unequal: NDArray[np.bool_],
    is_close: bool,
    is_one_model: bool,
) -> tuple[str, ...]:
    parameters = a.contender.model.parameters
    found = [] if is_one_model else list(reasons.differing_settings(a, b))
    if is_one_model and not is_close:
        found += reasons.misread(a, b)
    elif not is_close:
        for side, other in ((a, b), (b, a)):
            seen = None if data is None else _as_seen_by(side.contender.model, data)
            found += reasons.shortfalls(side, other, seen)
    if not found and not is_close and reasons.is_solved(a) and reasons.is_solved(b):
        indefinite = parameters.kernel_type == KernelTypes.SIGMOID or parameters.degree % 1 != 0
        found.append(
            "Both are solved, but this kernel is indefinite, so there can be several solutions."
            if indefinite
            else "Both are solved as far as their criteria ask; a smaller epsilon may help."
        )
    if unequal.any() and values and values.farthest_flip <= reasons.allowed_gap(parameters):
        found.append(
            f"The unequal labels ({unequal.sum()}) are near-ties: each turns on a decision value "
            f"within {values.farthest_flip:.2g} of zero."
        )
    if not found and data is None and not is_one_model:
        found.append("Pass training=(samples, responses) to see which is nearer to the optimum.")
    return tuple(dict.fromkeys(found))
