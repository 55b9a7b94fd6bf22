"""Kernels on histograms: what each bin adds, and an SVM trained with each."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import kernels
from mlviz.learn.features import fit_scaler
from mlviz.learn.numerics.svm import MOST_WORK
from mlviz.learn.numerics.svm import Solved as Fit
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, Boxes, Each, Field, Mark, Points, Table
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.progress import part
from mlviz.scenes.kernels.settings import IMAGES, SIMILARITIES, Settings
from mlviz.scenes.svm import report
from mlviz.scenes.svm.model import Machine
from mlviz.words.numbers import num, percent

KERNELS = {"chi-square": kernels.chi_square, "intersection": kernels.intersection}
MOST_BIN_WORK = 4e8  # rows² × bins
MOST_BINS = 128
SIDE = 8  # of a digit's image


def check_histograms(s: Settings, data: Dataset) -> None:
    why = "The chi-square and intersection kernels compare histograms, and no bin can be negative"
    if s.scale:
        raise InputError(f"{why}. Standardising makes some so: turn scale off.")
    if data.X.min() < 0:
        name = data.features[int(data.X.min(axis=0).argmin())]
        raise InputError(f"{why}: “{name}” goes down to {num(data.X.min())}.")


def of_images(data: Dataset, bins: str) -> Dataset:
    """Each image as a histogram that sums to 1."""
    if bins == "ink":
        images = data.X.reshape(-1, SIDE, SIDE)
        counts = np.hstack([images.sum(axis=2), images.sum(axis=1)])
        names = [f"{line} {k + 1}" for line in ("row", "column") for k in range(SIDE)]
    else:
        counts = (data.X[..., None] == np.arange(1, 17)).sum(axis=1)
        names = [f"grey {level}" for level in range(1, 17)]
    return replace(data, X=counts / counts.sum(axis=1, keepdims=True), features=tuple(names))


def histograms(s: Settings, source: Dataset) -> Scene:
    pictured = s.dataset in IMAGES and s.features == "all"
    data = of_images(source, s.bins) if pictured else source
    check_histograms(s, data)
    refuse_over(data.n, MOST_BINS, "bins", "Choose fewer features.")
    refuse_over(data.m**2 * data.n, MOST_BIN_WORK, "rows² × bins", "Use fewer rows or features.")
    if max(s.first, s.second) > data.m:
        raise InputError(f"first and second are row numbers, and there are only {data.m:,} rows.")
    pair = [s.first - 1, s.second - 1]
    a, b = data.X[pair]
    terms = np.array([kernels.chi_square_terms(a, b), np.minimum(a, b)])
    totals = terms.cumsum(axis=1)
    fits, results = zip(*(_train(s, data, k) for k in range(len(KERNELS))), strict=True)
    names = [
        f"{ab}: “{data.classes[data.y[row]][:12]}”" for ab, row in zip("ab", pair, strict=True)
    ]
    panels = [_bins_panel(data, pair, terms, names), _table(totals, results)]
    if pictured:
        panels += [
            _image(source.X[row], name, s.bins) for row, name in zip(pair, names, strict=True)
        ]
    captions = [
        f"{name[:20]}: a = {num(p, 3)}, b = {num(q, 3)}. Chi-square adds 2ab/(a + b) = "
        f"{num(chi, 3)}, and intersection min(a, b) = {num(least, 3)}."
        for name, p, q, chi, least in zip(data.features, a, b, *terms, strict=True)
    ]
    captions[-1] = (
        f"Over all the bins, chi-square gives K(a, b) = {num(totals[0, -1], 3)} "
        f"and intersection {num(totals[1, -1], 3)}."
    )
    numbers = list(range(1, data.n + 1))
    return Scene(
        panels,
        "0000002233/0000001111" if pictured else "0000001111",
        Timeline("bin", numbers, [f"bin {n} of {data.n}" for n in numbers]),
        captions,
        result={
            name: result | {"similarity": float(total)}
            for name, result, total in zip(KERNELS, results, totals[:, -1], strict=True)
        },
        history={"bin": numbers, "a": a, "b": b, **dict(zip(KERNELS, terms, strict=True))},
        notice=next(
            filter(None, (report.notice_of(s, fit, can_scale=False) for fit in fits)), None
        ),
    )


def _train(s: Settings, data: Dataset, k: int) -> tuple[Fit, dict[str, Any]]:
    train = data.train
    kernel, unchanged = list(KERNELS.values())[k], fit_scaler(train.X, scale=False)
    machine = Machine(kernel, unchanged, train.X, 2.0 * train.y - 1)
    fit = machine.solve(s.c, work=MOST_WORK / len(KERNELS), tick=part(k, len(KERNELS)))
    return fit, report.result_of(machine, fit, data, linear=False)


def _bins_panel(data: Dataset, pair: list[int], terms: Array, names: list[str]) -> Panel:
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
    x = Axis("bin", (-0.6, data.n - 0.4), ticks=ticks)
    return Panel("What each bin adds", marks, x, Axis("height", (0, top)))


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


def _table(totals: Array, results: tuple[dict[str, Any], ...]) -> Panel:
    scores = [
        [label, *(show(result[key]) for result in results)]
        for label, key, show in (
            ("support vectors", "support_vectors", num),
            ("training right", "accuracy", percent),
            ("held-out right", "heldout_accuracy", percent),
        )
        if key in results[0]
    ]
    header = ["", *(SIMILARITIES[name] for name in KERNELS)]
    tables = [[header, ["K so far", *(num(v, 3) for v in total)], *scores] for total in totals.T]
    note = "The sum for a and b, then an SVM trained with each."
    return Panel("Two kernels", [Table(Each(tables), lit=[(1, -1)])], axes=False, note=note)
