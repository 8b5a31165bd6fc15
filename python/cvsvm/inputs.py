"""The rules for what users pass in: any real array-like works, and nothing is silently misread.

An argument of the wrong kind is a TypeError. A wrong shape or value is a `cvsvm.error` that says
where it is. Arguments that already have the engine's form are passed on without a copy.
"""

from __future__ import annotations

import numbers
import operator
from contextlib import nullcontext
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .constants import INT_MAX, SampleTypes, TermCriteria
from .errors import ASSERTION, BAD_ARGUMENT, OUT_OF_RANGE, error
from .model import Model

_REAL_KINDS = "biuf"
_REAL_OBJECTS = (numbers.Real, Decimal, np.bool_)
_BOOLS = (bool, np.bool_)
_FLOAT32 = np.dtype(np.float32)
_INT32 = np.dtype(np.int32)


def as_samples(
    samples: object, layout: int = SampleTypes.ROW_SAMPLE, name: str = "samples"
) -> NDArray[np.float32]:
    """Return training samples as a finite, C-contiguous float32 matrix with one in each row."""
    return select_samples(as_matrix(samples, layout, name), layout, name)


def as_queries(samples: object, model: Model) -> NDArray[np.float32]:
    """Return samples to predict on, with the features that `model` uses. There may be none.

    A vector is one sample, unless the model has a single feature. A model trained on some of the
    features takes either whole rows or only those features.
    """
    array = _without_channel_axis(as_real_array(samples, "samples"))
    widths = (model.var_count,) if model.var_all is None else (model.var_count, model.var_all)
    if array.ndim == 1:
        if array.size == 0:
            array = array.reshape(0, model.var_count)
        else:
            array = array[:, None] if widths[-1] == 1 else array[None, :]
    _require_matrix(array, "samples")
    if array.shape[1] not in widths:
        wanted = " of ".join(map(str, widths))
        raise error(
            f"samples has {array.shape[1]} columns, but the model was trained on {wanted} features",
            ASSERTION,
        )
    is_reduced = array.shape[1] == model.var_count
    return select_samples(array, features=None if is_reduced else model.var_idx)


def as_matrix(samples: object, layout: int, name: str = "samples") -> NDArray[Any]:
    """Return samples as a non-empty matrix, still in `layout` and in their own dtype.

    A vector is that many samples of one feature.
    """
    by_column = as_layout(layout) == SampleTypes.COL_SAMPLE
    array = _without_channel_axis(as_real_array(samples, name))
    if array.ndim == 1:
        array = array[None, :] if by_column else array[:, None]
    _require_matrix(array, name)
    if array.size == 0:
        raise error(f"{name} is empty: its shape is {array.shape}", ASSERTION)
    return array


def select_samples(
    matrix: NDArray[Any],
    layout: int = SampleTypes.ROW_SAMPLE,
    name: str = "samples",
    rows: NDArray[np.int32] | None = None,
    features: NDArray[np.int32] | None = None,
) -> NDArray[np.float32]:
    """Return some samples and features of a matrix in the form of `as_samples`.

    Only the values selected need be finite. An error gives the place in `matrix`.
    """
    by_column = layout == SampleTypes.COL_SAMPLE
    chosen = take(matrix.T if by_column else matrix, rows, features)
    result = _to_float32(chosen)
    if (bad := _core.first_non_finite(result)) >= 0:
        sample, feature = divmod(bad, result.shape[1])
        sample = sample if rows is None else int(rows[sample])
        feature = feature if features is None else int(features[feature])
        row, column = (feature, sample) if by_column else (sample, feature)
        raise _not_finite(name, matrix[row, column], f"row {row}, column {column}")
    return result


def take(
    matrix: NDArray[Any], rows: NDArray[np.int32] | None, columns: NDArray[np.int32] | None = None
) -> NDArray[Any]:
    """Return the given rows and columns of a matrix. None stands for all of them."""
    if rows is None:
        return matrix if columns is None else matrix[:, columns]
    return matrix[rows] if columns is None else matrix[np.ix_(rows, columns)]


def as_labels(responses: object, count: int, name: str = "responses") -> NDArray[np.int32]:
    """Return `count` class labels as int32. Floats must be whole, and nothing wraps around."""
    vector = as_vector(responses, count, name)
    if vector.dtype == _INT32:
        return np.ascontiguousarray(vector)
    with np.errstate(invalid="ignore") if vector.dtype.kind == "f" else nullcontext():
        labels = vector.astype(np.int32)
    changed = labels != vector
    if np.count_nonzero(changed):
        at = int(changed.argmax())
        raise error(
            f"{name} holds {vector[at]!s} at index {at}, "
            "but a class label must be a whole number that fits in int32"
        )
    return labels


def as_targets(responses: object, count: int, name: str = "responses") -> NDArray[np.float32]:
    """Return `count` finite regression targets as float32."""
    vector = as_vector(responses, count, name)
    targets = _to_float32(vector)
    if (bad := _core.first_non_finite(targets)) >= 0:
        raise _not_finite(name, vector[bad], f"index {bad}")
    return targets


def as_weights(weights: object, count: int, name: str = "sampleWeights") -> NDArray[np.float64]:
    """Return `count` finite, non-negative weights as float64."""
    vector = np.ascontiguousarray(as_vector(weights, count, name, BAD_ARGUMENT), np.float64)
    valid = (vector >= 0) & (vector < np.inf)
    if not valid.all():
        at = int(valid.argmin())
        raise error(
            f"{name} holds {vector[at]} at index {at}, but a weight must be finite and not negative"
        )
    return vector


