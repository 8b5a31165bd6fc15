"""Problems that cv2 gets wrong in training, each with its right result."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cvsvm
from support import data
from support.checks import assert_close
from support.kkt import assert_optimal
from support.models import (
    Spec,
    capped,
    create,
    decisions,
    predictions,
    solved,
    train_cv2,
    train_cvsvm,
    train_sklearn,
)

# The corrections hold when the model is solved, and in OpenCV's own steps too.
both_solvers = pytest.mark.parametrize("criteria", [None, capped(5000)], ids=["solved", "steps"])
TWO_AND_TWO = np.array([0, 0, 1, 1], np.int32)


def column(*values):
    return np.array(values, np.float32)[:, None]


def test_default_criteria_do_not_stop_short():
    spec, problem = Spec(kernel="LINEAR", C=1000, criteria=None), data.blobs(300, 5, spread=0.4)
    ours, theirs = train_cvsvm(spec, *problem.train), train_cv2(spec, *problem.train)

    def hinge_loss(svm):
        margins = decisions(svm, problem.samples) * (1 - 2 * problem.responses)
        return np.maximum(1 - margins, 0).sum()

    assert_optimal(ours, spec, *problem.train)
    assert hinge_loss(ours) < 0.9 * hinge_loss(theirs)


@both_solvers
def test_nu_svr_is_bounded_by_c(criteria):
    spec, x = Spec("NU_SVR", "LINEAR", C=100, nu=0.5, criteria=criteria), column(0, 1, 2, 3)
    assert_allclose(
        predictions(train_cvsvm(spec, x, 10 * x.ravel()), x), [0, 10, 20, 30], atol=1e-3
    )

    alpha = train_cvsvm(spec.but(C=0.1), x, 10 * x.ravel()).getDualCoefficients()
    assert np.abs(alpha).max() == pytest.approx(0.1)


@both_solvers
def test_one_class_when_nu_times_n_rounds_up(criteria):
    spec, x = Spec("ONE_CLASS", nu=0.3, criteria=criteria), column(*range(6))
    svm = train_cvsvm(spec, x, np.zeros(6, np.int32))

    assert svm.getDecisionFunction(0)[0] == pytest.approx(0.48, abs=1e-4)
    oracle = train_sklearn(spec.but(criteria=solved(1e-7)), x, None)
    assert_close(decisions(svm, x), decisions(oracle, x), 1e-4)


@both_solvers
@pytest.mark.usefixtures("instruction_set")
def test_sigmoid_saturates_at_one(criteria):
    spec, x = Spec(kernel="SIGMOID", criteria=criteria), column(-10, -9, 9, 10)
    svm = train_cvsvm(spec, x, TWO_AND_TWO)

    assert_array_equal(predictions(svm, x), TWO_AND_TWO)
    assert_allclose(decisions(svm, x), [1, 1, -1, -1], atol=1e-3)


@both_solvers
@pytest.mark.usefixtures("instruction_set")
def test_a_fractional_power_of_a_negative_product_is_an_error(criteria):
    svm = create(cvsvm, Spec(kernel="POLY", degree=2.5, criteria=criteria))
    with pytest.raises(cvsvm.error, match="fractional degree"):
        svm.train(column(-2, -1, 1, 2), cvsvm.ROW_SAMPLE, TWO_AND_TWO)

    assert svm.train(column(1, 2, 3, 4), cvsvm.ROW_SAMPLE, TWO_AND_TWO)
    with pytest.raises(cvsvm.error, match="fractional degree"):
        svm.predict(column(-1))


def test_an_infeasible_nu_does_not_win_the_grid_search():
    samples = column(*range(8), *range(20, 24)) / 10
    labels = np.repeat([0, 1], [8, 4]).astype(np.int32)
    labels[[0, 11]] = labels[[11, 0]]  # Every feasible candidate makes a mistake.
    svm = create(cvsvm, Spec("NU_SVC", gamma=50))
    grids = {"nuGrid": cvsvm.ParamGrid_create(0.1, 0.95, 3), "gammaGrid": cvsvm.ParamGrid_create()}

    assert svm.trainAuto(samples, cvsvm.ROW_SAMPLE, labels, kFold=3, **grids)
    assert svm.isTrained()
    assert svm.getNu() in (pytest.approx(0.1), pytest.approx(0.3))


def test_a_tube_that_holds_every_target_does_not_end_the_grid_search():
    problem, svm = data.wave(80, 2), create(cvsvm, Spec("EPS_SVR", criteria=None))

    assert svm.trainAuto(problem.samples, cvsvm.ROW_SAMPLE, problem.responses, kFold=3)
    assert svm.getP() < 1
    residuals = predictions(svm, problem.test_samples) - problem.test_responses
    assert residuals.std() < problem.test_responses.std() / 2


@both_solvers
@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
def test_nu_svc_without_a_margin_is_an_error(criteria, kernel):
    svm = create(cvsvm, Spec("NU_SVC", kernel, nu=0.5, criteria=criteria))
    with pytest.raises(cvsvm.error, match="nu"):
        svm.train(column(1, 1, 1, 1), cvsvm.ROW_SAMPLE, TWO_AND_TWO)
    assert not svm.isTrained()
