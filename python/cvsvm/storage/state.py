"""What a pickle holds: builtins and NumPy arrays only, so that it names no class of ours."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..constants import INT_MAX, Solvers, TermCriteria
from ..model import Functions, Model
from ..parameters import Parameters
from .consistency import check_model
from .documents import naming
from .tree import invalid

STATE_VERSION = 1

_T = TypeVar("_T")
_Layout = dict[str, tuple[type[np.generic], int]]  # The dtype and rank of each array.

_INTEGERS = ("svm_type", "kernel_type")
_REALS = ("gamma", "coef0", "degree", "C", "nu", "p")
_FUNCTION_ARRAYS: _Layout = {
    "rho": (np.float64, 1),
    "starts": (np.int64, 1),
    "index": (np.int32, 1),
    "alpha": (np.float64, 1),
}
_OPTIONAL_ARRAYS: _Layout = {
    "class_labels": (np.int32, 1),
    "uncompressed_vectors": (np.float32, 2),
    "support_indices": (np.int32, 1),
    "var_idx": (np.int32, 1),
    "calibration": (np.float64, 2),
    "report": (np.float64, 2),
}


def to_state(parameters: Parameters, solver: int, model: Model | None) -> dict[str, Any]:
    """The exact state of an SVM. `parameters` are as last set, and may differ from the model's."""
    return {
        "version": STATE_VERSION,
        "parameters": _parameters_state(parameters),
        "solver": int(solver),
        "model": None if model is None else _model_state(model),
    }


def from_state(state: Any) -> tuple[Parameters, int, Model | None]:
    """The inverse of `to_state`, which checks a model as a file's is checked."""
    with naming("the pickled SVM"):
        if not isinstance(state, dict):
            raise invalid(f"the state must be a dict, but is a {type(state).__name__}")
        version = _integer(state, "version")
        if not 1 <= version <= STATE_VERSION:
            raise invalid(f"its version is {version}; it needs a newer cvsvm")
        solver = _integer(state, "solver")
        if solver not in list(Solvers):
            raise invalid(f"the solver {solver} is unknown")
        model = None if _is_none(state, "model") else _model(_field(state, "model", dict))
        return _parameters(_field(state, "parameters", dict)), solver, model


def _parameters_state(parameters: Parameters) -> dict[str, Any]:
    flags, count, epsilon = parameters.criteria
    weights = parameters.class_weights
    return {
        **{name: int(getattr(parameters, name)) for name in _INTEGERS},
        **{name: float(getattr(parameters, name)) for name in _REALS},
        "class_weights": None if weights is None else np.array(weights),
        "criteria": {"type": int(flags), "max_count": int(count), "epsilon": float(epsilon)},
        "custom_kernel": parameters.custom_kernel,
    }


def _functions_state(functions: Functions | None) -> dict[str, Any] | None:
    if functions is None:
        return None
    return {name: getattr(functions, name) for name in _FUNCTION_ARRAYS}


def _model_state(model: Model) -> dict[str, Any]:
    return {
        "parameters": _parameters_state(model.parameters),
        "vectors": model.vectors,
        "functions": _functions_state(model.functions),
        "uncompressed_functions": _functions_state(model.uncompressed_functions),
        "var_all": None if model.var_all is None else int(model.var_all),
        **{name: getattr(model, name) for name in _OPTIONAL_ARRAYS},
    }


def _parameters(state: dict[str, Any]) -> Parameters:
    values: dict[str, Any] = {name: _integer(state, name) for name in _INTEGERS}
    values |= {name: _field(state, name, float) for name in _REALS}
    if not _is_none(state, "class_weights"):
        values["class_weights"] = weights = _field(state, "class_weights", np.ndarray)
        if weights.dtype.kind not in "biuf":
            raise invalid(f"class_weights must hold numbers, but holds {weights.dtype}")
    if not _is_none(state, "custom_kernel"):
        values["custom_kernel"] = kernel = state["custom_kernel"]
        if not callable(kernel):
            raise invalid("custom_kernel is not callable")
    limits = _field(state, "criteria", dict)
    criteria = TermCriteria(
        _integer(limits, "type"), _integer(limits, "max_count"), _field(limits, "epsilon", float)
    )
    return Parameters(criteria=criteria, **values)


def _functions(state: dict[str, Any], name: str) -> Functions:
    arrays = _field(state, name, dict)
    return Functions(**{key: _array(arrays, key, *form) for key, form in _FUNCTION_ARRAYS.items()})


def _model(state: dict[str, Any]) -> Model:
    parts: dict[str, Any] = {
        name: _array(state, name, *form)
        for name, form in _OPTIONAL_ARRAYS.items()
        if not _is_none(state, name)
    }
    if not _is_none(state, "uncompressed_functions"):
        parts["uncompressed_functions"] = _functions(state, "uncompressed_functions")
    if not _is_none(state, "var_all"):
        parts["var_all"] = _integer(state, "var_all")
    parameters = _parameters(_field(state, "parameters", dict)).checked()
    vectors = _array(state, "vectors", np.float32, 2)
    return check_model(Model(parameters, vectors, _functions(state, "functions"), **parts))


def _field(state: dict[str, Any], name: str, kind: type[_T]) -> _T:
    if name not in state:
        raise invalid(f"{name} is missing")
    value = state[name]
    if not isinstance(value, kind):
        raise invalid(f"{name} must be of type {kind.__name__}, but is {type(value).__name__}")
    return value


def _is_none(state: dict[str, Any], name: str) -> bool:
    return _field(state, name, object) is None


def _integer(state: dict[str, Any], name: str) -> int:
    value = _field(state, name, int)
    if not -INT_MAX - 1 <= value <= INT_MAX:
        raise invalid(f"{name} does not fit in 32 bits")
    return int(value)


def _array(state: dict[str, Any], name: str, dtype: type[np.generic], rank: int) -> NDArray[Any]:
    """An array that the engine can use as it is, also if a big-endian machine pickled it."""
    array = _field(state, name, np.ndarray)
    if array.ndim != rank or not np.can_cast(array.dtype, dtype, "equiv"):
        raise invalid(
            f"{name} must be a {rank}-D array of {np.dtype(dtype)}, "
            f"but is a {array.ndim}-D array of {array.dtype}"
        )
    return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])
