"""One SVM shared by threads, and the engine in a forked child."""

import itertools
import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import cvsvm
from support import data
from support.models import Spec, predictions, train_cvsvm

pytestmark = pytest.mark.usefixtures("several_threads")

SPEC = Spec("EPS_SVR", p=0.05)
OLD, NEW = data.wave(1200, 8, seed=1), data.wave(700, 8, seed=2)
QUERIES = OLD.samples


@pytest.fixture
def several_threads(restore_settings):
    cvsvm.setNumThreads(3)


@contextmanager
def repeating(*actions):
    """Call each action again and again on a thread of its own, and pass on what it raises."""
    done = threading.Event()

    def repeat(action):
        while not done.is_set():
            action()

    with ThreadPoolExecutor(len(actions)) as pool:
        futures = [pool.submit(repeat, action) for action in actions]
        try:
            yield futures
        finally:
            done.set()
    for future in futures:
        future.result()


def test_predictions_during_retraining_come_whole_from_one_model_or_the_other():
    models = [train_cvsvm(SPEC, *problem.train) for problem in (OLD, NEW)]
    svm = train_cvsvm(SPEC, *OLD.train)
    # Ready arrays go straight to the engine; the others pass through Python first.
    forms = [QUERIES, QUERIES[:40], QUERIES[0], QUERIES.astype(np.float64), QUERIES[:3].tolist()]
    seen = set()

    def reader(k):
        known = {predictions(model, forms[k]).tobytes(): m for m, model in enumerate(models)}
        return lambda: seen.add((k, known[predictions(svm, forms[k]).tobytes()]))

    with repeating(*map(reader, range(len(forms)))) as readers:
        for turn, problem in enumerate(itertools.cycle([NEW, OLD])):
            assert svm.train(problem.samples, cvsvm.ROW_SAMPLE, problem.responses)
            if (turn >= 10 and len(seen) == 2 * len(forms)) or any(r.done() for r in readers):
                break


def test_threads_that_train_at_once_get_the_models_that_they_would_alone():
    def model_of(problem):
        return train_cvsvm(SPEC, *problem.train).saveToString()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model_of, [OLD, NEW] * 4)) == [model_of(OLD), model_of(NEW)] * 4


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("meanwhile", ["nothing", "training", "prediction"])
def test_a_forked_child_trains_and_predicts(meanwhile):
    svm = train_cvsvm(SPEC, *OLD.train)
    expected, text = predictions(svm, QUERIES), svm.saveToString()
    shared = [svm]

    def predict_with_a_new_model():  # Its first use makes its working copies, under a lock.
        shared[0] = cvsvm.SVM.loadFromString(text)
        shared[0].predict(QUERIES)

    def in_the_child():
        assert_array_equal(predictions(shared[0], QUERIES), expected)
        assert_array_equal(predictions(train_cvsvm(SPEC, *OLD.train), QUERIES), expected)

    def fork_children(count):
        for _ in range(count):
            child = multiprocessing.get_context("fork").Process(target=in_the_child)
            child.start()
            child.join(60)
            child.kill()
            assert child.exitcode == 0

    if meanwhile == "nothing":
        return fork_children(1)
    busy = {
        "training": lambda: svm.train(OLD.samples, cvsvm.ROW_SAMPLE, OLD.responses),
        "prediction": predict_with_a_new_model,
    }
    with repeating(busy[meanwhile]):
        fork_children(10)
