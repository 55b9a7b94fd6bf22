"""The split made visible: the same rows dealt after a shuffle, and in the order they came."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data import split
from mlviz.data.dataset import Dataset
from mlviz.learn import validation
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.player.marks import CLASS_COLORS, Each, Mark, Segments, Text
from mlviz.player.scene import Axis, Notice, Panel, Scene, Timeline
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.panels import fit_panel, plane_of, sample_note
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.words import later, say, say_count, sentences

PARTS = (later("training"), later("validation"), later("test"))
STAGES = (later("the training rows"), later("the validation rows"), later("the test rows"))
COMPARED = (
    later("The training error is {left} on the left, and {right} on the right."),
    later("The validation error is {left} on the left, and {right} on the right."),
    later("The test error is {left} on the left, and {right} on the right."),
)
FRAMES_A_PART = (16, 8, 8)
MOST_TICKS = 300


@dataclass(frozen=True)
class Deal:
    """One way of splitting. `frames` is the frame in which each row of `whole` is dealt."""

    study: Study
    frames: Array
    fit: Fit[Any]
    errors: list[float]

    @staticmethod
    def of(s: Settings, study: Study, lots: Array) -> "Deal":
        frames, first = np.zeros(study.whole.m, dtype=int), 1
        for queue, length in zip(validation.queues(study.parts, lots), FRAMES_A_PART, strict=False):
            frames[queue] = first + np.arange(len(queue)) * length // len(queue)
            first += length
        fit = fits.single(s, study)
        parts = (study.train, study.validation, study.test)
        return Deal(study, frames, fit, [fit.error(part) for part in parts if part.m])


def splitting(s: Settings, data: Dataset) -> Scene:
    if s.sort:
        data = data.take(np.argsort(data.y if data.classes else data.X[:, 0], kind="stable"))
    study = Study.of(s, data)
    whole, order = study.whole, np.arange(study.whole.m)
    given = whole.parts_given or whole.test is not None
    in_order = validation.split(np.zeros(whole.m), order, [s.holdout / 2] * 2)
    if given:
        in_order = np.sort(study.parts)
    deals = [
        Deal.of(s, study, split.lots(whole, s.seed)),
        Deal.of(s, Study.dealt(s, whole, in_order), order),
    ]
    ends = np.cumsum(FRAMES_A_PART[: len(deals[0].errors)])
    frames = np.arange(ends[-1] + 1)
    stages = np.searchsorted(ends, frames).tolist()
    shuffled = say("Shuffled, class by class") if data.classes else say("Shuffled")
    titles = say("Your own parts") if whole.parts_given else shuffled, say("Not shuffled")
    by = data.target if data.classes else data.features[0]
    axis = say("row, sorted by {name}", name=by) if s.sort else say("row, in the order given")
    panels = [
        *(
            _picture(title, deal, frames, ends[0])
            for title, deal in zip(titles, deals, strict=True)
        ),
        *(_lanes(deal, frames, ends, axis) for deal in deals),
    ]
    numbers = {
        f"{way}{part}_error": error
        for way, deal in zip(("", "unshuffled_"), deals, strict=True)
        for part, error in zip(("train", *PARTS[1:]), deal.errors, strict=False)
    }
    names = np.array(PARTS)
    return Scene(
        panels,
        "01/01/23",
        Timeline("frame", frames.tolist(), [say(STAGES[stage]) for stage in stages]),
        [_caption(deals, stage, f == ends[stage]) for f, stage in enumerate(stages)],
        result=fits.result_of(study, deals[0].fit) | numbers,
        history={"row": whole.rows, "shuffled": names[study.parts], "unshuffled": names[in_order]},
        notice=_notice(deals[1].study),
        fit=fits.on_all_features(study, deals[0].fit),
    )


def _picture(title: str, deal: Deal, frames: Array, trained: int) -> Panel:
    study = deal.study
    parts = (study.train, study.validation, study.test)
    plane = plane_of(*parts)
    by_name = np.argsort(study.whole.rows)
    dealt = deal.frames[by_name[np.searchsorted(study.whole.rows, plane.data.rows, sorter=by_name)]]
    seen = Each(np.where(frames[:, None] >= dealt, 1, 0.12))
    note = sentences(study.reserves, sample_note(plane, sum(part.m for part in parts)))
    shown = Each(frames >= trained)
    panel = fit_panel(title, study, [deal.fit], plane, seen, note, shown, say("held out"))
    return replace(panel, editable=panel.editable and study.whole.test is None)


def _lanes(deal: Deal, frames: Array, ends: Array, axis: str) -> Panel:
    """A tick for each row, which drops from the file into the lane of its part."""
    study, m = deal.study, deal.study.whole.m
    drawn = np.unique(np.linspace(0, m - 1, MOST_TICKS).astype(int))
    lane = np.where(frames[:, None] >= deal.frames[drawn], 2 - study.parts[drawn], 3)
    ticks = Segments(
        drawn + 1, Each(lane - 0.38), drawn + 1, Each(lane + 0.38), width=max(1, 220 / len(drawn))
    )
    if study.whole.classes:
        ticks = replace(ticks, color=CLASS_COLORS, group=study.whole.y[drawn])
    else:
        ticks = replace(ticks, color=("ink", "heldout"), group=Each(lane < 2))
    marks: list[Mark] = [ticks]
    for part, error in enumerate(deal.errors):
        text, shown = say("error {error}", error=study.written(error)), Each(frames >= ends[part])
        marks.append(Text(1.03 * m + 0.5, 2 - part, text, align="left", bold=True, shown=shown))
    lanes = [(2.0 - part, say(name)) for part, name in enumerate(PARTS)]
    x = Axis(axis, (-0.02 * m, 1.4 * m + 1), ticks=[(1.0, "1"), (float(m), f"{m:,}")])
    y = Axis("", (-0.6, 3.6), ticks=[(3.0, say("not dealt")), *lanes])
    return Panel(
        "",
        marks,
        x,
        y,
        note=say("{some} of {all:,} rows are drawn.", some=len(drawn), all=m) * (len(drawn) < m),
    )


def _caption(deals: list[Deal], stage: int, complete: bool) -> str:
    if complete:
        left, right = (deal.study.written(deal.errors[stage]) for deal in deals)
        return say(COMPARED[stage], left=left, right=right)
    n = int((deals[0].study.parts == stage).sum())
    return (
        say_count(
            "Dealing {n:,} training row, to fit θ.", "Dealing {n:,} training rows, to fit θ.", n
        ),
        say_count(
            "Dealing {n:,} validation row, to choose the degree and λ.",
            "Dealing {n:,} validation rows, to choose the degree and λ.",
            n,
        ),
        say_count(
            "Dealing {n:,} test row, for one last, unbiased measurement.",
            "Dealing {n:,} test rows, for one last, unbiased measurement.",
            n,
        ),
    )[stage]


def _notice(study: Study) -> Notice | None:
    present = np.unique(study.train.y)
    if study.train.classes and len(present) == 1:
        name = study.train.classes[present[0]]
        text = say(
            "Without shuffling, every training row is “{name}”, and so is every prediction.",
            name=name,
        )
        return Notice(text, alert=False)
    return None
