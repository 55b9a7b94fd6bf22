"""Squared error on a sigmoid beside log loss: the same starts, on two landscapes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.edits import snap
from mlviz.errors import refuse_over
from mlviz.learn import logistic
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Field, Line, Mark, Points
from mlviz.player.scene import Action, Axis, Changes, Fix, Notice, Panel, Scene
from mlviz.progress import part, tick
from mlviz.scenes.drawing.charts import span, step_timeline, thin
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.fitting.starts import start_of
from mlviz.scenes.logistic_regression.one_feature import first_feature, simplified
from mlviz.scenes.logistic_regression.panels import CHANCES
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.words.numbers import num

# The other starts and the window, for a feature whose typical size is 3.
STARTS = np.array([[0, 1], [-0.5, 0.9], [0.5, 0.35], [-0.8, -0.25], [0.8, -0.2]])
WINDOW = np.array([[-1.1, 1.1], [-0.35, 1.1]])
RESOLUTION = 48
MOST_WORK = 2e8  # rows × (starts × steps + cells of the map), for each of the two losses


@dataclass(frozen=True)
class Loss:
    name: str
    costs: Callable[[Array, Array], Array]
    slopes: Callable[[Array, Array], Array]
    share: float  # of α. g′ is at most ¼, so at α/4 log loss sets out at squared error's pace


LOSSES = (
    Loss("Squared error", logistic.squared_errors, logistic.squared_error_slopes, 1),
    Loss("Log loss", logistic.label_costs, logistic.label_slopes, 1 / 4),
)


def basins(s: Settings, full: Dataset) -> Scene:
    data = first_feature(full)
    train = data.train
    work = train.m * ((len(STARTS) + 1) * s.steps + RESOLUTION**2)
    refuse_over(work, MOST_WORK, "scores to work out", "Take fewer steps, or use fewer rows.")
    scaler = fit_scaler(train.X, s.scale)
    X, y = with_bias(scaler(train.X)), train.y.astype(float)
    units = np.array([1, 3 / (np.median(np.abs(X[:, 1])) or np.abs(X[:, 1]).max() or 3)])
    starts = np.vstack([scaler.to_scaled_units(start_of(s.start, 2)), STARTS * units])
    shown = thin(s.steps, 50)
    paths = [
        logistic.descend_from(starts, X, y, loss.slopes, s.alpha * loss.share, s.lam, s.steps, tick)
        for loss, tick in zip(LOSSES, (part(0, 2), part(1, 2)), strict=True)
    ]
    costs = [
        np.array([_cost(loss, thetas, X, y, s.lam) for thetas in path[shown]])
        for loss, path in zip(LOSSES, paths, strict=True)
    ]
    ends = np.vstack([starts, *(path[-1] for path in paths)]).clip(-20 * units, 20 * units)
    axes = [
        Axis(name + " (scaled)" * s.scale, span(WINDOW[j] * units[j], span(ends[:, j]), pad=0))
        for j, name in enumerate(("θ₀", "θ₁"))
    ]
    pictures = [
        _map(
            f"{loss.name}: α = {num(s.alpha * loss.share)}",
            _grid(loss, axes, X, y, s.lam),
            axes,
            path,
            shown,
            scaler,
        )
        for loss, path in zip(LOSSES, paths, strict=True)
    ]
    own = [scaler.to_own_units(path) for path in paths]
    plane, note = Plane(data), simplified(s, full)
    pictures += [replace(_curves(plane, path[shown], note), editable=full.n == 1) for path in own]
    captions = [
        "   ·   ".join(
            f"{loss.name}: {_spread(cost[k])}" for loss, cost in zip(LOSSES, costs, strict=True)
        )
        for k in range(len(shown))
    ]
    result = {
        "theta": own[0][-1, 0],
        "cost": float(costs[0][-1, 0]),
        "steps": s.steps,
        "squared_error_ends": own[0][-1],
        "squared_error_costs": costs[0][-1],
        "log_loss_ends": own[1][-1],
        "log_loss_costs": costs[1][-1],
    }
    history = {"step": np.arange(s.steps + 1)} | {
        f"{loss.name.lower()} start{k + 1} theta{j}": path[:, k, j]
        for loss, path in zip(LOSSES, own, strict=True)
        for k, j in np.ndindex(starts.shape)
    }
    return Scene(
        pictures,
        "01/01/01/01/01/23/23/23",
        step_timeline(shown),
        captions,
        result=result,
        history=history,
        notice=_notice(s, X, y, paths[1]),
    )


def _cost(loss: Loss, thetas: Array, X: Array, y: Array, lam: float) -> Array:
    """J at each row of `thetas`."""
    return np.asarray(
        (loss.costs(thetas @ X.T, y).sum(axis=1) + lam / 2 * thetas[:, 1] ** 2) / len(y)
    )


def _grid(loss: Loss, axes: list[Axis], X: Array, y: Array, lam: float) -> Array:
    theta0, theta1 = (np.linspace(*axis.range, RESOLUTION) for axis in axes)
    rows = []
    for row in np.stack(np.meshgrid(theta0, theta1), axis=-1):
        rows.append(_cost(loss, row, X, y, lam))
        tick(len(rows) / RESOLUTION)
    return np.array(rows)


def _spread(costs: Array) -> str:
    values = sorted({float(f"{cost:.4g}") for cost in costs.tolist() if np.isfinite(cost)})
    if not values:
        return "diverged"
    if len(values) > 2:
        return f"J from {num(values[0])} to {num(values[-1])}"
    every = " from every start" if len(values) == 1 and np.isfinite(costs).all() else ""
    return f"J = {' or '.join(map(num, values))}{every}"


def _color(start: int) -> Color:
    return "ink" if start else "model"


def _map(
    title: str, grid: Array, axes: list[Axis], path: Array, shown: Array, scaler: Scaler
) -> Panel:
    x, y = (axis.range for axis in axes)
    # Shades and levels go by rank, so that a shallow basin shows as clearly as a steep wall.
    ranks = np.sort(grid, axis=None).searchsorted(grid) / grid.size
    levels = np.quantile(grid, np.linspace(0.08, 0.97, 12) ** 2)
    marks: list[Mark] = [
        Field(1 - ranks, x, y, scale="heat", color="model", opacity=0.25, hover=None),
        Line(*level_lines(grid, x, y, *levels), color="muted", opacity=0.6, width=1, hover=None),
    ]
    upto = Each(np.arange(len(shown)))
    for k in reversed(range(path.shape[1])):
        theta0, theta1 = path[shown, k].T
        width = 2.2 if k else 3.5
        marks.append(Line(theta0, theta1, upto=upto, color=_color(k), width=width, pinnable=not k))
    marks += [
        Points(path[0, 1:, 0], path[0, 1:, 1], hollow=True, size=8, label="start"),
        Points(*path[0, 0], color="model", hollow=True, size=14, handles=True, hover="your start"),
    ]

    def start_at(theta0: float, theta1: float, handle: int) -> Changes:
        theta = np.array([snap(theta0, np.ptp(x)), snap(theta1, np.ptp(y))])
        return {"start": [float(f"{v:.8g}") for v in scaler.to_own_units(theta)]}

    return Panel(title, marks, *axes, action=Action("Drag to set a start.", start_at))


def _curves(plane: Plane, thetas: Array, note: str) -> Panel:
    """The sigmoid that each descent has reached."""
    x = plane.sweep(80)
    h = np.round(sigmoid(thetas @ with_bias(x).T) * 512) / 512  # finer than a pixel, and deflates
    under = [
        Line(x[:, 0], Each(h[:, k]), color=_color(k), width=1.5 if k else 3)
        for k in reversed(range(h.shape[1]))
    ]
    panel = plane.panel("The fits", under, note=note)
    return replace(panel, y=Axis("h", (-0.15, 1.15), ticks=CHANCES))


def _notice(s: Settings, X: Array, y: Array, path: Array) -> Notice | None:
    """Log loss has one basin, so a rise in its last steps can only be overshooting."""
    last = np.array([_cost(LOSSES[1], thetas, X, y, s.lam) for thetas in path[-6:]])
    if (np.diff(last, axis=0) <= 1e-9 * last[:-1] + 1e-12).all():
        return None
    sharpest = np.linalg.norm(logistic.hessian(np.zeros(2), X, s.lam), 2)
    safe = float(f"{np.clip(1 / sharpest, 1e-30, 1e6):.2g}")
    return Notice(
        f"α = {num(s.alpha)} overshoots, so the descents do not settle.",
        [Fix(f"Use α = {num(safe)}", {"alpha": safe})],
    )
