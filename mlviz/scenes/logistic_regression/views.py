"""Three views of one training run."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import label_costs, margin_costs, sigmoid
from mlviz.learn.run import Array
from mlviz.models.frames import Frames, over_steps
from mlviz.player.marks import Each, Line, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.logistic_regression import panels
from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.words import say, sentences
from mlviz.words.numbers import num

HIGHEST_COST = 4.0  # the top of the cost axes
WIDEST_MARGIN = 6.0


def boundary(s: Settings, data: Dataset) -> Scene:
    """Show the decision boundary moving as the cost falls."""
    frames = _train(s, data)
    shown = [
        panels.probability_panel(s, frames, aspect=1.2, by_hand=True),
        panels.sigmoid_panel(frames),
        panels.log_loss_panel(frames),
    ]
    return scene_of(frames, shown, result=about_the_optimum(frames))


def surface(s: Settings, data: Dataset) -> Scene:
    """Show the probability as a surface over the data."""
    frames = _train(s, data)
    flat = panels.probability_panel(s, frames, aspect=1.6)
    if data.n == 1:
        note = sentences(say("With one feature the surface is a curve."), flat.note)
        shown = [replace(flat, note=note), panels.log_loss_panel(frames)]
    else:
        shown = [panels.surface_panel(s, frames), flat, panels.log_loss_panel(frames)]
    return scene_of(frames, shown, result=about_the_optimum(frames))


def labels(s: Settings, data: Dataset) -> Scene:
    """Show what each example costs, written for labels 0 and 1 and for labels −1 and +1."""
    frames = _train(s, data)
    y = frames.fit.train.y
    scores = frames.scores(frames.fit.train.X)
    means = np.column_stack(
        [label_costs(scores, y).mean(axis=1), margin_costs(scores, 2 * y - 1).mean(axis=1)]
    )
    shown = [
        *_cost_curves(frames),
        panels.probability_panel(s, frames, aspect=2.0),
        _both_forms(scores, y, means),
    ]
    layout = "/".join(["00011"] * 5 + ["00022"] * 2 + ["33322"] * 3)
    result = {**about_the_optimum(frames), "both_forms": means[-1]}
    return scene_of(frames, shown, layout, result=result)


def about_the_optimum(frames: Frames) -> dict[str, Any]:
    """Return the results that say whether there is a best θ, and what it costs."""
    return {
        "least_cost": frames.fit.evidence.get("least_cost"),
        "finite_optimum": "no-optimum" not in frames.fit.findings,
    }


def _train(s: Settings, data: Dataset) -> Frames:
    remedy = say("Use fewer steps or features, or a lower degree.")
    return over_steps(model_of(s), data, remedy=remedy)


def _cost_curves(frames: Frames) -> list[Panel]:
    """Draw one example's cost against h, and against its margin y·z."""
    chosen, note = panels.moving_examples(frames)
    y = frames.data.y[chosen]
    signs = 2 * y - 1
    margins = signs * frames.scores(frames.data.X[chosen])
    note = sentences(note, say("Costs over 4 are drawn at the top."))
    margins = margins.clip(-HIGHEST_COST, 30)
    costs = margin_costs(margins, np.ones(1))
    z = np.linspace(-8, 8, 161)
    cost_axis = Axis(say("cost"), (-0.2, HIGHEST_COST + 0.25))
    by_label = [
        Line(sigmoid(z), label_costs(z, np.array(1)), color="class1", label="y = 1: −log h"),
        Line(sigmoid(z), label_costs(z, np.array(0)), color="class0", label="y = 0: −log(1 − h)"),
        panels.examples(sigmoid(signs * margins), costs, y, size=10),
    ]
    step = Line([-9, 0, 0, 9], [1, 1, 0, 0], color="muted", dash="dash", label=say("0/1 error"))
    by_margin = [
        step,
        Line(z, margin_costs(z, np.ones(1)), width=2, label="log(1 + exp(−yz))"),
        panels.examples(margins.clip(None, WIDEST_MARGIN), costs, y),
    ]
    ticks = [(-4.0, "−4"), (-2.0, "−2"), (0.0, "0"), (2.0, "2"), (4.0, "4"), (WIDEST_MARGIN, "≥ 6")]
    margin_axis = Axis("y·z", (-HIGHEST_COST - 0.2, WIDEST_MARGIN + 0.3), ticks=ticks)
    h_axis = Axis("h = g(z)", (-0.03, 1.03))
    return [
        Panel(say("Labels 0 and 1"), by_label, h_axis, cost_axis, note=note),
        Panel(say("Labels −1 and +1"), by_margin, margin_axis, cost_axis),
    ]


def _both_forms(scores: Array, y: Array, means: Array) -> Panel:
    """Tabulate each class's costliest example at each frame, and the mean of all, in both forms."""
    header = ["", "z", "h", say("0/1 form"), say("±1 form")]
    names = {1: say("worst positive"), 0: say("worst negative")}
    worst = {1: scores[:, y == 1].min(axis=1), 0: scores[:, y == 0].max(axis=1)}
    tables = [[header] for _ in scores]
    for label, z in worst.items():
        in_0_1_form = label_costs(z, np.array(label))
        in_signed_form = margin_costs(z, np.array(2 * label - 1))
        rows = np.column_stack([z, sigmoid(z), in_0_1_form, in_signed_form]).round(6).tolist()
        for table, row in zip(tables, rows, strict=True):
            table.append([names[label], *map(num, row)])
    for table, row in zip(tables, means.round(6).tolist(), strict=True):
        table.append([say("mean of all"), "", "", *map(num, row)])
    return Panel(say("The two forms agree"), [Table(Each(tables), lit=[(3, -1)])], axes=False)
