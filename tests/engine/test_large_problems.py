"""Problems large enough that most residuals wait in a backlog are still solved on every sample."""

import numpy as np
import pytest

from support import data
from support.checks import assert_close, every_model, name_of, typical, with_many_free_variables
from support.kkt import assert_optimal
from support.models import Spec, decisions, solved, train_cvsvm, train_sklearn

ROWS, FEATURES = 3000, 6


def in_order(spec, samples, responses):
    order = np.argsort(responses if spec.is_regression else samples[:, 0])
    return samples[order], responses[order], None


def repeated(spec, samples, responses):
    return np.tile(samples[:150], (ROWS // 150, 1)), responses, None


def with_islands(spec, samples, responses):
    """Tight groups far from the rest, whose residuals move when no other sample's does."""
    rng = np.random.default_rng(1)
    samples = samples.copy()
    samples[:60] = np.repeat(rng.uniform(2, 4, (6, FEATURES)), 10, axis=0) + samples[:60] / 10
    return samples, responses, None


def unevenly_weighted(spec, samples, responses):
    rng = np.random.default_rng(2)
    weights = rng.lognormal(size=ROWS) * (rng.random(ROWS) < 0.7)
    return samples, responses, weights.astype(np.float32)


@pytest.mark.parametrize("arrange", [in_order, repeated, with_islands, unevenly_weighted])
@pytest.mark.parametrize("spec", every_model(FEATURES, kernels=["RBF"]), ids=name_of)
def test_awkward_data(spec, arrange):
    if arrange is repeated and spec.type == "NU_SVC":
        spec = spec.but(nu=0.95)  # Copies of a sample disagree, and a smaller nu has no margin.
    samples, responses, weights = arrange(spec, *data.suited_to(spec, ROWS, FEATURES).train)
    svm = train_cvsvm(spec, samples, responses, weights)
    assert_optimal(svm, spec, samples, responses, weights)


@pytest.mark.parametrize("svm_type", ["C_SVC", "NU_SVC"])
def test_rare_class(svm_type):
    samples, labels = data.blobs(2 * ROWS, FEATURES).train
    chosen = (labels == 0) | (np.arange(len(labels)) < 40)
    spec = typical(svm_type, "RBF", FEATURES).but(nu=0.01)
    assert_optimal(
        train_cvsvm(spec, samples[chosen], labels[chosen]), spec, samples[chosen], labels[chosen]
    )


def assert_solved_by_neighbourhoods(spec, samples, responses):
    svm = train_cvsvm(spec, samples, responses)
    assert_optimal(svm, spec, samples, responses)
    assert svm.getTrainReport()[0].free > 1500  # Too many for a block to be solved whole.


@pytest.mark.parametrize("spec", with_many_free_variables(), ids=name_of)
@pytest.mark.usefixtures("instruction_set")
def test_many_free_variables(spec):
    assert_solved_by_neighbourhoods(spec, *data.suited_to(spec, ROWS, FEATURES).train)


@pytest.mark.parametrize("arrange", [in_order, with_islands])
@pytest.mark.parametrize("gamma", [40, 1e6])  # With the second, no sample has a neighbour.
@pytest.mark.filterwarnings("ignore::cvsvm.ParameterWarning")
def test_many_free_variables_in_awkward_data(gamma, arrange):
    spec = Spec(C=10, gamma=gamma)
    samples, labels, _ = arrange(spec, *data.blobs(ROWS, FEATURES, spread=0.4).train)
    assert_solved_by_neighbourhoods(spec, samples, labels)


@pytest.mark.parametrize(("rows", "copies"), [(600, 8), (2500, 4)])
def test_copies_of_a_sample_do_not_share_its_weight(rows, copies):
    spec = Spec("EPS_SVR", C=10, gamma=15, p=0.02)
    samples, targets = data.wave(rows, FEATURES).train
    merged = train_cvsvm(spec.but(C=copies * spec.C), samples, targets)
    fewest = np.ceil(np.abs(merged.getDualCoefficients()) / spec.C).sum()

    svm = train_cvsvm(spec, np.tile(samples, (copies, 1)), np.tile(targets, copies))
    assert len(svm.getSupportVectors()) < 1.2 * fewest


def test_more_free_variables_than_a_block_holds():
    problem, spec = data.blobs(4500, FEATURES), Spec(C=100, gamma=60)
    svm = train_cvsvm(spec, *problem.train)

    assert_optimal(svm, spec, *problem.train)
    alpha = np.abs(svm.getDecisionFunction(0)[1])
    assert np.count_nonzero(alpha < spec.C) > 3600


@pytest.mark.parametrize("offset", [0, 1000])
@pytest.mark.parametrize("svm_type", ["C_SVC", "EPS_SVR"])
def test_linear_with_many_features(svm_type, offset):
    spec = Spec(svm_type, "LINEAR", C=0.05)
    samples, responses = data.suited_to(spec, 2200, 300).train
    assert_optimal(
        train_cvsvm(spec, samples + offset, responses), spec, samples + offset, responses
    )


@pytest.mark.parametrize("spec", every_model(FEATURES, ["C_SVC", "NU_SVR"], ["RBF"]), ids=name_of)
def test_tight_tolerance_agrees_with_scikit_learn(spec):
    spec = spec.but(criteria=solved(1e-6))
    problem = data.suited_to(spec, ROWS, FEATURES)
    ours, theirs = train_cvsvm(spec, *problem.train), train_sklearn(spec, *problem.train)
    rows = problem.test_samples
    assert_close(decisions(ours, rows), decisions(theirs, rows), 1e-4)
