"""OpenCV's element types, its matrix nodes and its base64 arrays."""

from __future__ import annotations

import base64
import binascii
import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .fields import Fields
from .tree import Run, invalid

# The last four are OpenCV 5's.
_DTYPES: dict[str, type[np.generic]] = {
    "u": np.uint8,
    "c": np.int8,
    "w": np.uint16,
    "s": np.int16,
    "i": np.int32,
    "f": np.float32,
    "d": np.float64,
    "h": np.float16,
    "b": np.bool_,
    "n": np.uint32,
    "I": np.int64,
    "U": np.uint64,
}
_CODES = {np.dtype(dtype).str[1:]: code for code, dtype in _DTYPES.items()}
_ELEMENT = re.compile(rf"([1-9][0-9]{{0,8}})?([{''.join(_DTYPES)}])")
_HEADER_SIZE = 24
_MAX_DIMENSIONS = 31  # NumPy 1 allows 32, and channels take one.
MAX_CHANNELS = 512


def element_code(dtype: np.dtype[Any]) -> str:
    """OpenCV's letter for a dtype."""
    if dtype.str[1:] not in _CODES:
        raise TypeError(f"an array of {dtype} cannot be stored")
    return _CODES[dtype.str[1:]]


def _parse_element(code: str, place: str) -> tuple[int, type[np.generic]]:
    """The channel count and dtype of a code such as `3f`."""
    match = _ELEMENT.fullmatch(code)
    if match is None:
        raise invalid(f"{place} has the unknown element type {code[:_HEADER_SIZE]!r}")
    return int(match[1] or 1), _DTYPES[match[2]]


def read_matrix(fields: Fields) -> NDArray[Any]:
    """The array of an `opencv-matrix` or `opencv-nd-matrix` node; channels make a last axis."""
    channels, dtype = _parse_element(fields.text("dt"), fields.place("dt"))
    if "sizes" in fields:
        shape = fields.numbers("sizes", np.uint32).tolist()
        if len(shape) > _MAX_DIMENSIONS:
            raise invalid(f"{fields.place('sizes')} has more than {_MAX_DIMENSIONS} dimensions")
    else:
        shape = [fields.count("rows"), fields.count("cols")]
    if channels > 1:
        shape.append(channels)

    data = fields.numbers("data", dtype)
    if len(data) == math.prod(shape):
        try:
            return data.reshape(shape)
        except ValueError:  # An empty array whose other sides are too long for NumPy.
            pass
    raise invalid(f"{fields.place('data')} has {len(data)} values for the shape {tuple(shape)}")


def encode_base64(values: NDArray[Any], element: str) -> bytes:
    """A header that names the element type, then the values in little-endian order."""
    data = values.astype(values.dtype.newbyteorder("<"), copy=False).tobytes()
    return base64.b64encode(element.encode().ljust(_HEADER_SIZE) + data)


def decode_base64(text: bytes) -> Run:
    """The inverse of `encode_base64`, ignoring white space."""
    try:
        data = base64.b64decode(text.translate(None, b" \t\r\n"), validate=True)
    except binascii.Error as cause:
        raise invalid(f"the base64 data is damaged ({cause})") from None
    _, scalar = _parse_element(data[:_HEADER_SIZE].decode("latin-1").strip(" \0"), "base64 data")
    dtype = np.dtype(np.uint8 if scalar is np.bool_ else scalar).newbyteorder("<")
    if len(data) < _HEADER_SIZE or (len(data) - _HEADER_SIZE) % dtype.itemsize:
        raise invalid("the base64 data is cut short")
    return Run(np.frombuffer(data, dtype, offset=_HEADER_SIZE))
