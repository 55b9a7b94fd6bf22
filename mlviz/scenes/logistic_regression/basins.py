"""Squared error on a sigmoid beside log loss: the same starts, on two landscapes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.edits import snap
from mlviz.learn import logistic
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.optimizers import TOLERANCE
from mlviz.learn.run import Array, Stop
from mlviz.models import training
from mlviz.models.logistic import Logistic
from mlviz.models.narrowed import first_features, on_whole_rows
from mlviz.models.starts import start_of
from mlviz.player.marks import Color, Each, Field, Line, Mark, Points
from mlviz.player.scene import Action, Axis, Changes, Fix, Notice, Panel, Scene
from mlviz.progress import in_turn, part
from mlviz.scenes.drawing.charts import span, step_timeline, thin
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.one_feature import on_first_feature, with_points
from mlviz.scenes.logistic_regression.panels import CHANCES
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.scenes.logistic_regression.training import no_optimum
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num, percent

# The other starts and the window, for a feature whose typical size is 3.
STARTS = np.array([[0, 1], [-0.5, 0.9], [0.5, 0.35], [-0.8, -0.25], [0.8, -0.2]])
WINDOW = np.array([[-1.1, 1.1], [-0.35, 1.1]])
RESOLUTION = 40
BLOW_UP = 1e8  # the descents end once a θⱼ is this many times the window, or its start


@dataclass(frozen=True)
class Loss:
    key: str
    title: str
    costs: Callable[[Array, Array], Array]
    slopes: Callable[[Array, Array], Array]
    share: float  # of α. g′ is at most ¼, so at α/4 log loss sets out at squared error's pace
    color: Color


LOSSES = (
    Loss(
        "squared error",
        later("Squared error, α = {alpha}"),
        logistic.squared_errors,
        logistic.squared_error_slopes,
        1,
        "alert",
    ),
    Loss(
        "log loss",
        later("Log loss, α = {alpha}"),
        logistic.label_costs,
        logistic.label_slopes,
        1 / 4,
        "model",
    ),
)


def basins(s: Settings, full: Dataset) -> Scene:
    data = first_features(full, 1)
    train = data.train
    scaler = fit_scaler(train.X, s.scale)
    X, y = with_bias(scaler(train.X)), train.y.astype(float)
    units = np.array([1, 3 / (np.median(np.abs(X[:, 1])) or np.abs(X[:, 1]).max() or 3)])
    starts = np.vstack([scaler.to_scaled_units(start_of(s.start, 2)), STARTS * units])
    paths = _descents(s, starts, X, y, BLOW_UP * (units + np.abs(starts[0]).max()))
    steps = paths.shape[1] - 1
    shown, own = thin(steps, 50), scaler.to_own_units(paths)
    costs = [
        _cost(loss, path[shown].reshape(-1, 2), X, y, s.lam).reshape(len(shown), -1)
        for loss, path in zip(LOSSES, paths, strict=True)
    ]
    ends = np.vstack([starts, *paths[:, -1]]).clip(-20 * units, 20 * units)
    ends = ends if steps == s.steps else starts
    names = [say("{name} (scaled)", name=name) if s.scale else name for name in ("θ₀", "θ₁")]
    axes = [
        Axis(name, span(WINDOW[j] * units[j], span(ends[:, j]), pad=0))
        for j, name in enumerate(names)
    ]
    pictures = [
        _map(
            say(loss.title, alpha=num(s.alpha * loss.share)),
            _grid(loss, axes, X, y, s.lam),
            axes,
            path,
            shown,
            scaler,
            loss.color,
        )
        for loss, path in zip(LOSSES, paths, strict=True)
    ]
    pictures.append(on_first_feature(_curves(Plane(data), own[:, shown]), s, full))
    maps = "000111/" * 3
    pictures, layout = with_points(pictures, f"{maps}222222/222222", full, f"{maps}222233/222233")
    # The model is where squared error leads from the user's start.
    fit = Logistic(lam=s.lam, optimizer="gd", steps=0, start=(*own[0, -1, 0],)).fit(train)
    captions = [_caption(*both) for both in zip(*costs, strict=True)]
    if (held := data.heldout).m:
        share = percent(1 - fit.error(held))
        captions[-1] = sentences(captions[-1], say("Held-out accuracy {share}.", share=share))
    endless = "no-optimum" in fit.findings
    stop: Stop = "diverged" if steps < s.steps else "max-steps"
    last_move = np.abs(paths[0, -1, 0] - paths[0, max(steps - 1, 0), 0]) / units
    if stop == "max-steps" and not endless and last_move.max() < s.alpha * TOLERANCE * units.min():
        stop = "converged"
    notice = no_optimum() if endless else None
    if stop == "diverged" or _rises(paths, X, y, s.lam):
        notice = _overshoot(s, X)
    result = {
        "theta": own[0, -1, 0],
        "cost": float(costs[0][-1, 0]),
        "steps": steps,
        "stop": stop,
        "squared_error_ends": own[0, -1],
        "squared_error_costs": costs[0][-1],
        "log_loss_ends": own[1, -1],
        "log_loss_costs": costs[1][-1],
    }
    history = {"step": np.arange(steps + 1)} | {
        f"{loss.key} start{k + 1} theta{j}": path[:, k, j]
        for loss, path in zip(LOSSES, own, strict=True)
        for k, j in np.ndindex(starts.shape)
    }
    return Scene(
        pictures,
        layout,
        step_timeline(shown),
        captions,
        result=result,
        history=history,
        notice=notice,
        fit=on_whole_rows(fit, full.train),
    )


def _descents(s: Settings, starts: Array, X: Array, y: Array, most: Array) -> Array:
    """(losses, steps + 1, starts, 2), up to the last step at which no θ is past `most`."""
    scores = len(y) * (len(starts) * (s.steps + 50) + RESOLUTION**2)
    training.afford(45 * scores + 2e4 * s.steps, say("Take fewer steps, or use fewer rows."))
    paths = np.array(
        [
            logistic.descend_from(
                starts, X, y, loss.slopes, s.alpha * loss.share, s.lam, s.steps, part(k, 2)
            )
            for k, loss in enumerate(LOSSES)
        ]
    )
    within = (np.abs(paths) < most).all(axis=(0, 2, 3))
    return paths if within.all() else paths[:, : max(within.argmin(), 1)]


def _cost(loss: Loss, thetas: Array, X: Array, y: Array, lam: float) -> Array:
    """J at each row of `thetas`."""
    blocks = np.array_split(thetas, 1 + len(thetas) * len(y) // 200_000)
    sums = np.concatenate(in_turn(blocks, lambda some: loss.costs(some @ X.T, y).sum(axis=1)))
    return np.asarray((sums + lam / 2 * thetas[:, 1] ** 2) / len(y))


def _grid(loss: Loss, axes: list[Axis], X: Array, y: Array, lam: float) -> Array:
    thetas = np.stack(
        np.meshgrid(*(np.linspace(*axis.range, RESOLUTION) for axis in axes)), axis=-1
    )
    return _cost(loss, thetas.reshape(-1, 2), X, y, lam).reshape(RESOLUTION, RESOLUTION)


def _caption(squared: Array, log: Array) -> str:
    return sentences(
        say("Squared error: {costs}.", costs=_spread(squared)),
        say("Log loss: {costs}.", costs=_spread(log)),
    )


def _spread(costs: Array) -> str:
    values = sorted({float(f"{cost:.4g}") for cost in costs.tolist()})
    low, high = num(values[0]), num(values[-1])
    if len(values) == 1:
        return say("J = {cost} from every start", cost=low)
    if len(values) == 2:
        return say("J = {low} or {high}", low=low, high=high)
    return say("J from {low} to {high}", low=low, high=high)


def _map(
    title: str,
    grid: Array,
    axes: list[Axis],
    path: Array,
    shown: Array,
    scaler: Scaler,
    color: Color,
) -> Panel:
    x, y = (axis.range for axis in axes)
    # Shades and levels go by rank, so that a shallow basin shows as clearly as a steep wall.
    ranks = np.sort(grid, axis=None).searchsorted(grid) / grid.size
    levels = np.quantile(grid, np.linspace(0.08, 0.97, 12) ** 2)
    marks: list[Mark] = [
        Field(1 - ranks, x, y, scale="heat", color="muted", opacity=0.3, hover=None),
        Line(*level_lines(grid, x, y, *levels), color="muted", opacity=0.6, width=1, hover=None),
    ]
    upto = Each(np.arange(len(shown)))
    for k in reversed(range(path.shape[1])):
        theta0, theta1 = path[shown, k].T
        width = 2 if k else 4.5
        marks.append(Line(theta0, theta1, upto=upto, color=color, width=width, pinnable=not k))
    marks += [
        Points(path[0, 1:, 0], path[0, 1:, 1], hollow=True, size=8, label=say("start")),
        Points(*path[0, 0], hollow=True, size=16, handles=True, label=say("your start")),
    ]

    def start_at(theta0: float, theta1: float, handle: int) -> Changes:
        theta = np.array([snap(theta0, np.ptp(x)), snap(theta1, np.ptp(y))])
        return {"start": [float(f"{v:.8g}") for v in scaler.to_own_units(theta)]}

    return Panel(title, marks, *axes, action=Action(say("Drag to set a start."), start_at))


def _curves(plane: Plane, thetas: Array) -> Panel:
    """The sigmoid that each descent has reached. `thetas` is (losses, frames, starts, 2)."""
    x = plane.sweep(80)
    h = np.round(sigmoid(thetas @ with_bias(x).T) * 512) / 512  # finer than a pixel, and deflates
    names = [say("squared error"), say("log loss")]
    under = [
        Line(
            x[:, 0],
            Each(curves[:, k]),
            color=loss.color,
            width=1.5 if k else 3,
            label="" if k else name,
        )
        for loss, name, curves in zip(LOSSES, names, h, strict=True)
        for k in range(h.shape[2])
    ]
    return replace(plane.panel(say("The fits"), under), y=Axis("h", (-0.15, 1.15), ticks=CHANCES))


def _rises(paths: Array, X: Array, y: Array, lam: float) -> bool:
    """Whether a cost goes up in the last steps, which only overshooting can make it do."""
    for loss, path in zip(LOSSES, paths[:, -6:], strict=True):
        last = _cost(loss, path.reshape(-1, 2), X, y, lam).reshape(len(path), -1)
        if (np.diff(last, axis=0) > 1e-9 * last[:-1] + 1e-12).any():
            return True
    return False


def _overshoot(s: Settings, X: Array) -> Notice:
    sharpest = Logistic(lam=s.lam).curvatures(X)[-1]
    safe = float(f"{np.clip(1 / sharpest, 1e-30, 1e6):.2g}")
    return Notice(
        say("α = {alpha} overshoots, so the descents do not settle.", alpha=num(s.alpha)),
        [Fix(say("Use α = {alpha}", alpha=num(safe)), {"alpha": safe})],
    )
