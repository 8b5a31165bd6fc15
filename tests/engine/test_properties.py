"""Random awkward problems end in an optimal model, a warning or an error that has a cause.

A case depends on its seed alone, which is its test id. CVSVM_PROPERTY_CASES sets how many run:

    CVSVM_PROPERTY_CASES=20000 pytest tests/engine/test_properties.py
    CVSVM_PROPERTY_CASES=20000 pytest "tests/engine/test_properties.py::test_case[12345]"
"""

import os
from typing import NamedTuple

import numpy as np
import pytest

import cvsvm
from cvsvm import _core
from support.checks import exact_decisions, recorded_warnings
from support.kkt import assert_optimal
from support.models import (
    KERNELS,
    TYPES,
    Spec,
    class_pairs,
    create,
    decisions,
    kernel_matrix,
    predictions,
    solved,
)

CASE_COUNT = int(os.environ.get("CVSVM_PROPERTY_CASES", "300"))
ONCE_WRONG = (323, 1074, 1650, 5466, 9224, 13129, 17965, 18074)  # Rounding hid a fault in these.
SIZES = (1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65)
LAYOUTS = (
    np.ascontiguousarray,
    np.asfortranarray,
    lambda a: a.astype(np.float64),
    lambda a: a.repeat(2, axis=0)[::2],
    lambda a: a.repeat(3, axis=1)[:, ::3],
    lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
)


class Case(NamedTuple):
    spec: Spec
    samples: np.ndarray
    responses: np.ndarray
    weights: np.ndarray | None
    is_extreme: bool  # Only such a case, or a NU_SVC with next to no margin, may end unsolved.


def pick(rng, options):
    return options[rng.integers(len(options))]


