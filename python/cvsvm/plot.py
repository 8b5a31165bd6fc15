"""Pictures of a model and of a search, on matplotlib axes."""

from __future__ import annotations

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .errors import ASSERTION, error
from .pairs import function_numbers
from .svm import SVM

__all__ = ["decision_regions", "score_map"]

_Limits = tuple[float, float]
_PADDING = 0.08  # Of the samples' extent, on each side.
_MOST_LEGEND_ENTRIES = 12


def decision_regions(
    svm: SVM,
    samples: ArrayLike | None = None,
    responses: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    xlim: _Limits | None = None,
    ylim: _Limits | None = None,
    resolution: int = 300,
) -> Axes:
    """Draw what a model of two features predicts, with its margins and ringed support vectors.

    Boundaries are solid and margins dashed. A regressor is drawn as a heat map or, if it has one
    feature, as a curve in its tube. The view fits the samples, or else the support vectors.
    """
    if not isinstance(svm, SVM):
        raise TypeError(
            "svm must be a cvsvm.SVM; cvsvm.sklearn.to_cvsvm converts an estimator, and "
            "cvsvm.SVM.load reads what cv2 saves"
        )
    model = svm._trained_model()
    is_curve = model.var_count == 1 and not model.parameters.is_classifier
    if model.var_count != 2 and not is_curve:
        raise error(f"a picture needs two features, but the model has {model.var_count}", ASSERTION)
    if (resolution := inputs.as_int(resolution, "resolution")) < 2:
        raise error(f"resolution must be at least 2, but is {resolution}")
    points = None if samples is None else inputs.as_queries(samples, model)
    truth = None
    if points is not None and responses is not None:
        truth = inputs.as_vector(responses, len(points), "responses")

    vectors = model.support_vectors
    shown = vectors if points is None else np.concatenate((points, vectors))
    xs = np.linspace(*(xlim or _padded(shown[:, 0])), resolution)
    ax = ax or plt.gca()
    if is_curve:
        _draw_curve(ax, svm, xs, points, truth, vectors)
        return ax

    ys = np.linspace(*(ylim or _padded(shown[:, 1])), resolution)
    draw = _draw_classes if model.parameters.is_classifier else _draw_surface
    draw(ax, svm, np.stack(np.meshgrid(xs, ys), axis=-1), points, truth)
    _ring(ax, vectors[:, 0], vectors[:, 1])
    ax.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))
    return ax


