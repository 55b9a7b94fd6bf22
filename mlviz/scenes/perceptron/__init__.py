"""The perceptron learning algorithm, and the pocket."""

from mlviz.homework.assignment import assignment_of
from mlviz.learn import perceptron, turning
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.perceptron import suiting
from mlviz.scenes.perceptron.angle import angle
from mlviz.scenes.perceptron.bound import bound
from mlviz.scenes.perceptron.exercises import EXERCISES
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.scenes.perceptron.staircase import staircase
from mlviz.scenes.perceptron.tuning import TUNING
from mlviz.scenes.perceptron.updates import updates
from mlviz.settings.topic import Listing, Preset, Topic, View


def _algorithm(s: Settings) -> list[Listing]:
    if s.algorithm == "pocket":
        return [Listing(perceptron.pla), Listing(perceptron.pocket)]
    return [Listing(perceptron.pla)]


def _theorem(s: Settings) -> list[Listing]:
    return [
        *_algorithm(s),
        Listing(perceptron.least_progress),
        Listing(perceptron.most_length),
        Listing(perceptron.most_updates),
    ]


_CONTROLS = ("algorithm", "order", "margin", "flip")
_MORE = ("steps", "eta", "run", "scale", "start", "holdout", "axes")

TOPIC = Topic(
    "perceptron",
    "Find a mistake, add it to the weights, and repeat until there are none.",
    Settings,
    defaults="dataset=separable&size=40&margin=0.1&seed=3",
    views={
        "updates": View(
            "Updates",
            updates,
            "Each update adds y·x of one misclassified example to w, and moves the boundary.",
            task="binary",
            controls=_CONTROLS,
            more=("repeats", "measure", *_MORE),
            suit=suiting.TRAINING,
            source=_algorithm,
            tuning=TUNING,
        ),
        "angle": View(
            "Weights and bias",
            angle,
            "w is at right angles to the decision boundary, and the bias w₀ slides it along w.",
            example="The angle between w and x",
            task="binary",
            controls=("angle", "bias"),
            more=("probe", "scale", "holdout"),
            suit=suiting.BY_HAND,
            source=lambda s: [Listing(turning.angle_from), Listing(perceptron.count_mistakes)],
        ),
        "bound": View(
            "Convergence",
            bound,
            "If there is a margin, w*ᵀw rises like t, yet stays under ‖w‖, which rises like √t.",
            example="Why PLA halts",
            task="binary",
            controls=_CONTROLS,
            more=_MORE,
            suit=suiting.TRAINING,
            source=_theorem,
            tuning=TUNING,
        ),
        "staircase": View(
            "0/1 error",
            staircase,
            "As the boundary turns, the 0/1 error changes only when it crosses an example.",
            task="binary",
            controls=("margin", "flip", "size"),
            more=("scale", "holdout"),
            defaults="size=16",
            suit=suiting.BY_HAND,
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
            "Linearly separable data",
            "",
            "Each update helps the ringed example and may harm others. In the end none is wrong.",
        ),
        Preset(
            "A wide margin",
            "margin=0.8",
            "With a wide margin almost any line will do, and PLA halts within three updates.",
        ),
        Preset(
            "A thin margin",
            "margin=0.02&size=150&seed=0",
            "With a thin margin the boundary swings to and fro for over 50 updates before it fits.",
        ),
        Preset(
            "Noisy labels",
            "flip=0.1&steps=100",
            "Four labels are swapped. PLA never halts, and its last line is not its best.",
        ),
        Preset(
            "The pocket algorithm",
            "flip=0.1&steps=100&algorithm=pocket",
            "The updates are PLA's, but the green line changes only to one with fewer mistakes.",
        ),
        Preset(
            "The order matters",
            "order=shuffled&repeats=50",
            "The same examples in 50 orders. Every run halts, but some take several times as long.",
        ),
        Preset(
            "A misclassified example",
            "view=angle&angle=120",
            "The ringed positive is over 90° from w, so it scores below 0. Turn w to mend it.",
        ),
        Preset(
            "The mistake bound",
            "view=bound&margin=0.02&size=150&seed=0",
            "Both curves stay between the two lines, which meet at R²/ρ². PLA halts long before.",
        ),
        Preset(
            "No slope to follow",
            "view=staircase",
            "Gradient descent cannot follow the 0/1 error, which is flat. Log loss has a slope.",
        ),
    ),
    exercises=EXERCISES,
)
