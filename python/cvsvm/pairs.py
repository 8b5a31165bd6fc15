"""One against one: from the values of class pairs to a score for each class."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

_CHUNK_VALUES = 1 << 19


def class_pairs(class_count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first and the second class of each decision function."""
    first, second = np.triu_indices(class_count, 1)
    return first, second


def function_numbers(class_count: int) -> NDArray[np.intp]:
    """A symmetric table of the function that tells two classes apart. Its diagonal is 0."""
    first, second = class_pairs(class_count)
    table = np.zeros((class_count, class_count), np.intp)
    table[first, second] = table[second, first] = np.arange(len(first))
    return table


def as_tables(for_first: NDArray[np.generic], for_second: NDArray[np.generic], k: int) -> Values:
    """Spread (n, pairs) numbers over (n, k, k) tables, where [i, j] is i's number against j."""
    first, second = class_pairs(k)
    tables = np.zeros((len(for_first), k, k))
    tables[:, first, second], tables[:, second, first] = for_first, for_second
    return tables


def votes(values: Values, class_count: int) -> Values:
    """How many pairs each class wins. As in `predict`, a value of zero is the second class's."""
    totals: Values = as_tables(values > 0, values <= 0, class_count).sum(axis=2)
    return totals


def class_scores(values: Values, class_count: int) -> Values:
    """Each class's votes, plus less than a third of a vote that grows with its summed values."""
    lead = as_tables(values, -values, class_count).sum(axis=2)
    scores: Values = votes(values, class_count) + lead / (3 * (np.abs(lead) + 1))
    return scores


def by_class(
    samples: NDArray[np.generic],
    class_count: int,
    decide: Callable[[NDArray[np.generic]], Values],
    combine: Callable[[Values, int], Values],
) -> Values:
    """Return `combine(decide(samples), class_count)`, in chunks that bound the pairs' memory."""
    result = np.empty((len(samples), class_count))
    step = max(1, _CHUNK_VALUES // class_count**2)
    for start in range(0, len(samples), step):
        chunk = slice(start, start + step)
        result[chunk] = combine(decide(samples[chunk]), class_count)
    return result
