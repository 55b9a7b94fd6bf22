"""Why the lasso gives zeros: a contour of the error often meets a diamond at its corner."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import Frames, of_fits, over_values
from mlviz.models.lasso import Lasso
from mlviz.models.penalties import ErrorBowls, clearing_penalty, halving_penalty
from mlviz.models.ridge import Ridge
from mlviz.models.rounding import tidy_thetas
from mlviz.models.terms import Terms
from mlviz.player.marks import Color, Each, Line, Mark, Points, Segments
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.cost_map import ellipses, theta_label
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.penalties import penalties
from mlviz.scenes.drawing.scene import result_of as standard_result
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.regularization.paths import columns_of, result_of, zeros_sentence
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.sweep import penalised_thetas
from mlviz.words import say, sentences
from mlviz.words.numbers import theta_name, vector

ASPECT = 1.6
ARCS = 90  # of a circle or an ellipse
INNER_CONTOURS = np.array([0.1, 0.45])  # as shares of the height of the one that touches


@dataclass(frozen=True)
class Path:
    """Ridge's or the lasso's θ at each λ, as the penalty sees it."""

    frames: Frames
    thetas: Array  # a row for each of `frames.whole`
    norm: int  # 2 for ridge, 1 for the lasso
    color: Color

    @property
    def shown(self) -> Array:
        """θ at the frames that are drawn."""
        return self.frames.own_part(self.thetas)

    @property
    def result(self) -> dict[str, Any]:
        """The numbers of the resting frame."""
        return standard_result(self.frames) | result_of(self.frames, columns_of(self.frames))


def shapes(s: Settings, data: Dataset) -> Scene:
    """Show ridge beside the lasso. The setting `penalty` says which of them the result is about."""
    train = data.train
    degree = max(s.degree, 2) if data.n == 1 else s.degree
    X = Terms.of(data, degree, s.scale)(train.X)
    ridge, lasso = _paths(s, degree, data, X)
    largest = np.argsort(-np.abs(lasso.thetas[:, 1:]).sum(axis=0), kind="stable")[:2]
    pair = np.sort(largest) + 1
    every_answer = np.vstack([ridge.thetas, lasso.thetas])[:, pair]

    notes = []
    if degree > s.degree:
        notes.append(say("Two weights are needed, so x² is added."))
    if X.shape[1] > 3:
        notes.append(say("The other weights are held at their fitted values."))
    x, y = _window(every_answer, pair, s.scale)

    def map_panel(title: str, path: Path) -> Panel:
        marks = _touching(path, ErrorBowls.of(X, train.y, path.shown, pair), pair)
        return Panel(title, marks, x, y, equal=True, note=sentences(*notes))

    up = axis_for(say("θⱼ (standardised)") if s.scale else "θⱼ", every_answer, zero=True)
    panels = [
        map_panel(say("Ridge: a circle"), ridge),
        map_panel(say("Lasso: a diamond"), lasso),
        _weights_panel(say("Ridge's weights"), ridge, pair, up),
        _weights_panel(say("The lasso's weights"), lasso, pair, up),
    ]
    both = zip(ridge.shown, lasso.shown, strict=True)
    chosen = lasso if s.penalty == "l1" else ridge
    return scene_of(
        chosen.frames,
        panels,
        "01/01/23",
        captions=[_caption(of_ridge, of_lasso, pair, s.scale) for of_ridge, of_lasso in both],
        with_scores=False,
        result={**chosen.result, "ridge": ridge.result, "lasso": lasso.result},
        history=columns_of(chosen.frames),
        notice=lambda fit: None,
    )


def _paths(s: Settings, degree: int, data: Dataset, X: Array) -> tuple[Path, Path]:
    """Fit ridge and the lasso at the same values of λ."""
    train = data.train
    lasso = Lasso(degree, s.lam, s.scale)
    lassos = over_values(lasso, "lam", _strengths(lasso, train, X).tolist(), data)
    lams = lassos.whole.places
    fits = training.over(Ridge(degree, s.lam, s.scale), "lam", lams.tolist(), train)
    ridges = of_fits(fits, "lam", lams, data, lassos.whole.rest)

    def thetas_of(frames: Frames) -> Array:
        return tidy_thetas(penalised_thetas(frames.whole, s.scale), X, train.y)

    return Path(ridges, thetas_of(ridges), 2, "class0"), Path(lassos, thetas_of(lassos), 1, "model")


def _strengths(lasso: Lasso, train: Dataset, X: Array) -> Array:
    """Choose values of λ that act on both, though only the lasso's is in the units of y."""
    clearing = clearing_penalty(X, train.y)
    apart = halving_penalty(X) / clearing
    if 0.1 < apart < 10:
        return penalties(lasso, train, clearing, (0.01, 5), (1, 1.5, 2, 3, 4, 5, 7))
    ratios = 0.01 * min(apart, 1), 10 * max(apart, 1)
    return penalties(lasso, train, clearing, ratios, (1, 2, 5))


