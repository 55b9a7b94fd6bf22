"""The settings of the bias-variance page."""

from mlviz.models.diagnosis.remedies import HIGHEST_DEGREE
from mlviz.settings.common import PageSettings, penalty, polynomial_degree
from mlviz.settings.controls import by_ratio, choice, flag, integer, number, numbers
from mlviz.words import later

ALL_ROWS = 200_000
REMEDIES = {
    "data": later("More data"),
    "fewer": later("Fewer features"),
    "more": later("More features"),
    "terms": later("Polynomial features"),
    "down": later("Decrease λ"),
    "up": later("Increase λ"),
}


class Settings(PageSettings):
    pairs_classes = True

    degree: int = polynomial_degree(3, HIGHEST_DEGREE)
    lam: float = penalty(0)
    rows: int = integer(
        ALL_ROWS,
        "Training examples m",
        2,
        ALL_ROWS,
        [*by_ratio(5, 1000), ALL_ROWS],
        help="The model is trained on at most this many. Any others are kept in reserve.",
        special={ALL_ROWS: "All"},
    )
    spare: int = integer(
        0,
        "Features in reserve",
        0,
        499,
        range(11),
        help="How many of the last features the model goes without. It always keeps the first.",
    )
    dropped: tuple[int, ...] = numbers(
        (),
        "Features dropped",
        1,
        500,
        499,
        help="The features that the model goes without, by their numbers, such as 2,5.",
        example="2, 5",
        placed=True,
    )
    goal: float = number(
        0,
        "Baseline error",
        0,
        1e30,
        [0, *by_ratio(0.001, 1)],
        help="The error that a good model would have, if you know it. Auto estimates it.",
        special={0: "Auto"},
        placed=True,
    )
    remedy: str = choice("data", "Remedy", REMEDIES, help="The change that is tried.")
    rival: int = integer(
        1, "Degree to compare", 1, HIGHEST_DEGREE, help="The degree of the model on the left."
    )
    refits: int = integer(
        20, "Refits", 2, 100, by_ratio(2, 100), help="How many training sets are drawn."
    )
    sort: bool = flag(
        True,
        "Sort the data first",
        help="Sorts by class, or by the first feature. Otherwise the examples keep their order.",
    )
