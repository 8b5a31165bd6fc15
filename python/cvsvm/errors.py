"""The exception and the warnings that cvsvm issues."""

from __future__ import annotations

import os
import sys
import warnings
from typing import Any

# The values of cv2.error.code that cv2.ml uses.
BAD_ARGUMENT = -5
OUT_OF_RANGE = -211
PARSE_ERROR = -212
ASSERTION = -215


class error(ValueError):
    """Bad data, a bad parameter or a bad file. `code` is what cv2.error.code would be."""

    __module__ = "cvsvm"

    # cv2 keeps the place of its latest error on its class, which `install` makes a base of this.
    file = func = ""
    line = 0

    def __init__(self, message: str, code: int = BAD_ARGUMENT) -> None:
        super().__init__(message)
        self.code = code
        self.err = self.msg = message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.msg, self.code)


class ConvergenceWarning(UserWarning):
    """Training ended before it reached the solution."""

    __module__ = "cvsvm"


class ParameterWarning(UserWarning):
    """A parameter does not suit the data: an infeasible nu, or a gamma that blinds the kernel."""

    __module__ = "cvsvm"


def warn(message: str, category: type[Warning]) -> None:
    """Issue a warning that points at the first line outside this package."""
    package = os.path.dirname(__file__) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
