"""Three views of one training run."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.logistic import label_costs, margin_costs, sigmoid
from mlviz.player.marks import CLASS_COLORS, Each, Line, Mark, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.logistic_regression import panels
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.scenes.logistic_regression.training import Training
from mlviz.words.numbers import num

DEAREST = 4.0  # the top of the cost axes


def boundary(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data)
    cost, accuracy = panels.held_out(t) if data.held.any() else (None, None)
    pictures = [
        panels.field_panel(t, aspect=1.12),
        panels.sigmoid_panel(t),
        panels.cost_panel(t, cost),
        panels.accuracy_panel(t, accuracy),
    ]
    more = {} if accuracy is None else {"heldout_accuracy": float(accuracy[-1])}
    return t.scene(pictures, "000001111/000002233", **more)


def surface(s: Settings, data: Dataset) -> Scene:
    if data.n < 2:
        raise InputError("A surface needs two features. With one, Boundary draws h as a curve.")
    t = Training.of(s, data)
    cost = panels.held_out(t)[0] if data.held.any() else None
    pictures = [panels.surface_panel(t), panels.field_panel(t, 1.3), panels.cost_panel(t, cost)]
    return t.scene(pictures, "00011/00011/00011/00022/00022")


def labels(s: Settings, data: Dataset) -> Scene:
    """What each example costs, written for labels 0 and 1 and for labels −1 and +1."""
    t = Training.of(s, data)
    X, y = t.model.X, t.model.y
    scores = (X @ theta for theta in t.thetas)
    means = [(label_costs(z, y).mean(), margin_costs(z, 2 * y - 1).mean()) for z in scores]
    pictures = [*_cost_curves(t), panels.field_panel(t, 2.6), _both_forms(t, means)]
    return t.scene(pictures, "01/01/01/01/23/23/23", both_forms=np.array(means[-1]))


def _cost_curves(t: Training) -> list[Panel]:
    rows, note = panels.moving_rows(t)
    y = t.data.y[rows]
    signs, scores = 2 * y - 1, t.scores(t.data.X[rows])
    if (signs * scores < -DEAREST).any():
        note = f"{note} Costs over {DEAREST:g} sit at the top.".strip()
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
    as_one: list[Mark] = [
        Line([-9, 0, 0, 9], [1, 1, 0, 0], color="muted", dash="dash", width=2, label="0/1 error"),
        Line(line, margin_costs(line, np.ones(1)), width=2, label="log(1 + exp(−yz))"),
    ]
    by_label.append(panels.examples(sigmoid(z), costs, y, 10))
    as_one.append(panels.examples(margins.clip(None, 6), costs, y, 10))
    cost = Axis("cost", (-0.2, DEAREST + 0.25))
    edge = "Past 6, points sit at the edge." if (margins > 6).any() else ""
    return [
        Panel("Labels 0 and 1", by_label, Axis("h = g(z)", (-0.03, 1.03)), cost, note=note),
        Panel("Labels −1 and +1", as_one, Axis("y·z", (-DEAREST - 0.2, 6.2)), cost, note=edge),
    ]


def _both_forms(t: Training, means: list[tuple[float, float]]) -> Panel:
    """The dearest and a middling example of each class, as they end up, then the mean of all."""
    X, y = t.model.X, t.model.y
    dearest_first = np.argsort(-label_costs(X @ t.thetas[-1], y), kind="stable")
    classes = [dearest_first[y[dearest_first] == k] for k in (1, 0)]
    picked = [i for rows in classes for i in dict.fromkeys(rows[[0, len(rows) // 2]])]
    z, y = t.thetas @ X[picked].T, y[picked]
    columns = np.stack([z, sigmoid(z), label_costs(z, y), margin_costs(z, 2 * y - 1)], axis=-1)
    names = ["1, or +1" if label else "0, or −1" for label in y]
    tables = [
        [
            ["y", "z", "h", "0/1 form", "±1 form"],
            *([name, *map(num, row)] for name, row in zip(names, frame, strict=True)),
            [f"mean of all {len(X):,}", "", "", *(num(round(v, 6)) for v in mean)],
        ]
        for frame, mean in zip(columns.round(6).tolist(), means, strict=True)
    ]
    table = Table(Each(tables), lit=[(len(picked) + 1, -1)])
    return Panel("The two forms agree", [table], axes=False)
