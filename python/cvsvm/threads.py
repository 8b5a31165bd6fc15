"""How the engine uses the machine."""

from __future__ import annotations

import os

from . import _core, thread_pools
from .errors import OUT_OF_RANGE, error
from .inputs import as_float, as_int

_MEGABYTE = 2**20

if _forced := os.environ.get("CVSVM_SIMD"):
    _core.set_instruction_set(_forced.strip().lower())
thread_pools.announce()


def setNumThreads(nthreads: int) -> None:
    """Limit the threads of each call. As in cv2, 0 means one, and a negative number the default."""
    _core.set_num_threads(as_int(nthreads, "nthreads"))


def getNumThreads() -> int:
    """The most threads that a call will use."""
    return _core.num_threads()


def getInstructionSet() -> str:
    """The name of the vector instructions in use. The variable CVSVM_SIMD can force them."""
    return _core.instruction_set()


def setCacheSize(megabytes: float) -> None:
    """Limit the memory in which each training call keeps kernel rows. It affects only the speed."""
    megabytes = as_float(megabytes, "megabytes")
    if not 0 <= megabytes <= 2**40:
        raise error(f"megabytes must be from 0 to 2**40, but is {megabytes:g}", OUT_OF_RANGE)
    _core.set_cache_size(int(megabytes * _MEGABYTE))


def getCacheSize() -> float:
    """The limit on kept kernel rows, in megabytes: 1024 unless it has been set."""
    return _core.cache_size() / _MEGABYTE
