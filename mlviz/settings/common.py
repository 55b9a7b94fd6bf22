"""The settings that every page has, and those that several share."""

from functools import cache
from typing import Any, ClassVar, Unpack

from pydantic import ConfigDict

from mlviz.data import edits as hand_edits
from mlviz.data import reading
from mlviz.data.sets import CATALOGUE
from mlviz.settings.controls import (
    Control,
    Extras,
    by_ratio,
    checked_text,
    choice,
    evenly,
    flag,
    integer,
    number,
    several,
    text,
)
from mlviz.settings.sweeps import SweepSettings
from mlviz.words import LANGUAGES

OWN_FILE = "file"
OPTIMIZERS = {
    "gd": "Gradient descent",
    "momentum": "Momentum",
    "adam": "Adam",
    "newton": "Newton",
    "cg": "Conjugate gradient",
    "bfgs": "BFGS",
    "lbfgs": "L-BFGS",
}


def _knob(name: str, help: str) -> Extras:
    """Declare a setting of the generated data.

    Shown only for the sources that take it.
    """
    return {
        "help": help,
        "when": lambda s: (
            s.dataset in CATALOGUE
            and name in CATALOGUE[s.dataset].knobs
            and (name == "classes" or not hand_edits.is_drawing(s.edits))
        ),
    }


