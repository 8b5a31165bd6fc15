"""cv2.FileStorage's calls, over our readers and writers."""

from __future__ import annotations

import io
import operator
import os
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import OUT_OF_RANGE, error
from .disk import check_writable, read_file, writing
from .documents import Document, FileName, FilePath, naming, parse, to_utf8
from .file_node import FileNode
from .scalars import decode
from .syntaxes import WRITERS
from .tree import Format
from .writer import FLOW, MAP, SEQ, TextWriter


class FileStorage:
    """An XML, YAML or JSON file of matrices, numbers, strings, maps and lists.

    A file being written replaces the old one at `release`, at the end of a `with` block that
    raised nothing, or when the object is dropped.
    """

    __module__ = "cvsvm"

    READ = 0
    WRITE = 1
    APPEND = 2
    MEMORY = 4
    FORMAT_MASK = 56
    FORMAT_AUTO = 0
    FORMAT_XML = int(Format.XML)
    FORMAT_YAML = int(Format.YAML)
    FORMAT_JSON = int(Format.JSON)
    BASE64 = 64
    WRITE_BASE64 = BASE64 | WRITE

    def __init__(
        self, filename: FilePath | None = None, flags: int = READ, encoding: str = ""
    ) -> None:
        self._reset()
        if filename is not None:
            self.open(filename, flags, encoding)

    def _reset(self) -> None:
        self._source = "the text"
        self._failure = error("the FileStorage is not open")
        self._document: Document | None = None
        self._writer: TextWriter | None = None
        self._text = io.BytesIO()
        self._commit: weakref.finalize[Any, FileStorage] | None = None

    def open(self, filename: FilePath, flags: int, encoding: str = "") -> bool:
        """Open a file or, with MEMORY, read the text given or write to a string.

        As in cv2, a file that cannot be opened gives False; using the storage then raises an error
        that says why. Damaged content raises at once.
        """
        self.release()
        flags = operator.index(flags)
        if encoding and encoding.lower() not in ("utf-8", "utf8"):
            raise error(f"the encoding must be UTF-8, but is {encoding!r}")
        is_writing = flags & (self.WRITE | self.APPEND)
        if flags & self.MEMORY and not is_writing:
            self._document = parse(os.fspath(filename))
            return True

        name = FileName.parse(filename)
        if flags & self.MEMORY:
            # As in cv2, a string with no name to go by is XML.
            self._start(name if name.path else name._replace(format=Format.XML), flags, b"")
            return True
        self._source = name.path
        try:
            with naming(name.path):
                if is_writing:
                    check_writable(name.path)
                is_resuming = flags & self.APPEND and os.path.exists(name.path)
                content = read_file(name.path) if is_resuming or not is_writing else b""
        except error as failure:
            if not isinstance(failure.__cause__, OSError):
                raise
            self._failure = failure
            return False
        with naming(name.path):
            if is_writing:
                writer = self._start(name, flags, to_utf8(content))
                target = name._replace(path=os.path.join(os.getcwd(), name.path))
                # Unlike __del__, this also runs safely for an object that lives until exit.
                self._commit = weakref.finalize(
                    self, _commit, writer, self._text, target, os.getpid()
                )
            else:
                self._document = parse(content)
        return True

    def _start(self, name: FileName, flags: int, content: bytes) -> TextWriter:
        if flags & self.FORMAT_MASK not in (self.FORMAT_AUTO, *Format):
            raise error(f"the flags {flags} name no format")
        old = parse(content) if content else None
        syntax = old.format if old else Format(flags & self.FORMAT_MASK or name.format)
        writer = WRITERS[syntax](self._text.write, base64=name.base64 or bool(flags & self.BASE64))
        if old is None:
            writer.start()
        else:
            maps = (root for root in old.roots if isinstance(root, Mapping))
            writer.levels[0].keys.update(dict.fromkeys(key for root in maps for key in root))
            writer.resume(content)
        self._writer = writer
        return writer

    def isOpened(self) -> bool:
        """Whether the storage can be read or written."""
        return self._document is not None or self._writer is not None

    def getFormat(self) -> int:
        """FORMAT_XML, FORMAT_YAML or FORMAT_JSON; FORMAT_AUTO when closed."""
        opened = self._document or self._writer
        return int(opened.format) if opened else self.FORMAT_AUTO

    def release(self) -> None:
        """Close the storage, and put a file being written in its place."""
        self.releaseAndGetString()

    def releaseAndGetString(self) -> str:
        """Close the storage, and return the text if it was written with MEMORY."""
        writer, text, commit = self._writer, self._text, self._commit
        self._reset()
        if commit is not None:
            commit()
        elif writer is not None:
            writer.finish()
            return decode(text.getvalue())
        return ""

    def __enter__(self) -> FileStorage:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if kind is not None and self._commit is not None:
            self._commit.detach()
        self.release()

    def root(self, streamidx: int = 0) -> FileNode:
        """The top-level map. YAML has one more for each time it was appended to."""
        roots = self._roots()
        return roots[streamidx] if 0 <= streamidx < len(roots) else FileNode()

    def getNode(self, nodename: str) -> FileNode:
        """The top-level node of that name, or an empty node."""
        nodes = (root.getNode(nodename) for root in self._roots())
        return next((node for node in nodes if node.isNamed()), FileNode(None, "", self._source))

    def getFirstTopLevelNode(self) -> FileNode:
        """The first node of the top-level map, or an empty node."""
        root = self.root()
        return root.getNode(next(iter(root.keys()), ""))

    def write(self, name: str, val: Any) -> None:
        """Write a number, a string, an array, a list or a dict. In a list, `name` is ""."""
        out = self._output()
        _check_string("name", name)
        if isinstance(val, np.generic) and val.dtype.kind in "biuf":
            val = float(val) if isinstance(val, np.floating) else val.item()
        if isinstance(val, int) and not -(2**63) <= val < 2**64:
            raise error(f"the integer for {name!r} does not fit in 64 bits", OUT_OF_RANGE)

        if isinstance(val, int | float | str):
            out.scalar(name, val)
        elif isinstance(val, np.ndarray):
            out.matrix(name, _narrowed(np.asarray(val)))
        elif val is None:
            out.matrix(name, np.empty((0, 0), np.uint8))
        elif isinstance(val, tuple) and val and all(isinstance(item, Real) for item in val):
            out.matrix(name, np.array(val, np.float64))  # cv2 takes such a tuple for a column.
        elif isinstance(val, Mapping):
            with self._all_or_nothing(), out.nested(name, MAP):
                for key, item in val.items():
                    self.write(key, item)
        elif isinstance(val, list | tuple):
            with self._all_or_nothing(), out.nested(name, SEQ):
                for item in val:
                    self.write("", item)
        else:
            raise TypeError(f"a {type(val).__name__} cannot be stored")

    def startWriteStruct(self, name: str, flags: int, typeName: str = "") -> None:
        """Open a FileNode.MAP or FileNode.SEQ; adding FileNode.FLOW writes it inline."""
        _check_string("name", name)
        _check_string("typeName", typeName)
        kind = operator.index(flags) & (FileNode.TYPE_MASK | FLOW)
        if kind & ~FLOW not in (SEQ, MAP):
            raise error(f"flags must include FileNode_SEQ or FileNode_MAP, but is {flags}")
        self._output().begin(name, kind, typeName)

    def endWriteStruct(self) -> None:
        """Close the innermost map or list."""
        self._output().end()

    def writeComment(self, comment: str, append: bool = False) -> None:
        """Write a comment, at the end of the current line if `append`."""
        _check_string("comment", comment)
        self._output().comment(comment, append)

    def _roots(self) -> list[FileNode]:
        if self._document is None:
            raise error("the FileStorage is open for writing") if self._writer else self._closed()
        return [FileNode(root, "", self._source) for root in self._document.roots]

    def _output(self) -> TextWriter:
        if self._writer is None:
            raise error("the FileStorage is open for reading") if self._document else self._closed()
        return self._writer

    @contextmanager
    def _all_or_nothing(self) -> Iterator[TextWriter]:
        """Take back what the body wrote if it raises, so that the file stays well-formed."""
        out, size = self._output(), self._text.tell()
        rewind = out.checkpoint()
        try:
            yield out
        except BaseException:
            rewind()
            self._text.truncate(self._text.seek(size))
            raise

    def _closed(self) -> error:
        return error(self._failure.msg, self._failure.code)


def _commit(writer: TextWriter, text: io.BytesIO, target: FileName, owner: int) -> None:
    if os.getpid() == owner:  # A forked child must not write its stale copy.
        writer.finish()
        with naming(target.path), writing(target) as write:
            write(text.getvalue())


def _check_string(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    """int64 becomes int32 where no value changes, because only OpenCV 5 reads the former."""
    if array.dtype.kind == "i" and array.itemsize == 8:
        narrow = array.astype(np.int32)
        if (narrow == array).all():
            return narrow
    return array
