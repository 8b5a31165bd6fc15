"""The KKT check itself: it accepts LIBSVM's solutions and rejects spoiled ones."""

import numpy as np
import pytest

from support import data, kkt
from support.checks import every_model, name_of
from support.models import capped, train_cv2, train_sklearn

pytestmark = pytest.mark.parametrize("spec", every_model(6, kernels=["RBF"]), ids=name_of)


def worst(functions, spec, problem, weights=None):
    results = kkt.optimality(functions, spec, *problem.train, weights)
    return kkt.Optimality(*np.max(results, axis=0))


def libsvm_solution(spec, problem, weights=None):
    model = train_sklearn(spec, *problem.train, weights)
    return kkt.sklearn_functions(model, spec, problem.responses)


@pytest.mark.parametrize("classes", [2, 4])
def test_accepts_a_weighted_solution_only_with_its_weights(spec, classes):
    problem = data.suited_to(spec, classes=classes)
    weights = np.random.default_rng(0).uniform(0.5, 2, 200)
    functions = libsvm_solution(spec, problem, weights)

    result = worst(functions, spec, problem, weights)
    assert result.gap <= 1e-3 + result.rounding
    assert result.infeasibility < 1e-9
    assert worst(functions, spec, problem).infeasibility > 0.01


def test_rejects_a_wrong_rho(spec):
    problem = data.suited_to(spec)
    (function,) = libsvm_solution(spec, problem)
    assert worst([function._replace(rho=function.rho + 0.1)], spec, problem).gap > 0.01


def test_rejects_a_short_run(spec):
    problem = data.suited_to(spec)

    def gap(svm):
        return worst(kkt.cv2_functions(svm, spec, *problem.train), spec, problem).gap

    assert gap(train_cv2(spec, *problem.train)) < 1.01e-3
    assert gap(train_cv2(spec.but(criteria=capped(20)), *problem.train)) > 0.1
