"""Linear regression on many features: scaling, the normal equation, and which to use."""

from functools import partial

from mlviz.learn.features import fit_scaler
from mlviz.learn.work import descent_work, normal_equation_work
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.drawing.descent_source import NORMAL_EQUATION, descent_source
from mlviz.scenes.linear_regression.exercises import EXERCISES
from mlviz.scenes.linear_regression.fit import fit
from mlviz.scenes.linear_regression.normal import normal
from mlviz.scenes.linear_regression.scaling import scaling
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.scenes.linear_regression.solving import assignment, suited
from mlviz.scenes.linear_regression.trough import trough
from mlviz.scenes.linear_regression.tuning import TUNING
from mlviz.scenes.linear_regression.work import work
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_SUIT = (
    Suiting(("alpha", "scale", "optimizer", "steps"), partial(suited, more_steps=True)),
    Suiting(("alpha", "scale", "optimizer"), partial(suited, more_steps=False)),
)


def _fit_source(s: Settings) -> list[Listing]:
    if s.solver == "normal":
        return [NORMAL_EQUATION]
    return [*descent_source(s.optimizer), NORMAL_EQUATION]


TOPIC = Topic(
    "linear-regression",
    "Several features at once: feature scaling, and the normal equation that solves in one step.",
    Settings,
    defaults="dataset=houses&size=50&noise=0.3&scale=true",
    views={
        "fit": View(
            "Fit",
            fit,
            "The hypothesis h(x) = θᵀx gives each feature a weight. Training lowers the cost J.",
            task="regression",
            controls=("degree", "solver", "alpha", "scale"),
            more=("steps", "optimizer", "lam", "duplicate", "start", "holdout"),
            defaults="alpha=0.1",
            suit=_SUIT,
            source=_fit_source,
            tuning=TUNING,
        ),
        "scaling": View(
            "Feature scaling",
            scaling,
            "The same method on the same examples, with and without feature scaling.",
            task="regression",
            controls=("steps", "optimizer", "alpha"),
            more=("degree", "lam", "duplicate", "start", "holdout"),
            source=lambda s: [Listing(fit_scaler), *descent_source(s.optimizer)],
        ),
        "normal": View(
            "Normal equation",
            normal,
            "Setting ∇J = 0 gives a linear system. Its solution is the minimum of J.",
            task="regression",
            controls=("lam", "duplicate", "scale", "optimizer"),
            more=("degree", "alpha", "steps", "start", "holdout"),
            defaults="dataset=five-rows&scale=false&solver=normal&steps=500",
            suit=_SUIT,
            source=lambda s: [NORMAL_EQUATION, *descent_source(s.optimizer)],
            tuning=TUNING,
        ),
        "trough": View(
            "Singular XᵀX",
            trough,
            "Regularisation adds λ to the diagonal of XᵀX, which curves J along every weight.",
            task="regression",
            controls=("lam", "duplicate", "scale"),
            more=("degree", "holdout"),
            defaults="dataset=line&size=30&duplicate=true&solver=normal&lam=30",
            source=lambda s: [NORMAL_EQUATION],
            tuning=TUNING,
        ),
        "work": View(
            "Which to use",
            work,
            "With n features, the work of descent grows as n, and of the normal equation as n³.",
            task=None,
            controls=("steps", "rows"),
            source=lambda s: [Listing(normal_equation_work), Listing(descent_work)],
        ),
        **homework_view(
            assignment,
            task="regression",
            controls=("alpha", "lam", "degree", "scale"),
            more=("steps", "optimizer", "duplicate", "start", "holdout"),
            defaults="alpha=0.1",
            alternatives={"scale": (False, True)},
            sizes={"degree": range(1, 16)},
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "Two features",
            "",
            "The plane rises and tilts until its θ is the normal equation's. Drag to turn it.",
        ),
        Preset(
            "Five features",
            "dataset=flats&size=80&holdout=0.25&steps=1000",
            "The examples close in on the diagonal, and so does the hollow validation set.",
        ),
        Preset(
            "Polynomial regression",
            "dataset=curve&size=40&noise=0.2&degree=3&steps=1000",
            "With x² and x³ as features the hypothesis is a curve, but J still has one minimum.",
        ),
        Preset(
            "Raw and standardised",
            "view=scaling",
            "Raw features need over a million steps. Standardised ones need fewer than 20.",
        ),
        Preset(
            "Solving in one step",
            "view=normal",
            "The normal equation gives θ = (1, 3, 2) at once. Descent takes over 100 steps.",
        ),
        Preset(
            "A redundant feature",
            "view=normal&duplicate=true",
            "A column is repeated, so any θ₁ + θ₂ = 3 fits as well. Both solvers share it evenly.",
        ),
        Preset(
            "λ makes the minimum unique",
            "view=trough",
            "At λ = 0 a whole line of θ is best. Any larger λ leaves one minimum.",
        ),
        Preset(
            "Descent or normal equation",
            "view=work",
            "Up to about 800 features, the normal equation is less work than 200 descent steps.",
        ),
    ),
)
