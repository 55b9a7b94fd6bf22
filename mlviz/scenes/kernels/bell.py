"""The Gaussian kernel beside the normal density: one keeps its peak, the other its area."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import kernels
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Text
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import value_timeline
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.controls import by_ratio
from mlviz.words import say
from mlviz.words.numbers import num

SIGMAS = by_ratio(0.25, 3, (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8.5))
REACH = 5.0  # of the x axis, on each side
TOP = 1.75


def bell(s: Settings, _: Dataset) -> Scene:
    """Show the two curves at each σ."""
    sigmas = np.union1d(SIGMAS, [s.sigma])
    x = np.array([_places(sigma) for sigma in sigmas])
    kernel = np.empty_like(x)
    density = np.empty_like(x)
    for k, sigma in enumerate(sigmas):
        kernel[k] = kernels.gaussian(np.zeros((1, 1)), x[k, :, None], sigma)[0]
        density[k] = kernels.normal_density(x[k], sigma)
    areas = sigmas * np.sqrt(2 * np.pi)
    ones = np.ones(len(sigmas))

    kernel_title = say("Gaussian (RBF) kernel: the peak stays 1")
    density_title = say("Normal density: the area stays 1")
    panels = [
        _panel(kernel_title, "K", "model", x, kernel, peaks=ones, areas=areas),
        _panel(density_title, "p", "best", x, density, peaks=1 / areas, areas=ones),
    ]
    captions = [
        say(
            "At σ = {sigma} the kernel has peak 1 and area {area}. The density is the same curve "
            "divided by that area.",
            sigma=num(sigma),
            area=num(area, 3),
        )
        for sigma, area in zip(sigmas, areas, strict=True)
    ]
    timeline = value_timeline("σ", sigmas, rest=s.sigma, setting="sigma")
    return Scene(
        panels,
        "01",
        timeline,
        captions,
        result={"kernel_area": areas[timeline.rest], "density_peak": 1 / areas[timeline.rest]},
        history={"sigma": sigmas, "kernel_area": areas, "density_peak": 1 / areas},
    )


def _places(sigma: float) -> Array:
    """Choose where to evaluate a curve: closely within 4.5σ of its centre, and at both edges."""
    near = np.linspace(-4.5, 4.5, 91) * min(sigma, REACH / 4)
    return np.concatenate([[-REACH], near.clip(-REACH, REACH), [REACH]])


def _panel(
    title: str, symbol: str, color: Color, x: Array, heights: Array, peaks: Array, areas: Array
) -> Panel:
    heights = heights.clip(0, 5 * TOP)
    both_ends = ((0, 0), (1, 1))
    outline_x = np.pad(x, both_ends, "edge")
    outline_y = np.pad(heights, both_ends)
    figures = [
        [say("peak {peak}", peak=num(peak, 3)), say("area {area}", area=num(area, 3))]
        for peak, area in zip(peaks, areas, strict=True)
    ]
    marks = [
        Line(Each(outline_x), Each(outline_y), color=color, fill="tint", width=0, hover=None),
        Line([-REACH, REACH], [1, 1], color="muted", dash="dash", width=1.5, hover=None),
        Line(Each(x), Each(heights), color=color, width=3.5, pinnable=True),
        Text(1.2, [1.55, 1.35], Each(figures), align="left", size=1.5, bold=True),
    ]
    across = Axis(say("distance from the centre"), (-REACH, REACH))
    return Panel(title, marks, across, Axis(symbol, (0, TOP)))
