"""C on the slack, or λ = 1/C on the weights: two solves that end at one boundary."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.svm import LAST, SVM
from mlviz.models.svm_lambda import solve_with_lambda, stretched_costs
from mlviz.player.marks import Color, Each, Line, Points, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import axis_for
from mlviz.scenes.svm.picture import MarginPicture
from mlviz.scenes.svm.report import svm_scene
from mlviz.scenes.svm.series import over_c, solutions_of, thinned
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.kernels import BUDGET
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked

C_VALUES = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1000.0]
STRETCHES = np.geomspace(0.25, 4, 25)  # of the best b and w; the middle one is 1


def c_and_lambda(s: Settings, data: Dataset) -> Scene:
    """Show that weighting the slack by C, or the weights by 1/C, gives the same boundary."""
    frames = over_c(s.model_copy(update={"kernel": "linear"}), data, thinned(C_VALUES, s.values))
    picture = MarginPicture(frames, s.axes, aspect=1.25)
    machine = frames.fit.learned
    Cs = frames.places
    solver = SVM(steps=s.steps, budget=BUDGET / 2 / len(C_VALUES))
    as_solved = replace(frames.fit.train, X=machine.X)
    with_lambda, lambda_costs = solve_with_lambda(solver, as_solved, 1 / Cs)
    with_c = np.array([fit.learned.weights(LAST)[0] for fit in frames.fits])
    thetas = machine.scaler.to_own_units(with_lambda)
    label = say("boundary found with λ")
    twin = halfplanes.line(picture.plane, thetas, color="model", dash="dash", width=7, label=label)

    tables = []
    captions = []
    for k, C in enumerate(Cs.tolist()):
        tables.append(
            [
                ["", f"C = {num(C, 3)}", f"λ = {num(1 / C, 3)}"],
                [say("factor on the slack"), num(C, 3), "1"],
                [say("factor on ½‖w‖²"), "1", num(1 / C, 3)],
                [say("minimum cost"), num(frames.costs[k]), num(lambda_costs[k])],
                [say("margin width"), num(_width(with_c[k]), 3), num(_width(with_lambda[k]), 3)],
            ]
        )
        product = worked("{} × {}", lambda c, cost: c * cost, (C, lambda_costs[k]))
        captions.append(say("One cost is C times the other: {product}.", product=product))

    widths = [solution.width for solution in solutions_of(frames.whole)]
    x = axis_for(say("margin width"), np.outer(widths, [0.4, 2.5]), log=True)
    ones = np.ones(len(frames))
    costs_with_c = stretched_costs(machine, with_c, STRETCHES, Cs, ones)
    costs_with_lambda = stretched_costs(machine, with_lambda, STRETCHES, ones, 1 / Cs)
    table = Table(Each(tables), lit=[(4, -1)], size=1.2)
    panels = [
        picture.panel([twin]),
        Panel(say("Two ways to write the cost"), [table], axes=False),
        _valley(say("Cost with C"), "ink", with_c, costs_with_c, x),
        _valley(say("Cost with λ"), "model", with_lambda, costs_with_lambda, x),
    ]
    result = {"lambda_theta": thetas[frames.rest]}
    return svm_scene(frames, panels, "0000001111/0000002233", captions, result)


def _width(weights: Array) -> float:
    """Return the margin's width, 2/‖w‖, for a row (b, w)."""
    return float(2 / np.linalg.norm(weights[1:]))


def _valley(title: str, color: Color, weights: Array, costs: Array, x: Axis) -> Panel:
    """Draw the cost as b and w are shrunk or stretched from their optimum."""
    widths = np.outer([_width(row) for row in weights], 1 / STRETCHES)
    widths[~np.isfinite(widths)] = np.nan
    heights = costs / costs.min(axis=1, keepdims=True)
    marks = [
        Line(Each(widths), Each(heights.clip(0, 9)), color=color),
        Points(Each(widths[:, len(STRETCHES) // 2]), 1, color=color, size=12),
    ]
    return Panel(title, marks, x, Axis(say("cost ÷ minimum"), (0.9, 2)))
