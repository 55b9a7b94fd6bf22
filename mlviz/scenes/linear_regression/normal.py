"""The normal equation in numbers, beside the descent that it cuts short."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.marks import Mark, Segments
from mlviz.player.scene import Scene
from mlviz.scenes.drawing import descent_report as report
from mlviz.scenes.drawing.charts import step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap, floor_line, weights_pair
from mlviz.scenes.drawing.equation import answer_panel, design_panel, system_panel
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num

NARROW = ["0003333"] * 5 + ["1113333"] * 4 + ["2223333"] * 3
WIDE = ["03"] * 4 + ["13"] * 5 + ["22"] * 3  # θ has the whole width


def normal(s: Settings, data: Dataset) -> Scene:
    """Both are drawn; `solver` says which of them the result is about."""
    train = solving.widened(s, data).train
    walk = training.fit(solving.ridge_of(s), train)
    land, run = walk.learned.land, walk.learned.run
    terms, shown = land.exact.learned.terms, thin(run.steps)
    names, narrow = terms.names, len(land.start) <= 4
    cost_map = CostMap(land, s.scale, 1.17 if narrow else 1.4, weights_pair(len(names)))
    ends = *cost_map.start, *cost_map.centre
    marks: list[Mark] = [
        *floor_line(cost_map.centre, cost_map.curvature, cost_map.x, cost_map.y),
        Segments(*ends, color="best", width=3, arrow=True, label=say("jump")),
        cost_map.path(run, shown, label=say("descent")),
    ]
    formula = "θ = (XᵀX + λL)⁻¹Xᵀy" if s.lam else "θ = (XᵀX)⁻¹Xᵀy"
    if "singular" in walk.findings:
        formula = say("θ = X⁺y, the shortest of the best")
    thetas = report.tidy(np.vstack([land.optimum, run.thetas[shown]]), land.X, land.y)
    panels = [
        design_panel(land.X, land.y, names, s.scale),
        system_panel(land.X, land.y, names, np.array([s.lam]), terms.degrees > 0),
        answer_panel(formula, {say("solved"): thetas[0], say("descent"): thetas[1:]}, s.scale),
        cost_map.panel(say("Cost J(θ)"), marks),
    ]
    form = say("One jump reaches J = {least}. Descent is at J = {cost}.")
    least, *costs = report.tidy_costs(np.append(land.least, run.costs[shown]), land.y)
    captions = [form.format(least=num(least, 5), cost=num(cost, 5)) for cost in costs]
    captions[-1] = sentences(captions[-1], report.ending(run))
    chosen = solving.jump(s, train) if s.solver == "normal" else walk
    arrived = {"descent": walk.learned.own[-1], "descent_steps": run.steps}
    return Scene(
        panels,
        "/".join(NARROW if narrow else WIDE),
        step_timeline(shown),
        captions,
        result=solving.result_of(chosen) | arrived,
        history=report.history_of(chosen),
        notice=solving.notice_of(walk),
        fit=solving.on_the_data(s, land.exact if s.solver == "normal" else walk, data),
    )
