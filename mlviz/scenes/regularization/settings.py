"""The settings of the regularization page."""

import numpy as np

from mlviz.learn.run import Array
from mlviz.scenes.fitting.rates import rate_setting
from mlviz.scenes.fitting.starts import start_setting
from mlviz.settings.common import PageSettings, penalty, polynomial_degree, step_count
from mlviz.settings.controls import choice, numbers
from mlviz.words.numbers import theta_name


class Settings(PageSettings):
    degree: int = polynomial_degree(9)
    lam: float = penalty(0.01)
    over: str = choice(
        "lam",
        "Timeline over",
        {"lam": "λ", "degree": "Degree"},
        help="The timeline varies this, and rests at the value that its slider sets.",
    )
    penalised: tuple[int, ...] = numbers(
        (), "Penalise only θⱼ, j =", 1, 500, 500, help="Such as 3, 4. Empty means all but the bias."
    )
    alpha: float = rate_setting()
    steps: int = step_count(30)
    start: tuple[float, ...] = start_setting()

    def priced(self, width: int) -> Array:
        """The diagonal of L: which of `width` parameters are penalised."""
        return np.isin(np.arange(width), self.penalised or range(1, width))

    def priced_note(self, width: int) -> str:
        """Which those are, if the user has chosen."""
        names = [theta_name(j) for j in np.flatnonzero(self.priced(width)).tolist()]
        if not self.penalised:
            return ""
        listed = ", ".join(names if len(names) <= 5 else [*names[:4], "…"])
        return f"λ is only on {listed}." if names else "No term of this degree is penalised."
