"""Three views of one training run."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import label_costs, margin_costs, sigmoid
from mlviz.player.marks import CLASS_COLORS, Each, Line, Mark, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.logistic_regression import panels
from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.scenes.logistic_regression.training import Training
from mlviz.words import say, sentences
from mlviz.words.numbers import num

DEAREST = 4.0  # the top of the cost axes


def boundary(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data, model_of(s))
    main = panels.data_panel(t, aspect=1.2, by_hand=True)
    return t.scene([main, panels.sigmoid_panel(t), panels.cost_panel(t)], "00011/00022")


def surface(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data, model_of(s))
    flat = panels.data_panel(t, 1.6)
    if data.n < 2:
        note = sentences(say("With one feature the surface is a curve."), flat.note)
        return t.scene([replace(flat, note=note), panels.cost_panel(t)], "00011")
    return t.scene([panels.surface_panel(t), flat, panels.cost_panel(t)], "00011/00022")


def labels(s: Settings, data: Dataset) -> Scene:
    """What each example costs, written for labels 0 and 1 and for labels −1 and +1."""
    t = Training.of(s, data, model_of(s))
    y = t.fit.train.y
    scores = (t.X @ theta for theta in t.thetas)
    means = [(label_costs(z, y).mean(), margin_costs(z, 2 * y - 1).mean()) for z in scores]
    pictures = [*_cost_curves(t), panels.data_panel(t, 2.0), _both_forms(t, means)]
    layout = "/".join(["00011"] * 5 + ["00022"] * 2 + ["33322"] * 3)
    return t.scene(pictures, layout, both_forms=np.array(means[-1]))


def _cost_curves(t: Training) -> list[Panel]:
    rows, note = panels.moving_rows(t)
    y = t.data.y[rows]
    signs, scores = 2 * y - 1, t.scores(t.data.X[rows])
    if (signs * scores < -DEAREST).any():
        note = sentences(note, say("Costs over 4 sit at the top."))
    margins = (signs * scores).clip(-DEAREST, 30)
    z, costs = signs * margins, margin_costs(margins, np.ones(1))
    line = np.linspace(-8, 8, 161)
    formulas = ("y = 0: −log(1 − h)", "y = 1: −log h")
    by_label: list[Mark] = [
        Line(
            sigmoid(line), label_costs(line, np.array(k)), color=CLASS_COLORS[k], label=formulas[k]
        )
        for k in (1, 0)
    ]
    step = say("0/1 error")
    as_one: list[Mark] = [
        Line([-9, 0, 0, 9], [1, 1, 0, 0], color="muted", dash="dash", width=2, label=step),
        Line(line, margin_costs(line, np.ones(1)), width=2, label="log(1 + exp(−yz))"),
    ]
    by_label.append(panels.examples(sigmoid(z), costs, y, 10))
    as_one.append(panels.examples(margins.clip(None, 6), costs, y))
    cost = Axis(say("cost"), (-0.2, DEAREST + 0.25))
    edge = say("Past 6, points sit at the edge.") if (margins > 6).any() else ""
    h, yz = Axis("h = g(z)", (-0.03, 1.03)), Axis("y·z", (-DEAREST - 0.2, 6.2))
    return [
        Panel(say("Labels 0 and 1"), by_label, h, cost, note=note),
        Panel(say("Labels −1 and +1"), as_one, yz, cost, note=edge),
    ]


def _both_forms(t: Training, means: list[tuple[float, float]]) -> Panel:
    """The example of each class that ends up the dearest, and then the mean of all."""
    y = t.fit.train.y
    last = label_costs(t.X @ t.thetas[-1], y)
    picked = [np.where(y == k, last, -1).argmax() for k in (1, 0)]
    z, y = t.thetas @ t.X[picked].T, y[picked]
    columns = np.stack([z, sigmoid(z), label_costs(z, y), margin_costs(z, 2 * y - 1)], axis=-1)
    names = [say("worst positive"), say("worst negative")]
    header, every = ["", "z", "h", say("0/1 form"), say("±1 form")], say("mean of all")
    tables = [
        [
            header,
            *([name, *map(num, row)] for name, row in zip(names, frame, strict=True)),
            [every, "", "", *(num(round(v, 6)) for v in mean)],
        ]
        for frame, mean in zip(columns.round(6).tolist(), means, strict=True)
    ]
    return Panel(say("The two forms agree"), [Table(Each(tables), lit=[(3, -1)])], axes=False)
