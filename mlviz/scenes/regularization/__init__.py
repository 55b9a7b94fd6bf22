"""Overfitting, and the penalty that cures it."""

from functools import partial

from mlviz.learn import lasso, linear, logistic, optimizers
from mlviz.learn.numerics.active_set import lasso_weights
from mlviz.learn.numerics.penalised_newton import penalised_newton
from mlviz.learn.numerics.sparse_logistic import sparse_logistic
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.drawing.descent_source import COST, NORMAL_EQUATION
from mlviz.scenes.regularization import suiting
from mlviz.scenes.regularization.decay import decay
from mlviz.scenes.regularization.exercises import EXERCISES
from mlviz.scenes.regularization.paths import equation, path
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.shapes import shapes
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_DEGREE = Suiting(("degree",), suiting.degree)
_SCALE = Suiting(("scale",), suiting.scale)
_PENALTY = Suiting(("lam",), suiting.lasso_penalty)
_LASSO = Listing(lasso.coordinate_descent, tuned=lasso_weights)


def _source(s: Settings) -> list[Listing]:
    return [_LASSO if s.penalty == "l1" else NORMAL_EQUATION]


def _classifier_source(s: Settings) -> list[Listing]:
    if s.penalty == "l1":
        return [Listing(sparse_logistic)]
    return [Listing(logistic.cost_and_gradient), Listing(optimizers.newton, penalised_newton)]


TOPIC = Topic(
    "regularization",
    "A flexible model fits the noise, until a price on large weights calms it down.",
    Settings,
    defaults="dataset=curve&size=30&noise=0.3&holdout=0.5&scale=true",
    views={
        "regression": View(
            "Regression",
            path,
            "Only the filled points are fitted. The hollow ones tell how good the fit is.",
            task="regression",
            controls=("degree", "lam", "penalty", "over", "holdout"),
            more=("scale", "penalised"),
            defaults="lam=1",
            suit=(_DEGREE, _PENALTY),
            source=_source,
        ),
        "classification": View(
            "Classification",
            path,
            "Logistic regression on polynomial terms. Only the filled points are fitted.",
            task="binary",
            controls=("degree", "lam", "penalty", "over", "holdout"),
            more=("scale", "penalised"),
            defaults="dataset=moons&size=120&noise=0.45&degree=6&lam=0.1",
            suit=(_DEGREE, _PENALTY),
            source=_classifier_source,
        ),
        "shapes": View(
            "Ridge and lasso",
            shapes,
            "The answer is where a contour of the error touches the shape. A corner means a 0.",
            task="regression",
            controls=("lam", "scale"),
            more=("degree", "holdout"),
            defaults="dataset=related&degree=1&lam=15&holdout=0&scale=false",
            suit=(Suiting(("degree",), suiting.two_weights), _SCALE),
            source=lambda s: [NORMAL_EQUATION, _LASSO],
        ),
        "terms": View(
            "Chosen terms",
            path,
            "The penalty falls on the chosen θⱼ alone. The others are free to take up the work.",
            task="regression",
            controls=("lam", "degree", "penalised"),
            more=("penalty", "over", "scale", "holdout"),
            defaults="dataset=six-points&degree=4&penalised=3,4&lam=1000&holdout=0&scale=false",
            suit=(_DEGREE, _SCALE),
            source=_source,
        ),
        "decay": View(
            "Weight decay",
            decay,
            "Each step shrinks the weights towards 0, then moves them down the slope of the error.",
            task="regression",
            controls=("lam", "alpha", "steps", "scale"),
            more=("degree", "penalised", "penalty", "start", "holdout"),
            defaults="dataset=related&degree=1&lam=15&alpha=0.5&steps=15&holdout=0&scale=false",
            suit=(
                Suiting(("alpha", "scale", "steps"), partial(suiting.descent, more_steps=True)),
                Suiting(("alpha", "scale"), partial(suiting.descent, more_steps=False)),
            ),
            source=lambda s: [Listing(linear.decay_step), COST],
        ),
        "equation": View(
            "Normal equation",
            equation,
            "λ is added down the diagonal of XᵀX, though not for the bias.",
            task="regression",
            controls=("lam", "degree", "scale"),
            more=("penalised", "penalty", "holdout"),
            defaults="dataset=three-points&degree=3&lam=1&holdout=0&scale=false",
            suit=(_DEGREE, _SCALE),
            source=lambda s: [NORMAL_EQUATION],
        ),
        **homework_view(
            Settings.assignment,
            task="any",
            controls=("lam", "alpha", "degree", "scale"),
            more=("steps", "penalty", "penalised", "start", "holdout"),
            defaults="dataset=related&degree=1&lam=15&alpha=0.3&holdout=0&scale=false",
            alternatives={"scale": (False, True), "holdout": (0.0,)},
            sizes={"degree": range(1, 16)},
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "Just right",
            "",
            "As λ grows the weights shrink and the curve calms. Held-out error falls, then rises.",
        ),
        Preset(
            "Overfit",
            "lam=0",
            "With no penalty, degree 9 hugs the filled points and misses hollow ones wildly.",
        ),
        Preset(
            "Underfit",
            "lam=1000",
            "A huge λ leaves little but the bias: a nearly flat line, with both errors high.",
        ),
        Preset(
            "By degree",
            "over=degree&lam=0&degree=5",
            "Training error never rises with the degree. Held-out error is least at 5, then soars.",
        ),
        Preset(
            "Lasso",
            "penalty=l1&lam=0.3",
            "As λ grows the weights reach exactly 0, one after another, and their terms drop out.",
        ),
        Preset(
            "Diamond and circle",
            "view=shapes",
            "The contour touches the diamond at a corner, where θ₂ = 0. The circle has no corner.",
        ),
        Preset(
            "A boundary",
            "view=classification",
            "The least λ gets every filled point right. More λ does better on the hollow ones.",
        ),
        Preset(
            "Drop x³ and x⁴",
            "view=terms",
            "λ = 1000 on θ₃ and θ₄ takes both almost to 0: the quartic becomes the quadratic.",
        ),
        Preset(
            "Two arrows",
            "view=decay",
            "Each step takes a quarter off the weights. It settles where the two arrows cancel.",
        ),
        Preset(
            "Too few rows",
            "view=equation",
            "Three rows cannot fix four parameters, so XᵀX is singular. Any λ above 0 mends that.",
        ),
    ),
)
