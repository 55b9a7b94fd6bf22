"""The values that a sweep tries: those that suit a setting, or those that were typed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.errors import SettingError
from mlviz.settings.controls import Control, by_ratio, written
from mlviz.words import say
from mlviz.words.numbers import as_typed

MOST_VALUES = 200
# For these, what is large depends on the data, so a range lies this factor each side of the value.
AROUND_ITS_VALUE = {"sigma": 20, "alpha": 30}
WIDTHS = (1, 2, 4, 8, 16)  # of hidden layers


def suitable_values(name: str, control: Control, value: Any, count: int) -> list[Any]:
    """Choose at most about `count` values, over the range of the setting's control."""
    if control.kind == "flag":
        return [False, True]
    if control.kind == "choice":
        return list(control.options)
    if control.layers:
        return [(width,) * max(len(value), 1) for width in WIDTHS]
    gaps = np.diff(control.stops)
    if isinstance(value, float) and np.allclose(gaps, gaps[0]):
        every = len(gaps) // (10 if count >= 10 else 5)
        return list(control.stops[::every])
    stops = [stop for stop in control.stops if stop > 0] or list(control.stops)
    low = stops[0]
    high = stops[-1]
    if name in AROUND_ITS_VALUE and value > 0:
        low = value / AROUND_ITS_VALUE[name]
        high = value * AROUND_ITS_VALUE[name]
    elif value > 0:
        low = min(low, value)
        high = max(high, value)
    if name == "steps" and value > 0:
        high = min(high, 10 * value)
    is_whole = isinstance(value, int)
    if is_whole and high - low <= count + 2:
        return list(range(int(low), int(high) + 1))
    if is_whole and high <= 20:
        return list(range(int(low), int(low) + count))
    return spread(low, high, count, is_whole)


def spread(low: float, high: float, count: int, is_whole: bool = False) -> list[Any]:
    """Spread round numbers from low to high, by ratio if they span a factor of 30."""
    values: Sequence[float]
    if low > 0 and high >= 30 * low:
        ladders = [by_ratio(low, high, digits) for digits in ((1, 2, 5), (1, 3), (1,))]
        decades = ladders[-1]
        values = next((each for each in ladders if len(each) <= count + 2), decades)
        values = values[:: 1 + (len(values) - 1) // (count + 2)]
    else:
        values = [float(f"{value:.2g}") for value in np.linspace(low, high, count)]
    return sorted({round(value) if is_whole else value for value in values})


def fewer(values: Sequence[Any]) -> list[Any]:
    """Shorten a range: by its costliest value, or by every other one, or else by an end."""
    if type(values[0]) in (int, tuple):  # such as a degree, steps or layers
        return list(values[:-1])
    if len(values) > 5:
        return list(values[1::2])
    return list(values[1:] if len(values) % 2 else values[:-1])


def further(values: Sequence[Any], end: Any) -> list[Any]:
    """Continue a range by two more values past one of its ends, by ratio or by steps."""
    rising = sorted(values)
    if end == rising[0]:
        rising.reverse()
    before = rising[-2]
    if end == 0:
        return []
    if before / end > 0 and not 0.55 < before / end < 1.9 and abs(end - before) != 1:
        ratio = max(end / before, 3) if end > before else min(end / before, 1 / 3)
        more = [end * ratio, end * ratio**2]
        more = [float(f"{value:.1g}") for value in more]
    else:
        more = [float(f"{end + k * (end - before):.6g}") for k in (1, 2)]
    if isinstance(end, int):
        more = [round(value) for value in more]
    return sorted(set(more) - set(values))


def read_range(setting: str, text: str, count: int, is_whole: bool, is_list: bool) -> list[Any]:
    """Read "1, 2, 5", or "1..100" as about `count` values. Lists are parted by semicolons."""
    text = as_typed(text)
    if ".." in text:
        return _between(setting, text, count, is_whole)
    if is_list or ";" in text:
        entries = text.split(";")
    else:
        entries = text.replace(",", " ").split()
    if not 0 < len(entries) <= MOST_VALUES:
        raise _malformed(setting, text)
    return [entry.strip() for entry in entries]


def written_range(values: Sequence[Any], separator: str = ", ") -> str:
    """Write values so that `read_range` reads them back."""
    texts = [written(value) for value in values]
    if isinstance(values[0], tuple) or any("," in text or " " in text for text in texts):
        separator = "; "
    return separator.join(texts)


def written_ends(values: Sequence[float]) -> str:
    """Write the least and the greatest positive value as "1..100", if they differ."""
    positive = {value for value in values if value > 0}
    if len(positive) < 2:
        return ""
    return f"{written(min(positive))}..{written(max(positive))}"


def _between(setting: str, text: str, count: int, is_whole: bool) -> list[Any]:
    try:
        low, high = (float(end) for end in text.split(".."))
    except ValueError:
        raise _malformed(setting, text) from None
    if not -1e100 < low < high < 1e100:
        raise _malformed(setting, text)
    if is_whole and high - low < 2 * count:
        return list(range(round(low), round(high) + 1))
    inside = [value for value in spread(low, high, count, is_whole) if low < value < high]
    ends = [round(low), round(high)] if is_whole else [low, high]
    return sorted({*ends, *inside})


def _malformed(setting: str, text: str) -> SettingError:
    message = say(
        "“{text}” is not a range. Give up to {most} values, such as 1, 3, 10, or two ends, such "
        "as 1..100.",
        text=text[:60],
        most=MOST_VALUES,
    )
    return SettingError(setting, message)
