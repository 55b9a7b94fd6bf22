"""The settings of the logistic-regression page, and the model that they name."""

from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models.logistic import Logistic
from mlviz.settings.along import axes_setting
from mlviz.settings.batches import batch_setting, batch_size_setting, examples_per_step
from mlviz.settings.common import (
    OPTIMIZERS,
    learning_rate,
    penalty,
    polynomial_degree,
    rate_schedule,
    read_schedule,
    step_count,
)
from mlviz.settings.controls import choice, evenly, number
from mlviz.settings.history import HomeworkSettings
from mlviz.settings.starts import start_setting

FAR = 6.8  # widths of the data, which puts the far point of the six in a row at 40


class Settings(HomeworkSettings):
    """The settings of the logistic-regression page."""

    alpha: float = learning_rate(
        0.7, when=lambda s: s.optimizer in FIXED_RATE or s.view == "basins"
    )
    steps: int = step_count(200)
    degree: int = polynomial_degree(1)
    lam: float = penalty(0)
    optimizer: str = choice(
        "gd", "Optimiser", OPTIMIZERS, help="The last four choose their own step lengths."
    )
    batch: str = batch_setting(when=lambda s: s.optimizer in FIXED_RATE)
    batch_size: int = batch_size_setting(when=lambda s: s.optimizer in FIXED_RATE)
    start: tuple[float, ...] = start_setting()
    far: float = number(
        FAR,
        "Distance of the outlier",
        0,
        1000,
        evenly(0, FAR, 0.4),
        help="How far beyond the data the extra positive example goes, in widths of the data.",
    )
    schedule: str = rate_schedule(when=lambda s: s.optimizer in FIXED_RATE)
    axes: str = axes_setting()


def model_of(s: Settings) -> Logistic:
    """Return the model that the settings name."""
    return Logistic(
        s.degree,
        s.lam,
        s.scale,
        optimizer=s.optimizer,
        alpha=s.alpha,
        steps=s.steps,
        start=s.start,
        schedule=read_schedule(s.schedule) if s.optimizer in FIXED_RATE else (),
        batch_size=examples_per_step(s.batch, s.batch_size),
        seed=s.seed,
    )
