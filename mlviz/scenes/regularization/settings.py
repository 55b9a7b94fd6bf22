"""The settings of the regularization page."""

from dataclasses import replace

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.homework.assignment import Assignment, assignment_of
from mlviz.learn.network import PENALTIES
from mlviz.models.exact import penalised_mask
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
    """The settings of the regularization page, and the models that they name."""

    pairs_classes = True

    degree: int = polynomial_degree(9)
    lam: float = common.penalty(0.01)
    penalty: str = choice(
        "l2",
        "Penalty",
        {"l2": "Ridge (L2)", "l1": "Lasso (L1)"},
        help="Ridge adds Σθ², which shrinks every weight. The lasso adds Σ|θ|, and sets some to 0.",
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
        """Return the model that is solved exactly, for a number or for two classes."""
        if self.penalty == "l1":
            return Lasso(self.degree, self.lam, self.scale, self.penalised)
        if data.classes:
            return Logistic(self.degree, self.lam, self.scale, self.penalised)
        return Ridge(self.degree, self.lam, self.scale, self.penalised)

    def descending(self) -> Ridge:
        """Return ridge regression that is trained by gradient descent."""
        ridge = Ridge(self.degree, self.lam, self.scale, self.penalised, "gd")
        return replace(ridge, alpha=self.alpha, steps=self.steps, start=self.start)

    def assignment(self, data: Dataset) -> Assignment:
        """Return gradient descent on the regularised cost, for a number or for two classes."""
        model: Ridge | Logistic = self.descending()
        if data.classes:
            data = two_of(data, self.positive, self.negative)
            logistic = Logistic(self.degree, self.lam, self.scale, self.penalised, "gd")
            model = replace(logistic, alpha=self.alpha, steps=self.steps, start=self.start)
        assignment = assignment_of(model, data)
        shape = replace(assignment.shape, penalty=PENALTIES[self.penalty])
        return replace(assignment, shape=shape)

    def priced_note(self, width: int) -> str:
        """Say which of `width` parameters are penalised, if the user has chosen."""
        if not self.penalised:
            return ""
        names = [
            theta_name(j) for j in np.flatnonzero(penalised_mask(self.penalised, width)).tolist()
        ]
        if not names:
            return say("No term of this degree is penalised.")
        if len(names) > 5:
            names = [*names[:4], "…"]
        return say("λ is only on {thetas}.", thetas=", ".join(names))

    def ridge_only(self, why: str) -> Notice | None:
        """Return a notice for a view that cannot show the lasso, if the lasso is chosen."""
        if self.penalty != "l1":
            return None
        return Notice(why, [Fix(say("Use ridge"), {"penalty": "l2"})])
