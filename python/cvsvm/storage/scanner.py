"""What the three readers share: a position in the bytes, scalars, and errors with a line."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import _core
from ..errors import error
from .matrices import decode_base64
from .scalars import number_or_text
from .tree import MAX_DEPTH, Node, Run, invalid


class RecordSyntax(NamedTuple):
    """How OpenCV spells an item of a list that is a map of numbers and lists of numbers."""

    opening: re.Pattern[bytes]
    field: re.Pattern[bytes]  # Captures the key, and then a whole scalar or else opens a list.
    list_closing: re.Pattern[bytes]  # It may capture the key again.
    closing: re.Pattern[bytes]
    commas: bool


class Scanner:
    """A cursor over a whole document. Its bytes are never decoded as a whole."""

    def __init__(self, data: bytes, position: int) -> None:
        self.data = data
        self.position = position

    def peek(self) -> bytes:
        """The next byte, or none at the end."""
        return self.data[self.position : self.position + 1]

    def take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        """Move past `pattern` if it comes next."""
        match = pattern.match(self.data, self.position)
        if match:
            self.position = match.end()
        return match

    def take_numbers(self, *, commas: bool) -> Run:
        """Move past the numbers that come next, which may be none."""
        values, is_integer, self.position = _core.scan_numbers(self.data, self.position, commas)
        return Run(values, is_integer)

    def take_rows(
        self, opening: re.Pattern[bytes], closing: re.Pattern[bytes], *, commas: bool
    ) -> list[Node]:
        """Move past lists of two or more numbers, each between `opening` and `closing`.

        This is a short cut for support vectors. Whatever it leaves is read in the general way.
        """
        data, rows = self.data, list[Node]()
        while opened := opening.match(data, self.position):
            values, is_integer, end = _core.scan_numbers(data, opened.end(), commas)
            closed = closing.match(data, end)
            if closed is None or len(values) < 2:
                break
            rows.append(Run(values, is_integer))
            self.position = closed.end()
        return rows

    def take_records(self, syntax: RecordSyntax) -> list[Node]:
        """Move past maps of numbers and lists of numbers: `take_rows` for decision functions."""
        records = list[Node]()
        while opened := syntax.opening.match(self.data, self.position):
            record, end = self._record(syntax, opened.end())
            closed = syntax.closing.match(self.data, end)
            if closed is None or not record:
                break
            records.append(record)
            self.position = closed.end()
        return records

    def _record(self, syntax: RecordSyntax, end: int) -> tuple[dict[str, Node], int]:
        """The fields from `end` on, and where they end. None are given if one is unusual."""
        data, record = self.data, dict[str, Node]()
        value: Node
        while field := syntax.field.match(data, end):
            name, token = field.groups()
            if token:
                value, end = number_or_text(token), field.end()
            else:
                values, is_integer, end = _core.scan_numbers(data, field.end(), syntax.commas)
                closed = syntax.list_closing.match(data, end)
                if closed is None or len(values) == 0 or closed.groups() not in ((), (name,)):
                    return {}, end
                run, end = Run(values, is_integer), closed.end()
                value = run if syntax.commas or len(values) > 1 else run[0]
            if isinstance(value, str) or (key := name.decode()) in record:
                return {}, end
            record[key] = value
        return record, end

    def base64(self, text: bytes) -> Run:
        """Decode an array that was just passed."""
        try:
            return decode_base64(text)
        except error as cause:
            raise self.fail(cause.msg) from None

    def character(self, code: int) -> str:
        """The character that an escape stands for."""
        if code > 0x10FFFF:
            raise self.fail(f"there is no character number {code}")
        return chr(code)

    def check_depth(self, depth: int) -> None:
        """Refuse nesting that could exhaust the stack."""
        if depth > MAX_DEPTH:
            raise self.fail(f"maps and lists are nested more than {MAX_DEPTH} deep")

    def check_new(self, key: str, nodes: dict[str, Node]) -> None:
        """Refuse a second value for a key, since either might be the one meant."""
        if key in nodes:
            raise self.fail(f"the key {key[:40]!r} appears twice")

    def fail(self, message: str) -> error:
        """An error at the current line."""
        breaks = max(self.data.count(end, 0, self.position) for end in (b"\n", b"\r"))
        return invalid(f"line {breaks + 1}: {message}")

    def expected(self, wanted: str) -> error:
        """An error that sets what should come next against what does."""
        found = self.data[self.position : self.position + 30].strip().splitlines()
        if not found:
            return self.fail(f"expected {wanted}, but the file ends; it may be cut off")
        return self.fail(f"expected {wanted}, but found {found[0].decode(errors='replace')!r}")
