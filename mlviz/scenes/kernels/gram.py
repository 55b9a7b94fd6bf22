"""The Gram matrix of a similarity and its eigenvalues, as points join one by one."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset, Task
from mlviz.learn import kernels
from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array
from mlviz.models.svm import ON_HISTOGRAMS
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Boxes, Each, Field, Mark, Points, Text
from mlviz.player.scene import Axis, Changes, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.kernels import histograms, sequences
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.kernels import svm_of
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, vector

ROUNDING = 1e-10  # an eigenvalue this small beside the largest is 0
MOST_WRITTEN = 7  # up to this many points, the entries are written in their cells
MOST_NAMED = 20  # strings whose names can be read


def task(s: Settings) -> Task | None:
    return None if s.kernel == "string" else "classes"


def gram(s: Settings, data: Dataset) -> Scene:
    texts, source = sequences.load(s) if s.kernel == "string" else ([], data)
    train = source.train
    most = min(s.points, train.m)
    order = np.argsort(train.y, kind="stable")
    rows = order[np.linspace(0, train.m - 1, most).round().astype(int)]
    K = _matrix(s, train, rows)
    sizes = np.arange(1, len(rows) + 1)
    spectra = np.full(K.shape, np.nan)
    for size in sizes:
        values = np.linalg.eigvalsh(K[:size, :size])[::-1]
        spectra[size - 1, :size] = np.where(abs(values) > ROUNDING * abs(values).max(), values, 0)
    least = spectra.diagonal()
    some = say("{some} of the {m:,} rows, in class order.", some=most, m=train.m)
    scaled = s.scale and not texts
    shifted = s.kernel in ON_HISTOGRAMS and (scaled or train.X.min() < 0)
    note = sentences(
        some if most < train.m else say("Rows are in class order."),
        say("Features are standardised.") * scaled,
        say(histograms.SHIFTED) * bool(shifted),
    )
    names = [texts[row] for row in train.rows[rows]] if texts else []
    labels = [say_count("{n:,} point", "{n:,} points", size) for size in sizes.tolist()]
    return Scene(
        [_matrix_panel(K, train.take(rows), note, names), _spectrum_panel(spectra)],
        "00011",
        Timeline("points", sizes.tolist(), labels),
        [_caption(values[:size]) for size, values in zip(sizes, spectra, strict=True)],
        result={"gram": K, "eigenvalues": spectra[-1, ::-1], "mercer": bool(least[-1] >= 0)},
        history={"points": sizes, "least": least, "largest": spectra[:, 0]},
        notice=None if least[-1] >= 0 else _not_a_kernel(least[-1]),
    )


def _matrix(s: Settings, train: Dataset, rows: Array) -> Array:
    if s.kernel == "string":
        return kernels.linear(train.X[rows], train.X[rows])
    X = fit_scaler(train.X, s.scale)(train.X)
    if s.kernel in ON_HISTOGRAMS:
        X = X - histograms.floor_of(X)
    X = X[rows]
    svm_of(s).check_magnitude(X)
    if s.kernel == "gaussian":
        return kernels.gaussian(X, X, s.sigma)
    if s.kernel == "polynomial":
        return kernels.polynomial(X, X, s.degree, s.offset)
    return {**ON_HISTOGRAMS, "linear": kernels.linear, "distance": kernels.distance}[s.kernel](X, X)


def _matrix_panel(K: Array, data: Dataset, note: str, names: list[str]) -> Panel:
    """Row 1 is at the top. A curtain hides the rows and columns that have not yet joined."""
    m, reach = len(K), float(abs(K).max()) or 1.0
    middles, edge, sizes = np.arange(m) + 0.5, -0.035 * m, np.arange(1, m + 1)
    field = Field(K[::-1], (0, m), (-m, 0), low=-reach, high=reach, smooth=False, opacity=0.9)
    if K.min() >= 0:
        field = replace(field, scale="heat", color="model", low=0)
    reaches = say("{low} to {high}", low=num(field.low, 3), high=num(field.high, 3))
    marks: list[Mark] = [replace(field, label=reaches)]
    if m <= MOST_WRITTEN:
        words = [num(value if abs(value) > ROUNDING * reach else 0, 2) for value in K.flat]
        marks.append(Text(np.tile(middles, m), -middles.repeat(m), words, size=1.3, bold=True))
    corners = Each(np.outer(sizes, [1, 0])), Each(np.outer(-sizes, [0, 1]))
    marks.append(Boxes(*corners, 1.01 * m, -1.01 * m, color="paper", hover=None))
    classes = Points(
        np.r_[middles, np.full(m, edge)],
        -np.r_[np.full(m, edge), middles],
        color=CLASS_COLORS,
        shape=CLASS_SHAPES,
        group=np.tile(data.y, 2),
        label=tuple(name[:14] for name in data.classes),
        size=min(12, 270 / m),
        hover=names * 2 or None,
    )
    if len(data.classes) <= MOST_CLASSES:
        marks.append(classes)
    room = 0.62 * m if names else 0
    if names:
        every = -(-m // MOST_NAMED)
        marks.append(Text(2 * edge, -middles[::every], names[::every], align="right", room=room))
    x, y = Axis("", (2 * edge - room, m)), Axis("", (-m, -2 * edge))
    return Panel("K(xᵢ, xⱼ)", marks, x, y, axes=False, equal=True, note=note)


def _spectrum_panel(spectra: Array) -> Panel:
    """Heights are signed square roots, so that small eigenvalues show beside large ones."""
    m = len(spectra)
    ranks, heights = np.arange(1, m + 1), np.sign(spectra) * np.sqrt(abs(spectra))
    top = float(np.nanmax(abs(heights))) or 1.0
    low, high = min(np.nanmin(heights), 0) - 0.1 * top, 1.1 * top
    marked = [float(f"{(share * top) ** 2:.1g}") for share in (0.2, 0.45, 0.7, 0.95)]
    ticks = [(sign * value**0.5, num(sign * value)) for value in marked for sign in (1, -1)]
    marks = [
        Boxes(0, low, m + 1, 0, color="alert", opacity=0.08, hover=None),
        Boxes(
            ranks - 0.4,
            0,
            ranks + 0.4,
            Each(heights),
            color=("model", "alert"),
            group=Each((spectra < 0).astype(np.uint8)),
            label=(say("0 or more"), say("below 0")),
            value=Each(spectra),
            hover=say("eigenvalue"),
        ),
    ]
    x = Axis(
        say("largest first"), (0.4, m + 0.6), ticks=[(k, str(k)) for k in ranks[:: m // 7 + 1]]
    )
    y = Axis(
        say("eigenvalue"), (low, high), ticks=[(0, "0"), *(t for t in ticks if low < t[0] < high)]
    )
    return Panel(say("Eigenvalues"), marks, x, y, note=say("On a square-root scale."))


def _caption(values: Array) -> str:
    listed = (
        say("The eigenvalues are {values}.", values=vector(values, 3))
        if len(values) <= 5
        else say(
            "The eigenvalues run from {high} to {low}.",
            high=num(values[0], 3),
            low=num(values[-1], 3),
        )
    )
    if negative := int((values < 0).sum()):
        verdict = say_count(
            "{n} is below zero, so Mercer's condition fails.",
            "{n} are below zero, so Mercer's condition fails.",
            negative,
        )
    else:
        verdict = say_count(
            "None is below zero, and the points span {n} dimension.",
            "None is below zero, and the points span {n} dimensions.",
            int((values > 0).sum()),
        )
    return sentences(listed, verdict)


def _not_a_kernel(least: float) -> Notice:
    text = say(
        "An eigenvalue of {value} would be a negative squared length. No features have this "
        "similarity as their inner product, so an SVM cannot rely on it.",
        value=num(least, 3),
    )
    return Notice(text, [Fix(say("Use the Gaussian kernel"), {"kernel": "gaussian"})], alert=False)


def suit_points(s: Settings, _: Dataset) -> Changes:
    """Few enough strings for each to have its name."""
    return {"points": 16} if s.kernel == "string" else {}
