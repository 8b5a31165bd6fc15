"""Reads OpenCV's XML.

A conforming parser would refuse references such as `&#x01;`, which OpenCV writes, and would turn
every run of numbers into a string first. There is no DTD here, so no entity is ever expanded.
"""

from __future__ import annotations

import re

from .scalars import decode, number_or_text
from .scanner import RecordSyntax, Scanner
from .tree import Node, Run

_SPACE = re.compile(rb"\s*")
_IGNORED = re.compile(rb"<!--.*?-->|<\?.*?\?>", re.DOTALL)
_NAME = rb"[A-Za-z_\x80-\xff][-\w.:\x80-\xff]*"
_OPENING = re.compile(rb"<(%s)" % _NAME)
_ATTRIBUTE = re.compile(rb"""\s+(%s)\s*=\s*("[^"<]*"|'[^'<]*')""" % _NAME)
_OPENING_END = re.compile(rb"\s*(/?)>")
_CLOSING = re.compile(rb"</(%s)\s*>" % _NAME)
_SIMPLE = re.compile(rb"<(%s)>([-+.\w]+)</\1>" % _NAME)  # A short cut for most scalars.
_ROW_OPENING = re.compile(rb"\s*<_>")
_ROW_CLOSING = re.compile(rb"</_>")
_RECORD = RecordSyntax(
    _ROW_OPENING,
    re.compile(rb"\s*<([a-z]\w*)>(?:([-+.\w]+)</\1>)?"),
    re.compile(rb"</(\w+)>"),
    _ROW_CLOSING,
    commas=False,
)
_TOKEN = re.compile(rb'"([^"<]*)"|([^\s<"]+)|<!\[CDATA\[(.*?)\]\]>', re.DOTALL)
_TEXT = re.compile(rb"[^<]*")
_REFERENCE = re.compile(r"&(?:#x([0-9A-Fa-f]{1,8});|#([0-9]{1,8});|(\w*;?))")
_PREDEFINED = {"lt;": "<", "gt;": ">", "amp;": "&", "apos;": "'", "quot;": '"'}


class XmlReader(Scanner):
    """An element holds either named elements, or a list of scalars and elements named `_`."""

    def documents(self) -> list[Node]:
        """The content of each `opencv_storage` element."""
        roots: list[Node] = []
        while self._skip() or not roots:
            if self.data.startswith((b"<!DOCTYPE", b"<!ENTITY"), self.position):
                raise self.fail("XML document types and entities are not allowed")
            if not self.data.startswith(b"<opencv_storage", self.position):
                raise self.expected("<opencv_storage>")
            root = self._element(0)[1]
            roots.append({} if root is None else root)
        return roots

    def _skip(self) -> bytes:
        """Pass white space, comments and declarations, and return the next byte."""
        self.take(_SPACE)
        while self.take(_IGNORED):
            self.take(_SPACE)
        return self.peek()

    def _element(self, depth: int) -> tuple[str, Node]:
        self.check_depth(depth - 1)  # A scalar is an element too.
        if depth and (simple := self.take(_SIMPLE)):
            return decode(simple[1]), number_or_text(simple[2])
        opening = self.take(_OPENING)
        if opening is None:
            raise self.expected("a value or a tag")
        name, is_binary = opening[1], False
        while attribute := self.take(_ATTRIBUTE):
            is_binary |= attribute[1] == b"type_id" and attribute[2][1:-1] == b"binary"
        end = self.take(_OPENING_END)
        if end is None:
            raise self.expected("'>'")
        if end[1]:
            return decode(name), None

        node = self._binary() if is_binary else self._content(depth)
        closing = _CLOSING.match(self.data, self.position)
        if closing is None or closing[1] != name:
            raise self.expected(f"</{name.decode(errors='replace')}>")
        self.position = closing.end()
        return decode(name), node

    def _binary(self) -> Run:
        start = self.position
        self.take(_TEXT)
        return self.base64(self.data[start : self.position])

    def _content(self, depth: int) -> Node:
        run = self.take_numbers(commas=False)
        if self._at_closing():
            return run if len(run) > 1 else next(iter(run), None)

        rows = self.take_rows(_ROW_OPENING, _ROW_CLOSING, commas=False)
        rows += self.take_records(_RECORD)
        items: list[Node] = [*run, *rows]
        fields: dict[str, Node] = {}
        is_list = bool(rows)
        while not self._at_closing():
            if token := self.take(_TOKEN):
                items.append(self._scalar(token))
            else:
                name, node = self._element(depth + 1)
                if name == "_":
                    items.append(node)
                    is_list = True
                else:
                    self.check_new(name, fields)
                    fields[name] = node
            if items and fields:
                raise self.fail("an element mixes named children with values")
        return fields or (items if is_list or len(items) > 1 else items[0])

    def _at_closing(self) -> bool:
        return not self._skip() or self.data.startswith(b"</", self.position)

    def _scalar(self, token: re.Match[bytes]) -> Node:
        quoted, bare, verbatim = token.groups()
        if verbatim is not None:
            return number_or_text(verbatim)
        value = decode(quoted) if bare is None else number_or_text(bare)
        return _REFERENCE.sub(self._resolve, value) if isinstance(value, str) else value

    def _resolve(self, reference: re.Match[str]) -> str:
        hexadecimal, decimal, name = reference.groups()
        if name is None:
            return self.character(int(hexadecimal, 16) if hexadecimal else int(decimal))
        if name not in _PREDEFINED:
            raise self.fail(f"the XML entity {reference[0][:40]!r} is not allowed")
        return _PREDEFINED[name]
