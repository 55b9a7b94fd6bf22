"""The standard picture of weights: the path of each one along the timeline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import CLASS_COLORS, Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.plane import shortened
from mlviz.scenes.drawing.timelines import places_on_axis, timeline_axis
from mlviz.words import say, sentences
from mlviz.words.numbers import num, theta_name

MOST_PATHS = 28
MOST_NAMED = 9
PATH_COLORS: tuple[Color, ...] = ("model", *CLASS_COLORS)


def weights_panel(
    frames: Frames,
    weights: Array | None = None,
    names: Sequence[str] = (),
    label: str = "θⱼ",
    dashed: Sequence[int] = (),
    note: str = "",
) -> Panel:
    """Draw each weight's path, on a scale that is linear near 0 and logarithmic beyond.

    `weights` has a row for each of `frames.whole`. By default they are θ₁, θ₂, … in the data's
    units. `dashed` lists the columns whose paths are dashed.
    """
    whole = frames.whole
    if weights is None:
        if whole.thetas is None:
            raise ValueError("This model has no θ, so give the weights to draw.")
        weights = whole.thetas[:, 1:]
    names = names or _usual_names(frames, weights.shape[1])
    largest = np.abs(weights).max(axis=1)
    unit = 10 ** np.floor(np.log10(max(np.median(largest) / 3, largest.max() / 1e12) or 1))
    heights = _height_of(weights, unit)
    ranked = np.argsort(-np.abs(heights).mean(axis=0), kind="stable")[:MOST_PATHS]
    named = np.sort(ranked[:MOST_NAMED])
    colors = PATH_COLORS[: len(named)]
    labels = [shortened(names[j], 10) for j in named]

    places = places_on_axis(whole)
    marks: list[Mark] = [_faint_paths(places, heights[:, ranked[MOST_NAMED:]])]
    for j, color in zip(named.tolist(), colors, strict=True):
        path = Line(places, heights[:, j], color=color, width=2, hover=None, spoiler=True)
        marks.append(replace(path, dash="dash") if j in dashed else path)
    now = frames.own_part(weights)[:, named]
    dots = Points(
        Each(places_on_axis(frames)),
        Each(_height_of(now, unit)),
        color=colors,
        group=np.arange(len(named)),
        size=8,
        hollow=Each(now == 0),
        hover=labels,
        value=Each(now),
    )

    y = _signed_log_axis(label, heights[:, ranked], unit)
    end = 0 if np.ptp(heights[0, named]) > np.ptp(heights[-1, named]) else -1  # furthest apart
    x, tags = _name_tags(timeline_axis(frames), y, places[end], heights[end, named], labels, end)
    if len(names) > MOST_NAMED:
        some = say("The largest {some} of {total} are named.", some=MOST_NAMED, total=len(names))
        note = sentences(note, some)
    note = sentences(say("Log scale."), note)
    return Panel(say("Weights"), [*marks, dots, *tags], x, y, note=note)


def _usual_names(frames: Frames, count: int) -> Sequence[str]:
    if count == frames.data.n:
        return frames.data.features
    return [theta_name(j + 1) for j in range(count)]


def _height_of(weights: Array, unit: float) -> Array:
    return np.asarray(np.arcsinh(2 * weights / unit))


def _faint_paths(places: Array, heights: Array) -> Line:
    """Join the paths that are not named into one line, with a gap after each."""
    count = heights.shape[1]
    x = np.tile(np.append(places, np.nan), count)
    y = np.vstack([heights, np.full(count, np.nan)]).T.ravel()
    return Line(x, y, color="muted", width=1, opacity=0.4, hover=None, spoiler=True)


def _name_tags(
    x: Axis, y: Axis, place: float, heights: Array, names: list[str], end: int
) -> tuple[Axis, list[Mark]]:
    """Put the names in a column beyond the first or last end, and widen the axis for them."""
    outwards = -1 if end == 0 else 1
    left, right = np.log10(x.range) if x.log else x.range
    width = right - left

    def beyond(value: float, share: float) -> float:
        if x.log:
            return float(value * 10 ** (outwards * share * width))
        return float(value + outwards * share * width)

    ends = list(x.range)
    ends[end] = beyond(ends[end], 0.1 + 0.025 * max(len(name) for name in names))
    column = beyond(place, 0.09)
    evenly_spread = np.linspace(*y.range, 2 * len(names) + 1)[1::2]
    slots = evenly_spread[heights.argsort().argsort()]
    colors = PATH_COLORS[: len(names)]
    group = np.arange(len(names))
    leaders = Segments(place, heights, column, slots, color=colors, group=group, dash="dot")
    text = Text(column, slots, names, color=colors, group=group, bold=True, hover=None)
    return replace(x, range=(ends[0], ends[1])), [
        replace(leaders, width=1, spoiler=True),
        replace(text, align="right" if end == 0 else "left", dx=0.2 * outwards),
    ]


def _signed_log_axis(label: str, heights: Array, unit: float) -> Axis:
    low, high = span(heights, [-1.5, 1.5])
    decades = int((high - low) / np.log(10)) + 1
    every = 1 + decades // 8
    sizes = unit * 10.0 ** np.arange(every - 1, decades, every)
    values = np.concatenate([[0], sizes, -sizes])
    ticks = [
        (height, num(value))
        for height, value in zip(_height_of(values, unit).tolist(), values, strict=True)
        if low <= height <= high
    ]
    return Axis(label, (low, high), ticks=ticks)
