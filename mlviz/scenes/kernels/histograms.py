"""Kernels on histograms: what each bin adds, and an SVM trained with each."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError, refuse_over
from mlviz.learn import kernels
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.svm import ON_HISTOGRAMS, SVM
from mlviz.player.marks import CLASS_COLORS, Boxes, Each, Field, Mark, Points, Table
from mlviz.player.scene import Axis, Changes, Panel, Scene, Timeline
from mlviz.scenes.drawing import svm_report
from mlviz.scenes.kernels.features import through
from mlviz.scenes.kernels.settings import IMAGES, SIMILARITIES, Settings
from mlviz.settings.kernels import BUDGET, C_LIMITS
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num, percent
from mlviz.words.sums import worked

MOST_BINS = 128
SIDE = 8  # of a digit's image
SHIFTED = later("No bin can be negative, so features that are have been raised to start at 0.")


def floor_of(X: Array) -> Array:
    """What to take from each feature, so that none is negative."""
    return np.asarray(np.minimum(X.min(axis=0), 0))


def of_images(pixels: Array, bins: str) -> Array:
    """Each image as a histogram that sums to 1."""
    if bins == "ink":
        images = pixels.reshape(-1, SIDE, SIDE)
        counts = np.hstack([images.sum(axis=2), images.sum(axis=1)])
    else:
        counts = (pixels[..., None] == np.arange(1, 17)).sum(axis=1)
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def _bin_names(bins: str) -> tuple[str, ...]:
    if bins == "grey":
        return tuple(say("grey {n}", n=level) for level in range(1, 17))
    lines = range(1, SIDE + 1)
    return (*(say("row {n}", n=n) for n in lines), *(say("column {n}", n=n) for n in lines))


def histograms(s: Settings, source: Dataset) -> Scene:
    pictured, floor = _pictured(s, source), floor_of(source.train.X)

    def phi(X: Array) -> Array:
        return of_images(X, s.bins) if pictured else np.maximum(X - floor, 0)

    features = _bin_names(s.bins) if pictured else source.features
    data = replace(source, X=phi(source.X), features=features)
    refuse_over(
        data.n,
        MOST_BINS,
        later("Too large: {n} bins, and the limit is {most}."),
        say("Choose fewer features."),
    )
    if max(s.first, s.second) > data.m:
        message = say("first and second are row numbers, and there are only {m:,} rows.", m=data.m)
        raise SettingError("first" if s.first > data.m else "second", message)
    pair = [s.first - 1, s.second - 1]
    a, b = data.X[pair]
    terms = np.array([kernels.chi_square_terms(a, b), np.minimum(a, b)])
    totals = terms.cumsum(axis=1)
    jobs = [(SVM(kernel, s.c, budget=BUDGET / 2), data.train) for kernel in ON_HISTOGRAMS]
    fits = training.fit_each(jobs, say("Use fewer rows or features."))
    results = [svm_report.result_of(fit, data) for fit in fits]
    names = [
        f"{ab}: “{data.classes[data.y[row]][:12]}”" for ab, row in zip("ab", pair, strict=True)
    ]
    panels = [
        _bins_panel(data, pair, terms, names, say(SHIFTED) * bool(floor.any())),
        _table(totals, results),
    ]
    if pictured:
        panels += [
            _image(source.X[row], name, s.bins) for row, name in zip(pair, names, strict=True)
        ]
    captions = [
        say(
            "{name}: chi-square adds {chi}, and intersection adds the smaller bin, {least}.",
            name=name[:20],
            chi=worked("2 × {0} × {1}/({0} + {1})", _chi_square, (p, q), 3) if p + q else "0",
            least=num(min(p, q), 3),
        )
        for name, p, q in zip(data.features, a, b, strict=True)
    ]
    whole = say(
        "Over all the bins, chi-square gives K(a, b) = {chi} and intersection {least}.",
        chi=num(totals[0, -1], 3),
        least=num(totals[1, -1], 3),
    )
    captions[-1] = whole
    if data.held.any():
        one, other = (percent(result["heldout_accuracy"]) for result in results)
        held = say("Held out, their SVMs get {one} and {other} right.", one=one, other=other)
        captions[-1] = sentences(whole, held)
    numbers = list(range(1, data.n + 1))
    return Scene(
        panels,
        "0000002233/0000001111" if pictured else "0000001111",
        Timeline("bin", numbers, [say("bin {n} of {last}", n=n, last=data.n) for n in numbers]),
        captions,
        result={
            name: result | {"similarity": float(total)}
            for name, result, total in zip(ON_HISTOGRAMS, results, totals[:, -1], strict=True)
        },
        history={"bin": numbers, "a": a, "b": b, **dict(zip(ON_HISTOGRAMS, terms, strict=True))},
        notice=next(
            filter(None, (svm_report.notice_of(fit, can_scale=False) for fit in fits)), None
        ),
        fit=through(phi, fits[0], source.train),
    )


def suit_c(s: Settings, data: Dataset) -> Changes:
    """A histogram's similarity to itself is its sum, so C must suit its height."""
    X = data.train.X
    height = (X - floor_of(X)).sum(axis=1).mean()
    if _pictured(s, data) or not height or 0.05 < s.c * height < 5000:
        return {}
    return {"c": float(np.clip(float(f"{30 / height:.1g}"), *C_LIMITS))}


