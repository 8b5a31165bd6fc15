"""How near a model is to the optimum, in float64 and without the engine.

A function's problem has rows with targets z (+1 or -1 for a class, 0 for ONE_CLASS). Each row's
coefficient is a positive part less a negative part, and each part lies between 0 and its cap.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import custom_kernel
from ..constants import KernelTypes, Types
from ..model import Model
from ..parameters import Parameters
from ..training_set import Prepared

Reals = NDArray[np.float64]
Rows = NDArray[np.float32]

_SIGNS = (1.0, -1.0)
_ON_BOUND = 1e-9  # A part this near to 0 or its cap, relative to the cap, is there.
_BLOCK_VALUES = 1 << 18  # Kernel values held at once.


class Optimality(NamedTuple):
    """The largest KKT gap, or None if the coefficients are unknown, and the summed objective."""

    gap: float | None
    objective: float
    has_foreign_vectors: bool  # Some support vector is not a training sample.


class _Problem(NamedTuple):
    rows: NDArray[np.intp]
    targets: Reals
    weights: Reals


def optimality(model: Model, data: Prepared) -> Optimality:
    """Judge every function of a model on its training data, whose classes must be the model's."""
    parameters = model.parameters
    vectors, functions = model.support_vectors, model.support_functions
    has_coefficients = functions is not None
    numbers = row_numbers(np.concatenate([data.samples, vectors]))
    sample_numbers, vector_numbers = np.split(numbers, [len(data.samples)])
    is_foreign = not np.isin(vector_numbers, sample_numbers).all()
    if functions is None:
        vectors, functions = model.vectors, model.functions

    gaps, objective = [], 0.0
    for q, problem in enumerate(_problems(parameters, data)):
        index, alpha = functions.index[functions.entries(q)], functions.alpha[functions.entries(q)]
        own, rho = vectors[index], float(functions.rho[q])
        values = _kernel_sums(parameters, data.samples[problem.rows], own, alpha) - rho
        squared_norm = float(alpha @ _kernel_sums(parameters, own, own, alpha))
        objective += _primal(parameters, problem, values, squared_norm, rho)
        if has_coefficients and not is_foreign:
            matched = sample_numbers[problem.rows], vector_numbers[index]
            gaps.append(_gap(parameters, problem, values, alpha, *matched))
    return Optimality(max(gaps, default=None), objective, is_foreign)


def row_numbers(rows: Rows) -> NDArray[np.intp]:
    """Number the rows so that equal rows, and only those, share a number."""
    rows = rows + np.float32(0)  # Files do not keep the sign of a zero.
    whole_rows = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1])))
    return np.unique(whole_rows.ravel(), return_inverse=True)[1]


def _problems(parameters: Parameters, data: Prepared) -> Iterator[_Problem]:
    count = len(data.samples)
    weights = np.ones(count) if data.weights is None else data.weights
    if data.classes is None:
        targets = np.zeros(count) if data.targets is None else data.targets.astype(np.float64)
        yield _Problem(np.arange(count), targets, weights)
        return
    if parameters.class_weights is not None:
        weights = weights * parameters.class_weights.ravel()[data.classes]
    members = [np.flatnonzero(data.classes == c) for c in range(data.class_count)]
    for lower, upper in itertools.combinations(members, 2):
        rows = np.concatenate([lower, upper])
        yield _Problem(rows, np.repeat(_SIGNS, [len(lower), len(upper)]), weights[rows])


def _primal(
    parameters: Parameters, problem: _Problem, values: Reals, squared_norm: float, rho: float
) -> float:
    """The primal objective. What a nu model does not store is given its best value."""
    _, targets, weights = problem
    budget = parameters.nu * float(weights.sum())
    if parameters.svm_type == Types.NU_SVC:
        # The stored function is the primal's divided by its margin, so its scale is free too.
        slope = min(_worst_losses(-targets * values, weights, budget), 0.0)
        return -(slope**2) / (2 * squared_norm) if squared_norm > 0 else 0.0
    if parameters.svm_type == Types.ONE_CLASS:
        loss = float(weights @ np.maximum(-values, 0)) - budget * rho
    elif parameters.svm_type == Types.NU_SVR:
        loss = parameters.C * _worst_losses(np.abs(targets - values), weights, budget)
    elif parameters.svm_type == Types.EPS_SVR:
        beyond_tube = np.maximum(np.abs(targets - values) - parameters.p, 0)
        loss = parameters.C * float(weights @ beyond_tube)
    else:
        loss = parameters.C * float(weights @ np.maximum(1 - targets * values, 0))
    return squared_norm / 2 + loss


def _worst_losses(losses: Reals, weights: Reals, budget: float) -> float:
    """The least of budget t + sum of w max(loss - t, 0): the worst losses, up to that weight."""
    order = np.argsort(-losses)
    ahead = np.cumsum(weights[order]) - weights[order]
    return float(np.clip(budget - ahead, 0, weights[order]) @ losses[order])


