"""Data on which float32 arithmetic, or a solver that assumes curvature, goes wrong."""

import numpy as np
import pytest

from support import data
from support.checks import assert_close, every_model, exact_decisions, name_of
from support.kkt import assert_optimal
from support.models import TYPES, Spec, decisions, solved, train_cvsvm, train_sklearn

each_rbf_model = pytest.mark.parametrize("spec", every_model(20, kernels=["RBF"]), ids=name_of)


@each_rbf_model
@pytest.mark.usefixtures("instruction_set")
def test_rbf_ignores_an_offset_of_ten_thousand(spec):
    spec = spec.but(gamma=spec.gamma / 256, criteria=solved(1e-6))
    problem = data.suited_to(spec, 200, 20)
    samples, rows = np.round(problem.samples * 16), np.round(problem.test_samples * 16)
    near = train_cvsvm(spec, samples, problem.responses)
    far = train_cvsvm(spec, samples + 10_000, problem.responses)

    assert_optimal(far, spec, samples + 10_000, problem.responses)
    assert_close(decisions(far, rows + 10_000), decisions(near, rows), 1e-4)


@each_rbf_model
@pytest.mark.parametrize("row", [0, 77])
@pytest.mark.usefixtures("instruction_set")
def test_a_huge_training_row_spoils_no_other(spec, row):
    spec = spec.but(criteria=solved(1e-6))
    problem = data.suited_to(spec, 200, 20)

    def trained_with(value):
        problem.samples[row] = value
        return train_cvsvm(spec, *problem.train)

    # At 100 the row's kernel values are already zero, so both problems are the same.
    distant, huge = trained_with(100), trained_with(1e21)
    assert_optimal(huge, spec, *problem.train)
    rows = problem.test_samples
    assert_close(decisions(huge, rows), decisions(distant, rows), 1e-4)


@each_rbf_model
@pytest.mark.usefixtures("instruction_set")
def test_a_huge_row_to_predict_spoils_no_other(spec):
    problem = data.suited_to(spec, 200, 20)
    svm = train_cvsvm(spec, *problem.train)
    rows = problem.test_samples
    rows[3] = 1e21
    assert_close(decisions(svm, rows), exact_decisions(svm, spec, rows)[:, 0], 1e-5)


@pytest.mark.usefixtures("instruction_set")
def test_narrow_rbf_on_distant_clusters():
    # No single centre is near both clusters, so the product form of the distance cancels.
    spec, problem = Spec(C=10, gamma=2), data.blobs(400, 12)
    problem.samples[::2] += 3000
    svm = train_cvsvm(spec, *problem.train)

    assert_optimal(svm, spec, *problem.train)
    rows = problem.samples
    assert_close(decisions(svm, rows), exact_decisions(svm, spec, rows)[:, 0], 1e-5)


@pytest.mark.parametrize(
    ("name", "svm_type"),
    [
        ("breast_cancer", "C_SVC"),
        ("breast_cancer", "NU_SVC"),
        ("breast_cancer", "ONE_CLASS"),
        ("wine", "C_SVC"),
        ("diabetes", "EPS_SVR"),
        ("diabetes", "NU_SVR"),
    ],
)
@pytest.mark.usefixtures("instruction_set")
def test_linear_on_raw_features_is_solved_in_float64(name, svm_type):
    spec, problem = Spec(svm_type, "LINEAR"), data.real(name, 1000, scaled=False)
    assert_optimal(train_cvsvm(spec, *problem.train), spec, *problem.train)


@pytest.mark.parametrize("svm_type", ["C_SVC", "ONE_CLASS", "EPS_SVR", "NU_SVR"])
@pytest.mark.parametrize(
    "spec",
    [Spec(kernel="SIGMOID", gamma=1, coef0=-2), Spec(kernel="POLY", degree=0.49, coef0=0.1)],
    ids=["sigmoid", "fractional-poly"],
)
def test_indefinite_kernels_end_at_a_kkt_point(spec, svm_type):
    spec = spec.but(type=svm_type)
    problem = data.suited_to(spec)
    assert_optimal(train_cvsvm(spec, *problem.train), spec, *problem.train)


@pytest.mark.parametrize("svm_type", TYPES)
@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
def test_duplicate_rows_with_conflicting_responses(svm_type, kernel):
    # A fractional nu * n leaves a free coefficient, which pins the margin of the nu types.
    spec = Spec(svm_type, kernel, nu=0.81, criteria=solved(1e-5))
    problem = data.suited_to(spec, 60, 3)
    samples, responses = np.tile(problem.samples, (4, 1)), np.tile(problem.responses, 4)
    responses[:15] = responses[15:30]
    ours = train_cvsvm(spec, samples, responses)

    assert_optimal(ours, spec, samples, responses)
    # The coefficients are not unique, and rho need not be, but the rest of the function is.
    rows = problem.test_samples
    values, expected = (
        decisions(ours, rows),
        decisions(train_sklearn(spec, samples, responses), rows),
    )
    assert_close(values - values.mean(), expected - expected.mean(), 1e-3)
