"""Storing an SVM through its public calls, judged by what it predicts afterwards."""

import copy
import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest

import cvsvm
from support.data import blobs, suited_to, wave
from support.models import KERNELS, TYPES, Spec, create, decisions, predictions, train_cvsvm
from support.stored import FORMATS, assert_same

PUBLISHED = sorted((Path(__file__).resolve().parents[3] / "shared" / "models").glob("v*"))
DATA = blobs(60, classes=3)
ROWS = blobs(100, seed=1).samples


def through_storage(svm, library, path):
    out = library.FileStorage(str(path), library.FILE_STORAGE_WRITE)
    svm.write(out, "detector")
    out.release()
    fs, found = library.FileStorage(str(path), library.FILE_STORAGE_READ), cvsvm.SVM.create()
    found.read(fs.getNode("detector"))
    return found


def through_file(svm, path):
    svm.save(path)
    return cvsvm.SVM_load(path)


def rounding_bound(svm):
    """How far float32 kernel values of size about 1 can move a decision value."""
    return 1e-6 * (1 + np.abs(svm.getDecisionFunction(0)[1]).sum())


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("kind", TYPES)
def test_every_way_of_storing_keeps_the_model(kind, kernel, tmp_path):
    spec = Spec(kind, kernel, gamma=0.2)
    svm = train_cvsvm(spec, *suited_to(spec, 40).train)
    copies = [
        pickle.loads(pickle.dumps(svm)),
        copy.deepcopy(svm),
        through_storage(svm, cvsvm, tmp_path / "ours.json"),
        through_storage(svm, cv2, tmp_path / "theirs.yml"),
        *(through_file(svm, tmp_path / f"model.{syntax}") for syntax in FORMATS),
        *(cvsvm.SVM.loadFromString(svm.saveToString(syntax)) for syntax in FORMATS),
    ]
    for found in copies:
        assert_same(decisions(found, ROWS), decisions(svm, ROWS))
        assert_same(found.getSupportIndices(), svm.getSupportIndices())
        assert_same(found.getDualCoefficients(), svm.getDualCoefficients())
        assert found.saveToString() == svm.saveToString()
    for syntax in FORMATS:
        theirs = decisions(cv2.ml.SVM_load(tmp_path / f"model.{syntax}"), ROWS)
        np.testing.assert_allclose(theirs, decisions(svm, ROWS), 1e-6, rounding_bound(svm))


@pytest.mark.parametrize("path", PUBLISHED, ids=lambda path: path.name)
def test_published_models_predict_as_in_cv2(path, tmp_path):
    svm, oracle = cvsvm.SVM.load(path), cv2.ml.SVM_load(path)
    vectors = oracle.getSupportVectors()
    rng = np.random.default_rng(0)
    rows = vectors[rng.integers(len(vectors), size=50)]
    rows += rng.normal(0, 0.02, rows.shape).astype(np.float32)
    wanted = decisions(oracle, rows)
    np.testing.assert_allclose(decisions(svm, rows), wanted, 1e-6, rounding_bound(oracle))
    for syntax in FORMATS:
        svm.save(tmp_path / f"model.{syntax}")
        assert_same(decisions(cv2.ml.SVM_load(tmp_path / f"model.{syntax}"), rows), wanted)


def test_setters_after_training_do_not_reach_the_file(tmp_path):
    svm = train_cvsvm(Spec(), *DATA.train)
    before = svm.saveToString()
    svm.setGamma(50)
    svm.setKernel(cvsvm.SVM_POLY)
    svm.setType(cvsvm.SVM_EPS_SVR)
    assert svm.saveToString() == before
    assert_same(predictions(through_file(svm, tmp_path / "a.xml"), ROWS), predictions(svm, ROWS))
    unpickled = pickle.loads(pickle.dumps(svm))
    assert (unpickled.getGamma(), unpickled.saveToString()) == (50, before)


