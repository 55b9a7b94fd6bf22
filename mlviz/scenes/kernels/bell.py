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

WIDTHS = by_ratio(0.25, 3, (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8.5))
REACH, TOP = 5.0, 1.75
SPREAD = np.linspace(-4.5, 4.5, 91)  # in units of σ


def bell(s: Settings, _: Dataset) -> Scene:
    sigmas = np.union1d(WIDTHS, [s.sigma])
    x = np.array([SPREAD * min(sigma, REACH / 4) for sigma in sigmas])
    x = np.pad(x.clip(-REACH, REACH), ((0, 0), (1, 1)), constant_values=((0, 0), (-REACH, REACH)))
    rows = list(zip(x, sigmas, strict=True))
    kernel = np.array(
        [kernels.gaussian(np.zeros((1, 1)), at[:, None], sigma)[0] for at, sigma in rows]
    )
    density = np.array([kernels.normal_density(at, sigma) for at, sigma in rows])
    areas, ones = sigmas * np.sqrt(2 * np.pi), np.ones(len(sigmas))
    timeline = value_timeline("σ", sigmas, rest=s.sigma, setting="sigma")
    captions = [
        say(
            "At σ = {sigma} the kernel has peak 1 and area {area}. The density is the same bell "
            "divided by that area.",
            sigma=num(sigma),
            area=num(area, 3),
        )
        for sigma, area in zip(sigmas, areas, strict=True)
    ]
    return Scene(
        [
            _panel(say("Gaussian kernel: the peak stays 1"), "K", "model", x, kernel, ones, areas),
            _panel(
                say("Normal density: the area stays 1"), "p", "best", x, density, 1 / areas, ones
            ),
        ],
        "01",
        timeline,
        captions,
        result={"kernel_area": areas[timeline.rest], "density_peak": 1 / areas[timeline.rest]},
        history={"sigma": sigmas, "kernel_area": areas, "density_peak": 1 / areas},
    )


def _panel(
    title: str, symbol: str, color: Color, x: Array, heights: Array, peaks: Array, areas: Array
) -> Panel:
    under = (
        Each(np.pad(x, ((0, 0), (1, 1)), "edge")),
        Each(np.pad(heights, ((0, 0), (1, 1))).clip(0, 9)),
    )
    words = [
        [say("peak {peak}", peak=num(peak, 3)), say("area {area}", area=num(area, 3))]
        for peak, area in zip(peaks, areas, strict=True)
    ]
    marks = [
        Line(*under, color=color, fill="tint", width=0, hover=None),
        Line([-REACH, REACH], [1, 1], color="muted", dash="dash", width=1.5, hover=None),
        Line(Each(x), Each(heights.clip(0, 9)), color=color, width=3.5, pinnable=True),
        Text(1.2, [1.55, 1.35], Each(words), align="left", size=1.5, bold=True),
    ]
    across = Axis(say("distance from the centre"), (-REACH, REACH))
    return Panel(title, marks, across, Axis(symbol, (0, TOP)))
