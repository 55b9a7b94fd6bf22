"""The split made visible: the same examples dealt after a shuffle, and in the order they came."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data import split
from mlviz.data.dataset import Dataset
from mlviz.learn import validation
from mlviz.learn.run import Array
from mlviz.learn.validation import TRAIN, VALIDATION
from mlviz.models.contract import Fit
from mlviz.models.diagnosis.study import Split, Study
from mlviz.models.frames import Frames, of_fits
from mlviz.player.marks import CLASS_COLORS, Each, Mark, Segments, Text
from mlviz.player.scene import Axis, Notice, Panel, Scene, Timeline
from mlviz.scenes.bias_variance import report
from mlviz.scenes.bias_variance.panels import picture_of, plane_of, sample_note, taking_all_features
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import study_of
from mlviz.scenes.drawing.scene import scene_of
from mlviz.words import later, say, say_count, sentences

# Each of these has an entry for the training, the validation and the test set.
PARTS = (later("training"), later("validation"), later("test"))
SETS = (later("the training set"), later("the validation set"), later("the test set"))
ERRORS = ("train_error", "validation_error", "test_error")
COMPARISONS = (
    later("The training error is {left} on the left, and {right} on the right."),
    later("The validation error is {left} on the left, and {right} on the right."),
    later("The test error is {left} on the left, and {right} on the right."),
)
FRAME_COUNTS = (16, 8, 8)
LANES = np.array([2, 1, 0])

WAITING_LANE = 3
MOST_TICKS = 300


@dataclass(frozen=True)
class Deal:
    """One way of splitting the data, and the fit that it leads to."""

    study: Study
    dealt_in: Array  # for each example, the frame in which it is dealt
    fit: Fit[Any]
    errors: list[float]  # on each set that has examples

    @staticmethod
    def of(study: Study, keys: Array) -> "Deal":
        """Find the order in which the examples are dealt, then fit the model and measure it."""
        dealt_in = np.zeros(study.data.m, dtype=int)
        first = 1
        queues = validation.queues(study.split.parts, keys)
        for queue, count in zip(queues, FRAME_COUNTS, strict=False):
            dealt_in[queue] = first + np.arange(len(queue)) * count // len(queue)
            first += count
        fit = study.fit()
        errors = [fit.error(part) for part in (study.train, study.validation, study.test) if part.m]
        return Deal(study, dealt_in, fit, errors)


def splitting(s: Settings, data: Dataset) -> Scene:
    """Show the three sets being dealt, with a shuffle on the left and none on the right."""
    if s.sort:
        key = data.y if data.classes else data.X[:, 0]
        data = data.take(np.argsort(key, kind="stable"))
    study = study_of(s, data)
    shuffled = Deal.of(study, split.random_keys(study.data, s.seed))
    unshuffled = Deal.of(_unshuffled(s, study), np.arange(study.data.m))

    ends = np.cumsum(FRAME_COUNTS[: len(shuffled.errors)])  # the last frame of each set
    places = np.arange(ends[-1] + 1)
    parts = np.searchsorted(ends, places).tolist()  # the set that each frame is dealing
    captions = [_dealing(study, part) for part in parts]
    for part, end in enumerate(ends):
        captions[end] = say(
            COMPARISONS[part],
            left=report.written(study, shuffled.errors[part]),
            right=report.written(study, unshuffled.errors[part]),
        )

    result = report.result_of(study, shuffled.fit)
    for part, name in enumerate(ERRORS[: len(ends)]):
        result[name] = shuffled.errors[part]
        result[f"unshuffled_{name}"] = unshuffled.errors[part]

    order = say("example, in the order given")
    if s.sort:
        order = say(
            "example, sorted by {name}", name=data.target if data.classes else data.features[0]
        )
    frames = of_fits([shuffled.fit] * len(places), "frame", places, study.in_use)
    unshuffled_picture = _picture(say("Not shuffled"), unshuffled, frames, ends[TRAIN])
    panels = [
        _picture(_shuffled_title(study.data), shuffled, frames, ends[TRAIN]),
        replace(unshuffled_picture, row_at=None, place_of=None),  # predictions are the left's
        _lanes_panel(shuffled, frames.places, ends, order),
        _lanes_panel(unshuffled, frames.places, ends, order),
    ]

    def timeline(some: Frames) -> Timeline:
        labels = [say(SETS[parts[place]]) for place in some.places]
        return Timeline("frame", some.places.tolist(), labels)

    scene = scene_of(
        study.on_all_features(frames),
        panels,
        "01/01/23",
        captions=[captions[place] for place in frames.places],
        with_scores=False,
        result=result,
        notice=lambda _: _one_class_notice(unshuffled.study.train),
        timeline=timeline,
    )
    history = {
        "row": study.data.rows,
        "shuffled": np.take(PARTS, study.split.parts),
        "unshuffled": np.take(PARTS, unshuffled.study.split.parts),
    }
    return replace(scene, history=history)


def _unshuffled(s: Settings, study: Study) -> Study:
    """Cut the examples into three sets in the order in which they stand."""
    data = study.data
    if data.parts_given or data.test is not None:
        parts = np.sort(study.split.parts)
    else:
        shares = [s.holdout / 2, s.holdout / 2]
        parts = validation.split(np.zeros(data.m), np.arange(data.m), shares)
    return replace(study, split=Split.into(data, parts, s.seed))


def _shuffled_title(data: Dataset) -> str:
    if data.parts_given:
        return say("Your own split")
    return say("Shuffled and stratified") if data.classes else say("Shuffled")


def _picture(title: str, deal: Deal, frames: Frames, trained_in: int) -> Panel:
    """Draw the examples as they are dealt, and the fit once the training set is whole."""
    study = deal.study
    plane = plane_of(study.train, study.validation, study.test)
    frame_of = dict(zip(study.data.rows.tolist(), deal.dealt_in.tolist(), strict=True))
    dealt_in = [frame_of[row] for row in plane.data.rows.tolist()]
    opacity = Each(np.where(frames.places[:, None] >= dealt_in, 1, 0.12))
    total = study.train.m + study.validation.m + study.test.m
    note = sentences(report.in_reserve(study), sample_note(plane.data.m, total))

    picture = picture_of(replace(frames, fits=[deal.fit] * len(frames)), plane)
    shown = Each(frames.places >= trained_in)
    model = [replace(mark, shown=shown, label="") for mark in picture.model_marks()]
    panel = picture.panel(title, note=note, model=model, opacity=opacity)
    marks = [
        replace(mark, label=say("validation or test")) if mark.label == say("validation") else mark
        for mark in panel.marks
    ]
    panel = replace(panel, marks=marks, editable=panel.editable and study.data.test is None)
    return taking_all_features(panel, study)


def _lanes_panel(deal: Deal, places: Array, ends: Array, order: str) -> Panel:
    """Draw a tick for each example, which drops from the file into the lane of its set."""
    study = deal.study
    m = study.data.m
    drawn = np.unique(np.linspace(0, m - 1, MOST_TICKS).astype(int))
    is_dealt = places[:, None] >= deal.dealt_in[drawn]
    lanes = np.where(is_dealt, LANES[study.split.parts[drawn]], WAITING_LANE)
    width = max(1, 220 / len(drawn))
    ticks = Segments(drawn + 1, Each(lanes - 0.38), drawn + 1, Each(lanes + 0.38), width=width)
    if study.data.classes:
        ticks = replace(ticks, color=CLASS_COLORS, group=study.data.y[drawn])
    else:
        ticks = replace(ticks, color=("ink", "heldout"), group=Each(lanes < LANES[TRAIN]))

    marks: list[Mark] = [ticks]
    for part, error in enumerate(deal.errors):
        text = say("error {error}", error=report.written(study, error))
        shown = Each(places >= ends[part])
        marks.append(Text(1.03 * m + 0.5, LANES[part], text, align="left", bold=True, shown=shown))
    names = [(float(lane), say(name)) for lane, name in zip(LANES, PARTS, strict=True)]
    x = Axis(order, (-0.02 * m, 1.4 * m + 1), ticks=[(1.0, "1"), (float(m), f"{m:,}")])
    y = Axis("", (-0.6, 3.6), ticks=[(WAITING_LANE, say("not yet used")), *names])
    return Panel("", marks, x, y, note=sample_note(len(drawn), m))


def _dealing(study: Study, part: int) -> str:
    count = int((study.split.parts == part).sum())
    if part == TRAIN:
        return say_count(
            "The training set, of {n:,} example, is used to fit θ.",
            "The training set, of {n:,} examples, is used to fit θ.",
            count,
        )
    if part == VALIDATION:
        return say_count(
            "The validation set, of {n:,} example, is used to choose the hyperparameters.",
            "The validation set, of {n:,} examples, is used to choose the hyperparameters.",
            count,
        )
    return say_count(
        "The test set, of {n:,} example, is used once, to estimate the generalisation error.",
        "The test set, of {n:,} examples, is used once, to estimate the generalisation error.",
        count,
    )


def _one_class_notice(train: Dataset) -> Notice | None:
    if not train.classes or train.y.min() < train.y.max():
        return None
    text = say(
        "Without shuffling, every training example is “{name}”, and so is every prediction.",
        name=train.classes[train.y[0]],
    )
    return Notice(text, alert=False)
