"""A neural network that learns, with a picture of what each unit computes."""

from mlviz.data.dataset import Task
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.neural_network import digits, hidden, network, restarts, source, terms
from mlviz.scenes.neural_network.exercises import EXERCISES
from mlviz.scenes.neural_network.homework import assignment
from mlviz.scenes.neural_network.settings import Settings
from mlviz.settings.topic import Preset, Suiting, Topic, View

_MORE = ("optimizer", "schedule", "batch_size", "penalty", "init", "run", "holdout", "scale")
_NOISY = "dataset=circles&size=200&noise=0.4&holdout=0.5&steps=600"


def _task(s: Settings) -> Task:
    return "binary" if s.positive or s.negative else "any"


TOPIC = Topic(
    "neural-network",
    "Layers of simple units bend a straight line into any boundary. See inside every one.",
    Settings,
    defaults="dataset=circles&size=300&holdout=0.25&scale=true",
    views={
        "network": View(
            "Network",
            network.network,
            "Each square shows one unit's output over the whole plane. Point at a unit or an edge.",
            task=_task,
            controls=("alpha", "steps", "layers", "activation", "inputs"),
            more=("lam", *_MORE, "repeats", "measure", "axes"),
            source=source.training,
        ),
        "hidden": View(
            "Hidden space",
            hidden.hidden,
            "The hidden layers move the points until something straight will do for the output.",
            task=_task,
            controls=("alpha", "steps", "layers", "activation", "lam"),
            more=("inputs", *_MORE),
            defaults="size=200&layers=4,2&alpha=0.015&steps=250",
            source=source.training,
        ),
        "digits": View(
            "Digits",
            digits.digits,
            "64 pixels go in and ten outputs come out. The highest output is the digit read.",
            task=None,
            controls=("alpha", "steps", "layers", "lam", "example"),
            more=("activation", *_MORE, "seed"),
            defaults="layers=16&activation=sigmoid&lam=1&alpha=0.1&scale=false",
            own=("alpha", "steps", "layers", "lam", "activation", *_MORE),
            source=source.training,
        ),
        "restarts": View(
            "Restarts",
            restarts.restarts,
            "Where a network ends can depend on its start. An SVM's cost has only one valley.",
            task="binary",
            controls=("lam", "repeats", "run", "layers", "steps"),
            more=(
                "alpha",
                "activation",
                "inputs",
                *(n for n in _MORE if n != "run"),
                "measure",
                "axes",
            ),
            defaults="dataset=xor&size=80&noise=0.1&layers=2&lam=0.1&optimizer=bfgs&repeats=8",
            own=("repeats",),
            suit=[Suiting(["repeats"], restarts.suit)],
            source=source.training,
        ),
        "terms": View(
            "Why a network",
            terms.terms,
            "Polynomial terms can bend a boundary too. Count what each way costs as features grow.",
            task=None,
            controls=("degree", "width", "layers"),
            source=source.counting,
        ),
        **homework_view(
            assignment,
            task=_task,
            controls=("alpha", "lam", "layers", "activation"),
            more=("steps", "inputs", *_MORE),
            alternatives={
                "activation": ("sigmoid", "relu"),
                "optimizer": ("gd",),
                "scale": (False,),
                "holdout": (0.0,),
                "batch_size": (200_000,),
            },
            sizes={"layers": [(units,) for units in range(1, 33)]},
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "XOR: no layer",
            "dataset=xor&noise=0.1&layers=",
            "With no hidden layer this is logistic regression. No straight line can cut XOR.",
        ),
        Preset(
            "XOR: one layer",
            "dataset=xor&noise=0.1&layers=4",
            "Each hidden unit draws one line, and the output joins them: over 95% are right.",
        ),
        Preset(
            "Too small",
            f"{_NOISY}&layers=2",
            "Two hidden units cannot close a ring, so even the training loss stays high.",
        ),
        Preset(
            "Too large",
            f"{_NOISY}&layers=6,6,6",
            "It bends to fit the noise: the training loss falls while the held-out loss climbs.",
        ),
        Preset(
            "Large with λ",
            f"{_NOISY}&layers=6,6,6&lam=0.5",
            "The same network with a penalty: smaller weights, and a far lower held-out loss.",
        ),
        Preset(
            "Zero start",
            "dataset=moons&layers=4&activation=sigmoid&init=zero&batch_size=32",
            "From zero, all four hidden units stay twins, so the boundary can never bend.",
        ),
        Preset(
            "Spiral",
            "dataset=spiral&layers=8,8,8",
            "Lines make curves, and curves make a spiral: over 95% of held-out points are right.",
        ),
        Preset(
            "Bad starts",
            "view=restarts",
            "Two hidden units can cut XOR, but not from every start. The SVM always ends the same.",
        ),
        Preset(
            "Fit a curve",
            "dataset=curve&size=100&noise=0.15&layers=3",
            "For regression the output is a plain weighted sum: three soft steps add up to a wave.",
        ),
    ),
)
