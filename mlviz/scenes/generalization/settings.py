"""The settings of the generalisation page."""

from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, choice, evenly, integer, number, numbers

MOST_POINTS = 6
MOST_FLIPS = 100


class Settings(PageSettings):
    flips: int = integer(
        10, "Flips N", 1, MOST_FLIPS, help="Each flip stands for one training example."
    )
    coins: int = integer(
        1000, "Coins M", 1, 2000, by_ratio(1, 2000), help="Each coin stands for one hypothesis."
    )
    epsilon: float = number(
        0.25,
        "Tolerance ε",
        0.01,
        0.6,
        evenly(0.05, 0.6, 0.05),
        help="A sample misleads if its share of heads ν is further than this from μ.",
    )
    mu: float = number(
        0.5,
        "Chance of heads μ",
        0,
        1,
        evenly(0, 1, 0.05),
        help="It stands for a hypothesis's error on new examples.",
    )
    experiments: int = integer(
        200,
        "Experiments",
        2,
        2000,
        by_ratio(10, 2000),
        help="How many times all the flips are made afresh.",
    )
    hypotheses: str = choice(
        "lines",
        "Hypothesis set",
        {"rays": "Positive rays", "intervals": "Intervals", "lines": "Lines in the plane"},
    )
    points: int = integer(4, "Points N", 1, MOST_POINTS)
    places: tuple[float, ...] = numbers(
        (),
        "Places of the points",
        -1,
        1,
        2 * MOST_POINTS,
        example="-0.5, 0, 0.5, 0.2",
        help="x₁ and x₂ of each point in turn. Any other point stands on a circle.",
    )
