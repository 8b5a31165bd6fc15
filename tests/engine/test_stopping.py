"""What each kind of criteria means, and how a run that cannot finish ends."""

import numpy as np
import pytest

import cvsvm
from benchmarks import sources
from benchmarks.cases import CASES
from support import data, kkt
from support.checks import (
    assert_close,
    assert_identical,
    every_model,
    name_of,
    needs_x86_cv2,
    recorded_warnings,
)
from support.models import COUNT, EPS, Spec, decisions, predictions, solved, train_cv2, train_cvsvm

DEFAULT = (COUNT | EPS, 1000, 2.0**-23)

# OpenCV's steps need far more than 10,000 updates here.
SLOW = Spec(kernel="LINEAR", C=1000)
NOISY = data.blobs(300, 5, spread=0.4).train


@pytest.mark.parametrize(
    "criteria", [None, DEFAULT, (COUNT | EPS, 10_001, 1e-3), (EPS, 5, 1e-3), (COUNT, 10**7, 0)]
)
def test_criteria_that_solve(criteria):
    spec = SLOW.but(criteria=criteria)
    kkt.assert_optimal(train_cvsvm(spec, *NOISY), spec, *NOISY)


@pytest.mark.parametrize(
    ("criteria", "solver"),
    [
        ((COUNT, 1, 0), None),
        ((COUNT, 1000, 2.0**-23), None),
        ((COUNT | EPS, 999, 2.0**-23), None),
        ((COUNT | EPS, 1000, 1e-6), None),
        ((COUNT | EPS, 10_000, 1e-3), None),
        (None, "SOLVER_OPENCV"),
        ((COUNT | EPS, 12_000, 1e-3), "SOLVER_OPENCV"),
    ],
)
@needs_x86_cv2
def test_criteria_that_take_opencvs_steps_and_warn_once(criteria, solver):
    spec = SLOW.but(criteria=criteria)
    with pytest.warns(cvsvm.ConvergenceWarning, match="gap") as caught:
        ours = train_cvsvm(spec, *NOISY, solver=solver)
    assert len(caught) == 1
    assert_identical(ours, train_cv2(spec, *NOISY))


@needs_x86_cv2
def test_opencvs_steps_that_reach_epsilon_do_not_warn():
    spec = SLOW.but(C=0.01, criteria=solved(0.01))
    assert_identical(train_cvsvm(spec, *NOISY, solver="SOLVER_OPENCV"), train_cv2(spec, *NOISY))


def test_many_unfinished_pairs_give_one_warning():
    with pytest.warns(cvsvm.ConvergenceWarning) as caught:
        train_cvsvm(Spec(criteria=(COUNT, 3, 0)), *data.blobs(classes=5).train)
    assert len(caught) == 1


@pytest.mark.parametrize("spec", every_model(6, kernels=["LINEAR", "RBF", "CHI2"]), ids=name_of)
def test_default_criteria_match_a_converged_cv2_closely(spec):
    problem = data.suited_to(spec, 60)
    ours = train_cvsvm(spec.but(criteria=None), *problem.train)
    theirs = train_cv2(spec.but(criteria=(COUNT | EPS, 100_000, 2.0**-23)), *problem.train)
    rows = problem.test_samples
    assert_close(decisions(ours, rows), decisions(theirs, rows), 1e-4)


@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
@pytest.mark.parametrize("epsilon", [0.1, 1e-3, 1e-5])
def test_the_given_epsilon_is_reached(kernel, epsilon):
    spec, problem = Spec(kernel=kernel, criteria=solved(epsilon)), data.blobs(400)
    functions = kkt.cvsvm_functions(train_cvsvm(spec, *problem.train))
    (result,) = kkt.optimality(functions, spec, *problem.train)
    assert result.gap <= epsilon + result.rounding


@pytest.mark.parametrize("spec", every_model(2, kernels=["LINEAR", "RBF"]), ids=name_of)
@pytest.mark.parametrize("solver", ["SOLVER_AUTO", "SOLVER_OPENCV"])
def test_an_epsilon_out_of_reach_ends_when_progress_does(spec, solver):
    spec, problem = spec.but(C=10, criteria=solved(0)), data.suited_to(spec, 60, 2)
    kkt.assert_optimal(train_cvsvm(spec, *problem.train, solver=solver), spec, *problem.train)


@pytest.mark.parametrize("degree", [2, 3])
def test_polynomial_on_raw_features_ends_solved_or_with_one_warning(degree):
    spec = Spec(kernel="POLY", degree=degree, criteria=None)
    samples, labels = data.real("breast_cancer", 400, scaled=False).train
    labels[::7] ^= 1
    with recorded_warnings() as caught:
        svm = train_cvsvm(spec, samples, labels)

    assert np.isfinite(decisions(svm, samples)).all()
    if caught:
        assert [warning.category for warning in caught] == [cvsvm.ConvergenceWarning]
    else:
        kkt.assert_optimal(svm, spec, samples, labels)


def test_letters_are_solved_with_no_criteria_set(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "CACHE", tmp_path)
    case = CASES["letter-linear"]
    try:
        letters = case.data()
    except sources.MissingData as missing:
        pytest.skip(str(missing))
    spec = case.spec.but(criteria=None)
    ours, theirs = train_cvsvm(spec, *letters.train), train_cv2(spec, *letters.train)

    def accuracy(svm):
        return np.mean(predictions(svm, letters.test_samples) == letters.test_responses)

    kkt.assert_optimal(ours, spec, *letters.train)
    assert accuracy(ours) == pytest.approx(0.73, abs=0.015)
    assert accuracy(theirs) < 0.65
