"""Training and calcError on a TrainData, ours or cv2's."""

import cv2
import numpy as np
import pytest

import cvsvm as ml

RNG = np.random.default_rng(1)
X = RNG.normal(size=(60, 4)).astype(np.float32)
Y = (X[:, 0] + RNG.normal(size=60) > 0).astype(np.int32)
Z = X[:, 0] * 2 - X[:, 2]
ROWS = RNG.permutation(60)[:40].astype(np.int32)
FEATURES = np.array([0, 2], np.int32)

either_module = pytest.mark.parametrize("module", [ml, cv2.ml])


def trained(*arguments, module=ml, svm_type=ml.SVM_C_SVC):
    svm = module.SVM_create()
    svm.setType(svm_type)
    svm.setP(0.1)
    svm.setNu(0.5)
    assert svm.train(*arguments)
    return svm


def raw(svm, samples):
    return svm.predict(samples, flags=ml.StatModel_RAW_OUTPUT)[1]


@either_module
@pytest.mark.parametrize("layout", [ml.ROW_SAMPLE, ml.COL_SAMPLE])
@pytest.mark.parametrize("shape", [(-1,), (-1, 1), (1, -1)])
def test_a_selection_trains_as_the_selected_arrays_do(module, layout, shape):
    samples = X.T.copy() if layout else X
    svm = trained(module.TrainData_create(samples, layout, Y.reshape(shape), FEATURES, ROWS))
    plain = trained(X[ROWS][:, FEATURES], ml.ROW_SAMPLE, Y[ROWS])
    expected = raw(plain, X[:, FEATURES])
    np.testing.assert_array_equal(raw(svm, X), expected)
    np.testing.assert_array_equal(raw(svm, X[:, FEATURES]), expected)
    np.testing.assert_array_equal(svm.getSupportIndices(), ROWS[plain.getSupportIndices()])
    with pytest.raises(ml.error, match="3 columns, but the model was trained on 2 of 4"):
        svm.predict(X[:, :3])


def test_only_the_selected_values_need_be_finite():
    samples = X.copy()
    samples[:, 1] = samples[0] = np.nan
    svm = trained(ml.TrainData_create(samples, 0, Y, FEATURES, np.arange(1, 60)))
    np.testing.assert_array_equal(raw(svm, samples[1:]), raw(svm, X[1:]))
    samples[9, 2] = np.inf
    with pytest.raises(ml.error, match="infinity at row 9, column 2"):
        trained(ml.TrainData_create(samples, 0, Y, FEATURES, np.arange(1, 60)))


def test_a_weight_of_two_counts_as_a_repeat():
    weights = np.ones(60)
    weights[ROWS] = 2
    weighted = trained(ml.TrainData_create(X, 0, Y, sampleWeights=weights))
    repeated = trained(ml.TrainData_create(X, 0, Y, sampleIdx=np.r_[0:60, ROWS]))
    np.testing.assert_allclose(raw(weighted, X), raw(repeated, X), atol=2e-3)


@either_module
def test_a_selection_that_loses_a_class_is_an_error(module):
    labels = np.r_[Y[:-1], 5].astype(np.int32)
    data = module.TrainData_create(X, 0, labels, sampleIdx=np.arange(59, dtype=np.int32))
    with pytest.raises(ml.error, match="class 5 is in the data"):
        trained(data)


def test_a_gap_in_a_csv_file_is_never_trained_on(tmp_path):
    (tmp_path / "gap.csv").write_text("1,2,0\n3,?,1\n")
    with pytest.raises(ml.error, match="lacks the value at row 1, column 1"):
        trained(ml.TrainData.loadFromCSV(tmp_path / "gap.csv", 0))


@pytest.mark.parametrize("test", [False, True])
@pytest.mark.parametrize("count", [0, 45])
@pytest.mark.parametrize(
    ("svm_type", "responses"), [(ml.SVM_C_SVC, Y), (ml.SVM_ONE_CLASS, Y), (ml.SVM_EPS_SVR, Z)]
)
def test_calc_error_matches_cv2(tmp_path, svm_type, responses, count, test):
    weights = np.linspace(0.5, 2, 60, dtype=np.float32) if responses is Z else None
    data = cv2.ml.TrainData_create(X, 0, responses, sampleWeights=weights)
    data.setTrainTestSplit(count, False)
    # Trained on other points, since a one-class model's own lie on its boundary, to rounding.
    theirs = trained(X + np.float32(0.1), 0, responses, module=cv2.ml, svm_type=svm_type)
    theirs.save(tmp_path / "model.xml")
    expected, expected_predictions = theirs.calcError(data, test)

    ours = ml.SVM_load(tmp_path / "model.xml")
    value, predictions = ours.calcError(data, test)
    assert (predictions.shape, predictions.dtype) == (expected_predictions.shape, np.float32)
    np.testing.assert_allclose(predictions, expected_predictions, atol=1e-5)
    assert value == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("layout", [ml.ROW_SAMPLE, ml.COL_SAMPLE])
def test_calc_error_is_a_weighted_rate_for_any_layout_and_features(layout):
    samples = X.T if layout else X
    forgetful = trained(X[:, FEATURES], 0, Y)
    wrong = forgetful.predict(X[:, FEATURES])[1].ravel() != Y
    assert wrong.any()
    for svm in (forgetful, trained(ml.TrainData_create(X, 0, Y, FEATURES))):
        for weights in (np.full(60, 0.1), np.linspace(0, 1, 60)):
            data = ml.TrainData_create(samples, layout, Y, FEATURES, sampleWeights=weights)
            expected = 100 * weights[wrong].sum() / weights.sum()
            assert svm.calcError(data, False)[0] == pytest.approx(expected)


def test_calc_error_fills_its_output_and_checks_its_data():
    svm, output = trained(X, 0, Y), np.empty((60, 1), np.float32)
    assert svm.calcError(ml.TrainData_create(X, 0, Y), False, output)[1] is output
    with pytest.raises(TypeError, match="must be a TrainData"):
        svm.calcError(X, False)
    with pytest.raises(ml.error, match="weight is zero"):
        svm.calcError(ml.TrainData_create(X, 0, Y, sampleWeights=np.zeros(60)), False)
