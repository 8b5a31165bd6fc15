"""Bytes from and to the disk: gzip, and replacing a file all at once."""

from __future__ import annotations

import errno
import gzip
import io
import os
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO

from ..errors import error
from .documents import FileName
from .tree import invalid

MAX_UNPACKED_SIZE = 2 << 30  # For gzip and pipes, whose size is not known beforehand.
_CHUNK_SIZE = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_LEVEL = 3  # OpenCV's. Higher levels take several times as long for a few percent.


def read_file(path: str) -> bytes:
    """The content of a file, unpacked if it is gzip, whatever its name."""
    try:
        with open(path, "rb") as file:
            if file.peek(2).startswith(_GZIP_MAGIC):
                return _read_limited(gzip.GzipFile(fileobj=file))
            status = os.fstat(file.fileno())
            return file.read(status.st_size) if status.st_size else _read_limited(file)
    except (EOFError, zlib.error, gzip.BadGzipFile) as cause:
        raise invalid(f"the gzip data is damaged or cut off ({cause})") from None
    except OSError as cause:
        raise invalid(f"cannot read the file: {cause.strerror}") from cause


def _read_limited(stream: io.BufferedIOBase) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK_SIZE):
        content.write(chunk)
        _check_unpacked_size(content.tell(), "unpack it first")
    return content.getvalue()


def _check_unpacked_size(size: int, cure: str) -> None:
    if size > MAX_UNPACKED_SIZE:
        raise invalid(f"the content is over the limit of {MAX_UNPACKED_SIZE:,} bytes; {cure}")


@contextmanager
def writing(name: FileName) -> Iterator[Callable[[bytes], object]]:
    """Give a function that takes the new content, which replaces the old if the body succeeds."""
    try:
        with _replacing(name.path) as file:
            if not name.gzip:
                yield file.write
                return
            packer = gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)
            with io.BufferedWriter(packer, _CHUNK_SIZE) as buffer:
                yield buffer.write
                _check_unpacked_size(buffer.tell(), "save it without .gz")
    except OSError as cause:
        raise _unwritable(cause) from cause


def check_writable(path: str) -> None:
    """Raise now what `writing` would raise for a missing folder or a lack of permission."""
    try:
        if os.path.isdir(path):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        target = os.path.realpath(path)
        _require_permission(path if os.path.exists(path) else os.path.dirname(target))
    except OSError as cause:
        raise _unwritable(cause) from cause


def _unwritable(cause: OSError) -> error:
    return error(f"cannot write the file: {cause.strerror}")


def _require_permission(path: str) -> None:
    if not os.access(path, os.W_OK):
        os.stat(path)
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


@contextmanager
def _replacing(path: str) -> Iterator[BinaryIO]:
    """Write beside the file that `path` leads to, then rename over it."""
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    if not os.path.basename(path) or (old and not stat.S_ISREG(old.st_mode)):
        with open(path, "wb") as file:  # A pipe or a device must not be renamed over.
            yield file
        return

    target = os.path.realpath(path)
    if old:
        _require_permission(target)  # Renaming would get round a read-only file.
    draft = os.path.join(os.path.dirname(target), f".cvsvm-{os.urandom(8).hex()}.tmp")
    # The draft is private until it has the old file's permissions.
    opener = partial(os.open, mode=0o600 if old else 0o666)
    try:
        with open(draft, "xb", _CHUNK_SIZE, opener=opener) as file:
            if old:
                _copy_access(old, draft)
            yield file
            if old:  # Or a power cut could leave neither version.
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _copy_access(old: os.stat_result, path: str) -> None:
    """Carry over the group, the owner and the mode, as far as the system allows."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)
    with suppress(OSError):
        os.chmod(path, stat.S_IMODE(old.st_mode))
