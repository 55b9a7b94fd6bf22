"""The views over the solver's steps, over C and over σ."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.curves import cost_panel, timeline_panel
from mlviz.scenes.svm import panels
from mlviz.scenes.svm.picture import MarginPicture
from mlviz.scenes.svm.report import summary, svm_scene
from mlviz.scenes.svm.series import over_c, over_sigma, over_steps, solutions_of
from mlviz.scenes.svm.settings import Settings
from mlviz.scenes.sweeps.tabs import TabSweep
from mlviz.scenes.sweeps.views import Plan
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, subscript
from mlviz.words.sums import worked

MAIN_AND_TWO = "00000111/00000222"
MOVES = {
    "start": later("Every α starts at 0."),
    "exact": later("All the α between 0 and C move at once."),
    "warm": later("Newton's method places nearly every α at once."),
    "block": later("SMO works on the examples whose α is most likely to move."),
}


def training(s: Settings, data: Dataset) -> Scene:
    """Show the margin settling as the solver works."""
    frames = over_steps(s, data)
    shown = [MarginPicture(frames, s.axes).panel(), panels.roles_panel(frames), cost_panel(frames)]
    return svm_scene(frames, shown, MAIN_AND_TWO, _progress(frames))


def surface(s: Settings, data: Dataset) -> Scene:
    """Show the score as a surface over the data."""
    frames = over_steps(s, data, most=20)
    picture = MarginPicture(frames, s.axes, aspect=1.0, resolution=41)
    shown = [panels.surface_panel(picture), picture.panel()]
    return svm_scene(frames, shown, "00011", _progress(frames))


def dual(s: Settings, data: Dataset) -> Scene:
    """Show the dual weights that each step of SMO changes, and the duality gap closing."""
    frames = over_steps(s, data)
    picture = MarginPicture(frames, s.axes)
    shares = picture.alphas / np.maximum(picture.alphas.max(axis=1, keepdims=True), 1e-300)
    sizes = np.ceil(picture.point_size * (0.8 + 0.6 * np.sqrt(shares))).astype(np.uint8)
    main = picture.panel(_pair(picture), sizes, say("An example's size shows its weight α."))
    numbers = np.flatnonzero(~data.held) + 1
    *on_the_way, last = solutions_of(frames)
    captions = [sentences(_move(solution, numbers), _gap(solution)) for solution in on_the_way]
    shown = [main, panels.gap_panel(frames), panels.weights_panel(picture)]
    return svm_scene(frames, shown, MAIN_AND_TWO, [*captions, _gap(last)])


def by_c(s: Settings, data: Dataset, plan: Plan) -> Scene:
    """Show the margin narrowing as C grows."""
    frames = over_c(s, data, plan.typed("c"))
    return _over_values(s, plan, MarginPicture(frames, s.axes))


def by_sigma(s: Settings, data: Dataset, plan: Plan) -> Scene:
    """Show the decision boundary smoothing out as σ grows."""
    frames = over_sigma(s, data, plan.typed("sigma"))
    return _over_values(s, plan, MarginPicture(frames, s.axes, resolution=48))


def own_chart(s: Settings, frames: Frames) -> Panel:
    """Draw the width of the margin over C, or else the number of support vectors."""
    solutions = solutions_of(frames.whole)
    if frames.over in ("c", "C"):
        widths = Curve([solution.width for solution in solutions])
        return timeline_panel(frames, say("Margin width"), [widths], "2/‖w‖")
    counts = Curve([len(solution.support) for solution in solutions])
    y = axis_for(say("examples"), [frames.fit.train.m], zero=True)
    return timeline_panel(frames, say("Support vectors"), [counts], y)


def hinge(s: Settings, data: Dataset) -> Scene:
    """Show how C trades the hinge loss against the width of the margin."""
    frames = over_c(s, data)
    picture = MarginPicture(frames, s.axes, aspect=1.04)
    losses, norms = np.array([(each.loss, each.norm) for each in solutions_of(frames.whole)]).T
    costs = losses + norms
    parts = [
        Curve(losses, say("C × slack"), "alert"),
        Curve(norms, "½‖w‖²", "ink"),
        Curve(costs, say("sum")),
    ]
    y = axis_for(say("cost"), costs, norms.clip(costs.min() / 30), log=True)
    captions = []
    for C, solution in zip(frames.places.tolist(), solutions_of(frames), strict=True):
        operands = (C, solution.loss / C, solution.norm)
        total = worked("{} × {} + {}", lambda c, slack, norm: c * slack + norm, operands)
        captions.append(say("C × slack + ½‖w‖² = {sum}.", sum=total))
    shown = [
        picture.panel(),
        panels.hinge_panel(picture),
        timeline_panel(frames, say("Total cost"), parts, y),
    ]
    return svm_scene(frames, shown, "01/01/01/02/02", captions)


def _over_values(s: Settings, plan: Plan, picture: MarginPicture) -> Scene:
    frames = picture.frames
    swept = TabSweep.of(plan, frames, "accuracy")
    shown = [picture.panel(), swept.panel(), own_chart(s, frames)]
    captions = [summary(fit) for fit in frames.fits]
    return svm_scene(frames, shown, MAIN_AND_TWO, captions, notice=swept.notice)


def _progress(frames: Frames) -> list[str]:
    """Say at each step how far the solver has come."""
    captions = []
    for solution in solutions_of(frames)[:-1]:
        if not len(solution.support):
            captions.append(say("At the start every α is 0, so there is no boundary yet."))
            continue
        so_far = say_count(
            "So far {n:,} example has α > 0, and the cost is {cost}.",
            "So far {n:,} examples have α > 0, and the cost is {cost}.",
            len(solution.support),
            cost=num(solution.cost),
        )
        captions.append(so_far)
    return [*captions, summary(frames.fit)]


def _pair(picture: MarginPicture) -> list[Mark]:
    """Mark the two examples whose weights each step changed. The last frame is left clear."""
    frames = picture.frames
    places = picture.plane.places[~frames.data.held]
    ends: Array = np.full((len(frames), 2, 2), np.nan)
    for k, solution in enumerate(solutions_of(frames)[:-1]):
        if solution.move.rows:
            ends[k] = places[list(solution.move.rows)]
    x = Each(ends[..., 0])
    y = Each(ends[..., 1])
    label = say("pair")
    return [
        Line(x, y, color="model", width=2, dash="dot", hover=None),
        Points(x, y, color="model", hollow=True, shape="diamond", size=28, label=label, hover=None),
    ]


def _move(solution: Solution, numbers: Array) -> str:
    if solution.move.kind != "pair":
        return say(MOVES[solution.move.kind])
    i, j = (subscript(numbers[row]) for row in solution.move.rows)
    return say("The pair α{i}, α{j} moves.", i=i, j=j)


def _gap(solution: Solution) -> str:
    if solution.gap <= 1e-7 * solution.cost:
        return say(
            "The cost has met its dual at {cost}: that is the minimum.", cost=num(solution.cost)
        )
    gap = worked("{} − {}", lambda cost, bound: cost - bound, (solution.cost, solution.bound), 3)
    return say("Cost − dual = {gap}.", gap=gap)