def draw_samples(rng, kernel):
    rows = pick(rng, (*SIZES[1:], 127, 130, 257)) if rng.random() < 0.98 else 1100
    samples = rng.normal(size=(rows, pick(rng, SIZES)))
    if rng.random() < 0.2:
        samples = np.round(samples)
    if rng.random() < 0.25:
        samples = samples[rng.integers(rows // 2, size=rows)]
    if rng.random() < 0.25:
        samples[:, rng.random(samples.shape[1]) < 0.3] = pick(rng, (0, 1))
    return np.abs(samples) if kernel in ("CHI2", "INTER") else samples


def draw_labels(rng, signal):
    classes = min(pick(rng, (2, 2, 3, 5)), len(signal))
    ranks = signal.argsort().argsort() * classes // len(signal)
    if rng.random() < 0.2 and len(signal) > 2 * classes:
        ranks[rng.integers(len(ranks))] = classes  # A class of one.
    first, step = pick(rng, ((0, 1), (-3, 2), (2**24 + 1, 1), (2**31 - 1, -(2**29))))
    return (first + step * ranks).astype(np.int32)


def draw_case(rng):
    svm_type, kernel = pick(rng, TYPES), pick(rng, KERNELS)
    samples = draw_samples(rng, kernel)
    rows, features = samples.shape
    spec = Spec(
        svm_type,
        kernel,
        C=10 ** rng.uniform(-1, 1),
        gamma=10 ** rng.uniform(-1, 0) / features,
        coef0=pick(rng, (0, 1, -0.5)),
        degree=pick(rng, (1, 2, 3)),
        nu=rng.uniform(0.05, 0.9),
        p=10 ** rng.uniform(-2, 0),
        criteria=pick(rng, (None, solved(), solved(1e-5))),
    )
    signal = samples @ rng.normal(size=features) / np.sqrt(features) + rng.normal(0, 0.3, rows)
    responses = draw_labels(rng, signal) if spec.has_classes else signal.astype(np.float32)
    if svm_type == "C_SVC" and rng.random() < 0.3:
        spec = spec.but(class_weights=tuple(rng.uniform(0.1, 5, len(np.unique(responses)))))
    weights = rng.uniform(0.1, 3, rows).astype(np.float32) if rng.random() < 0.2 else None

    extreme = pick(rng, ("C", "gamma", "scale", "columns", "offset", "degree", *[None] * 8))
    if extreme in ("C", "gamma"):
        spec = spec.but(**{extreme: 10 ** rng.uniform(-8, 8)})
    elif extreme == "scale":
        samples = samples * 10 ** rng.uniform(-20, 20)
    elif extreme == "columns":
        samples = samples * 10 ** rng.uniform(-3, 3, features)
    elif extreme == "offset":
        samples = samples + 10 ** rng.uniform(1, 6)
    elif extreme == "degree":
        spec = spec.but(degree=pick(rng, (0.07, 2.5, 9)))
    return Case(spec, samples.astype(np.float32), responses, weights, extreme is not None)


def nu_is_infeasible(case):
    weights = np.ones(len(case.samples)) if case.weights is None else case.weights
    totals = np.bincount(np.unique(case.responses, return_inverse=True)[1], weights)
    return case.spec.nu * (totals.min() + totals.max()) / 2 > totals.min()


def term_sizes(spec, a, b):
    """How large the terms behind each kernel value are, which is what its rounding scales with."""
    if spec.kernel in ("RBF", "CHI2"):
        return np.ones((len(a), len(b)))
    if spec.kernel == "SIGMOID":
        return 1 + spec.gamma * kernel_matrix(Spec(kernel="LINEAR"), np.abs(a), np.abs(b))
    return kernel_matrix(spec.but(coef0=abs(spec.coef0)), np.abs(a), np.abs(b))


def assert_predicts_its_functions(svm, case, layout):
    spec, rows = case.spec, case.samples[:40]
    pairs = class_pairs(spec, case.responses)
    exact = exact_decisions(svm, spec, rows, len(pairs))
    if np.isnan(exact).any():  # A fractional power of a pair that training never needed.
        with pytest.raises(cvsvm.error, match="fractional degree"):
            svm.predict(layout(rows))
        return
    # Below 1e-38 a float32 underflows, so its rounding no longer shrinks with it.
    sizes = np.maximum(term_sizes(spec, rows, svm.getSupportVectors()), 1e-38)
    functions = map(svm.getDecisionFunction, range(len(pairs)))
    slack = np.stack(
        [sizes[:, at[0]] @ abs(alpha[0]) + abs(rho) for rho, alpha, at in functions], 1
    )
    slack = 1e-5 * slack + 1e-37

    if len(pairs) == 1:
        assert (np.abs(decisions(svm, layout(rows)) - exact[:, 0]) <= slack[:, 0]).all()
    if spec.has_classes:
        labels, pairs = np.unique(case.responses), np.array(pairs)
        winners = np.where(exact > 0, pairs[:, 0], pairs[:, 1])
        expected = labels[(winners[:, :, None] == labels).sum(axis=1).argmax(axis=1)]
        is_clear = (np.abs(exact) > slack).all(axis=1)
        assert (predictions(svm, layout(rows)) == expected.astype(np.float32))[is_clear].all()


@pytest.fixture
def rng(seed, restore_settings):
    """The case's generator, with a thread count and an instruction set chosen by the seed."""
    before, sets = _core.instruction_set(), _core.instruction_sets()
    _core.set_instruction_set(sets[seed % len(sets)])
    cvsvm.setNumThreads(1 + seed % 3)
    yield np.random.default_rng(seed)
    _core.set_instruction_set(before)


@pytest.mark.parametrize("seed", sorted({*range(CASE_COUNT), *ONCE_WRONG}))
def test_case(rng):
    case, layout = draw_case(rng), pick(rng, LAYOUTS)
    spec, svm = case.spec, create(cvsvm, case.spec)
    rows = cvsvm.TrainData_create(
        layout(case.samples), cvsvm.ROW_SAMPLE, case.responses, sampleWeights=case.weights
    )
    with recorded_warnings() as caught:
        try:
            trained = svm.train(rows)
        except cvsvm.error as error:
            trained, refusal = None, str(error)
    categories = [warning.category for warning in caught]

    if trained is None:
        # A kernel can overflow or be undefined, and NU_SVC can be left without a margin.
        assert case.is_extreme or spec.type == "NU_SVC", refusal
        assert not svm.isTrained()
        return
    assert trained == (spec.type != "NU_SVC" or not nu_is_infeasible(case))
    if not trained:
        assert categories == [cvsvm.ParameterWarning]
        return
    if cvsvm.ConvergenceWarning in categories:
        assert case.is_extreme or spec.type == "NU_SVC", caught[0].message
    else:
        assert_optimal(svm, spec, case.samples, case.responses, case.weights)
    assert_predicts_its_functions(svm, case, layout)
