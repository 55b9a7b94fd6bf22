"""Logistic regression: a probability from a linear score."""

from functools import partial

from mlviz.homework.assignment import assignment_of
from mlviz.learn import logistic, optimizers
from mlviz.learn.numerics.bfgs import multiplied_out
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.logistic_regression import suiting, views
from mlviz.scenes.logistic_regression.basins import basins
from mlviz.scenes.logistic_regression.exercises import EXERCISES
from mlviz.scenes.logistic_regression.far_point import far_point
from mlviz.scenes.logistic_regression.no_formula import no_formula
from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.settings.topic import Listing, Preset, Topic, View


def _trained(s: Settings) -> list[Listing]:
    update = [Listing(optimizers.bfgs_update, multiplied_out)] * (s.optimizer == "bfgs")
    return [Listing(logistic.cost_and_gradient), Listing(optimizers.METHODS[s.optimizer]), *update]


_of_one_run = partial(
    View[Settings],
    task="binary",
    controls=("optimizer", "alpha", "lam", "degree", "steps"),
    more=("batch", "batch_size", "scale", "start", "schedule", "holdout", "axes"),
    suit=[suiting.OPTIMISER],
    source=_trained,
)
_MOONS = "dataset=moons&size=80&noise=0.45&holdout=0.4&degree=6&scale=true&optimizer=bfgs"

TOPIC = Topic(
    "logistic-regression",
    "A sigmoid turns a score into a probability, and its boundary moves as the cost falls.",
    Settings,
    defaults="dataset=exam&noise=0.3",
    views={
        "boundary": _of_one_run(
            "Boundary",
            views.boundary,
            "It predicts the positive class where the score is above 0, so that h passes 0.5.",
        ),
        "surface": _of_one_run(
            "Surface",
            views.surface,
            "The probability as a height, with each example at the height of its label.",
        ),
        "sigmoid": View(
            "Why a sigmoid",
            far_point,
            "One more positive moves far out on its own side. Watch where each fit crosses 0.5.",
            task="binary",
            controls=("far", "lam"),
            more=("scale", "holdout"),
            defaults="dataset=six-in-a-row&lam=0.1",
            suit=[suiting.UNITS],
            source=lambda s: [Listing(logistic.sigmoid), Listing(logistic.cost_and_gradient)],
        ),
        "labels": _of_one_run(
            "Cost per label",
            views.labels,
            "A confident mistake costs the most. Both ways of writing the label give one cost.",
            source=lambda s: [Listing(logistic.label_costs), Listing(logistic.margin_costs)],
        ),
        "basins": View(
            "Why log loss",
            basins,
            "Gradient descent from six starts. Log loss is convex; squared error need not be.",
            task="binary",
            controls=("alpha", "steps", "lam"),
            more=("scale", "start", "holdout"),
            defaults="dataset=stray-negative&alpha=0.3&steps=500",
            suit=[suiting.RATE],
            source=lambda s: [
                Listing(logistic.squared_error_slopes),
                Listing(logistic.label_slopes),
                Listing(logistic.descend_from),
            ],
        ),
        "formula": View(
            "No formula",
            no_formula,
            "At a minimum every slope is 0. At the normal equation's θ, log loss still slopes.",
            task="binary",
            controls=("lam", "degree"),
            more=("scale", "holdout", "axes"),
            source=lambda s: [Listing(logistic.cost_and_gradient), Listing(optimizers.newton)],
        ),
        **homework_view(
            lambda s, data: assignment_of(model_of(s), data),
            task="binary",
            controls=("alpha", "lam", "degree", "scale"),
            more=("steps", "optimizer", "batch", "batch_size", "start", "schedule", "holdout"),
            alternatives={"scale": (False, True), "batch": ("single",)},
            sizes={"degree": range(1, 16)},
        ),
    },
    presets=(
        Preset(
            "Swing in",
            "",
            "The boundary swings out from the origin into place, and the sigmoid steepens.",
        ),
        Preset(
            "Circles",
            "dataset=circles&noise=0.25&degree=2&lam=0.1",
            "No line can split these. With squared terms the same model draws a ring round one.",
        ),
        Preset(
            "Overfit",
            f"{_MOONS}&lam=0",
            "Degree 6 and no penalty: every training point is right, and the held-out cost soars.",
        ),
        Preset(
            "Penalised",
            f"{_MOONS}&lam=1",
            "The same terms with λ = 1: a few training mistakes, but fewer held-out ones.",
        ),
        Preset(
            "Separable",
            "dataset=separable&size=60",
            "With no mistakes left the cost still falls, as θ grows and the sigmoid nears a step.",
        ),
        Preset(
            "Raw units",
            "dataset=credit&noise=0.4&alpha=0.0005",
            "In raw units a safe α crawls, far above the least cost. BFGS arrives within 20 steps.",
        ),
        Preset(
            "Far point",
            "view=sigmoid",
            "An easy positive at 40 drags least squares from 3.5 to 4.6. The sigmoid stays at 3.5.",
        ),
        Preset(
            "Two basins",
            "view=basins",
            "Squared error ends at 0.1234 or 0.1108, by where it starts. Log loss has one answer.",
        ),
        Preset(
            "No normal equation",
            "view=formula",
            "The least-squares θ leaves log loss a slope. Newton's method removes it, in steps.",
        ),
    ),
    exercises=EXERCISES,
)
