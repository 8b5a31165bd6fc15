"""to_cvsvm and from_cvsvm."""

import cv2
import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import cvsvm.sklearn
from cvsvm.sklearn import from_cvsvm, to_cvsvm
from support import data
from support.checks import assert_close, every_model, name_of, recorded_warnings
from support.models import Spec, predictions, solved, train_cv2, train_cvsvm, train_sklearn

libraries = pytest.mark.parametrize("module", [cvsvm.sklearn, sklearn.svm], ids=["ours", "theirs"])


def as_opencv(spec, predicted):
    return predicted.clip(0) if spec.type == "ONE_CLASS" else predicted


def in_cv2(svm, folder):
    svm.save(folder / "model.xml")
    return cv2.ml.SVM_load(str(folder / "model.xml"))


@libraries
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("spec", every_model(6, kernels=("LINEAR", "POLY", "RBF")), ids=name_of)
def test_an_estimator_becomes_a_file_that_cv2_predicts_from(tmp_path, spec, classes, module):
    d = data.suited_to(spec, 80, classes=classes)
    estimator = train_sklearn(spec, d.samples, 3 * d.responses - 4, module=module)
    svm, expected = to_cvsvm(estimator), as_opencv(spec, estimator.predict(d.test_samples))
    assert_close(predictions(svm, d.test_samples), expected, 1e-5)
    assert_close(predictions(in_cv2(svm, tmp_path), d.test_samples), expected, 1e-5)

    back = from_cvsvm(svm)
    for attribute in ("support_", "n_support_", "support_vectors_", "dual_coef_", "intercept_"):
        assert_array_equal(getattr(back, attribute), getattr(estimator, attribute))


@pytest.mark.parametrize("spec", every_model(6), ids=name_of)
def test_an_svm_becomes_an_estimator_that_refits_alike(spec):
    d = data.suited_to(spec, 80, classes=3)
    spec, y = spec.but(class_weights=(1, 2, 3), criteria=solved(1e-5)), 3 * d.responses - 4
    svm = train_cvsvm(spec, d.samples, y)
    estimator = from_cvsvm(svm)
    for fitted in (estimator, clone(estimator).fit(d.samples, y)):
        found = as_opencv(spec, fitted.predict(d.test_samples))
        assert_close(found, predictions(svm, d.test_samples), 1e-6)


def test_a_linear_file_from_cv2_has_weights_but_no_support_vectors(tmp_path):
    d, spec = data.blobs(), Spec(kernel="LINEAR", criteria=solved(1e-6))
    train_cv2(spec, *d.train).save(str(tmp_path / "model.xml"))
    estimator = from_cvsvm(cvsvm.SVM.load(tmp_path / "model.xml"))
    assert_close(estimator.coef_, train_sklearn(spec, *d.train).coef_, 1e-4)
    assert not any(hasattr(estimator, a) for a in ("support_", "support_vectors_", "dual_coef_"))


@libraries
@pytest.mark.parametrize("labels", [["b", "a", "c"], [2**40, 5, 2**41]], ids=str)
def test_labels_that_opencv_cannot_hold_become_positions(module, labels):
    d = data.blobs(classes=3)
    estimator = module.SVC().fit(d.samples, np.take(labels, d.responses))
    positions = predictions(to_cvsvm(estimator), d.test_samples).astype(int)
    assert_array_equal(estimator.classes_[positions], estimator.predict(d.test_samples))


@libraries
@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_are_carried_over(module, classes):
    if "probability" not in module.SVC().get_params():
        pytest.skip("this scikit-learn no longer has LIBSVM's probabilities")
    d = data.blobs(classes=classes)
    with recorded_warnings():
        estimator = module.SVC(probability=True, random_state=0).fit(*d.train)
    svm = to_cvsvm(estimator)
    ours = svm.predictProba(d.test_samples)
    # LIBSVM couples by an iteration that stops within 0.005 / classes of the conditions.
    assert_allclose(ours, estimator.predict_proba(d.test_samples), atol=6e-3)
    assert_array_equal(from_cvsvm(svm).predict_proba(d.test_samples), ours)


def test_an_estimator_fitted_on_sparse_samples():
    d = data.blobs(classes=3)
    estimator = sklearn.svm.SVC().fit(csr_matrix(d.samples), d.responses)
    assert_array_equal(predictions(to_cvsvm(estimator), d.samples), estimator.predict(d.samples))


@libraries
@pytest.mark.parametrize("epsilon", [0, 100])
def test_tubes_that_hold_nothing_or_everything(tmp_path, module, epsilon):
    d = data.wave(50)
    estimator = module.SVR(epsilon=epsilon).fit(*d.train)
    found = predictions(in_cv2(to_cvsvm(estimator), tmp_path), d.test_samples)
    assert_close(found, estimator.predict(d.test_samples), 1e-5)


def test_what_cannot_be_converted():
    with pytest.raises(TypeError, match="not LinearSVC"):
        to_cvsvm(sklearn.svm.LinearSVC())
    with pytest.raises(NotFittedError):
        to_cvsvm(cvsvm.sklearn.SVC())
    with pytest.raises(cvsvm.error, match="precomputed"):
        to_cvsvm(cvsvm.sklearn.SVC(kernel="precomputed").fit(np.eye(2), [0, 1]))
    with pytest.raises(cvsvm.error, match="not trained"):
        from_cvsvm(cvsvm.SVM_create())
    with pytest.raises(TypeError, match=r"cvsvm\.SVM"):
        from_cvsvm(cv2.ml.SVM_create())
