"""The warning about a gamma that blinds the kernel."""

import re

import numpy as np
import pytest

import cvsvm
from support import data
from support.checks import every_model, name_of, recorded_warnings
from support.models import Spec, capped, create, predictions, train_cvsvm


def accuracy(svm, d):
    return np.mean(predictions(svm, d.test_samples) == d.test_responses)


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        (Spec(criteria=None), "too large.*no two samples"),
        (Spec("NU_SVC"), "too large.*no two samples"),
        (Spec(kernel="CHI2"), "too large.*no two samples"),
        (Spec(kernel="SIGMOID", C=10), "too large.*all samples are alike"),
        (Spec(gamma=1e-7), "too small.*all samples are alike"),
        (Spec(gamma=1e-12, C=10), "too small.*all samples are alike"),
        (Spec(kernel="POLY", gamma=1e-6, C=10), "too small.*all samples are alike"),
    ],
)
def test_the_cure_works_on_raw_pixels(spec, fault):
    d = data.real("digits", 400, scaled=False)
    with pytest.warns(cvsvm.ParameterWarning, match=fault) as caught:
        blind = train_cvsvm(spec, *d.train)
    (warning,) = caught
    assert accuracy(blind, d) < 0.5

    gamma = float(re.search(r"setGamma\((.*?)\)", str(warning.message))[1])
    with recorded_warnings() as caught:
        cured = train_cvsvm(spec.but(gamma=gamma), *d.train)
    assert not caught
    assert accuracy(cured, d) > 0.75


@pytest.mark.parametrize("kind", ["ONE_CLASS", "EPS_SVR", "NU_SVR"])
@pytest.mark.parametrize("gamma", [1, 1e-12])
def test_the_types_without_classes(kind, gamma):
    with pytest.warns(cvsvm.ParameterWarning, match="gamma"):
        train_cvsvm(Spec(kind, gamma=gamma), *data.real("diabetes", 200, scaled=False).train)


@pytest.mark.parametrize("spec", every_model(6), ids=name_of)
def test_sensible_models_pass(spec):
    with recorded_warnings() as caught:
        train_cvsvm(spec, *data.suited_to(spec, 120).train)
    assert not caught


def test_extreme_gammas_that_work_pass():
    points = np.random.default_rng(0).random((1500, 2))
    squares = data.split(points, (points * 6).astype(int).sum(axis=1) % 2, 1000)
    for spec, d in [
        (Spec(gamma=300), squares),
        (Spec(gamma=1e-4, C=1e4), data.real("breast_cancer", 300)),
        (Spec("NU_SVC", gamma=1e-3), data.real("wine", 100)),
    ]:
        with recorded_warnings() as caught:
            assert accuracy(train_cvsvm(spec, *d.train), d) > 0.85
        assert not caught


def test_equal_samples_are_not_blamed_on_gamma():
    with recorded_warnings() as caught:
        train_cvsvm(Spec(), np.ones((6, 2)), np.arange(6) % 2)
    assert not caught


def test_a_short_run_has_one_warning_for_both():
    with recorded_warnings() as caught:
        train_cvsvm(Spec(criteria=capped(20)), *data.real("digits", 400, scaled=False).train)
    (warning,) = caught
    assert warning.category is cvsvm.ConvergenceWarning
    assert "setGamma" in str(warning.message)


def test_a_search_warns_once_and_only_of_its_winner():
    d, svm = data.real("digits", 150, scaled=False), create(cvsvm, Spec())
    for grid, count in ((None, 0), (cvsvm.ParamGrid(1, 100, 5), 1)):
        with recorded_warnings() as caught:
            svm.trainAuto(d.samples, cvsvm.ROW_SAMPLE, d.responses, 3, gammaGrid=grid)
        assert [w.filename for w in caught] == [__file__] * count
