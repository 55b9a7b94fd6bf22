"""Under a question, no view opens on its answer.

The product only obeys declarations. These checks look for what a view has forgotten to declare.
"""

import re
from dataclasses import fields
from functools import cache

import numpy as np
import pytest

import mlviz
from mlviz.player.marks import Each, Field, Line, Points, Table, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.player.veil import veiled
from mlviz.scenes import TITLES, topic_named
from mlviz.words import Spoiler

LINKS = [f"{page}?view={view}" for page in TITLES for view in topic_named(page).views]
LINKS += ["perceptron?dataset=xor", "gradient-descent?alpha=0.3&steps=40"]
VERDICT = re.compile(
    r"converge[ds]|diverge[ds]|overshoots|no margin|no optimum|separable|halt(s|ed)|least possible"
    r"|high (bias|variance)|(over|under)fit",
    re.IGNORECASE,
)
# What looks like an outcome, but belongs to the question.
GIVEN = {
    "logistic-regression?view=formula": {  # the slopes at the start, and the line of zero slope
        "panel 1: Boxes at the least-squares θ",
        "panel 1: Text alert",
        "panel 1: Line at a minimum",
    },
    "svm?view=hinge": {"panel 2: Line hinge loss"},
    "svm?view=dual": {"panel 3: Line optimum"},  # the condition that any optimum meets
    "precision-recall?view=threshold": {"panel 3: Boxes alert"},
    "linear-regression?view=scaling": {"1.43"},  # the condition number
    "bias-variance?view=refits": {"panel 1: Line true function", "panel 3: Line true function"},
    "bias-variance?view=learning": {"panel 2: Line baseline (noise)"},
    "bias-variance?view=degree": {"panel 2: Line baseline (noise)"},
    "bias-variance?view=penalty": {"panel 2: Line baseline (noise)"},
    "bias-variance?view=remedies": {"panel 3: Line baseline (noise)"},
    "kernels?view=gram": {"panel 2: Boxes alert"},  # the region below 0
}
DECIMAL = re.compile(r"\d+\.\d+")


def at(value, frame):
    return value.frames[frame] if isinstance(value, Each) else value


def stands_still(mark):
    return not any(isinstance(getattr(mark, field.name), Each) for field in fields(mark))


def words_at(scene, frame):
    """All that can be read in a frame."""
    texts = [scene.title, scene.lead, scene.captions[frame], scene.timeline.labels[frame]]
    for panel in scene.panels:
        texts += [at(panel.title, frame), at(panel.note, frame)]
        for mark in panel.marks:
            if at(mark.shown, frame):
                for name in ("label", "text", "lines", "cells"):
                    written = at(getattr(mark, name, ""), frame)
                    for row in [written] if isinstance(written, str) else written:
                        texts += [row] if isinstance(row, str) else list(row)
    return [str(text) for text in texts if text]


def leaked_words(scene, shown):
    """Verdicts, the length of the run, and figures of the result that are there from the start."""
    words = words_at(shown, 0)
    yield from (text for text in words if VERDICT.search(text))
    last = scene.timeline.values[-1]
    if scene.timeline.name in ("step", "update", "epoch") and last > 1:
        yield from re.findall(rf".* of {last:,g}\b", shown.timeline.labels[0])
    outcomes = [
        value
        for name, value in scene.result.items()
        if isinstance(value, float) and f"={value:g}" not in scene.link and "start" not in name
    ]
    for text in words:
        for figure in DECIMAL.findall(text):
            rounding = 0.5 * 10 ** -len(figure.partition(".")[2])
            is_precise = len(figure.replace(".", "").strip("0")) >= 3
            if is_precise and any(
                abs(abs(value) - float(figure)) <= rounding for value in outcomes
            ):
                yield text


def leaked_marks(scene, shown):
    """Optima, finished curves and final regions that stand still while the run plays."""
    places = np.asarray(scene.timeline.values, float)
    for number, panel in enumerate(shown.panels, 1):
        for mark in filter(stands_still, panel.marks):
            if not mark.shown:
                continue
            name = f"panel {number}: {type(mark).__name__} {mark.label or mark.color}"
            x = np.asarray(getattr(mark, "x", ()), float).ravel()
            if (
                (mark.color in ("best", "alert") and x.size)
                or (isinstance(mark, Field) and mark.scale == "regions")
                or (isinstance(mark, Line) and len(x) > 2 and np.array_equal(x, places))
            ):
                yield name


def foretold(link, scene, shown):
    """Words of the first frame that would be different if the run were cut short."""
    if scene.timeline.name != "step" or "&steps=" not in scene.link or len(scene.captions) < 4:
        return set()
    short = mlviz.run(re.sub(r"&steps=\d+", "", link) + "&steps=2")
    return set(words_at(shown, 0)) - set(words_at(veiled(short), 0))


@cache
def scene_of(link):
    return mlviz.run(link)


@pytest.mark.parametrize("link", LINKS)
def test_no_view_opens_on_its_answer(link):
    scene = scene_of(link)
    shown = veiled(scene)
    assert not (shown.notice or shown.notices or shown.leads or shown.workings)
    if len(scene.captions) > 1:
        leaks = {*leaked_words(scene, shown), *leaked_marks(scene, shown)}
        leaks |= foretold(link, scene, shown)
        assert leaks - GIVEN.get(link, set()) == set()


def test_the_checks_find_what_is_not_veiled():
    scene = scene_of("gradient-descent?alpha=0.3&steps=40")
    assert any("of 40" in text for text in leaked_words(scene, scene))
    assert any("minimum" in name for name in leaked_marks(scene, scene))


def test_only_what_is_declared_is_hidden():
    data = Points([1], [1], rows=[0])
    optimum = Points([2], [2], color="best")
    table = Table(Each([[["J", Spoiler("0.5", "?")]]] * 2))
    panels = [
        Panel("Area: 0.9", [optimum, Text(0, 0, "a", spoiler=True), table], note=Spoiler("No")),
        Panel(Spoiler("Area: 0.9", "Area"), [data, optimum], y=Axis(spoiler=True), spoiler=True),
    ]
    timeline = Timeline("step", [0, 1], [Spoiler("0 of 1", "0"), Spoiler("1 of 1", "1")])
    shown = veiled(Scene(panels, "01", timeline, ["Start.", Spoiler("End.")], lead="Look."))
    assert words_at(shown, 1) == ["1", "Area: 0.9", "J", "?", "Area"]
    assert [len(panel.marks) for panel in shown.panels] == [2, 1]
    assert shown.panels[1].marks == [data] and shown.panels[1].y.ticks == ()
