"""The settings of the backpropagation page, and the small network that they describe."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.homework.assignment import Assignment, targets_of
from mlviz.learn.network import ACTIVATIONS, OUTPUTS, Architecture, random_start, with_bias_unit
from mlviz.learn.run import Array
from mlviz.learn.wrong_gradients import WRONG_GRADIENTS
from mlviz.scenes.drawing.wiring import ACTIVATION_NAMES
from mlviz.settings.common import learning_rate, penalty, step_count
from mlviz.settings.controls import by_ratio, choice, integer, number, numbers
from mlviz.settings.history import HomeworkSettings
from mlviz.words import say, say_count

LARGEST = 1e6  # of any typed number
MOST_UNITS = 4
MOST_LAYERS = 3
MOST_WEIGHTS = (MOST_LAYERS + 1) * MOST_UNITS * (MOST_UNITS + 1)


class Settings(HomeworkSettings):
    alpha: float = learning_rate(0.5)
    steps: int = step_count(200, 5000)
    x: tuple[float, ...] = numbers(
        (1.0, 0.5),
        "Inputs x",
        -LARGEST,
        LARGEST,
        MOST_UNITS,
        help="One number for each input unit.",
    )
    y: tuple[float, ...] = numbers(
        (1.0,), "Targets y", -LARGEST, LARGEST, MOST_UNITS, help="One number for each output unit."
    )
    layers: tuple[int, ...] = numbers(
        (2,),
        "Hidden layers",
        1,
        MOST_UNITS,
        MOST_LAYERS,
        help="The units in each, such as 3,2.",
        layers=True,
    )
    weights: tuple[float, ...] = numbers(
        (),
        "Weights",
        -LARGEST,
        LARGEST,
        MOST_WEIGHTS,
        help="Layer by layer, then unit by unit from the top: its bias, then its other weights. "
        "If empty, the seed picks them.",
        example="0.1, 0.4, −0.2, …",
    )
    activation: str = choice("sigmoid", "Activation function", ACTIVATION_NAMES)
    output: str = choice(
        "logistic",
        "Output and cost function",
        {
            "logistic": "Sigmoid, log loss (cross-entropy)",
            "squared": "Sigmoid, squared error",
            "linear": "Linear, squared error",
        },
    )
    lam: float = penalty(0)
    gate: str = choice(
        "and",
        "Gate",
        {
            "and": "AND",
            "or": "OR",
            "not": "NOT",
            "xor": "XOR, one neuron",
            "xor3": "XOR, three neurons",
        },
    )
    gate_weights: tuple[float, ...] = numbers(
        (),
        "Weights",
        -LARGEST,
        LARGEST,
        9,
        help="Neuron by neuron: its bias, then its other weights. If empty, the textbook's.",
        example="−30, 20, 20",
    )
    gain: float = number(
        1,
        "Multiply the weights by",
        1e-6,
        1e3,
        by_ratio(0.02, 3),
        help="Larger weights make the sigmoid a sharper step.",
    )
    slip: str = choice(
        "none",
        "Planted mistake",
        {
            "none": "None",
            "missing-m": "Missing 1/m",
            "penalised-bias": "Regularised bias",
            "missing-slope": "Missing g′",
            "whole-lambda": "λΘ for (λ/m)Θ",
            "mystery": "A mystery mistake",
        },
        help="A common mistake, put into a copy of backpropagation. The seed picks the mystery.",
    )
    examples: int = integer(
        5, "Training examples m", 1, 20, help="The first is x and y; the seed picks the others."
    )
    epsilon: float = number(
        1e-4,
        "Perturbation ε",
        1e-12,
        1,
        by_ratio(1e-12, 1, (1,)),
        help="How far each weight is moved.",
    )


def network_of(s: Settings) -> tuple[Architecture, Array]:
    """Build the network, with the typed weights or with random ones of one decimal."""
    for name in ("x", "y"):
        if not getattr(s, name):
            raise SettingError(
                name, say("{name} is empty: it needs at least one number.", name=name)
            )
    if s.output == "logistic" and not all(0 <= target <= 1 for target in s.y):
        message = say("y must be from 0 to 1 for log loss. Choose a linear output for others.")
        raise SettingError("y", message)
    network = Architecture(
        (len(s.x), *s.layers, len(s.y)), ACTIVATIONS[s.activation], OUTPUTS[s.output]
    )
    if not s.weights:
        theta = np.round(random_start(network, s.seed), 1)
        return network, np.where(theta == 0, 0.1, theta)
    return network, typed("weights", s.weights, network)


def typed(name: str, weights: tuple[float, ...], network: Architecture) -> Array:
    """Take the setting `name` as θ, if it is of the right length."""
    if len(weights) != network.count:
        message = say_count(
            "{n} weight was given, and a {shape} network needs {needed}, biases included.",
            "{n} weights were given, and a {shape} network needs {needed}, biases included.",
            len(weights),
            shape="-".join(map(str, network.sizes)),
            needed=network.count,
        )
        raise SettingError(name, message)
    return np.array(weights, dtype=float)


def mistake_of(s: Settings) -> str | None:
    """Name the planted mistake, if there is one. The seed picks the mystery."""
    if s.slip == "mystery":
        names = list(WRONG_GRADIENTS)
        return names[np.random.default_rng([s.seed, 9]).integers(len(names))]
    return None if s.slip == "none" else s.slip


def examples_of(s: Settings) -> tuple[Array, Array]:
    """Make X and Y, with an example a column: the typed one, then random ones."""
    rng = np.random.default_rng([s.seed, 4])
    others = s.examples - 1
    X = np.vstack([s.x, rng.standard_normal((others, len(s.x)))])
    Y = np.vstack([s.y, rng.integers(0, 2, (others, len(s.y)))])
    return with_bias_unit(X.T), Y.T


def training_set(s: Settings) -> tuple[Array, Array]:
    """Make the same examples, with targets that take turns at 0 and 1, so that both occur."""
    X, Y = examples_of(s)
    for output in range(len(Y)):
        Y[output, 1:] = (output + np.arange(s.examples - 1)) % 2
    return X, Y


def assignment(s: Settings, data: Dataset) -> Assignment:
    """Make the homework: descent on the page's examples, or on those given to `mlviz.check`."""
    X, Y = training_set(s)
    inputs, targets = (data.train.X, targets_of(data.train)) if data.m else (X[1:].T, Y.T)
    if data.m:
        output = "linear" if s.output == "logistic" and not data.classes else s.output
        s = s.model_copy(update={"x": (*inputs[0],), "y": (*targets[0],), "output": output})
    network, theta = network_of(s)
    rows = data if data.m else None
    return Assignment(
        network, inputs, targets, theta, alpha=s.alpha, steps=s.steps, lam=s.lam, data=rows
    )
