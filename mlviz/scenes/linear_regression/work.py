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
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

SPEED = 1e10  # multiply-adds a second, to turn counts into times
TIMES = (
    (later("{count} years"), 31_557_600),
    (later("{count} days"), 86_400),
    (later("{count} hours"), 3600),
    (later("{count} min"), 60),
    ("{count} s", 1),
    ("{count} ms", 1e-3),
    ("{count} µs", 1e-6),
    ("{count} ns", 1e-9),
)


def work(s: Settings, data: Dataset) -> Scene:
    even = break_even(s.rows, s.steps)
    n = np.unique([*map(int, by_ratio(1, 1e6, (1, 1.5, 2, 3, 4, 5, 6, 8))), even])
    solving, stepping = normal_equation_work(s.rows, n), descent_work(s.rows, n, s.steps)
    y = axis_for(say("multiply-adds"), solving, stepping, log=True)
    curves = [
        Curve(solving, say("normal equation"), "best", x=n),
        Curve(
            stepping,
            say_count("descent, {n:,} step", "descent, {n:,} steps", s.steps),
            "model",
            x=n,
        ),
    ]
    under = [
        Line([even, even], y.range, color="muted", dash="dash", width=1.5, hover=say("equal work")),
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
        Curve(8.0 * (s.rows + 2 * n + 2), say("descent"), "model", x=n),
    ]
    x = axis_for(say("features n"), n, log=True)
    rows = list(zip(n.tolist(), solving.tolist(), stepping.tolist(), strict=True))
    no, yes = say("no"), say("yes")
    tables = [
        [
            ["", say("Normal"), say("Descent")],
            [say("Grows as"), "mn² + n³", say("steps × mn")],
            [say("Multiply-adds"), num(a, 3), num(b, 3)],
            [say("Time"), _duration(a / SPEED), _duration(b / SPEED)],
            [say("Needs an α"), no, yes],
            [say("Needs scaling"), no, yes],
            [say("Answer"), say("exact"), say("approaches")],
            [say("Other costs too"), no, yes],
        ]
        for k, a, b in rows
    ]
    lit = Each([[(row, 1 if a <= b else 2) for row in (2, 3)] for _, a, b in rows])
    title = say_count("Work on {n:,} row", "Work on {n:,} rows", s.rows)
    titles = [say_count("With {n:,} feature", "With {n:,} features", k) for k, _, _ in rows]
    note = say("At 10¹⁰ multiply-adds a second.")
    panels = [
        curves_panel(title, curves, n, x, y, under),
        Panel(Each(titles), [Table(Each(tables), lit=lit)], axes=False, note=note),
        curves_panel(say("Memory besides X"), memory, n, x, _bytes_axis(memory)),
    ]
    turn = say_count(
        "Descent is the cheaper from {n:,} feature on.",
        "Descent is the cheaper from {n:,} features on.",
        even,
    )
    ratios = [
        say_count(
            "With {n:,} feature, the normal equation is {ratio} times the work of descent.",
            "With {n:,} features, the normal equation is {ratio} times the work of descent.",
            k,
            ratio=num(a / b, 3),
        )
        for k, a, b in rows
    ]
    captions = [sentences(ratio, turn) for ratio in ratios]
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
    axis = axis_for(say("bytes"), *(curve.values for curve in curves), log=True)
    return replace(axis, ticks=[tick for tick in ticks if tick[0] <= axis.range[1]])


def _duration(seconds: float) -> str:
    """In the largest unit of which there is at least one."""
    name, size = next((unit for unit in TIMES if seconds >= unit[1]), TIMES[-1])
    return say(name, count=num(seconds / size, 3))
