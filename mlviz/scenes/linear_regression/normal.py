"""The normal equation in numbers, beside the descent that it cuts short."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import of_runs
from mlviz.models.ridge import Descent
from mlviz.models.rounding import tidy_costs, tidy_thetas
from mlviz.player.marks import Segments
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.captions import ending_sentence
from mlviz.scenes.drawing.cost_map import CostMap, floor_line, weights_pair
from mlviz.scenes.drawing.equation import answer_panel, design_panel, system_panel
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.scene import scene_of, theta_columns
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num

FEW_PARAMETERS = "/".join(["0003333"] * 5 + ["1113333"] * 4 + ["2223333"] * 3)
MANY_PARAMETERS = "/".join(["03"] * 4 + ["13"] * 5 + ["22"] * 3)  # θ has the whole width


def normal(s: Settings, data: Dataset) -> Scene:
    """Show both solvers. `solver` says which of them the result is about."""
    model = solving.ridge_of(s)
    descent = training.fit(model, solving.widened(s, data).train)
    landscape = descent.learned.landscape
    chosen = model.solved_on(landscape) if s.solver == "normal" else descent
    frames = of_runs(solving.on_the_data(s, chosen, data), [descent], data)
    steps = np.minimum(frames.places, descent.learned.run.steps)

    terms = landscape.exact.learned.terms
    names = terms.names
    has_few = len(names) <= 4
    panels = [
        design_panel(landscape.X, landscape.y, names, s.scale),
        system_panel(landscape.X, landscape.y, names, np.array([s.lam]), terms.degrees > 0),
        _answer_panel(s, descent, steps),
        _contour_panel(s, descent.learned, steps, aspect=1.17 if has_few else 1.4),
    ]
    least = num(descent.evidence["least_cost"], 5)
    solved = Spoiler(say("The normal equation gives J = {cost}.", cost=least))
    captions = [
        sentences(solved, say("Descent is at J = {cost}.", cost=num(cost, 5)))
        for cost in tidy_costs(descent.costs[steps], landscape.y).tolist()
    ]
    captions[-1] = sentences(captions[-1], ending_sentence(descent))
    result = solving.result_of(chosen)
    result["descent"] = descent.learned.own[-1]
    result["descent_steps"] = descent.learned.run.steps
    return scene_of(
        frames,
        panels,
        FEW_PARAMETERS if has_few else MANY_PARAMETERS,
        captions=captions,
        with_scores=False,
        with_ending=False,
        result=result,
        history=theta_columns(chosen.learned.own),
        notice=lambda _: notice_of(descent),
    )


def _answer_panel(s: Settings, descent: Fit[Descent], steps: Array) -> Panel:
    if "singular" in descent.findings:
        formula = say("θ = X⁺y, by the pseudo-inverse")
    elif s.lam:
        formula = "θ = (XᵀX + λL)⁻¹Xᵀy"
    else:
        formula = "θ = (XᵀX)⁻¹Xᵀy"
    landscape = descent.learned.landscape
    rows = {
        say("solved"): tidy_thetas(landscape.optimum, landscape.X, landscape.y),
        say("descent"): tidy_thetas(descent.learned.thetas[steps], landscape.X, landscape.y),
    }
    return answer_panel(formula, rows, s.scale)


def _contour_panel(s: Settings, descent: Descent, steps: Array, aspect: float) -> Panel:
    pair = weights_pair(len(descent.landscape.start))
    cost_map = CostMap(descent.landscape, s.scale, aspect, pair)
    ends = *cost_map.start, *cost_map.centre
    label = say("normal equation")
    marks = [
        *floor_line(cost_map.centre, cost_map.curvature, cost_map.x, cost_map.y),
        Segments(*ends, color="best", width=3, arrow=True, label=label, spoiler=True),
        cost_map.path(descent.run, steps, label=say("descent")),
    ]
    return cost_map.panel(say("Cost function J(θ)"), marks)