def _window(weights: Array, pair: Array, scaled: bool) -> list[Axis]:
    """Return axes that hold every answer, and 0 with room round it."""
    size = float(np.abs(weights).max()) or 1.0
    low = np.minimum(weights.min(axis=0), -0.9 * size)
    high = np.maximum(weights.max(axis=0), 0.9 * size)
    shape = np.array([ASPECT, 1])
    reaches = 0.58 * max((high - low) / shape) * shape
    middles = (low + high) / 2
    return [
        Axis(theta_label(j, scaled), (middle - reach, middle + reach))
        for j, middle, reach in zip(pair.tolist(), middles.tolist(), reaches.tolist(), strict=True)
    ]


def _touching(path: Path, bowls: ErrorBowls, pair: Array) -> list[Mark]:
    """Draw the weights whose penalty equals the answer's, and the error's contour through it."""
    answers = path.shown[:, pair]
    sides = 4 if path.norm == 1 else ARCS
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    radius = np.linalg.norm(answers, path.norm, axis=1, keepdims=True)
    outline = Each(radius * np.cos(angles)), Each(radius * np.sin(angles))

    heights = bowls.heights[:, None]
    inner = map(Each, ellipses(bowls.bottoms, bowls.curvature, heights * INNER_CONTOURS, ARCS))
    touching = map(Each, ellipses(bowls.bottoms, bowls.curvature, heights, ARCS))
    bottoms = map(Each, bowls.bottoms.T)
    far = 9 * np.abs(path.thetas[:, pair]).max()
    color = path.color
    return [
        Segments([-far, 0], [0, -far], [far, 0], [0, far], color="muted", width=1, hover=None),
        Line(*outline, color=color, fill="tint", label=say("same penalty"), hover=None),
        Line(*inner, color="muted", width=1, hover=None),
        Line(*touching, width=2, label=say("same error"), hover=None),
        Line(*path.thetas[:, pair].T, color=color, dash="dot", width=2, hover=None, spoiler=True),
        Points(*bottoms, color="best", shape="star", size=15, label=say("least error")),
        Points(*map(Each, answers.T), color=color, size=14, hover="θ", pinnable=True),
    ]


def _weights_panel(title: str, path: Path, pair: Array, y: Axis) -> Panel:
    first, second = pair.tolist()
    curves = [
        Curve(path.thetas[:, first], theta_name(first), path.color),
        Curve(path.thetas[:, second], theta_name(second), "class1"),
    ]
    return timeline_panel(path.frames, title, curves, y)


def _caption(ridge: Array, lasso: Array, pair: Array, scaled: bool) -> str:
    if scaled:
        form = say("Ridge has the standardised weights {ridge}, and the lasso {lasso}.")
    else:
        form = say("Ridge has the weights {ridge}, and the lasso {lasso}.")
    weights = form.format(ridge=vector(ridge[pair], 3), lasso=vector(lasso[pair], 3))
    return sentences(weights, zeros_sentence(lasso))
