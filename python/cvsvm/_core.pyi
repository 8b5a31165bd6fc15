from typing import Any

import numpy as np
from numpy.typing import NDArray

def scan_numbers(
    data: bytes, start: int, commas: bool
) -> tuple[NDArray[np.float64], NDArray[np.bool_], int]: ...
def format_numbers(
    values: NDArray[Any], column: int, indent: int, commas: bool, point_zero: bool
) -> bytes: ...
def wraps(column: int, indent: int) -> bool: ...
