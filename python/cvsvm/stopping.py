"""When training stops: what the criteria and `setSolver` ask of the engine."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from .constants import DEFAULT_CRITERIA, Solvers, TermCriteria

SOLVED_GAP = 1e-3  # A KKT gap this small counts as solved, whatever epsilon was asked for.
LONGEST_SHORT_RUN = 10_000


class Mode(IntEnum):
    """The engine's StopRule::Mode."""

    SOLVE = 0
    POLISH = 1
    OPENCV_STEPS = 2


class StopRule(NamedTuple):
    """The engine's StopRule."""

    mode: Mode
    epsilon: float
    steps: int


def stop_rule(criteria: TermCriteria, solver: int) -> StopRule:
    """Return the rule for criteria that `Parameters.checked` has completed."""
    flags, count, epsilon = criteria
    if solver == Solvers.SOLVER_OPENCV:
        return StopRule(Mode.OPENCV_STEPS, epsilon, count)
    if criteria == DEFAULT_CRITERIA:
        return StopRule(Mode.POLISH, epsilon, 0)
    if count <= LONGEST_SHORT_RUN:
        return StopRule(Mode.OPENCV_STEPS, epsilon, count)
    return StopRule(Mode.SOLVE, epsilon, count if flags & TermCriteria.COUNT else 0)
