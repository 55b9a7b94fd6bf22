"""Weight decay: each step of penalised descent as a shrink, then a move down the error."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points, Segments, Table
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.charts import Curve, curves_panel, step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap, path_mark, weights_pair
from mlviz.scenes.fitting.fits import doubt_notice
from mlviz.scenes.fitting.landscape import ending, history_of, result_of
from mlviz.scenes.fitting.rates import overshoot_notice, rate_for
from mlviz.scenes.fitting.regression import Regression
from mlviz.scenes.fitting.terms import Terms
from mlviz.scenes.regularization.settings import Settings
from mlviz.words.numbers import factor, num, theta_name, vector

MOST_LISTED = 4


def decay(s: Settings, data: Dataset) -> Scene:
    terms, train = Terms.of(data, s.degree, s.scale), data.train
    priced = s.priced(len(terms.degrees))
    problem, plain = (Regression.of(terms, train, lam, priced, s.start) for lam in (s.lam, 0))
    land = problem.land
    alpha = rate_for(land, "gd", s.alpha)
    run = land.descend("gd", alpha, s.steps)
    shown, pair = thin(run.steps), weights_pair(len(priced))
    now = run.thetas[shown]
    slopes = np.array([plain.land.bowl(theta)[1] for theta in now])
    shrunk, stepped = linear.decay_step(now, slopes, alpha, s.lam * priced, train.m)
    keep = 1 - alpha * s.lam * priced / train.m
    marks: list[Mark] = [
        Points(*land.optimum[list(pair)], color="best", hollow=True, size=15, label="with λ"),
        path_mark(run, shown, pair, width=1.5, opacity=0.6),
        *_arrows(*(thetas[:, pair] for thetas in (now, shrunk, stepped))),
    ]
    cost_map = CostMap(plain.land, s.scale, aspect=1.3, pair=pair, close=True)
    least = Line(
        [0, run.steps], [land.least] * 2, color="best", dash="dash", width=2, label="least"
    )
    curves = [
        Curve(run.costs, "with penalty"),
        Curve(plain.land.bowl.costs(run.thetas), "error alone", "class0"),
    ]
    panels = [
        cost_map.panel("Error alone", marks),
        _arithmetic(s, now, keep, alpha * slopes, stepped),
        curves_panel("Cost", curves, shown, under=[least]),
    ]
    units = " in the data's units" * s.scale
    thetas = land.scaler.to_own_units(now).tolist()
    captions = [
        f"θ = {vector(theta)}{units}, J = {num(cost, 5)}."
        for theta, cost in zip(thetas, run.costs[shown].tolist(), strict=True)
    ]
    captions[-1] += f" {ending(run)}."
    notice = doubt_notice(terms, train, problem.doubt, s.lam, s.scale)
    return Scene(
        panels,
        "00011/00022/00022",
        step_timeline(shown),
        captions,
        result=result_of(land, run) | {"unpenalised": plain.best.own[0], "keep": float(keep.min())},
        history=history_of(land, run),
        notice=overshoot_notice(land, "gd", alpha) if run.stop == "diverged" else notice,
    )


def _arrows(now: Array, shrunk: Array, stepped: Array) -> list[Mark]:
    """Both leave the present θ, and their sum is the step. Shrinking heads straight for 0."""
    pulled = now + stepped - shrunk
    a, b, c, d = (list(map(Each, thetas.T)) for thetas in (now, shrunk, pulled, stepped))
    return [
        Segments(0, 0, *a, color="muted", dash="dot", hover=None),
        *(Segments(*tip, *d, color="muted", dash="dash", hover=None) for tip in (b, c)),
        Segments(*a, *b, color="alert", width=3.5, arrow=True, label="shrink"),
        Segments(*a, *c, color="class0", width=3.5, arrow=True, label="gradient"),
    ]


def _arithmetic(s: Settings, now: Array, keep: Array, pulls: Array, stepped: Array) -> Panel:
    header = ["", "now", "× (1 − αλ/m)", "− α·slope", "= next"]
    factors = [f"× {factor(value)}" for value in keep[:MOST_LISTED].tolist()]
    tables = [
        [header]
        + [
            [theta_name(j), num(old), factors[j], f"− {factor(pull, 3)}", f"= {num(new)}"]
            for j, (old, pull, new) in enumerate(zip(*frame, strict=True))
        ]
        for frame in np.stack([now, pulls, stepped], axis=1)[..., :MOST_LISTED].tolist()
    ]
    notes = [
        "In scaled units." * s.scale,
        f"The first {MOST_LISTED} of {len(keep)}." * (len(keep) > MOST_LISTED),
    ]
    return Panel("The next step", [Table(Each(tables))], axes=False, note=" ".join(notes).strip())