def _gap(
    parameters: Parameters,
    problem: _Problem,
    values: Reals,
    alpha: Reals,
    row_numbers: NDArray[np.intp],
    vector_numbers: NDArray[np.intp],
) -> float:
    """The KKT gap. At the optimum, z - f - p sign is at most 0 wherever the coefficient can rise,
    and at least 0 wherever it can fall. The nu types meet that for each sign apart.
    """
    _, targets, weights = problem
    if parameters.svm_type == Types.NU_SVC:  # The bound was scaled with the coefficients.
        bound = np.abs(alpha).sum() / (parameters.nu * weights.sum())
    else:
        bound = 1.0 if parameters.svm_type == Types.ONE_CLASS else parameters.C

    highs, lows = [], []
    for sign in _SIGNS:
        allowed = targets * sign > 0 if parameters.has_classes else sign > 0
        caps = bound * weights * (allowed if parameters.is_classifier else True)
        slopes = sign * (targets - values) - parameters.p
        parts = _placed(np.maximum(sign * alpha, 0), vector_numbers, row_numbers, caps, slopes)
        if parts is None:
            return math.inf
        highs.append(slopes[parts < caps * (1 - _ON_BOUND)].max(initial=-math.inf))
        lows.append(slopes[parts > caps * _ON_BOUND].min(initial=math.inf))
    together = float(max(highs[0], -lows[1], 0) + max(highs[1], -lows[0], 0))
    if parameters.svm_type not in (Types.NU_SVC, Types.NU_SVR):
        return together
    if np.abs(alpha).sum() < bound * parameters.nu * weights.sum() * (1 - 1e-6):
        return together / 2  # NU_SVR leaves some of its budget only if the tube's edges meet.
    return float(max(highs[0] - lows[0], highs[1] - lows[1], 0))


def _placed(
    amounts: Reals,
    vector_numbers: NDArray[np.intp],
    row_numbers: NDArray[np.intp],
    caps: Reals,
    slopes: Reals,
) -> Reals | None:
    """Give each vector's amount to its row, or return None if the caps cannot hold it.

    A file does not say which of several equal rows a vector was. The steepest are filled first,
    which is the reading most favourable to the model.
    """
    totals = np.bincount(vector_numbers, amounts, row_numbers.max() + 1)
    order = np.lexsort((-slopes, row_numbers))
    numbers = row_numbers[order]
    ahead = np.cumsum(caps[order]) - caps[order]
    ahead -= ahead[np.searchsorted(numbers, numbers)]
    parts = np.empty_like(caps)
    parts[order] = np.clip(totals[numbers] - ahead, 0, caps[order])
    return parts if parts.sum() >= amounts.sum() * (1 - _ON_BOUND) else None


def _kernel_sums(parameters: Parameters, samples: Rows, vectors: Rows, alpha: Reals) -> Reals:
    """The sum over k of alpha[k] K(vectors[k], x), for each sample x."""
    if parameters.kernel_type == KernelTypes.LINEAR or len(vectors) == 0:
        return np.asarray(samples @ (alpha @ vectors), np.float64)
    step = max(_BLOCK_VALUES // len(vectors), 256)
    blocks = (samples[start : start + step] for start in range(0, len(samples), step))
    return np.concatenate([_kernel(parameters, block, vectors) @ alpha for block in blocks])


def _kernel(parameters: Parameters, samples: Rows, vectors: Rows) -> Reals:
    kind, gamma = parameters.kernel_type, parameters.gamma
    if parameters.custom_kernel is not None:
        return custom_kernel.evaluate(parameters.custom_kernel, samples, vectors).astype(np.float64)
    a, b = samples.astype(np.float64), vectors.astype(np.float64)
    if kind in (KernelTypes.POLY, KernelTypes.SIGMOID):
        base = gamma * (a @ b.T) + parameters.coef0
        return np.asarray(base**parameters.degree if kind == KernelTypes.POLY else np.tanh(base))
    if kind == KernelTypes.RBF:
        x, y = a - b[0], b - b[0]
        norms = (x * x).sum(axis=1)[:, None] + (y * y).sum(axis=1)
        if gamma * norms.max() < 1e6:  # Beyond this the product form would cancel.
            return np.asarray(np.exp(gamma * (2 * x @ y.T - norms)))

    total = np.zeros((len(a), len(b)))
    for x, y in zip(a.T[:, :, None], np.ascontiguousarray(b.T), strict=True):
        if kind == KernelTypes.INTER:
            total += np.minimum(x, y)
        elif kind == KernelTypes.CHI2:
            total += (x - y) ** 2 / np.where(x == -y, np.inf, x + y)
        else:
            total += (x - y) ** 2
    return total if kind == KernelTypes.INTER else np.exp(-gamma * total)
