"""What a model or a matrix is written to, and the part of it that the three syntaxes share."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .. import _core
from ..errors import error
from .matrices import MAX_CHANNELS, element_code, encode_base64
from .tree import MAX_DEPTH, Format

# The kinds of collection, numbered as in cv2.
SEQ = 4
MAP = 5
FLOW = 8

Record = Mapping[str, int | float | NDArray[Any]]

_BASE64_LINE = 64
_WIDEST = {"b": np.int64, "i": np.int64, "u": np.uint64}


class Writer(ABC):
    """Takes a tree node by node. An item of a list has the empty key."""

    format: Format

    @abstractmethod
    def begin(self, key: str, kind: int, tag: str = "") -> None:
        """Open a SEQ or a MAP, written inline if `kind` includes FLOW."""

    @abstractmethod
    def end(self) -> None:
        """Close the innermost collection."""

    @abstractmethod
    def scalar(self, key: str, value: int | float | str) -> None:
        """Write a number or a string."""

    @abstractmethod
    def numbers(self, key: str, values: NDArray[Any]) -> None:
        """Write a 1-D array as an inline list."""

    @abstractmethod
    def matrix(self, key: str, array: NDArray[Any]) -> None:
        """Write an array as a matrix node. A 1-D array becomes a column."""

    def rows(self, key: str, vectors: NDArray[Any]) -> None:
        """Write a 2-D array as a list of inline lists."""
        with self.nested(key, SEQ):
            for row in vectors:
                self.numbers("", row)

    def records(self, key: str, records: Sequence[Record]) -> None:
        """Write a list of maps that all have the same keys, and the same kind of value for each."""
        with self.nested(key, SEQ):
            for record in records:
                self._write_record(record)

    def _write_record(self, record: Record) -> None:
        with self.nested("", MAP):
            for key, value in record.items():
                if isinstance(value, np.ndarray):
                    self.numbers(key, value)
                else:
                    self.scalar(key, value)

    @contextmanager
    def nested(self, key: str, kind: int, tag: str = "") -> Iterator[None]:
        """Write a collection around the body of a `with`."""
        self.begin(key, kind, tag)
        yield
        self.end()


@dataclass
class Level:
    """An open collection. `indent` is that of its children."""

    key: str
    indent: int
    is_map: bool
    is_flow: bool
    is_empty: bool = True
    keys: dict[str, None] = field(default_factory=dict)  # In the order written.


class TextWriter(Writer):
    """Streams text laid out as OpenCV 4.14 lays it out. A refused call writes nothing."""

    header: ClassVar[str]
    footer: ClassVar[str]
    root_indent: ClassVar[int] = 0
    comment_marks: ClassVar[tuple[str, str]]
    key_pattern: ClassVar[re.Pattern[str]] = re.compile(r"[A-Za-z_](?:[-\w ]*[-\w])?", re.ASCII)

    def __init__(self, sink: Callable[[bytes], object], *, base64: bool = False) -> None:
        self._sink = sink
        self._base64 = base64
        self._comments: list[tuple[str, bool]] = []  # They wait for the end of the line.
        self.levels = [Level("", self.root_indent, is_map=True, is_flow=False)]
        self.column = 0

    @abstractmethod
    def open(self, key: str, kind: int, tag: str) -> int:
        """Write the start of a collection and return its children's indent."""

    @abstractmethod
    def close(self, level: Level) -> None:
        """Write the end of a collection that has just left `levels`."""

    @abstractmethod
    def item(self, key: str, text: str) -> None:
        """Write a scalar that is already spelled."""

    @abstractmethod
    def quote(self, text: str) -> str:
        """Spell a string so that it reads back unchanged."""

    @abstractmethod
    def binary(self, key: str, encoded: bytes) -> None:
        """Write a base64 array."""

    @abstractmethod
    def resume(self, document: bytes) -> None:
        """In place of `start`: write a finished document, left open for more keys."""

    def start(self) -> None:
        """Write the top of the document."""
        self.put(self.header)

    def finish(self) -> None:
        """Close whatever is open, and the document."""
        while len(self.levels) > 1:
            self.end()
        self.new_line(0)
        self.put(self.footer)

    def begin(self, key: str, kind: int, tag: str = "") -> None:
        self._check(key, more_levels=1)
        if tag and (tag == "binary" or not re.fullmatch(r"[-\w.]+", tag, re.ASCII)):
            raise error(f"{tag!r} cannot be a type name")
        if self.levels[-1].is_flow:
            kind |= FLOW
        indent = self.open(key, kind, tag)
        self._record(key)
        self.levels.append(Level(key, indent, kind & ~FLOW == MAP, bool(kind & FLOW)))

    def end(self) -> None:
        if len(self.levels) == 1:
            raise error("there is no open map or list to end")
        self.close(self.levels.pop())

    def scalar(self, key: str, value: int | float | str) -> None:
        self._check(key)
        if isinstance(value, str):
            _encode(value)
            text = self.quote(value)
        else:
            text = self._spell_number(value).decode()
        self.item(key, text)
        self._record(key)

    def numbers(self, key: str, values: NDArray[Any], element: str = "") -> None:
        if len(values) and self._base64 and not self.levels[-1].is_flow:
            self._check(key, more_levels=1)
            self.binary(key, encode_base64(values, element or element_code(values.dtype)))
            self._record(key)
            return
        self.begin(key, SEQ | FLOW)
        if len(values):
            spell = self._start_run()
            self.put_bytes(spell(_formattable(values)))
        self.end()

    def rows(self, key: str, vectors: NDArray[Any]) -> None:
        if self._base64 or self.levels[-1].is_flow:
            super().rows(key, vectors)
            return
        with self.nested(key, SEQ):
            self.numbers("", vectors[0])
            with self._template() as template:
                spell = self._place_run("")
            layout = bytes(template)
            for row in _formattable(vectors)[1:]:
                self._sink(layout % spell(row))

    def records(self, key: str, records: Sequence[Record]) -> None:
        runs = [name for name, value in records[0].items() if isinstance(value, np.ndarray)]
        has_empty_run = any(np.size(record[name]) == 0 for record in records for name in runs)
        if self._base64 or self.levels[-1].is_flow or has_empty_run:
            super().records(key, records)
            return
        with self.nested(key, SEQ):
            self._write_record(records[0])
            with self._template() as template, self.nested("", MAP):
                spellers = {
                    name: self._place_run(name) if name in runs else self._place_number(name)
                    for name in records[0]
                }
            layout = bytes(template)
            for record in records[1:]:
                values = {**record, **{name: _formattable(record[name]) for name in runs}}
                self._sink(layout % tuple(spell(values[k]) for k, spell in spellers.items()))

    def matrix(self, key: str, array: NDArray[Any]) -> None:
        code = element_code(array.dtype)
        self._check(key, more_levels=2)
        shape, channels = array.shape, 1
        if array.ndim < 2:
            shape = (array.size, 1)
        elif array.ndim == 3 and 1 <= shape[2] <= MAX_CHANNELS:
            shape, channels = shape[:2], shape[2]

        with self.nested(key, MAP, "opencv-matrix" if len(shape) == 2 else "opencv-nd-matrix"):
            if len(shape) == 2:
                self.scalar("rows", shape[0])
                self.scalar("cols", shape[1])
            else:
                self.numbers("sizes", np.array(shape, np.int32))
            self.scalar("dt", code if channels == 1 else f"{channels}{code}")
            self.numbers("data", array.reshape(-1), f"{channels}{code}")

    def comment(self, text: str, append: bool) -> None:
        """Write a comment, on the current line if `append` and it is a single line."""
        _encode(text)
        lines = text.splitlines()
        self._comments += [(line, append and len(lines) == 1) for line in lines]

    def checkpoint(self) -> Callable[[], None]:
        """A function that makes the writer forget all that is written from now on."""
        level, depth, comments = self.levels[-1], len(self.levels), list(self._comments)
        column, is_empty, key_count = self.column, level.is_empty, len(level.keys)

        def rewind() -> None:
            del self.levels[depth:]
            while len(level.keys) > key_count:
                level.keys.popitem()
            self.column, level.is_empty, self._comments = column, is_empty, comments

        return rewind

    def put(self, text: str) -> None:
        """Write text as it is."""
        self.put_bytes(_encode(text))

    def put_bytes(self, text: bytes) -> None:
        """Write encoded text as it is."""
        self._sink(text)
        line_break = text.rfind(b"\n")
        self.column = len(text) + (self.column if line_break < 0 else -line_break - 1)

    def put_lines(self, encoded: bytes, indent: int) -> None:
        """Write base64 text on lines of its own."""
        lines = (encoded[i : i + _BASE64_LINE] for i in range(0, len(encoded), _BASE64_LINE))
        self.put_bytes((b"\n" + b" " * indent).join([b"", *lines]))

    def new_line(self, indent: int) -> None:
        """End the current line and indent the next."""
        margin = "\n" + " " * indent
        opener, closer = self.comment_marks
        for text, append in self._comments:
            self.put(f"{' ' if append else margin}{opener} {text}{closer}")
        self._comments.clear()
        self._sink(margin.encode())
        self.column = indent

    def space_or_wrap(self, length: int) -> None:
        """Make way for an inline item."""
        indent = self.levels[-1].indent
        if _core.wraps(self.column + length, indent):
            self.new_line(indent)
        else:
            self.put(" ")

    def _start_run(self) -> Callable[[NDArray[Any]], bytes]:
        """Move to the first number of the open list; return what spells a run that starts there."""
        level, commas = self.levels[-1], self.format != Format.XML
        if not commas:
            self.new_line(level.indent)
        level.is_empty = False
        layout = self.column, level.indent, commas, self.format == Format.JSON
        return lambda values: _core.format_numbers(values, *layout)

    def _spell_number(self, value: int | float) -> bytes:
        if not isinstance(value, float):
            return b"%d" % value
        return _core.format_numbers(np.array([value]), 0, 0, False, self.format == Format.JSON)

    def _place_number(self, key: str) -> Callable[[Any], bytes]:
        """Leave room in a template for a number of a block map; return what spells one."""
        self.item(key, "%b")
        self._record(key)
        return self._spell_number

    def _place_run(self, key: str) -> Callable[[Any], bytes]:
        """Leave room in a template for an inline list; return what spells its numbers."""
        with self.nested(key, SEQ | FLOW):
            spell = self._start_run()
            self.put("%b")
        return spell

    @contextmanager
    def _template(self) -> Iterator[bytearray]:
        """Collect the text of the body instead of writing it.

        After its first item, a block list has the same text around each item's numbers. Laying
        that out only once makes a long list several times quicker to write.
        """
        sink, text = self._sink, bytearray()
        self._sink = text.extend
        try:
            yield text
        finally:
            self._sink = sink

    def _check(self, key: str, more_levels: int = 0) -> None:
        level = self.levels[-1]
        if len(self.levels) - 1 + more_levels > MAX_DEPTH:
            raise error(f"maps and lists cannot be nested more than {MAX_DEPTH} deep")
        if not level.is_map:
            if key:
                raise error(f"an item of a list must have an empty name, but has {key!r}")
        elif not self.key_pattern.fullmatch(key):
            raise error(
                f"{key!r} cannot be a key: start with a letter and use letters, digits, '_' or '-'"
            )
        elif key in level.keys:
            raise error(f"the key {key!r} was already written")

    def _record(self, key: str) -> None:
        self.levels[-1].is_empty = False
        self.levels[-1].keys[key] = None


def _formattable(values: Any) -> NDArray[Any]:
    """The same values in one of the four dtypes that the extension spells."""
    dtype = _WIDEST.get(values.dtype.kind, np.float64 if values.itemsize > 4 else np.float32)
    array = np.ascontiguousarray(values, dtype)
    return array if array.flags.aligned else array.copy()


def _encode(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as cause:
        raise error(f"the text is not valid Unicode: {cause}") from None
