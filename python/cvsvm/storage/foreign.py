"""cv2's FileStorage and FileNode as a Writer and a tree, through their methods alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import error
from .tree import MAX_DEPTH, Format, Node, invalid
from .writer import FLOW, SEQ, Writer


class ForeignWriter(Writer):
    """Writes to a cv2.FileStorage."""

    def __init__(self, storage: Any) -> None:
        if not hasattr(storage, "startWriteStruct"):
            raise TypeError(f"fs must be a FileStorage, not {type(storage).__name__}")
        if not storage.isOpened():
            raise error("the FileStorage is not open")
        self._storage = storage
        self.format = Format(storage.getFormat())

    def begin(self, key: str, kind: int, tag: str = "") -> None:
        self._storage.startWriteStruct(key, kind, tag)

    def end(self) -> None:
        self._storage.endWriteStruct()

    def scalar(self, key: str, value: int | float | str) -> None:
        self._storage.write(key, value)

    def numbers(self, key: str, values: NDArray[Any]) -> None:
        with self.nested(key, SEQ | FLOW):
            for value in values.tolist():
                self._storage.write("", value)

    def matrix(self, key: str, array: NDArray[Any]) -> None:
        self._storage.write(key, np.ascontiguousarray(array))


class _ForeignMap(Mapping[str, Node]):
    """Converts a child only on demand, so that the matrices beside a model cost nothing."""

    def __init__(self, node: Any) -> None:
        self._node = node
        self._keys = dict.fromkeys(node.keys())

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __getitem__(self, key: str) -> Node:
        if key not in self._keys:
            raise KeyError(key)
        return foreign_tree(self._node.getNode(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def foreign_tree(node: Any, depth: int = 0) -> Node:
    """The content of a cv2.FileNode, valid while its storage is open."""
    if not hasattr(node, "isMap"):
        raise TypeError(f"the node must be a FileNode, not {type(node).__name__}")
    if depth > MAX_DEPTH:
        raise invalid(f"lists are nested more than {MAX_DEPTH} deep")
    if node.isReal() or node.isInt():
        return float(node.real())
    if node.isMap():
        return _ForeignMap(node)
    if node.isSeq():
        return [foreign_tree(node.at(i), depth + 1) for i in range(node.size())]
    return str(node.string()) if node.isString() else None
