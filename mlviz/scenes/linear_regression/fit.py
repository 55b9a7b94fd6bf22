"""The fit on its data: a curve, a surface, or predicted against actual."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run
from mlviz.player.marks import Each, Line, Mark, Points, Surface, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, curves_panel, span, step_timeline, thin
from mlviz.scenes.drawing.plane import MOST_DRAWN, Plane
from mlviz.scenes.drawing.residuals import MOST_RESIDUALS, Predict, curve_panel
from mlviz.scenes.fitting.fits import Fits
from mlviz.scenes.fitting.landscape import ending
from mlviz.scenes.fitting.regression import Regression
from mlviz.scenes.linear_regression import model
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words.numbers import num, theta_name

FRAMES = 60
MOST_LISTED = 7


def fit(s: Settings, data: Dataset) -> Scene:
    problem = model.pose(s, data, s.scale)
    run = model.solved(s, problem)
    shown = thin(run.steps, FRAMES)
    fits = Fits.of(problem.terms, problem.train, run.thetas[shown])
    if s.solver == "normal":
        fits.own[-1], fits.local[-1] = problem.best.own[0], problem.best.local[0]
    columns = model.columns_of(s, data.n)

    def moving(X: Array) -> Array:
        return fits.scores(X[:, columns])

    def best(X: Array) -> Array:
        return np.asarray(problem.best.scores(X[:, columns])[0])

    if data.n == 1:
        main = curve_panel(data, moving, best, 2 if s.degree == 1 else 200)
    else:
        main = _surface_panel(data, moving) if data.n == 2 else _agreement_panel(data, moving, best)
    held = fits.squared_errors(model.widened(s, data).heldout) if data.held.any() else None
    captions = [f"J = {num(cost, 6)}." for cost in run.costs[shown].tolist()]
    if s.solver == "normal":
        captions[-1] += " One solve of the normal equation reaches the least possible cost."
    else:
        captions[-1] += f" {ending(run)}; the least possible J is {num(problem.land.least, 6)}."
    errors = {} if held is None else {"heldout_error": float(held[-1])}
    return Scene(
        [main, _cost_panel(problem, run, shown, held), _theta_panel(s, problem, fits)],
        "00011/00022",
        step_timeline(shown),
        captions,
        result=model.result_of(s, problem, run) | errors,
        history=model.history_of(s, problem, run),
        notice=model.notice_of(s, problem, run),
    )


def _points(
    data: Dataset, drawn: Array, x: Array, y: Array | Each, z: Array | None = None
) -> list[Mark]:
    size = 9.5 if len(drawn) <= 250 else 7
    key = Points([], [], None if z is None else [], color="muted", hollow=True, label="held out")
    return [Points(x, y, z, size=size, hollow=data.held[drawn]), *[key] * bool(data.held.any())]


def _sample_note(data: Dataset) -> str:
    return f"A sample of {MOST_DRAWN} of the {data.m:,} rows is drawn." * (data.m > MOST_DRAWN)


def _surface_panel(data: Dataset, moving: Predict) -> Panel:
    drawn, side = Plane(data).drawn, 15
    x, y = (Axis(name, span(ends)) for name, ends in zip(data.features, data.extent, strict=False))
    low, high = span(data.y)
    near_zero = max(low, -high) < high - low  # then the start, h = 0, is in sight too
    z = Axis(data.target, span([low, high], [0] * near_zero, pad=0.02))
    grid = np.stack(np.meshgrid(*(np.linspace(*a.range, side) for a in (x, y))), axis=-1)
    heights = moving(grid.reshape(-1, 2)).reshape(-1, side, side)
    rows = drawn[~data.held[drawn]]
    note = f"Residuals of {MOST_RESIDUALS} points. " * (len(rows) > MOST_RESIDUALS)
    rows = rows[:MOST_RESIDUALS]
    stems = np.full((len(heights), len(rows), 3), np.nan)
    stems[..., 0], stems[..., 1] = data.y[rows], np.clip(moving(data.X[rows]), *z.range)
    marks = [
        Surface(Each(heights), x.range, y.range, color="model", low=low, high=high, opacity=0.55),
        Line(
            data.X[rows, 0].repeat(3),
            data.X[rows, 1].repeat(3),
            Each(stems.reshape(len(stems), -1)),
            color="alert",
            width=1.5,
            opacity=0.7,
            label="residual",
            hover=None,
        ),
        *_points(data, drawn, data.X[drawn, 0], data.X[drawn, 1], data.y[drawn]),
    ]
    note += _sample_note(data)
    return Panel("Data and h(x)", marks, x, y, z, note=note.strip(), camera=(-28, 16))


def _agreement_panel(data: Dataset, moving: Predict, best: Predict) -> Panel:
    drawn = Plane(data).drawn
    actual, predicted = data.y[drawn], moving(data.X[drawn])
    low, high = ends = span(actual)
    reach = np.clip([*best(data.X[drawn]), *predicted[0]], 2 * low - high, 2 * high - low)
    marks = [
        Line(ends, ends, color="best", dash="dash", width=2, label="perfect"),
        *_points(data, drawn, actual, Each(predicted)),
    ]
    x, y = Axis(f"actual {data.target}", ends), Axis("predicted", span(actual, reach))
    return Panel(f"Predicted from {data.n} features", marks, x, y, note=_sample_note(data))


def _cost_panel(problem: Regression, run: Run, shown: Array, held: Array | None) -> Panel:
    curves = [Curve(run.costs, "" if held is None else "training")]
    if held is not None:
        curves.append(Curve(held, "held out", "heldout", x=shown))
    least = [problem.land.least] * 2
    floor = Line([0, run.steps], least, color="best", dash="dash", width=2, label="least")
    return curves_panel("Cost", curves, shown, under=[floor])


def _theta_panel(s: Settings, problem: Regression, fits: Fits) -> Panel:
    names = ["bias", *problem.terms.names[1:]]
    if s.degree == 1:
        names[1:] = [name[:13] for name in problem.train.features]
    rows = [f"{theta_name(j)}  {name}" for j, name in enumerate(names[:MOST_LISTED])]
    best = [num(value, 6) for value in problem.best.own[0, :MOST_LISTED].tolist()]
    tables = [
        [["", "now", "exact"], *map(list, zip(rows, (num(v, 6) for v in now), best, strict=True))]
        for now in fits.own[:, :MOST_LISTED].tolist()
    ]
    notes = [
        "In the data's units." * s.scale,
        f"The first {MOST_LISTED} of {len(names)}." * (len(names) > MOST_LISTED),
    ]
    return Panel("Parameters", [Table(Each(tables))], axes=False, note=" ".join(notes).strip())