class PageSettings(SweepSettings):
    """A page subclasses this. Its Topic may give any setting another default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    # Whether the page, where its task is "any", makes two classes out of more.
    pairs_classes: ClassVar[bool] = False

    view: str = text("", "View", help="The tab shown.")
    dataset: str = choice(
        "blobs",
        "Data",
        {name: source.label for name, source in CATALOGUE.items()} | {OWN_FILE: "Your own data"},
    )
    size: int = integer(
        100, "Examples", 2, 200_000, by_ratio(5, 2000), **_knob("size", "How many are made.")
    )
    noise: float = number(
        0.2,
        "Noise",
        0,
        10,
        evenly(0, 1, 0.05),
        **_knob("noise", "How widely the examples scatter."),
    )
    classes: int = integer(3, "Classes", 2, 6, **_knob("classes", "How many clusters."))
    margin: float = number(
        0.2,
        "Margin",
        0,
        2,
        evenly(0, 1, 0.02),
        **_knob("margin", "The gap between the classes is at least twice this."),
    )
    flip: float = number(
        0,
        "Label noise",
        0,
        0.5,
        evenly(0, 0.3, 0.01),
        **_knob("flip", "The share of labels swapped."),
    )
    skew: float = number(
        0.05,
        "Share positive",
        1e-4,
        0.5,
        by_ratio(0.01, 0.5),
        **_knob("skew", "The share of the examples that are in the positive class."),
    )
    seed: int = integer(
        0, "Random seed", 0, 10**18 - 1, range(21), help="Fixes every random choice."
    )
    file: str = text(
        "", "File", help="The name of your own data. Its examples are never in a link."
    )
    features: str = text(
        "all", "Features", 50_000, help="The columns to learn from. The picture shows the first."
    )
    target: str = text("", "Target", help="The column to predict.")
    positive: str = text("", "Positive class", help="By default the label that sorts last.")
    negative: str = text("", "Negative class", help="By default all the other labels.")
    validation: str = text(
        "", "Validation file", help="Your own validation set, for choosing hyperparameters."
    )
    test: str = text("", "Test file", help="Your own test set, for the final score.")
    part: str = text(
        "",
        "Column of parts",
        help="It says train, validation or test for each row. Found by itself unless it is none.",
    )
    separator: str = checked_text(
        "Separator",
        "one character, tab, space or aligned",
        reading.check_separator,
        help="What stands between the cells of your file.",
    )
    decimal: str = choice(
        "", "Decimal mark", {"": "Worked out", **reading.DECIMALS}, help="Settles 1,234 and 1.234."
    )
    encoding: str = checked_text(
        "Encoding",
        "the name of an encoding, such as utf-8 or cp1252",
        reading.check_encoding,
        help="Change it if letters come out wrong.",
    )
    skip: str = checked_text(
        "Lines to skip",
        "a whole number of lines",
        reading.check_skip,
        help="Lines above the table. Left empty, it is worked out.",
        example="2",
    )
    header: str = choice(
        "", "Header", {"": "Worked out", **reading.HEADERS}, help="Whether the columns have names."
    )
    sheet: str = text("", "Sheet", help="Of a workbook. By default the first that holds data.")
    keep: tuple[str, ...] = several(
        (), "Kept as written", reading.KEEPS, help="What the reader would otherwise skip or mend."
    )
    edits: str = checked_text(
        "Edits",
        f"at most {hand_edits.MOST_EDITS:,} edits such as add:1,2,0;move:7,1,2;remove:3;clear",
        hand_edits.parse,
        help="Points added, moved and removed by hand.",
    )
    holdout: float = number(
        0,
        "Validation share",
        0,
        0.9,
        evenly(0, 0.5, 0.05),
        help="The share of the examples that are not trained on, and form the validation set.",
    )
    scale: bool = flag(
        False,
        "Feature scaling",
        help="Standardises each feature: subtracts its mean on the training set, and divides by "
        "its sample standard deviation.",
    )
    pin: str = text(
        "",
        "Pinned runs",
        100_000,
        help="The names and settings of up to six runs that are kept for comparison.",
    )
    new: str = text(
        "",
        "New example",
        20_000,
        help="The features of an example to predict, with commas between.",
        placed=True,
    )
    exercise: str = text("", "Exercise", help="The exercise that is open.")
    lang: str = choice(
        "",
        "Language",
        {"": "The browser's"} | {code: code for code in LANGUAGES},
        help="Of every word.",
    )

    @classmethod
    @cache
    def controls(cls) -> dict[str, Control]:
        """Return each setting's control, by the setting's name."""
        return {
            name: next(item for item in info.metadata if isinstance(item, Control))
            for name, info in cls.model_fields.items()
        }


KNOBS = ("size", "noise", "classes", "margin", "flip", "skew", "seed")
READING = ("separator", "decimal", "encoding", "skip", "header", "sheet", "keep")
PARTS = ("validation", "test", "part")
OWN_DATA = ("file", "features", "target", "positive", "negative", *PARTS, *READING, "edits")
DATA = ("dataset", *KNOBS, *OWN_DATA)
"""The settings that say what the data is. They travel together from page to page."""


def learning_rate(default: float, **extras: Unpack[Extras]) -> Any:
    """Declare the learning rate α."""
    extras.setdefault(
        "help",
        "The hyperparameter that sets the step size: each step is α times the gradient of the "
        "cost function.",
    )
    return number(default, "Learning rate α", 1e-30, 1e6, by_ratio(1e-3, 10), **extras)


def step_count(default: int, most: int = 200_000, **extras: Unpack[Extras]) -> Any:
    """Declare the most steps that a run takes."""
    extras.setdefault("help", "The most steps to take. A run that converges stops sooner.")
    return integer(default, "Steps", 1, most, by_ratio(1, min(most, 10_000)), **extras)


def penalty(default: float, **extras: Unpack[Extras]) -> Any:
    """Declare the regularisation strength λ."""
    extras.setdefault(
        "help",
        "The hyperparameter that adds a penalty for large weights to the cost function. The bias "
        "is never penalised.",
    )
    return number(
        default, "Regularisation strength λ", 0, 1e9, [0, *by_ratio(1e-4, 1000, (1, 3))], **extras
    )


def polynomial_degree(default: int, most: int = 15, **extras: Unpack[Extras]) -> Any:
    """Declare the degree of the polynomial features."""
    extras.setdefault("help", "Adds every product of features up to this total degree.")
    return integer(default, "Polynomial degree", 1, most, **extras)


def rate_schedule(**extras: Unpack[Extras]) -> Any:
    """Declare `schedule`. A view that lists it lets α be changed from the step in sight."""
    extras.setdefault("help", "15:0.01 means that α is 0.01 from step 15 on.")
    extras.setdefault("example", "15:0.01, 40:0.001")
    return checked_text(
        "Learning rate schedule",
        "steps and rates such as 15:0.01,40:0.001, with the steps rising",
        read_schedule,
        **extras,
    )


def read_schedule(text: str) -> tuple[tuple[int, float], ...]:
    """Read (step, α) for each change, or raise ValueError."""
    pairs = [change.split(":") for change in text.split(",") if change.strip()]
    changes = tuple((int(step), float(alpha)) for step, alpha in pairs)
    steps = [step for step, _ in changes]
    in_range = all(step >= 0 and 0 < alpha <= 1e6 for step, alpha in changes)
    if not in_range or steps != sorted(set(steps)) or len(steps) > 100:
        raise ValueError(text)
    return changes
