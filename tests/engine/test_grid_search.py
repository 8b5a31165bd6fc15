"""trainAuto picks the parameters that cv2 picks."""

import cv2
import pytest

import cvsvm
from support import data
from support.checks import assert_close, name_of, typical
from support.kkt import assert_optimal
from support.models import create, predictions, solved

# Grids on which every fold of cv2's trains and converges. A step of 1 keeps the current value.
FIXED = (0, 0, 1)
GRIDS = {
    "Cgrid": (0.1, 70, 5),
    "gammaGrid": (0.02, 6, 4),
    "pGrid": (0.01, 0.3, 4),
    "nuGrid": (0.4, 0.7, 1.25),
    "coeffGrid": FIXED,
    "degreeGrid": FIXED,
}


def synthetic(svm_type, kernel, rows, features, classes=2, **options):
    spec = typical(svm_type, kernel, features)
    return spec, lambda: data.suited_to(spec, rows, features, classes, seed=rows), options


def real(svm_type, kernel, name, rows, **options):
    return typical(svm_type, kernel, 10), lambda: data.real(name, rows), options


PROBLEMS = [
    synthetic("C_SVC", "RBF", 100, 4),
    synthetic("C_SVC", "RBF", 103, 2, kFold=7),
    synthetic("C_SVC", "RBF", 90, 9, balanced=True),
    synthetic("C_SVC", "RBF", 121, 5, classes=4, kFold=3),
    synthetic("C_SVC", "RBF", 96, 5, classes=3, balanced=True),
    synthetic("C_SVC", "LINEAR", 110, 6, kFold=10),
    synthetic("C_SVC", "LINEAR", 87, 3, classes=3, kFold=2),
    synthetic("C_SVC", "CHI2", 95, 8),
    synthetic("C_SVC", "INTER", 84, 7, classes=3),
    synthetic("C_SVC", "POLY", 80, 4, gammaGrid=(0.1, 0.5, 2), degreeGrid=(1, 5, 2)),
    synthetic("C_SVC", "SIGMOID", 92, 6, gammaGrid=(0.01, 0.1, 3)),
    synthetic("NU_SVC", "RBF", 120, 6, gammaGrid=(0.5, 9, 2)),
    synthetic("NU_SVC", "CHI2", 150, 10, classes=3, gammaGrid=(0.5, 9, 2)),
    synthetic("EPS_SVR", "RBF", 70, 3),
    synthetic("EPS_SVR", "LINEAR", 75, 5, kFold=4),
    synthetic("EPS_SVR", "INTER", 61, 2, kFold=3),
    synthetic("EPS_SVR", "POLY", 64, 3, gammaGrid=FIXED, coeffGrid=(0.1, 2, 4)),
    synthetic("NU_SVR", "RBF", 82, 4, Cgrid=FIXED),
    synthetic("NU_SVR", "CHI2", 66, 3, Cgrid=FIXED),
    real("C_SVC", "RBF", "iris", 120, **dict.fromkeys(GRIDS), kFold=10),
    real("C_SVC", "RBF", "digits", 200, **dict.fromkeys(GRIDS)),
    real("C_SVC", "RBF", "breast_cancer", 150, balanced=True),
    real("C_SVC", "LINEAR", "wine", 130),
    real("NU_SVC", "RBF", "wine", 140),
    real("EPS_SVR", "RBF", "diabetes", 90),
]


def search(ml, spec, problem, options):
    options = {"kFold": 5, **GRIDS, **options}
    for name in GRIDS:
        if (bounds := options.pop(name)) is not None:
            options[name] = ml.ParamGrid_create(*bounds)
    svm = create(ml, spec)
    assert svm.trainAuto(problem.samples, ml.ROW_SAMPLE, problem.responses, **options)
    return svm


def chosen(svm):
    names = ("C", "gamma", "p", "nu", "coef0", "degree")
    return {name: getattr(svm, f"get{name.capitalize()}")() for name in names}


@pytest.mark.parametrize(
    ("spec", "load", "options"), PROBLEMS, ids=[name_of(p[0]) for p in PROBLEMS]
)
def test_picks_the_parameters_that_cv2_picks(spec, load, options):
    spec, problem = spec.but(criteria=solved(1e-5)), load()
    ours, theirs = (search(ml, spec, problem, options) for ml in (cvsvm, cv2.ml))

    assert chosen(ours) == chosen(theirs)
    assert_optimal(ours, spec.but(**chosen(ours)), *problem.train)
    rows = problem.test_samples[:100]
    assert_close(predictions(ours, rows), predictions(theirs, rows), 1e-3)
