"""Typed access to a map of the tree, with errors that say where the fault is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..constants import INT_MAX
from .scalars import unquoted
from .tree import Node, Run, describe, invalid, items_of, numbers_of


class Fields:
    """A map and its place in the tree, such as `decision_functions[2]`."""

    def __init__(self, node: Node, place: str = "") -> None:
        if node is not None and not isinstance(node, Mapping):
            raise invalid(f"{place} must be a map, but is {describe(node)}")
        self._nodes: Mapping[str, Node] = {} if node is None else node
        self._prefix = f"{place}." if place else ""

    def __contains__(self, key: str) -> bool:
        return key in self._nodes

    def place(self, key: str) -> str:
        """The full name of a field."""
        return self._prefix + key

    def node(self, key: str) -> Node:
        """A field of any kind."""
        try:
            return self._nodes[key]
        except KeyError:
            raise invalid(f"{self.place(key)} is missing") from None

    def map(self, key: str) -> Fields:
        """A field that is a map."""
        return Fields(self.node(key), self.place(key))

    def text(self, key: str) -> str:
        """A field that is a string."""
        node = self.node(key)
        if not isinstance(node, str):
            raise invalid(f"{self.place(key)} must be a name, but is {describe(node)}")
        return node

    def real(self, key: str) -> float:
        """A field that is a number."""
        node = self.node(key)
        if isinstance(node, str):
            node = unquoted(node)
        if not isinstance(node, int | float):
            raise invalid(f"{self.place(key)} must be a number, but is {describe(node)}")
        return float(node)

    def count(self, key: str) -> int:
        """A field that is a whole number from 0 to 2^31 - 1."""
        if type(node := self.node(key)) is int and 0 <= node <= INT_MAX:
            return node
        value = self.real(key)
        if not (0 <= value <= INT_MAX and value.is_integer()):
            raise invalid(f"{self.place(key)} must be a count, but is {value:g}")
        return int(value)

    def items(self, key: str, counted_by: str | None = None) -> list[Node] | Run:
        """A field that is a list, as long as the field `counted_by` says."""
        items = items_of(self.node(key))
        if counted_by is not None and len(items) != self.count(counted_by):
            raise invalid(
                f"{self.place(key)} has {len(items)} items, "
                f"but {counted_by} is {self.count(counted_by)}"
            )
        return items

    def numbers(
        self, key: str, dtype: type[np.generic], counted_by: str | None = None
    ) -> NDArray[Any]:
        """A field that is a list of numbers, as long as the field `counted_by` says."""
        return numbers_of(self.items(key, counted_by), dtype, self.place(key))
