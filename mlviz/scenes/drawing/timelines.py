"""The timeline of some `Frames`: beside the scrubber, and as the axis of a chart."""

from collections.abc import Callable, Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.scene import Axis, Timeline
from mlviz.scenes.drawing.charts import axis_for, count_axis, span, step_timeline, value_timeline
from mlviz.words import later, say
from mlviz.words.numbers import num

SYMBOLS = {
    "step": later("step"),
    "angle": later("angle"),
    "alpha": "α",
    "activation": later("activation function"),
    "adam_alpha": "α",
    "algorithm": later("algorithm"),
    "batch": later("batch"),
    "batch_size": later("batch size"),
    "c": "C",
    "covariance": later("covariance"),
    "degree": later("degree"),
    "depth": later("depth"),
    "epsilon": "ε",
    "eta": "η",
    "gamma": "γ",
    "init": later("initialisation"),
    "kernel": later("kernel"),
    "lam": "λ",
    "layers": later("layers"),
    "model": later("model"),
    "offset": later("offset"),
    "optimizer": later("optimiser"),
    "order": later("order"),
    "penalty": later("penalty"),
    "restarts": later("starts"),
    "scale": later("feature scaling"),
    "steps": later("steps"),
    "strategy": later("strategy"),
    "width": later("width"),
    "sigma": "σ",
    "threshold": later("threshold"),
}
"""How a setting is written on a timeline. Any other is written as it is named."""


def symbol_of(setting: str) -> str:
    """Return the short name of a setting, such as λ."""
    return say(SYMBOLS.get(setting, setting))


def timeline_of(frames: Frames) -> Timeline:
    """Return a timeline over the steps, or over a setting whose control then moves with it."""
    if frames.is_one_run:
        return step_timeline(frames.places)
    rest = frames.places[frames.rest]
    return value_timeline(symbol_of(frames.over), frames.places, rest, frames.over)


def steps_called(label: str, name: str = "step") -> Callable[[Frames], Timeline]:
    """Make a `timeline` for steps with a name of their own. `label` is as in `step_timeline`."""
    return lambda frames: step_timeline(frames.places, name, label)


def setting_timeline(frames: Frames, labels: Sequence[str]) -> Timeline:
    """Return a timeline over the frames' setting, with a label of the view's own for each."""
    return Timeline(frames.over, frames.places.tolist(), labels, frames.rest, frames.over)


def timeline_axis(frames: Frames, label: str = "") -> Axis:
    """Return an axis for the whole timeline, with a log scale if its values span decades."""
    places = frames.whole.places
    label = label or symbol_of(frames.over)
    if frames.is_one_run:
        return count_axis(label, places[-1])
    return axis_over(places, label)


def axis_over(places: Array, label: str) -> Axis:
    """Return an axis for these rising values of a setting."""
    if _is_logarithmic(places):
        return _log_axis(label, places)
    if places.dtype.kind == "i":
        every = 1 + len(places) // 9
        ticks = [(float(place), str(place)) for place in places[::every]]
        return Axis(label, span(places, pad=0.04), ticks=ticks)
    return axis_for(label, places)


def places_on_axis(frames: Frames) -> Array:
    """Return each frame's place on `timeline_axis`. On a log scale, 0 stands apart on the left."""
    if frames.is_one_run:
        return frames.places
    return on_axis(frames.places, frames.whole.places)


def on_axis(values: Array, places: Array) -> Array:
    """Return where some values stand on `axis_over(places)`."""
    if not _is_logarithmic(places):
        return values
    return np.where(values > 0, np.maximum(values, 1e-100), _place_of_zero(places))


def _is_logarithmic(places: Array) -> bool:
    positive = places[places > 0]
    if places[0] < 0 or len(positive) < 2:
        return False
    evenly_spaced = np.ptp(np.diff(places)) <= np.median(np.diff(places))
    return bool(positive[-1] > 30 * positive[0] and not evenly_spaced)


def _decades(places: Array) -> tuple[float, float, int]:
    """Return the logarithms of the least and greatest positive place, and the decades a tick."""
    positive = np.maximum(places[places > 0], 1e-100)
    low = float(np.log10(positive[0]))
    high = float(np.log10(positive[-1]))
    return low, high, max(1, int(np.ceil((high - low) / 5)))


def _place_of_zero(places: Array) -> float:
    low, _, decades_a_tick = _decades(places)
    return float(10.0 ** (low - decades_a_tick))


def _log_axis(label: str, places: Array) -> Axis:
    low, high, decades_a_tick = _decades(places)
    powers = range(int(np.ceil(low - 1e-9)), int(np.floor(high + 1e-9)) + 1)
    ticks = [(10.0**k, num(10.0**k)) for k in powers if k % decades_a_tick == 0]
    if places[0] == 0:
        ticks.insert(0, (_place_of_zero(places), "0"))
        low -= decades_a_tick
    margin = decades_a_tick / 5
    return Axis(label, (10 ** (low - margin), 10 ** (high + margin)), log=True, ticks=ticks)
