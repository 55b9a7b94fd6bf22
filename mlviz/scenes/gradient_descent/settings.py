"""The settings of the gradient-descent page."""

from mlviz.data.dataset import Dataset
from mlviz.models.ridge import Ridge
from mlviz.models.suiting import arriving, stable
from mlviz.player.scene import Changes
from mlviz.settings.batches import batch_setting, batch_size_setting, examples_per_step
from mlviz.settings.common import (
    OWN_FILE,
    learning_rate,
    rate_schedule,
    read_schedule,
    step_count,
)
from mlviz.settings.history import HomeworkSettings
from mlviz.settings.starts import start_setting


class Settings(HomeworkSettings):
    alpha: float = learning_rate(0.1)
    steps: int = step_count(200)
    batch: str = batch_setting()
    batch_size: int = batch_size_setting()
    start: tuple[float, ...] = start_setting()
    schedule: str = rate_schedule()

    def ridge(self) -> Ridge:
        """Return the model. The Gradient tab uses every example, and Learning rate no schedule."""
        size = examples_per_step(self.batch, self.batch_size)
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
    """Make descent converge. A built-in example may be slow on purpose, but must not diverge."""
    if s.dataset != OWN_FILE and stable(s.ridge(), data.train):
        return {}
    return arriving(s.ridge(), data.train, more_steps)
