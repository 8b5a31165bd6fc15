"""The SVM object: its results' shapes, its state through failures, and its copies."""

import copy
import pickle

import cv2
import numpy as np
import pytest

import cvsvm as ml

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 4)).astype(np.float32)
Y = np.digitize(X[:, 0] + 0.3 * RNG.normal(size=60), [-0.4, 0.4]).astype(np.int32)
Z = X[:, 0] * 2 - X[:, 2]
KEEP = ml.ParamGrid_create()


def make(module=ml, svm_type=ml.SVM_C_SVC, kernel=ml.SVM_RBF):
    svm = module.SVM_create()
    svm.setType(svm_type)
    svm.setKernel(kernel)
    svm.setGamma(0.25)
    svm.setNu(0.5)
    svm.setP(0.1)
    svm.setTermCriteria((ml.TERM_CRITERIA_EPS, 0, 1e-6))
    return svm


def trained(samples=X, responses=Y, layout=ml.ROW_SAMPLE, **options):
    svm = make(**options)
    assert svm.train(samples, layout, responses)
    return svm


def assert_like(ours, theirs):
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    np.testing.assert_allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("kernel", [ml.SVM_LINEAR, ml.SVM_RBF])
def test_the_parts_of_a_model_are_cv2s(kernel):
    ours, theirs = trained(kernel=kernel), trained(module=cv2.ml, kernel=kernel)
    assert_like(ours.getSupportVectors(), theirs.getSupportVectors())
    if kernel == ml.SVM_LINEAR:
        assert_like(ours.getUncompressedSupportVectors(), theirs.getUncompressedSupportVectors())
    else:
        assert ours.getUncompressedSupportVectors() is None
    for i in range(3):
        (rho, alpha, index), expected = ours.getDecisionFunction(i), theirs.getDecisionFunction(i)
        assert rho == pytest.approx(expected[0], abs=1e-3)
        assert_like(alpha[:, index[0].argsort()], expected[1][:, expected[2][0].argsort()])
        assert_like(np.sort(index), np.sort(expected[2]))
    assert (ours.isTrained(), ours.empty(), ours.getVarCount()) == (True, False, 4)
    for i in (-1, 3):
        with pytest.raises(ml.error, match="from 0 to 2"):
            ours.getDecisionFunction(i)


def test_indices_and_coefficients_rebuild_a_compressed_model():
    svm = trained(kernel=ml.SVM_LINEAR)
    vectors = X[svm.getSupportIndices()]
    np.testing.assert_array_equal(vectors, svm.getUncompressedSupportVectors())
    weights = svm.getDualCoefficients() @ vectors
    np.testing.assert_allclose(weights, svm.getSupportVectors(), atol=1e-5)


def test_a_model_saved_by_cv2_has_only_what_its_file_holds(tmp_path):
    trained(module=cv2.ml, kernel=ml.SVM_LINEAR).save(tmp_path / "linear.xml")
    svm = ml.SVM_load(tmp_path / "linear.xml")
    assert svm.getSupportIndices() is None
    assert svm.getDualCoefficients() is None


def test_results_are_copies_and_output_arguments_are_filled():
    svm = trained()
    before = svm.saveToString()
    _, alpha, index = svm.getDecisionFunction(0)
    for array in (svm.getSupportVectors(), svm.getSupportIndices(), alpha, index):
        array[...] = 0
    assert svm.saveToString() == before
    _, filled, fresh = svm.getDecisionFunction(0, alpha, index.astype(np.int64))
    assert filled is alpha
    assert alpha.all()
    assert fresh.dtype == np.int32


def test_predict_takes_any_form_of_samples():
    svm = trained()
    expected = svm.predict(X)[1]
    for form in (X.tolist(), X.astype(np.float64), np.asfortranarray(X), X[:, :, None]):
        np.testing.assert_array_equal(svm.predict(form)[1], expected, strict=True)
    np.testing.assert_array_equal(svm.predict(X[::2])[1], expected[::2])
    np.testing.assert_array_equal(svm.predict(X[7])[1], expected[7:8])
    assert svm.predictOne(X[7].tolist()) == expected[7, 0]
    with pytest.raises(ml.error, match="3 columns, but the model was trained on 4") as caught:
        svm.predict(X[:, :3])
    assert caught.value.code == -215


def test_a_vector_is_many_samples_for_a_model_of_one_feature():
    svm = trained(X[:, 0])
    np.testing.assert_array_equal(svm.predict(X[:, 0])[1], svm.predict(X[:, :1])[1], strict=True)


def test_an_untrained_svm_says_so(tmp_path):
    trained().save(tmp_path / "model.yml")
    svm = ml.SVM_create()
    svm.load(tmp_path / "model.yml")
    with pytest.raises(ml.error, match=r"svm = SVM\.load\(path\)"):
        svm.predict(X)
    with pytest.raises(ml.error, match="not trained") as caught:
        svm.save(tmp_path / "model.yml")
    assert caught.value.code == -212
    assert ml.SVM_load(tmp_path / "model.yml").isTrained()
    assert svm.getSupportVectors() is svm.getDualCoefficients() is svm.getSupportIndices() is None


def test_clear_keeps_the_parameters():
    svm = trained()
    svm.clear()
    assert (svm.empty(), svm.getGamma(), svm.getVarCount()) == (True, 0.25, 4)
    with pytest.raises(ml.error, match="not trained"):
        svm.predict(X)


