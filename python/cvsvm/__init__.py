"""A fast, exact, drop-in replacement for OpenCV's cv2.ml.SVM."""

from .errors import ConvergenceWarning, ParameterWarning, error

__all__ = ["ConvergenceWarning", "ParameterWarning", "error"]
