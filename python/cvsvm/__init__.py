"""A fast, exact, drop-in replacement for OpenCV's cv2.ml.SVM."""

from .errors import ConvergenceWarning, ParameterWarning, error
from .storage import FileNode, FileStorage
from .storage.names import *  # noqa: F403

__all__ = ["ConvergenceWarning", "FileNode", "FileStorage", "ParameterWarning", "error"]