def test_a_classifier_retrained_for_regression_saves_no_labels(tmp_path):
    svm = train_cvsvm(Spec(), *DATA.train)
    svm.setType(cvsvm.SVM_EPS_SVR)
    svm.setP(0.1)
    svm.train(wave(40).samples, cvsvm.ROW_SAMPLE, wave(40).responses)
    svm.save(tmp_path / "a.xml")
    theirs = predictions(cv2.ml.SVM_load(tmp_path / "a.xml"), ROWS)
    np.testing.assert_allclose(theirs, predictions(svm, ROWS), atol=rounding_bound(svm))


def test_a_constant_model_loads_in_cv2(tmp_path):
    svm = train_cvsvm(Spec("EPS_SVR", p=100.0), *wave(20).train)
    svm.save(tmp_path / "a.xml")
    assert_same(predictions(cv2.ml.SVM_load(tmp_path / "a.xml"), ROWS), predictions(svm, ROWS))


def test_an_untrained_svm_pickles_but_overwrites_no_file(tmp_path):
    svm, path = create(cvsvm, Spec(C=7.0)), tmp_path / "a.xml"
    path.write_text("precious")
    with pytest.raises(cvsvm.error, match="not trained"):
        svm.save(path)
    assert path.read_text() == "precious"
    assert pickle.loads(pickle.dumps(svm)).getC() == 7


def test_a_failed_read_keeps_the_model():
    svm = train_cvsvm(Spec(), *DATA.train)
    before = svm.saveToString("yaml")
    fs = cvsvm.FileStorage(before.replace("rho", "bias"), cvsvm.FILE_STORAGE_MEMORY)
    with pytest.raises(cvsvm.error, match="rho is missing"):
        svm.read(fs.getFirstTopLevelNode())
    assert svm.saveToString("yaml") == before


def test_a_selection_of_variables_is_kept(tmp_path):
    svm, columns = create(cvsvm, Spec()), np.int32([1, 4])
    svm.train(cvsvm.TrainData_create(DATA.samples, cvsvm.ROW_SAMPLE, DATA.responses, columns))
    loaded, wanted = through_file(svm, tmp_path / "a.xml"), predictions(svm, ROWS)
    reduced = np.ascontiguousarray(ROWS[:, columns])
    assert_same(predictions(loaded, ROWS), wanted)
    assert_same(predictions(loaded, reduced), wanted)
    assert_same(predictions(cv2.ml.SVM_load(tmp_path / "a.xml"), reduced), wanted)


def test_an_old_sigmoid_predicts_with_minus_tanh(tmp_path):
    svm = train_cvsvm(Spec(kernel="SIGMOID", gamma=0.2), *blobs(40).train)
    rho, alpha, index = svm.getDecisionFunction(0)
    wanted = -np.tanh(0.2 * ROWS @ svm.getSupportVectors()[index[0]].T) @ alpha[0] - rho
    text = svm.saveToString("yaml")
    as_from_2_4 = text.replace("   format: 3\n", "").replace("svmType", "svm_type")
    old = cvsvm.SVM.loadFromString(as_from_2_4)
    for found in (
        old,
        cvsvm.SVM.loadFromString(text, legacySigmoid=True),
        through_file(old, tmp_path / "a.xml"),
        cv2.ml.SVM_load(tmp_path / "a.xml"),
    ):
        np.testing.assert_allclose(decisions(found, ROWS), wanted, atol=rounding_bound(svm))


def test_labels_that_were_edited_out_of_order_are_predicted_as_in_cv2(tmp_path):
    text = train_cvsvm(Spec(), *DATA.train).saveToString("yaml")
    (tmp_path / "a.yml").write_text(text.replace("data: [ 0, 1, 2 ]", "data: [ 9, -4, 5 ]"))
    found = predictions(cvsvm.SVM.load(tmp_path / "a.yml"), DATA.samples)
    assert set(found) == {9, -4, 5}
    assert_same(found, predictions(cv2.ml.SVM_load(tmp_path / "a.yml"), DATA.samples))
