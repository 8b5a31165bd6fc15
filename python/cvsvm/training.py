"""Training: from data and parameters to a model, with a warning if that is not the solution."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from . import _core
from .compression import compressed
from .constants import Types
from .degeneracy import diagnosis
from .errors import ConvergenceWarning, ParameterWarning, warn
from .model import REPORT_COLUMNS, Functions, Model
from .parameters import Parameters
from .progress import Callback, Progress, reporting
from .stopping import SOLVED_GAP, Mode, StopRule, stop_rule
from .training_set import Prepared, TrainingSet, largest_nu, prepare

_GAP = REPORT_COLUMNS.index("gap")


def train(
    data: TrainingSet, parameters: Parameters, solver: int, progress: Progress = None
) -> Model | None:
    """Return the trained model, or None, after a warning, if nu is infeasible."""
    parameters = parameters.checked()
    prepared = prepare(data, parameters)
    if parameters.svm_type == Types.NU_SVC:
        limit = largest_nu(prepared.class_sizes())
        if parameters.nu > limit:
            warn(
                f"nu = {parameters.nu:g} is infeasible for these class sizes, so nothing was "
                f"trained; the largest feasible nu is {limit:.6g}",
                ParameterWarning,
            )
            return None

    rule = stop_rule(parameters.criteria, solver)
    with reporting(progress, "train") as report:
        model = fit(data, prepared, parameters, rule, report)
    assert model.report is not None
    _warn_if_unsound(model.report[:, _GAP], parameters, rule, diagnosis(model, prepared))
    return model


def fit(
    data: TrainingSet,
    prepared: Prepared,
    parameters: Parameters,
    rule: StopRule,
    report: Callback | None = None,
) -> Model:
    """Run the engine on checked and feasible parameters, without a warning."""
    rows, functions, outcomes = _core.train(prepared, parameters, rule, report)
    model = Model(
        parameters,
        prepared.samples.take(rows, axis=0),
        Functions(*functions),
        class_labels=prepared.labels,
        support_indices=rows if data.rows is None else data.rows[rows],
        var_idx=data.var_idx,
        var_all=data.var_all,
        report=outcomes,
    )
    return compressed(model)


def _warn_if_unsound(
    gaps: NDArray[np.float64], parameters: Parameters, rule: StopRule, bad_gamma: str | None
) -> None:
    """Issue one warning at most, which covers both an unfinished solve and a degenerate kernel."""
    goal = max(rule.epsilon, SOLVED_GAP)
    worst = max(gaps.tolist())
    if worst <= goal:
        if bad_gamma:
            warn(bad_gamma, ParameterWarning)
        return
    if rule.mode == Mode.OPENCV_STEPS:
        cure = (
            f"it took at most {rule.steps} steps, as OpenCV does; to solve it, use SOLVER_AUTO "
            "with the default criteria or without the COUNT flag"
        )
    elif parameters.svm_type == Types.NU_SVC:
        cure = "the margin is almost zero; raise nu, scale the features, or use C_SVC"
    else:
        cure = "scale the features, lower C, or allow more steps with a count such as 10**9"
    if bad_gamma:
        cure += f". Also, {bad_gamma}"
    where = f" in {(gaps > goal).sum()} of {len(gaps)} class pairs" if len(gaps) > 1 else ""
    warn(
        f"training ended short of the solution{where}, with a KKT gap of {worst:.3g} where "
        f"{goal:.3g} is needed: {cure}",
        ConvergenceWarning,
    )
