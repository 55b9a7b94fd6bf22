"""The two tabs over k: the scree plot, and examples rebuilt from k components."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.pca import project
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_fits, thin
from mlviz.models.pca import Subspace
from mlviz.player.marks import Boxes, Each, Field, Line, Mark, Points, Text
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curve_marks, span
from mlviz.scenes.drawing.curves import share_axis
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.images import as_images, tile
from mlviz.scenes.drawing.plane import Plane, shortened
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import axis_over
from mlviz.scenes.pca.settings import Settings, model_of
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent

MOST_FRAMES = 40
MOST_NAMED = 6  # features on an axis, or in a note
AXIS_LETTERS = 44  # which their names share
NOTE_LETTERS = 150
MOST_WEIGHTS = 200  # features in a chart
IMAGES_ACROSS = 5
ROW_HEIGHT = 1.25  # of an image with its heading, in widths


def scree(s: Settings, data: Dataset) -> Scene:
    """Show how much each component explains, what it is made of, and the data along the first."""
    frames = _over_k(s, data)
    panels = [scree_panel(frames.fits), _projected_panel(frames), _weights_panel(frames)]
    return _scene(frames, panels, "0011/0011/0011/0022/0022")


def rebuild(s: Settings, data: Dataset) -> Scene:
    """Show examples beside what is left of them with k components."""
    frames = _over_k(s, data)
    if s.images == "none":
        panels = [_profile_panel(frames), scree_panel(frames.fits), _weights_panel(frames)]
    else:
        newest = _component_image(frames, s.images)
        panels = [_images_panel(frames, s.images), scree_panel(frames.fits), newest]
    return _scene(frames, panels)


def result_of(fit: Fit[Subspace]) -> dict[str, Any]:
    """Return every component's share and variance, and the components that are kept."""
    learned = fit.learned
    return {
        "explained": learned.explained,
        "variances": learned.variances,
        "components": learned.components,
    }


def scree_panel(fits: Sequence[Fit[Subspace]]) -> Panel:
    """Draw each component's share, and their running total as far as each frame's k."""
    shares = fits[0].learned.explained
    places = np.arange(1, len(shares) + 1)
    ks = np.array([fit.learned.k for fit in fits])
    bars = Boxes(
        places - 0.4,
        0,
        places + 0.4,
        shares,
        color=("muted", "model"),
        group=Each((places <= ks[:, None]).astype(int)),
        label=(say("dropped"), say("kept")),
        hover=say("share of the variance"),
        value=shares,
    )
    total = Curve(shares.cumsum(), say("running total"), "ink", x=places)
    return Panel(
        say("Scree plot"),
        [bars, *curve_marks(total, ks, whole=True)],
        replace(axis_over(places, say("component")), range=(0.3, len(places) + 0.7)),
        share_axis(say("variance"), np.zeros(1)),
    )


def _over_k(s: Settings, data: Dataset) -> Frames:
    train = data.train
    ks = sorted({*(thin(min(train.m, train.n) - 1, MOST_FRAMES) + 1).tolist(), s.k})
    model = model_of(s)
    training.afford(training.work_of(model, train), say("Use fewer features."))
    return of_fits(model.path("k", ks, train), "k", ks, data, ks.index(s.k))


def _scene(frames: Frames, panels: list[Panel], layout: str = "") -> Scene:
    notice = notice_of(frames.fit)  # the same for every k
    return scene_of(
        frames,
        panels,
        layout,
        captions=[_caption(fit) for fit in frames.fits],
        result=result_of(frames.fit),
        history={"kept": [_share_kept(fit) for fit in frames.fits]},
        notice=lambda fit: notice,
    )


def _share_kept(fit: Fit[Subspace]) -> float:
    return float(1 - fit.costs[0] / (fit.learned.variances.sum() or 1))


def _caption(fit: Fit[Subspace]) -> str:
    kept = say_count(
        "{n:,} component of {all:,} keeps {share} of the variance.",
        "{n:,} components of {all:,} keep {share} of the variance.",
        fit.learned.k,
        all=len(fit.learned.variances),
        share=percent(_share_kept(fit)),
    )
    error = say("The mean squared reconstruction error is {error}.", error=num(fit.costs[0]))
    return sentences(kept, error)


def _projected_panel(frames: Frames) -> Panel:
    """Draw the examples along the first two components, or along the first alone if k is 1."""
    learned = frames.fit.learned
    plane = Plane(frames.data)

    def coordinates(X: Array) -> Array:
        Z = project(learned.scaler(X), learned.directions[:2])
        return np.pad(Z, [(0, 0), (0, 2 - Z.shape[1])])

    def place_of(X: Array) -> tuple[Array, Each]:
        across, up = coordinates(X).T
        keeps_second = np.array([fit.learned.k > 1 for fit in frames.fits])
        return across, Each(np.outer(keeps_second, up))

    X = frames.data.X[plane.drawn]
    first, second = coordinates(X).T
    return Panel(
        say("The first two components"),
        plane.points(at=place_of(X), size=6, rows=None, legend=frames.data.has_labels),
        axis_for("z₁", first),
        axis_for("z₂", second),
        note=plane.sampling,
        place_of=place_of,
    )


