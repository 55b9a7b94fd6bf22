"""The settings of the regularization page."""

from dataclasses import replace

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.homework.assignment import Assignment, assignment_of
from mlviz.learn.network import PENALTIES
from mlviz.models.exact import priced
from mlviz.models.lasso import Lasso
from mlviz.models.logistic import Logistic
from mlviz.models.ridge import Ridge
from mlviz.player.scene import Fix, Notice
from mlviz.settings import common
from mlviz.settings.common import polynomial_degree, step_count
from mlviz.settings.controls import choice, numbers
from mlviz.settings.history import HomeworkSettings
from mlviz.settings.starts import automatic_rate, start_setting
from mlviz.words import say
from mlviz.words.numbers import theta_name


class Settings(HomeworkSettings):
    pairs_classes = True

    degree: int = polynomial_degree(9)
    lam: float = common.penalty(0.01)
    penalty: str = choice(
        "l2",
        "Penalty",
        {"l2": "Ridge: Σθ²", "l1": "Lasso: Σ|θ|"},
        help="Ridge shrinks every weight. The lasso sets some exactly to 0.",
    )
    over: str = choice(
        "lam",
        "Timeline over",
        {"lam": "λ", "degree": "Degree"},
        help="The timeline varies this, and rests at the value that its slider sets.",
    )
    penalised: tuple[int, ...] = numbers(
        (),
        "Penalise only θⱼ, j =",
        1,
        500,
        500,
        help="Empty means all but the bias.",
        example="3, 4",
    )
    alpha: float = automatic_rate()
    steps: int = step_count(30)
    start: tuple[float, ...] = start_setting()

    def exact(self, data: Dataset) -> Ridge | Lasso | Logistic:
        kind = Lasso if self.penalty == "l1" else Logistic if data.classes else Ridge
        return kind(self.degree, self.lam, self.scale, self.penalised)

    def descending(self) -> Ridge:
        how = "gd", self.alpha, self.steps, self.start
        return Ridge(self.degree, self.lam, self.scale, self.penalised, *how)

    def assignment(self, data: Dataset) -> Assignment:
        """Gradient descent on the penalised cost, for a number or for two classes."""
        model: Ridge | Logistic = self.descending()
        if data.classes:
            data = two_of(data, self.positive, self.negative)
            how = "gd", self.alpha, self.steps, self.start
            model = Logistic(self.degree, self.lam, self.scale, self.penalised, *how)
        a = assignment_of(model, data)
        return replace(a, shape=replace(a.shape, penalty=PENALTIES[self.penalty]))

    def priced_note(self, width: int) -> str:
        """Which of `width` parameters are penalised, if the user has chosen."""
        if not self.penalised:
            return ""
        names = [theta_name(j) for j in np.flatnonzero(priced(self.penalised, width)).tolist()]
        if not names:
            return say("No term of this degree is penalised.")
        listed = ", ".join(names if len(names) <= 5 else [*names[:4], "…"])
        return say("λ is only on {thetas}.", thetas=listed)

    def ridge_only(self, why: str) -> Notice | None:
        """What a view says that cannot show the lasso."""
        fixes = [Fix(say("Use ridge"), {"penalty": "l2"})]
        return Notice(why, fixes) if self.penalty == "l1" else None
