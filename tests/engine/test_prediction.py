"""Batch and one-row prediction give the decision function's float64 value, to rounding."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from support import data
from support.checks import assert_close, every_model, exact_decisions, name_of, typical
from support.models import KERNELS, RAW_OUTPUT, Spec, decisions, predictions, train_cv2, train_cvsvm

pytestmark = pytest.mark.usefixtures("instruction_set")


@pytest.mark.parametrize("spec", every_model(19), ids=name_of)
def test_batch_and_one_row_agree_with_float64(spec):
    problem = data.suited_to(spec, 120, 19)
    svm, rows = train_cvsvm(spec, *problem.train), problem.test_samples
    expected = exact_decisions(svm, spec, rows)[:, 0]

    assert_close(decisions(svm, rows), expected, 1e-5)
    assert_close([decisions(svm, row[None])[0] for row in rows], expected, 1e-5)
    assert_close([svm.predictOne(row, RAW_OUTPUT) for row in rows], expected, 1e-5)
    if not spec.is_regression:  # A positive value means the lower label, or an inlier.
        labels = expected <= 0 if spec.has_classes else expected > 0
        assert_array_equal(predictions(svm, rows), labels)
        assert_array_equal([svm.predictOne(row) for row in rows], labels)


@pytest.mark.parametrize("kernel", KERNELS)
def test_shapes_around_the_vector_and_tile_sizes(kernel):
    for features in (1, 3, 4, 7, 8, 9, 15, 16, 17, 33, 257):
        spec = typical("EPS_SVR", kernel, features).but(p=0.01)
        problem = data.wave(30 + features % 40, features, seed=features)
        svm = train_cvsvm(spec, *problem.train)
        expected = exact_decisions(svm, spec, problem.test_samples)[:, 0]
        for count in (1, 2, 5, 16, 17, 65, 100):
            assert_close(decisions(svm, problem.test_samples[:count]), expected[:count], 1e-5)


@pytest.mark.parametrize("kernel", ["LINEAR", "RBF"])
@pytest.mark.usefixtures("threads")
def test_votes_and_their_ties_go_as_in_cv2(kernel):
    spec, problem = Spec(kernel=kernel, C=10), data.blobs(140, 4, classes=7)
    spec = spec.but(criteria=(2, 0, 1e-6))
    labels = problem.responses * 1000 - 2000
    svm = train_cvsvm(spec, problem.samples, labels)
    rows = np.random.default_rng(0).uniform(-1, 2, (3000, 4)).astype(np.float32)
    values = exact_decisions(svm, spec, rows, 21)
    rows = rows[np.abs(values).min(axis=1) > 1e-3]

    expected = predictions(train_cv2(spec, problem.samples, labels), rows)
    assert_array_equal(predictions(svm, rows), expected)
    assert_array_equal(decisions(svm, rows), expected)  # Beyond two classes RAW_OUTPUT is ignored.
    assert_array_equal([svm.predictOne(row) for row in rows[:300]], expected[:300])