def _newest_components(frames: Frames) -> tuple[Array, Each]:
    """Return the last component that each frame keeps, and a title for it."""
    components = np.array([fit.learned.components[-1] for fit in frames.fits])
    titles = [say("Component {k} mixes the features", k=fit.learned.k) for fit in frames.fits]
    return components, Each(titles)


def _feature_axis(frames: Frames) -> tuple[Array, Axis, str]:
    """Return the features that a chart has room for, its axis, and a note on what it leaves out.

    Features whose names do not fit on the axis are numbered, and the note has their names.
    """
    names = frames.data.features[:MOST_WEIGHTS]
    places = np.arange(1, len(names) + 1)
    axis = Axis(say("feature"), (0.4, len(names) + 0.6))
    if len(names) < frames.data.n:
        return places, axis, say("The first {n} features are drawn.", n=len(names))
    if len(names) > MOST_NAMED:
        return places, axis, say("Point at a feature to see its name.")
    if max(map(len, names)) <= AXIS_LETTERS // len(names):
        return places, replace(axis, ticks=list(zip(places.tolist(), names, strict=True))), ""
    letters = NOTE_LETTERS // len(names)
    key = [f"{j}: {shortened(name, letters)}" for j, name in enumerate(names, 1)]
    numbers = [(j, str(j)) for j in places.tolist()]
    return places, replace(axis, ticks=numbers), ", ".join(key)


def _weights_panel(frames: Frames) -> Panel:
    components, titles = _newest_components(frames)
    places, axis, note = _feature_axis(frames)
    weights = Each(components[:, : len(places)])
    names = frames.data.features[: len(places)]
    bars = Boxes(places - 0.4, 0, places + 0.4, weights, color="model", hover=names, value=weights)
    return Panel(titles, [bars], axis, Axis(say("weight"), (-1.05, 1.05)), note=note)


def _profile_panel(frames: Frames) -> Panel:
    """Draw the first example feature by feature, as it is and as it is rebuilt."""
    places, axis, note = _feature_axis(frames)
    scaler = frames.fit.learned.scaler
    example = frames.data.X[:1]
    original = scaler(example)[0, : len(places)]
    rebuilt = np.array([scaler(fit.learned.rebuilt(example))[0] for fit in frames.fits])
    heights = Each(rebuilt[:, : len(places)])
    names = frames.data.features[: len(places)]
    marks: list[Mark] = [
        Line(places, original, width=5, color="muted", label=say("original"), hover=None),
        Points(places, original, size=10, color="muted", hover=names),
        Line(places, heights, width=3, color="model", label=say("rebuilt"), hover=None),
        Points(places, heights, size=8, color="model", hover=names),
    ]
    up = Axis(say("difference from the mean"), span(original, [0], pad=0.3))
    return Panel(say("The first example, rebuilt"), marks, axis, up, note=note)


def _images_panel(frames: Frames, order: str) -> Panel:
    """Draw a row of examples as images, the same rebuilt, and the difference."""
    data = frames.data
    _, first_of_each_class = np.unique(data.y, return_index=True)
    chosen = list(dict.fromkeys([*first_of_each_class, *range(min(data.m, IMAGES_ACROSS))]))
    X = data.X[chosen[:IMAGES_ACROSS]]
    originals = as_images(X, order)
    rebuilt = as_images(np.array([fit.learned.rebuilt(X) for fit in frames.fits]), order)
    low, high = span(X, pad=0)
    grey: dict[str, Any] = {"scale": "heat", "low": low, "high": high}
    signed: dict[str, Any] = {"low": low - high, "high": high - low}
    marks: list[Mark] = []
    for row, name in enumerate([say("original"), say("rebuilt"), say("what is lost")]):
        top = -row * ROW_HEIGHT
        marks.append(Text(0.05, top, name, align="left", dy=0.7, bold=True, hover=None))
    for i, original in enumerate(originals):
        marks += [
            tile(original, i, 0, **grey),
            tile(Each(rebuilt[:, i]), i, -ROW_HEIGHT, **grey),
            tile(Each(original - rebuilt[:, i]), i, -2 * ROW_HEIGHT, **signed),
        ]
    across = Axis("", (0, len(X)))
    up = Axis("", (0.3 - 3 * ROW_HEIGHT, 0.3))
    title = say("Examples rebuilt from k components")
    return Panel(title, marks, across, up, axes=False, equal=True)


def _component_image(frames: Frames, order: str) -> Panel:
    components, titles = _newest_components(frames)
    images = as_images(components / np.abs(components).max(axis=1, keepdims=True), order)
    image = Field(Each(images), (0, 1), (0, 1), low=-1, high=1, smooth=False, tile=True)
    return Panel(titles, [image], axes=False, equal=True)
