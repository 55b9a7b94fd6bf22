"""The settings of the perceptron page, and the model that they name."""

import numpy as np

from mlviz.models.perceptron import Perceptron
from mlviz.settings.along import axes_setting
from mlviz.settings.controls import by_ratio, choice, integer, number, numbers
from mlviz.settings.history import HomeworkSettings
from mlviz.settings.repeats import measure_setting, repeats_setting, run_setting
from mlviz.settings.starts import start_setting

MOST_UPDATES = 200_000
BIASES = np.arange(-20, 21) / 10  # the stops of the slider for w₀
TURNS = np.arange(0, 360, 3)  # and of the slider for the direction of w, in degrees


class Settings(HomeworkSettings):
    algorithm: str = choice(
        "pla",
        "Algorithm",
        {"pla": "PLA", "pocket": "Pocket"},
        help="PLA is the perceptron learning algorithm. The pocket algorithm runs it, and keeps "
        "the w that has made the fewest mistakes.",
    )
    order: str = choice(
        "cyclic",
        "Next mistake",
        {"cyclic": "Cyclic", "random": "Random", "shuffled": "Random cycle"},
        help="Cyclic visits the examples in order, again and again. Random picks any mistake. "
        "Random cycle shuffles the examples once, and then visits them in that order.",
    )
    steps: int = integer(
        200,
        "Most updates",
        1,
        MOST_UPDATES,
        by_ratio(1, 10_000),
        help="PLA halts sooner if it can.",
    )
    start: tuple[float, ...] = start_setting("w")
    eta: float = number(
        1,
        "Learning rate η",
        1e-9,
        1e6,
        by_ratio(0.01, 10),
        help="Each update adds η·y·x. From w = 0 that changes the length of w, and nothing else.",
    )
    repeats: int = repeats_setting()
    run: int = run_setting()
    measure: str = measure_setting()
    axes: str = axes_setting()
    angle: float = number(
        60,
        "Direction of w",
        0,
        360,
        [*TURNS.tolist(), 360],
        help="In degrees, from the first axis.",
    )
    bias: float = number(
        0,
        "Bias w₀",
        -1e30,
        1e30,
        BIASES.tolist(),
        help="It slides the decision boundary along w, and does not turn it.",
    )
    probe: tuple[float, ...] = numbers(
        (),
        "Ringed example",
        -1e50,
        1e50,
        2,
        help="The example nearest to this place is ringed.",
        example="1, −0.5",
        placed=True,
    )


def model_of(s: Settings) -> Perceptron:
    """Make the perceptron that the settings describe."""
    return Perceptron(s.algorithm, s.order, s.eta, s.steps, s.start, s.scale, s.seed, s.run)
