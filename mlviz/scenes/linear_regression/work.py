"""When to use which: the work of both solvers against the number of features."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.learn.work import break_even, descent_work, normal_equation_work
from mlviz.player.marks import Each, Line, Table, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.settings.controls import by_ratio
from mlviz.words import Spoiler, later, say, say_count, sentences
from mlviz.words.numbers import num

FEATURES = [int(n) for n in by_ratio(1, 1e6, (1, 1.5, 2, 3, 4, 5, 6, 8))]
SPEED = 1e10  # multiply-adds a second, to turn counts into times
BYTES = 8.0  # of a number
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
    """Compare the operations of the normal equation and of descent, as features are added."""
    even = break_even(s.rows, s.steps)
    n = np.unique([*FEATURES, even])
    solving = normal_equation_work(s.rows, n)
    descending = descent_work(s.rows, n, s.steps)
    x = axis_for(say("features n"), n, log=True)
    panels = [
        _work_panel(s, n, x, solving, descending, even),
        _table(n, solving, descending),
        _memory_panel(s, n, x),
    ]
    turning_point = say_count(
        "Gradient descent is the cheaper from {n:,} feature on.",
        "Gradient descent is the cheaper from {n:,} features on.",
        even,
    )
    captions = []
    for features, ratio in zip(n.tolist(), (solving / descending).tolist(), strict=True):
        comparison = say_count(
            "With {n:,} feature, the normal equation is {ratio} times the work of descent.",
            "With {n:,} features, the normal equation is {ratio} times the work of descent.",
            features,
            ratio=num(ratio, 3),
        )
        captions.append(sentences(comparison, Spoiler(turning_point)))
    return Scene(
        panels,
        "00011/00022",
        Timeline("n", n.tolist(), [f"n = {features:,}" for features in n.tolist()]),
        captions,
        result={"break_even": even},
        history={"features": n, "normal_equation": solving, "descent": descending},
    )


def _work_panel(
    s: Settings, n: Array, x: Axis, solving: Array, descending: Array, even: int
) -> Panel:
    descent = say_count("gradient descent, {n:,} step", "gradient descent, {n:,} steps", s.steps)
    curves = [
        Curve(solving, say("normal equation"), "best", x=n),
        Curve(descending, descent, "model", x=n),
    ]
    y = axis_for(say("multiply-adds"), solving, descending, log=True)
    line = Line([even, even], y.range, color="muted", dash="dash", width=1.5, spoiler=True)
    tag = Text(even, y.range[1], f"n = {even:,}", align="left", dx=0.4, dy=-1, spoiler=True)
    if even > 30:  # there is room on its left
        tag = replace(tag, align="right", dx=-0.4)
    title = say_count("Work on {n:,} example", "Work on {n:,} examples", s.rows)
    return curves_panel(title, curves, n, x, y, under=[replace(line, hover=say("equal work")), tag])


def _table(n: Array, solving: Array, descending: Array) -> Panel:
    header = [
        ["", say("Normal"), say("Descent")],
        [say("Grows as"), "mn² + n³", say("steps × mn")],
    ]
    footer = [
        [say("Needs an α"), say("no"), say("yes")],
        [say("Needs scaling"), say("no"), say("yes")],
        [say("Answer"), say("exact"), say("approximate")],
        [say("Other costs too"), say("no"), say("yes")],
    ]
    tables = []
    lit = []
    for both in np.column_stack([solving, descending]).tolist():
        counts = [say("Multiply-adds"), *(num(count, 3) for count in both)]
        times = [say("Time"), *(_duration(count / SPEED) for count in both)]
        tables.append([*header, counts, times, *footer])
        cheaper = 1 + both.index(min(both))
        lit.append([(2, cheaper), (3, cheaper)])
    titles = [say_count("With {n:,} feature", "With {n:,} features", k) for k in n.tolist()]
    note = say("At 10¹⁰ multiply-adds a second.")
    return Panel(Each(titles), [Table(Each(tables), lit=Each(lit))], axes=False, note=note)


def _memory_panel(s: Settings, n: Array, x: Axis) -> Panel:
    matrix = BYTES * (n + 1) ** 2
    vectors = BYTES * (s.rows + 2 * (n + 1))  # the residuals, θ and ∇J
    curves = [Curve(matrix, "XᵀX", "best", x=n), Curve(vectors, say("descent"), "model", x=n)]
    y = axis_for(say("bytes"), matrix, vectors, log=True)
    ticks = [(1e3**power, f"1 {prefix}B") for power, prefix in enumerate("kMGTPE", 1)]
    y = replace(y, ticks=[tick for tick in ticks if tick[0] <= y.range[1]])
    return curves_panel(say("Memory besides X"), curves, n, x, y)


def _duration(seconds: float) -> str:
    """Write a time in the largest unit of which there is at least one."""
    name, size = next((unit for unit in TIMES if seconds >= unit[1]), TIMES[-1])
    return say(name, count=num(seconds / size, 3))
