"""The three views of a descent, and the words that go with them."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array, Run
from mlviz.player.marks import Color, Each, Line, Table
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap, path_mark
from mlviz.scenes.drawing.residuals import curve_panel
from mlviz.scenes.fitting.landscape import Landscape, ending, history_of, result_of
from mlviz.scenes.gradient_descent.descent import descend, landscape_of
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.words.numbers import factor, num, theta_name, vector


def descent(s: Settings, data: Dataset) -> Scene:
    land = landscape_of(s, data)
    run = descend(s, land, s.alpha)
    shown = thin(run.steps)
    panels = [
        _fit_panel(data, land, run.thetas[shown]),
        CostMap(land, s.scale, aspect=1.65).panel("Cost J(θ)", [path_mark(run, shown)]),
        _cost_panel(data, land, run, shown),
        _arithmetic(s, run, shown),
    ]
    return _scene(s, land, run, shown, panels, "01/01/23")


def surface(s: Settings, data: Dataset) -> Scene:
    land = landscape_of(s, data)
    run = descend(s, land, s.alpha)
    shown = thin(run.steps)
    panels = [
        CostMap(land, s.scale).surface_panel(run, shown),
        _fit_panel(data, land, run.thetas[shown]),
        _cost_panel(data, land, run, shown),
    ]
    return _scene(s, land, run, shown, panels, "00011/00022")


def rates(s: Settings, data: Dataset) -> Scene:
    """α/10, α, and a rate just past the stable limit, from one start."""
    land = landscape_of(s, data)
    limit = land.bowl.stable_rate
    tries: list[tuple[str, float, Color]] = [
        ("Ten times smaller", s.alpha / 10, "class0"),
        ("Chosen", s.alpha, "model"),
        ("Past the limit", float(f"{1.05 * limit:.3g}"), "alert"),
    ]
    runs = [descend(s, land, alpha) for _, alpha, _ in tries]
    shown = thin(max(run.steps for run in runs))
    cost_map = CostMap(land, s.scale, aspect=1.12)
    panels, curves = [], []
    for (name, alpha, color), run in zip(tries, runs, strict=True):
        path = path_mark(run, shown, color=color, width=1.2 if color == "alert" else 2.5)
        panels.append(cost_map.panel(f"{name}: α = {num(alpha)}", [path], legend=False))
        curves.append(Curve(run.costs, f"α = {num(alpha)}", color))
    ceiling = 4 * max(runs[0].costs[0], land.least)
    y = axis_for("J", [ceiling], *(run.costs[run.costs <= ceiling] for run in runs), log=True)
    panels.append(curves_panel("Cost", curves, shown, y=y))
    captions = [
        "   ·   ".join(
            f"α = {num(alpha)}: "
            + f"J = {num(run.costs[min(step, run.steps)])}"
            + (f", {run.stop}" if step >= run.steps and run.stop != "max-steps" else "")
            for (_, alpha, _), run in zip(tries, runs, strict=True)
        )
        for step in shown
    ]
    outcomes = [
        {"alpha": alpha, **result_of(land, run)}
        for (_, alpha, _), run in zip(tries, runs, strict=True)
    ]
    return Scene(
        panels,
        "012/012/012/333/333",
        step_timeline(shown),
        captions,
        result=result_of(land, runs[1]) | {"rates": outcomes},
        history=history_of(land, runs[1]),
        notice=_notice(s, land, runs[1]) if runs[1].stop == "diverged" else None,
    )


def _scene(
    s: Settings, land: Landscape, run: Run, shown: Array, panels: list[Panel], layout: str
) -> Scene:
    thetas = land.scaler.to_own_units(run.thetas[shown])
    units = " in the data's units" if s.scale else ""
    captions = [
        f"θ = {vector(theta)}{units}, J = {num(cost, 5)}."
        for theta, cost in zip(thetas.tolist(), run.costs[shown].tolist(), strict=True)
    ]
    captions[-1] += f" {ending(run)}; the least possible J is {num(land.least, 5)}."
    return Scene(
        panels,
        layout,
        step_timeline(shown),
        captions,
        result=result_of(land, run),
        history=history_of(land, run),
        notice=_notice(s, land, run),
    )


def _fit_panel(data: Dataset, land: Landscape, thetas: Array) -> Panel:
    def design(X: Array) -> Array:
        return with_bias(land.scaler(X))

    return curve_panel(data, lambda X: thetas @ design(X).T, lambda X: design(X) @ land.optimum, 2)


def _cost_panel(data: Dataset, land: Landscape, run: Run, shown: Array) -> Panel:
    curves = [Curve(run.costs, "training" if data.held.any() else "")]
    if data.held.any():
        held = linear.fold(with_bias(land.scaler(data.heldout.X)), data.heldout.y)
        curves.append(Curve(held.costs(run.thetas), "held out", "heldout"))
    least = Line(
        [0, run.steps], [land.least] * 2, color="best", dash="dash", width=2, label="least"
    )
    return curves_panel("Cost", curves, shown, under=[least])


def _arithmetic(s: Settings, run: Run, shown: Array) -> Panel:
    """The step that leaves each frame, for the first few parameters."""
    tables = []
    for theta, slope in zip(
        run.thetas[shown, :4].tolist(), run.gradients[shown, :4].tolist(), strict=True
    ):
        rows = [
            [
                theta_name(j),
                num(old),
                f"− {num(s.alpha)} ×",
                factor(g),
                f"= {num(old - s.alpha * g)}",
            ]
            for j, (old, g) in enumerate(zip(theta, slope, strict=True))
        ]
        tables.append([["", "now", "− α ×", "∂J/∂θ", "= next"], *rows])
    notes = [
        "In scaled units." * s.scale,
        "The slope is over this step's examples." * (s.batch != "all"),
        f"The first 4 of {run.thetas.shape[1]}." * (run.thetas.shape[1] > 4),
    ]
    return Panel(
        "The next step", [Table(Each(tables), size=1.15)], axes=False, note=" ".join(notes).strip()
    )


def _notice(s: Settings, land: Landscape, run: Run) -> Notice | None:
    limit = land.bowl.stable_rate
    if run.stop == "diverged" or (s.alpha >= limit and run.stop != "converged"):
        # One example can curve the cost more sharply than the whole set does.
        safe = limit / 2 if s.batch == "all" else 1 / (land.X**2).sum(axis=1).max()
        safe = float(f"{safe:.2g}")
        why = f"Batch descent on this data is stable only for α < 2/λmax = {num(limit)}"
        if s.alpha < limit:
            why += ", and a few examples at a time need a smaller α still"
        return Notice(
            f"α = {num(s.alpha)} overshoots, and the cost grows without end. {why}.",
            [Fix(f"Use α = {num(safe)}", {"alpha": safe}), *_scaling_fix(s, land)],
        )
    unfinished = run.costs[-1] - land.least > 0.1 * max(land.least, 1e-3 * run.costs[0])
    if run.stop == "max-steps" and unfinished and (fixes := _scaling_fix(s, land)):
        text = "The cost is a long thin valley: any stable α crawls along its floor."
        return Notice(text, fixes, alert=False)
    return None


def _scaling_fix(s: Settings, land: Landscape) -> list[Fix]:
    if s.scale or np.linalg.cond(land.bowl.hessian) < 1000:
        return []
    scaled = linear.fold(with_bias(fit_scaler(land.X[:, 1:])(land.X[:, 1:])), land.y)
    alpha = float(f"{scaled.stable_rate / (4 if s.batch == 'all' else 40):.1g}")
    return [Fix("Standardise the features", {"scale": True, "alpha": alpha})]
