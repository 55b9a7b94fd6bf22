"""BFGS's estimate of the curvature, beside the true curvature."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run
from mlviz.models.curvatures import Ellipses, ellipses_of
from mlviz.models.frames import thin
from mlviz.player.marks import Each, Line, Points
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline
from mlviz.scenes.drawing.drawn_frames import DrawnFrames
from mlviz.scenes.optimizers.contour_map import STYLES, ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import optimiser_of, run_all
from mlviz.scenes.optimizers.scene import scene_of_runs
from mlviz.scenes.optimizers.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num

FRAMES = 60
ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(ANGLES), np.sin(ANGLES)])
COLOR = STYLES["bfgs"].color


def curvature(s: Settings, data: Dataset) -> Scene:
    """Show BFGS's estimate of the curvature beside the true one, step by step."""
    J = cost_of(s, data)
    runs = run_all(s, J)
    run = runs["bfgs"]
    steps = thin(run.steps, FRAMES)
    whole = ellipses_of(optimiser_of(s, "bfgs"), J, run, steps)
    drawn = DrawnFrames(step_timeline(steps))
    shown = steps[drawn.indices]
    ellipses = whole.take(drawn.indices)
    captions = [_caption(shorter, longer) for shorter, longer in ellipses.radii.tolist()]
    panels = [
        _map_panel(ContourMap(s, J, aspect=1.25), run, shown, ellipses),
        _close_up(ellipses, len(J.start)),
        _radii_panel(whole.radii, steps, shown),
    ]
    return scene_of_runs(
        s,
        data,
        J,
        runs,
        panels,
        "00011/00022",
        drawn=drawn,
        steps=shown,
        captions=captions,
        result={"radii": whole.radii},
    )


def _map_panel(contours: ContourMap, run: Run, shown: Array, ellipses: Ellipses) -> Panel:
    """Draw both ellipses round θ, magnified alike so that the true one fits the map."""
    centres = run.thetas[shown][:, contours.pair, None]
    true = ellipses.true @ CIRCLE
    estimated = ellipses.estimated @ CIRCLE
    to_fit = np.where(np.isnan(true), estimated, true)
    zoom = 0.45 / np.abs(to_fit / contours.reach[:, None]).max(axis=(1, 2), keepdims=True)
    marks = [
        contours.path("bfgs", run, shown),
        _true_ellipse(centres + zoom * true, say("true curvature")),
        _estimated_ellipse(centres + zoom * estimated, say("its estimate")),
    ]
    return contours.panel(marks)


def _true_ellipse(outlines: Array, label: str = "") -> Line:
    return Line(Each(outlines[:, 0]), Each(outlines[:, 1]), dash="dash", label=label)


def _estimated_ellipse(outlines: Array, label: str = "") -> Line:
    return Line(Each(outlines[:, 0]), Each(outlines[:, 1]), color=COLOR, fill="tint", label=label)


def _close_up(ellipses: Ellipses, parameters: int) -> Panel:
    estimated = ellipses.relative @ CIRCLE
    circles = np.where(np.isnan(estimated), np.nan, CIRCLE)
    marks = [_true_ellipse(circles), _estimated_ellipse(estimated), Points(0, 0)]
    note = say("Stretched so that the true one is a circle.")
    if parameters > 2:
        note = sentences(note, say("Two of the θⱼ are shown."))
    x = Axis("", (-2.6, 2.6))
    y = Axis("", (-1.45, 1.45))
    return Panel(say("Close up"), marks, x, y, axes=False, equal=True, note=note)


def _radii_panel(radii: Array, steps: Array, shown: Array) -> Panel:
    curves = [
        Curve(radii[:, 1], say("longest"), COLOR, steps),
        Curve(radii[:, 0], say("shortest"), COLOR, steps, "dot"),
    ]
    exact = Line([0, shown[-1]], [1, 1], dash="dash", width=1.5, hover=say("the true curvature"))
    y = axis_for(say("estimate ÷ true"), radii, [0.5, 2], log=True)
    if y.range[1] < 100 * y.range[0]:
        y = replace(y, ticks=[(2.0**k, num(2.0**k, 3)) for k in range(-6, 7)])
    return curves_panel(say("Axes of the estimated ellipse"), curves, shown, y=y, under=[exact])


def _caption(shorter: float, longer: float) -> str:
    if np.isnan(shorter):
        return say("Here J is flat or curves down in some direction, so no ellipse fits it.")
    return say(
        "BFGS's ellipse has {least} times the true width one way, and {most} times the other way.",
        least=num(shorter, 3),
        most=num(longer, 3),
    )
