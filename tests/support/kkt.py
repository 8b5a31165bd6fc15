"""How far a model is from the optimum, recomputed in float64 from its coefficients alone.

Every type is one problem in the signed coefficients c, with lower <= c <= upper and a fixed sum.
Let r = z - Kc, where z is the target (+1 or -1 for a class, 0 for ONE_CLASS), and let b = -rho.
At the optimum r - p sign(c) is at most b wherever c can rise and at least b wherever c can fall.
The gap is the width of the least interval around b that makes this so. It is LIBSVM's stopping
measure, except that a wrong rho widens it too.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .models import class_pairs, kernel_matrix

# A coefficient this near to its bound, relatively, is on it. Some libraries keep them in float32.
_ON_BOUND = 1e-6


class Function(NamedTuple):
    """f(x) = sum over k of alpha[k] K(samples[rows[k]], x) - rho."""

    rows: np.ndarray
    alpha: np.ndarray
    rho: float


class Optimality(NamedTuple):
    """The verdict on one decision function."""

    gap: float
    rounding: float  # The part of the gap that rounded kernel values can explain.
    infeasibility: float  # The worst relative breach of a bound or of an equality constraint.


def assert_optimal(svm, spec, samples, responses, weights=None):
    """Assert that a cvsvm model solves its problem to max(epsilon, 1e-3), rounding aside."""
    tolerance = max(spec.criteria[2] if spec.criteria else 0, 1e-3)
    functions = cvsvm_functions(svm)
    for q, result in enumerate(optimality(functions, spec, samples, responses, weights)):
        assert result.infeasibility <= 1e-6, f"function {q} is infeasible: {result}"
        assert result.gap <= tolerance + result.rounding, f"function {q} is unsolved: {result}"


def optimality(functions, spec, samples, responses, weights=None):
    """An `Optimality` for each function of a model."""
    weights = np.ones(len(samples)) if weights is None else np.ravel(weights).astype(np.float64)
    if spec.type == "C_SVC" and spec.class_weights is not None:
        ranks = np.unique(responses, return_inverse=True)[1]
        weights = weights * np.array(spec.class_weights)[ranks]

    results = []
    for function, pair in zip(functions, class_pairs(spec, responses), strict=True):
        rows, targets = _problem(spec, len(samples), responses, pair)
        assert np.isin(function.rows, rows).all(), "a support vector is from another class"
        c = np.bincount(function.rows, function.alpha, len(samples))[rows]
        values, magnitude = _kernel_sums(spec, samples[rows], samples[function.rows], function)
        # LINEAR is granted only this check's own rounding: an ulp in each of a gap's two ends.
        rounding = magnitude * (2.0**-51 if spec.kernel == "LINEAR" else 2.0**-23)
        gap, unit, breach = _judge(spec, c, targets, values - function.rho, weights[rows])
        results.append(Optimality(float(gap * unit), float(rounding * unit), float(breach)))
    return results


def cvsvm_functions(svm):
    """The functions of a cvsvm model."""
    rows = svm.getSupportIndices()
    return [
        Function(rows[c != 0], c[c != 0], svm.getDecisionFunction(q)[0])
        for q, c in enumerate(svm.getDualCoefficients())
    ]


def sklearn_functions(model, spec, responses):
    """The functions of a scikit-learn estimator, with OpenCV's signs."""
    rows, alpha = model.support_, np.asarray(model.dual_coef_, np.float64)
    rho = -np.ravel(model.intercept_).astype(np.float64)
    if not spec.has_classes:
        return [Function(rows, alpha[0], rho[0])]
    if len(rho) == 1:
        return [Function(rows, -alpha[0], -rho[0])]
    ranks = np.unique(responses, return_inverse=True)[1]
    functions = []
    for q, (i, j) in enumerate(class_pairs(spec, ranks)):
        c = alpha[j - 1] * (ranks[rows] == i) + alpha[i] * (ranks[rows] == j)
        functions.append(Function(rows[c != 0], c[c != 0], rho[q]))
    return functions