def score_map(
    svm: SVM, x: str | None = None, y: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the cross-validation errors of the latest `trainAuto`, with a star on the best.

    `x` and `y` name parameters, by default the first two that were searched. Each cell has the
    least error over any others. A search of one parameter is drawn as a line.
    """
    table = svm.getTrainAutoScores()
    if table is None or len(table) == 0:
        raise error("there are no scores to draw; call trainAuto first", ASSERTION)
    fields = [name for name in table.dtype.names or () if name != "error"]
    for name in (x, y):
        if name is not None and name not in fields:
            raise error(f"x and y must be among {fields}, but one is {name!r}")
    searched = [name for name in fields if np.ptp(table[name]) > 0 and name not in (x, y)]
    x = x or (searched.pop(0) if searched else fields[0])
    y = y or (searched[0] if searched else None)

    x_values, columns = np.unique(table[x], return_inverse=True)
    y_values, rows = np.unique(table[y] if y else np.zeros(len(table)), return_inverse=True)
    errors = np.full((len(y_values), len(x_values)), np.nan)
    np.fmin.at(errors, (rows, columns), table["error"])
    best = int(np.nanargmin(table["error"]))

    ax = ax or plt.gca()
    if y is None:
        ax.plot(errors[0], marker="o")
        ax.set_ylabel("cross-validation error")
    else:
        image = ax.imshow(errors, cmap="viridis_r", origin="lower", aspect="auto")
        ax.figure.colorbar(image, ax=ax, label="cross-validation error")
        ax.set_yticks(range(len(y_values)), [f"{value:.3g}" for value in y_values])
        ax.set_ylabel(y)
    ax.set_xticks(range(len(x_values)), [f"{value:.3g}" for value in x_values])
    ax.set_xlabel(x)
    height = rows[best] if y else table["error"][best]
    ax.scatter(columns[best], height, s=250, marker="*", c="red", zorder=3, label="best")
    return ax


def _padded(values: NDArray[np.float32]) -> _Limits:
    low, high = float(values.min()), float(values.max())
    room = _PADDING * (high - low) or 1.0
    return low - room, high + room


def _ring(ax: Axes, x: NDArray[Any], y: NDArray[Any]) -> None:
    ax.scatter(x, y, s=110, facecolors="none", edgecolors="k", zorder=3, label="support vectors")


def _level(ax: Axes, grid: NDArray[Any], values: NDArray[Any], level: float, style: str) -> None:
    """Draw where the values, which may be masked, cross a level, if they do."""
    seen = np.ma.compressed(values)
    if seen.size and seen.min() < level < seen.max():
        x, y = grid[..., 0], grid[..., 1]
        ax.contour(x, y, values, [level], colors="k", linestyles=style, linewidths=1)


def _draw_classes(
    ax: Axes, svm: SVM, grid: NDArray[Any], points: NDArray[Any] | None, truth: NDArray[Any] | None
) -> None:
    model = svm._trained_model()
    labels = np.array([1, 0]) if model.class_labels is None else model.class_labels
    colours = _colours(len(labels))
    queries, shape = grid.reshape(-1, 2), grid.shape[:2]
    winners = (svm.predict(queries)[1] == labels.astype(np.float32)).argmax(axis=1).reshape(shape)
    shades = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(labels) - 0.5}
    _paint(ax, grid, winners, alpha=0.25, **shades)
    _draw_margins(ax, svm, grid)

    if points is not None and (truth is None or model.class_labels is None):
        ax.scatter(points[:, 0], points[:, 1], s=20, color="dimgray", zorder=2)
    elif points is not None:
        for label, colour in zip(labels, colours, strict=True):
            x, y = points[truth == label].T
            ax.scatter(x, y, s=20, color=colour, zorder=2, label=str(label))
        if len(labels) <= _MOST_LEGEND_ENTRIES:
            ax.legend(title="class", loc="best")


def _draw_margins(ax: Axes, svm: SVM, grid: NDArray[Any]) -> None:
    """Each pair's boundary and margins, where its two classes are the leading two."""
    queries, shape = grid.reshape(-1, 2), (*grid.shape[:2], -1)
    values = svm.decisionFunction(queries).reshape(shape)
    if (labels := svm.getClassLabels()) is None:
        _level(ax, grid, values[..., 0], 0, "solid")
        return
    leaders = svm.decisionFunction(queries, perClass=True).reshape(shape).argsort()
    contests = function_numbers(len(labels))[leaders[..., -1], leaders[..., -2]]
    for q in np.unique(contests):
        visible = np.ma.array(values[..., q], mask=contests != q)
        for level, style in ((0, "solid"), (-1, "dashed"), (1, "dashed")):
            _level(ax, grid, visible, level, style)


def _draw_surface(
    ax: Axes, svm: SVM, grid: NDArray[Any], points: NDArray[Any] | None, truth: NDArray[Any] | None
) -> None:
    image = _paint(ax, grid, svm.decisionFunction(grid.reshape(-1, 2)).reshape(grid.shape[:2]))
    ax.figure.colorbar(image, ax=ax, label="prediction")
    if points is not None:
        fill: dict[str, Any] = {"c": "w"} if truth is None else {"c": truth, "norm": image.norm}
        ax.scatter(points[:, 0], points[:, 1], s=20, edgecolors="w", linewidths=0.5, **fill)


def _draw_curve(
    ax: Axes,
    svm: SVM,
    xs: NDArray[Any],
    points: NDArray[Any] | None,
    truth: NDArray[Any] | None,
    vectors: NDArray[np.float32],
) -> None:
    curve = svm.decisionFunction(xs[:, None])[:, 0]
    ax.plot(xs, curve, color="k")
    if tube := svm._trained_model().parameters.p:
        ax.plot(xs, curve - tube, "k--", xs, curve + tube, "k--", linewidth=1)
    if points is not None and truth is not None:
        ax.scatter(points[:, 0], truth, s=20, zorder=2)
        rows = svm.getSupportIndices()
        if rows is None or rows.max() >= len(points) or (points[rows] != vectors).any():
            rows = np.flatnonzero(np.isin(points[:, 0], vectors)).astype(np.int32)
        _ring(ax, points[rows, 0], truth[rows])


def _paint(ax: Axes, grid: NDArray[Any], values: NDArray[Any], **style: Any) -> Any:
    (left, bottom), (right, top) = grid[0, 0], grid[-1, -1]
    extent = left, right, bottom, top
    return ax.imshow(
        values, extent=extent, origin="lower", aspect="auto", interpolation="nearest", **style
    )


def _colours(count: int) -> NDArray[np.float64]:
    if count <= 10:
        return np.asarray(plt.get_cmap("tab10")(np.arange(count)))
    return np.asarray(plt.get_cmap("turbo")(np.linspace(0, 1, count)))
