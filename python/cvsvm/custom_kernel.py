"""The engine's calls to a user's kernel."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .errors import error
from .inputs import as_real_array, select_samples
from .parameters import CustomKernel

_NAME = "the custom kernel's result"


def evaluate(
    kernel: CustomKernel, a: NDArray[np.float32], b: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Return `kernel(a, b)` as a finite float32 matrix, with a row for each row of `a`."""
    wanted = (len(a), len(b))
    values = as_real_array(kernel(a, b), _NAME)
    if values.shape != wanted:
        raise error(
            f"{_NAME} must have the shape {wanted}, a value for each pair of rows, "
            f"but has {values.shape}"
        )
    return select_samples(values, name=_NAME)
