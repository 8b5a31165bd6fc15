"""Noticing a gamma that blinds the kernel: to it no two samples are alike, or all are."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from . import _core
from .constants import KernelTypes, Types
from .errors import error
from .model import Model
from .training_set import Prepared

_BY_DISTANCE = frozenset({KernelTypes.RBF, KernelTypes.CHI2})
_USES_GAMMA = _BY_DISTANCE | {KernelTypes.POLY, KernelTypes.SIGMOID}
_PROBES = 32
_FAINT = 0.01  # A kernel value, or a difference between two, that hardly moves a decision.
_ROUNDING = 1e-5  # Relative differences this small keep only two digits in float32.
_FLAT = 0.05  # Decisions that vary by this share of what the responses do say nothing.


def diagnosis(model: Model, data: Prepared) -> str | None:
    """Say what is wrong with gamma and how to cure it, or return None if nothing is.

    A few kernel values clear the ordinary model, so that the check costs a small one little.
    """
    try:
        return _diagnosis(model, data)
    except error:  # The kernel is undefined on a pair of samples that training never needed.
        return None


def _diagnosis(model: Model, data: Prepared) -> str | None:
    parameters, vectors = model.parameters, model.vectors
    if parameters.kernel_type not in _USES_GAMMA or len(vectors) < 2:
        return None
    first, second = _core.kernel_matrix(parameters, vectors[:2], vectors[:_PROBES]).tolist()
    own, other = first[:2]
    nearest = min(max(first[1:]), max(second[:1] + second[2:]))
    if parameters.kernel_type in _BY_DISTANCE and nearest < _FAINT:
        if not _isolates(model, data):
            return None
        fault = "no two samples are alike, so the model only memorises its training samples"
    elif abs(own - other) < _FAINT and _is_constant(model, data):
        fault = "all samples are alike, so the model can hardly tell them apart"
    else:
        return None

    if (better := _suitable_gamma(parameters.kernel_type, data.samples)) is None:
        return None
    if 0.1 < better / parameters.gamma < 10:  # Then the cause is not gamma.
        return None
    return (
        f"gamma = {parameters.gamma:g} is too {'large' if parameters.gamma > better else 'small'} "
        f"for these features: to the {KernelTypes(parameters.kernel_type).name} kernel {fault}; "
        f"try setGamma({better:.2g}), or scale the features"
    )


def _probes(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    return samples[:: -(-len(samples) // _PROBES)]


def _isolates(model: Model, data: Prepared) -> bool:
    """Whether the typical sample is out of reach of even its nearest neighbour."""
    # Isolated samples become support vectors, unless nu or a short run limits their number. Past a
    # hundred of them, the training has cost far more than looking will.
    share = model.parameters.nu / 2 if model.parameters.svm_type == Types.NU_SVR else 0.5
    if len(model.vectors) < min(share * len(data.samples), 100):
        return False
    kernel = _core.kernel_matrix(model.parameters, _probes(data.samples), data.samples)
    neighbours = np.count_nonzero(kernel >= _FAINT, axis=1) - 1
    return bool(2 * np.count_nonzero(neighbours) < len(neighbours))


def _is_constant(model: Model, data: Prepared) -> bool:
    """Whether the kernel hardly varies, and no large C has made up for it."""
    probes = np.concatenate((_probes(model.vectors), _probes(data.samples)))
    kernel = _core.kernel_matrix(model.parameters, probes, probes)
    spread = np.ptp(kernel)
    if spread <= _ROUNDING * np.abs(kernel).max():
        return True
    if spread >= _FAINT or (data.targets is None and data.classes is None):
        return False
    predictor = _core.Predictor()
    predictor._model = model
    swing = np.ptp(predictor._decide(probes), axis=0).max()
    return bool(swing < _FLAT * (2 if data.targets is None else np.ptp(data.targets)))


def _suitable_gamma(kernel_type: int, samples: NDArray[np.float32]) -> float | None:
    """The gamma that brings the kernel's argument to about 1, or None if the samples are equal."""
    x = _probes(samples).astype(np.float64)
    mean = x.mean(axis=0)
    squares = np.square(x - mean)
    if not squares.any():
        return None
    if kernel_type == KernelTypes.CHI2:
        squares = np.divide(squares, np.abs(mean), out=np.zeros_like(x), where=mean != 0)
    elif kernel_type != KernelTypes.RBF:
        squares = np.square(x)
    return float(len(x) / squares.sum()) if squares.any() else None
