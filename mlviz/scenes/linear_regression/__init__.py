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
from mlviz.scenes.linear_regression.work import work
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_SUIT = (
    Suiting(("alpha", "scale", "optimizer", "steps"), partial(suited, more_steps=True)),
    Suiting(("alpha", "scale", "optimizer"), partial(suited, more_steps=False)),
)

TOPIC = Topic(
    "linear-regression",
    "Many features at once: why scaling helps descent, and how to jump straight to the answer.",
    Settings,
    defaults="dataset=houses&size=50&noise=0.3&scale=true",
    views={
        "fit": View(
            "Fit",
            fit,
            "A curve for one feature, a surface for two, and predicted against actual for more.",
            task="regression",
            controls=("degree", "solver", "optimizer", "alpha", "scale"),
            more=("steps", "lam", "duplicate", "start", "holdout"),
            defaults="alpha=0.1",
            suit=_SUIT,
            source=lambda s: [
                *descent_source(s.optimizer) * (s.solver == "descent"),
                NORMAL_EQUATION,
            ],
        ),
        "scaling": View(
            "Scaling",
            scaling,
            "One method on the same rows twice. Both maps have equal units on their two axes.",
            task="regression",
            controls=("steps", "optimizer", "alpha"),
            more=("degree", "lam", "duplicate", "start", "holdout"),
            own=("alpha",),
            source=lambda s: [Listing(fit_scaler), *descent_source(s.optimizer)],
        ),
        "normal": View(
            "Normal equation",
            normal,
            "Setting ∇J = 0 gives a linear system. Solving it is one jump to the bottom.",
            task="regression",
            controls=("lam", "duplicate", "scale", "optimizer"),
            more=("degree", "alpha", "steps", "start", "holdout"),
            defaults="dataset=five-rows&scale=false&solver=normal&steps=500",
            suit=_SUIT,
            source=lambda s: [NORMAL_EQUATION, *descent_source(s.optimizer)],
        ),
        "trough": View(
            "Trough",
            trough,
            "The timeline raises λ, which curves the cost upwards along every weight.",
            task="regression",
            controls=("lam", "duplicate", "scale"),
            more=("degree", "holdout"),
            defaults="dataset=line&size=30&duplicate=true&solver=normal&lam=30",
            source=lambda s: [NORMAL_EQUATION],
        ),
        "work": View(
            "Which to use",
            work,
            "Descent's work grows with n. The normal equation's grows with n², and then with n³.",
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
            "A plane",
            "",
            "The plane rises and tilts until its θ is the normal equation's. Drag to turn it.",
        ),
        Preset(
            "Five features",
            "dataset=flats&size=80&holdout=0.25&steps=1000",
            "The points close in on the diagonal, even the hollow ones, which were not fitted.",
        ),
        Preset(
            "Polynomial",
            "dataset=curve&size=40&noise=0.2&degree=3&steps=1000",
            "Adding x² and x³ as features bends the line. The cost is still one bowl.",
        ),
        Preset(
            "Valley or bowl",
            "view=scaling",
            "Raw features need over a million steps down a thin valley. Standardised, under 20 do.",
        ),
        Preset(
            "One jump",
            "view=normal",
            "One solve gives θ = (1, 3, 2). Descent takes over 100 steps to reach the same point.",
        ),
        Preset(
            "A copied column",
            "view=normal&duplicate=true",
            "Any θ₁ + θ₂ = 3 fits as well. The shortest θ shares it evenly, as descent does.",
        ),
        Preset(
            "λ closes it",
            "view=trough",
            "At λ = 0 a whole line of θ is best. Any more lifts its ends, and one point is left.",
        ),
        Preset(
            "Many features",
            "view=work",
            "Up to about 800 features, the normal equation is less work than 200 descent steps.",
        ),
    ),
)
