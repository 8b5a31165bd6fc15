"""Comparisons between trained models, which may be cvsvm's or cv2's."""

import platform
import sys
import warnings
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from .models import KERNELS, TYPES, Spec, kernel_matrix

needs_x86_cv2 = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="other builds of cv2 sum and sort in other orders",
)


def typical(svm_type, kernel, features):
    """A well-posed model for features of about [0, 1], clear of cv2's faults if 4 divides n.

    SIGMOID stays where tanh is convex, so that the problem has a single optimum.
    """
    gamma = {"POLY": 1, "SIGMOID": 0.5}.get(kernel, 6) / features
    coef0 = {"POLY": 0.5, "SIGMOID": -1.0}.get(kernel, 0.0)
    nu = 0.75 if svm_type == "NU_SVC" else 0.25
    return Spec(svm_type, kernel, gamma=gamma, coef0=coef0, degree=3, nu=nu)


def every_model(features, types=TYPES, kernels=KERNELS):
    """A `typical` spec for each type with each kernel."""
    return [typical(svm_type, kernel, features) for svm_type in types for kernel in kernels]


def with_many_free_variables():
    """Models that leave most of a few thousand samples of 6 features free."""
    narrow = [Spec(svm_type, C=10, gamma=25, p=0.02, nu=0.3) for svm_type in TYPES]
    return [*narrow, Spec("EPS_SVR", "CHI2", C=10, gamma=25, p=0.02)]


def name_of(spec):
    """A test id."""
    return f"{spec.type}-{spec.kernel}"


def support_rows(svm):
    """The support vectors as training chose them, before any linear compression."""
    uncompressed = svm.getUncompressedSupportVectors()
    return svm.getSupportVectors() if uncompressed is None else uncompressed


def exact_decisions(svm, spec, samples, count=1):
    """The (rows, count) values of the first `count` functions, in float64 from the getters."""
    kernel = kernel_matrix(spec, samples, svm.getSupportVectors())
    functions = map(svm.getDecisionFunction, range(count))
    return np.stack(
        [kernel[:, at.ravel()] @ alpha.ravel() - rho for rho, alpha, at in functions], 1
    )


def assert_close(actual, expected, tolerance):
    """Assert agreement to `tolerance`, which is relative once the values exceed 1."""
    assert np.isfinite(expected).all()
    assert_allclose(actual, expected, rtol=0, atol=tolerance * max(1, np.abs(expected).max()))


def assert_identical(svm, other, count=1):
    """Assert that two models of `count` functions are the same, bit for bit."""
    assert_array_equal(support_rows(svm), support_rows(other))
    assert_array_equal(svm.getSupportVectors(), other.getSupportVectors())
    for q in range(count):
        for a, b in zip(svm.getDecisionFunction(q), other.getDecisionFunction(q), strict=True):
            assert_array_equal(a, b)


@contextmanager
def recorded_warnings():
    """Collect warnings in a list, for calls that may or may not issue one."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught
