"""FileStorage, FileNode and their constants, under the names that cv2 has at its top level."""

from .file_node import FileNode
from .file_storage import FileStorage

FILE_STORAGE_READ = FileStorage_READ = FileStorage.READ
FILE_STORAGE_WRITE = FileStorage_WRITE = FileStorage.WRITE
FILE_STORAGE_APPEND = FileStorage_APPEND = FileStorage.APPEND
FILE_STORAGE_MEMORY = FileStorage_MEMORY = FileStorage.MEMORY
FILE_STORAGE_FORMAT_MASK = FileStorage_FORMAT_MASK = FileStorage.FORMAT_MASK
FILE_STORAGE_FORMAT_AUTO = FileStorage_FORMAT_AUTO = FileStorage.FORMAT_AUTO
FILE_STORAGE_FORMAT_XML = FileStorage_FORMAT_XML = FileStorage.FORMAT_XML
FILE_STORAGE_FORMAT_YAML = FileStorage_FORMAT_YAML = FileStorage.FORMAT_YAML
FILE_STORAGE_FORMAT_JSON = FileStorage_FORMAT_JSON = FileStorage.FORMAT_JSON
FILE_STORAGE_BASE64 = FileStorage_BASE64 = FileStorage.BASE64
FILE_STORAGE_WRITE_BASE64 = FileStorage_WRITE_BASE64 = FileStorage.WRITE_BASE64

FILE_NODE_NONE = FileNode_NONE = FileNode.NONE
FILE_NODE_INT = FileNode_INT = FileNode.INT
FILE_NODE_REAL = FileNode_REAL = FileNode.REAL
FILE_NODE_FLOAT = FileNode_FLOAT = FileNode.FLOAT
FILE_NODE_STR = FileNode_STR = FileNode.STR
FILE_NODE_STRING = FileNode_STRING = FileNode.STRING
FILE_NODE_SEQ = FileNode_SEQ = FileNode.SEQ
FILE_NODE_MAP = FileNode_MAP = FileNode.MAP
FILE_NODE_TYPE_MASK = FileNode_TYPE_MASK = FileNode.TYPE_MASK
FILE_NODE_FLOW = FileNode_FLOW = FileNode.FLOW
FILE_NODE_UNIFORM = FileNode_UNIFORM = FileNode.UNIFORM
FILE_NODE_EMPTY = FileNode_EMPTY = FileNode.EMPTY
FILE_NODE_NAMED = FileNode_NAMED = FileNode.NAMED
