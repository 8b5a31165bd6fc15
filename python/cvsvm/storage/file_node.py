"""cv2.FileNode's calls, over the tree."""

from __future__ import annotations

import operator
import sys
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from ..errors import ASSERTION, error
from .documents import naming
from .fields import Fields
from .matrices import read_matrix
from .tree import Node, Run, describe, items_of
from .writer import FLOW, MAP, SEQ


class FileNode:
    """A number, a string, a list or a map read by a FileStorage. It outlives the storage."""

    __module__ = "cvsvm"

    NONE = 0
    INT = 1
    REAL = FLOAT = 2
    STR = STRING = 3
    SEQ = SEQ
    MAP = MAP
    TYPE_MASK = 7
    FLOW = UNIFORM = FLOW
    EMPTY = 16
    NAMED = 32

    def __init__(self, _tree: Node = None, _name: str = "", _source: str = "the node") -> None:
        self._tree = _tree
        self._name = _name
        self._source = _source

    def __repr__(self) -> str:
        return f"<FileNode {self._name!r}: {describe(self._tree)}>"

    def type(self) -> int:
        """NONE, INT, REAL, STRING, SEQ or MAP."""
        kinds = ((int, self.INT), (float, self.REAL), (str, self.STRING), (Mapping, self.MAP))
        other = self.NONE if self._tree is None else self.SEQ
        return next((code for kind, code in kinds if isinstance(self._tree, kind)), other)

    def empty(self) -> bool:
        """Whether the node is absent or has no value."""
        return self._tree is None

    def isNone(self) -> bool:
        """Whether the node is absent or has no value."""
        return self._tree is None

    def isInt(self) -> bool:
        """Whether the node is an integer."""
        return isinstance(self._tree, int)

    def isReal(self) -> bool:
        """Whether the node is a number written with a point or an exponent."""
        return isinstance(self._tree, float)

    def isString(self) -> bool:
        """Whether the node is a string."""
        return isinstance(self._tree, str)

    def isSeq(self) -> bool:
        """Whether the node is a list."""
        return isinstance(self._tree, list | Run)

    def isMap(self) -> bool:
        """Whether the node is a map, as a matrix is."""
        return isinstance(self._tree, Mapping)

    def isNamed(self) -> bool:
        """Whether the node belongs to a map."""
        return bool(self._name)

    def name(self) -> str:
        """The node's key, or "" for an item of a list."""
        return self._name

    def size(self) -> int:
        """The number of children; 1 for a scalar and 0 for an absent node."""
        return len(self._tree if isinstance(self._tree, Mapping) else items_of(self._tree))

    def keys(self) -> tuple[str, ...]:
        """A map's keys, in the order of the file."""
        return tuple(self._map())

    def getNode(self, nodename: str) -> FileNode:
        """A map's child, or an empty node if it has none of that name."""
        if not isinstance(nodename, str):
            raise TypeError(f"nodename must be a string, not {type(nodename).__name__}")
        nodes = self._map()
        return FileNode(nodes.get(nodename), nodename if nodename in nodes else "", self._source)

    def at(self, i: int) -> FileNode:
        """A list's item. A scalar counts as a list of one, since XML cannot tell them apart."""
        if self.isMap():
            raise self._wrong_kind("a list")
        if not 0 <= operator.index(i) < self.size():
            raise error(f"{self._source}: no item {i} in a list of {self.size()}", ASSERTION)
        return FileNode(items_of(self._tree)[i], "", self._source)

    def real(self) -> float:
        """The number. As in cv2, 0 for an absent node and the largest float for any other."""
        if isinstance(self._tree, int | float):
            return float(self._tree)
        return 0.0 if self._tree is None else sys.float_info.max

    def string(self) -> str:
        """The string, or "" for any other node."""
        return self._tree if isinstance(self._tree, str) else ""

    def mat(self) -> NDArray[Any] | None:
        """The matrix as a new array. As in cv2, None if it is absent or has no elements."""
        if self._tree is None:
            return None
        with naming(self._source):
            array = read_matrix(Fields(self._tree, self._name or "the matrix"))
        return array if array.size else None

    def _map(self) -> Mapping[str, Node]:
        if self._tree is not None and not isinstance(self._tree, Mapping):
            raise self._wrong_kind("a map")
        return self._tree or {}

    def _wrong_kind(self, wanted: str) -> error:
        name = self._name or "the node"
        return error(f"{self._source}: {name} is {describe(self._tree)}, not {wanted}", ASSERTION)
