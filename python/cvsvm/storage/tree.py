"""The tree of nodes that XML, YAML and JSON all stand for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import PARSE_ERROR, error
from .scalars import unquoted

MAX_DEPTH = 64  # Of maps and lists. A model needs 6.


class Format(IntEnum):
    """The three syntaxes, numbered as in cv2's flags."""

    XML = 8
    YAML = 16
    JSON = 24


class Run:
    """A list of numbers, held as an array. `is_integer` marks those spelled as integers."""

    __slots__ = ("is_integer", "values")

    def __init__(self, values: NDArray[Any], is_integer: NDArray[np.bool_] | None = None) -> None:
        self.values = values
        self.is_integer = is_integer

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, i: int) -> int | float:
        value: int | float = self.values.item(i)
        return int(value) if self.is_integer is not None and self.is_integer[i] else value

    def __iter__(self) -> Iterator[int | float]:
        return map(self.__getitem__, range(len(self)))


Node: TypeAlias = "int | float | str | Run | list[Node] | Mapping[str, Node] | None"


def invalid(message: str) -> error:
    """The error for content that cannot be read."""
    return error(message, PARSE_ERROR)


def describe(node: Node) -> str:
    """A few words on a node, for a message."""
    if node is None:
        return "empty"
    if isinstance(node, Mapping):
        return "a map"
    if isinstance(node, list | Run):
        return "a list"
    return repr(node[:40] if isinstance(node, str) else node)


def items_of(node: Node) -> list[Node] | Run:
    """A node as a list. XML spells a list of one as its item, and an empty list as nothing."""
    if isinstance(node, list | Run):
        return node
    return [] if node is None else [node]


def numbers_of(node: Node, dtype: type[np.generic], place: str) -> NDArray[Any]:
    """A list of numbers as an array of `dtype`. An integer dtype must hold every value exactly."""
    items = items_of(node)
    if isinstance(items, Run):
        values = items.values
    else:
        items = [unquoted(item) if isinstance(item, str) else item for item in items]
        for item in items:
            if not isinstance(item, int | float):
                raise invalid(f"{place} must hold numbers, but one item is {describe(item)}")
        values = np.array(items, object)  # Keeps 64-bit integers exact.

    if values.dtype == dtype:
        return values.copy()
    if issubclass(dtype, np.floating):
        with np.errstate(over="ignore", invalid="ignore"):
            return values.astype(dtype)
    try:
        with np.errstate(invalid="ignore"):
            result = values.astype(dtype)
            if (result == values).all():
                return result
    except (OverflowError, ValueError):
        pass
    raise invalid(f"{place} must hold whole numbers in the range of {np.dtype(dtype)}")
