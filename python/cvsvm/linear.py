"""The hyperplanes of a LINEAR model."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .constants import KernelTypes
from .errors import ASSERTION, error
from .model import Model


def hyperplanes(model: Model) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return `(weights, bias)`, a row and a number for each function, for whole samples."""
    if model.parameters.kernel_type != KernelTypes.LINEAR:
        kernel = KernelTypes(model.parameters.kernel_type).name
        raise error(f"only a LINEAR model has weights, but the kernel is {kernel}", ASSERTION)
    functions = model.functions
    weights = np.zeros((len(functions), model.var_all or model.var_count))
    used = slice(None) if model.var_idx is None else model.var_idx
    for q, row in enumerate(weights):
        entries = functions.entries(q)
        row[used] = functions.alpha[entries] @ model.vectors[functions.index[entries]]
    return weights, -functions.rho


def hog_detector(model: Model, positive: float, negative: float | None) -> NDArray[np.float32]:
    """Return the weights and then the bias of a score that is above zero for `positive`."""
    weights, bias = hyperplanes(model)
    if len(weights) > 1:
        raise error("a HOG detector tells two classes apart, but the model has more", ASSERTION)
    detector = np.append(weights, bias)

    if model.parameters.is_classifier:
        labels = [1, 0] if model.class_labels is None else model.class_labels.tolist()
        for name, label in (("positiveLabel", positive), ("negativeLabel", negative)):
            if label is not None and label not in labels:
                raise error(f"{name} is {label:g}, but the labels are {labels[0]} and {labels[1]}")
        is_upright = positive == labels[0]
    else:
        negative = -positive if negative is None else negative
        detector[-1] -= (positive + negative) / 2
        is_upright = positive > negative
    if positive == negative or not np.isfinite(detector[-1]):
        raise error("positiveLabel and negativeLabel must be finite and differ")
    return (detector if is_upright else -detector).astype(np.float32)
