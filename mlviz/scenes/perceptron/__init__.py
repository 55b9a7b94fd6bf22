"""The perceptron learning algorithm, and the pocket."""

from mlviz.scenes.perceptron import views
from mlviz.scenes.perceptron.settings import Settings
from mlviz.scenes.perceptron.staircase import staircase
from mlviz.settings.topic import Preset, Topic, View

_CONTROLS = ("algorithm", "order", "margin", "flip", "steps")
_MORE = ("scale", "start", "holdout")

TOPIC = Topic(
    "perceptron",
    "Find a mistake, add it to the weights, and repeat until there are none.",
    Settings,
    defaults="dataset=separable&size=40&margin=0.1&seed=3",
    views={
        "updates": View(
            "Updates",
            views.updates,
            "Each update adds y·x of one mistaken point to w, which turns the boundary its way.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
        ),
        "bound": View(
            "Why it halts",
            views.bound,
            "With a margin, w*ᵀw rises like t. It cannot pass ‖w‖, which rises at most like √t.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
        ),
        "staircase": View(
            "Staircase",
            staircase,
            "As the boundary turns, the error changes only when it crosses a point.",
            task="binary",
            controls=("margin", "flip", "size"),
            more=("scale", "holdout"),
            defaults="size=16",
        ),
    },
    presets=(
        Preset(
            "One by one",
            "",
            "Each update helps the ringed point and may harm others, yet it ends with no mistakes.",
        ),
        Preset(
            "Wide margin",
            "margin=0.8",
            "With a wide gap almost any line will do, and PLA halts within three updates.",
        ),
        Preset(
            "Thin margin",
            "margin=0.02&size=150&seed=0",
            "With a thin gap the boundary swings to and fro for over 50 updates before it fits.",
        ),
        Preset(
            "Noise",
            "flip=0.1&steps=100",
            "Four labels are swapped. PLA never halts, and its last line is not its best.",
        ),
        Preset(
            "Pocket",
            "flip=0.1&steps=100&algorithm=pocket",
            "The same updates, but the green line changes only for one with fewer mistakes.",
        ),
        Preset(
            "The bound",
            "view=bound&margin=0.02&size=150&seed=0",
            "Both curves stay between the two lines, which meet at R²/ρ². PLA halts long before.",
        ),
        Preset(
            "Staircase",
            "view=staircase",
            "The error is flat between jumps, so descent cannot go down it. Log loss has a slope.",
        ),
    ),
)
