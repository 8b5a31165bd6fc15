"""compare(): its measurements against independent ones, and each reason that it can give."""

import sys

import cv2
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import cvsvm
from support import data, kkt
from support.checks import every_model, name_of, needs_x86_cv2, recorded_warnings, support_rows
from support.models import Spec, capped, create, predictions, solved, train_cv2, train_cvsvm
from support.processes import OPENCV5, needs_opencv5, python

BLOBS = data.blobs(120)
WAVE = data.wave(120)


def why(comparison):
    assert not comparison.matches
    return " ".join(comparison.reasons)


@pytest.mark.parametrize("spec", every_model(6), ids=name_of)
def test_solved_models_match_and_their_objectives_meet(spec):
    spec = spec.but(criteria=solved(1e-6))
    problem = data.suited_to(spec, 61, classes=3)  # With nu n a fraction, rho is unique.
    result = cvsvm.compare(
        create(cvsvm, spec), samples=problem.test_samples, training=problem.train
    )
    ours, theirs = result.first, result.second
    assert result.matches, result
    assert (ours.name, theirs.name, result.sample_count) == ("cvsvm", "cv2", 100)
    assert result.label_agreement == (None if spec.is_regression else 1)
    assert ours.gap < 1e-3
    assert theirs.gap is None if spec.kernel == "LINEAR" else theirs.gap < 1e-3
    assert ours.objective == approx(theirs.objective, rel=1e-4)
    assert min(ours.train_seconds, theirs.train_seconds, ours.predict_seconds) > 0


@pytest.mark.parametrize("spec", every_model(6, kernels=("LINEAR", "RBF", "CHI2")), ids=name_of)
def test_the_gap_and_objective_of_a_short_run(spec):
    samples, responses = data.suited_to(spec, 60).train
    with recorded_warnings():
        short = train_cvsvm(spec.but(criteria=capped(8)), samples, responses)
    best = train_cvsvm(spec.but(criteria=solved(1e-7)), samples, responses)
    result = cvsvm.compare(short, best, training=(samples, responses))
    (oracle,) = kkt.optimality(kkt.cvsvm_functions(short), spec, samples, responses)
    # The oracle gives NU_SVC's gap before the division by the margin.
    unit = np.abs(short.getDualCoefficients()).sum() / (spec.nu * len(samples))
    assert result.first.gap == approx(oracle.gap * (unit if spec.type == "NU_SVC" else 1))
    assert result.first.objective > result.second.objective
    assert "first is short of the solution" in why(result)


def test_measurements_of_two_different_models():
    samples, labels = data.blobs(150, classes=3).train
    ours, theirs = train_cvsvm(Spec(C=10), samples, labels), train_cv2(Spec(), samples, labels)
    result = cvsvm.compare(ours, theirs, samples)
    a, b = ({row.tobytes() for row in support_rows(svm)} for svm in (ours, theirs))
    assert result.support_overlap == len(a & b) / len(a | b) < 1
    equal = predictions(ours, samples) == predictions(theirs, samples)
    assert result.label_agreement == approx(equal.mean())
    assert result.largest_difference > 0.1
    assert result.first.gap is result.first.train_seconds is None
    assert "C is 10 and 1" in why(result)
    assert f"{equal.sum()} ({equal.mean():.2%})" in str(result)


@pytest.mark.parametrize("spec", [Spec(), Spec("EPS_SVR"), Spec("ONE_CLASS", nu=0.25)], ids=name_of)
def test_equal_rows_with_different_responses_do_not_widen_the_gap(spec):
    samples, responses = data.suited_to(spec, 120, features=2).train
    result = cvsvm.compare(create(cv2.ml, spec), training=(np.round(samples * 3), responses))
    assert max(result.first.gap, result.second.gap) < 1.1e-3


@needs_x86_cv2
@pytest.mark.parametrize("kernel", ["LINEAR", "INTER"])
def test_cv2s_cap_is_named_with_the_line_that_reproduces_it(kernel):
    svm = create(cvsvm, Spec(kernel=kernel, C=1000, criteria=None))
    training = data.blobs(200, spread=0.6).train
    result = cvsvm.compare(svm, training=training)
    assert result.first.objective < result.second.objective
    assert "cv2 stopped at its cap of 1000 steps" in why(result)
    assert not svm.isTrained()
    exec(why(result).rpartition(": ")[2], {"svm": svm, "cvsvm": cvsvm})
    again = cvsvm.compare(svm, training=training)
    assert again.matches
    # Only our side keeps a linear model's weights from before their rounding to float32.
    assert again.first.objective == approx(result.second.objective, rel=2**-23)


@pytest.mark.parametrize(
    ("spec", "training", "reason"),
    [
        (Spec("NU_SVR", C=100), WAVE.train, "bounds each coefficient by 1"),
        (Spec("NU_SVR", C=0.1), WAVE.train, "bounds each coefficient by 1"),
        (Spec("ONE_CLASS", nu=0.3), (np.arange(6), None), "rounds up, as 1.8 does"),
        (
            Spec(),
            cvsvm.TrainData.create(BLOBS.samples, 0, BLOBS.responses, None, None, np.arange(120)),
            "ignores sample weights",
        ),
    ],
)
def test_cv2s_faults_are_named(spec, training, reason):
    result = cvsvm.compare(create(cvsvm, spec), training=training)
    assert reason in why(result)
    assert result.first.gap < 1.1e-3 < 0.01 < result.second.gap


