"""Ordinary input is converted faithfully, and bad input is refused with its place."""

from decimal import Decimal

import cv2
import numpy as np
import pytest
import scipy.sparse

import cvsvm
from cvsvm import inputs

X = np.arange(12, dtype=np.float32).reshape(4, 3)


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "given",
    [
        X.tolist(),
        list(X),
        X.astype(np.float64),
        X.astype(np.float16),
        X.astype(np.uint8),
        X.astype(">f4"),
        X.astype(object),
        [[Decimal(int(v)) for v in row] for row in X],
        np.asfortranarray(X),
        np.repeat(X, 2, axis=0)[::2],
        X[::-1].copy()[::-1],
        X[:, :, None],
        X.view(np.matrix),
        np.ma.array(X),
        unaligned(X),
        cv2.UMat(X),
    ],
)
def test_any_real_array_like_gives_the_same_matrix(given):
    samples = inputs.as_samples(given)
    assert type(samples) is np.ndarray
    assert samples.flags.c_contiguous
    assert samples.flags.aligned
    np.testing.assert_array_equal(samples, X, strict=True)


def test_ready_samples_are_not_copied():
    assert inputs.as_samples(X) is X


def test_columns_become_rows_and_a_vector_is_one_feature():
    np.testing.assert_array_equal(inputs.as_samples(X.T, 1), X)
    assert inputs.as_samples([1, 2, 3]).shape == inputs.as_samples([1, 2, 3], 1).shape == (3, 1)


@pytest.mark.parametrize("layout", [0, 1])
@pytest.mark.parametrize(
    ("value", "message"),
    [(np.nan, "NaN at"), (-np.inf, "infinity at"), (1e39, r"1e\+39 at")],
)
def test_a_bad_value_is_placed_in_the_callers_matrix(layout, value, message):
    given = X.astype(np.float64)
    given[3, 1] = value
    with pytest.raises(cvsvm.error, match=f"samples holds {message} row 3, column 1"):
        inputs.as_samples(given, layout)


@pytest.mark.parametrize(
    "given",
    [None, "1", [["1", "2"]], X + 1j, [[1, None]], {1: 2}, scipy.sparse.csr_matrix(X), iter(X)],
)
def test_a_wrong_kind_is_a_type_error(given):
    with pytest.raises(TypeError, match="samples"):
        inputs.as_samples(given)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.ma.masked_equal(X, 4), "masked"),
        (list(np.ma.masked_equal(X, 4)), "masked"),
        ([[1, 2], [3]], "not rectangular"),
        (np.zeros((0, 3)), "empty"),
        (np.zeros((5, 2, 2)), r"reshape\(5, -1\)"),
        (3.0, "must be a matrix"),
        ([[10**400]], "too large"),
    ],
)
def test_a_wrong_shape_or_hidden_value_is_an_error(given, message):
    with pytest.raises(cvsvm.error, match=message):
        inputs.as_samples(given)


@pytest.mark.parametrize("dtype", ["i4", "i8", "u1", "u8", "f2", "f4", "f8", "?", ">i4"])
@pytest.mark.parametrize("shape", [(3,), (3, 1), (1, 3), (3, 1, 1)])
def test_labels_come_from_any_vector(dtype, shape):
    labels = inputs.as_labels(np.array([1, 0, 1], dtype).reshape(shape), 3)
    np.testing.assert_array_equal(labels, np.array([1, 0, 1], np.int32), strict=True)


@pytest.mark.parametrize(
    "bad", [0.5, np.nan, np.inf, 2**31, -(2**31) - 1, 2**32 + 1, np.float32(2**31), 2**64 - 1]
)
def test_labels_are_never_rounded_or_wrapped(bad):
    with pytest.raises(cvsvm.error, match="at index 1"):
        inputs.as_labels(np.array([0, bad], np.asarray(bad).dtype), 2)


@pytest.mark.parametrize("convert", [inputs.as_labels, inputs.as_targets, inputs.as_weights])
def test_vectors_are_checked(convert):
    with pytest.raises(cvsvm.error, match="must have 3 entries, but has 2"):
        convert([1, 2], 3)
    with pytest.raises(cvsvm.error, match="must be a vector"):
        convert([[1, 2], [3, 4]], 4)
    with pytest.raises(cvsvm.error, match="index 2"):
        convert([1, 2, np.nan], 3)


def test_weights_may_be_zero_but_not_negative():
    assert inputs.as_weights([0, 2], 2).tolist() == [0, 2]
    with pytest.raises(cvsvm.error, match="not negative"):
        inputs.as_weights([1, -1], 2)
