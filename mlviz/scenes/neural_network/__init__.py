"""A neural network that learns, with a picture of what each unit computes."""

from mlviz.data.dataset import Task
from mlviz.scenes.checking.view import homework_view
from mlviz.scenes.neural_network import digits, hidden, network, restarts, source, terms
from mlviz.scenes.neural_network.exercises import EXERCISES
from mlviz.scenes.neural_network.homework import assignment
from mlviz.scenes.neural_network.settings import Settings
from mlviz.scenes.neural_network.tuning import ON_DIGITS, TUNING
from mlviz.settings.topic import Preset, Suiting, Topic, View

_TRAINING = ("optimizer", "schedule", "batch_size", "penalty", "init", "holdout", "scale")
_MORE = (*_TRAINING, "run")
_NOISY = "dataset=circles&size=200&noise=0.4&holdout=0.5&steps=600"


def _task(s: Settings) -> Task:
    return "binary" if s.positive or s.negative else "any"


TOPIC = Topic(
    "neural-network",
    "Layers of simple units bend a straight line into any decision boundary. See inside each one.",
    Settings,
    defaults="dataset=circles&size=300&holdout=0.25&scale=true",
    views={
        "network": View(
            "Network",
            network.network,
            "Each square shows one unit's output over the whole plane. Point at a unit or an edge.",
            example="Lines combine into a ring",
            task=_task,
            controls=("alpha", "steps", "layers", "activation"),
            more=("lam", "inputs", *_MORE, "repeats", "measure", "axes"),
            source=source.training,
            tuning=TUNING,
        ),
        "hidden": View(
            "Hidden space",
            hidden.hidden,
            "The output layer only draws straight lines, so the hidden layers move the examples.",
            task=_task,
            controls=("alpha", "steps", "layers", "activation", "lam"),
            more=("inputs", *_MORE),
            defaults="size=200&layers=4,2&alpha=0.015&steps=250",
            source=source.training,
            tuning=TUNING,
        ),
        "digits": View(
            "Digits",
            digits.digits,
            "64 pixels go in and ten outputs come out. The highest output is the prediction.",
            task=None,
            controls=("alpha", "steps", "layers", "lam", "example"),
            more=("activation", *_MORE, "seed"),
            defaults="layers=16&activation=sigmoid&lam=1&alpha=0.1&scale=false",
            source=source.training,
            tuning=ON_DIGITS,
        ),
        "restarts": View(
            "Local minima",
            restarts.restarts,
            "A network's cost can have many local minima. An SVM's is convex, so it has only one.",
            task="binary",
            controls=("lam", "repeats", "run", "layers", "steps"),
            more=("alpha", "activation", "inputs", *_TRAINING, "measure", "axes"),
            defaults="dataset=xor&size=80&noise=0.1&layers=2&lam=0.1&optimizer=bfgs&repeats=8",
            suit=[
                Suiting(["optimizer"], restarts.suit_optimizer),
                Suiting(["repeats"], restarts.suit_repeats),
            ],
            source=source.training,
            tuning=TUNING,
        ),
        "terms": View(
            "Why a network",
            terms.terms,
            "Polynomial terms can bend a decision boundary too. Compare the numbers of weights.",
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
            "XOR with no hidden layer",
            "dataset=xor&noise=0.1&layers=",
            "With no hidden layer this is logistic regression. XOR is not linearly separable.",
        ),
        Preset(
            "XOR with a hidden layer",
            "dataset=xor&noise=0.1&layers=4",
            "Each hidden unit draws a line, and the output joins them: accuracy is over 95%.",
        ),
        Preset(
            "Underfitting",
            f"{_NOISY}&layers=2",
            "Two hidden units cannot close a ring, so even the training loss stays high.",
        ),
        Preset(
            "Overfitting",
            f"{_NOISY}&layers=6,6,6",
            "It bends to fit the noise: the training loss falls while the validation loss climbs.",
        ),
        Preset(
            "Regularisation",
            f"{_NOISY}&layers=6,6,6&lam=0.5",
            "The same network with λ = 0.5 has smaller weights, and a far lower validation loss.",
        ),
        Preset(
            "Zero initialisation",
            "dataset=moons&layers=4&activation=sigmoid&init=zero&batch_size=32",
            "From zero, all four hidden units stay equal, so the decision boundary cannot bend.",
        ),
        Preset(
            "A deep network",
            "dataset=spiral&layers=8,8,8",
            "The layers join lines into curves, then a spiral. Validation accuracy is over 95%.",
        ),
        Preset(
            "Local minima on XOR",
            "view=restarts",
            "Two hidden units can learn XOR, but not from every start. The SVM has one minimum.",
        ),
        Preset(
            "Regression",
            "dataset=curve&size=100&noise=0.15&layers=3",
            "For regression the output is a plain weighted sum: three soft steps add up to a wave.",
        ),
    ),
)
