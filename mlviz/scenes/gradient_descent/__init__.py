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
from mlviz.scenes.gradient_descent.tuning import TUNING
from mlviz.settings.topic import Listing, Preset, Suiting, Topic, View

_CONTROLS = ("alpha", "steps", "batch", "batch_size", "scale")
_MORE = ("start", "schedule", "holdout")
_SUIT = (
    Suiting(("alpha", "scale", "steps"), partial(suited, more_steps=True)),
    Suiting(("alpha", "scale"), partial(suited, more_steps=False)),
)


def _source(s: Settings) -> list[Listing]:
    if s.batch == "all":
        return descent_source()
    return [*descent_source(), Listing(batches)]


TOPIC = Topic(
    "gradient-descent",
    "Fit a line to data by lowering its cost function, one small step at a time.",
    Settings,
    defaults="dataset=line&size=30&noise=0.3",
    views={
        "descent": View(
            "Descent",
            views.descent,
            "Each hypothesis h(x) is one point θ on the contour plot of the cost function.",
            task="regression",
            controls=_CONTROLS,
            more=_MORE,
            suit=_SUIT,
            source=_source,
            tuning=TUNING,
        ),
        "squares": View(
            "Cost function",
            squares,
            "Each residual is the side of a square. The best line has the least area in all.",
            task="regression",
            controls=("alpha", "steps", "scale"),
            more=("batch", "batch_size", *_MORE),
            defaults="size=8&noise=0.6&alpha=0.03&steps=60",
            suit=_SUIT,
            source=_source,
            tuning=TUNING,
        ),
        "gradient": View(
            "Gradient",
            gradient,
            "The gradient is a mean over the examples, and is at a right angle to the contour.",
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
            tuning=TUNING,
        ),
        "rates": View(
            "Learning rate",
            views.rates,
            "Three learning rates from one start: your α, a tenth of it, and one too large.",
            task="regression",
            controls=_CONTROLS,
            more=("start", "holdout"),
            defaults="alpha=0.2&steps=100",
            suit=_SUIT,
            source=_source,
            tuning=TUNING,
        ),
        "surface": View(
            "Cost surface",
            views.surface,
            "The cost function as a surface, with the path and its shadow. Drag to turn it.",
            task="regression",
            controls=_CONTROLS,
            more=_MORE,
            suit=_SUIT,
            source=_source,
            tuning=TUNING,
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
            "A good learning rate",
            "",
            "The cost falls at every step: fast across the valley, then slowly along its floor.",
        ),
        Preset(
            "Check a step by hand",
            "dataset=three-points&alpha=0.1&steps=1000",
            "Three examples lie on y = 1 + 2x. Check step 1 on paper. The fit takes 785 steps.",
        ),
        Preset(
            "Oscillation",
            "alpha=0.27&steps=30",
            "With α this large, every step overshoots across the valley, yet the cost falls.",
        ),
        Preset(
            "Divergence",
            "alpha=0.3&steps=40",
            "With α too large, each step lands higher up the other side than the last.",
        ),
        Preset(
            "Feature scaling",
            "scale=true&alpha=0.5",
            "Feature scaling makes the contours circles, so descent converges within 30 steps.",
        ),
        Preset(
            "Stochastic gradient descent",
            "batch=single&alpha=0.05&steps=300",
            "Each step uses one example, so the path wanders and the cost sometimes rises.",
        ),
        Preset(
            "Lowering α mid-run",
            "alpha=0.29&steps=60&schedule=8:0.1",
            "α starts too large and the cost climbs. From step 8 it is 0.1, and the cost falls.",
        ),
        Preset(
            "Too small and too large",
            "view=rates",
            "The small learning rate is left far behind, and the large one diverges.",
        ),
    ),
)
