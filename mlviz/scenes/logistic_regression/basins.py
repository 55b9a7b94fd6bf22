"""Squared error on a sigmoid beside log loss: the same starts, on two landscapes."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.edits import snap
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.descents import Descents, Paths
from mlviz.models.logistic import Logistic
from mlviz.models.narrowed import first_features, on_whole_rows
from mlviz.player.marks import Color, Each, Field, Line, Mark, Points
from mlviz.player.scene import Action, Axis, Changes, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.accuracy import on_held_out
from mlviz.scenes.drawing.charts import span, step_timeline, thin
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.findings import explain
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.one_feature import on_first_feature, with_points
from mlviz.scenes.logistic_regression.panels import PROBABILITY_TICKS
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.scenes.logistic_regression.suiting import swift
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num

# The other starts and the window, for a feature whose typical size is 3.
STARTS = np.array([[0, 1], [-0.5, 0.9], [0.5, 0.35], [-0.8, -0.25], [0.8, -0.2]])
WINDOW = np.array([[-1.1, 1.1], [-0.35, 1.1]])
RESOLUTION = 40
LOOKS: dict[str, tuple[str, str, Color]] = {
    "squared": (later("Squared error, α = {alpha}"), later("squared error"), "alert"),
    "log": (later("Log loss, α = {alpha}"), later("log loss"), "model"),
}
SPREADS = {
    "squared": (
        later("Squared error: J = {low} from every start."),
        later("Squared error: J = {low} or {high}."),
        later("Squared error: J from {low} to {high}."),
    ),
    "log": (
        later("Log loss: J = {low} from every start."),
        later("Log loss: J = {low} or {high}."),
        later("Log loss: J from {low} to {high}."),
    ),
}


def basins(s: Settings, full: Dataset) -> Scene:
    """The scene's model is where squared error leads from the user's start."""
    data = first_features(full, 1)
    train = data.train
    scaler = fit_scaler(train.X, s.scale)
    X, y = with_bias(scaler(train.X)), train.y.astype(float)
    units = np.array([1, 3 / (np.median(np.abs(X[:, 1])) or np.abs(X[:, 1]).max() or 3)])
    others = tuple(map(tuple, STARTS * units))
    squared = Descents("squared", s.alpha, s.lam, s.scale, s.steps, s.start, others)
    # g′ is at most ¼, so at α/4 log loss sets out at squared error's pace.
    models = [squared, replace(squared, loss="log", alpha=s.alpha / 4)]
    fits = _side_by_side(models, train)
    paths, fit = np.array([each.learned.paths for each in fits]), fits[0]
    shown, own = thin(len(fit.steps) - 1, 50), scaler.to_own_units(paths)
    costs = [model.costs(path[shown], X, y) for model, path in zip(models, paths, strict=True)]
    ends = paths[:, -1] if fit.stop != "diverged" else paths[:, 0]
    places = np.vstack([paths[0, 0], *ends]).clip(-20 * units, 20 * units)
    names = [say("{name} (scaled)", name=name) if s.scale else name for name in ("θ₀", "θ₁")]
    axes = [
        Axis(name, span(WINDOW[j] * units[j], span(places[:, j]), pad=0))
        for j, name in enumerate(names)
    ]
    grid = np.stack(np.meshgrid(*(np.linspace(*a.range, RESOLUTION) for a in axes)), axis=-1)
    pictures = [
        _map(model, model.costs(grid, X, y), axes, path[shown], scaler)
        for model, path in zip(models, paths, strict=True)
    ]
    pictures.append(on_first_feature(_curves(Plane(data), own[:, shown]), s, full))
    maps = "000111/" * 3
    pictures, layout = with_points(pictures, f"{maps}222222/222222", full, f"{maps}222233/222233")
    captions = [
        sentences(_spread("squared", ours), _spread("log", theirs))
        for ours, theirs in zip(*costs, strict=True)
    ]
    captions[-1] = sentences(captions[-1], on_held_out(fit, data.heldout))
    return Scene(
        pictures,
        layout,
        step_timeline(shown),
        captions,
        result={
            "theta": own[0, -1, 0],
            "cost": float(fit.costs[-1]),
            "steps": int(fit.steps[-1]),
            "stop": fit.stop,
            "squared_error_ends": own[0, -1],
            "squared_error_costs": costs[0][-1],
            "log_loss_ends": own[1, -1],
            "log_loss_costs": costs[1][-1],
        },
        history={"step": fit.steps}
        | {
            f"{key} start{k + 1} theta{j}": path[:, k, j]
            for key, path in zip(("squared error", "log loss"), own, strict=True)
            for k, j in np.ndindex(path.shape[1:])
        },
        notice=_notice(s, fits, X),
        fit=on_whole_rows(fit, full.train),
    )


def _side_by_side(models: list[Descents], train: Dataset) -> list[Fit[Paths]]:
    """They share a timeline, so one that diverges ends both. Each map costs like more steps."""
    remedy = say("Take fewer steps, or use fewer rows.")
    with_maps = replace(models[0], steps=models[0].steps + RESOLUTION**2 // len(STARTS))
    training.afford(2 * training.work_of(with_maps, train), remedy)
    fits = training.fit_each([(model, train) for model in models], remedy)
    if (steps := min(int(fit.steps[-1]) for fit in fits)) == models[0].steps:
        return fits
    fits = training.fit_each([(replace(model, steps=steps), train) for model in models])
    return [replace(fit, stop="diverged") for fit in fits]


def _spread(loss: str, costs: Array) -> str:
    values = sorted({float(f"{cost:.4g}") for cost in costs.tolist()})
    return say(SPREADS[loss][min(len(values), 3) - 1], low=num(values[0]), high=num(values[-1]))


def _map(model: Descents, grid: Array, axes: list[Axis], path: Array, scaler: Scaler) -> Panel:
    """`path` is (frames, starts, 2)."""
    title, _, color = LOOKS[model.loss]
    x, y = (axis.range for axis in axes)
    # Shades and levels go by rank, so that a shallow basin shows as clearly as a steep wall.
    ranks = np.sort(grid, axis=None).searchsorted(grid) / grid.size
    levels = np.quantile(grid, np.linspace(0.08, 0.97, 12) ** 2)
    marks: list[Mark] = [
        Field(1 - ranks, x, y, scale="heat", color="muted", opacity=0.3, hover=None),
        Line(*level_lines(grid, x, y, *levels), color="muted", opacity=0.6, width=1, hover=None),
    ]
    upto = Each(np.arange(len(path)))
    for k in reversed(range(path.shape[1])):
        theta0, theta1 = path[:, k].T
        width = 2 if k else 4.5
        marks.append(Line(theta0, theta1, upto=upto, color=color, width=width, pinnable=not k))
    marks += [
        Points(path[0, 1:, 0], path[0, 1:, 1], hollow=True, size=8, label=say("start")),
        Points(*path[0, 0], hollow=True, size=16, handles=True, label=say("your start")),
    ]

    def start_at(theta0: float, theta1: float, handle: int) -> Changes:
        theta = np.array([snap(theta0, np.ptp(x)), snap(theta1, np.ptp(y))])
        return {"start": [float(f"{v:.8g}") for v in scaler.to_own_units(theta)]}

    action = Action(say("Drag to set a start."), start_at)
    return Panel(say(title, alpha=num(model.alpha)), marks, *axes, action=action)


def _curves(plane: Plane, thetas: Array) -> Panel:
    """The sigmoid that each descent has reached. `thetas` is (losses, frames, starts, 2)."""
    x = plane.sweep(80)
    h = np.round(sigmoid(thetas @ with_bias(x).T) * 512) / 512  # finer than a pixel, and deflates
    under = [
        Line(
            x[:, 0],
            Each(curves[:, k]),
            color=color,
            width=1.5 if k else 3,
            label="" if k else say(name),
        )
        for (_, name, color), curves in zip(LOOKS.values(), h, strict=True)
        for k in range(h.shape[2])
    ]
    return replace(
        plane.panel(say("The fits"), under), y=Axis("h", (-0.15, 1.15), ticks=PROBABILITY_TICKS)
    )


def _notice(s: Settings, fits: list[Fit[Paths]], X: Array) -> Notice | None:
    findings = fits[0].findings | fits[1].findings
    if fits[0].stop == "diverged" or "overshoot" in findings:
        safe = float(f"{np.clip(1 / Logistic(lam=s.lam).curvatures(X)[-1], 1e-30, 1e6):.2g}")
        return Notice(
            say("α = {alpha} overshoots, so the descents do not settle.", alpha=num(s.alpha)),
            [Fix(say("Use α = {alpha}", alpha=num(safe)), {"alpha": safe})],
        )
    if "no-optimum" in findings:
        return Notice(
            explain("no-optimum", {}), [Fix(say("Use λ = 0.1"), {"lam": 0.1})], alert=False
        )
    if "unfinished" not in findings:
        return None
    faster = swift(fits[0].train.X, s.lam)
    fix = Fix(say("Standardise, with α = {alpha}", alpha=num(faster["alpha"])), faster)
    if s.scale and s.alpha >= faster["alpha"] / 2:
        fix = Fix(say("Take more steps"), {"steps": max(200, min(5 * s.steps, 200_000))})
    text = say("Log loss has one minimum, but its descents have not all reached it yet.")
    return Notice(text, [fix], alert=False)
