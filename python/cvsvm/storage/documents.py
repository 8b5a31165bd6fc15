"""Which syntax a document has: by its content when reading, by its name when writing."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..errors import error
from .flow_reader import JsonReader
from .tree import Format, Node, invalid
from .xml_reader import XmlReader
from .yaml_reader import YamlReader

FilePath = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_EXTENSIONS = {"xml": Format.XML, "yml": Format.YAML, "yaml": Format.YAML, "json": Format.JSON}
_FIRST_BYTE = re.compile(rb"\s*(.?)")


class Document(NamedTuple):
    """A parsed file. It has several roots if it is YAML that was appended to."""

    format: Format
    roots: list[Node]


class FileName(NamedTuple):
    """A name such as `model.xml.gz?base64`, taken apart."""

    path: str
    format: Format
    gzip: bool
    base64: bool

    @classmethod
    def parse(cls, name: FilePath) -> FileName:
        """As in OpenCV, letter case is ignored and an unknown extension means YAML."""
        text = os.fsdecode(name)
        path = text.removesuffix("?base64")
        plain = path.lower().removesuffix(".gz")
        _, dot, extension = plain.rpartition(".")
        syntax = _EXTENSIONS.get(extension if dot else "", Format.YAML)
        return cls(path, syntax, gzip=path.lower() != plain, base64=path != text)


def format_named(name: str) -> Format:
    """The format called `xml`, `.yml`, `JSON` and so on."""
    if not isinstance(name, str):
        raise TypeError(f"format must be a string, not {type(name).__name__}")
    syntax = _EXTENSIONS.get(name.lower().removeprefix("."))
    if syntax is None:
        raise error(f"format must be 'xml', 'yaml' or 'json', but is {name!r}")
    return syntax


def parse(text: str | bytes) -> Document:
    """Read a document in any of the three syntaxes."""
    data = to_utf8(text)
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    first = next(_FIRST_BYTE.finditer(data, start))[1]
    if not first:
        raise invalid("the file is empty")
    if b"\0" in data:
        raise invalid("this is not XML, YAML or JSON: it holds binary data")
    if first == b"<":
        return Document(Format.XML, XmlReader(data, start).documents())
    if first in b"{/":
        return Document(Format.JSON, JsonReader(data, start).documents())
    return Document(Format.YAML, YamlReader(data, start).documents())


def to_utf8(text: str | bytes) -> bytes:
    """The bytes that the readers work on. Windows tools mark their UTF-16 with a BOM."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"the text must be str or bytes, not {type(text).__name__}")
    try:
        if isinstance(text, bytes) and text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = text.decode("utf-16")
        return text if isinstance(text, bytes) else text.encode("utf-8", "surrogateescape")
    except UnicodeError as cause:
        raise invalid(f"the text is not valid Unicode: {cause}") from None


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Start the message of any error in the body with the name of what is being read."""
    try:
        yield
    except error as cause:
        raise error(f"{source}: {cause.msg}", cause.code) from cause.__cause__
