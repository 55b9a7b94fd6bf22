"""The fit on its data: a curve, a surface, or predicted against actual."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.landscape import Landscape
from mlviz.player.marks import Each, Line, Points, Surface, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing import descent_report as report
from mlviz.scenes.drawing.charts import span, step_timeline, thin
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.residuals import (
    Predict,
    agreement_panel,
    curve_panel,
    training_rows,
    with_start_line,
)
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num, theta_name

FRAMES = 60
MOST_LISTED = 12


def fit(s: Settings, data: Dataset) -> Scene:
    wide, exact = solving.widened(s, data), s.solver == "normal"
    found = solving.jump(s, wide.train) if exact else training.fit(solving.ridge_of(s), wide.train)
    land, shown = found.learned.land, thin(found.learned.run.steps, FRAMES)
    fits, columns, plane = found.learned.at(shown), solving.columns_of(s, data.n), Plane(data)
    if exact:
        fits.local[-1] = land.exact.learned.local[0]

    def moving(X: Array) -> Array:
        return np.asarray(fits.scores(X[:, columns]))

    def best(X: Array) -> Array:
        return np.asarray(land.exact.scores(X[:, columns]))

    if data.n > 1:
        main = _surface_panel(plane, moving) if data.n == 2 else agreement_panel(plane, moving)
    else:
        main = curve_panel(plane, moving, best, s.degree)
        main = with_start_line(main, plane, land, shown) if len(land.start) == 2 else main
    curves, result = report.cost_curves(found, wide, shown), solving.result_of(found)
    if data.held.any():
        curves[1] = replace(curves[1], values=(held := fits.squared_errors(wide.heldout)))
        result["heldout_error"] = float(held[-1])
    ended = report.ending(found.learned.run)
    costs = report.tidy_costs(found.costs[shown], land.y)
    captions = [say("J = {cost}.", cost=num(cost, 6)) for cost in costs]
    least = num(report.tidy_costs(land.least, land.y), 6)
    end = sentences(ended, say("The least possible J is {cost}.", cost=least))
    solved = say("One solve of the normal equation reaches the least possible cost.")
    captions[-1] = sentences(captions[-1], solved if exact else end)
    table = _theta_panel(s, land, found.learned.own[shown])
    return Scene(
        [main, report.cost_panel(curves, shown, land.least), table],
        "00011/00022" + "/00022" * (len(land.start) > 7),
        step_timeline(shown),
        captions,
        result=result,
        history=report.history_of(found),
        notice=solving.notice_of(found, may_solve=True),
        fit=solving.on_the_data(s, land.exact if exact else found, data),
    )


def _surface_panel(plane: Plane, moving: Predict) -> Panel:
    data, drawn, side = plane.data, plane.drawn, 15
    x, y = (Axis(name, span(ends)) for name, ends in zip(data.features, data.extent, strict=False))
    low, high = span(data.y)
    near_zero = max(low, -high) < high - low  # then the start, h = 0, is in sight too
    z = Axis(data.target, span([low, high], [0] * near_zero, pad=0.02))
    grid = np.stack(np.meshgrid(*(np.linspace(*a.range, side) for a in (x, y))), axis=-1)
    heights = moving(grid.reshape(-1, 2)).reshape(-1, side, side)
    rows, note = training_rows(plane)
    stems = np.full((len(heights), len(rows), 3), np.nan)
    stems[..., 0], stems[..., 1] = data.y[rows], np.clip(moving(data.X[rows]), *z.range)
    (across, along), held = data.X[drawn].T, data.held[drawn]
    marks = [
        Surface(Each(heights), x.range, y.range, color="model", low=low, high=high, opacity=0.55),
        Line(
            data.X[rows, 0].repeat(3),
            data.X[rows, 1].repeat(3),
            Each(stems.reshape(len(stems), -1)),
            color="alert",
            width=1.5,
            opacity=0.7,
            label=say("residual"),
            hover=None,
        ),
        Points(across, along, data.y[drawn], size=9.5 if len(drawn) <= 250 else 7, hollow=held),
        *[Points([], [], [], color="muted", hollow=True, label=say("held out"))] * bool(held.any()),
    ]
    note = sentences(note, plane.sampling)
    return Panel(say("Data and h(x)"), marks, x, y, z, note=note, camera=(-28, 16))


def _theta_panel(s: Settings, land: Landscape, thetas: Array) -> Panel:
    names = [say("bias"), *land.exact.learned.terms.names[1:]]
    if s.degree == 1:
        names[1:] = [  # the end is what tells “colour = red” from “colour = green”
            name if len(name) <= 14 else f"{name[:6]}…{name[-7:]}"
            for name in land.exact.train.features
        ]
    rows = [f"{theta_name(j)}  {name}" for j, name in enumerate(names[:MOST_LISTED])]
    both = report.tidy_own(np.vstack([land.exact.learned.own, thetas]), land.exact)
    best, *frames = ([num(v, 6) for v in theta] for theta in both[:, :MOST_LISTED].tolist())
    header = ["", say("now"), say("exact")]
    tables = [[header, *map(list, zip(rows, now, best, strict=True))] for now in frames]
    units = say("In the data's units.") * s.scale
    note = sentences(units, report.listing_note(False, MOST_LISTED, len(names)))
    return Panel(say("Parameters"), [Table(Each(tables))], axes=False, note=note)
