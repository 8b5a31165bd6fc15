"""Reads OpenCV's YAML, and the block style that YAML tools rewrite it in.

General libraries take `{ epsilon:1e-07 }`, which OpenCV writes, for a key with no value, and refuse
the directive `%YAML:1.0`. Anchors and scalars of several lines are refused, as in OpenCV.
"""

from __future__ import annotations

import re
from functools import lru_cache

from .flow_reader import FlowReader
from .scalars import decode, number_or_text
from .scanner import RecordSyntax
from .tree import Node, Run, describe, invalid

_DIRECTIVE = re.compile(rb"%[^\r\n]*")
_MARKER = re.compile(rb"(?:---|\.\.\.)(?!\S)")
_DASH = re.compile(rb"-(?!\S)")
_ROW_OPENING = re.compile(rb"- \[")
_TAG = re.compile(rb"![^\s,\[\]{}]*")
_BINARY = re.compile(rb"!!binary\s+(?:\|[-+]?)?")
_BASE64_LINE = re.compile(rb"[A-Za-z0-9+/=]+")
_SINGLE_QUOTED = re.compile(rb"'([^'\r\n]*)'")
_FIRST = rb"""[^\s,\[\]{}#&*!|>'"%@`]"""  # What an unquoted scalar may start with.
_DOUBLE_QUOTED = rb'"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"'
_BLOCK_KEY = re.compile(
    rb"""(?:%s[ \t]*|'[^'\r\n]*'[ \t]*|%s[^:#\r\n]*):""" % (_DOUBLE_QUOTED, _FIRST)
)
_KEY = re.compile(rb"%s[^:,{}\r\n]*" % _FIRST)
_COLON = re.compile(rb"[ \t]*:")
# An unquoted scalar is taken up to each '#' in turn, which starts a comment only after a space.
_BLOCK_PLAIN = re.compile(rb"#?[^#\r\n]*")
_FLOW_PLAIN = re.compile(rb"#?[^#,\[\]{}\r\n]*")
_PLAIN_START = re.compile(_FIRST)
_END = -1  # The column at the end of a document, which closes every block.


@lru_cache
def _record_syntax(column: int) -> RecordSyntax:
    """A lone dash in this column, and its fields three further in. It ends on the next dash."""
    return RecordSyntax(
        re.compile(rb"-"),
        re.compile(rb"\r?\n {%d}([a-z]\w*): (?:([-+.\w]+)|\[)" % (column + 3)),
        re.compile(rb" *\]"),
        re.compile(rb"\r?\n {%d}(?=-\s)" % column),
        commas=True,
    )


class YamlReader(FlowReader):
    """Between block nodes the cursor rests on the next token, whose column is `_column`."""

    comment = re.compile(rb"#[^\r\n]*")

    def __init__(self, data: bytes, position: int) -> None:
        super().__init__(data, position)
        self._line_start = position
        self._column = 0
        self._starts_line = True

    def documents(self) -> list[Node]:
        """Each document that is not empty. OpenCV starts a new one whenever it appends."""
        roots: list[Node] = []
        self._advance()
        while self.peek():
            if self.take(_DIRECTIVE) or self.take(_MARKER):
                self._advance()
                continue
            roots.append(self._block(_END, 0))
            if isinstance(roots[-1], str | int | float):
                raise invalid(f"expected XML, YAML or JSON, but found {describe(roots[-1])}")
            if self._column != _END:
                raise self.expected("a key in line with the ones above")
        return roots or [{}]

    def _advance(self) -> None:
        """Move to the next token and find its column."""
        start = self.position
        found = self.skip()
        line_break = max(self.data.rfind(end, start, self.position) for end in (b"\n", b"\r"))
        self._starts_line = line_break >= 0 or start == self._line_start
        if line_break >= 0:
            self._line_start = line_break + 1
        self._column = self.position - self._line_start
        if not found or (self._column == 0 and _MARKER.match(self.data, self.position)):
            self._column = _END
        elif self._starts_line and self.data.find(b"\t", self._line_start, self.position) >= 0:
            raise self.fail("YAML must be indented with spaces, but this line has a tab")

    def _block(self, parent: int, depth: int, *, after_key: bool = False) -> Node:
        """Read the value of a key or a dash that stands in column `parent`."""
        if self._column > parent and self.take(_BINARY):
            return self._binary(parent)
        if self._column > parent and self.take(_TAG):
            self._advance()

        on_key_line = after_key and not self._starts_line
        is_list = not on_key_line and _DASH.match(self.data, self.position)
        if is_list and self._column + after_key > parent:  # A list may line up with its key.
            return self._block_list(depth)
        if self._column <= parent:
            return None
        if not on_key_line and _BLOCK_KEY.match(self.data, self.position):
            return self._block_map(depth)

        node = self.flow_value(depth) if self.peek() in b"[{" else self._scalar(_BLOCK_PLAIN)
        self._advance()
        if self._column != _END and not self._starts_line:
            raise self.expected("the end of the line")
        return node

    def _block_list(self, depth: int) -> list[Node]:
        self.check_depth(depth)
        column = self._column
        # The short cut ends each row on the next dash, in the same column.
        closing = re.compile(rb" *\]\r?\n {%d}(?=- )" % column)
        items = self.take_rows(_ROW_OPENING, closing, commas=True)
        items += self.take_records(_record_syntax(column))
        self._line_start = self.position - column
        while self._column == column and self.take(_DASH):
            self._advance()
            items.append(self._block(column, depth + 1))
        return items

    def _block_map(self, depth: int) -> dict[str, Node]:
        self.check_depth(depth)
        column = self._column
        nodes: dict[str, Node] = {}
        while self._column == column:
            key = self.flow_key()
            self.check_new(key, nodes)
            if not self.take(_COLON):
                raise self.expected(f"':' after {key[:40]!r}")
            self._advance()
            nodes[key] = self._block(column, depth + 1, after_key=True)
        return nodes

    def _binary(self, parent: int) -> Run:
        lines = []
        self._advance()
        while self._column > parent and (line := self.take(_BASE64_LINE)):
            lines.append(line[0])
            self._advance()
        return self.base64(b"".join(lines))

    def flow_key(self) -> str:
        if self.peek() in (b'"', b"'"):
            return self._string()
        key = self.take(_KEY)
        if key is None:
            raise self.expected("a key")
        return decode(key[0].rstrip())

    def flow_scalar(self, depth: int) -> Node:
        if self.take(_TAG) and self.skip() in (b"[", b"{"):
            return self.flow_value(depth)
        return self._scalar(_FLOW_PLAIN)

    def _scalar(self, plain: re.Pattern[bytes]) -> Node:
        first, start = self.peek(), self.position
        if first in (b'"', b"'"):
            return self._string()
        if first in (b"&", b"*", b"|", b">"):
            raise self.fail("YAML anchors, aliases and scalars of several lines are not supported")
        if not _PLAIN_START.match(first):
            raise self.expected("a value")
        while (part := self.take(plain)) and self.peek() == b"#" and not part[0][-1:].isspace():
            pass
        return number_or_text(self.data[start : self.position].rstrip())

    def _string(self) -> str:
        if self.peek() == b'"':
            return self.quoted()
        parts = []  # A doubled quote looks like two strings side by side.
        while part := self.take(_SINGLE_QUOTED):
            parts.append(part[1])
        if not parts:
            raise self.fail("a string has no closing quote")
        return decode(b"'".join(parts))
