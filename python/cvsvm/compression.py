"""Linear compression: a LINEAR model's support vectors summed into one vector a function."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from . import _core
from .constants import KernelTypes
from .model import Functions, Model


def compressed(model: Model) -> Model:
    """Give each function of a LINEAR model the single vector w = sum of alpha[k] x[k].

    As in cv2, other kernels and a model whose functions all have one vector are left as they are.
    """
    functions, total = model.functions, len(model.functions)
    if model.parameters.kernel_type != KernelTypes.LINEAR:
        return model
    one_each = np.arange(total + 1, dtype=np.int64)
    if len(functions.alpha) == total and (functions.starts == one_each).all():
        return model
    return replace(
        model,
        vectors=_core.sum_vectors(model.vectors, functions),
        functions=Functions(
            functions.rho, one_each, one_each[:-1].astype(np.int32), np.ones(total)
        ),
        uncompressed_vectors=model.vectors,
        uncompressed_functions=functions,
    )
