"""How the engine uses the processor."""

from __future__ import annotations

from . import _core
from .inputs import as_int


def setNumThreads(nthreads: int) -> None:
    """Limit the threads of each call. As in cv2, 0 means one, and a negative number the default."""
    _core.set_num_threads(as_int(nthreads, "nthreads"))


def getNumThreads() -> int:
    """The most threads that a call will use."""
    return _core.num_threads()


def getInstructionSet() -> str:
    """The name of the vector instructions in use."""
    return _core.instruction_set()
