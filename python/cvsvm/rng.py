"""OpenCV's random number generator, so that a ported program draws the same numbers."""

from __future__ import annotations

import numbers
import operator
import threading
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from .errors import error
from .inputs import as_float

_MULTIPLIER = 4164903690
_LOW_32 = 2**32 - 1
_LOW_64 = 2**64 - 1

_Item = TypeVar("_Item", bound=np.generic)


class RNG:
    """cv::RNG, a multiply-with-carry generator. Its whole state is the 64-bit `state`."""

    UNIFORM = 0

    def __init__(self, state: int = _LOW_32) -> None:
        # Zero would be a fixed point. A negative seed wraps around, as it does in C++.
        self.state = operator.index(state) & _LOW_64 or _LOW_32

    def next(self) -> int:
        """Draw an integer from 0 to 2**32 - 1."""
        return self._advance() & _LOW_32

    @overload
    def uniform(self, a: int, b: int) -> int: ...
    @overload
    def uniform(self, a: np.float32, b: np.float32) -> np.float32: ...
    @overload
    def uniform(self, a: float, b: float) -> float: ...
    def uniform(self, a: Any, b: Any) -> Any:
        """Draw a number from `a` up to, but not including, `b`.

        As in C++, the bounds choose the kind: two integers give an integer, two `np.float32` a
        float32, and anything else a double, which takes two draws.
        """
        if isinstance(a, numbers.Integral) and isinstance(b, numbers.Integral):
            low, high = int(a), int(b)
            if high < low:
                raise error(f"the range from {low} to {high} is backwards")
            return low if low == high else low + self.next() % (high - low)
        if isinstance(a, np.float32) and isinstance(b, np.float32):
            return np.float32(self.next()) * np.float32(2.0**-32) * (b - a) + a
        a, b = as_float(a, "a"), as_float(b, "b")
        return (self.next() << 32 | self.next()) * 2.0**-64 * (b - a) + a

    def fill(self, mat: NDArray[np.floating[Any]], distType: int, a: float, b: float) -> None:
        """Fill a float32 or float64 array, or any view of one, uniformly from `a` to `b`."""
        if not isinstance(mat, np.ndarray) or mat.dtype not in (np.float32, np.float64):
            raise TypeError("mat must be a float32 or float64 array")
        if distType != self.UNIFORM:
            raise error(f"distType must be RNG.UNIFORM, but is {distType}")
        if not mat.flags.writeable:
            raise error("mat is read-only")
        a, b = as_float(a, "a"), as_float(b, "b")

        # A signed draw is scaled about the middle of the range, in the array's own precision.
        states = self._states(mat.size)
        signed: NDArray[np.signedinteger[Any]]
        if mat.dtype == np.float32:
            signed, unit = states.astype(np.uint32).view(np.int32), 2.0**-32
        else:
            half = np.uint64(32)
            signed, unit = (states << half | states >> half).view(np.int64), 2.0**-64
        real = mat.dtype.type
        values = signed.astype(real) * real((b - a) * unit) + real((a + b) / 2)
        mat[...] = values.reshape(mat.shape)

    def shuffled(self, items: NDArray[_Item]) -> NDArray[_Item]:
        """Return the items after cv2.ml's shuffle: as many random swaps as there are items."""
        count = len(items)
        draws = self._states(2 * count).astype(np.uint32) % np.uint32(max(count, 1))
        order = list(range(count))
        for i, j in zip(draws[0::2].tolist(), draws[1::2].tolist(), strict=True):
            order[i], order[j] = order[j], order[i]
        return items[np.array(order, np.intp)]

    def _advance(self) -> int:
        self.state = state = (self.state & _LOW_32) * _MULTIPLIER + (self.state >> 32)
        return state

    def _states(self, count: int) -> NDArray[np.uint64]:
        """Draw `count` times, and return the state after each draw."""
        return np.fromiter(iter(self._advance, None), np.uint64, count)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.generator = RNG()


_default = _PerThread()


def theRNG() -> RNG:
    """Return this thread's default generator, which shuffles the splits of a `TrainData`."""
    return _default.generator


def setRNGSeed(seed: int) -> None:
    """Seed this thread's default generator."""
    theRNG().state = RNG(seed).state