@pytest.mark.parametrize("method", ["train", "trainAuto"])
@pytest.mark.parametrize(
    ("samples", "responses", "message"),
    [
        (np.where(X[5, 2] == X, np.nan, X), Y, "NaN at row 5, column 2"),
        (X, Y[1:], "responses must have 60"),
        (X, Y + 0.5, "whole number"),
        (X, None, "responses"),
        (X, Y * 0, "class"),
        (X[:0], Y[:0], "empty"),
    ],
)
def test_a_failed_call_leaves_everything_as_it_was(method, samples, responses, message):
    svm = trained()
    before = svm.saveToString()
    svm.setP(7)
    with pytest.raises(ml.error, match=message):
        getattr(svm, method)(samples, ml.ROW_SAMPLE, responses)
    assert (svm.saveToString(), svm.getP()) == (before, 7)


def test_an_infeasible_nu_leaves_everything_as_it_was():
    svm = trained()
    before = svm.saveToString()
    svm.setType(ml.SVM_NU_SVC)
    svm.setNu(0.9)
    with pytest.warns(ml.ParameterWarning, match="nu"):
        assert svm.train(X, ml.ROW_SAMPLE, np.arange(60) < 5) is False
    assert (svm.saveToString(), svm.getC()) == (before, 1)


def test_nan_is_refused_in_predict():
    queries = X.copy()
    queries[3, 1] = np.nan
    with pytest.raises(ml.error, match="NaN at row 3, column 1"):
        trained().predict(queries)


def test_a_setter_changes_neither_the_model_nor_its_file():
    svm = trained()
    before = svm.saveToString()
    svm.setGamma(50)
    assert svm.saveToString() == before
    np.testing.assert_array_equal(svm.predict(X)[1], ml.SVM.loadFromString(before).predict(X)[1])


@pytest.mark.parametrize("svm_type", [ml.SVM_ONE_CLASS, ml.SVM_EPS_SVR, ml.SVM_NU_SVR])
@pytest.mark.parametrize("view", [np.s_[::2], np.s_[:, :1], np.s_[::-1]])
def test_a_strided_view_trains_as_its_copy(svm_type, view):
    samples = X[view]
    targets = samples[:, 0] * 3
    expected = trained(samples.copy(), targets, svm_type=svm_type).saveToString()
    assert trained(samples, targets, svm_type=svm_type).saveToString() == expected


def test_integers_are_converted_and_not_reinterpreted():
    samples, targets = np.rint(X * 3).astype(np.int32), np.rint(Z * 3).astype(np.int32)
    expected = trained(samples.astype(np.float32)).saveToString()
    assert trained(samples.T.copy(), layout=ml.COL_SAMPLE).saveToString() == expected

    results = []
    for responses in (targets, targets.astype(np.float32)):
        svm = make(svm_type=ml.SVM_EPS_SVR)
        assert svm.trainAuto(X, ml.ROW_SAMPLE, responses, 3, gammaGrid=KEEP, pGrid=KEEP)
        results.append(svm.saveToString())
    assert results[0] == results[1]


def test_both_forms_of_train_auto_choose_as_cv2_does_even_with_float_labels():
    grids = cv2.ml.ParamGrid_create(0.1, 20, 4), cv2.ml.ParamGrid_create(0.01, 2, 5)
    theirs, arrays, data = make(cv2.ml), make(), make()
    assert arrays.getTrainAutoScores() is None
    assert theirs.trainAuto(X, ml.ROW_SAMPLE, Y, 4, *grids)
    assert arrays.trainAuto(X, ml.ROW_SAMPLE, Y.astype(np.float32), 4, *grids)
    assert data.trainAuto(ml.TrainData_create(X, ml.ROW_SAMPLE, Y), 4, *grids)
    for svm in (arrays, data):
        scores = svm.getTrainAutoScores()
        best = scores[scores["error"].argmin()]
        assert len(scores) == 16
        assert (svm.getC(), svm.getGamma()) == (theirs.getC(), theirs.getGamma())
        assert (svm.getC(), svm.getGamma()) == (best["C"], best["gamma"])


def test_read_and_write_work_through_cv2s_file_storage(tmp_path):
    original, svm, path = trained(), ml.SVM_create(), str(tmp_path / "many.yml")
    storage = cv2.FileStorage(path, cv2.FILE_STORAGE_WRITE)
    original.write(storage, "mine")
    storage.release()
    storage = cv2.FileStorage(path, cv2.FILE_STORAGE_READ)
    svm.read(storage.getNode("mine"))
    for loaded in (svm, ml.SVM.load(path, "mine")):
        assert (loaded.getGamma(), loaded.getVarCount()) == (0.25, 4)
        np.testing.assert_array_equal(loaded.predict(X)[1], original.predict(X)[1])


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        copy.deepcopy,
        lambda svm: pickle.loads(pickle.dumps(svm)),
        lambda svm: pickle.loads(pickle.dumps(svm, protocol=0)),
    ],
)
def test_a_copy_has_the_model_and_the_settings_made_since(duplicate):
    assert duplicate(make()).empty()
    svm = trained()
    svm.setGamma(9)
    svm.setSolver(ml.SOLVER_OPENCV)
    svm.note = "mine"
    twin = duplicate(svm)
    expected = svm.saveToString(), svm.predict(X)[1].tolist()
    svm.clear()
    assert (twin.saveToString(), twin.predict(X)[1].tolist()) == expected
    assert (twin.getGamma(), twin.getSolver(), twin.getVarCount(), twin.note) == (9, 1, 4, "mine")


def test_the_thread_count_follows_cv2s_conventions():
    before = ml.getNumThreads()
    try:
        for asked, given in [(2, 2), (0, 1)]:
            ml.setNumThreads(asked)
            assert ml.getNumThreads() == given
    finally:
        ml.setNumThreads(before)
