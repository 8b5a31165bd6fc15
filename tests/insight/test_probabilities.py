"""calibrate and predictProba."""

import pickle

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import log_loss
from sklearn.svm import SVC

import cvsvm
from cvsvm import pairs
from cvsvm.calibration import stratified_folds
from cvsvm.probability import coupled, fit_sigmoids
from support import data
from support.checks import every_model, name_of, recorded_warnings
from support.models import Spec, capped, predictions, train_cv2, train_cvsvm


def calibrated(spec, samples, labels, **options):
    svm = train_cvsvm(spec, samples, labels)
    svm.calibrate(samples, cvsvm.ROW_SAMPLE, labels, **options)
    return svm


def assert_distributions(probabilities, shape):
    assert probabilities.shape == shape
    assert (probabilities > 0).all()
    assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "rows", "splits"),
    [("breast_cancer", 300, 20), ("digits", 700, 3), ("wine", 100, 20), ("iris", 90, 20)],
)
def test_log_loss_is_that_of_libsvm(name, rows, splits):
    if "probability" not in SVC().get_params():
        pytest.skip("this scikit-learn no longer has LIBSVM's probabilities")
    ours, theirs = [], []
    for seed in range(splits):  # On a small table, the luck of the folds moves either loss by 5%.
        d = data.real(name, rows, seed=seed)
        gamma = 4 / d.samples.shape[1]
        svm = calibrated(Spec(C=10, gamma=gamma), *d.train, seed=seed)
        ours.append(log_loss(d.test_responses, svm.predictProba(d.test_samples)))
        with recorded_warnings():
            peer = SVC(C=10, gamma=gamma, probability=True, random_state=seed).fit(*d.train)
        theirs.append(log_loss(d.test_responses, peer.predict_proba(d.test_samples)))
    assert np.mean(ours) <= 1.03 * np.mean(theirs)


def test_two_classes_match_scikit_learns_calibration_on_the_same_folds():
    d = data.real("breast_cancer", 300)
    rows = np.arange(300, dtype=np.int32)
    folds = [(np.setdiff1d(rows, f), f) for f in stratified_folds(rows, d.responses, 5, 0)]
    peer = CalibratedClassifierCV(SVC(gamma=0.5), cv=folds, ensemble=False).fit(*d.train)
    ours = calibrated(Spec(gamma=0.5), *d.train).predictProba(d.test_samples)
    assert_allclose(ours, peer.predict_proba(d.test_samples), atol=2e-3)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_sigmoids_maximise_the_likelihood(scale):
    rng = np.random.default_rng(0)
    pair, is_first = rng.integers(3, size=300), rng.random(300) < 0.3
    values = 2.0 * is_first + rng.normal(size=300) * np.array([0.01, 1, 5])[pair]
    weights = rng.uniform(0.5, 2, 300)
    found = fit_sigmoids(scale * values, is_first, pair, weights) * [scale, 1]
    for q in range(3):
        f, y, w = values[pair == q], is_first[pair == q], weights[pair == q]
        t = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))

        def loss(ab, f=f, t=t, w=w):
            z = ab[0] * f + ab[1]
            return w @ (t * np.logaddexp(0, z) + (1 - t) * np.logaddexp(0, -z))

        assert_allclose(found[q], minimize(loss, [0, 0]).x, atol=1e-3)


@pytest.mark.parametrize("value", [0.0, 0.3])
def test_equal_values_give_the_prior(value):
    is_first = np.arange(100) < 20
    ((a, b),) = fit_sigmoids(np.full(100, value), is_first, np.zeros(100, int), np.ones(100))
    assert a == 0
    assert 1 / (1 + np.exp(b)) == pytest.approx(0.2, abs=0.01)


