"""The perceptron learning algorithm, and the pocket."""

from mlviz.homework.assignment import assignment_of
from mlviz.learn import perceptron, turning
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.perceptron import suiting, views
from mlviz.scenes.perceptron.angle import angle
from mlviz.scenes.perceptron.exercises import EXERCISES
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.scenes.perceptron.staircase import staircase
from mlviz.settings.topic import Listing, Preset, Topic, View


def _trained(s: Settings) -> list[Listing]:
    return [Listing(perceptron.pla), *[Listing(perceptron.pocket)] * (s.algorithm == "pocket")]


_CONTROLS = ("algorithm", "order", "margin", "flip", "steps")
_MORE = ("eta", "run", "scale", "start", "holdout", "axes")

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
            controls=(*_CONTROLS, "repeats"),
            more=("measure", *_MORE),
            suit=suiting.TRAINING,
            source=_trained,
        ),
        "angle": View(
            "Angle and w₀",
            angle,
            "A point scores above 0 when it lies within 90° of w. w₀ slides the boundary along w.",
            task="binary",
            controls=("angle", "bias"),
            more=("probe", "scale", "holdout"),
            suit=suiting.TURNING,
            source=lambda s: [Listing(turning.angle_from), Listing(perceptron.count_mistakes)],
        ),
        "bound": View(
            "Why it halts",
            views.bound,
            "With a margin, w*ᵀw rises like t. It cannot pass ‖w‖, which rises at most like √t.",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            suit=suiting.TRAINING,
            source=_trained,
        ),
        "staircase": View(
            "Staircase",
            staircase,
            "As the boundary turns, the error changes only when it crosses a point.",
            task="binary",
            controls=("margin", "flip", "size"),
            more=("scale", "holdout"),
            defaults="size=16",
            suit=suiting.TURNING,
            source=lambda s: [
                Listing(turning.mistakes_by_angle),
                Listing(turning.turning_points),
            ],
        ),
        **homework_view(
            lambda s, data: assignment_of(model_of(s), data),
            task="binary",
            controls=("eta", "algorithm", "order"),
            more=("steps", "scale", "start", "holdout"),
            alternatives={"scale": (False, True), "algorithm": ("pocket",), "order": ("random",)},
            rate="eta",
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
            "Many runs",
            "order=shuffled&repeats=50",
            "The same points in 50 orders. Every run halts, but some take several times as long.",
        ),
        Preset(
            "A mistake",
            "view=angle&angle=120",
            "The ringed positive is over 90° from w, so it scores below 0. Turn w to mend it.",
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
    exercises=EXERCISES,
)
