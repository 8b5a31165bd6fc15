"""Models to and from files, strings and FileStorage objects."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any

from ..model import Model
from .disk import read_file, writing
from .documents import FileName, FilePath, format_named, naming, parse
from .file_node import FileNode
from .file_storage import FileStorage
from .foreign import ForeignWriter, foreign_tree
from .model_reader import find_model, read_fields
from .model_writer import DEFAULT_NAME, write_fields
from .syntaxes import WRITERS
from .tree import Format, invalid


def save_model(model: Model, path: FilePath) -> None:
    """Write a model in the format that the extension names. A failure leaves the old file whole."""
    name = FileName.parse(path)
    with naming(name.path), writing(name) as write:
        _write_document(model, write, name.format, base64=name.base64)


def load_model(path: FilePath, name: str | None = None, legacy_sigmoid: bool = False) -> Model:
    """Read the model called `name`, or else the first, from a file in any format."""
    _check_name(name)
    source = FileName.parse(path).path
    with naming(source):
        # The text is freed before the model's arrays are made.
        return read_fields(find_model(parse(read_file(source)).roots, name), legacy_sigmoid)


def model_to_string(model: Model, format: str = "xml") -> str:
    """The text that `save_model` would write to an `xml`, `yaml` or `json` file."""
    text = io.BytesIO()
    _write_document(model, text.write, format_named(format))
    return text.getvalue().decode()


def model_from_string(
    text: str | bytes, name: str | None = None, legacy_sigmoid: bool = False
) -> Model:
    """Read a model from the text of a file."""
    _check_name(name)
    return read_fields(find_model(parse(text).roots, name), legacy_sigmoid)


def write_model(model: Model, fs: Any, name: str | None = None) -> None:
    """Write a model to our FileStorage or cv2's: as the map `name`, or into the open map."""
    _check_name(name)
    if isinstance(fs, FileStorage):
        with fs._all_or_nothing() as out:
            write_fields(model, out, name)
    else:
        write_fields(model, ForeignWriter(fs), name)


def read_model(node: Any, legacy_sigmoid: bool = False) -> Model:
    """Read a model from our FileNode or cv2's."""
    is_ours = isinstance(node, FileNode)
    tree = node._tree if is_ours else foreign_tree(node)
    with naming(node._source if is_ours else "the node"):
        if tree is None:
            raise invalid("found no SVM: the node is empty, so its name may be misspelled")
        return read_fields(find_model([tree], None), legacy_sigmoid)


def _write_document(
    model: Model, sink: Callable[[bytes], object], syntax: Format, *, base64: bool = False
) -> None:
    out = WRITERS[syntax](sink, base64=base64)
    out.start()
    write_fields(model, out, DEFAULT_NAME)
    out.finish()


def _check_name(name: object) -> None:
    if name is not None and not isinstance(name, str):
        raise TypeError(f"the name must be a string, not {type(name).__name__}")
