"""One decision, taken apart into the terms of its sum."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _core
from .constants import KernelTypes
from .errors import error
from .linear import hyperplanes
from .model import Model
from .pairs import Values, function_numbers, votes
from .report import label_pairs

_LINES_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """`value = contributions.sum() + bias`, with the largest contributions first.

    A term is a support vector or, if `byFeature` is set, a feature. Printing gives a table.
    """

    function: int
    """The column of `decisionFunction` that is explained."""
    labels: tuple[int, int] | None
    """Its two classes, if it has any. What is positive speaks for the first."""
    value: float
    """The decision value."""
    bias: float
    """The constant term, -rho."""
    byFeature: bool
    """Whether the terms are features."""
    indices: NDArray[np.int32]
    """Each term's row among the (uncompressed) support vectors, or its column in the sample."""
    rows: NDArray[np.int32] | None
    """Each support vector's row in the training data, if the model knows it."""
    similarities: Values
    """The kernel's value for the support vector and the sample, or the feature's value."""
    weights: Values
    """The support vector's signed coefficient, or the feature's weight."""

    @property
    def contributions(self) -> Values:
        """Each term's weight times its similarity."""
        return self.weights * self.similarities

    def __repr__(self) -> str:
        title = f"decision value {self.value:.6g}"
        if self.labels is not None:
            title += f" (positive for {self.labels[0]}, negative for {self.labels[1]})"
        term = "feature" if self.byFeature else "vector" if self.rows is None else "training row"
        measure = "value" if self.byFeature else "similarity"
        lines = [title, f"{term:>12} {measure:>12} {'weight':>12} {'contribution':>12}"]

        names = self.indices if self.rows is None else self.rows
        table = np.column_stack((self.similarities, self.weights, self.contributions))
        for name, numbers in zip(names[:_LINES_SHOWN], table, strict=False):
            lines.append(f"{name:>12} " + " ".join(f"{number:>12.5g}" for number in numbers))
        if len(rest := table[_LINES_SHOWN:, 2]):
            lines.append(f"{f'{len(rest)} more':>12} {rest.sum():>38.5g}")
        lines.append(f"{'bias':>12} {self.bias:>38.5g}")
        return "\n".join(lines)


def deciding_function(model: Model, values: Values, labels: tuple[int, int] | None) -> int:
    """The function of two labels or, by default, of the winner and the rival it beats least."""
    if model.class_labels is None:
        if labels is not None:
            raise error("labels were given, but only C_SVC and NU_SVC have classes")
        return 0
    known = model.class_labels.tolist()
    numbers = function_numbers(len(known))
    if labels is not None:
        if labels[0] == labels[1] or not set(labels) <= set(known):
            raise error(f"labels must be two different labels of the model, but is {labels}")
        return int(numbers[known.index(labels[0]), known.index(labels[1])])
    winner = votes(values[None], len(known)).argmax()
    rivals = np.delete(np.arange(len(known)), winner)
    contests = numbers[winner, rivals]
    return int(contests[(np.sign(rivals - winner) * values[contests]).argmin()])


def explain(
    model: Model, sample: NDArray[np.float32], function: int, value: float, by_feature: bool
) -> Explanation:
    """Take apart `value`, which is that of one function on a (1, features) sample."""
    functions, rows = model.support_functions, None
    if by_feature or functions is None:
        all_features = np.arange(model.var_count, dtype=np.int32)
        indices = all_features if model.var_idx is None else model.var_idx
        weights, similarities = hyperplanes(model)[0][function, indices], sample[0]
    else:
        entries = functions.entries(function)
        indices, weights = functions.index[entries], functions.alpha[entries]
        similarities = _similarities(model, sample, model.support_vectors[indices])
        rows = None if model.support_indices is None else model.support_indices[indices]

    order = np.argsort(-np.abs(weights * similarities), kind="stable")
    return Explanation(
        function,
        label_pairs(model)[function],
        value,
        -float(model.functions.rho[function]),
        by_feature or functions is None,
        indices[order],
        None if rows is None else rows[order],
        similarities[order].astype(np.float64),
        weights[order],
    )


def _similarities(
    model: Model, sample: NDArray[np.float32], vectors: NDArray[np.float32]
) -> NDArray[np.floating]:
    if model.parameters.kernel_type == KernelTypes.LINEAR:
        # On raw features the terms are far larger than their sum, which float32 would lose.
        return np.asarray(vectors @ sample[0].astype(np.float64))
    return _core.kernel_matrix(model.parameters, sample, vectors).ravel()
