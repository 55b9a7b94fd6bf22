"""The Gram matrix of a similarity and its eigenvalues, as examples join one by one."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset, Task
from mlviz.learn.run import Array
from mlviz.models.kernels.gram import ROUNDING, gram_matrix, growing_eigenvalues
from mlviz.models.svm import ON_HISTOGRAMS
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Boxes, Each, Field, Mark, Points, Text
from mlviz.player.scene import Axis, Changes, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.kernels import sequences
from mlviz.scenes.kernels.histograms import SHIFTED
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.kernels import svm_of
from mlviz.words import Spoiler, say, say_count, sentences
from mlviz.words.numbers import num, vector

MOST_WRITTEN = 7  # up to this many examples, the entries are written in their cells
MOST_NAMED = 20  # strings whose names can be read


def task(s: Settings) -> Task | None:
    """Ask for classes, or for no data if the kernel is on strings."""
    return None if s.kernel == "string" else "classes"


def suit_points(s: Settings, _: Dataset) -> Changes:
    """Compare so few strings that each can be named."""
    return {"points": 16} if s.kernel == "string" else {}


def gram(s: Settings, data: Dataset) -> Scene:
    """Show the matrix and its eigenvalues, with one more example in each frame."""
    texts: list[str] = []
    if s.kernel == "string":
        texts, data = sequences.load(s)
    train = data.train
    count = min(s.points, train.m)
    by_class = np.argsort(train.y, kind="stable")
    chosen = by_class[np.linspace(0, train.m - 1, count).round().astype(int)]
    names = [texts[row] for row in train.rows[chosen]] if texts else []

    K = gram_matrix(svm_of(s), train, chosen)
    eigenvalues = growing_eigenvalues(K)
    least = eigenvalues.diagonal()
    sizes = list(range(1, count + 1))
    labels = [say_count("{n:,} example", "{n:,} examples", size) for size in sizes]
    notices = [_not_a_kernel(value) if value < 0 else None for value in least]
    return Scene(
        [
            _matrix_panel(K, train.take(chosen), names, _note(s, train, count)),
            _eigenvalues_panel(eigenvalues),
        ],
        "00011",
        Timeline("points", sizes, labels),
        [_caption(row[:size]) for size, row in zip(sizes, eigenvalues, strict=True)],
        result={"gram": K, "eigenvalues": eigenvalues[-1, ::-1], "mercer": bool(least[-1] >= 0)},
        history={"points": sizes, "least": least, "largest": eigenvalues[:, 0]},
        notice=notices[-1],
        notices=notices if notices[-1] else (),
    )


def _note(s: Settings, train: Dataset, count: int) -> str:
    """Say which examples are compared, and how their features were changed."""
    notes = [say("The examples are in order of class.")]
    if count < train.m:
        notes = [say("{some} of the {m:,} examples, in order of class.", some=count, m=train.m)]
    if s.scale and s.kernel != "string":
        notes.append(say("Features are standardised."))
    if s.kernel in ON_HISTOGRAMS and (s.scale or train.X.min() < 0):
        notes.append(say(SHIFTED))
    return sentences(*notes)


def _matrix_panel(K: Array, examples: Dataset, names: list[str], note: str) -> Panel:
    """Draw K with its first row on top, and the examples' classes along its edges."""
    m = len(K)
    reach = float(np.abs(K).max()) or 1.0
    middles = np.arange(m) + 0.5
    edge = -0.035 * m

    field = Field(K[::-1], (0, m), (-m, 0), low=-reach, high=reach, smooth=False, opacity=0.9)
    if K.min() >= 0:
        field = replace(field, scale="heat", color="model", low=0)
    scale = say("{low} to {high}", low=num(field.low, 3), high=num(field.high, 3))
    marks: list[Mark] = [replace(field, label=scale)]
    if m <= MOST_WRITTEN:
        entries = [num(value if abs(value) > ROUNDING * reach else 0, 2) for value in K.flat]
        marks.append(Text(np.tile(middles, m), -middles.repeat(m), entries, size=1.3, bold=True))
    marks.append(_curtains(m))
    if len(examples.classes) <= MOST_CLASSES:
        marks.append(
            Points(
                np.append(middles, np.full(m, edge)),
                -np.append(np.full(m, edge), middles),
                color=CLASS_COLORS,
                shape=CLASS_SHAPES,
                group=np.tile(examples.y, 2),
                label=tuple(name[:14] for name in examples.classes),
                size=min(12, 270 / m),
                hover=[*names, *names] or None,
            )
        )
    room = 0.62 * m if names else 0
    if names:
        every = int(np.ceil(m / MOST_NAMED))
        marks.append(Text(2 * edge, -middles[::every], names[::every], align="right", room=room))
    x = Axis("", (2 * edge - room, m))
    y = Axis("", (-m, -2 * edge))
    return Panel("K(xᵢ, xⱼ)", marks, x, y, axes=False, equal=True, note=note)


