"""Calls as people write them who come from cv2, C++, scikit-learn or pandas."""

import cv2
import numpy as np
import pytest

import cvsvm as ml

X = np.random.default_rng(0).normal(size=(30, 3)).astype(np.float32)
Y = np.int32(X[:, 0] > 0)
DATA = ml.TrainData.create(X, ml.ROW_SAMPLE, Y)


def trained(samples=X):
    svm = ml.SVM.create()
    svm.setKernel(ml.SVM.LINEAR)
    svm.train(samples, ml.ROW_SAMPLE, Y)
    return svm


@pytest.mark.parametrize("method", ["train", "trainAuto", "calibrate"])
@pytest.mark.parametrize(
    ("args", "kwargs"), [((X, Y), {}), ((X, 0, Y), {"kfold": 3}), ((DATA,), {"kfold": 3})]
)
def test_arguments_that_fit_no_form_are_told_the_forms(method, args, kwargs):
    with pytest.raises(TypeError, match=rf"^{method}\(\) .*(responses|kfold)'; call {method}\("):
        getattr(trained(), method)(*args, **kwargs)


def test_an_argument_of_the_wrong_kind_keeps_its_own_message():
    with pytest.raises(TypeError, match=r"^kFold must be an integer, not str$"):
        trained().trainAuto(DATA, "3")


@pytest.mark.parametrize("owner", [ml.Algorithm, ml.StatModel, ml.SVM])
def test_every_class_loads_an_svm(owner, tmp_path):
    trained().save(path := tmp_path / "model.xml")
    for svm in (owner.load(path, objname="opencv_ml_svm"), owner.loadFromString(path.read_text())):
        assert type(svm) is ml.SVM
        assert svm.getKernelType() == ml.SVM.LINEAR


def test_the_criteria_have_their_enumeration():
    kinds, svm = ml.TermCriteria.Type, ml.SVM.create()
    svm.setTermCriteria(ml.TermCriteria(kinds.MAX_ITER | kinds.EPS, 10, 0.1))
    assert svm.getTermCriteria() == (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.1)


def test_an_empty_array_stands_for_an_absent_argument():
    nothing = np.array([], np.float32)
    for module in (cv2.ml, ml):
        data = module.TrainData_create(X, 0, *[nothing] * 5)
        assert (data.getNSamples(), data.getNVars(), data.getClassLabels()) == (30, 3, None)
        svm = ml.SVM.create()
        svm.setType(ml.SVM.ONE_CLASS)
        svm.setNu(0.5)
        assert svm.train(data)
        assert svm.getVarCount() == 3
    with pytest.raises(ml.error, match="selects nothing"):
        ml.TrainData.create(X, 0, Y, sampleIdx=np.flatnonzero(Y == 7))


@pytest.mark.parametrize("row", [np.array, list])
def test_a_column_of_feature_vectors_is_a_matrix(row):
    column = np.fromiter(map(row, X), object, len(X))
    assert trained(column).saveToString() == trained().saveToString()
    column[4] = row(X[4, :2])
    with pytest.raises(ml.error, match="rows differ in length"):
        trained(column)


def test_a_gap_in_a_data_frame_is_found():
    frame = pytest.importorskip("pandas").DataFrame(X).convert_dtypes()
    frame.iloc[4, 2] = None
    with pytest.raises(ml.error, match=r"at (\[4, 2\]|row 4, column 2)"):
        trained(frame)


def test_a_bool_names_the_positive_class():
    svm = trained()
    for label in (False, True):
        assert (svm.getHOGDetector(label) == svm.getHOGDetector(int(label))).all()


def test_a_string_storage_with_no_name_is_xml():
    texts = []
    for module in (cv2, ml):
        storage = module.FileStorage("", module.FILE_STORAGE_WRITE | module.FILE_STORAGE_MEMORY)
        storage.write("count", 1)
        texts.append(storage.releaseAndGetString())
    assert texts[0] == texts[1]


def test_compare_takes_its_training_data_as_a_list():
    assert ml.compare(trained(), trained(), training=[X, Y]).matches
