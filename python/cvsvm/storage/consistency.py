"""The checks that every model from outside passes, since the engine trusts what it is given."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..constants import INT_MAX, KernelTypes
from ..model import ENDINGS, REPORT_COLUMNS, Functions, Model
from .tree import invalid


def check_model(model: Model) -> Model:
    """Return a model whose arrays have the right dtypes and ranks if they agree with each other."""
    count = _function_count(model)
    _check_vectors(model.vectors, "support_vectors")
    _check_functions(model.functions, count, len(model.vectors), "decision_functions")
    _check_solution(model, count)
    _check_selection(model)

    if model.calibration is not None:
        _check_shape(model.calibration, count, 2, "calibration")
        _check_finite(model.calibration, "calibration")
    if model.report is not None:
        _check_report(model.report, count)
    return model


def _check_shape(table: NDArray[np.float64], count: int, width: int, place: str) -> None:
    if len(table) != count:
        raise invalid(f"{place} has {len(table)} rows for {count} decision functions")
    if table.shape[1] != width:
        raise invalid(f"{place} must have {width} columns, but has {table.shape[1]}")


def _check_report(table: NDArray[np.float64], count: int) -> None:
    _check_shape(table, count, len(REPORT_COLUMNS), "report")
    columns = dict(zip(REPORT_COLUMNS, table.T, strict=True))
    if not (known := np.isin(columns["ending"], range(len(ENDINGS)))).all():
        raise invalid(f"report[{known.argmin()}] has an unknown ending")
    _check_finite(np.column_stack([columns[n] for n in ("steps", "free", "bounded")]), "report")


def _function_count(model: Model) -> int:
    labels = model.class_labels
    if not model.parameters.has_classes:
        if labels is not None:
            raise invalid("only C_SVC and NU_SVC can have class_labels")
        return 1
    if labels is None or len(labels) < 2:
        raise invalid("class_labels must name at least two classes")
    if len(set(labels.tolist())) < len(labels):
        raise invalid("class_labels names a class twice")
    return len(labels) * (len(labels) - 1) // 2


def _check_finite(values: NDArray[Any], place: str) -> None:
    # NaN spreads to both extremes, which need no temporary array.
    if values.size and not (np.isfinite(values.min()) and np.isfinite(values.max())):
        row = np.argwhere(~np.isfinite(values))[0, 0]
        raise invalid(f"{place}[{row}] holds a number that is not finite as {values.dtype}")


def _check_vectors(vectors: NDArray[np.float32], place: str) -> None:
    if vectors.size == 0:
        raise invalid(f"{place} is empty")
    _check_finite(vectors, place)


def _check_functions(functions: Functions, count: int, vector_count: int, place: str) -> None:
    starts, index = functions.starts, functions.index
    if len(functions) != count:
        raise invalid(f"{place} has {len(functions)} items, but the model needs {count}")
    if not (
        len(starts) == count + 1
        and starts[0] == 0
        and starts[-1] == len(index) == len(functions.alpha)
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise invalid(f"the lengths of alpha and index in {place} disagree")

    def owner(is_faulty: NDArray[np.bool_]) -> str:
        return f"{place}[{np.searchsorted(starts, is_faulty.argmax(), 'right') - 1}]"

    if (outside := (index < 0) | (index >= vector_count)).any():
        raise invalid(
            f"{owner(outside)}.index holds {index[outside][0]}, "
            f"but there are {vector_count} support vectors"
        )
    if (unusable := ~np.isfinite(functions.alpha)).any():
        raise invalid(f"{owner(unusable)}.alpha holds a number that is not finite")
    if (unusable := ~np.isfinite(functions.rho)).any():
        raise invalid(f"{place}[{unusable.argmax()}].rho is not finite")


def _check_solution(model: Model, count: int) -> None:
    """Check what is kept of the training run: the uncompressed model and the training rows."""
    vectors = model.support_vectors
    if model.uncompressed_vectors is None:
        if model.uncompressed_functions is not None:
            raise invalid("uncompressed_support_vectors is missing")
    else:
        if model.parameters.kernel_type != KernelTypes.LINEAR:
            raise invalid("only a LINEAR model can have uncompressed_support_vectors")
        _check_vectors(vectors, "uncompressed_support_vectors")
        if vectors.shape[1] != model.var_count:
            raise invalid("uncompressed_support_vectors and support_vectors differ in width")
    if (functions := model.uncompressed_functions) is not None:
        _check_functions(functions, count, len(vectors), "uncompressed_decision_functions")

    rows = model.support_indices
    if rows is not None and (len(rows) != len(vectors) or rows.min() < 0):
        raise invalid(f"support_indices must hold a row for each of {len(vectors)} support vectors")


def _check_selection(model: Model) -> None:
    selected, total = model.var_idx, model.var_all
    if selected is None and total is None:
        return
    if selected is None or total is None:
        raise invalid("var_idx and var_all must come together")
    if len(selected) != model.var_count:
        raise invalid(f"var_idx has {len(selected)} items, but var_count is {model.var_count}")
    is_ascending = (selected[:-1] < selected[1:]).all()
    if not (is_ascending and 0 <= int(selected[0]) <= int(selected[-1]) < total <= INT_MAX):
        raise invalid(f"var_idx must be ascending, from 0 to below var_all, which is {total}")
