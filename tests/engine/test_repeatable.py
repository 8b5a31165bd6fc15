"""The model does not depend on the thread count or the cache size."""

import os
import subprocess
import sys

import pytest
from numpy.testing import assert_array_equal

import cvsvm
from support import data
from support.checks import assert_identical, every_model, name_of, typical, with_many_free_variables
from support.models import capped, class_pairs, predictions, train_cvsvm

# Rows, features, classes: large enough that threads, shrinking and the cache all take part.
CASES = [
    *((spec, 2400, 8, 2) for spec in every_model(8, kernels=["LINEAR", "RBF"])),
    *((spec, 1500, 8, 2) for spec in every_model(8, ["C_SVC"], ["POLY", "CHI2", "INTER"])),
    *((spec, 900, 150, 2) for spec in every_model(150, ["NU_SVC", "EPS_SVR"], ["RBF"])),
    *((spec, 3000, 6, 2) for spec in with_many_free_variables()),
    (typical("NU_SVC", "RBF", 260), 4200, 260, 2),  # Too many rows for a table, too dear to stream.
    *((spec, 1800, 40, 6) for spec in every_model(40, ["C_SVC"], ["LINEAR", "RBF"])),
    (typical("C_SVC", "RBF", 8).but(criteria=None), 2400, 8, 3),
    (typical("EPS_SVR", "RBF", 40).but(criteria=capped(300)), 2400, 40, 2),
]


@pytest.mark.parametrize(
    ("spec", "rows", "features", "classes"),
    CASES,
    ids=lambda value: value if isinstance(value, int) else name_of(value),
)
@pytest.mark.filterwarnings("ignore::cvsvm.ConvergenceWarning")
@pytest.mark.usefixtures("restore_settings")
def test_same_bits_with_any_threads_and_cache(spec, rows, features, classes):
    problem = data.suited_to(spec, rows, features, classes)
    cvsvm.setNumThreads(1)
    first = train_cvsvm(spec, *problem.train)
    expected = predictions(first, problem.samples)

    for thread_count, megabytes in (2, cvsvm.getCacheSize()), (5, 1):
        cvsvm.setNumThreads(thread_count)
        cvsvm.setCacheSize(megabytes)
        assert (cvsvm.getNumThreads(), cvsvm.getCacheSize()) == (thread_count, megabytes)
        again = train_cvsvm(spec, *problem.train)
        assert_identical(again, first, len(class_pairs(spec, problem.responses)))
        assert_array_equal(predictions(again, problem.samples), expected)


def test_environment_variable_forces_the_instruction_set(instruction_set):
    program = "from cvsvm import _core; print(_core.instruction_set())"
    environment = {**os.environ, "CVSVM_SIMD": instruction_set}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == instruction_set
