"""The normal equation in numbers, beside the descent that it cuts short."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.marks import Each, Mark, Segments, Table
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.charts import step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap, floor_line, path_mark, weights_pair
from mlviz.scenes.drawing.equation import MOST_COLUMNS, SIZE, design_panel, system_panel
from mlviz.scenes.fitting.landscape import ending
from mlviz.scenes.linear_regression import model
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.words.numbers import num, theta_name


def normal(s: Settings, data: Dataset) -> Scene:
    """Both are drawn; `solver` says which of them the result is about."""
    problem = model.pose(s, data, s.scale)
    land, names = problem.land, problem.terms.names
    walk = model.descend(s, problem)
    shown, pair = thin(walk.steps), weights_pair(len(names))
    cost_map = CostMap(land, s.scale, aspect=1.17, pair=pair)
    marks: list[Mark] = [
        *floor_line(cost_map.centre, cost_map.curvature, cost_map.x, cost_map.y),
        Segments(
            *cost_map.start, *cost_map.centre, color="best", width=3, arrow=True, label="jump"
        ),
        path_mark(walk, shown, pair, label="descent"),
    ]
    header = ["", *map(theta_name, range(min(len(names), MOST_COLUMNS)))]
    exact = ["solved", *map(num, land.optimum[:MOST_COLUMNS].tolist())]
    tables = [
        [header, exact, ["descent", *map(num, theta)]]
        for theta in walk.thetas[shown, :MOST_COLUMNS].tolist()
    ]
    answer = Table(Each(tables), color="best", lit=[(1, -1)], size=SIZE)
    formula = "θ = (XᵀX + λL)⁻¹Xᵀy" if s.lam else "θ = (XᵀX)⁻¹Xᵀy"
    if problem.doubt == 1:
        formula = "θ = X⁺y, the shortest of the best"
    panels = [
        design_panel(land.X, land.y, names, s.scale),
        system_panel(land.X, land.y, names, np.array([s.lam]), problem.terms.degrees > 0),
        Panel(formula, [answer], axes=False, note="In scaled units." * s.scale),
        cost_map.panel("Cost J(θ)", marks, drag=False),
    ]
    captions = [
        f"One jump reaches J = {num(land.least, 5)}. Descent is at J = {num(cost, 5)}."
        for cost in walk.costs[shown].tolist()
    ]
    captions[-1] += f" {ending(walk)}."
    run = model.jump(problem) if s.solver == "normal" else walk
    arrived = {"descent": land.scaler.to_own_units(walk.thetas[-1]), "descent_steps": walk.steps}
    return Scene(
        panels,
        "/".join(["0003333"] * 5 + ["1113333"] * 4 + ["2223333"] * 3),
        step_timeline(shown),
        captions,
        result=model.result_of(s, problem, run) | arrived,
        history=model.history_of(s, problem, run),
        notice=model.notice_of(s, problem, walk),
    )
