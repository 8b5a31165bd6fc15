"""XML, YAML and JSON <-> one tree of nodes <-> a model; and the state that pickles hold.

Reading:  disk -> documents -> xml_reader, yaml_reader, flow_reader -> tree -> model_reader
Writing:  model_writer -> writer -> syntaxes -> disk
Every model that comes in, from a file or from `state`, passes `consistency`.
"""

from .file_node import FileNode
from .file_storage import FileStorage
from .model_writer import DEFAULT_NAME
from .models import (
    load_model,
    model_from_string,
    model_to_string,
    read_model,
    save_model,
    write_model,
)
from .state import from_state, to_state

__all__ = [
    "DEFAULT_NAME",
    "FileNode",
    "FileStorage",
    "from_state",
    "load_model",
    "model_from_string",
    "model_to_string",
    "read_model",
    "save_model",
    "to_state",
    "write_model",
]
