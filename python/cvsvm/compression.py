"""Linear compression: a LINEAR model's support vectors summed into one vector a function."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .constants import KernelTypes
from .errors import OUT_OF_RANGE, error
from .model import Functions, Model

_BATCH_VALUES = 1 << 18  # How many features are gathered at once: about a cache's worth.


def compressed(model: Model) -> Model:
    """Give each function of a LINEAR model the single vector w = sum of alpha[k] x[k].

    As in cv2, other kernels and a model whose functions all have one vector are left as they are.
    """
    functions = model.functions
    if model.parameters.kernel_type != KernelTypes.LINEAR:
        return model
    counts = functions.starts[1:] - functions.starts[:-1]
    if (counts == 1).all():
        return model

    weights = _weights(model.vectors, functions, counts)
    if not np.isfinite(weights).all():
        raise error("the linear weights overflow float32; scale the features", OUT_OF_RANGE)
    total = len(functions)
    return replace(
        model,
        vectors=weights,
        functions=Functions(
            rho=functions.rho,
            starts=np.arange(total + 1, dtype=np.int64),
            index=np.arange(total, dtype=np.int32),
            alpha=np.ones(total),
        ),
        uncompressed_vectors=model.vectors,
        uncompressed_functions=functions,
    )


def _weights(
    vectors: NDArray[np.float32], functions: Functions, counts: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Sum in float64 and in stored order, as cv2 does, taking functions of one length together."""
    width = vectors.shape[1]
    weights = np.zeros((len(functions), width), np.float32)
    for count in set(counts.tolist()) - {0}:
        (group,) = (counts == count).nonzero()
        step = max(1, _BATCH_VALUES // (count * width))
        for first in range(0, len(group), step):
            batch = group[first : first + step]
            entries = functions.starts[batch, None] + np.arange(count)
            rows = vectors.take(functions.index[entries], axis=0)
            with np.errstate(over="ignore"):
                weights[batch] = np.einsum("qk,qkd->qd", functions.alpha[entries], rows)
    return weights
