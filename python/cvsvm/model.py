"""A trained model as an immutable value."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .parameters import Parameters

# The columns of Model.report, and the meanings of the first.
REPORT_COLUMNS = ("ending", "steps", "gap", "primal", "dual", "free", "bounded", "margin")
ENDINGS = ("converged", "capped", "stalled")


@dataclass(frozen=True, eq=False)
class Functions:
    """Decision functions, f_q(x) = sum over k of alpha[k] K(vectors[index[k]], x) - rho[q].

    Function q owns the entries k from starts[q] up to starts[q + 1]. Class pairs come in the order
    (0, 1), (0, 2), ..., (1, 2), ..., and a positive value votes for the lower class.
    """

    rho: NDArray[np.float64]
    starts: NDArray[np.int64]
    index: NDArray[np.int32]
    alpha: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.rho)

    def entries(self, q: int) -> slice:
        """The part of `index` and `alpha` that belongs to function q."""
        return slice(int(self.starts[q]), int(self.starts[q + 1]))


@dataclass(frozen=True, eq=False)
class Model:
    """What training produces and a model file holds.

    `vectors` and `functions` are what predicts. After linear compression they hold one weight
    vector for each function, and the `uncompressed_` fields hold the solution they came from.
    A field that OpenCV's files lack is None in a model that OpenCV saved.
    """

    parameters: Parameters  # As checked at training time.
    vectors: NDArray[np.float32]
    functions: Functions
    class_labels: NDArray[np.int32] | None = None  # For C_SVC and NU_SVC.
    uncompressed_vectors: NDArray[np.float32] | None = None

    # Beyond OpenCV's fields.
    uncompressed_functions: Functions | None = None  # These index `uncompressed_vectors`.
    support_indices: NDArray[np.int32] | None = None  # The training row of each support vector.
    var_idx: NDArray[np.int32] | None = None  # The features used, ascending,
    var_all: int | None = None  # out of this many.
    calibration: NDArray[np.float64] | None = None  # Platt's (A, B) for each function.
    report: NDArray[np.float64] | None = None  # How each solve ended: a row for each function.

    @property
    def var_count(self) -> int:
        """The number of features that the kernel sees."""
        return int(self.vectors.shape[1])

    @property
    def support_vectors(self) -> NDArray[np.float32]:
        """The vectors that training chose, before any linear compression."""
        return self.vectors if self.uncompressed_vectors is None else self.uncompressed_vectors

    @property
    def support_functions(self) -> Functions | None:
        """The functions over `support_vectors`; None if OpenCV compressed them and so lost them."""
        return self.functions if self.uncompressed_vectors is None else self.uncompressed_functions
