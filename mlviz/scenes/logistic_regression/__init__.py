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
from mlviz.scenes.logistic_regression.tuning import TUNING
from mlviz.settings.topic import Listing, Preset, Topic, View


def _trained(s: Settings) -> list[Listing]:
    listings = [Listing(logistic.cost_and_gradient), Listing(optimizers.METHODS[s.optimizer])]
    if s.optimizer == "bfgs":
        listings.append(Listing(optimizers.bfgs_update, multiplied_out))
    return listings


_of_one_run = partial(
    View[Settings],
    task="binary",
    controls=("optimizer", "alpha", "lam", "degree"),
    more=("steps", "batch", "batch_size", "scale", "start", "schedule", "holdout", "axes"),
    suit=[suiting.OPTIMISER],
    source=_trained,
    tuning=TUNING,
)
_MOONS = "dataset=moons&size=80&noise=0.45&holdout=0.4&degree=6&scale=true&optimizer=bfgs"

TOPIC = Topic(
    "logistic-regression",
    "A sigmoid turns a score into a probability, and the decision boundary moves as J falls.",
    Settings,
    defaults="dataset=exam&noise=0.3",
    views={
        "boundary": _of_one_run(
            "Decision boundary",
            views.boundary,
            "The hypothesis h is a probability. On the decision boundary, θᵀx = 0 and h = 0.5.",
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
            "Log loss",
            views.labels,
            "Log loss (cross-entropy) is largest for a confident mistake. Its two forms are equal.",
            source=lambda s: [Listing(logistic.label_costs), Listing(logistic.margin_costs)],
        ),
        "basins": View(
            "Why not squared error",
            basins,
            "Gradient descent runs from six starts. Log loss is convex; squared error need not be.",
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
        "surface": _of_one_run(
            "Surface",
            views.surface,
            "The probability is drawn as a height, with each example at the height of its label.",
            advanced=True,
        ),
        "formula": View(
            "No normal equation",
            no_formula,
            "At a minimum the gradient is 0. The bars test that at the normal equation's θ.",
            task="binary",
            controls=("lam", "degree"),
            more=("scale", "holdout", "axes"),
            advanced=True,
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
            "Learning a boundary",
            "",
            "The decision boundary moves from the origin into place, and the sigmoid steepens.",
        ),
        Preset(
            "A curved boundary",
            "dataset=circles&noise=0.25&degree=2&lam=0.1",
            "No line can split these. With squared terms the same model draws a ring round one.",
        ),
        Preset(
            "Overfitting",
            f"{_MOONS}&lam=0",
            "At degree 6 with λ = 0, training accuracy is 100% while the validation cost soars.",
        ),
        Preset(
            "Regularisation",
            f"{_MOONS}&lam=1",
            "With λ = 1, degree 6 makes a few training mistakes, but does better in validation.",
        ),
        Preset(
            "Linearly separable",
            "dataset=separable&size=60",
            "With no mistakes left the cost still falls, as θ grows and the sigmoid nears a step.",
        ),
        Preset(
            "No feature scaling",
            "dataset=credit&noise=0.4&alpha=0.0005",
            "Without feature scaling α must be tiny, so descent is slow. BFGS is far faster.",
        ),
        Preset(
            "An outlier tilts least squares",
            "view=sigmoid",
            "An outlier moves the least-squares boundary from 3.5 to 4.6. The sigmoid's stays put.",
        ),
        Preset(
            "Two local minima",
            "view=basins",
            "Squared error has two local minima, and the start decides which. Log loss has one.",
        ),
        Preset(
            "Least squares misses the minimum",
            "view=formula",
            "At the least-squares θ the gradient of log loss is not 0. Newton's method makes it 0.",
        ),
    ),
    exercises=EXERCISES,
)
