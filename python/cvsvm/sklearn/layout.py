"""LIBSVM's arrangement of the coefficients, which scikit-learn's attributes expose.

Support vectors are grouped by class. One of class c has a coefficient against each other class o,
in row o of `dual_coef_` if o < c and in row o - 1 otherwise. With two classes scikit-learn negates
the coefficients and the intercept, so that a positive value means the second class.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model import Functions
from ..pairs import class_pairs


class Layout(NamedTuple):
    """A solution as scikit-learn shows it."""

    order: NDArray[np.intp]  # The model's vector for each column of `dual_coef`.
    n_support: NDArray[np.int32]
    dual_coef: NDArray[np.float64]


def sign_for(class_count: int) -> int:
    """What turns OpenCV's decision values into scikit-learn's, and back."""
    return -1 if class_count == 2 else 1


def layout_of(functions: Functions, vector_count: int, class_count: int) -> Layout:
    """Arrange the functions' coefficients. `class_count` is 0 for a type without classes."""
    real = functions.alpha != 0  # A constant function has one entry, of zero.
    index, alpha = functions.index[real], functions.alpha[real]
    own = row = np.zeros(len(index), np.intp)
    if class_count:
        lengths = np.diff(functions.starts)
        first, second = (np.repeat(side, lengths)[real] for side in class_pairs(class_count))
        own, row = np.where(alpha > 0, first, second), np.where(alpha > 0, second - 1, first)

    classes = np.full(vector_count, -1)
    classes[index] = own
    order = classes.argsort(kind="stable")[np.count_nonzero(classes < 0) :]
    columns = np.empty(vector_count, np.intp)
    columns[order] = np.arange(len(order))
    dual_coef = np.zeros((max(class_count - 1, 1), len(order)))
    dual_coef[row, columns[index]] = sign_for(class_count) * alpha
    counts = np.bincount(classes[order], minlength=max(class_count, 1))
    return Layout(order, counts.astype(np.int32), dual_coef)


def functions_of(estimator: Any) -> Functions:
    """The functions of a fitted estimator, ours or scikit-learn's, over its support vectors."""
    class_count = len(getattr(estimator, "classes_", ()))
    dual_coef, sign = dense(estimator.dual_coef_), sign_for(class_count)
    if class_count:
        groups = np.split(np.arange(dual_coef.shape[1]), np.cumsum(estimator.n_support_)[:-1])
        parts = [
            (
                np.r_[groups[i], groups[j]],
                np.r_[dual_coef[j - 1, groups[i]], dual_coef[i, groups[j]]],
            )
            for i, j in zip(*class_pairs(class_count), strict=True)
        ]
    else:
        parts = [(np.arange(dual_coef.shape[1]), dual_coef[0])]

    parts = [(at[a != 0], a[a != 0]) if a.any() else (np.zeros(1), np.zeros(1)) for at, a in parts]
    return Functions(
        rho=-sign * np.asarray(estimator.intercept_, np.float64),
        starts=np.cumsum([0, *(len(at) for at, _ in parts)], dtype=np.int64),
        index=np.concatenate([at for at, _ in parts]).astype(np.int32),
        alpha=sign * np.concatenate([a for _, a in parts]).astype(np.float64),
    )


def dense(matrix: Any) -> NDArray[Any]:
    """A matrix that may be sparse, as an array."""
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)
