"""Results as tables and as a chart.

A suite's results are {"title", "subject", "cases": {case: {"shape", "runs": {label: figures}}}}.
A run that did not finish has "timeout" (its limit in seconds) or "error" in place of figures.
"""

from statistics import geometric_mean
from typing import NamedTuple

PHASES = ("train", "predict")
_COLUMNS = ("case", "shape", "library", *PHASES, "score", "KKT gap", "peak MB", "note")


class Ratio(NamedTuple):
    """The fastest rival's time over the subject's. A lower bound if every rival timed out."""

    value: float
    is_bound: bool

    def __str__(self):
        return f"{'>' * self.is_bound}{self.value:.{1 if self.value >= 3 else 2}f}x"


def ratios(suite, phase):
    """A `Ratio` for each case that has one."""
    found = {}
    for name, case in suite["cases"].items():
        rivals = dict(case["runs"])
        ours = rivals.pop(suite["subject"], {})
        times = [(run[phase], False) for run in rivals.values() if phase in run]
        if phase == "train":
            times += [(run["timeout"], True) for run in rivals.values() if "timeout" in run]
        if phase in ours and times:
            seconds, is_bound = min(times)
            found[name] = Ratio(seconds / ours[phase], is_bound)
    return found


def summary(suite):
    """The geometric mean and the least of the ratios, in a line for each phase."""
    lines = []
    for phase in PHASES:
        if found := ratios(suite, phase):
            worst = min(found, key=found.get)
            values, bounds = zip(*found.values(), strict=True)
            lines.append(
                f"{phase}: geometric mean {Ratio(geometric_mean(values), any(bounds))} "
                f"over {len(found)} cases, least {found[worst]} ({worst})"
            )
    return lines


def _duration(seconds):
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def _cells(run):
    if "timeout" in run:
        return {"train": f"over {run['timeout']} s"}
    if "error" in run:
        return {"note": f"failed: {run['error']}"}
    formats = {"KKT gap": "{:.1e}".format, "peak MB": "{:.0f}".format}
    formats |= dict.fromkeys(PHASES, _duration)
    return {key: formats.get(key, str)(value) for key, value in run.items() if value is not None}


def table(suite):
    """A Markdown table, aligned to be read in a terminal too, with its title and summary."""
    found = {phase: ratios(suite, phase) for phase in PHASES}
    rows = []
    for name, case in suite["cases"].items():
        heading = {"case": name, "shape": case["shape"]}
        for label, run in case["runs"].items():
            rows.append({**heading, "library": label, **_cells(run)})
            heading = {}
            for phase in PHASES:
                if label == suite["subject"] and name in found[phase]:
                    rows[-1][phase] += f" ({found[phase][name]})"

    columns = [column for column in _COLUMNS if any(column in row for row in rows)]
    grid = [columns] + [[row.get(column, "") for column in columns] for row in rows]
    widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(map(str.ljust, cells, widths)) + " |" for cells in grid]
    notes = [f"- {line}" for line in summary(suite)]
    return "\n".join([f"## {suite['title']}", "", *lines, "", *notes]).rstrip() + "\n"


def draw_chart(suites, path):
    """Draw each case's speed-up over its fastest peer, for training and for prediction."""
    import matplotlib
    from matplotlib.figure import Figure

    found = {p: {k: v for suite in suites for k, v in ratios(suite, p).items()} for p in PHASES}
    phases = [phase for phase in PHASES if found[phase]]
    names = list(found["train"] | found["predict"])
    figure = Figure(figsize=(8, 0.9 + 0.24 * len(names)), layout="constrained")
    panels = figure.subplots(1, len(phases), sharey=True, squeeze=False)[0]
    for axes, phase in zip(panels, phases, strict=True):
        values = [ratio.value for ratio in found[phase].values()]
        places = [names.index(name) for name in found[phase]]
        bars = axes.barh(places, [value - 1 for value in values], left=1, color="#2a6fb0")
        axes.bar_label(bars, [str(ratio) for ratio in found[phase].values()], padding=3, size=8)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(xscale="log", xlim=(min(1, *values) / 3, max(1, *values) * 3))
        axes.set_title(f"{phase}: speed-up over the fastest peer", size=10)
        axes.xaxis.set_major_formatter("{x:g}x")
        axes.xaxis.set_minor_formatter("")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(names)), names, size=8)
    panels[0].set_ylim(len(names) - 0.4, -0.6)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, dpi=110)
