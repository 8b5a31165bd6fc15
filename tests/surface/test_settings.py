"""Setters, getters and the resets that training makes, against cv2."""

import cv2
import numpy as np
import pytest

import cvsvm as ml

GETTERS = ["Type", "KernelType", "C", "Gamma", "Coef0", "Degree", "Nu", "P", "TermCriteria"]
X = np.random.default_rng(0).random((30, 3), np.float32)
Y = (X[:, 0] > 0.5).astype(np.int32)


def settings(svm):
    """Everything as a script would print it."""
    names = [*GETTERS, "ClassWeights"]
    return [repr(getattr(svm, f"get{name}")()) for name in names] + [svm.isClassifier()]


def both(**values):
    pair = ml.SVM_create(), cv2.ml.SVM_create()
    for svm in pair:
        for name, value in values.items():
            getattr(svm, f"set{name}")(value)
    return pair


def test_the_defaults_match():
    ours, theirs = both()
    assert settings(ours) == settings(theirs) == settings(ml.SVM())
    assert ours.getDefaultName() == theirs.getDefaultName()
    assert ours.getSolver() == ml.SOLVER_AUTO


@pytest.mark.parametrize(
    "values",
    [
        {"C": 3, "Gamma": np.float32(0.1), "Coef0": np.int64(-2), "Degree": -1, "Nu": 7, "P": 0.5},
        {"Type": ml.SVM.Types.NU_SVR, "Kernel": np.int32(4)},
        {"Type": 7},
        {"TermCriteria": [1, 0, -1]},
        {"TermCriteria": ml.TermCriteria(ml.TermCriteria.EPS, 5, 0.1)},
        {"ClassWeights": (1, 2)},
        {"ClassWeights": np.float32([[1, 2]])},
        {"ClassWeights": np.array([1.0, 2.0])},
        {"ClassWeights": None},
    ],
)
def test_getters_return_what_cv2s_do(values):
    ours, theirs = both(**values)
    assert settings(ours) == settings(theirs)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("C", "1"),
        ("C", True),
        ("Gamma", 1j),
        ("Type", 100.0),
        ("Kernel", "rbf"),
        ("TermCriteria", (1, 1e3, 0.1)),
        ("TermCriteria", (1, 1000)),
        ("ClassWeights", {0: 1}),
    ],
)
def test_a_wrong_kind_is_a_type_error_as_in_cv2(name, value):
    for svm in both():
        with pytest.raises(TypeError):
            getattr(svm, f"set{name}")(value)


@pytest.mark.filterwarnings("ignore::cvsvm.ConvergenceWarning")
@pytest.mark.parametrize("kernel", range(6))
@pytest.mark.parametrize("svm_type", range(100, 105))
def test_training_resets_the_unused_parameters(svm_type, kernel):
    numbers = {"C": 2, "Gamma": 0.5, "Coef0": 0.25, "Degree": 2, "Nu": 0.4, "P": 0.1}
    criteria = [(1, 50, 0), (2, 0, 1e-3), (3, -4, 1e-2)][kernel % 3]
    ours, theirs = both(
        Type=svm_type, Kernel=kernel, ClassWeights=np.ones(2), TermCriteria=criteria, **numbers
    )
    assert ours.train(X, ml.ROW_SAMPLE, Y) == theirs.train(X, ml.ROW_SAMPLE, Y)
    assert settings(ours) == settings(theirs)


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"C": 0}, "C"),
        ({"Gamma": -1}, "gamma"),
        ({"Kernel": ml.SVM_POLY}, "degree"),
        ({"Type": ml.SVM_NU_SVC}, "nu"),
        ({"Type": ml.SVM_EPS_SVR}, "p"),
        ({"Type": 7}, "type"),
        ({"ClassWeights": np.ones(3)}, "weights"),
    ],
)
def test_a_parameter_out_of_range_has_cv2s_code(values, named):
    ours, theirs = both(**values)
    with pytest.raises(cv2.error) as expected:
        theirs.train(X, ml.ROW_SAMPLE, Y)
    with pytest.raises(ml.error, match=rf"\b{named}\b") as caught:
        ours.train(X, ml.ROW_SAMPLE, Y)
    assert caught.value.code == expected.value.code


def test_the_solver_and_the_custom_kernel_are_checked():
    svm = ml.SVM_create()
    svm.setSolver(ml.SVM.SOLVER_OPENCV)
    with pytest.raises(ml.error, match="SOLVER_AUTO or SOLVER_OPENCV"):
        svm.setSolver(2)
    assert (svm.getSolver(), ml.SVM_create().getSolver()) == (ml.SOLVER_OPENCV, ml.SOLVER_AUTO)
    with pytest.raises(TypeError, match="callable"):
        svm.setCustomKernel("rbf")
    svm.setKernel(ml.SVM_CUSTOM)
    with pytest.raises(ml.error, match="setCustomKernel"):
        svm.train(X, ml.ROW_SAMPLE, Y)
