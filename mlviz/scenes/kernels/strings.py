"""The string kernel: an SVM on shared substrings, tried on one string after another."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.strings import read_lines
from mlviz.learn import kernels
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import Frames, of_fits
from mlviz.models.svm import LAST, SVM
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Boxes, Each, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Changes, Notice, Panel, Scene, Timeline
from mlviz.scenes.drawing.captions import score_sentences
from mlviz.scenes.drawing.charts import axis_for
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.svm_report import margin_results
from mlviz.scenes.kernels import sequences
from mlviz.scenes.kernels.settings import Settings, is_on_strings
from mlviz.settings.kernels import BUDGET
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num

MOST_TRIED = 24  # frames
MOST_LETTERS = 44  # drawn of each string
NEIGHBOURS = 2  # shown of each class
MOST_WEIGHTS = 7


def suit_k(s: Settings, _: Dataset) -> Changes:
    """Shorten the substrings until the user's strings have some."""
    if not s.lines.strip() or not is_on_strings(s):
        return {}
    texts = read_lines(s.lines)[1]
    longest = max(map(len, texts))
    return {"k": longest} if longest < s.k else {}


def strings(s: Settings, _: Dataset) -> Scene:
    """Train an SVM with the string kernel, and try it on one string in each frame."""
    texts, data = sequences.load(s)
    fit = training.fit(SVM(c=s.c, budget=BUDGET), data.train)
    weights = fit.learned.thetas(LAST)[0, 1:]
    tried = data.heldout if data.held.any() else data
    scores = fit.scores(tried.X).round(9)

    first = tried.take(slice(MOST_TRIED))
    frames = of_fits([fit] * first.m, "string", np.arange(1, first.m + 1), data)
    indices = frames.places - 1
    panels = [
        _letters_panel(s.k, texts, fit.train, first.take(indices)),
        _scores_panel(first, scores[: first.m], indices, tried.m),
        _weights_panel(weights, data),
    ]
    captions = [_caption(scores[i], first.y[i], data) for i in indices.tolist()]
    captions[-1] = sentences(captions[-1], Spoiler(score_sentences(frames)[-1]))

    notice = notice_of(fit)
    if notice is None and data.notes:
        notice = Notice(sentences(*data.notes), alert=False)
    scene = scene_of(
        frames,
        panels,
        "00000/11122",
        captions=captions,
        with_scores=False,
        result=margin_results(fit)
        | {"weights": dict(zip(data.features, weights.tolist(), strict=True))},
        notice=lambda _: notice,
        timeline=_timeline,
    )
    history = {"string": np.arange(1, tried.m + 1), "label": tried.y, "score": scores}
    return replace(scene, history=history)


def _timeline(frames: Frames) -> Timeline:
    numbers = frames.places.tolist()
    labels = [say("string {n} of {last}", n=n, last=numbers[-1]) for n in numbers]
    return Timeline("string", numbers, labels)


def _caption(score: float, label: int, data: Dataset) -> str:
    prediction = int(score >= 0)
    values = {"score": num(score, 3), "name": data.classes[prediction][:16]}
    if prediction == label:
        return say("f = {score}, so the SVM predicts {name}, which is correct.", **values)
    return say("f = {score}, so the SVM predicts {name}, which is a mistake.", **values)


def shared_letters(text: str, other: str, k: int) -> Array:
    """Mark the drawn letters that lie in a substring of length k that the other has too."""
    is_shared = np.zeros(MOST_LETTERS, dtype=bool)
    for start, word in enumerate(kernels.substrings(text[: MOST_LETTERS + k], k)):
        if word in other:
            is_shared[start : start + k] = True
    return is_shared


def _most_similar(K: Array, train: Dataset) -> Array:
    """For each row of K, pick the most similar training strings of each class, positive first."""
    columns = []
    for label in (1, 0):
        members = np.flatnonzero(train.y == label)
        best_first = np.argsort(-K[:, members], kind="stable")
        columns.append(members[best_first[:, :NEIGHBOURS]])
    return np.hstack(columns)


