"""What a model says about itself: how its training ended, and a one-line summary."""

from __future__ import annotations

from typing import NamedTuple

from .constants import KernelTypes, Types
from .model import ENDINGS, Model
from .pairs import class_pairs
from .parameters import Parameters


class TrainReport(NamedTuple):
    """How the solve of one decision function ended."""

    labels: tuple[int, int] | None
    """The two classes, or None for a type without classes."""
    ending: str
    """One of "converged"; "capped" by the count or the work budget; or "stalled" by rounding."""
    steps: int
    """The solver's steps."""
    gap: float
    """The largest violation of the KKT conditions, which is 0 at the optimum."""
    primal: float
    """The primal objective, an upper bound on the optimum."""
    dual: float
    """The dual objective, a lower bound on the optimum."""
    free: int
    """Support vectors on the margin, whose coefficients are within their bounds."""
    bounded: int
    """Support vectors inside or beyond the margin, whose coefficients are at their bounds."""
    margin: float
    """2 / |w|, the margin's width in the kernel's space. NaN if w has no length."""


def label_pairs(model: Model) -> list[tuple[int, int] | None]:
    """The two labels of each decision function, or [None] for a type without classes."""
    if (labels := model.class_labels) is None:
        return [None]
    first, second = class_pairs(len(labels))
    return list(zip(labels[first].tolist(), labels[second].tolist(), strict=True))


def train_reports(model: Model) -> list[TrainReport] | None:
    """A report for each function, or None if the model came from a file without them."""
    if (table := model.report) is None:
        return None
    return [
        TrainReport(labels, ENDINGS[int(end)], int(steps), gap, p, d, int(free), int(full), margin)
        for labels, (end, steps, gap, p, d, free, full, margin) in zip(
            label_pairs(model), table.tolist(), strict=True
        )
    ]


def summary(parameters: Parameters, model: Model | None) -> str:
    """The settings, and the size of the model if there is one."""
    try:
        words = [Types(parameters.svm_type).name, KernelTypes(parameters.kernel_type).name]
    except ValueError:  # The setters take any number, and only training objects.
        words = [f"type={parameters.svm_type}", f"kernel={parameters.kernel_type}"]
    else:
        used = parameters.type_fields + parameters.kernel_fields
        words += [f"{name}={getattr(parameters, name):g}" for name in used]
    if model is None:
        return f"{' '.join(words)}: untrained"

    vectors = model.support_vectors
    facts = [_counted(model.var_count, "feature"), _counted(len(vectors), "support vector")]
    if model.class_labels is not None:
        facts.insert(0, f"{len(model.class_labels)} classes")
    if model.calibration is not None:
        facts.append("calibrated")
    return f"{' '.join(words)}: {', '.join(facts)}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
