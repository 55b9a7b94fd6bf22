"""Why the lasso gives zeros: a contour of the error often meets a diamond at its corner."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import Frames, of_fits, over_values
from mlviz.models.lasso import Lasso
from mlviz.models.ridge import Ridge
from mlviz.models.rounding import tidy_thetas
from mlviz.models.terms import Terms
from mlviz.player.marks import Color, Each, Line, Mark, Points, Segments
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.cost_map import ellipses, theta_label
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.penalties import clearing_penalty, halving_penalty, penalties
from mlviz.scenes.drawing.scene import result_of as standard_result
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.regularization.paths import columns_of, result_of, zeros_sentence
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.sweep import penalised_thetas
from mlviz.words import say, sentences
from mlviz.words.numbers import theta_name, vector

ASPECT = 1.6
COLORS: tuple[Color, Color] = ("class0", "model")


def shapes(s: Settings, data: Dataset) -> Scene:
    """Both are drawn; `penalty` says which of them the result is about."""
    degree, train = max(s.degree, 1 + (data.n == 1)), data.train
    X = Terms.of(data, degree, s.scale)(train.X)
    ridge, lasso = Ridge(degree, s.lam, s.scale), Lasso(degree, s.lam, s.scale)
    lams = _timeline(lasso, train, X)
    lassos = over_values(lasso, "lam", lams.tolist(), data)
    lams = lassos.whole.places
    ridges = of_fits(
        training.over(ridge, "lam", lams.tolist(), train), "lam", lams, data, lassos.whole.rest
    )
    sweeps = [ridges, lassos]
    paths = [tidy_thetas(penalised_thetas(frames.whole, s.scale), X, train.y) for frames in sweeps]
    pair = np.sort(np.argsort(-np.abs(paths[1][:, 1:]).sum(axis=0), kind="stable")[:2]) + 1
    x, y = _window(np.vstack(paths)[:, pair], pair, s.scale)
    notes = []
    if degree > s.degree:
        notes.append(say("Two weights are needed, so x² is added."))
    if X.shape[1] > 3:
        notes.append(say("The other weights are held at their fitted values."))
    titles = [say("Ridge: a circle"), say("Lasso: a diamond")]
    panels = []
    for k, frames in enumerate(sweeps):
        marks = _touching(X, train.y, frames.own_part(paths[k]), paths[k], pair, k)
        panels.append(Panel(titles[k], marks, x, y, equal=True, note=sentences(*notes)))
    panels += [_weights_panel(sweeps[k], paths, pair, k, s.scale) for k in range(2)]
    if s.scale:
        form = say("Ridge has the standardised weights {ridge}, and the lasso {lasso}.")
    else:
        form = say("Ridge has the weights {ridge}, and the lasso {lasso}.")
    captions = [
        sentences(
            form.format(ridge=vector(a[pair], 3), lasso=vector(b[pair], 3)), zeros_sentence(b)
        )
        for a, b in zip(sweeps[0].own_part(paths[0]), sweeps[1].own_part(paths[1]), strict=True)
    ]
    results = [standard_result(each) | result_of(each, columns_of(each)) for each in sweeps]
    chosen = 1 if s.penalty == "l1" else 0
    return scene_of(
        sweeps[chosen],
        panels,
        "01/01/23",
        captions=captions,
        with_scores=False,
        result={**results[chosen], "ridge": results[0], "lasso": results[1]},
        history=columns_of(sweeps[chosen]),
        notice=lambda fit: None,
    )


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


def _touching(
    X: Array, y: Array, thetas: Array, path: Array, pair: Array, lasso: int
) -> list[Mark]:
    """The weights of no higher price than the answer, and the contour of the error through it."""
    columns = X[:, pair] - X[:, pair].mean(axis=0)  # the bias follows the weights, at its best
    curvature, now = columns.T @ columns, thetas[:, pair]
    away = (thetas @ (X.T @ columns) - y @ columns) @ np.linalg.pinv(curvature)
    rises = ((away @ curvature) * away).sum(axis=1, keepdims=True) / 2
    inner, touching = (ellipses(now - away, curvature, rises * r, 90) for r in ([0.1, 0.45], [1]))
    turn = np.linspace(0, 2 * np.pi, 5 if lasso else 91)
    radius = np.linalg.norm(now, 1 if lasso else 2, axis=1, keepdims=True)
    outline, color = (Each(radius * np.cos(turn)), Each(radius * np.sin(turn))), COLORS[lasso]
    far, best = 9 * np.abs(path[:, pair]).max(), now - away
    return [
        Segments([-far, 0], [0, -far], [far, 0], [0, far], color="muted", width=1, hover=None),
        Line(*outline, color=color, fill="tint", label=say("same penalty"), hover=None),
        Line(Each(inner[0]), Each(inner[1]), color="muted", width=1, hover=None),
        Line(Each(touching[0]), Each(touching[1]), width=2, label=say("same error"), hover=None),
        Line(*path[:, pair].T, color=color, dash="dot", width=2, hover=None, spoiler=True),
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


def _weights_panel(frames: Frames, paths: list[Array], pair: Array, k: int, scaled: bool) -> Panel:
    """Draw the two weights of ridge (k = 0) or the lasso (k = 1) over λ, on a shared axis."""
    first, second = pair.tolist()
    curves = [
        Curve(paths[k][:, first], theta_name(first), COLORS[k]),
        Curve(paths[k][:, second], theta_name(second), "class1"),
    ]
    label = say("θⱼ (standardised)") if scaled else "θⱼ"
    y = axis_for(label, *(path[:, pair] for path in paths), zero=True)
    title = say("The lasso's weights") if k else say("Ridge's weights")
    return timeline_panel(frames, title, curves, y)
