"""Seven optimisers on five cost functions, or on one that is typed."""

from mlviz.learn import autodiff, line_search
from mlviz.learn.optimizers import LINE_SEARCH, METHODS
from mlviz.scenes.optimizers.curvature import curvature
from mlviz.scenes.optimizers.exercises import EXERCISES
from mlviz.scenes.optimizers.race import race, surface
from mlviz.scenes.optimizers.search import search
from mlviz.scenes.optimizers.settings import Settings, methods_of, task_of
from mlviz.scenes.optimizers.starts import starts
from mlviz.scenes.optimizers.suiting import RATES, RATES_AND_STEPS
from mlviz.scenes.optimizers.tuning import TUNING
from mlviz.settings.topic import Listing, Preset, Topic, View

_SURFACE = ("surface", "formula")
_DATA = ("lam", "scale", "holdout")
_RACE = (*_SURFACE, "alpha", "steps", "ratio")
_RACE_MORE = ("methods", "optimizer", "adam_alpha", "c2", "c2_cg", *_DATA, "start")


def _source(s: Settings) -> list[Listing]:
    listed = [Listing(METHODS[method]) for method in methods_of(s)]
    if any(method in LINE_SEARCH for method in methods_of(s)):
        place = 0 if s.view == "search" else len(listed)
        listed.insert(place, Listing(line_search.strong_wolfe))
    if s.surface == "formula":
        listed += [Listing(autodiff.gradient), Listing(autodiff.hessian)]
    return listed


TOPIC = Topic(
    "optimizers",
    "Seven methods minimise one cost function, from gradient descent and Adam to BFGS.",
    Settings,
    defaults="dataset=line&size=30&noise=0.6",
    views={
        "race": View(
            "Methods",
            race,
            "From one start, the methods that use the curvature usually need far fewer steps.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=_RACE,
            more=_RACE_MORE,
            tuning=TUNING,
        ),
        "surface": View(
            "Cost surface",
            surface,
            "Each method's path on the surface of the cost function. Drag to turn it.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=_RACE,
            more=_RACE_MORE,
            defaults="surface=wells&alpha=0.02&adam_alpha=0.05",
            tuning=TUNING,
        ),
        "starts": View(
            "Local minima",
            starts,
            "Each start is coloured by the local minimum that is reached from it.",
            task=task_of,
            suit=RATES_AND_STEPS,
            source=_source,
            controls=(*_SURFACE, "optimizer", "alpha", "adam_alpha", "steps", "ratio"),
            more=("c2", "c2_cg", *_DATA),
            defaults="surface=wells&optimizer=gd&alpha=0.03&adam_alpha=0.1&steps=70",
        ),
        "search": View(
            "Line search",
            search,
            "A line search tries step lengths until J has fallen enough and its slope is flatter.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=(*_SURFACE, "optimizer", "c2", "c2_cg", "alpha", "adam_alpha", "ratio"),
            more=("steps", *_DATA, "start"),
            defaults="optimizer=cg",
            tuning=TUNING,
        ),
        "curvature": View(
            "BFGS",
            curvature,
            "BFGS estimates the curvature, drawn as an ellipse, from how the gradient changes.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=(*_SURFACE, "lam", "ratio", "c2", "scale"),
            more=("steps", "holdout", "start"),
            defaults="surface=logistic&lam=1",
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "Seven methods compared",
            "",
            "Newton, conjugate gradient (CG), BFGS and L-BFGS finish within 40 steps. Descent is "
            "left far behind.",
        ),
        Preset(
            "An ill-conditioned cost",
            "surface=valley&methods=gd,newton,cg&alpha=0.075&steps=300",
            "Descent crosses the valley at every step. Newton needs one step, and CG two.",
        ),
        Preset(
            "Momentum",
            "surface=valley&ratio=100&methods=gd,momentum&alpha=0.003&steps=400",
            "With the same α, momentum gathers speed along the valley and converges. Descent "
            "is still on its way.",
        ),
        Preset(
            "Logistic regression",
            "surface=logistic&lam=1&alpha=0.5&steps=100",
            "Log loss is convex, so all head for one minimum. Newton is there in 4 steps.",
        ),
        Preset(
            "Your own cost function",
            "surface=formula",
            "Type any formula in x and y. This one has four equally deep minima.",
        ),
        Preset(
            "The Wolfe conditions",
            "view=search",
            "Some trials go too far and some stop short. The green one is low and flat enough.",
        ),
        Preset(
            "Estimating the Hessian",
            "view=curvature",
            "With gradients alone, BFGS's ellipse closes to within 5% of the true curvature.",
        ),
        Preset(
            "Four local minima",
            "view=starts",
            "Descent ends at a nearby local minimum, so most starts miss the global one, A.",
        ),
        Preset(
            "Momentum crosses ridges",
            "view=starts&optimizer=momentum&alpha=0.02&steps=130",
            "Momentum carries many starts over a ridge, to a different local minimum.",
        ),
    ),
)
