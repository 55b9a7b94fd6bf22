"""Gradient descent on a straight line's squared error."""

from mlviz.scenes.gradient_descent import views
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.settings.topic import Preset, Topic, View

_CONTROLS = ("alpha", "steps", "batch", "batch_size", "scale")
_MORE = ("start", "holdout")

TOPIC = Topic(
    "gradient-descent",
    "A line fits itself to data by walking down its cost, one step at a time.",
    Settings,
    defaults="dataset=line&size=30&noise=0.3",
    views={
        "descent": View(
            "Descent",
            views.descent,
            "Each line on the left is one point on the cost map. Steps go against the slope.",
            task="regression",
            controls=_CONTROLS,
            more=_MORE,
        ),
        "surface": View(
            "Cost surface",
            views.surface,
            "The same cost as a bowl, with the path and its shadow. Drag the bowl to turn it.",
            task="regression",
            controls=_CONTROLS,
            more=_MORE,
        ),
        "rates": View(
            "Three rates",
            views.rates,
            "One start and three learning rates: too small crawls, and too large climbs out.",
            task="regression",
            controls=_CONTROLS,
            more=_MORE,
            defaults="alpha=0.2&steps=100",
        ),
    },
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
            "Three rates",
            "view=rates",
            "From one start: a tenth of α is left far behind, and a rate past the limit diverges.",
        ),
    ),
)
