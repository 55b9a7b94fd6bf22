"""The settings of the gradient-descent page."""

from mlviz.data.dataset import Dataset
from mlviz.models.ridge import Ridge
from mlviz.models.suiting import arriving, stable
from mlviz.player.scene import Changes
from mlviz.settings.common import (
    OWN_FILE,
    PageSettings,
    learning_rate,
    rate_schedule,
    read_schedule,
    step_count,
)
from mlviz.settings.controls import by_ratio, choice, integer
from mlviz.settings.history import history_setting
from mlviz.settings.starts import start_setting


class Settings(PageSettings):
    alpha: float = learning_rate(0.1)
    steps: int = step_count(200)
    batch: str = choice(
        "all",
        "Examples a step",
        {"all": "Batch", "mini": "Mini-batch", "single": "Single"},
        help="How many examples each step's gradient is taken over.",
    )
    batch_size: int = integer(
        8, "Mini-batch size", 1, 10_000, by_ratio(1, 100), when=lambda s: s.batch == "mini"
    )
    start: tuple[float, ...] = start_setting()
    schedule: str = rate_schedule()
    history: str = history_setting()

    def ridge(self) -> Ridge:
        """The gradient's own view is of all the examples, and each of the three rates is fixed."""
        size = {"all": 0, "mini": self.batch_size, "single": 1}[self.batch]
        return Ridge(
            scale=self.scale,
            optimizer="gd",
            alpha=self.alpha,
            steps=self.steps,
            start=self.start,
            schedule=() if self.view == "rates" else read_schedule(self.schedule),
            batch_size=0 if self.view == "gradient" else size,
            seed=self.seed,
        )


def suited(s: Settings, data: Dataset, more_steps: bool) -> Changes:
    """A built-in example may be slow on purpose, and is left alone unless it diverges."""
    if s.dataset != OWN_FILE and stable(s.ridge(), data.train):
        return {}
    return arriving(s.ridge(), data.train, more_steps)
