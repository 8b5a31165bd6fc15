"""A Python callable as the kernel."""

from functools import partial

import numpy as np
import pytest

import cvsvm
from support import data
from support.checks import assert_close, assert_identical, every_model, name_of
from support.kkt import assert_optimal
from support.models import Spec, create, kernel_matrix, predictions, solved, train_cvsvm


def train_with(kernel, spec, problem):
    svm = create(cvsvm, spec.but(kernel="LINEAR"))
    svm.setCustomKernel(kernel)
    assert svm.train(problem.samples, cvsvm.ROW_SAMPLE, problem.responses)
    return svm


@pytest.mark.parametrize("spec", every_model(6, kernels=["RBF", "INTER"]), ids=name_of)
@pytest.mark.usefixtures("threads")
def test_a_callable_gives_the_built_in_kernels_model(spec):
    spec, problem = spec.but(criteria=solved(1e-5)), data.suited_to(spec, 180, classes=3)
    custom = train_with(partial(kernel_matrix, spec), spec, problem)

    assert custom.getKernelType() == cvsvm.SVM_CUSTOM
    assert_optimal(custom, spec, *problem.train)
    rows = problem.test_samples
    expected = predictions(train_cvsvm(spec, *problem.train), rows)
    assert_close(predictions(custom, rows), expected, 1e-3)
    assert_close(custom.predictOne(rows[0]), expected[0], 1e-3)


@pytest.mark.usefixtures("threads")
def test_the_callable_sees_the_original_rows_in_blocks():
    spec, problem = Spec(), data.blobs(1500)
    known, calls = {row.tobytes() for row in problem.samples}, []

    def kernel(a, b):
        calls.append((len(a) * len(b), a[-1].tobytes() in known and b[-1].tobytes() in known))
        return kernel_matrix(spec, a, b)

    assert_optimal(train_with(kernel, spec, problem), spec, *problem.train)
    sizes, are_original = zip(*calls, strict=True)
    assert all(are_original)
    assert np.mean(sizes) > 100


@pytest.mark.parametrize(
    ("kernel", "raised"),
    [
        (lambda a, b: 1 / 0, ZeroDivisionError),
        (lambda a, b: np.ones((len(a) + 1, len(b))), cvsvm.error),
        (lambda a, b: np.full((len(a), len(b)), np.nan), cvsvm.error),
    ],
    ids=["raises", "wrong-shape", "nan"],
)
@pytest.mark.usefixtures("threads")
def test_a_failing_callable_leaves_the_previous_model(kernel, raised):
    problem = data.blobs(classes=3)
    svm = train_cvsvm(Spec(), *problem.train)
    svm.setCustomKernel(kernel)
    with pytest.raises(raised):
        svm.train(problem.samples, cvsvm.ROW_SAMPLE, problem.responses)
    assert_identical(svm, train_cvsvm(Spec(), *problem.train), 3)
