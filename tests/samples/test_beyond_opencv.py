"""The samples of what OpenCV's SVM does not have."""

import re

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.processes import SAMPLES, python, run_sample

TOL = 1e-3  # The programs leave tol at its default, so each solver stops at a point of its own.


def numbers(output, title):
    """The numbers on the lines that start with `title`, after their colons."""
    rest = " ".join(re.findall(rf"^{title}.*?:(.*)", output, re.MULTILINE))
    return [float(word) for word in re.findall(r"[-\d.]+", rest)]


@pytest.mark.parametrize(
    ("name", "line", "support", "counts", "margin"),
    [
        ("sklearn_three_points", [0.4, 0.8, -2.2], [1, 2], [1, 1], 2.236068),
        ("sklearn_margins", [0.9024416, 0.6480461, -0.2344805], [1, 14, 20], [2, 1], 1.800148),
    ],
)
def test_the_scikit_learn_programs_print_its_figures(tmp_path, name, line, support, counts, margin):
    output = run_sample(name, "--output", tmp_path)
    assert_allclose(numbers(output, "(?:coef|intercept)_"), line, atol=TOL)
    assert (numbers(output, "support_"), numbers(output, "n_support_")) == (support, counts)
    assert_allclose(numbers(output, "margin"), [margin], atol=TOL)
    assert cv2.imread(str(tmp_path / f"{name}.png")).std() > 10


def test_the_three_points_model_loads_in_cv2(tmp_path):
    run_sample("sklearn_three_points", "--output", tmp_path)
    svm = cv2.ml.SVM_load(str(tmp_path / "three_points.xml"))
    assert svm.predict(np.float32([[2, 0], [2, 3]]))[1].tolist() == [[0], [1]]


def test_the_hog_detector_finds_the_rings_and_nothing_else(tmp_path):
    centres = numbers(run_sample("hog_detector", "--output", tmp_path), "ring")
    assert_allclose(centres, [70, 80, 230, 200, 390, 100], atol=6)


def test_the_explained_decision_adds_up(tmp_path):
    title, _, *terms, _ = run_sample("explained_decisions", "--output", tmp_path).splitlines()[1:]
    total = sum(float(line.split()[-1]) for line in terms)
    assert total == pytest.approx(float(re.search(r"value (\S+)", title)[1]), abs=1e-4)


def test_the_dask_search_uses_both_workers_and_equals_the_local_one(tmp_path):
    result = python(SAMPLES / "dask_search.py", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    first, second = numbers(result.stdout, "tasks")
    assert min(first, second) > 0
    assert "same scores as the local search: True" in result.stdout
