"""The settings of the neural-network page."""

from mlviz.learn.network_inputs import PLAIN, TERMS
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models.network import MOST_STEPS, Network
from mlviz.scenes.drawing.wiring import ACTIVATION_NAMES
from mlviz.settings.along import axes_setting
from mlviz.settings.common import (
    OPTIMIZERS,
    learning_rate,
    penalty,
    polynomial_degree,
    rate_schedule,
    read_schedule,
    step_count,
)
from mlviz.settings.controls import by_ratio, choice, integer, numbers, several
from mlviz.settings.history import HomeworkSettings
from mlviz.settings.repeats import measure_setting, repeats_setting, run_setting

MOST_LAYERS = 6
MOST_UNITS = 128
FEATURE_COUNTS = sorted({int(n) for n in by_ratio(1, 10_000, (1, 1.5, 2, 2.5, 3, 4, 5, 7))})


class Settings(HomeworkSettings):
    alpha: float = learning_rate(
        0.03,
        help="The size of each step. Changing it keeps the same starting weights.",
        when=lambda s: s.optimizer in FIXED_RATE,
    )
    schedule: str = rate_schedule(when=lambda s: s.optimizer in FIXED_RATE)
    steps: int = step_count(
        300,
        MOST_STEPS,
        help="More steps train further: the earlier ones stay exactly as they were.",
    )
    layers: tuple[int, ...] = numbers(
        (4, 3),
        "Hidden layers",
        1,
        MOST_UNITS,
        MOST_LAYERS,
        help="The units in each, such as 8,8,8. With none, this is logistic or linear regression.",
        layers=True,
    )
    activation: str = choice("tanh", "Activation function", ACTIVATION_NAMES)
    inputs: tuple[str, ...] = several(
        PLAIN,
        "Inputs",
        {name: term.label for name, term in TERMS.items()},
        help="Made from the first two features. Any further features are always fed in.",
    )
    lam: float = penalty(0)
    penalty: str = choice(
        "l2",
        "Regularisation",
        {"l2": "L2", "l1": "L1"},
        help="L2 is (λ/2m)ΣΘ². L1 is (λ/m)Σ|Θ|, which drives many weights to nearly 0.",
    )
    optimizer: str = choice(
        "adam",
        "Optimiser",
        {name: label for name, label in OPTIMIZERS.items() if name != "newton"},
        help="The last three choose their own step lengths, and use every example in each step.",
    )
    batch_size: int = integer(
        256,
        "Mini-batch size",
        1,
        200_000,
        [2**k for k in range(13)],
        help="The examples that each step uses, or all if there are fewer. "
        "With 1, this is stochastic gradient descent.",
        when=lambda s: s.optimizer in FIXED_RATE,
    )
    init: str = choice(
        "random",
        "Initialisation",
        {"random": "Random", "equal": "Equal", "zero": "Zero"},
        help="Random ones are fixed by the seed. Equal ones are all 0.5.",
    )
    example: int = integer(
        7, "Digit shown", 0, 1796, [*range(30), *by_ratio(30, 1500)], help="Its number in the data."
    )
    repeats: int = repeats_setting(100)
    run: int = run_setting()
    measure: str = measure_setting()
    axes: str = axes_setting()
    degree: int = polynomial_degree(2, 5)
    width: int = integer(
        100,
        "Features n",
        1,
        10_000,
        FEATURE_COUNTS,
        help="A grey picture of 50 by 50 pixels has 2,500.",
    )


def network_of(s: Settings) -> Network:
    """Make the model that the settings describe."""
    return Network(
        layers=s.layers,
        activation=s.activation,
        inputs=s.inputs,
        lam=s.lam,
        penalty=s.penalty,
        scale=s.scale,
        optimizer=s.optimizer,
        alpha=s.alpha,
        schedule=read_schedule(s.schedule),
        steps=s.steps,
        batch_size=s.batch_size,
        init=s.init,
        seed=s.seed,
        run=s.run,
    )
