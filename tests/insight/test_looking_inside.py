"""Decision values, the training report, weights, kernel matrices, explanations and repr."""

import re
from itertools import combinations

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cvsvm
from support import data
from support.checks import assert_close, every_model, exact_decisions, name_of, support_rows
from support.models import (
    Spec,
    capped,
    create,
    kernel_matrix,
    predictions,
    solved,
    train_cv2,
    train_cvsvm,
    train_sklearn,
)

for_every_model = pytest.mark.parametrize("spec", every_model(6), ids=name_of)


def saved_by_cv2(spec, samples, responses, folder):
    train_cv2(spec, samples, responses).save(str(folder / "model.xml"))
    return cvsvm.SVM.load(folder / "model.xml")


@for_every_model
def test_decision_values_and_their_explanations(spec):
    d = data.suited_to(spec, 120, classes=3)
    svm = train_cvsvm(spec, *d.train)
    values = svm.decisionFunction(d.test_samples)
    assert_close(values, exact_decisions(svm, spec, d.test_samples, values.shape[1]), 1e-4)

    for sample, row in zip(d.test_samples[:4], values, strict=False):
        why = svm.explain(sample)
        assert_close(why.value, row[why.function], 1e-5)
        rounding = 1e-6 * np.abs(why.contributions).sum()  # Kernel values are float32.
        assert abs(why.contributions.sum() + why.bias - why.value) <= rounding
        assert (np.diff(np.abs(why.contributions)) <= 0).all()
        assert_array_equal(d.samples[why.rows], support_rows(svm)[why.indices])
        assert_close(why.similarities, kernel_matrix(spec, [sample], d.samples[why.rows])[0], 1e-6)


@pytest.mark.parametrize("classes", [2, 5])
def test_class_scores(classes):
    d, spec = data.blobs(classes=classes), Spec(criteria=solved(1e-6))
    svm = train_cvsvm(spec, *d.train)
    scores = svm.decisionFunction(d.test_samples, perClass=True)
    assert_array_equal(scores.round().argmax(axis=1), predictions(svm, d.test_samples))
    if classes > 2:
        peer = train_sklearn(spec, *d.train).set_params(decision_function_shape="ovr")
        assert_close(scores, peer.decision_function(d.test_samples), 1e-4)


def test_explain_chooses_the_closest_rival_or_the_labels_given():
    d = data.blobs(classes=4)
    svm = train_cvsvm(Spec(), d.samples, 10 * d.responses)
    pairs = list(combinations((0, 10, 20, 30), 2))
    for sample in d.test_samples[:20]:
        winner, (values,) = svm.predictOne(sample), svm.decisionFunction(sample)
        contests = zip(pairs, values, strict=True)
        leads = {p: v if p[0] == winner else -v for p, v in contests if winner in p}
        assert svm.explain(sample).labels == min(leads, key=leads.get)
    why = svm.explain(d.samples[0], labels=(30, 10))
    assert (why.labels, why.function) == ((10, 30), 4)
    assert_array_equal(d.responses[why.rows] == 1, why.weights > 0)

    lines = repr(why).splitlines()
    assert "positive for 10" in lines[0]
    assert sum(float(line.split()[-1]) for line in lines[2:]) == pytest.approx(why.value, abs=1e-3)


def test_a_linear_file_from_cv2_is_explained_by_feature(tmp_path):
    d = data.blobs()
    svm = saved_by_cv2(Spec(kernel="LINEAR"), *d.train, tmp_path)
    why = svm.explain(d.samples[0])
    assert why.byFeature
    assert_array_equal(why.similarities, d.samples[0, why.indices])
    assert why.contributions.sum() + why.bias == pytest.approx(why.value, abs=1e-6)
    assert svm.getTrainReport() is None


