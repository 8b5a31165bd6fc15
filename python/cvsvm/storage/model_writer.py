"""From a model to the fields that OpenCV 4.14 writes, and ours beside them."""

from __future__ import annotations

import math
from contextlib import nullcontext
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..constants import KernelTypes, TermCriteria, Types
from ..errors import error
from ..model import Functions, Model
from ..parameters import Parameters
from .tree import Format
from .writer import FLOW, MAP, SEQ, Record, Writer

DEFAULT_NAME = "opencv_ml_svm"
EXTRAS_KEY = "cvsvm"
EXTRAS_VERSION = 1  # Raised only for a change that an older reader must not ignore.
# How our tables spell what is not finite, because `.Nan` would make a JSON file invalid.
NON_FINITE = {"nan": "nan", "inf": "inf", "-inf": "minus_inf"}


def write_fields(model: Model, out: Writer, name: str | None) -> None:
    """Write a model as the map `name`, or with no name into the map that is open."""
    parameters = model.parameters
    if parameters.kernel_type == KernelTypes.CUSTOM:
        raise error("a model file cannot hold a custom kernel; store this model with pickle")

    with out.nested(name, MAP) if name else nullcontext():
        _parameters(parameters, out)
        _variables_and_classes(model, out)
        # The required fields come last, so that YAML that is cut off cannot pass for whole.
        _extras(model, out)
        _vectors(model.vectors, out, "")
        if model.uncompressed_vectors is not None:
            _vectors(model.uncompressed_vectors, out, "uncompressed_")
        functions = model.functions if parameters.has_classes else _in_vector_order(model)
        _functions(functions, out, "decision_functions", with_index=parameters.has_classes)


def _parameters(parameters: Parameters, out: Writer) -> None:
    out.scalar("format", 3)
    out.scalar("svmType", Types(parameters.svm_type).name)
    with out.nested("kernel", MAP):
        out.scalar("type", KernelTypes(parameters.kernel_type).name)
        for name in parameters.kernel_fields:
            out.scalar(name, float(getattr(parameters, name)))
    for name in parameters.type_fields:
        out.scalar(name, float(getattr(parameters, name)))

    flags, count, epsilon = parameters.criteria
    with out.nested("term_criteria", MAP | FLOW):
        if flags & TermCriteria.EPS:
            out.scalar("epsilon", float(epsilon))
        if flags & TermCriteria.COUNT:
            out.scalar("iterations", int(count))
        elif not flags & TermCriteria.EPS and out.format == Format.XML:
            out.scalar("iterations", 0)  # Means no limit; OpenCV cannot load an empty element.


def _variables_and_classes(model: Model, out: Writer) -> None:
    if model.var_all is not None:
        out.scalar("var_all", int(model.var_all))
    out.scalar("var_count", model.var_count)
    if model.class_labels is not None:
        out.scalar("class_count", len(model.class_labels))
        out.matrix("class_labels", model.class_labels)
    elif model.parameters.is_classifier:
        out.scalar("class_count", 1)
    if model.parameters.class_weights is not None:
        out.matrix("class_weights", model.parameters.class_weights)
    if model.var_idx is not None:
        out.matrix("var_idx", model.var_idx.reshape(1, -1))


def _vectors(vectors: NDArray[np.float32], out: Writer, prefix: str) -> None:
    out.scalar(f"{prefix}sv_total", len(vectors))
    out.rows(f"{prefix}support_vectors", vectors)


def _functions(functions: Functions, out: Writer, key: str, *, with_index: bool) -> None:
    records: list[Record] = []
    spans = pairwise(functions.starts.tolist())
    for rho, (start, end) in zip(functions.rho.tolist(), spans, strict=True):
        record = {"sv_count": end - start, "rho": rho, "alpha": functions.alpha[start:end]}
        records.append({**record, "index": functions.index[start:end]} if with_index else record)
    out.records(key, records)


def _in_vector_order(model: Model) -> Functions:
    """The single function with one coefficient for each vector, as a file with no index implies."""
    count, functions = len(model.vectors), model.functions
    alpha = np.zeros(count)
    np.add.at(alpha, functions.index, functions.alpha)
    return Functions(functions.rho, np.array([0, count]), np.arange(count, dtype=np.int32), alpha)


def _extras(model: Model, out: Writer) -> None:
    rows, functions = model.support_indices, model.uncompressed_functions
    if all(part is None for part in (rows, functions, model.calibration, model.report)):
        return
    with out.nested(EXTRAS_KEY, MAP):
        out.scalar("version", EXTRAS_VERSION)
        if rows is not None:
            out.numbers("support_indices", rows)
        if functions is not None:
            _functions(functions, out, "uncompressed_decision_functions", with_index=True)
        for key, table in (("calibration", model.calibration), ("report", model.report)):
            if table is not None:
                _table(table, out, key)


def _table(table: NDArray[np.float64], out: Writer, key: str) -> None:
    if np.isfinite(table).all():
        out.rows(key, table)
        return
    with out.nested(key, SEQ):
        for row in table.tolist():
            with out.nested("", SEQ | FLOW):
                for value in row:
                    out.scalar("", value if math.isfinite(value) else NON_FINITE[str(value)])
