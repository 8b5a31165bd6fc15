"""Problems of unusual shape or scale, which take paths that ordinary ones do not."""

import numpy as np
import pytest

import cvsvm
from support import data
from support.checks import assert_close
from support.kkt import assert_optimal
from support.models import Spec, capped, create, decisions, predictions, solved, train_cvsvm
from support.processes import python

FIXED = cvsvm.ParamGrid_create(0, 0, 1)


def many_classes(classes, each):
    rng = np.random.default_rng(0)
    labels = np.repeat(np.arange(classes), each)
    return rng.normal(size=(classes, 8))[labels] + rng.normal(0, 0.02, (len(labels), 8)), labels


@pytest.mark.parametrize(("classes", "each", "folds"), [(70, 16, 2), (3, 30, 90)])
def test_folds_may_be_far_wider_or_narrower_than_a_class(classes, each, folds):
    samples, labels = many_classes(classes, each)
    svm = create(cvsvm, Spec(C=10, gamma=0.5))
    assert svm.trainAuto(samples, cvsvm.ROW_SAMPLE, labels, folds, FIXED, FIXED)
    assert svm.getTrainAutoScores()["error"].tolist() == [0]


def test_more_functions_than_a_batch_has_room_for():
    samples, labels = many_classes(400, 1)
    svm = train_cvsvm(Spec(C=10, gamma=0.5), samples, labels)
    assert (predictions(svm, samples[:40]) == labels[:40]).all()


def test_one_sample_cannot_be_cross_validated():
    svm = create(cvsvm, Spec("EPS_SVR", criteria=capped(100)))
    with pytest.raises(cvsvm.error, match="at least 2 samples"):
        svm.trainAuto(np.ones((1, 2)), cvsvm.ROW_SAMPLE, np.ones(1), 2)


def test_an_error_from_the_progress_callback_ends_a_search():
    calls = []

    def progress(fraction):
        calls.append(fraction)
        if fraction > 0:
            raise cvsvm.error("enough")

    samples, labels = data.blobs(1500, classes=3).train
    svm = cvsvm.SVM_create()
    with pytest.raises(cvsvm.error, match="enough"):
        svm.trainAuto(samples, cvsvm.ROW_SAMPLE, labels, progress=progress)
    assert np.count_nonzero(calls) == 1


def test_one_class_does_not_depend_on_the_scale_of_the_weights():
    samples, others = np.random.default_rng(0).normal(size=(2, 3000, 8)).astype(np.float32)
    spec = Spec("ONE_CLASS", gamma=0.5, nu=0.1, criteria=None)
    plain = train_cvsvm(spec, samples, None)
    shares = train_cvsvm(spec, samples, None, np.full(3000, 2.0**-16, np.float32))
    assert_close(decisions(shares, others) * 2**16, decisions(plain, others), 2e-3)


def test_small_targets_are_solved_despite_one_large_one():
    samples = np.random.default_rng(0).normal(size=(3000, 2)).astype(np.float32)
    targets = 1e-3 * np.sin(2 * samples[:, 0])
    targets[0] += 1
    spec = Spec("EPS_SVR", C=0.01, p=1e-5, criteria=None)
    tight = train_cvsvm(spec.but(criteria=solved(1e-7)), samples, targets)
    difference = decisions(train_cvsvm(spec, samples, targets), samples) - decisions(tight, samples)
    assert np.abs(difference).max() < 5e-6


def test_wide_linear_data_with_a_few_huge_features_is_solved():
    rng = np.random.default_rng(0)
    samples = (rng.normal(size=(120, 3000)) * 10 ** rng.uniform(-2, 3, 3000)).astype(np.float32)
    samples[:, :3] *= 1e4
    labels, spec = rng.integers(2, size=120), Spec(kernel="LINEAR")
    assert_optimal(train_cvsvm(spec, samples, labels), spec, samples, labels)


@pytest.mark.parametrize("svm_type", ["C_SVC", "NU_SVC", "ONE_CLASS", "EPS_SVR", "NU_SVR"])
@pytest.mark.parametrize("features", [5, 260], ids=["streamed", "kept"])
def test_large_noisy_problems_are_solved(svm_type, features):
    spec = Spec(svm_type, gamma=3 / features, nu=0.6)
    samples, responses = data.suited_to(spec, 4200, features).train
    assert_optimal(train_cvsvm(spec, samples, responses), spec, samples, responses)


def test_scaled_indicators_and_an_outlier_give_the_same_kernel():
    rng = np.random.default_rng(0)
    samples = data.standardised(np.eye(30)[rng.integers(30, size=900)]).astype(np.float32)
    samples[:, :3] = rng.normal(size=(900, 3))
    samples[0, 0] = 40
    targets, spec = np.sin(3 * samples[:, 0]), Spec("EPS_SVR", C=10, gamma=0.03, p=0.01)
    svm = train_cvsvm(spec, samples, targets)
    assert_optimal(svm, spec, samples, targets)
    assert [svm.predictOne(row) for row in samples[:20]] == predictions(svm, samples)[:20].tolist()


def test_the_interpreter_exits_cleanly_while_a_daemon_thread_trains(tmp_path):
    script = """
import threading, numpy as np, cvsvm
rng, started = np.random.default_rng(0), threading.Event()
class Lingering:
    def __del__(self, sleep=__import__("time").sleep):
        sleep(0.2)  # Long enough for the thread to ask for the GIL during shutdown.
lingering = Lingering()
arguments = rng.normal(size=(30000, 20)), 0, rng.integers(2, size=30000)
options = {"progress": lambda fraction: started.set()}
threading.Thread(target=cvsvm.SVM().train, args=arguments, kwargs=options, daemon=True).start()
started.wait()
"""
    assert python("-c", script, cwd=tmp_path).returncode == 0
