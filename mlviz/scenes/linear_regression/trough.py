"""A singular XᵀX makes the cost function a trough, and λ closes it into a bowl."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import of_fits
from mlviz.models.penalties import halving_penalty
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Ridge
from mlviz.models.rounding import tidy_costs, tidy_own_thetas
from mlviz.models.terms import Terms
from mlviz.player.marks import Each, Line, Points, Surface
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.cost_map import (
    ellipses,
    floor_line,
    minimum_star,
    rises,
    slice_note,
    theta_axes,
    weights_pair,
)
from mlviz.scenes.drawing.equation import system_panel
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.penalties import penalties
from mlviz.scenes.drawing.scene import scene_of, theta_columns
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num, vector

SIDE = 21  # of the surface's grid
CONTOURS = np.array([0.004, 0.03, 0.12, 0.3, 0.6])  # as shares of the surface's height


@dataclass(frozen=True)
class Bowls:
    """J over two of the θⱼ, which is a quadratic bowl at each frame. The first frame has λ = 0."""

    centres: Array  # (frames, 2)
    curvatures: Array  # (frames, 2, 2)
    least: Array  # (frames,)

    def costs(self, places: Array) -> Array:
        """Return J at places (count, 2) or (frames, count, 2), as (frames, count)."""
        offsets = places - self.centres[:, None]
        return np.asarray(self.least[:, None] + rises(offsets, self.curvatures))

    @property
    def star(self) -> Points:
        """The mark of the minimum, which moves with λ."""
        x, y = self.centres.T
        return replace(minimum_star(Each(x), Each(y), say("minimum")), spoiler=False)


def trough(s: Settings, data: Dataset) -> Scene:
    """Show the cost function at each λ, as its trough closes into a bowl."""
    train = solving.widened(s, data).train
    model = Ridge(s.degree, s.lam, s.scale)
    terms = Terms.of(train, s.degree, s.scale)
    X = terms(train.X)
    is_penalised = terms.degrees > 0
    lams = penalties(model, train, halving_penalty(X), (0.01, 10), (1, 1.5, 2, 3, 4, 5, 6, 8))
    fits = dict(zip(lams.tolist(), training.over(model, "lam", lams.tolist(), train), strict=True))
    on_the_data = [solving.on_the_data(s, fit, data) for fit in fits.values()]
    frames = of_fits(on_the_data, "lam", lams, data, rest=int(np.searchsorted(lams, s.lam)))

    pair = list(weights_pair(len(is_penalised)))
    centres = np.array([fit.learned.thetas[0, pair] for fit in fits.values()])
    penalty = frames.places[:, None, None] * np.diag(is_penalised[pair])
    curvatures = (X[:, pair].T @ X[:, pair] + penalty) / train.m
    bowls = Bowls(frames.own_part(centres), curvatures, frames.costs)
    reach = 2.2 * np.abs(centres).max() or 1.0
    x, y = theta_axes(pair, s.scale, centres[0], np.full(2, reach))
    height = float(np.trace(curvatures[0]) * reach**2 / 3) or 1.0
    panels = [
        replace(_surface_panel(bowls, x, y, height), note=slice_note(len(is_penalised), pair)),
        _contour_panel(bowls, x, y, height),
        system_panel(X, train.y, terms.names, frames.places, is_penalised),
    ]
    return scene_of(
        frames,
        panels,
        "00011/00011/00011/00022/00022",
        captions=[_caption(s, fits[lam]) for lam in frames.places.tolist()],
        with_scores=frames.has_validation,
        result={"theta": fits[s.lam].learned.own[0]},
        history=theta_columns(np.array([fit.learned.own[0] for fit in fits.values()])),
        notice=lambda fit: notice_of(fits[fit.model.lam]),
    )


def _caption(s: Settings, fit: Fit[Polynomials]) -> str:
    theta = tidy_own_thetas(fit.learned.own[0], fit.learned.terms, fit.train)
    cost = float(tidy_costs(fit.costs[0], fit.train.y))
    return sentences(
        say("J has many minima.") if "singular" in fit.findings else say("J has one minimum."),
        say("θ = {theta}, J = {cost}.", theta=vector(theta[:6]), cost=num(cost, 5)),
        say("θ is in the data's own units.") if s.scale else "",
    )


def _surface_panel(bowls: Bowls, x: Axis, y: Axis, height: float) -> Panel:
    grid = np.meshgrid(np.linspace(*x.range, SIDE), np.linspace(*y.range, SIDE))
    costs = bowls.costs(np.stack(grid, axis=-1).reshape(-1, 2)).reshape(-1, SIDE, SIDE)
    top = float(bowls.least[0] + height)

    flattest = np.linalg.eigh(bowls.curvatures).eigenvectors[:, :, 0]  # λ may turn it
    flattest /= np.abs(flattest).max(axis=1, keepdims=True)
    distances = np.linspace(-0.5, 0.5, 41) * np.ptp(x.range)
    places = bowls.centres[:, None] + distances[:, None] * flattest[:, None]
    floor = Line(Each(places[..., 0]), Each(places[..., 1]), Each(bowls.costs(places)), width=3.5)
    marks = [
        Surface(Each(costs), x.range, y.range, color="class0", high=top, opacity=0.8),
        replace(floor, color="model", label=say("direction of least curvature"), pinnable=True),
        replace(bowls.star, z=Each(bowls.least)),
    ]
    return Panel(say("Cost function J(θ)"), marks, x, y, Axis("J", (0, top)), camera=(-30, 30))


def _contour_panel(bowls: Bowls, x: Axis, y: Axis, height: float) -> Panel:
    left, right = x.range
    margin = 0.3 * (right - left)
    x = replace(x, range=(left - margin, right + margin))
    contours_x, contours_y = ellipses(bowls.centres, bowls.curvatures, height * CONTOURS, 60)
    at_first = Each(np.arange(len(bowls.least)) == 0)
    floor = floor_line(bowls.centres[0], bowls.curvatures[0], x, y)
    marks = [
        Line(Each(contours_x), Each(contours_y), color="muted", width=1.2, hover=None),
        *(replace(line, shown=at_first, spoiler=False) for line in floor),
        Points(0, 0, shape="plus", hover="θ = 0", label="θ = 0"),
        replace(bowls.star, label=""),
    ]
    return Panel(say("Contours"), marks, x, y, equal=True)
