"""Progress of a long call: a callback, or a tqdm bar."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Callback = Callable[[float], object]
Progress = Callback | bool | None


def reporting(progress: Progress, title: str) -> AbstractContextManager[Callback | None]:
    """Give what to tell the fraction done, if anything, and tell it 1.0 after success."""
    return nullcontext() if progress is None or progress is False else _reporting(progress, title)


@contextmanager
def _reporting(progress: Progress, title: str) -> Iterator[Callback]:
    if progress is True:
        from tqdm.auto import tqdm

        layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        with tqdm(total=1000, desc=title, bar_format=layout) as bar:
            yield lambda fraction: bar.update(int(1000 * fraction) - bar.n)
            bar.update(1000 - bar.n)
    elif callable(progress):
        yield progress
        progress(1.0)
    else:
        raise TypeError(f"progress must be a callable or a bool, not {type(progress).__name__}")


def part_of(report: Callback | None, index: int, count: int) -> Callback | None:
    """Return a callback for one of `count` equal parts of the work, and report its start."""
    if report is None:
        return None
    report(index / count)
    return lambda fraction: report((index + fraction) / count)
