"""When to use which: the work of both solvers against the number of features."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.work import break_even, descent_work, normal_equation_work
from mlviz.player.marks import Each, Line, Table, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.settings.controls import by_ratio
from mlviz.words.numbers import count, num

SPEED = 1e10  # multiply-adds a second, to turn counts into times
TIMES = (
    ("years", 31_557_600),
    ("days", 86_400),
    ("hours", 3600),
    ("min", 60),
    ("s", 1),
    ("ms", 1e-3),
    ("µs", 1e-6),
    ("ns", 1e-9),
)


def work(s: Settings, data: Dataset) -> Scene:
    even = break_even(s.rows, s.steps)
    n = np.unique([*map(int, by_ratio(1, 1e6, (1, 1.5, 2, 3, 4, 5, 6, 8))), even])
    solving, stepping = normal_equation_work(s.rows, n), descent_work(s.rows, n, s.steps)
    y = axis_for("multiply-adds", solving, stepping, log=True)
    curves = [
        Curve(solving, "normal equation", "best", x=n),
        Curve(stepping, f"descent, {count(s.steps, 'step')}", "model", x=n),
    ]
    under = [
        Line([even, even], y.range, color="muted", dash="dash", width=1.5, hover="equal work"),
        Text(
            even,
            y.range[1],
            f"n = {even:,}",
            align="right" if even > 30 else "left",
            dx=-0.4 if even > 30 else 0.4,
            dy=-1,
        ),
    ]
    memory = [
        Curve(8.0 * (n + 1) ** 2, "XᵀX", "best", x=n),
        Curve(8.0 * (s.rows + 2 * n + 2), "descent", "model", x=n),
    ]
    x = axis_for("features n", n, log=True)
    rows = list(zip(n.tolist(), solving.tolist(), stepping.tolist(), strict=True))
    tables = [
        [
            ["", "Normal", "Descent"],
            ["Grows as", "mn² + n³", "steps × mn"],
            ["Multiply-adds", num(a, 3), num(b, 3)],
            ["Time", _duration(a / SPEED), _duration(b / SPEED)],
            ["Needs an α", "no", "yes"],
            ["Needs scaling", "no", "yes"],
            ["Answer", "exact", "approaches"],
            ["Other costs too", "no", "yes"],
        ]
        for k, a, b in rows
    ]
    lit = Each([[(row, 1 if a <= b else 2) for row in (2, 3)] for _, a, b in rows])
    panels = [
        curves_panel(f"Work on {count(s.rows, 'row')}", curves, n, x, y, under),
        Panel(
            Each([f"With {count(k, 'feature')}" for k, _, _ in rows]),
            [Table(Each(tables), lit=lit)],
            axes=False,
            note="At 10¹⁰ multiply-adds a second.",
        ),
        curves_panel("Memory besides X", memory, n, x, _bytes_axis(memory)),
    ]
    captions = [
        f"With {count(k, 'feature')}, the normal equation is {num(a / b, 3)} times the work of "
        f"descent. Descent is the cheaper from {count(even, 'feature')} on."
        for k, a, b in rows
    ]
    return Scene(
        panels,
        "00011/00022",
        Timeline("n", n.tolist(), [f"n = {k:,}" for k in n.tolist()]),
        captions,
        result={"break_even": even},
        history={"features": n, "normal_equation": solving, "descent": stepping},
    )


def _bytes_axis(curves: list[Curve]) -> Axis:
    ticks = [(1e3**k, f"1 {prefix}B") for k, prefix in enumerate("kMGTPE", 1)]
    axis = axis_for("bytes", *(curve.values for curve in curves), log=True)
    return replace(axis, ticks=[tick for tick in ticks if tick[0] <= axis.range[1]])


def _duration(seconds: float) -> str:
    """In the largest unit of which there is at least one."""
    name, size = next((unit for unit in TIMES if seconds >= unit[1]), TIMES[-1])
    return f"{num(seconds / size, 3)} {name}"