def _pictured(s: Settings, data: Dataset) -> bool:
    return s.dataset in IMAGES and data.n == SIDE**2


def _chi_square(a: float, b: float) -> float:
    return 2 * a * b / (a + b)


def _bins_panel(data: Dataset, pair: list[int], terms: Array, names: list[str], note: str) -> Panel:
    (a, b), colors = data.X[pair], [CLASS_COLORS[label] for label in data.y[pair]]
    at, top = np.arange(data.n), 1.08 * float(max(a.max(), b.max())) or 1.0
    sizes = Each(min(13, 600 // data.n) * np.tri(data.n, dtype=int))
    marks: list[Mark] = [
        Boxes(Each(at - 0.5), 0, Each(at + 0.5), top, color="model", opacity=0.14, hover=None),
        Boxes(at - 0.4, 0, at, a, color=colors[0], opacity=0.4, label=names[0], value=a),
        Boxes(at, 0, at + 0.4, b, color=colors[1], opacity=0.7, label=names[1], value=b),
        Points(at, terms[1], size=sizes, shape="square", label="min(a, b)"),
        Points(at, terms[0], size=sizes, shape="diamond", color="model", label="2ab/(a + b)"),
    ]
    every = data.n // 5 + 1
    ticks = [(float(k), data.features[k][:14]) for k in at[::every]]
    x = Axis(say("bin"), (-0.6, data.n - 0.4), ticks=ticks)
    return Panel(say("What each bin adds"), marks, x, Axis(say("height"), (0, top)), note=note)


def _image(pixels: Array, name: str, bins: str) -> Panel:
    """The image, with the pixels that each frame's bin counts lit."""
    row, column = np.divmod(np.arange(SIDE * SIDE), SIDE)
    lines = np.arange(SIDE)[:, None]
    counted = np.vstack([row == lines, column == lines])
    if bins == "grey":
        counted = pixels == np.arange(1, 17)[:, None]
    square = (0, SIDE)
    marks = [
        Field(
            pixels.reshape(SIDE, SIDE)[::-1], square, square, scale="heat", high=16, smooth=False
        ),
        Boxes(
            column,
            SIDE - row,
            column + 1,
            SIDE - row - 1,
            color="model",
            opacity=Each(0.45 * counted),
            hover=None,
        ),
    ]
    return Panel(name, marks, Axis("", square), Axis("", square), axes=False, equal=True)


def _table(totals: Array, results: list[dict[str, Any]]) -> Panel:
    scores = [
        [label, *(show(result[key]) for result in results)]
        for label, key, show in (
            (say("support vectors"), "support_vectors", num),
            (say("training right"), "accuracy", percent),
            (say("held-out right"), "heldout_accuracy", percent),
        )
        if key in results[0]
    ]
    header = ["", *(say(SIMILARITIES[name]) for name in ON_HISTOGRAMS)]
    tables = [
        [header, [say("K so far"), *(num(v, 3) for v in total)], *scores] for total in totals.T
    ]
    note = say("The sum for a and b, then an SVM trained with each.")
    return Panel(say("Two kernels"), [Table(Each(tables), lit=[(1, -1)])], axes=False, note=note)
