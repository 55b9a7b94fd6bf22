"""A singular XᵀX makes the cost a trough, and λ closes it into a bowl."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Ridge
from mlviz.models.terms import Terms
from mlviz.player.marks import Each, Line, Points, Surface
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing import descent_report as report
from mlviz.scenes.drawing.charts import value_timeline
from mlviz.scenes.drawing.cost_map import (
    ellipses,
    floor_line,
    slice_note,
    theta_label,
    weights_pair,
)
from mlviz.scenes.drawing.descent_advice import exact_notice
from mlviz.scenes.drawing.equation import system_panel
from mlviz.scenes.drawing.penalties import halving_penalty, penalties
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num, vector

SIDE = 21


def trough(s: Settings, data: Dataset) -> Scene:
    train, model = solving.widened(s, data).train, Ridge(s.degree, s.lam, s.scale)
    terms = Terms.of(train, s.degree, s.scale)
    X, priced = terms(train.X), terms.degrees > 0
    lams = penalties(model, train, halving_penalty(X), (0.01, 10), (1, 1.5, 2, 3, 4, 5, 6, 8))
    each = training.over(model, "lam", lams.tolist(), train)
    fits, least = Polynomials.joined([f.learned for f in each]), np.ravel([f.costs for f in each])
    pair, rest = list(weights_pair(len(priced))), int(np.searchsorted(lams, s.lam))
    centres = fits.thetas[:, pair]
    bends = (X[:, pair].T @ X[:, pair] + lams[:, None, None] * np.diag(priced[pair])) / train.m
    reach = 2.2 * np.abs(centres).max() or 1.0
    x, y = (
        Axis(theta_label(j, s.scale), (middle - reach, middle + reach))
        for j, middle in zip(pair, centres[0].tolist(), strict=True)
    )
    rise = float(np.trace(bends[0]) * reach**2 / 3) or 1.0
    note = slice_note(len(priced), pair)
    panels = [
        replace(_surface_panel(centres, bends, least, x, y, rise), note=note),
        _map_panel(centres, bends, x, y, rise),
        system_panel(X, train.y, terms.names, lams, priced),
    ]
    form = say(report.IN_OWN_UNITS if s.scale else report.PLAIN)
    many, one = say("XᵀX is singular: this is the shortest best θ."), say("One lowest point.")
    thetas, costs = report.tidy_own(fits.own, each[0]).tolist(), report.tidy_costs(least, train.y)
    captions = [
        sentences(
            form.format(theta=vector(theta), cost=num(cost, 5)),
            many if "singular" in fit.findings else one,
        )
        for theta, cost, fit in zip(thetas, costs, each, strict=True)
    ]
    return Scene(
        panels,
        "00011/00011/00011/00022/00022",
        value_timeline("λ", lams, s.lam, "lam"),
        captions,
        result={"theta": fits.own[rest], "cost": float(least[rest]), "stop": "converged"},
        history={"lam": lams, "cost": least} | report.theta_columns(fits.own),
        notice=exact_notice(each[rest]),
        fit=solving.on_the_data(s, each[rest], data),
    )


def _costs(places: Array, centres: Array, bends: Array, least: Array) -> Array:
    """J at each frame for each of some places in the plane: (frames, places)."""
    away = places - centres[:, None]
    return np.asarray(least[:, None] + ((away @ bends) * away).sum(axis=-1) / 2)


def _star(centres: Array, z: Each | None = None, label: str = "") -> Points:
    x, y = map(Each, centres.T)
    return Points(x, y, z, color="best", shape="star", size=15, label=label, hover=say("optimum"))


def _surface_panel(
    centres: Array, bends: Array, least: Array, x: Axis, y: Axis, rise: float
) -> Panel:
    grid = np.stack(np.meshgrid(*(np.linspace(*a.range, SIDE) for a in (x, y))), axis=-1)
    heights = _costs(grid.reshape(-1, 2), centres, bends, least).reshape(-1, SIDE, SIDE)
    flattest = np.linalg.eigh(bends).eigenvectors[:, :, 0]  # λ may turn it
    flattest /= np.abs(flattest).max(axis=1, keepdims=True)
    along = np.linspace(-0.5, 0.5, 41) * np.ptp(x.range)
    floor = centres[:, None] + along[:, None] * flattest[:, None]
    top = float(least[0] + rise)
    marks = [
        Surface(Each(heights), x.range, y.range, color="class0", high=top, opacity=0.8),
        Line(
            Each(floor[..., 0]),
            Each(floor[..., 1]),
            Each(_costs(floor, centres, bends, least)),
            color="model",
            width=3.5,
            label=say("the flattest way"),
            pinnable=True,
        ),
        _star(centres, Each(least), say("optimum")),
    ]
    return Panel(say("Cost surface"), marks, x, y, Axis("J", (0, top)), camera=(-30, 30))


def _map_panel(centres: Array, bends: Array, x: Axis, y: Axis, rise: float) -> Panel:
    wide = Axis(x.label, tuple(centres[0, 0] + 0.8 * np.ptp(x.range) * np.array([-1, 1])))
    rises = rise * np.array([0.004, 0.03, 0.12, 0.3, 0.6])
    rings = ellipses(centres, bends, rises, 60)
    first = Each(np.arange(len(centres)) == 0)
    marks = [
        Line(Each(rings[0]), Each(rings[1]), color="muted", width=1.2, hover=None),
        *(replace(line, shown=first) for line in floor_line(centres[0], bends[0], wide, y)),
        Points(0, 0, shape="plus", hover="θ = 0", label="θ = 0"),
        _star(centres),
    ]
    return Panel(say("From above"), marks, wide, y, equal=True)