def test_coupling_recovers_a_distribution_and_minimises_disagreement():
    rng = np.random.default_rng(0)
    p = rng.dirichlet(np.ones(5), 20)
    r = p[:, :, None] / (p[:, :, None] + p[:, None, :]) * (1 - np.eye(5))
    assert_allclose(coupled(r), p, atol=1e-12)

    first = rng.random((1, 10))
    (r,) = pairs.as_tables(first, 1 - first, 5)
    best = minimize(
        lambda p: np.square(r.T * p[:, None] - r * p).sum(),
        np.full(5, 0.2),
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-14,
    )
    assert_allclose(coupled(r[None])[0], best.x, atol=1e-6)


@pytest.mark.parametrize("spec", every_model(6, ("C_SVC", "NU_SVC")), ids=name_of)
def test_every_classifier_calibrates_and_predicts_as_before(spec):
    d = data.blobs(120, classes=3, spread=0.15)
    svm = train_cvsvm(spec, d.samples, 7 * d.responses - 5)
    before = svm.decisionFunction(d.test_samples)
    svm.calibrate(d.samples.T, cvsvm.COL_SAMPLE, 7 * d.responses - 5)
    probabilities = svm.predictProba(d.test_samples)
    assert_distributions(probabilities, (100, 3))
    assert_array_equal(svm.decisionFunction(d.test_samples), before)
    likeliest = svm.getClassLabels()[probabilities.argmax(axis=1)]
    assert np.mean(likeliest == predictions(svm, d.test_samples)) > 0.85


def test_chunks_do_not_show(monkeypatch):
    d = data.blobs(classes=4)
    svm = calibrated(Spec(), *d.train)
    whole = svm.predictProba(d.test_samples)
    monkeypatch.setattr(pairs, "_CHUNK_VALUES", 7 * 16)
    assert_allclose(svm.predictProba(d.test_samples), whole, atol=1e-5)
    assert svm.predictProba(d.test_samples[:0]).shape == (0, 4)
    assert svm.predictProba(d.test_samples[0]).shape == (1, 4)


@pytest.mark.parametrize("extension", ["xml", "yml", "json"])
def test_calibration_is_saved_in_a_file_that_cv2_loads(tmp_path, extension):
    d = data.blobs(classes=3)
    svm, path = calibrated(Spec(), *d.train), str(tmp_path / f"model.{extension}")
    svm.save(path)
    for copy in (cvsvm.SVM.load(path), pickle.loads(pickle.dumps(svm))):
        assert_array_equal(copy.predictProba(d.test_samples), svm.predictProba(d.test_samples))
    assert_array_equal(predictions(cv2.ml.SVM_load(path), d.samples), predictions(svm, d.samples))


@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
def test_a_model_from_cv2_calibrates_with_its_own_parameters(tmp_path, kernel):
    d, spec = data.blobs(classes=3), Spec(kernel=kernel, C=3, criteria=capped(5000))
    train_cv2(spec, *d.train).save(str(tmp_path / "model.xml"))
    loaded = cvsvm.SVM.load(tmp_path / "model.xml")
    loaded.setC(1e-4)
    loaded.calibrate(d.samples, cvsvm.ROW_SAMPLE, d.responses)
    expected = calibrated(spec, *d.train).predictProba(d.test_samples)
    assert_allclose(loaded.predictProba(d.test_samples), expected, atol=1e-3)


def test_the_seed_chooses_the_folds_and_threads_do_not_matter(restore_settings):
    d, results = data.blobs(classes=3), []
    for seed, threads in ((1, 1), (1, 2), (2, 2)):
        cvsvm.setNumThreads(threads)
        results.append(calibrated(Spec(), *d.train, seed=seed).predictProba(d.test_samples))
    assert_array_equal(results[0], results[1])
    assert np.abs(results[0] - results[2]).max() > 1e-4


def test_folds_are_stratified():
    classes = np.repeat(np.int32([0, 1, 2]), [50, 7, 2])
    folds = stratified_folds(np.arange(59, dtype=np.int32), classes, 5, 0)
    assert sorted(np.concatenate(folds)) == list(range(59))
    assert np.ptp([np.bincount(classes[f], minlength=3) for f in folds], axis=0).max() == 1


