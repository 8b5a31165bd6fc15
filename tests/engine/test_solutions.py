"""Solved models are optimal and agree with cv2 and scikit-learn, for every type and kernel."""

from functools import cache

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import cvsvm
from support import data
from support.checks import assert_close, every_model, exact_decisions, name_of, support_rows
from support.kkt import assert_optimal
from support.models import (
    Spec,
    class_pairs,
    decisions,
    predictions,
    solved,
    train_cv2,
    train_cvsvm,
    train_sklearn,
)

FEATURES = 19  # More than one vector of any width, and a multiple of none.
TIGHT = solved(1e-5)
each_model = pytest.mark.parametrize("spec", every_model(FEATURES), ids=name_of)


@cache
def reference(spec):
    problem = data.suited_to(spec, 180, FEATURES, classes=3)
    return problem, train_cv2(spec.but(criteria=TIGHT), *problem.train)


@each_model
@pytest.mark.usefixtures("instruction_set", "threads")
def test_solution_is_optimal_and_agrees_with_cv2(spec):
    problem, theirs = reference(spec)
    ours = train_cvsvm(spec.but(criteria=TIGHT), *problem.train)

    assert_optimal(ours, spec, *problem.train)
    assert_array_equal(support_rows(ours), support_rows(theirs))
    assert_array_equal(support_rows(ours), problem.samples[ours.getSupportIndices()])
    rows, count = problem.test_samples, len(class_pairs(spec, problem.responses))
    expected = exact_decisions(theirs, spec, rows, count)
    assert_close(exact_decisions(ours, spec, rows, count), expected, 1e-3)
    assert_close(predictions(ours, rows), predictions(theirs, rows), 1e-3)


@each_model
def test_solution_agrees_with_scikit_learn_where_cv2_is_wrong(spec):
    # cv2 ignores C as NU_SVR's bound, and starts ONE_CLASS wrongly when nu * n rounds up.
    spec = spec.but(C=3, nu=spec.nu + 0.004, criteria=TIGHT)
    problem = data.suited_to(spec, 180, FEATURES, seed=1)
    ours, theirs = train_cvsvm(spec, *problem.train), train_sklearn(spec, *problem.train)

    assert_optimal(ours, spec, *problem.train)
    rows = problem.test_samples
    assert_close(decisions(ours, rows), decisions(theirs, rows), 1e-3)


@each_model
@pytest.mark.usefixtures("instruction_set")
def test_xml_predicts_the_same_in_both_libraries(spec, tmp_path):
    problem, theirs = reference(spec)
    rows, path = problem.test_samples, str(tmp_path / "model.xml")
    for writer, load in (
        (train_cvsvm(spec, *problem.train), cv2.ml.SVM_load),
        (theirs, cvsvm.SVM_load),
    ):
        writer.save(path)
        reader = load(path)
        assert_array_equal(reader.getSupportVectors(), writer.getSupportVectors())
        assert_close(predictions(reader, rows), predictions(writer, rows), 1e-5)


@pytest.mark.parametrize("spec", every_model(7, kernels=["LINEAR", "RBF"]), ids=name_of)
@pytest.mark.usefixtures("instruction_set")
def test_problem_larger_than_a_working_set_is_solved(spec):
    problem = data.suited_to(spec, 2600, 7)
    assert_optimal(train_cvsvm(spec, *problem.train), spec, *problem.train)


@pytest.mark.parametrize("spec", every_model(130, ["C_SVC", "NU_SVR"]), ids=name_of)
def test_more_features_than_rows(spec):
    problem = data.suited_to(spec, 60, 130)
    assert_optimal(train_cvsvm(spec, *problem.train), spec, *problem.train)


@pytest.mark.parametrize("spec", every_model(64, ["C_SVC"]), ids=name_of)
def test_ten_classes_of_real_digits(spec):
    digits = data.real("digits", 600)
    ours, theirs = train_cvsvm(spec, *digits.train), train_cv2(spec, *digits.train)

    assert_optimal(ours, spec, *digits.train)
    rows = digits.test_samples[:300]
    assert np.mean(predictions(ours, rows) == predictions(theirs, rows)) >= 0.99


@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
def test_class_weights_follow_ascending_labels(kernel):
    spec = Spec(kernel=kernel, class_weights=(5.0, 1.0, 0.2), criteria=TIGHT)
    problem = data.blobs(classes=3)
    labels = np.array([40, -7, 3], np.int32)[problem.responses]
    ours, theirs = (train(spec, problem.samples, labels) for train in (train_cvsvm, train_cv2))

    assert_optimal(ours, spec, problem.samples, labels)
    rows = problem.test_samples
    assert_close(exact_decisions(ours, spec, rows, 3), exact_decisions(theirs, spec, rows, 3), 1e-3)


@pytest.mark.parametrize("spec", every_model(6, kernels=["LINEAR"]), ids=name_of)
def test_compressed_vector_is_the_sum_of_the_kept_coefficients(spec):
    problem = data.suited_to(spec, classes=3)
    svm = train_cvsvm(spec, *problem.train)

    assert len(svm.getSupportVectors()) == len(class_pairs(spec, problem.responses))
    sums = svm.getDualCoefficients() @ svm.getUncompressedSupportVectors()
    assert_close(svm.getSupportVectors(), sums, 1e-6)
