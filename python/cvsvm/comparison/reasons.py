"""Why two models differ. Each reason rests on something measured or read from the models."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..constants import KernelTypes, Solvers, Types
from ..model import ENDINGS, REPORT_COLUMNS
from ..parameters import Parameters
from ..stopping import SOLVED_GAP, Mode, stop_rule
from ..training_set import TrainingSet
from .contenders import LONGEST_CV2_RUN, Contender, train_ours
from .optimality import Optimality

_LARGEST_TANH_ARGUMENT = 44.36  # Twice this overflows the float32 exponential that cv2 uses.


class Evidence(NamedTuple):
    """What is known about one side."""

    name: str
    contender: Contender
    samples: NDArray[np.float32]
    predictions: NDArray[np.float32]
    optimality: Optimality | None


def differing_settings(first: Evidence, second: Evidence) -> Iterator[str]:
    """The parameters and classes in which the two problems differ."""
    one, other = first.contender.model, second.contender.model
    a, b = _described(one.parameters), _described(other.parameters)
    changes = [f"{name} is {a[name]} and {b[name]}" for name in a if a[name] != b[name]]
    if changes:
        yield f"The parameters differ: {', '.join(changes)}."
    if not np.array_equal(np.asarray(one.class_labels), np.asarray(other.class_labels)):
        yield f"The classes differ: {one.class_labels} and {other.class_labels}."


def shortfalls(side: Evidence, other: Evidence, data: TrainingSet | None) -> Iterator[str]:
    """What keeps one side from the solution."""
    if side.optimality is not None and side.optimality.has_foreign_vectors:
        yield f"{side.name} has support vectors that are not among these training samples."
        return
    parameters, gap = side.contender.model.parameters, _gap(side)
    if side.contender.foreign is not None:
        faults = [*cv2_faults(parameters, data), *_stale_kernel(side)]
        yield from faults
        if data is not None and (cap := _cap_reached(side, data)):
            yield cap if faults else f"{cap} {_way_to_reproduce(other)}"
            return
        if faults:
            return
    if gap is None or is_solved(side):
        return

    if _takes_short_run(side):
        cause = "SOLVER_OPENCV, or a count of up to 10,000 in the criteria, asks for a short run"
    elif parameters.svm_type == Types.NU_SVC:
        cause = "NU_SVC's gap is relative to its margin, which is narrow here; raise nu"
    else:
        cause = "scale the features or lower C"
    yield f"{side.name} is short of the solution, with a KKT gap of {gap:.3g}: {cause}."


def misread(ours: Evidence, theirs: Evidence) -> Iterator[str]:
    """Why the two libraries make different things of one model."""
    one, other = ours.contender.model, theirs.contender.model
    is_same = one.parameters.gamma == other.parameters.gamma and np.array_equal(
        one.functions.alpha, other.functions.alpha
    )
    if stale := list(_stale_kernel(theirs)):
        yield from stale
    elif one.parameters.kernel_type == KernelTypes.SIGMOID and not is_same:
        yield "cv2 reads the SIGMOID kernel of a file from OpenCV 2.4 with the wrong sign."
    else:
        yield "The model is the same, so the difference is float32 rounding in the kernel."


def cv2_faults(parameters: Parameters, data: TrainingSet | None) -> Iterator[str]:
    """The known faults of cv2's training that these parameters and data meet."""
    if parameters.svm_type == Types.NU_SVR and parameters.C != 1:
        yield f"cv2's NU_SVR bounds each coefficient by 1 where it should use C = {parameters.C:g}."
    if data is None:
        return
    if data.weights is not None:
        yield "cv2 ignores sample weights in training."
    total = parameters.nu * len(data.samples)
    if parameters.svm_type == Types.ONE_CLASS and round(total) > total * (1 + 1e-12):
        yield (
            f"cv2's ONE_CLASS converges to a wrong point when nu times the number of samples "
            f"rounds up, as {total:g} does."
        )
    if parameters.kernel_type == KernelTypes.SIGMOID:
        norms = np.square(data.samples, dtype=np.float64).sum(axis=1)
        if np.abs(parameters.gamma * norms + parameters.coef0).max() > _LARGEST_TANH_ARGUMENT:
            yield "cv2's SIGMOID kernel overflows on this data, where it should be 1 or -1."


def is_solved(side: Evidence) -> bool:
    """Whether the side's KKT gap is known, and as small as its criteria ask."""
    gap = _gap(side)
    return gap is not None and gap <= allowed_gap(side.contender.model.parameters)


def allowed_gap(parameters: Parameters) -> float:
    """The gap of a solved model, with room for the rounding of float32 kernel values."""
    return 2 * max(parameters.criteria.epsilon, SOLVED_GAP)


def _gap(side: Evidence) -> float | None:
    return None if side.optimality is None else side.optimality.gap


def _takes_short_run(side: Evidence) -> bool:
    rule = stop_rule(side.contender.model.parameters.criteria, side.contender.solver)
    return side.contender.foreign is None and rule.mode == Mode.OPENCV_STEPS


def _cap_reached(side: Evidence, data: TrainingSet) -> str | None:
    """cv2 does not say how it ended, so its steps are taken again here."""
    parameters = side.contender.model.parameters
    if is_solved(side) or parameters.criteria.maxCount > LONGEST_CV2_RUN:
        return None
    report = train_ours(data, parameters, Solvers.SOLVER_OPENCV).model.report
    assert report is not None
    capped = report[:, REPORT_COLUMNS.index("ending")] == ENDINGS.index("capped")
    capped &= report[:, REPORT_COLUMNS.index("gap")] > SOLVED_GAP
    if not capped.any():
        return None
    where = f" in {capped.sum()} of {len(capped)} class pairs" if len(capped) > 1 else ""
    steps = parameters.criteria.maxCount
    return f"{side.name} stopped at its cap of {steps} steps{where}, short of the solution."


def _way_to_reproduce(other: Evidence) -> str:
    if _takes_short_run(other):
        return "Where a short run ends can turn on the last bit of a kernel value."
    return "To reproduce that run in cvsvm: svm.setSolver(cvsvm.SOLVER_OPENCV)"


def _stale_kernel(side: Evidence) -> Iterator[str]:
    """Whether the live cv2 model predicts something other than the file that it writes."""
    model = side.contender.model
    if model.parameters.kernel_type == KernelTypes.LINEAR:
        return
    from_file = Contender(model).predictor().predict(side.samples)[1].ravel()
    spread = 0 if model.parameters.is_classifier else np.abs(from_file).max() / 100
    if (np.abs(from_file - side.predictions) > spread).mean() > 0.01:
        yield (
            f"{side.name} does not predict what its own parameters and vectors give. After "
            "training, cv2's setters change the saved file but not the live kernel; and its "
            "SIGMOID kernel overflows on large values."
        )


def _described(parameters: Parameters) -> dict[str, str]:
    weights = parameters.class_weights
    numbers = ("C", "gamma", "coef0", "degree", "nu", "p")
    return {
        "the type": Types(parameters.svm_type).name,
        "the kernel": KernelTypes(parameters.kernel_type).name,
        **{name: f"{getattr(parameters, name):.7g}" for name in numbers},
        "the class weighting": "none" if weights is None else str(weights.ravel().round(6)),
    }
