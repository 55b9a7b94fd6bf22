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
from mlviz.scenes.regularization.tuning import TUNING
from mlviz.settings.topic import Listing, Preset, ReadyMade, Suiting, Topic, View

_DEGREE = Suiting(("degree",), suiting.degree)
_SCALE = Suiting(("scale",), suiting.scale)
_PENALTY = Suiting(("lam",), suiting.lasso_penalty)
_PATH = ReadyMade[Settings](lambda s: [s.over], path)
_LASSO = Listing(lasso.coordinate_descent, tuned=lasso_weights)


def _source(s: Settings) -> list[Listing]:
    if s.penalty == "l1":
        return [_LASSO]
    return [NORMAL_EQUATION]


def _classifier_source(s: Settings) -> list[Listing]:
    if s.penalty == "l1":
        return [Listing(sparse_logistic)]
    return [Listing(logistic.cost_and_gradient), Listing(optimizers.newton, penalised_newton)]


TOPIC = Topic(
    "regularization",
    "A flexible model overfits the noise, until a penalty on large weights makes it simpler.",
    Settings,
    defaults="dataset=curve&size=30&noise=0.3&holdout=0.5&scale=true",
    views={
        "regression": View(
            "Regression",
            _PATH,
            "A larger λ accepts more training error in return for smaller weights.",
            task="regression",
            controls=("degree", "lam", "penalty", "over"),
            more=("holdout", "scale", "penalised"),
            defaults="lam=1",
            suit=(_DEGREE, _PENALTY),
            source=_source,
            tuning=TUNING,
        ),
        "classification": View(
            "Classification",
            _PATH,
            "The same penalty on logistic regression: a larger λ keeps the weights smaller.",
            task="binary",
            controls=("degree", "lam", "penalty", "over"),
            more=("holdout", "scale", "penalised"),
            defaults="dataset=moons&size=120&noise=0.45&degree=6&lam=0.1",
            suit=(_DEGREE, _PENALTY),
            source=_classifier_source,
            tuning=TUNING,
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
        "decay": View(
            "Weight decay",
            decay,
            "A step multiplies each regularised θⱼ by 1 − αλ/m, and moves against the gradient.",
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
            "λ is added to the diagonal of XᵀX, for each θⱼ that is regularised.",
            task="regression",
            controls=("lam", "degree", "scale"),
            more=("penalised", "penalty", "holdout"),
            defaults="dataset=three-points&degree=3&lam=1&holdout=0&scale=false",
            suit=(_DEGREE, _SCALE),
            source=lambda s: [NORMAL_EQUATION],
        ),
        "terms": View(
            "Chosen terms",
            _PATH,
            "λ can be put on chosen θⱼ alone. The other weights are then free to take up the work.",
            task="regression",
            controls=("lam", "degree", "penalised"),
            more=("penalty", "over", "scale", "holdout"),
            advanced=True,
            defaults="dataset=six-points&degree=4&penalised=3,4&lam=1000&holdout=0&scale=false",
            suit=(_DEGREE, _SCALE),
            source=_source,
            tuning=TUNING,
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
            "Validation curve",
            "",
            "As λ grows the weights shrink. The validation error falls, and then rises again.",
        ),
        Preset(
            "Overfitting",
            "lam=0",
            "With λ = 0, degree 9 hugs the training examples and misses validation ones wildly.",
        ),
        Preset(
            "Underfitting",
            "lam=1000",
            "A huge λ shrinks every weight but θ₀. The fit is nearly flat, with both errors high.",
        ),
        Preset(
            "Choosing the degree",
            "over=degree&lam=0&degree=5",
            "Training error never rises with the degree. The validation error is least at 5.",
        ),
        Preset(
            "The lasso drops terms",
            "penalty=l1&lam=0.3",
            "As λ grows the weights reach exactly 0, one after another, and their terms drop out.",
        ),
        Preset(
            "A smoother decision boundary",
            "view=classification",
            "The smallest λ gets every training example right. A larger one generalises better.",
        ),
        Preset(
            "Why the lasso gives zeros",
            "view=shapes",
            "The contour touches the diamond at a corner, where θ₂ = 0. The circle has no corner.",
        ),
        Preset(
            "Shrinking against the gradient",
            "view=decay",
            "Each step takes a quarter off the weights. It settles where the two arrows cancel.",
        ),
        Preset(
            "More parameters than examples",
            "view=equation",
            "Three examples cannot fix four parameters, so XᵀX is singular. Any λ > 0 mends that.",
        ),
        Preset(
            "Drop x³ and x⁴",
            "view=terms",
            "λ = 1000 on θ₃ and θ₄ takes both almost to 0: the quartic becomes the quadratic.",
        ),
    ),
)
