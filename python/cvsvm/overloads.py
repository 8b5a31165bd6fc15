"""The methods that take either `(samples, layout, responses)` or a TrainData."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

_Result = TypeVar("_Result")


def call_form(
    method: str, form: Callable[..., _Result], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> _Result:
    """Call one form of a method. Arguments that do not fit it are reported under that name."""
    try:
        return form(*args, **kwargs)
    except TypeError as failure:
        if failure.__traceback__ is not None and failure.__traceback__.tb_next is not None:
            raise  # The form was entered, so the arguments did fit.
        problem = str(failure).partition("() ")[2]
        raise TypeError(
            f"{method}() {problem}; call {method}(samples, ROW_SAMPLE, responses), "
            "or pass a TrainData first"
        ) from None
