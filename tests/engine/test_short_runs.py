"""A run capped at a few steps takes OpenCV's steps, and so ends where cv2 ends."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from support import data
from support.checks import assert_identical, every_model, exact_decisions, name_of, needs_x86_cv2
from support.models import capped, class_pairs, train_cv2, train_cvsvm

pytestmark = [
    needs_x86_cv2,
    pytest.mark.filterwarnings("ignore::cvsvm.ConvergenceWarning"),
]
CAPS = (10, 100, 1000)


@cache
def problems(is_regression):
    if is_regression:
        return [data.real("diabetes", 400), data.real("diabetes", 200, seed=1)]
    return [data.real("breast_cancer", 400), data.real("wine", 160)]


def runs(spec):
    """Our model and cv2's, for each data set, cap and C. cv2's NU_SVR is right only at C = 1."""
    penalties = (1, 50) if spec.type in ("C_SVC", "EPS_SVR") else (1,)
    for problem, cap, penalty in product(problems(spec.is_regression), CAPS, penalties):
        short = spec.but(C=penalty, nu=0.25, criteria=capped(cap))
        models = train_cvsvm(short, *problem.train), train_cv2(short, *problem.train)
        yield *models, problem, len(class_pairs(spec, problem.responses))


@pytest.mark.parametrize("spec", every_model(20, kernels=["LINEAR", "POLY", "INTER"]), ids=name_of)
@pytest.mark.usefixtures("instruction_set")
def test_kernels_without_exp_match_bit_for_bit(spec):
    for ours, theirs, _, count in runs(spec):
        assert_identical(ours, theirs, count)


@pytest.mark.usefixtures("instruction_set")
def test_kernels_with_exp_nearly_always_match():
    # The last bit of exp can send a run elsewhere, more often at a large C. cv2 differs from itself
    # about as often when its IPP library is switched off.
    differences = []
    for spec in every_model(20, kernels=["RBF", "SIGMOID", "CHI2"]):
        for *models, problem, count in runs(spec):
            ours, theirs = (exact_decisions(m, spec, problem.test_samples, count) for m in models)
            differences.append(np.abs(ours - theirs).max() / max(1, np.abs(theirs).max()))
    assert np.mean(np.array(differences) <= 1e-3) >= 0.95


@pytest.mark.usefixtures("threads")
@pytest.mark.parametrize("spec", every_model(64, ["C_SVC", "NU_SVC"], ["LINEAR"]), ids=name_of)
def test_ties_among_ten_classes_break_as_in_cv2(spec):
    digits = data.real("digits", 700, scaled=False)
    spec = spec.but(criteria=capped(10))
    assert_identical(train_cvsvm(spec, *digits.train), train_cv2(spec, *digits.train), 45)
