"""Why the lasso gives zeros: a contour of the error often meets a diamond at its corner."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.lasso import Lasso
from mlviz.models.ridge import Ridge
from mlviz.models.terms import Terms
from mlviz.player.marks import Color, Each, Line, Mark, Points, Segments
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.cost_map import ellipses, theta_label
from mlviz.scenes.drawing.descent_report import tidy
from mlviz.scenes.drawing.penalties import clearing_penalty, halving_penalty, penalties
from mlviz.scenes.regularization.paths import scene_of, zeros_said
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.sweep import Sweep
from mlviz.words import say, sentences
from mlviz.words.numbers import vector

ASPECT = 1.6
COLORS: tuple[Color, Color] = ("class0", "model")


def shapes(s: Settings, data: Dataset) -> Scene:
    """Both are drawn; `penalty` says which of them the result is about."""
    degree, train = max(s.degree, 1 + (data.n == 1)), data.train
    X = Terms.of(data, degree, s.scale)(train.X)
    ridge, lasso = Ridge(degree, s.lam, s.scale), Lasso(degree, s.lam, s.scale)
    lams = _timeline(lasso, train, X)
    sweeps = [
        Sweep(data, model, "lam", lams, training.over(model, "lam", lams.tolist(), train))
        for model in (ridge, lasso)
    ]
    thetas = [tidy(swept.thetas, X, train.y) for swept in sweeps]
    pair = np.sort(np.argsort(-np.abs(thetas[1][:, 1:]).sum(axis=0), kind="stable")[:2]) + 1
    x, y = _window(np.vstack(thetas)[:, pair], pair, s.scale)
    note = sentences(
        say("Two weights are needed, so x² is added.") * (degree > s.degree),
        say("The other weights are held at their fitted values.") * (X.shape[1] > 3),
    )
    titles = say("Ridge: a circle"), say("Lasso: a diamond")
    panels = [
        Panel(titles[k], _touching(X, train.y, thetas[k], pair, k), x, y, equal=True, note=note)
        for k in range(2)
    ]
    form = say("Ridge has the weights {ridge}, and the lasso {lasso}.")
    captions = [
        sentences(
            form.format(ridge=vector(a[pair], 3), lasso=vector(b[pair], 3)),
            zeros_said(int((b[1:] == 0).sum())),
        )
        for a, b in zip(*thetas, strict=True)
    ]
    weights = [_weights_panel(sweeps[k], thetas, pair, k) for k in range(2)]
    scene = scene_of(sweeps[s.penalty == "l1"], [*panels, *weights], "01/01/23", captions)
    both = {"ridge": sweeps[0].result, "lasso": sweeps[1].result}
    return replace(scene, result={**scene.result, **both}, notice=None)


def _timeline(lasso: Lasso, train: Dataset, X: Array) -> Array:
    """Only the lasso's λ is in the units of y, so the two may act decades apart."""
    clearing = clearing_penalty(X, train.y)
    apart = halving_penalty(X) / clearing
    if 0.1 < apart < 10:
        return penalties(lasso, train, clearing, (0.01, 5), (1, 1.5, 2, 3, 4, 5, 7))
    ratios = 0.01 * min(apart, 1), 10 * max(apart, 1)
    return penalties(lasso, train, clearing, ratios, (1, 2, 5))


def _window(weights: Array, pair: Array, scaled: bool) -> tuple[Axis, Axis]:
    """It holds every answer, and 0 with room round it."""
    size = float(np.abs(weights).max()) or 1.0
    low, high = (
        np.minimum(weights.min(axis=0), -0.9 * size),
        np.maximum(weights.max(axis=0), 0.9 * size),
    )
    half = 0.58 * max((high - low) / [ASPECT, 1]) * np.array([ASPECT, 1])
    x, y = (
        Axis(theta_label(j, scaled), (middle - reach, middle + reach))
        for j, middle, reach in zip(pair.tolist(), ((low + high) / 2).tolist(), half, strict=True)
    )
    return x, y


def _touching(X: Array, y: Array, thetas: Array, pair: Array, lasso: int) -> list[Mark]:
    """The weights of no higher price than the answer, and the contour of the error through it."""
    columns = X[:, pair] - X[:, pair].mean(axis=0)  # the bias follows the weights, at its best
    curvature, now = columns.T @ columns, thetas[:, pair]
    away = (thetas @ (X.T @ columns) - y @ columns) @ np.linalg.pinv(curvature)
    rises = ((away @ curvature) * away).sum(axis=1, keepdims=True) / 2
    inner, touching = (ellipses(now - away, curvature, rises * r, 90) for r in ([0.1, 0.45], [1]))
    turn = np.linspace(0, 2 * np.pi, 5 if lasso else 91)
    radius = np.linalg.norm(now, 1 if lasso else 2, axis=1, keepdims=True)
    outline, color = (Each(radius * np.cos(turn)), Each(radius * np.sin(turn))), COLORS[lasso]
    far, best = 9 * np.abs(now).max(), now - away
    return [
        Segments([-far, 0], [0, -far], [far, 0], [0, far], color="muted", width=1, hover=None),
        Line(*outline, color=color, fill="tint", label=say("same penalty"), hover=None),
        Line(Each(inner[0]), Each(inner[1]), color="muted", width=1, hover=None),
        Line(Each(touching[0]), Each(touching[1]), width=2, label=say("same error"), hover=None),
        Line(now[:, 0], now[:, 1], color=color, dash="dot", width=2, hover=None),
        Points(
            Each(best[:, 0]),
            Each(best[:, 1]),
            color="best",
            shape="star",
            size=15,
            label=say("least error"),
        ),
        Points(Each(now[:, 0]), Each(now[:, 1]), color=color, size=14, hover="θ", pinnable=True),
    ]


def _weights_panel(swept: Sweep, thetas: list[Array], pair: Array, k: int) -> Panel:
    x, places = swept.axis
    first, second = (theta_label(j, False) for j in pair.tolist())
    curves = [
        Curve(thetas[k][:, pair[0]], first, COLORS[k], places),
        Curve(thetas[k][:, pair[1]], second, "class1", places),
    ]
    y = axis_for("θⱼ", *(each[:, pair] for each in thetas), zero=True)
    title = say("The lasso's weights") if k else say("Ridge's weights")
    return curves_panel(title, curves, places, x, y, whole=True)
