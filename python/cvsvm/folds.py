"""Cross-validation: OpenCV's folds, and what models make of the rows that they have not seen."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from .parameters import Parameters
from .progress import Callback
from .rng import RNG
from .stopping import StopRule
from .training_set import Prepared

Rows = NDArray[np.int32]


class Folds(NamedTuple):
    """Fold q is `order` rotated left by `shifts[q]`; its last `test_size` rows are held out."""

    order: Rows
    shifts: list[int]
    test_size: int

    def training_rows(self, q: int) -> Rows:
        """The rows that fold q trains on, in OpenCV's order."""
        return np.roll(self.order, -self.shifts[q])[: len(self.order) - self.test_size]

    def test_rows(self) -> list[Rows]:
        """The rows that each fold holds out. They overlap or skip some unless the folds divide."""
        last = np.arange(-self.test_size, 0)
        return [self.order.take(last + shift, mode="wrap") for shift in self.shifts]


def opencv_folds(data: Prepared, k_fold: int, balanced: bool) -> Folds:
    """Return the folds of cv2's trainAuto. Balancing acts on two classes only."""
    generator = RNG(2**64 - 1)
    order = generator.shuffled(np.arange(len(data.samples), dtype=np.int32))

    def cuts(size: int) -> list[int]:
        return [(q * size + k_fold // 2) // k_fold for q in range(k_fold + 1)]

    if balanced and data.classes is not None and data.class_count == 2:
        by_class = [order[data.classes[order] == c] for c in (0, 1)]
        shares = [[rows[a:b] for a, b in pairwise(cuts(len(rows)))] for rows in by_class]
        blocks = [generator.shuffled(np.concatenate(pair)) for pair in zip(*shares, strict=True)]
        order = np.concatenate(blocks)
    shifts = cuts(len(order))
    return Folds(order, shifts[:-1], shifts[1])


class HeldOut(NamedTuple):
    """Results by candidate and entry, where the entries are the folds' rows, fold after fold."""

    # On a last axis, by class: the function of that class and the row's own, positive for the
    # lower of the two. For regression, the one estimate.
    values: NDArray[np.float64]
    winners: NDArray[np.int32]  # The class with the most votes; empty for regression.
    failed: list[bool]  # By candidate: whether some fold had no answer.


def cross_validate(
    data: Prepared,
    candidates: Sequence[Parameters],
    test_rows: Sequence[Rows],
    rule: StopRule,
    report: Callback | None = None,
    *,
    wants_values: bool = True,
) -> HeldOut:
    """Solve each candidate on all rows but each fold's.

    The candidates must be checked, feasible and have the same kernel. They are quickest in order
    of rising C. The rule must not be OpenCV's steps. Without `wants_values`, a classifier's values
    are left empty; so is everything if every candidate fails.
    """
    values, winners, failed = _core.cross_validate(
        data, list(candidates), list(test_rows), rule, wants_values, report
    )
    count, width = len(candidates), max(data.class_count, 1)
    return HeldOut(
        values.reshape(count, len(values) // (count * width), width),
        winners.reshape(count, len(winners) // count),
        failed,
    )
