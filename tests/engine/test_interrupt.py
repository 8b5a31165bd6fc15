"""Ctrl-C stops the engine and leaves the previous model."""

import itertools
import signal
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import cvsvm
from support import data
from support.checks import assert_identical
from support.models import Spec, predictions, train_cvsvm

pytestmark = [
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer"),
    pytest.mark.usefixtures("threads"),
]


@contextmanager
def interrupted():
    """Expect the body to end in the KeyboardInterrupt that a timer's third signal raises.

    Signals that arrive while native code ignores them merge into one. So the handler runs a third
    time only if the engine keeps checking, and no duration has to be asserted.
    """
    calls = itertools.count(1)

    def handler(*_):
        if next(calls) == 3:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize(
    ("spec", "rows", "features", "classes", "solver", "method"),
    [
        (Spec(), 60_000, 12, 2, "SOLVER_AUTO", "train"),
        (Spec(), 60_000, 12, 12, "SOLVER_AUTO", "train"),
        (Spec(), 30_000, 12, 2, "SOLVER_OPENCV", "train"),
        (Spec(kernel="LINEAR"), 10_000, 700, 2, "SOLVER_AUTO", "train"),
        (Spec(), 6000, 12, 2, "SOLVER_AUTO", "trainAuto"),
    ],
    ids=["two-classes", "many-classes", "opencv-steps", "linear", "grid-search"],
)
def test_interrupted_training_keeps_the_old_model(spec, rows, features, classes, solver, method):
    small = data.blobs(60)
    svm, untouched = train_cvsvm(spec, *small.train), train_cvsvm(spec, *small.train)
    rng = np.random.default_rng(0)
    noise, labels = rng.random((rows, features), np.float32), rng.integers(0, classes, rows)

    svm.setC(1000)
    svm.setSolver(getattr(cvsvm.SVM, solver))
    with interrupted():
        getattr(svm, method)(noise, cvsvm.ROW_SAMPLE, labels)

    assert_identical(svm, untouched)
    assert_array_equal(predictions(svm, small.samples), predictions(untouched, small.samples))


def test_interrupted_prediction_leaves_the_model_usable():
    problem = data.wave(6000, 2, noise=1)
    svm = train_cvsvm(Spec("EPS_SVR", "CHI2", C=0.01), *problem.train)
    before = predictions(svm, problem.test_samples)
    many = np.tile(problem.samples, (800, 1))

    with interrupted():
        svm.predict(many)
    assert_array_equal(predictions(svm, problem.test_samples), before)