def test_weights_and_explanations_know_the_selected_features():
    d, svm = data.blobs(classes=3), create(cvsvm, Spec(kernel="LINEAR"))
    svm.train(cvsvm.TrainData_create(d.samples, cvsvm.ROW_SAMPLE, d.responses, varIdx=[1, 4]))
    w, b = svm.getLinearWeights()
    assert_close(d.samples @ w.T + b, svm.decisionFunction(d.samples), 1e-6)
    why = svm.explain(d.samples[0], byFeature=True)
    assert sorted(why.indices) == [1, 4]
    assert_array_equal(why.weights, w[why.function, why.indices])
    assert_close(svm.kernelMatrix(d.samples), d.samples[:, [1, 4]] @ d.samples[:, [1, 4]].T, 1e-6)


@pytest.mark.parametrize("kind", ["C_SVC", "EPS_SVR"])
def test_the_report_against_the_definitions(kind):
    spec = Spec(kind, C=2)
    d = data.suited_to(spec)
    svm = train_cvsvm(spec, *d.train)
    (report,) = svm.getTrainReport()
    alpha, rows = svm.getDecisionFunction(0)[1][0], svm.getSupportIndices()
    vectors = svm.getSupportVectors()[svm.getDecisionFunction(0)[2][0]]
    rows = rows[svm.getDecisionFunction(0)[2][0]]
    norm = alpha @ kernel_matrix(spec, vectors, vectors) @ alpha
    f = exact_decisions(svm, spec, d.samples)[:, 0]
    if kind == "C_SVC":
        losses, gain = 1 - (1 - 2 * d.responses) * f, np.abs(alpha).sum()
    else:
        losses = np.abs(f - d.responses) - spec.p
        gain = alpha @ d.responses[rows] - spec.p * np.abs(alpha).sum()
    assert report.primal == pytest.approx(norm / 2 + 2 * losses.clip(0).sum(), rel=1e-5)
    assert report.dual == pytest.approx(gain - norm / 2, rel=1e-5)
    assert report.margin == pytest.approx(2 / norm**0.5, rel=1e-5)
    assert (report.free, report.bounded) == ((abs(alpha) < 2).sum(), (abs(alpha) == 2).sum())
    assert (report.ending, report.labels) == ("converged", (0, 1) if kind == "C_SVC" else None)


@for_every_model
def test_the_objectives_meet(spec):
    svm = train_cvsvm(spec.but(criteria=solved(1e-5)), *data.suited_to(spec, 120, classes=3).train)
    for report in svm.getTrainReport():
        assert report.gap <= 1e-5
        assert -1e-9 <= report.primal - report.dual <= 120 * 1e-5 * max(1, abs(report.dual))


def test_the_report_of_a_short_run_survives_saving():
    d = data.blobs(classes=3)
    with pytest.warns(cvsvm.ConvergenceWarning):
        svm = train_cvsvm(Spec(criteria=capped(5)), *d.train)
    reports = svm.getTrainReport()
    assert [r[:3] for r in reports] == [(p, "capped", 5) for p in ((0, 1), (0, 2), (1, 2))]
    text = svm.saveToString("json")
    assert cvsvm.SVM.loadFromString(text).getTrainReport() == reports

    damaged = re.sub(r'("report":\s*\[\s*\[\s*)1', r"\g<1>9", text)
    with pytest.raises(cvsvm.error, match="unknown ending"):
        cvsvm.SVM.loadFromString(damaged)


@pytest.mark.parametrize("spec", every_model(6, ("NU_SVC",)), ids=name_of)
def test_kernel_matrix_needs_only_the_kernel_set(spec):
    d, svm = data.blobs(), create(cvsvm, spec.but(nu=0))
    expected = kernel_matrix(spec, d.samples, d.test_samples)
    assert_close(svm.kernelMatrix(d.samples, d.test_samples), expected, 1e-6)
    assert_close(svm.kernelMatrix(d.samples[0]), kernel_matrix(spec, *[d.samples[:1]] * 2), 1e-6)


