"""How XML, YAML and JSON each spell and lay out the nodes."""

from __future__ import annotations

import json
import re

from ..errors import error
from .tree import Format
from .writer import FLOW, MAP, SEQ, Level, TextWriter

_CONTROLS = [*range(0x20), 0x7F]


class XmlWriter(TextWriter):
    """A closing tag joins its last child's line, and the scalars of a list share lines."""

    format = Format.XML
    header = '<?xml version="1.0"?>\n<opencv_storage>'
    footer = "</opencv_storage>\n"
    comment_marks = ("<!--", " -->")
    key_pattern = re.compile(r"[A-Za-z][-\w]*|_[-\w]+", re.ASCII)

    _BARE = re.compile(r"[A-Za-z_][-\w.:/]*", re.ASCII)
    _ESCAPES = str.maketrans(
        {"<": "&lt;", ">": "&gt;", "&": "&amp;", "'": "&apos;", '"': "&quot;"}
        | {chr(code): f"&#x{code:02x};" for code in _CONTROLS}
    )
    _after_scalar = False

    def open(self, key: str, kind: int, tag: str) -> int:
        level = self.levels[-1]
        if not (level.is_flow and level.is_empty):
            self.new_line(level.indent)
        self.put(f'<{key or "_"} type_id="{tag}">' if tag else f"<{key or '_'}>")
        self._after_scalar = False
        return level.indent + 2

    def close(self, level: Level) -> None:
        if level.is_empty and not level.is_flow:
            self.new_line(level.indent)
        self.put(f"</{level.key or '_'}>")
        self._after_scalar = False

    def item(self, key: str, text: str) -> None:
        if key:
            self.open(key, MAP, "")
            self.put(f"{text}</{key}>")
            return
        if self._after_scalar:
            self.space_or_wrap(len(text))
        else:
            self.new_line(self.levels[-1].indent)
        self.put(text)
        self._after_scalar = True

    def quote(self, text: str) -> str:
        return text if self._BARE.fullmatch(text) else f'"{text.translate(self._ESCAPES)}"'

    def binary(self, key: str, encoded: bytes) -> None:
        indent = self.open(key, SEQ, "binary")
        self.put_lines(encoded, indent)
        self.close(Level(key, indent, is_map=False, is_flow=False))

    def comment(self, text: str, append: bool) -> None:
        if "--" in text:
            raise error("an XML comment cannot contain '--'")
        super().comment(text, append)

    def resume(self, document: bytes) -> None:
        self.put_bytes(_without_closer(document, b"</opencv_storage>"))


class BracketWriter(TextWriter):
    """The inline lists and maps that YAML and JSON share."""

    def separate(self, length: int) -> None:
        """Make way for the next child of an inline collection."""
        if not self.levels[-1].is_empty:
            self.put(",")
        self.space_or_wrap(length)

    def close_flow(self, level: Level) -> None:
        """Write the closing bracket of an inline collection, which never wraps."""
        self.put(("" if level.is_empty else " ") + ("}" if level.is_map else "]"))


class YamlWriter(BracketWriter):
    """OpenCV's YAML, which has no space after a colon inside braces."""

    format = Format.YAML
    header = "%YAML:1.0\n---"
    footer = ""
    comment_marks = ("#", "")

    # Words that some reader takes for another type are quoted.
    _BARE = re.compile(
        r"(?!(?:true|false|null|yes|no|on|off)$)[a-z_](?:[-\w ()/+;]*[-\w()/+;])?",
        re.ASCII | re.IGNORECASE,
    )
    _ESCAPES = str.maketrans(
        {chr(code): f"\\x{code:02x}" for code in _CONTROLS}
        | {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    )

    def open(self, key: str, kind: int, tag: str) -> int:
        level = self.levels[-1]
        bracket = {SEQ | FLOW: "[", MAP | FLOW: "{"}.get(kind, "")
        self.item(key, f"!!{tag} {bracket}".rstrip() if tag else bracket)
        return level.indent if level.is_flow else level.indent + (4 if bracket else 3)

    def close(self, level: Level) -> None:
        if level.is_flow:
            self.close_flow(level)
        elif level.is_empty:
            self.new_line(level.indent)
            self.put("{}" if level.is_map else "[]")

    def item(self, key: str, text: str) -> None:
        level = self.levels[-1]
        if level.is_flow:
            self.separate(len(key) + len(text))
            self.put(f"{key}:{text}" if key else text)
        else:
            self.new_line(level.indent)
            self.put((f"{key}:" if key else "-") + (f" {text}" if text else ""))

    def quote(self, text: str) -> str:
        return text if self._BARE.fullmatch(text) else f'"{text.translate(self._ESCAPES)}"'

    def binary(self, key: str, encoded: bytes) -> None:
        self.item(key, "!!binary |")
        self.put_lines(encoded, self.levels[-1].indent + 3)

    def resume(self, document: bytes) -> None:
        self.put_bytes(document.rstrip() + b"\n...\n---")
        self.levels[0].keys.clear()  # The new document has keys of its own.


class JsonWriter(BracketWriter):
    """JSON, in which a map's type name is its first member."""

    format = Format.JSON
    header = "{"
    footer = "}\n"
    root_indent = 4
    comment_marks = ("//", "")

    def begin(self, key: str, kind: int, tag: str = "") -> None:
        super().begin(key, kind, tag)
        if tag and self.levels[-1].is_map:
            self.scalar("type_id", tag)

    def open(self, key: str, kind: int, tag: str) -> int:
        self.item(key, "{" if kind & ~FLOW == MAP else "[")
        return self.levels[-1].indent + 4

    def close(self, level: Level) -> None:
        if level.is_flow:
            self.close_flow(level)
        else:
            self.new_line(self.levels[-1].indent)
            self.put("}" if level.is_map else "]")

    def item(self, key: str, text: str) -> None:
        level = self.levels[-1]
        if level.is_flow:
            self.separate(len(key) + len(text))
        else:
            self.put("" if level.is_empty else ",")
            self.new_line(level.indent)
        self.put(f'"{key}": {text}' if key else text)

    def quote(self, text: str) -> str:
        quoted = json.dumps(text, ensure_ascii=False)
        # Unescaped, this prefix would make the string an array.
        return '"\\u0024' + quoted[2:] if text.startswith("$base64$") else quoted

    def binary(self, key: str, encoded: bytes) -> None:
        self.item(key, f'"$base64${encoded.decode()}"')

    def resume(self, document: bytes) -> None:
        self.put_bytes(_without_closer(document, b"}"))
        self.levels[-1].is_empty = not self.levels[-1].keys
        self.new_line(self.root_indent)  # The last line may end in a comment.


def _without_closer(document: bytes, closer: bytes) -> bytes:
    body = document.rstrip()
    if not body.endswith(closer):
        raise error(f"cannot append to a file that does not end in {closer.decode()}")
    return body.removesuffix(closer).rstrip()


WRITERS: dict[Format, type[TextWriter]] = {
    Format.XML: XmlWriter,
    Format.YAML: YamlWriter,
    Format.JSON: JsonWriter,
}
