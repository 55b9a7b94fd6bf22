"""The settings of the logistic-regression page."""

from mlviz.learn.optimizers import FIXED_RATE
from mlviz.scenes.fitting.starts import start_setting
from mlviz.settings.common import (
    OPTIMIZERS,
    PageSettings,
    learning_rate,
    penalty,
    polynomial_degree,
    step_count,
)
from mlviz.settings.controls import choice, number


class Settings(PageSettings):
    alpha: float = learning_rate(
        0.7, when=lambda s: s.optimizer in FIXED_RATE or s.view == "basins"
    )
    steps: int = step_count(200)
    degree: int = polynomial_degree(1)
    lam: float = penalty(0)
    optimizer: str = choice(
        "gd", "Optimiser", OPTIMIZERS, help="The last four choose their own step lengths."
    )
    start: tuple[float, ...] = start_setting()
    far: float = number(
        6.8,
        "Far point",
        0.01,
        1000,
        [0.5, 1, 2, 3, 4, 5, 6.8, 8, 10, 12, 15, 20],
        help="How far beyond the data the extra positive example goes, in widths of the data.",
    )