def _curtains(m: int) -> Boxes:
    """Hide the columns and the rows of the examples that have not yet joined."""
    sizes = np.arange(1, m + 1)
    lefts = np.outer(sizes, [1, 0])
    tops = np.outer(sizes, [0, -1])
    return Boxes(Each(lefts), Each(tops), 1.01 * m, -1.01 * m, color="paper", hover=None)


def _eigenvalues_panel(eigenvalues: Array) -> Panel:
    """Draw bars on a square-root scale, so that small eigenvalues show beside large ones."""
    m = len(eigenvalues)
    ranks = np.arange(1, m + 1)
    heights = np.sign(eigenvalues) * np.sqrt(np.abs(eigenvalues))
    top = float(np.nanmax(np.abs(heights))) or 1.0
    low = min(np.nanmin(heights), 0) - 0.1 * top
    high = 1.1 * top

    ticks = [(0.0, "0")]
    for share in (0.2, 0.45, 0.7, 0.95):
        value = float(f"{(share * top) ** 2:.1g}")
        ticks += [(value**0.5, num(value)), (-(value**0.5), num(-value))]
    ticks = [(height, text) for height, text in ticks if low < height < high]
    marks = [
        Boxes(0, low, m + 1, 0, color="alert", opacity=0.08, hover=None),
        Boxes(
            ranks - 0.4,
            0,
            ranks + 0.4,
            Each(heights),
            color=("model", "alert"),
            group=Each((eigenvalues < 0).astype(np.uint8)),
            label=(say("0 or more"), say("below 0")),
            value=Each(eigenvalues),
            hover=say("eigenvalue"),
        ),
    ]
    numbered = [(rank, str(rank)) for rank in ranks[:: m // 7 + 1]]
    x = Axis(say("largest first"), (0.4, m + 0.6), ticks=numbered)
    y = Axis(say("eigenvalue"), (low, high), ticks=ticks, spoiler=True)
    return Panel(say("Eigenvalues"), marks, x, y, note=say("On a square-root scale."))


def _caption(eigenvalues: Array) -> str:
    if len(eigenvalues) <= 5:
        listed = say("The eigenvalues are {values}.", values=vector(eigenvalues, 3))
    else:
        listed = say(
            "The eigenvalues run from {high} to {low}.",
            high=num(eigenvalues[0], 3),
            low=num(eigenvalues[-1], 3),
        )
    if eigenvalues[-1] < 0:
        verdict = say_count(
            "Of these, {n} is below zero, so Mercer's condition fails.",
            "Of these, {n} are below zero, so Mercer's condition fails.",
            int((eigenvalues < 0).sum()),
        )
    else:
        verdict = say_count(
            "None is below zero, and in feature space the examples span {n} dimension.",
            "None is below zero, and in feature space the examples span {n} dimensions.",
            int((eigenvalues > 0).sum()),
        )
    return sentences(listed, Spoiler(verdict))


def _not_a_kernel(least: float) -> Notice:
    text = say(
        "An eigenvalue of {value} would be a negative squared length. No feature map has this "
        "similarity as its inner product, so an SVM cannot rely on it.",
        value=num(least, 3),
    )
    return Notice(text, [Fix(say("Use the Gaussian kernel"), {"kernel": "gaussian"})], alert=False)
