"""What `compare` returns."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass


@dataclass(frozen=True)
class Side:
    """One of the two models. The last three fields need the training data.

    `gap` is the largest float64 KKT gap of its functions: 1e-3 or less is solved, and infinity
    means a coefficient outside its bounds. It is None where the coefficients are lost, as in cv2's
    LINEAR models. `objective` is the primal objective summed over the functions; lower is better.
    """

    name: str
    support_vectors: int
    predict_seconds: float
    train_seconds: float | None = None
    gap: float | None = None
    objective: float | None = None


@dataclass(frozen=True)
class Comparison:
    """Two models on the same samples. Print it for a report."""

    first: Side
    second: Side
    sample_count: int
    label_agreement: float | None  # The share of equal labels; None for regression.
    largest_difference: float | None  # Of decision values; None if the classes differ.
    support_overlap: float  # The support vectors in both models, as a share of those in either.
    matches: bool  # Every label is equal, and the decision values are within the tolerance.
    reasons: tuple[str, ...] = ()  # Why they differ, as far as can be told.

    def __str__(self) -> str:
        verdict = "match" if self.matches else "differ"
        lines = [f"The models {verdict} on {self.sample_count} samples."]
        if self.label_agreement is not None:
            equal = round(self.label_agreement * self.sample_count)
            lines.append(_line("equal labels", f"{equal} ({self.label_agreement:.2%})"))
        if self.largest_difference is not None:
            lines.append(_line("largest decision difference", f"{self.largest_difference:.3g}"))
        lines.append(_line("support-vector overlap", f"{self.support_overlap:.2%}"))

        lines += ["", _line("", self.first.name, self.second.name)]
        for title, field, form in _TABLE:
            values = [getattr(side, field) for side in (self.first, self.second)]
            if values != [None, None]:
                lines.append(_line(title, *("-" if v is None else form.format(v) for v in values)))

        if self.reasons:
            lines += ["", "Why:"]
            lines += [
                textwrap.fill(reason, 96, initial_indent="  - ", subsequent_indent="    ")
                for reason in self.reasons
            ]
        return "\n".join(lines)


_TABLE = (
    ("support vectors", "support_vectors", "{}"),
    ("KKT gap", "gap", "{:.3g}"),
    ("objective (lower is better)", "objective", "{:.8g}"),
    ("training", "train_seconds", "{:.3g} s"),
    ("prediction", "predict_seconds", "{:.3g} s"),
)


def _line(title: str, *cells: str) -> str:
    return f"  {title:<30}" + "".join(f"{cell:<15} " for cell in cells).rstrip()
