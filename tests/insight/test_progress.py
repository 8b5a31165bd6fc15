"""The `progress` argument of train, trainAuto and calibrate."""

import threading

import pytest
from numpy.testing import assert_array_equal

import cvsvm
from support import data
from support.models import Spec, train_cvsvm

calls = pytest.mark.parametrize("method", ["train", "trainAuto", "calibrate"])
D = data.blobs(150, classes=3)


def run(method, progress, svm=None):
    svm = svm or train_cvsvm(Spec(), *D.train)
    getattr(svm, method)(D.samples, cvsvm.ROW_SAMPLE, D.responses, progress=progress)
    return svm


@calls
def test_fractions_rise_to_one_on_the_calling_thread(method, threads):
    seen = []
    watched = run(method, lambda fraction: seen.append((fraction, threading.get_ident())))
    fractions, callers = zip(*seen, strict=True)
    assert list(fractions) == sorted(fractions)
    assert 0 <= fractions[0] <= fractions[-1] == 1
    assert set(callers) == {threading.get_ident()}
    assert watched.saveToString() == run(method, None).saveToString()


def test_a_search_reports_along_the_way():
    seen = []
    run("trainAuto", seen.append)
    assert len(set(seen)) > 5


@calls
def test_an_exception_cancels_and_keeps_the_model(method):
    def cancel(fraction):
        raise KeyboardInterrupt

    svm = train_cvsvm(Spec(), D.test_samples, D.test_responses)
    before = svm.decisionFunction(D.samples)
    with pytest.raises(KeyboardInterrupt):
        run(method, cancel, svm)
    assert_array_equal(svm.decisionFunction(D.samples), before)
    assert not svm.isCalibrated()


@calls
def test_true_shows_a_bar_and_false_nothing(method, capsys):
    run(method, False)
    assert capsys.readouterr() == ("", "")
    run(method, True)
    assert f"{method}: 100%" in capsys.readouterr().err


@calls
def test_anything_else_is_refused(method):
    with pytest.raises(TypeError, match="progress"):
        run(method, "yes")