def cv2_functions(svm, spec, samples, responses):
    """The functions of a cv2 model, or None for LINEAR, whose coefficients cv2 discards.

    cv2 does not say which row a vector came from. Among equal rows the larger coefficient goes to
    the larger target, which is the reading most favourable to it.
    """
    if spec.kernel == "LINEAR":
        return None
    vectors, functions = svm.getSupportVectors(), []
    for q, pair in enumerate(class_pairs(spec, responses)):
        rho, alpha, svidx = svm.getDecisionFunction(q)
        rows, targets = _problem(spec, len(samples), responses, pair)
        equal_rows, coefficients = defaultdict(list), defaultdict(list)
        for row in rows[np.argsort(targets, kind="stable")]:
            equal_rows[samples[row].tobytes()].append(row)
        for value, vector in zip(alpha.ravel(), vectors[svidx.ravel()], strict=True):
            coefficients[vector.tobytes()].append(value)
        c = np.zeros(len(samples))
        for key, values in coefficients.items():
            c[equal_rows[key]] = sorted(values + [0.0] * (len(equal_rows[key]) - len(values)))
        functions.append(Function(np.flatnonzero(c), c[c != 0], rho))
    return functions


def _problem(spec, count, responses, pair):
    """The training rows of one function, and their targets z."""
    if pair is not None:
        rows = np.flatnonzero(np.isin(responses, pair))
        return rows, np.where(responses[rows] == pair[0], 1.0, -1.0)
    return np.arange(count), responses.astype(np.float64) if spec.is_regression else np.zeros(count)


def _kernel_sums(spec, samples, vectors, function):
    """Kc for each sample, and the largest sum of its terms' magnitudes."""
    if spec.kernel == "LINEAR":
        samples, vectors = samples.astype(np.float64), vectors.astype(np.float64)
        sizes = np.abs(samples) @ (np.abs(function.alpha) @ np.abs(vectors))
        return samples @ (function.alpha @ vectors), sizes.max()
    values, magnitude = [], 0.0
    step = max(32, 2 * samples.shape[1])  # Blocks that stay in the processor's cache.
    for start in range(0, len(samples), step):
        kernel = kernel_matrix(spec, samples[start : start + step], vectors)
        values.append(kernel @ function.alpha)
        magnitude = max(magnitude, (np.abs(kernel) @ np.abs(function.alpha)).max())
    return np.concatenate(values), magnitude


def _judge(spec, c, z, decisions, weights):
    """The gap, the factor that puts it in the solver's units, and the infeasibility."""
    if spec.type == "NU_SVC" and c @ z < 0:
        # An indefinite kernel can have a negative margin, and every library divides by it.
        c, decisions = -c, -decisions
    budget, mass = spec.nu * weights.sum(), np.abs(c).sum()
    # NU_SVC's coefficients were divided by the margin, which their known sum reveals.
    unit = budget / mass if spec.type == "NU_SVC" else 1.0
    size = weights * {"NU_SVC": 1 / unit, "ONE_CLASS": 1.0}.get(spec.type, spec.C)
    upper = size if spec.is_regression else size * (z >= 0)
    lower = -size if spec.is_regression else -size * (z < 0)
    rises, falls = c < upper * (1 - _ON_BOUND), c > lower * (1 - _ON_BOUND)

    total = budget if spec.type == "ONE_CLASS" else 0.0
    beyond = np.maximum(c - upper, lower - c).max() / size.max()
    breach = max(beyond, abs(c.sum() - total) / max(mass, total, 1e-300))

    excess = z - decisions  # r - b
    if spec.type == "NU_SVC":
        # The margin is a multiplier of either sign: an indefinite kernel can make it negative.
        gap = min(
            max(_width(e[rises & side], e[falls & side]) for side in (z > 0, z < 0))
            for e in (excess, -z - decisions)
        )
    elif spec.type == "NU_SVR":
        spent = mass / (spec.C * budget)
        gap, breach = _nu_svr_gap(c, excess, rises, falls, spent), max(breach, spent - 1)
    else:
        p = spec.p if spec.type == "EPS_SVR" else 0.0
        rising, falling = excess - np.where(c >= 0, p, -p), excess - np.where(c > 0, p, -p)
        gap = _width(rising[rises], falling[falls])
    return gap, unit, breach


def _width(rising, falling):
    return rising.max(initial=0.0) - falling.min(initial=0.0)


def _nu_svr_gap(c, excess, rises, falls, spent):
    """The two edges of the tube are judged apart, and b must lie midway between them."""
    if spent < 1 - 1e-5:  # Budget is left over only when the tube is shut: two edges in one place.
        return _width(excess[rises], excess[falls]) / 2
    above = excess[rises].max(initial=-np.inf), excess[c > 0].min(initial=np.inf)
    below = excess[c < 0].max(initial=-np.inf), excess[falls].min(initial=np.inf)
    off_centre = max(min(above) + min(below), -max(above) - max(below), 0.0) / 2
    return max(above[0] - above[1], below[0] - below[1], 0.0) + off_centre
