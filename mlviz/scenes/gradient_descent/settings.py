"""The settings of the gradient-descent page."""

from mlviz.scenes.fitting.starts import start_setting
from mlviz.settings.common import PageSettings, learning_rate, step_count
from mlviz.settings.controls import by_ratio, choice, integer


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
