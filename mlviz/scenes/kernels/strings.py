"""The string kernel: an SVM on shared substrings, tried on one string after another."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import kernels
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.svm import LAST, SVM
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Boxes, Each, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Changes, Notice, Panel, Scene, Timeline
from mlviz.scenes.drawing import svm_report
from mlviz.scenes.drawing.charts import axis_for
from mlviz.scenes.kernels import sequences
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.kernels import BUDGET
from mlviz.words import say, sentences
from mlviz.words.numbers import num, percent

MOST_TRIED = 24  # frames
MOST_LETTERS = 44  # drawn of each string
NEIGHBOURS = 2  # shown of each class


def strings(s: Settings, _: Dataset) -> Scene:
    texts, data = sequences.load(s)
    train, tried = data.train, data.heldout if data.held.any() else data
    fit = training.fit(SVM(c=s.c, budget=BUDGET), train)
    w, scores = fit.learned.thetas(LAST)[0, 1:], fit.scores(tried.X).round(9)
    result, shown = svm_report.result_of(fit, data), tried.take(slice(MOST_TRIED))
    verdicts = [_verdict(score, label, data) for score, label in zip(scores, shown.y, strict=False)]
    trained = say("Of the training strings, {share} are right.", share=percent(result["accuracy"]))
    overall = svm_report.held_out(result.get("heldout_accuracy")) or trained
    verdicts[-1] = sentences(verdicts[-1], overall)
    numbers, held = range(1, shown.m + 1), bool(data.held.any())
    labels = [say("string {n} of {last}", n=n, last=shown.m) for n in numbers]
    return Scene(
        [
            _letters_panel(s.k, texts, train, shown, say("held out") if held else say("training")),
            _scores_panel(scores[: shown.m], shown, held, tried.m),
            _weights_panel(w, data),
        ],
        "00000/11122",
        Timeline("string", list(numbers), labels),
        verdicts,
        result=result | {"weights": dict(zip(data.features, w.tolist(), strict=True))},
        history={"string": np.arange(1, tried.m + 1), "label": tried.y, "score": scores},
        notice=svm_report.notice_of(fit, can_scale=False)
        or (Notice(sentences(*data.notes), alert=False) if data.notes else None),
        fit=fit,
    )


def suit_k(s: Settings, _: Dataset) -> Changes:
    """Substrings short enough for the typed strings to have some."""
    if not s.lines.strip() or not (s.view == "strings" or s.kernel == "string"):
        return {}
    longest = max(map(len, sequences.typed(s.lines)[1]))
    return {"k": longest} if longest < s.k else {}


def _verdict(score: float, label: int, data: Dataset) -> str:
    said = {"score": num(score, 3), "name": data.classes[int(score >= 0)][:16]}
    if (score >= 0) == label:
        return say("f = {score}, so the SVM says {name}: right.", **said)
    return say("f = {score}, so the SVM says {name}: wrong.", **said)


def shared_letters(text: str, other: str, k: int) -> Array:
    """Which of the drawn letters lie in a substring of length k that the other has too."""
    lit = np.zeros(MOST_LETTERS, dtype=bool)
    for start, word in enumerate(kernels.substrings(text[: MOST_LETTERS + k], k)):
        if word in other:
            lit[start : start + k] = True
    return lit


def _letters_panel(k: int, texts: list[str], train: Dataset, shown: Dataset, kind: str) -> Panel:
    """Each frame's string on top, and under it the most similar training strings of each class."""
    K = kernels.linear(shown.X, train.X)
    groups = [np.flatnonzero(train.y == label) for label in (1, 0)]
    nearest = np.hstack([g[np.argsort(-K[:, g], kind="stable")[:, :NEIGHBOURS]] for g in groups])
    longest = max(map(len, texts))
    width, depth = min(longest, MOST_LETTERS), 1 + nearest.shape[1]
    letters, lit, names, values = [], [], [], []
    for frame, near in enumerate(nearest):
        top, others = texts[shown.rows[frame]], [texts[row] for row in train.rows[near]]
        letters.append(list("".join(text[:width].ljust(width) for text in (top, *others))))
        in_top = np.mean([shared_letters(top, other, k) for other in others], axis=0)
        lit.append([1.5 * in_top, *(shared_letters(other, top, k) for other in others)])
        names.append([train.classes[label] for label in (shown.y[frame], *train.y[near])])
        values.append([kind, *(f"K = {num(value)}" for value in K[frame, near])])
    rows = -np.arange(depth) - 0.4 * (np.arange(depth) > 0)
    x, y, side = np.tile(np.arange(width), depth), rows.repeat(width), 0.16 * max(width, 16)
    labels = np.column_stack([shown.y, train.y[nearest]])
    marks: list[Mark] = [
        Boxes(
            *(x - 0.5, y - 0.42, x + 0.5, y + 0.42),
            color="model",
            opacity=Each(0.35 * np.array(lit)[..., :width].reshape(shown.m, -1)),
            hover=None,
        ),
        Segments(-side, -0.7, width + side, -0.7, color="muted", hover=None),
        Text(x, y, Each(letters), size=1.6 if width <= 26 else 1.25, bold=True),
        Text(
            -side,
            rows,
            Each(names),
            align="left",
            color=CLASS_COLORS,
            group=Each(labels),
            bold=True,
            room=side - 0.6,
            size=1.3,
        ),
        Text(width, rows, Each(values), align="left", size=1.3),
    ]
    note = sentences(
        say("On top is the string being tried. Below are the most similar of each class."),
        say("Only the first {most} letters are drawn.", most=width) * (longest > width),
    )
    x_axis, y_axis = Axis("", (-side, width + side)), Axis("", (rows[-1] - 0.6, 0.6))
    title = say("Shared substrings of length {k}", k=k)
    return Panel(title, marks, x_axis, y_axis, axes=False, note=note)


def _scores_panel(scores: Array, shown: Dataset, held: bool, total: int) -> Panel:
    numbers = np.arange(1, shown.m + 1)
    marks = [
        Segments(0, 0, shown.m + 1, 0, hover=None),
        Points(
            numbers,
            scores,
            color=CLASS_COLORS,
            shape=CLASS_SHAPES,
            group=shown.y,
            label=tuple(name[:16] for name in shown.classes),
            size=Each(11 * np.tri(shown.m, dtype=int)),
        ),
        Points(Each(numbers), Each(scores), color="model", hollow=True, size=24, hover=None),
    ]
    kind = say("held-out string") if held else say("training string")
    x = Axis(kind, (0.3, shown.m + 0.7), ticks=[(n, str(n)) for n in numbers[::3]])
    note = say("The first {some} of {total:,}.", some=shown.m, total=total) * (total > shown.m)
    return Panel(say("Scores"), marks, x, axis_for("f", scores, [-1, 1]), note=note)


def _weights_panel(w: Array, data: Dataset) -> Panel:
    heaviest = np.argsort(-abs(w), kind="stable")[:7]
    rows, weights = -np.arange(len(heaviest)), w[heaviest]
    bars = Boxes(0, rows - 0.36, weights, rows + 0.36, color=CLASS_COLORS, group=(weights > 0) * 1)
    names = [(float(row), data.features[j]) for row, j in zip(rows, heaviest, strict=True)]
    y = Axis("", (rows[-1] - 0.6, 0.6), ticks=names)
    return Panel(
        say("Heaviest substrings"), [bars], axis_for(say("weight in w"), weights, zero=True), y
    )
