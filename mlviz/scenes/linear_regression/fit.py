"""The hypothesis on its data: a curve, a surface, or predicted against actual values."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_run
from mlviz.models.ridge import Descent
from mlviz.models.rounding import tidy_costs, tidy_own_thetas
from mlviz.player.marks import Each, Line, Points, Surface, Table
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.curves import cost_panel
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.residuals import residuals_panel, training_rows
from mlviz.scenes.drawing.scene import scene_of, theta_columns
from mlviz.scenes.drawing.step_table import listing_note
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num, theta_name

MOST_LISTED = 12
SIDE = 15  # of the surface's grid


def fit(s: Settings, data: Dataset) -> Scene:
    """Show a line or curve being fitted, by an optimiser or by the normal equation."""
    model = solving.ridge_of(s)
    train = solving.widened(s, data).train
    is_solved = s.solver == "normal"
    fit = model.in_one_step(train) if is_solved else training.fit(model, train)
    landscape = fit.learned.landscape
    frames = of_run(solving.on_the_data(s, fit, data), data)

    panels = [
        _surface_panel(frames) if data.n == 2 else residuals_panel(frames, landscape),
        cost_panel(frames),
        _parameters_panel(s, fit, frames),
    ]
    costs = tidy_costs(frames.costs, landscape.y).tolist()
    captions = [say("J = {cost}.", cost=num(cost, 6)) for cost in costs]
    if is_solved:
        ending = say("The normal equation gives the minimum of J in one step.")
        captions[-1] = sentences(captions[-1], ending)
    result = solving.result_of(fit)
    if frames.has_validation:
        result["heldout_error"] = float(frames.validation("mse")[-1])
    return scene_of(
        frames,
        panels,
        "00011/00022/00022" if len(landscape.start) > 7 else "00011/00022",
        captions=captions,
        with_scores=frames.has_validation,
        with_ending=not is_solved,
        result=result,
        history=theta_columns(fit.learned.own),
        notice=lambda _: _notice(fit),
    )


def _notice(fit: Fit[Descent]) -> Notice | None:
    notice = notice_of(fit)
    if notice is None or fit.findings != {"unfinished"}:
        return notice
    solve = Fix(say("Use the normal equation"), {"solver": "normal"})
    return replace(notice, fixes=[*notice.fixes, solve])


def _surface_panel(frames: Frames) -> Panel:
    """Draw h(x) over two features, with a residual up or down to each training example."""
    data = frames.data
    x = Axis(data.features[0], span(data.extent[0]))
    y = Axis(data.features[1], span(data.extent[1]))
    low, high = span(data.y)
    in_sight = [low, high]
    if max(low, -high) < high - low:  # 0 is near, and descent usually starts at h = 0
        in_sight.append(0)
    z = Axis(data.target, span(in_sight, pad=0.02))

    grid = frames.grid_scores(np.linspace(*x.range, SIDE), np.linspace(*y.range, SIDE), data.X[0])
    heights = Each(grid.reshape(-1, SIDE, SIDE))
    hypothesis = Surface(heights, x.range, y.range, color="model", low=low, high=high, opacity=0.55)

    plane = Plane(data)
    rows, note = training_rows(plane)
    stems = np.full((len(frames), len(rows), 3), np.nan)  # from y to h(x), and then a gap
    stems[..., 0] = data.y[rows]
    stems[..., 1] = np.clip(frames.scores(data.X[rows]), *z.range)
    stems_x, stems_y = data.X[rows].repeat(3, axis=0).T
    residuals = Line(stems_x, stems_y, Each(stems.reshape(len(frames), -1)), width=1.5, hover=None)
    residuals = replace(residuals, color="alert", opacity=0.7, label=say("residual"))

    x1, x2 = data.X[plane.drawn].T
    examples, *legend = plane.points(data.y, at=(x1, x2), rows=None)
    legend = [replace(entry, z=[]) for entry in legend if isinstance(entry, Points)]
    marks = [hypothesis, residuals, examples, *legend]
    note = sentences(note, plane.sampling)
    return Panel(say("Data and hypothesis"), marks, x, y, z, note=note, camera=(-28, 16))


def _parameters_panel(s: Settings, fit: Fit[Descent], frames: Frames) -> Panel:
    """List each θⱼ at the frame, beside its value at the minimum of J."""
    exact = fit.learned.landscape.exact
    terms = exact.learned.terms
    names = [_short(name) for name in fit.train.features] if s.degree == 1 else terms.names[1:]
    names = [say("bias"), *names]
    best = tidy_own_thetas(exact.learned.own[0], terms, fit.train)[:MOST_LISTED]
    best_cells = [Spoiler(num(value, 6), "?") for value in best.tolist()]
    header = ["", say("now"), say("best with λ") if s.lam else say("least squares")]
    tables = []
    for theta in tidy_own_thetas(fit.learned.own[frames.records], terms, fit.train):
        table = [header]
        for j, best_cell in enumerate(best_cells):
            table.append([f"{theta_name(j)}  {names[j]}", num(theta[j], 6), best_cell])
        tables.append(table)
    units = say("θ is in the data's own units.") if s.scale else ""
    note = sentences(units, listing_note(False, MOST_LISTED, len(names)))
    return Panel(say("Parameters"), [Table(Each(tables))], axes=False, note=note)


def _short(name: str) -> str:
    """Shorten a name in its middle, since its end tells “colour = red” from “colour = green”."""
    return name if len(name) <= 14 else f"{name[:6]}…{name[-7:]}"
