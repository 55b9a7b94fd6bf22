"""Seven optimisers on five surfaces, or on one that is typed."""

from mlviz.learn import autodiff, line_search
from mlviz.learn.optimizers import LINE_SEARCH, METHODS
from mlviz.scenes.optimizers.curvature import curvature
from mlviz.scenes.optimizers.exercises import EXERCISES
from mlviz.scenes.optimizers.race import race, surface
from mlviz.scenes.optimizers.search import search
from mlviz.scenes.optimizers.settings import Settings, methods_of, task_of
from mlviz.scenes.optimizers.starts import starts
from mlviz.scenes.optimizers.suiting import RATES, RATES_AND_STEPS
from mlviz.settings.topic import Listing, Preset, Topic, View

_SURFACE = ("surface", "formula")
_DATA = ("lam", "scale", "holdout")
_RACE = (*_SURFACE, "methods", "alpha", "steps", "ratio")
_RACE_MORE = ("optimizer", "adam_alpha", "c2", "c2_cg", *_DATA, "start")


def _source(s: Settings) -> list[Listing]:
    listed = [Listing(METHODS[method]) for method in methods_of(s)]
    if not LINE_SEARCH.keys().isdisjoint(methods_of(s)):
        listed.insert(0 if s.view == "search" else len(listed), Listing(line_search.strong_wolfe))
    if s.surface == "formula":
        listed += [Listing(autodiff.gradient), Listing(autodiff.hessian)]
    return listed


TOPIC = Topic(
    "optimizers",
    "Seven ways downhill race from one start, from plain descent to BFGS.",
    Settings,
    defaults="dataset=line&size=30&noise=0.6",
    views={
        "race": View(
            "Race",
            race,
            "One start for all. Methods that use the curvature usually need far fewer steps.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=_RACE,
            more=_RACE_MORE,
            own=("optimizer",),
        ),
        "surface": View(
            "In 3D",
            surface,
            "The same race on the surface itself. Drag to turn it.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=_RACE,
            more=_RACE_MORE,
            own=("optimizer",),
            defaults="surface=wells&alpha=0.02&adam_alpha=0.05",
        ),
        "search": View(
            "Line search",
            search,
            "A length is accepted once J has fallen enough and the slope has flattened.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=(*_SURFACE, "optimizer", "c2", "c2_cg", "alpha", "adam_alpha", "ratio"),
            more=("steps", *_DATA, "start"),
            defaults="optimizer=cg",
        ),
        "curvature": View(
            "BFGS",
            curvature,
            "BFGS starts from a circle, and each step's change of gradient corrects its shape.",
            task=task_of,
            suit=RATES,
            source=_source,
            controls=(*_SURFACE, "lam", "ratio", "c2", "scale"),
            more=("steps", "holdout", "start"),
            defaults="surface=logistic&lam=1",
        ),
        "starts": View(
            "Starts",
            starts,
            "Each place is coloured by the minimum that is reached from it.",
            task=task_of,
            suit=RATES_AND_STEPS,
            source=_source,
            controls=(*_SURFACE, "optimizer", "alpha", "adam_alpha", "steps", "ratio"),
            more=("c2", "c2_cg", *_DATA),
            defaults="surface=wells&optimizer=gd&alpha=0.03&adam_alpha=0.1&steps=70",
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "Rosenbrock",
            "",
            "Newton, CG, BFGS and L-BFGS round the bend and finish within 40 steps. Descent is "
            "left far behind.",
        ),
        Preset(
            "Zigzag",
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
            "Real cost",
            "surface=logistic&lam=1&alpha=0.5&steps=100",
            "A logistic cost is convex: all head for one minimum, and Newton is there in 4 steps.",
        ),
        Preset(
            "Your own cost",
            "surface=formula",
            "Type any formula in x and y. This one has four equally deep minima.",
        ),
        Preset(
            "Line search",
            "view=search",
            "Some trials go too far and some stop short. The green one is low and flat enough.",
        ),
        Preset(
            "Learning H",
            "view=curvature",
            "With gradients alone, BFGS's ellipse closes to within 5% of the true curvature.",
        ),
        Preset(
            "Four basins",
            "view=starts",
            "Descent ends in the well that it starts above: most starts miss the deepest, A.",
        ),
        Preset(
            "Overshoot",
            "view=starts&optimizer=momentum&alpha=0.02&steps=130",
            "Momentum carries many starts over a ridge, so the basins break into bands.",
        ),
    ),
)
