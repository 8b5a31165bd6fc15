"""A sample's weight scales its bound, as in scikit-learn."""

import numpy as np
import pytest

from support import data
from support.checks import assert_close, every_model, name_of
from support.kkt import assert_optimal
from support.models import Spec, decisions, solved, train_cvsvm, train_sklearn

each_model = pytest.mark.parametrize(
    "spec",
    [s.but(criteria=solved(1e-6)) for s in every_model(6, kernels=["LINEAR", "RBF", "INTER"])],
    ids=name_of,
)


def random_weights(count):
    return np.random.default_rng(0).uniform(0.2, 3, count).astype(np.float32)


@each_model
def test_weighted_solution_agrees_with_scikit_learn(spec):
    problem, weights = data.suited_to(spec), random_weights(200)
    ours = train_cvsvm(spec, *problem.train, weights)
    theirs = train_sklearn(spec, *problem.train, weights)

    assert_optimal(ours, spec, *problem.train, weights)
    rows = problem.test_samples
    assert_close(decisions(ours, rows), decisions(theirs, rows), 1e-3)


@each_model
def test_whole_weights_repeat_rows_and_zero_removes_them(spec):
    problem = data.suited_to(spec)
    counts = np.random.default_rng(1).integers(0, 4, 200)
    weighted = train_cvsvm(spec, *problem.train, counts.astype(np.float32))
    repeated = train_cvsvm(spec, *(part.repeat(counts, axis=0) for part in problem.train))

    assert counts[weighted.getSupportIndices()].all()
    rows = problem.test_samples
    assert_close(decisions(weighted, rows), decisions(repeated, rows), 1e-3)


@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
@pytest.mark.parametrize("solver", ["SOLVER_AUTO", "SOLVER_OPENCV"])
def test_sample_and_class_weights_multiply(kernel, solver):
    spec = Spec(kernel=kernel, class_weights=(0.5, 2.0, 1.0))
    problem, weights = data.blobs(2400, classes=3), random_weights(2400)
    svm = train_cvsvm(spec, *problem.train, weights, solver)
    assert_optimal(svm, spec, *problem.train, weights)
