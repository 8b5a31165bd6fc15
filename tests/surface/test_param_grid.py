"""Grids have cv2's bounds and values."""

import cv2
import pytest

import cvsvm
from cvsvm.param_grid import ParamGrid, default_grid, grid_values


def fields(grid):
    return grid.minVal, grid.maxVal, grid.logStep


@pytest.mark.parametrize("arguments", [(), (1, 10, 2), (10, 1, 2), (1, 10, 0.5), (-1,)])
def test_create_matches_cv2(arguments):
    assert fields(ParamGrid.create(*arguments)) == fields(cv2.ml.ParamGrid_create(*arguments))


@pytest.mark.parametrize("param_id", range(6))
def test_default_grids_match_cv2(param_id):
    assert fields(default_grid(param_id)) == fields(cv2.ml.SVM_getDefaultGridPtr(param_id))


@pytest.mark.parametrize("create", [ParamGrid.create, cv2.ml.ParamGrid_create])
@pytest.mark.parametrize(
    ("arguments", "values"), [((1, 8, 2), [1, 2, 4]), ((3, 3, 2), [3]), ((-5, 9, 1), None)]
)
def test_values_stop_below_the_upper_bound(create, arguments, values):
    assert grid_values(create(*arguments), "Cgrid") == values


@pytest.mark.parametrize(
    "arguments", [(0, 1, 2), (1, float("inf"), 2), (1, 2, float("nan")), (1, 2, 1 + 1e-12)]
)
def test_a_grid_that_would_never_end_is_refused(arguments):
    with pytest.raises(cvsvm.error, match="Cgrid"):
        grid_values(ParamGrid(*arguments), "Cgrid")


def test_wrong_arguments_are_named():
    with pytest.raises(TypeError, match="Cgrid must be a ParamGrid"):
        grid_values((1, 8, 2), "Cgrid")
    with pytest.raises(cvsvm.error, match="param_id"):
        default_grid(6)