def test_kernel_matrix_of_no_rows():
    d = data.blobs()
    svm = train_cvsvm(Spec(), *d.train)
    assert svm.kernelMatrix(d.samples[:0], d.samples).shape == (0, 200)
    assert svm.kernelMatrix(d.samples, d.samples[:0]).shape == (200, 0)


@pytest.mark.parametrize(
    ("kind", "positive", "negative"),
    [
        ("C_SVC", 1, -1),
        ("C_SVC", 0, 7),
        ("NU_SVC", 1, 0),
        ("EPS_SVR", 1, -1),
        ("EPS_SVR", -1, 1),
        ("NU_SVR", 1, 0),
    ],
)
def test_hog_detect_scores_the_positive_class_positive(kind, positive, negative):
    hog = cv2.HOGDescriptor((32, 32), (16, 16), (8, 8), (8, 8), 9)
    images = list(np.random.default_rng(0).integers(0, 120, (80, 32, 32), np.uint8))
    for image in images[::2]:
        cv2.circle(image, (16, 16), 10, 255, 2)
    labels = np.tile([positive, negative], 30)
    svm = train_cvsvm(Spec(kind, "LINEAR"), [hog.compute(i) for i in images[:60]], labels)

    hog.setSVMDetector(svm.getHOGDetector(positive, None if negative == -positive else negative))
    scores = np.ravel([hog.detect(image, hitThreshold=-100)[1] for image in images[60:]])
    assert_array_equal(scores > 0, np.arange(20) % 2 == 0)
    assert scores.mean() == pytest.approx(0, abs=0.2)


def test_the_detector_of_one_class_is_positive_inside():
    d = data.blobs()
    svm = train_cvsvm(Spec("ONE_CLASS", "LINEAR"), *d.train)
    detector = svm.getHOGDetector()
    assert_array_equal(
        d.test_samples @ detector[:-1] + detector[-1] > 0, predictions(svm, d.test_samples)
    )
    assert_allclose(svm.getHOGDetector(0), -detector)


def test_repr():
    svm = cvsvm.SVM_create()
    assert repr(svm) == "<cvsvm.SVM C_SVC RBF C=1 gamma=1: untrained>"
    svm.train(np.eye(3), cvsvm.ROW_SAMPLE, [1, 2, 3])
    svm.calibrate(np.eye(3), cvsvm.ROW_SAMPLE, [1, 2, 3])
    assert repr(svm).endswith(": 3 classes, 3 features, 3 support vectors, calibrated>")
    svm.setType(7)
    assert "type=7" in repr(svm)


def test_bad_calls_name_the_cause():
    d = data.blobs(classes=3)
    rbf, linear = (train_cvsvm(Spec(kernel=k), *d.train) for k in ("RBF", "LINEAR"))
    binary = train_cvsvm(Spec(kernel="LINEAR"), d.samples, d.responses % 2)
    regressor = train_cvsvm(Spec("EPS_SVR", "LINEAR"), *d.train)
    for call, cause in [
        (rbf.getLinearWeights, "kernel is RBF"),
        (linear.getHOGDetector, "two classes"),
        (lambda: binary.getHOGDetector(-1), "labels are 0 and 1"),
        (lambda: regressor.getHOGDetector(0), "differ"),
        (lambda: regressor.decisionFunction(d.samples, True), "is EPS_SVR"),
        (lambda: regressor.explain(d.samples[0], (0, 1)), "have classes"),
        (lambda: rbf.explain(d.samples), "one sample"),
        (lambda: rbf.explain(d.samples[0], (0, 9)), "labels of the model"),
        (lambda: rbf.explain(d.samples[0], byFeature=True), "LINEAR"),
        (lambda: cvsvm.SVM_create().kernelMatrix([[1, 2]], [[1]]), "b has 1"),
        (lambda: cvsvm.SVM_create().decisionFunction(d.samples), "not trained"),
    ]:
        with pytest.raises(cvsvm.error, match=cause):
            call()
