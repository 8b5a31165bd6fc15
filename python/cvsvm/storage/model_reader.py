"""From a tree, in the layout of any OpenCV since 2.4, to a model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compression import compressed
from ..constants import DEFAULT_CRITERIA, KernelTypes, TermCriteria, Types
from ..model import Functions, Model
from ..parameters import Parameters
from .consistency import check_model
from .fields import Fields
from .matrices import read_matrix
from .model_writer import EXTRAS_KEY, EXTRAS_VERSION, NON_FINITE
from .tree import Node, Run, describe, invalid, items_of, numbers_of

_TYPES = dict(Types.__members__)
_NAMED = {word: float(value) for value, word in NON_FINITE.items()}
_KERNELS = {name: value for name, value in KernelTypes.__members__.items() if name != "CUSTOM"}


def find_model(roots: list[Node], name: str | None) -> Fields:
    """The top-level node called `name`; with no name, the first model at or just below the top."""
    maps = [root for root in roots if isinstance(root, Mapping)]
    for node in _candidates(maps, name):
        if isinstance(node, Mapping) and ("svmType" in node or "svm_type" in node):
            return Fields(node)
    keys = [key for root in maps for key in root]
    wanted = f"no SVM named {name!r}" if name else "no SVM (no node has an svmType)"
    listed = ", ".join(map(describe, keys[:8])) + (", ..." if len(keys) > 8 else "")
    raise invalid(f"found {wanted}; the top level holds {listed or 'no keys'}")


def _candidates(maps: list[Mapping[str, Node]], name: str | None) -> Iterator[Node]:
    for root in maps:
        if name:
            yield root.get(name)
        else:
            yield root
            yield from root.values()


def read_fields(fields: Fields, legacy_sigmoid: bool) -> Model:
    """Build and check the model that `fields` describes."""
    parameters = _parameters(fields)
    vectors = _vectors(fields, "support_vectors", "sv_total")
    labels = _labels(fields) if parameters.has_classes else None
    functions = _functions(fields, "decision_functions", len(vectors), labels is not None)

    is_from_2_4 = "svmType" not in fields and "format" not in fields
    if parameters.kernel_type == KernelTypes.SIGMOID and (is_from_2_4 or legacy_sigmoid):
        # The kernel was -tanh. With the sign in the coefficients, any later reader is right too.
        functions = replace(functions, alpha=-functions.alpha)

    model = Model(parameters, vectors, functions, labels, **_optional_parts(fields))
    check_model(model)
    if "optimize_linear" in fields and fields.real("optimize_linear"):
        return compressed(model) if model.uncompressed_vectors is None else model
    return model


def _parameters(fields: Fields) -> Parameters:
    kernel = fields.map("kernel")
    parameters = Parameters(
        svm_type=_constant(fields, "svmType" if "svmType" in fields else "svm_type", _TYPES),
        kernel_type=_constant(kernel, "type", _KERNELS),
        criteria=_criteria(fields),
    )
    values: dict[str, Any] = {name: kernel.real(name) for name in parameters.kernel_fields}
    values |= {name: fields.real(name) for name in parameters.type_fields}
    if "class_weights" in fields:
        values["class_weights"] = read_matrix(fields.map("class_weights"))
    return parameters.but(**values).checked()


def _constant(fields: Fields, key: str, choices: Mapping[str, int]) -> int:
    name = fields.node(key)
    value = choices.get(name.strip().upper()) if isinstance(name, str) else None
    if value is None:
        raise invalid(
            f"{fields.place(key)} must be one of {', '.join(choices)}, but is {describe(name)}"
        )
    return int(value)


def _criteria(fields: Fields) -> TermCriteria:
    if "term_criteria" not in fields:
        return DEFAULT_CRITERIA
    limits = fields.map("term_criteria")
    count = limits.count("iterations") if "iterations" in limits else 0
    epsilon = limits.real("epsilon") if "epsilon" in limits else 0.0
    flags = TermCriteria.COUNT * (count > 0) | TermCriteria.EPS * (epsilon > 0)
    return TermCriteria(flags, count, epsilon)


def _integers(fields: Fields, key: str) -> NDArray[np.int32]:
    """A matrix of any shape, as a vector."""
    values = read_matrix(fields.map(key)).reshape(-1)
    return numbers_of(Run(values), np.int32, fields.place(key))


def _labels(fields: Fields) -> NDArray[np.int32]:
    labels, count = _integers(fields, "class_labels"), fields.count("class_count")
    if len(labels) != count:
        raise invalid(f"class_labels has {len(labels)} items, but class_count is {count}")
    return labels


def _vectors(fields: Fields, key: str, counted_by: str) -> NDArray[np.float32]:
    rows, width = fields.items(key, counted_by), fields.count("var_count")
    arrays = [
        row.values if isinstance(row, Run) else numbers_of(row, np.float32, f"{key}[{i}]")
        for i, row in enumerate(rows)
    ]
    for i, length in enumerate(map(len, arrays)):
        if length != width:
            raise invalid(f"{key}[{i}] has {length} items, but var_count is {width}")
    with np.errstate(over="ignore", invalid="ignore"):
        return np.array(arrays, np.float32).reshape(len(arrays), width)


def _functions(fields: Fields, key: str, vector_count: int, needs_index: bool) -> Functions:
    rho, alpha, index = [], [], []
    for q, node in enumerate(fields.items(key)):
        function = Fields(node, f"{fields.place(key)}[{q}]")
        rho.append(function.real("rho"))
        alpha.append(function.numbers("alpha", np.float64, "sv_count"))
        index.append(_index(function, vector_count, needs_index))
    if not rho:
        raise invalid(f"{fields.place(key)} is empty")
    starts = np.cumsum([0, *map(len, alpha)], dtype=np.int64)
    indices = numbers_of(Run(np.concatenate(index)), np.int32, f"{fields.place(key)}: each index")
    return Functions(np.array(rho), starts, indices, np.concatenate(alpha))


def _index(function: Fields, vector_count: int, needs_index: bool) -> NDArray[np.float64]:
    if "index" in function:
        return function.numbers("index", np.float64, "sv_count")
    if needs_index and vector_count > 1:
        raise invalid(
            f"{function.place('index')} is missing, so the coefficients cannot be matched to the "
            "support vectors; the file is cut off, or OpenCV 3.0 or 3.1 left it out and the model "
            "must be trained again"
        )
    if (count := function.count("sv_count")) != vector_count:
        raise invalid(f"{function.place('sv_count')} is {count}, but sv_total is {vector_count}")
    return np.arange(vector_count, dtype=np.float64)


def _optional_parts(fields: Fields) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    if "var_idx" in fields:
        parts.update(var_idx=_integers(fields, "var_idx"), var_all=fields.count("var_all"))
    if "uncompressed_support_vectors" in fields:
        vectors = _vectors(fields, "uncompressed_support_vectors", "uncompressed_sv_total")
        parts["uncompressed_vectors"] = vectors if len(vectors) else None
    if EXTRAS_KEY not in fields:
        return parts

    extras = fields.map(EXTRAS_KEY)
    if (version := extras.count("version")) > EXTRAS_VERSION:
        raise invalid(f"{extras.place('version')} is {version}; this file needs a newer cvsvm")
    if "support_indices" in extras:
        parts["support_indices"] = extras.numbers("support_indices", np.int32)
    if "uncompressed_decision_functions" in extras:
        count = fields.count("uncompressed_sv_total")
        parts["uncompressed_functions"] = _functions(
            extras, "uncompressed_decision_functions", count, needs_index=True
        )
    for key in ("calibration", "report"):
        if key in extras:
            parts[key] = _table(extras, key)
    return parts


def _table(fields: Fields, key: str) -> NDArray[np.float64]:
    """A list of rows of equal length. A number that is not finite is spelled as a string."""
    place = fields.place(key)
    rows = []
    for row in fields.items(key):
        if not isinstance(row, Run):
            row = [_NAMED.get(x, x) if isinstance(x, str) else x for x in items_of(row)]
        rows.append(numbers_of(row, np.float64, place))
    if len({len(row) for row in rows}) != 1:
        raise invalid(f"{place} must have rows of one length")
    return np.array(rows)
