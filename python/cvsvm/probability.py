"""From decision values to probabilities: a sigmoid for each class pair, then their coupling."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .pairs import Values, as_tables

_MOST_NEWTON_STEPS = 100
_MOST_HALVINGS = 30
_SETTLED = 1e-10  # A Newton step that promises to lower the mean loss by less is the last.
_RIDGE = 1e-12  # Keeps the Hessian regular where a pair's values are all equal.
_LEAST_PAIR_PROBABILITY = 1e-7  # Coupling needs every class to have some chance in every pair.


def fit_sigmoids(
    values: Values, is_first: NDArray[np.bool_], pair: NDArray[np.intp], weights: Values
) -> Values:
    """Return each pair's (A, B), such that P(first class) = 1 / (1 + exp(A value + B)).

    The arguments have an entry for each sample of each pair, and the weights are positive. This is
    Platt's (1999) maximum likelihood, with targets drawn in from 0 and 1 by one imagined sample of
    the other class. All pairs take their damped Newton steps together.
    """

    def total(terms: NDArray[np.generic]) -> Values:
        return np.bincount(pair, terms).astype(np.float64)

    firsts, seconds = total(is_first), total(~is_first)
    target = np.where(is_first, ((firsts + 1) / (firsts + 2))[pair], (1 / (seconds + 2))[pair])
    share = weights / total(weights)[pair]

    # Standardised values make the tolerances and the ridge independent of their scale.
    centre = total(share * values)
    x = values - centre[pair]
    spread = np.sqrt(total(share * x * x))
    spread[spread <= 1e-12 * np.abs(centre)] = np.inf
    x /= spread[pair]

    def loss_and_fit(a: Values, b: Values) -> tuple[Values, Values]:
        z = a[pair] * x + b[pair]
        softplus = _softplus(z)
        return total(share * (softplus - (1 - target) * z)), np.exp(-softplus)

    a, b = np.zeros(len(firsts)), np.log((seconds + 1) / (firsts + 1))
    loss, fitted = loss_and_fit(a, b)
    for _ in range(_MOST_NEWTON_STEPS):
        slope, curvature = share * (target - fitted), share * fitted * (1 - fitted)
        g_a, g_b = total(slope * x), total(slope)
        h_ab = total(curvature * x)
        h_aa, h_bb = total(curvature * x * x) + _RIDGE, total(curvature) + _RIDGE
        determinant = h_aa * h_bb - h_ab**2
        d_a, d_b = (h_ab * g_b - h_bb * g_a) / determinant, (h_ab * g_a - h_aa * g_b) / determinant
        promise = -(g_a * d_a + g_b * d_b)
        length = (promise > _SETTLED).astype(np.float64)
        if not length.any():
            break
        for _ in range(_MOST_HALVINGS):
            new_loss, fitted = loss_and_fit(a + length * d_a, b + length * d_b)
            overshoots = new_loss > loss - 1e-4 * length * promise
            if not overshoots.any():
                break
            length[overshoots] /= 2
        a, b, loss = a + length * d_a, b + length * d_b, new_loss
    return np.column_stack((a / spread, b - a * centre / spread))


def class_probabilities(sigmoids: Values, values: Values, class_count: int) -> Values:
    """Return (n, classes) probabilities for (n, pairs) decision values."""
    z = sigmoids[:, 0] * values + sigmoids[:, 1]
    if class_count == 2:
        return np.exp(-_softplus(np.hstack((z, -z))))
    first = np.exp(-_softplus(z)).clip(_LEAST_PAIR_PROBABILITY, 1 - _LEAST_PAIR_PROBABILITY)
    return coupled(as_tables(first, 1 - first, class_count))


def coupled(r: Values) -> Values:
    """Return the distributions p that best agree with r[i, j] = P(i | i or j), for (n, k, k) r.

    This is the second method of Wu, Lin and Weng (2004): minimise the sum over pairs of
    (r[j, i] p[i] - r[i, j] p[j])^2 = p'Qp, subject to sum(p) = 1. At the minimum Qp is constant, so
    p is a multiple of the solution of (Q + 1) p = 1, which is regular even where Q is not.
    """
    count, k, _ = r.shape
    system = 1 - r * r.transpose(0, 2, 1)
    system[:, range(k), range(k)] += np.einsum("nji,nji->ni", r, r)
    p = np.linalg.solve(system, np.ones((count, k, 1)))[:, :, 0].clip(np.finfo(np.float64).tiny)
    distributions: Values = p / p.sum(axis=1, keepdims=True)
    return distributions


def _softplus(z: Values) -> Values:
    result: Values = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
    return result
