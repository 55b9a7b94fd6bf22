"""Gradient descent on a straight line's squared error."""

from functools import partial

from mlviz.homework.assignment import assignment_of
from mlviz.learn import linear
from mlviz.learn.batches import batches
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.drawing.descent_source import descent_source
from mlviz.scenes.gradient_descent import views
from mlviz.scenes.gradient_descent.exercises import EXERCISES
from mlviz.scenes.gradient_descent.gradient import gradient
from mlviz.scenes.gradient_descent.settings import Settings, suited
from mlviz.scenes.gradient_descent.squares import squares
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_CONTROLS = ("alpha", "steps", "batch", "batch_size", "scale")
_MORE = ("start", "schedule", "holdout")
_SUIT = (
    Suiting(("alpha", "scale", "steps"), partial(suited, more_steps=True)),
    Suiting(("alpha", "scale"), partial(suited, more_steps=False)),
)


def _source(s: Settings) -> list[Listing]:
    return [*descent_source(), *[Listing(batches)] * (s.batch != "all")]


TOPIC = Topic(
    "gradient-descent",
    "A line fits itself to data by walking down its cost, one step at a time.",
    Settings,
    defaults="dataset=line&size=30&noise=0.3",
    views={
        "descent": View(
            "Descent",
            views.descent,
            "Each fit to the data is one point on the cost map. Steps go against the slope.",
            task="regression",
            controls=_CONTROLS,
            more=_MORE,
            suit=_SUIT,
            source=_source,
        ),
        "squares": View(
            "Squares",
            squares,
            "Each miss is the side of a square. The best line has the least area in all.",
            task="regression",
            controls=("alpha", "steps", "scale"),
            more=("batch", "batch_size", *_MORE),
            defaults="size=8&noise=0.6&alpha=0.03&steps=60",
            suit=_SUIT,
            source=_source,
        ),
        "gradient": View(
            "The gradient",
            gradient,
            "Each example pulls θ its own way. The step is their mean, normal to the contour.",
            task="regression",
            controls=("alpha", "steps", "scale"),
            more=_MORE,
            defaults="size=12&noise=0.6&alpha=0.25&steps=4",
            suit=_SUIT,
            source=lambda s: [
                *descent_source(),
                Listing(linear.example_gradients),
                Listing(linear.one_at_a_time_step),
            ],
        ),
        "surface": View(
            "Cost surface",
            views.surface,
            "The same cost as a bowl, with the path and its shadow. Drag the bowl to turn it.",
            task="regression",
            controls=_CONTROLS,
            more=_MORE,
            suit=_SUIT,
            source=_source,
        ),
        "rates": View(
            "Three rates",
            views.rates,
            "One start, three rates: the chosen α, a tenth of it, and one past the stable limit.",
            task="regression",
            controls=_CONTROLS,
            more=("start", "holdout"),
            defaults="alpha=0.2&steps=100",
            suit=_SUIT,
            source=_source,
        ),
        **homework_view(
            lambda s, data: assignment_of(s.ridge(), data),
            task="regression",
            controls=("alpha", "scale"),
            more=("steps", "batch", "batch_size", *_MORE),
            alternatives={"scale": (False, True), "batch": ("single",)},
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "Downhill",
            "",
            "The cost falls at every step: fast across the valley, then slowly along its floor.",
        ),
        Preset(
            "By hand",
            "dataset=three-points&alpha=0.1&steps=1000",
            "Three points on y = 1 + 2x. Check the first step on paper; 785 steps reach the line.",
        ),
        Preset(
            "Zigzag",
            "alpha=0.27&steps=30",
            "Near the stable limit every step jumps across the valley, yet the cost still falls.",
        ),
        Preset(
            "Too large",
            "alpha=0.3&steps=40",
            "Just past the limit, each jump lands higher up the other side than the last.",
        ),
        Preset(
            "Standardised",
            "scale=true&alpha=0.5",
            "Standardising makes the contours circles: descent heads straight in, within 30 steps.",
        ),
        Preset(
            "One at a time",
            "batch=single&alpha=0.05&steps=300",
            "Each step sees one example, so the path wanders and the cost sometimes rises.",
        ),
        Preset(
            "Brake in time",
            "alpha=0.29&steps=60&schedule=8:0.1",
            "α starts too large and the cost climbs. From step 8 it is 0.1, and the cost falls.",
        ),
        Preset(
            "Crawl or blow up",
            "view=rates",
            "From one start: a tenth of α is left far behind, and a rate past the limit diverges.",
        ),
    ),
)
