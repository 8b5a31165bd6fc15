"""The logarithmic grids that `trainAuto` searches."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .constants import DBL_EPSILON, ParamTypes
from .errors import error
from .inputs import as_float, as_int

MAX_GRID_VALUES = 10_000  # A step barely above 1 would otherwise never reach the upper bound.


@dataclass(init=False)
class ParamGrid:
    """The values minVal, minVal * logStep, minVal * logStep**2, ... that are below maxVal.

    A step of 1, the default, means that the parameter is not searched.
    """

    __module__ = "cvsvm"

    minVal: float
    maxVal: float
    logStep: float

    def __init__(self, minVal: float = 0.0, maxVal: float = 0.0, logStep: float = 1.0) -> None:
        self.minVal, self.maxVal = sorted((as_float(minVal, "minVal"), as_float(maxVal, "maxVal")))
        self.logStep = max(as_float(logStep, "logStep"), 1.0)

    @staticmethod
    def create(minVal: float = 0.0, maxVal: float = 0.0, logstep: float = 1.0) -> ParamGrid:
        """Make a grid, with the bounds put in order and the step raised to at least 1."""
        return ParamGrid(minVal, maxVal, logstep)


_DEFAULTS: dict[int, tuple[float, float, float]] = {
    ParamTypes.C: (0.1, 500, 5),
    ParamTypes.GAMMA: (1e-5, 0.6, 15),
    ParamTypes.P: (0.01, 100, 7),
    ParamTypes.NU: (0.01, 0.2, 3),
    ParamTypes.COEF: (0.1, 300, 14),
    ParamTypes.DEGREE: (0.01, 4, 7),
}


def default_grid(param_id: int) -> ParamGrid:
    """Return OpenCV's default grid for one of `ParamTypes`."""
    if as_int(param_id, "param_id") not in _DEFAULTS:
        raise error(f"param_id must be one of SVM_C to SVM_DEGREE, but is {param_id}")
    return ParamGrid(*_DEFAULTS[param_id])


def grid_values(grid: ParamGrid, name: str) -> list[float] | None:
    """List the values of a grid, ours or cv2's. None means that the current value is kept.

    Equal bounds give that one value. `name` is the argument's name, for errors.
    """
    try:
        low, high, step = (as_float(v, name) for v in (grid.minVal, grid.maxVal, grid.logStep))
    except AttributeError:
        raise TypeError(f"{name} must be a ParamGrid, not {type(grid).__name__}") from None
    if step <= 1:
        return None
    if not (DBL_EPSILON <= low <= high < math.inf and step > 1):
        raise error(
            f"{name} needs finite bounds with 0 < minVal <= maxVal and a step above 1, "
            f"but is ({low:g}, {high:g}, {step:g})"
        )
    values = [low]
    while (following := values[-1] * step) < high:
        if len(values) == MAX_GRID_VALUES:
            raise error(f"{name} has more than {MAX_GRID_VALUES} values; raise its logStep")
        values.append(following)
    return values
