"""Reads the bracketed syntax that JSON and YAML share, and with it OpenCV's JSON.

The `json` module cannot: OpenCV writes `.Nan`, comments and the escape `\\'`.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from typing import ClassVar

from .scalars import decode, number_or_text
from .scanner import RecordSyntax, Scanner
from .tree import Node, Run

_SPACE = re.compile(rb"\s*")
_ROW_OPENING = re.compile(rb"\s*\[")
_ROW_CLOSING = re.compile(rb"\s*\],")
_RECORD = RecordSyntax(
    re.compile(rb"\s*\{"),
    re.compile(rb'\s*"(\w+)": (?:([-+.\w]+)(?:,|(?=\s*\}))|\[)'),
    re.compile(rb"\s*\](?:,|(?=\s*\}))"),
    re.compile(rb"\s*\},"),
    commas=True,
)
_STRING_PART = re.compile(rb'[^"\\\r\n]*(\\[^\r\n])?')
_ESCAPE = re.compile(
    r"""\\ (?: u([dD][89abAB][0-9a-fA-F]{2}) \\u([dD][c-fC-F][0-9a-fA-F]{2})
             | (x[0-9a-fA-F]{2} | u[0-9a-fA-F]{4} | U[0-9a-fA-F]{8}) | (.) )""",
    re.VERBOSE,
)
_CONSTANTS: dict[str, Node] = {"true": 1, "false": 0, "null": None}
_CONSTANTS |= {word: float(word) for word in ("NaN", "Infinity", "-Infinity")}  # As Python writes.
_ESCAPED = dict(zip("\"'\\/ 0abtnvfre", "\"'\\/ \0\a\b\t\n\v\f\r\x1b", strict=True))


class FlowReader(Scanner, ABC):
    """Lists in `[ ]`, maps in `{ }` and strings in double quotes."""

    comment: ClassVar[re.Pattern[bytes]]

    @abstractmethod
    def flow_key(self) -> str:
        """Read a key, up to its colon."""

    @abstractmethod
    def flow_scalar(self, depth: int) -> Node:
        """Read a value that starts with no bracket."""

    def skip(self) -> bytes:
        """Pass white space and comments, and return the next byte."""
        self.take(_SPACE)
        while self.take(self.comment):
            self.take(_SPACE)
        return self.peek()

    def flow_value(self, depth: int) -> Node:
        """Read any value."""
        first = self.skip()
        if first not in (b"[", b"{"):
            return self.flow_scalar(depth)
        self.check_depth(depth)
        self.position += 1
        return self._list(depth) if first == b"[" else self._map(depth)

    def quoted(self) -> str:
        """Read a string in double quotes."""
        start = self.position = self.position + 1
        while (part := self.take(_STRING_PART)) and part[1]:
            pass
        text = decode(self.data[start : self.position])
        if not self._take_mark(self.peek(), b'"'):
            raise self.expected("a closing quote")
        return _ESCAPE.sub(self._unescape, text)

    def _unescape(self, escape: re.Match[str]) -> str:
        high, low, code, letter = escape.groups()
        if high:
            return bytes.fromhex(high + low).decode("utf-16-be")
        if code:
            return self.character(int(code[1:], 16))
        if letter not in _ESCAPED:
            raise self.fail(f"the escape {escape[0]!r} is unknown")
        return _ESCAPED[letter]

    def _list(self, depth: int) -> Run | list[Node]:
        run = self.take_numbers(commas=True)
        if len(run) and self._closes(b"]"):
            return run
        items: list[Node] = [*run, *self.take_rows(_ROW_OPENING, _ROW_CLOSING, commas=True)]
        items += self.take_records(_RECORD)
        closed = self._take_mark(self.skip(), b"]")
        while not closed:
            items.append(self.flow_value(depth + 1))
            closed = self._closes(b"]")
        return items

    def _map(self, depth: int) -> dict[str, Node]:
        nodes: dict[str, Node] = {}
        closed = self._take_mark(self.skip(), b"}")
        while not closed:
            key = self.flow_key()
            self.check_new(key, nodes)
            if not self._take_mark(self.skip(), b":"):
                raise self.expected("':'")
            nodes[key] = self.flow_value(depth + 1)
            closed = self._closes(b"}")
        return nodes

    def _closes(self, closer: bytes) -> bool:
        """Pass what follows an item: a comma, the closer, or both."""
        if self._take_mark(self.skip(), closer):
            return True
        if not self._take_mark(self.peek(), b","):
            raise self.expected(f"',' or '{closer.decode()}'")
        return self._take_mark(self.skip(), closer)

    def _take_mark(self, found: bytes, wanted: bytes) -> bool:
        self.position += found == wanted
        return found == wanted


class JsonReader(FlowReader):
    """JSON with comments, trailing commas, OpenCV's numbers and base64 arrays in strings."""

    comment = re.compile(rb"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
    _BASE64 = re.compile(rb'"\$base64\$([^"]*)"')
    _WORD = re.compile(rb"[-+.\w]+")

    def documents(self) -> list[Node]:
        """The one top-level value."""
        root = self.flow_value(0)
        if self.skip():
            raise self.expected("the end of the file")
        return [root]

    def flow_key(self) -> str:
        if self.peek() != b'"':
            raise self.expected("a key in double quotes")
        return self.quoted()

    def flow_scalar(self, depth: int) -> Node:
        if binary := self.take(self._BASE64):
            return self.base64(binary[1].replace(b"\\/", b"/"))
        if self.peek() == b'"':
            return self.quoted()
        word = self._WORD.match(self.data, self.position)
        value = number_or_text(word[0]) if word else ""
        if word is None or (isinstance(value, str) and value not in _CONSTANTS):
            raise self.expected("a value")
        self.position = word.end()
        return _CONSTANTS[value] if isinstance(value, str) else value
