"""The settings of the linear-regression page."""

from mlviz.learn.optimizers import FIXED_RATE
from mlviz.settings.common import OPTIMIZERS, penalty, polynomial_degree, step_count
from mlviz.settings.controls import by_ratio, choice, flag, integer
from mlviz.settings.history import HomeworkSettings
from mlviz.settings.starts import automatic_rate, start_setting


def _descends(s: "Settings") -> bool:
    """Tell whether the view runs a descent. Only Fit can do without one."""
    return s.solver == "descent" or s.view != "fit"


class Settings(HomeworkSettings):
    degree: int = polynomial_degree(1)
    solver: str = choice(
        "descent",
        "Solver",
        {"descent": "Descent", "normal": "Normal equation"},
        help="Descend to the minimum of J in steps, or solve for it at once.",
    )
    optimizer: str = choice("gd", "Optimiser", OPTIMIZERS, when=_descends)
    alpha: float = automatic_rate(when=lambda s: _descends(s) and s.optimizer in FIXED_RATE)
    steps: int = step_count(200, when=_descends)
    lam: float = penalty(0)
    duplicate: bool = flag(
        False, "Duplicate a feature", help="Puts a copy of the first feature right after it."
    )
    start: tuple[float, ...] = start_setting()
    rows: int = integer(
        10_000,
        "Examples m",
        1,
        10**9,
        by_ratio(10, 1e9, (1, 3)),
        help="The size of the imagined data.",
    )