def _letters_panel(k: int, texts: list[str], train: Dataset, tried: Dataset) -> Panel:
    """Draw each frame's string on top, and under it the most similar training strings."""
    K = kernels.linear(tried.X, train.X)
    nearest = _most_similar(K, train)
    labels = np.column_stack([tried.y, train.y[nearest]])
    longest = max(map(len, texts))
    width = min(longest, MOST_LETTERS)

    letters = []
    shades = []
    similarities = []
    for frame, near in enumerate(nearest):
        text = texts[tried.rows[frame]]
        others = [texts[row] for row in train.rows[near]]
        letters.append(list("".join(each[:width].ljust(width) for each in (text, *others))))
        in_text = 1.5 * np.mean([shared_letters(text, other, k) for other in others], axis=0)
        in_others = [shared_letters(other, text, k) for other in others]
        shades.append(0.35 * np.array([in_text, *in_others])[:, :width].ravel())
        part = say("validation") if tried.held[frame] else say("training")
        similarities.append([part, *(f"K = {num(value)}" for value in K[frame, near])])

    rows = np.append(0, -1.4 - np.arange(nearest.shape[1]))
    x = np.tile(np.arange(width), len(rows))
    y = rows.repeat(width)
    margin = 0.16 * max(width, 16)
    opacity = Each(np.array(shades))
    marks: list[Mark] = [
        Boxes(x - 0.5, y - 0.42, x + 0.5, y + 0.42, color="model", opacity=opacity, hover=None),
        Segments(-margin, -0.7, width + margin, -0.7, color="muted", hover=None),
        Text(x, y, Each(letters), size=1.6 if width <= 26 else 1.25, bold=True),
        Text(
            -margin,
            rows,
            Each(np.take(train.classes, labels).tolist()),
            align="left",
            color=CLASS_COLORS,
            group=Each(labels),
            bold=True,
            room=margin - 0.6,
            size=1.3,
        ),
        Text(width, rows, Each(similarities), align="left", size=1.3),
    ]
    note = say("On top is the string being tried. Below are the most similar of each class.")
    if longest > width:
        note = sentences(note, say("Only the first {most} letters are drawn.", most=width))
    title = say("Shared substrings of length {k}", k=k)
    x_axis = Axis("", (-margin, width + margin))
    y_axis = Axis("", (rows[-1] - 0.6, 0.6))
    return Panel(title, marks, x_axis, y_axis, axes=False, note=note)


def _scores_panel(tried: Dataset, scores: Array, indices: Array, total: int) -> Panel:
    """Draw the scores of the strings so far, with a ring round the latest."""
    numbers = np.arange(1, tried.m + 1)
    latest = numbers[indices]
    marks = [
        Segments(0, 0, tried.m + 1, 0, hover=None),
        Points(
            numbers,
            scores,
            color=CLASS_COLORS,
            shape=CLASS_SHAPES,
            group=tried.y,
            label=tuple(name[:16] for name in tried.classes),
            size=Each(np.where(numbers <= latest[:, None], 11, 0)),
        ),
        Points(
            Each(latest), Each(scores[indices]), color="model", hollow=True, size=24, hover=None
        ),
    ]
    label = say("validation string") if tried.held.any() else say("training string")
    x = Axis(label, (0.3, tried.m + 0.7), ticks=[(n, str(n)) for n in numbers[::3]])
    note = ""
    if total > tried.m:
        note = say("The first {some} of {total:,}.", some=tried.m, total=total)
    return Panel(say("Scores"), marks, x, axis_for("f", scores, [-1, 1]), note=note)


def _weights_panel(weights: Array, data: Dataset) -> Panel:
    largest = np.argsort(-np.abs(weights), kind="stable")[:MOST_WEIGHTS]
    lengths = weights[largest]
    rows = -np.arange(len(largest))
    signs = (lengths > 0).astype(int)
    bars = Boxes(0, rows - 0.36, lengths, rows + 0.36, color=CLASS_COLORS, group=signs)
    names = [(float(row), data.features[j]) for row, j in zip(rows, largest, strict=True)]
    x = axis_for(say("weight"), lengths, zero=True)
    y = Axis("", (rows[-1] - 0.6, 0.6), ticks=names, spoiler=True)
    return Panel(say("Largest weights"), [bars], x, y, spoiler=True)