def as_indices(selection: object, count: int, name: str) -> NDArray[np.int32]:
    """Return the positions among `count` that a list of indices, or a bool or uint8 mask, picks."""
    vector = as_vector(selection, None, name)
    if vector.dtype in (np.bool_, np.uint8):
        vector = np.flatnonzero(as_vector(vector, count, f"the mask {name}"))
    if vector.size == 0:
        raise error(f"{name} selects nothing; pass None to select everything", ASSERTION)
    if vector.dtype.kind == "f":
        raise TypeError(f"{name} must hold integer indices or be a mask, not {vector.dtype}")
    outside = (vector < 0) | (vector >= count)
    if outside.any():
        raise error(
            f"{name} holds the index {vector[outside][0]}, outside 0 to {count - 1}", ASSERTION
        )
    return vector.astype(np.int32)


def as_vector(values: object, count: int | None, name: str, code: int = ASSERTION) -> NDArray[Any]:
    """Return a row, a column or a flat vector as a flat one, of `count` values if that is given."""
    if values is None:
        raise error(f"{name} is needed, but is None", BAD_ARGUMENT)
    array = as_real_array(values, name)
    if array.ndim != 1:
        if array.size not in array.shape:
            raise error(f"{name} must be a vector, but has the shape {array.shape}", code)
        array = array.reshape(-1)
    if count is not None and len(array) != count:
        raise error(f"{name} must have {count} entries, but has {len(array)}", code)
    return array


def as_real_array(values: object, name: str) -> NDArray[Any]:
    """Return any array-like of real numbers as a plain array of bools, integers or floats."""
    if type(values) is np.ndarray and values.dtype.kind in _REAL_KINDS:
        return values
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is sparse; pass {name}.toarray()")
    if type(values).__name__ == "UMat":
        values = values.get()  # type: ignore[attr-defined]
    parts = values if isinstance(values, list | tuple) else (values,)
    if any(map(np.ma.is_masked, parts)):  # Converting would expose what lies under the mask.
        raise error(f"{name} has masked values; fill them in or drop them")
    try:
        array = np.asarray(values)
    except ValueError as cause:
        raise error(f"{name} is not rectangular: its rows differ in length", ASSERTION) from cause
    if array.dtype.kind in _REAL_KINDS:
        return array
    if array.dtype != object:
        found = "text" if array.dtype.kind in "SUT" else array.dtype
        raise TypeError(f"{name} must hold real numbers, not {found}")
    if array.ndim == 1 and all(map(_is_real_row, array)):
        return as_real_array(array.tolist(), name)  # Such as a pandas column of feature vectors.
    for at, item in enumerate(array.flat):
        if isinstance(item, _REAL_OBJECTS):
            continue
        if type(item).__name__ == "NAType":
            place = [int(i) for i in np.unravel_index(at, array.shape)]
            raise error(f"{name} lacks the value at {place}; fill it in or drop it")
        raise TypeError(f"{name} must hold real numbers, not {type(item).__name__}")
    try:
        return array.astype(np.float64)
    except OverflowError as cause:
        raise error(f"{name} holds a number that is too large for float32") from cause


def as_float(value: object, name: str) -> float:
    """Return a real number as a float. As in cv2, a bool is not one."""
    if type(value) is float:
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    return float(value)


def as_int(value: Any, name: str) -> int:
    """Return an integer that fits in int32. As in cv2, neither a bool nor 1e3 is one."""
    if isinstance(value, _BOOLS) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    number = operator.index(value)
    if not -INT_MAX - 1 <= number <= INT_MAX:
        raise error(f"{name} must fit in int32, but is {number}", OUT_OF_RANGE)
    return number


def as_flag(value: object, name: str) -> bool:
    """Return a bool or an integer as a bool."""
    if not isinstance(value, numbers.Integral | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def as_layout(layout: object) -> int:
    """Return ROW_SAMPLE or COL_SAMPLE."""
    number = layout if type(layout) is int else as_int(layout, "layout")
    if number not in (0, 1):
        raise error(f"layout must be ROW_SAMPLE or COL_SAMPLE, but is {number}", ASSERTION)
    return number


def as_criteria(value: Any) -> TermCriteria:
    """Return a sequence `(type, maxCount, epsilon)` as termination criteria."""
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != 3:
        raise TypeError(f"the criteria must be (type, maxCount, epsilon), not {value!r}")
    return TermCriteria(
        as_int(value[0], "the criteria's type"),
        as_int(value[1], "the criteria's maxCount"),
        as_float(value[2], "the criteria's epsilon"),
    )


def _is_real_row(row: object) -> bool:
    if isinstance(row, np.ndarray):
        return row.dtype.kind in _REAL_KINDS
    return isinstance(row, list | tuple) and all(isinstance(x, _REAL_OBJECTS) for x in row)


def _without_channel_axis(array: NDArray[Any]) -> NDArray[Any]:
    return array[:, :, 0] if array.ndim == 3 and array.shape[2] == 1 else array


def _require_matrix(array: NDArray[Any], name: str) -> None:
    if array.ndim != 2:
        hint = f"; flatten each sample with reshape({len(array)}, -1)" if array.ndim else ""
        raise error(f"{name} must be a matrix, but has the shape {array.shape}{hint}", ASSERTION)


def _to_float32(array: NDArray[Any]) -> NDArray[np.float32]:
    flags = array.flags
    if array.dtype == _FLOAT32 and flags.c_contiguous and flags.aligned:
        return array
    with np.errstate(over="ignore"):  # The caller finds the infinity and says where it is.
        return array.astype(np.float32, order="C")


def _not_finite(name: str, value: Any, place: str) -> error:
    if np.isfinite(value):
        return error(f"{name} holds {value!s} at {place}, which is too large for float32")
    return error(f"{name} holds {'NaN' if np.isnan(value) else 'infinity'} at {place}")