def test_a_fault_that_leaves_cv2_without_a_model():
    with pytest.raises(cvsvm.error, match=r"cv2 trained no model.*SIGMOID kernel overflows"):
        cvsvm.compare(
            create(cvsvm, Spec(kernel="SIGMOID")), training=([-10, -9, 9, 10], [0, 0, 1, 1])
        )


def test_a_cv2_model_whose_gamma_was_set_after_training():
    theirs = train_cv2(Spec(), *BLOBS.train)
    assert cvsvm.compare(theirs).matches
    theirs.setGamma(50)
    assert "setters change the saved file" in why(cvsvm.compare(theirs, samples=BLOBS.test_samples))


def test_nu_svc_with_no_margin():
    samples, labels = data.blobs(120, features=2).train
    svm = create(cvsvm, Spec("NU_SVC", nu=0.3))
    assert "raise nu" in why(cvsvm.compare(svm, training=(samples, labels)))


def test_a_cv2_model_with_infinite_coefficients():
    theirs = train_cv2(Spec("NU_SVC", nu=0.5), np.ones((4, 1), np.float32), np.int32([0, 0, 1, 1]))
    with pytest.raises(cvsvm.error, match=r"^the cv2 model is unusable.*not finite"):
        cvsvm.compare(theirs)


def test_near_ties():
    a, b = (train_cvsvm(Spec(kernel="LINEAR"), [-1, end], [0, 1]) for end in (1, 1.0002))
    result = cvsvm.compare(a, b, [-1, 0.00005, 1])
    assert result.label_agreement == approx(2 / 3)
    assert "(1) are near-ties" in why(result)


def test_two_solved_models_beyond_the_tolerance():
    result = cvsvm.compare(create(cvsvm, Spec()), training=BLOBS.train, tolerance=1e-7)
    assert "Both are solved" in why(result)


def test_criteria_on_which_cv2_would_never_finish():
    svm = create(cvsvm, Spec(C=10, criteria=(2, 0, 0)))
    assert cvsvm.compare(svm, training=data.blobs(60, 2).train).matches


def test_a_selection_of_features_reaches_cv2():
    training = cvsvm.TrainData.create(BLOBS.samples, 0, BLOBS.responses, varIdx=[1, 4, 5])
    svm = create(cvsvm, Spec(criteria=solved(1e-6)))
    assert cvsvm.compare(svm, samples=BLOBS.test_samples, training=training).matches
    svm.train(training)
    assert cvsvm.compare(svm, samples=BLOBS.test_samples).matches
    assert cvsvm.compare(svm, svm, training=BLOBS.train).first.gap < 1e-3


def test_models_of_other_classes_and_other_training_data():
    two, three = (train_cvsvm(Spec(), *data.blobs(90, classes=k).train) for k in (2, 3))
    result = cvsvm.compare(two, three, BLOBS.samples)
    assert result.largest_difference is None
    assert "The classes differ" in why(result)
    with pytest.raises(cvsvm.error, match="training has the classes"):
        cvsvm.compare(two, three, training=BLOBS.train)
    result = cvsvm.compare(two, train_cvsvm(Spec(), *BLOBS.train), training=BLOBS.train)
    assert result.first.gap is None
    assert "not among these training samples" in why(result)


def test_bad_arguments():
    svm = train_cvsvm(Spec(), *BLOBS.train)
    for arguments, keywords, kind, message in [
        ((svm, BLOBS.samples), {}, TypeError, "samples= or training="),
        ((svm,), {"training": BLOBS.samples}, TypeError, "must be a tuple"),
        ((svm, cvsvm.SVM()), {}, cvsvm.error, "not trained"),
        ((svm, cv2.ml.SVM_create()), {}, cvsvm.error, "not trained"),
        ((svm, svm, BLOBS.samples[:0]), {}, cvsvm.error, "nothing to compare"),
        ((svm, svm, BLOBS.samples[:, :2]), {}, cvsvm.error, "2 columns"),
        ((svm,), {"tolerance": np.nan}, cvsvm.error, "tolerance"),
    ]:
        with pytest.raises(kind, match=message):
            cvsvm.compare(*arguments, **keywords)


def test_cv2_is_needed_only_to_run_cv2(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    svm = train_cvsvm(Spec(), *BLOBS.train)
    assert cvsvm.compare(svm, svm, training=BLOBS.train).matches
    with pytest.raises(cvsvm.error, match="cv2 cannot be imported"):
        cvsvm.compare(svm)


@needs_opencv5
@pytest.mark.parametrize(("setup", "message"), [("", "lacks"), ("cvsvm.install()", "in its place")])
def test_an_opencv_without_ml_is_named(tmp_path, setup, message):
    code = f"import cvsvm\n{setup}\ncvsvm.compare(cvsvm.SVM(), training=([0, 1], [0, 1]))"
    assert message in python("-c", code, cwd=tmp_path, path=OPENCV5).stderr.splitlines()[-1]