def test_train_data_brings_its_features_and_weights():
    d, used = data.blobs(classes=3), [0, 2, 5]
    labels, weights = d.responses.copy(), np.float32(np.arange(200) < 150)
    labels[150:] = 0
    train_data = cvsvm.TrainData_create(d.samples, 0, labels, varIdx=used, sampleWeights=weights)
    svm = cvsvm.SVM_create()
    svm.train(train_data)
    svm.calibrate(train_data)
    plain = calibrated(Spec(), d.samples[:150, used], labels[:150])
    expected = plain.predictProba(d.test_samples[:, used])
    assert_allclose(svm.predictProba(d.test_samples), expected, atol=2e-3)


def test_held_out_samples_calibrate_without_training():
    d = data.blobs(classes=3)
    svm = train_cvsvm(Spec(), *d.train)
    svm.calibrate(d.test_samples, cvsvm.ROW_SAMPLE, d.test_responses, heldOut=True)
    held_out = svm.predictProba(d.test_samples)
    folded = calibrated(Spec(), *d.train).predictProba(d.test_samples)
    assert log_loss(d.test_responses, held_out) < log_loss(d.test_responses, folded)

    labels = np.r_[d.responses, d.test_responses]
    both = cvsvm.TrainData_create(np.vstack((d.samples, d.test_samples)), 0, labels)
    both.setTrainTestSplit(200, False)
    svm.calibrate(both, heldOut=True)
    assert_allclose(svm.predictProba(d.test_samples), held_out, atol=1e-9)


@pytest.mark.parametrize("rare", [1, 2, 3])
def test_a_rare_class_is_likeliest_where_it_is(rare):
    d = data.blobs(60, spread=0.1)
    far = 2 + 0.01 * np.arange(rare)[:, None] + np.zeros(6)
    svm = calibrated(Spec(C=10), np.vstack((d.samples, far)), np.r_[d.responses, [2] * rare])
    assert (svm.predictProba(far).argmax(axis=1) == 2).all()
    assert svm.predictProba(d.samples)[:, 2].max() < 0.2


def test_one_sample_of_each_class():
    svm = calibrated(Spec(), np.eye(3), [4, 5, 6])
    assert_array_equal(svm.predictProba(np.eye(3)).argmax(axis=1), [0, 1, 2])


def test_a_nu_that_only_the_whole_set_can_meet():
    d = data.blobs(200, spread=0.1)
    rows = np.r_[np.flatnonzero(d.responses == 0)[:40], np.flatnonzero(d.responses == 1)[:6]]
    svm = calibrated(Spec("NU_SVC", nu=0.26), d.samples[rows], d.responses[rows])
    assert np.mean(svm.predictProba(d.test_samples).argmax(axis=1) == d.test_responses) > 0.9


def test_bad_calls_name_the_cause_and_keep_the_calibration():
    d = data.blobs(classes=3)
    svm = calibrated(Spec(), *d.train)
    before = svm.predictProba(d.test_samples)
    for samples, labels, options, cause in [
        (d.samples, d.responses + 1, {}, "label 3"),
        (d.samples, d.responses % 2, {}, "class 2 has no samples"),
        (d.samples[:, :3], d.responses, {}, "3 columns"),
        (d.samples, d.responses[:9], {}, "200 entries"),
        (d.samples, d.responses, {"kFold": 1}, "kFold"),
    ]:
        with pytest.raises(cvsvm.error, match=cause):
            svm.calibrate(samples, cvsvm.ROW_SAMPLE, labels, **options)
    assert_array_equal(svm.predictProba(d.test_samples), before)

    assert svm.isCalibrated()
    svm.train(d.samples, cvsvm.ROW_SAMPLE, d.responses)
    assert not svm.isCalibrated()
    with pytest.raises(cvsvm.error, match="call calibrate"):
        svm.predictProba(d.samples)
    with pytest.raises(cvsvm.error, match="is EPS_SVR"):
        calibrated(Spec("EPS_SVR"), *d.train)
    with pytest.raises(cvsvm.error, match="not trained"):
        cvsvm.SVM_create().calibrate(d.samples, cvsvm.ROW_SAMPLE, d.responses)
