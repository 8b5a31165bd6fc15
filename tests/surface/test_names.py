"""Every name and keyword of cv2's SVM, TrainData and ParamGrid is here."""

import inspect
import re
import subprocess
import sys

import cv2
import numpy as np
import pytest

import cvsvm as ml

CLASSES = ("SVM", "TrainData", "ParamGrid")
MEMBERS = [(c, name) for c in CLASSES for name in dir(getattr(cv2.ml, c)) if name[0] != "_"]
OTHER_MODELS = re.compile("ANN_|Boost|DTrees|EM|KNearest|Logistic|Normal|RTrees|SVMSGD", re.I)
FLAT_NAMES = [name for name in dir(cv2.ml) if name[0] != "_"]

X = np.random.default_rng(0).normal(size=(20, 2)).astype(np.float32)
Y = (X[:, 0] > 0).astype(np.int32)


def keyword_lists(method, name):
    """The keywords of each overload, from cv2's docstring."""
    for arguments in re.findall(rf"^{name}\((.*)\) ->", method.__doc__, re.M):
        yield re.findall(r"\w+", arguments)


def sample_arguments():
    grids = ["Cgrid", "gammaGrid", "pGrid", "nuGrid", "coeffGrid", "degreeGrid"]
    return {
        "samples": X,
        "layout": ml.ROW_SAMPLE,
        "responses": Y,
        "trainData": ml.TrainData_create(X, ml.ROW_SAMPLE, Y),
        "flags": 0,
        "results": None,
        "kFold": 2,
        "balanced": True,
        **dict.fromkeys(grids, ml.ParamGrid_create()),
    }


@pytest.mark.parametrize(("class_name", "name"), MEMBERS)
def test_each_member_takes_the_same_keywords(class_name, name):
    theirs = getattr(getattr(cv2.ml, class_name), name)
    if not callable(theirs):
        assert hasattr(getattr(ml, class_name).create(), name)
        return
    overloads = list(keyword_lists(theirs, name))
    assert overloads
    for keywords in overloads:
        if name in ("train", "trainAuto", "predict"):  # These have no single signature to read.
            svm, arguments = ml.SVM_create(), sample_arguments()
            svm.train(X, ml.ROW_SAMPLE, Y)
            assert getattr(svm, name)(**{keyword: arguments[keyword] for keyword in keywords})
            assert getattr(svm, name)(*(arguments[keyword] for keyword in keywords))
        else:
            signature = inspect.signature(getattr(getattr(ml, class_name), name))
            ours = [parameter for parameter in signature.parameters if parameter != "self"]
            assert ours[: len(keywords)] == keywords


@pytest.mark.parametrize("name", [name for name in FLAT_NAMES if not OTHER_MODELS.match(name)])
def test_each_flat_name_is_exported_with_its_value(name):
    assert name in ml.__all__
    ours, theirs = getattr(ml, name), getattr(cv2.ml, name)
    assert callable(ours) if callable(theirs) else (type(ours), ours) == (int, theirs)


def test_the_other_models_point_to_the_contrib_wheel():
    for name in filter(OTHER_MODELS.match, FLAT_NAMES):
        with pytest.raises(AttributeError, match="opencv-contrib-python"):
            getattr(ml, name)
    with pytest.raises(AttributeError, match=r"no attribute 'EMPTY'$"):
        _ = ml.EMPTY


def test_the_cpp_spellings_have_the_same_values():
    assert ml.SVM.C_SVC == ml.SVM.Types.C_SVC == cv2.ml.SVM_C_SVC
    assert ml.SVM.RBF == ml.SVM.KernelTypes.RBF == cv2.ml.SVM_RBF
    assert ml.StatModel.RAW_OUTPUT == ml.StatModel.Flags.RAW_OUTPUT == cv2.ml.StatModel_RAW_OUTPUT
    assert ml.SampleTypes.COL_SAMPLE == cv2.ml.COL_SAMPLE
    for name in dir(cv2):
        if name.startswith(("TERM_CRITERIA_", "TermCriteria_")):
            assert getattr(ml, name) == getattr(cv2, name)
    criteria = ml.TermCriteria(ml.TermCriteria.EPS, 1000, ml.FLT_EPSILON)
    assert criteria == (cv2.TERM_CRITERIA_EPS, 1000, np.finfo(np.float32).eps)


def test_the_classes_nest_as_in_cv2():
    assert issubclass(ml.SVM, ml.StatModel)
    assert issubclass(ml.StatModel, ml.Algorithm)


def test_importing_the_package_does_not_import_cv2():
    subprocess.run(
        [sys.executable, "-c", "import sys, cvsvm; sys.exit('cv2' in sys.modules)"], check=True
    )
