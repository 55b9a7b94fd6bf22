"""Declaring a setting once: its type, range, default, label and help.

Each function returns a pydantic field that carries a Control. Validation, links, widgets and the
settings reference are all made from that.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, Unpack

from pydantic import AfterValidator, BeforeValidator, Field

from mlviz.settings.stops import refined
from mlviz.words import later, say
from mlviz.words.numbers import as_typed


@dataclass(frozen=True, eq=False)
class Control:
    kind: Literal["slider", "flag", "choice", "several", "text", "lines"]
    label: str
    expects: str  # completes "it must be …"
    help: str = ""
    when: Callable[[Any], bool] | None = None  # shown only while this holds for the settings
    options: Mapping[str, str] = field(default_factory=dict)
    stops: Sequence[float] = ()  # where the slider rests; anything in range can be typed
    placed: bool = False  # in the data's own units, so that other data resets it
    layers: bool = False  # a list of layer sizes, which gets + and − buttons
    limits: tuple[float, float, int] | None = None  # of a list: least, greatest, and how many
    facts: Mapping[str, object] = field(default_factory=dict)  # for the places in `expects`
    special: Mapping[float, str] = field(default_factory=dict)  # words shown for numbers: 0, "Auto"
    example: str = ""  # shown in its box while that is empty

    def takes(self) -> str:
        """Say which values the control accepts."""
        return say(self.expects, **self.facts)

    def applies_to(self, settings: Any) -> bool:
        """Say whether the control has any effect with these settings."""
        return self.when is None or self.when(settings)

    def bad_entry(self, value: Any) -> str:
        """Name the first entry of a typed list that is not a number in range, if there is one."""
        if not self.limits:
            return ""
        low, high, _ = self.limits
        for place, entry in enumerate(_split(written(value)), 1):
            try:
                fits = low <= float(entry) <= high
            except ValueError:
                fits = False
            if not fits:
                return say("Check entry {place}, “{entry}”.", place=place, entry=entry[:20])
        return ""

    @property
    def is_prose(self) -> bool:
        """Whether it holds the user's own text, and not a number, a choice or a list."""
        return self.kind in ("text", "lines") and not self.limits


_TYPED = BeforeValidator(lambda value: as_typed(value) if isinstance(value, str) else value)


class Extras(TypedDict, total=False):
    help: str
    when: Callable[[Any], bool]
    placed: bool
    layers: bool
    special: Mapping[float, str]
    example: str


def written(value: Any) -> str:
    """Write a setting's value as it stands in a link. It reads back exactly."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace("e+", "e")
    if isinstance(value, tuple | list):
        return ",".join(map(written, value))
    return str(value)


def evenly(low: float, high: float, step: float) -> list[float]:
    """List slider stops from `low` to `high`, `step` apart."""
    return [round(low + k * step, 10) for k in range(round((high - low) / step) + 1)]


def by_ratio(
    low: float, high: float, per_decade: Sequence[float] = (1, 1.5, 2, 3, 5, 7)
) -> list[float]:
    """Round numbers on a log scale."""
    decades = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    stops = (float(f"{digits}e{decade}") for decade in decades for digits in per_decade)
    return [stop for stop in stops if low <= stop <= high]


def number(
    default: float,
    label: str,
    low: float,
    high: float,
    stops: Sequence[float],
    **extras: Unpack[Extras],
) -> Any:
    """Declare a setting that is a number, with a slider."""
    expects = later("a number from {low:g} to {high:g}")
    facts = {"low": low, "high": high}
    control = Control("slider", label, expects, stops=refined(stops), facts=facts, **extras)
    return _declare(Field(float(default), ge=low, le=high, allow_inf_nan=False), control, _TYPED)


def integer(
    default: int,
    label: str,
    low: int,
    high: int,
    stops: Sequence[float] = (),
    **extras: Unpack[Extras],
) -> Any:
    """Declare a setting that is a whole number, with a slider."""
    expects = later("a whole number from {low:,} to {high:,}")
    facts = {"low": low, "high": high}
    stops = stops or range(low, high + 1)
    whole = sorted({int(stop) for stop in (refined(stops) if stops[-1] > 200 else stops)})
    control = Control("slider", label, expects, stops=whole, facts=facts, **extras)
    return _declare(Field(default, ge=low, le=high), control, _TYPED)


def flag(default: bool, label: str, **extras: Unpack[Extras]) -> Any:
    """Declare a setting that is on or off."""
    return _declare(Field(default), Control("flag", label, later("true or false"), **extras))


def choice(default: str, label: str, options: Mapping[str, str], **extras: Unpack[Extras]) -> Any:
    """Declare a choice of one of `options`, which maps the name in a link to the name on screen."""
    expects = later("one of {names}")
    facts = {"names": ", ".join(filter(None, options))}
    control = Control("choice", label, expects, options=options, facts=facts, **extras)
    return _declare(Field(default), control, _holds(lambda name: name in options))


def several(
    default: tuple[str, ...], label: str, options: Mapping[str, str], **extras: Unpack[Extras]
) -> Any:
    """Declare a choice of any of `options`, as a tuple[str, ...] in their declared order."""
    expects = later("some of {names}, with commas between")
    facts = {"names": ", ".join(options)}
    in_order = AfterValidator(lambda names: tuple(name for name in options if name in names))
    control = Control("several", label, expects, options=options, facts=facts, **extras)
    known = _holds(lambda names: set(names) <= set(options))
    return _declare(Field(default), control, BeforeValidator(_split), known, in_order)


def numbers(
    default: tuple[float, ...],
    label: str,
    low: float,
    high: float,
    most: int,
    **extras: Unpack[Extras],
) -> Any:
    """Declare a typed list of numbers, as a tuple[float, ...] or tuple[int, ...]."""
    expects = later("up to {most} numbers from {low:g} to {high:g}, with commas between")
    facts = {"low": low, "high": high, "most": most}
    fits = _holds(lambda values: len(values) <= most and all(low <= v <= high for v in values))
    control = Control("text", label, expects, limits=(low, high, most), facts=facts, **extras)
    return _declare(Field(default), control, BeforeValidator(_split), fits)


def text(
    default: str, label: str, most: int = 300, lines: bool = False, **extras: Unpack[Extras]
) -> Any:
    """Declare a setting that is typed text, of one line or several."""
    expects = later("at most {most:,} characters")
    facts = {"most": most}
    control = Control("lines" if lines else "text", label, expects, facts=facts, **extras)
    return _declare(Field(default, max_length=most), control)


def checked_text(
    label: str, expects: str, parse: Callable[[str], object], **extras: Unpack[Extras]
) -> Any:
    """Declare text, empty by default, that `parse` accepts without a ValueError."""
    parses = _holds(lambda value: parse(value) is not None)
    return _declare(Field(""), Control("text", label, expects, **extras), _TYPED, parses)


def _declare(info: Any, control: Control, *validators: object) -> Any:
    info.metadata += [*validators, control]
    return info


def _holds(test: Callable[[Any], bool]) -> AfterValidator:
    def check(value: Any) -> Any:
        if not test(value):
            raise ValueError
        return value

    return AfterValidator(check)


def _split(value: Any) -> Any:
    return as_typed(value).replace(",", " ").split() if isinstance(value, str) else value
