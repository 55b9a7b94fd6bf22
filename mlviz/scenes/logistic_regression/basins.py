"""Squared error on a sigmoid beside log loss: the same starts, on two cost functions."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.edits import snap
from mlviz.learn.features import with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.descents import Descents, Paths
from mlviz.models.frames import Frames, of_run
from mlviz.models.mapped import only_columns, with_columns
from mlviz.models.two_losses import TwoLosses
from mlviz.player.marks import Color, Each, Field, Line, Mark, Points
from mlviz.player.scene import Action, Axis, Changes, Panel, Scene
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.cost_map import theta_label
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.logistic_regression.one_feature import on_first_feature, with_points
from mlviz.scenes.logistic_regression.panels import PROBABILITY_TICKS
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num

# The other starts and the window, for a feature whose typical size is 3.
STARTS = ((0, 1), (-0.5, 0.9), (0.5, 0.35), (-0.8, -0.25), (0.8, -0.2))
WINDOW = np.array([[-1.1, 1.1], [-0.35, 1.1]])
RESOLUTION = 40
MOST_FRAMES = 50
LAYOUT = "000111/000111/000111/222222/222222"
LAYOUT_WITH_POINTS = "000111/000111/000111/222233/222233"


@dataclass(frozen=True)
class Look:
    """How the descents on one cost are drawn and described."""

    name: str
    color: Color
    title: str
    one_cost: str
    two_costs: str
    more_costs: str


SQUARED_ERROR = Look(
    later("squared error"),
    "alert",
    later("Squared error, α = {alpha}"),
    later("Squared error: J = {low} from every start."),
    later("Squared error: J = {low} or {high}."),
    later("Squared error: J from {low} to {high}."),
)
LOG_LOSS = Look(
    later("log loss"),
    "model",
    later("Log loss, α = {alpha}"),
    later("Log loss: J = {low} from every start."),
    later("Log loss: J = {low} or {high}."),
    later("Log loss: J from {low} to {high}."),
)


def basins(s: Settings, full: Dataset) -> Scene:
    """Show both costs. The scene's model is where squared error leads from the user's start."""
    data = only_columns(full, [0])
    model = TwoLosses(s.alpha, s.lam, s.scale, s.steps, s.start, STARTS)
    remedy = say("Take fewer steps, or use fewer examples.")
    with_maps = replace(model, steps=s.steps + RESOLUTION**2 // len(STARTS))  # which cost as much
    training.afford(training.work_of(with_maps, data.train), remedy)
    fit = training.fit(model, data.train, remedy)
    frames = of_run(with_columns(fit, [0], full.train), full, MOST_FRAMES)

    squared = Runs(fit.learned.squared_error, SQUARED_ERROR, frames)
    log = Runs(fit.learned.log_loss, LOG_LOSS, frames)
    axes = _window([squared, log], fit.learned.units, s.scale)
    plane = Plane(data)
    fits = plane.panel(say("The fits"), [*squared.sigmoids(plane), *log.sigmoids(plane)])
    fits = replace(fits, y=Axis("h", (-0.15, 1.15), ticks=PROBABILITY_TICKS))
    panels = [squared.cost_map(*axes), log.cost_map(*axes), on_first_feature(fits, s, full)]
    panels, layout = with_points(panels, LAYOUT, full, LAYOUT_WITH_POINTS)
    return scene_of(
        frames,
        panels,
        layout,
        captions=[sentences(*both) for both in zip(squared.captions, log.captions, strict=True)],
        with_scores=frames.has_validation,
        with_ending=False,
        result={
            "theta": fit.learned.theta,
            "squared_error_ends": squared.own[-1],
            "squared_error_costs": squared.costs[-1],
            "log_loss_ends": log.own[-1],
            "log_loss_costs": log.costs[-1],
        },
        history=squared.columns("squared error") | log.columns("log loss"),
        notice=lambda _: notice_of(fit),
    )


class Runs:
    """The descents on one cost, from every start. The user's start is the first."""

    def __init__(self, fit: Fit[Paths], look: Look, frames: Frames) -> None:
        assert isinstance(fit.model, Descents)
        self.model = fit.model
        self.fit = fit
        self.look = look
        self.frames = frames
        self.X = fit.learned.terms(fit.train.X)
        self.paths = fit.learned.paths  # (steps, starts, 2), as trained
        self.own = fit.learned.terms.to_own_units(self.paths)
        self.costs = self.model.costs(self.paths[frames.records], self.X, fit.train.y)

    @property
    def captions(self) -> list[str]:
        """A sentence for each frame, on how far apart the costs of the descents are."""
        forms = [self.look.one_cost, self.look.two_costs, self.look.more_costs]
        captions = []
        for costs in self.costs.tolist():
            distinct = sorted({float(f"{cost:.4g}") for cost in costs})
            form = forms[min(len(distinct), 3) - 1]
            captions.append(say(form, low=num(distinct[0]), high=num(distinct[-1])))
        return captions

    def columns(self, name: str) -> dict[str, Array]:
        """Return a column of the history for each θⱼ of each descent."""
        return {
            f"{name} start{start + 1} theta{j}": self.own[:, start, j]
            for start, j in np.ndindex(self.own.shape[1:])
        }

    def cost_map(self, x: Axis, y: Axis) -> Panel:
        """Draw the cost over θ₀ and θ₁, with each descent's path."""
        mesh = np.meshgrid(np.linspace(*x.range, RESOLUTION), np.linspace(*y.range, RESOLUTION))
        costs = self.model.costs(np.stack(mesh, axis=-1), self.X, self.fit.train.y)
        # Shades and levels go by rank, so that a shallow basin shows as clearly as a steep wall.
        ranks = np.sort(costs, axis=None).searchsorted(costs) / costs.size
        levels = np.quantile(costs, np.linspace(0.08, 0.97, 12) ** 2)
        contours = level_lines(costs, x.range, y.range, *levels)
        own_start, *other_starts = self.paths[0]
        marks: list[Mark] = [
            Field(
                1 - ranks, x.range, y.range, scale="heat", color="muted", opacity=0.3, hover=None
            ),
            Line(*contours, color="muted", opacity=0.6, width=1, hover=None),
            *self._trails(),
            Points(*np.transpose(other_starts), hollow=True, size=8, label=say("start")),
            Points(*own_start, hollow=True, size=16, handles=True, label=say("your start")),
        ]

        def start_at(theta0: float, theta1: float, handle: int) -> Changes:
            theta = np.array([snap(theta0, np.ptp(x.range)), snap(theta1, np.ptp(y.range))])
            own = self.fit.learned.terms.to_own_units(theta)
            return {"start": [float(f"{value:.8g}") for value in own]}

        title = say(self.look.title, alpha=num(self.model.alpha))
        return Panel(title, marks, x, y, action=Action(say("Drag to set a start."), start_at))

    def sigmoids(self, plane: Plane) -> list[Line]:
        """Return the sigmoid that each descent has reached."""
        x = plane.sweep(80)
        h = sigmoid(self.own[self.frames.records] @ with_bias(x).T)
        h = np.round(h * 512) / 512  # finer than a pixel, and it deflates well
        own, *others = (
            Line(x[:, 0], Each(h[:, start]), color=self.look.color, width=1.5)
            for start in range(h.shape[1])
        )
        return [replace(own, width=3, label=say(self.look.name)), *others]

    def _trails(self) -> list[Line]:
        """Return each descent's path so far, with the user's on top."""
        records = self.frames.whole.records
        upto = Each(self.frames.own_part(np.arange(len(records))))
        own, *others = (
            Line(*self.paths[records, start].T, upto=upto, color=self.look.color, width=2)
            for start in range(self.paths.shape[1])
        )
        return [*others, replace(own, width=4.5, pinnable=True)]


def _window(both: list[Runs], units: Array, scaled: bool) -> list[Axis]:
    """Return axes that hold every start, and where the descents end unless they diverge."""
    places = [both[0].paths[0]]
    if both[0].fit.stop != "diverged":
        places += [runs.paths[-1] for runs in both]
    held = np.vstack(places).clip(-20 * units, 20 * units)
    return [
        Axis(theta_label(j, scaled), span(WINDOW[j] * units[j], span(held[:, j]), pad=0))
        for j in range(2)
    ]
