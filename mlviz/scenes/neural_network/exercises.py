"""Count the weights, predict what depth does, and learn the spiral."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.network_inputs import TERMS
from mlviz.models import training
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent

MOST_WEIGHTS = 400


def _draw_network(rng: np.random.Generator) -> Changes:
    inputs = list(TERMS)[: rng.integers(2, 6)]
    layers = rng.integers(2, 9, size=3).tolist()
    return {"inputs": inputs, "layers": layers, "classes": int(rng.integers(3, 7))}


def _count(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    sizes = network_of(s).architecture(data.n, len(data.classes)).sizes
    pairs = list(pairwise(sizes))
    answer = sum((before + 1) * after for before, after in pairs)
    question = say(
        "This network has {n} inputs, hidden layers of {layers} units, and {k} outputs. "
        "How many weights does it have, biases included?",
        n=sizes[0],
        layers=say(", ").join(map(str, s.layers)),
        k=sizes[-1],
    )
    without_biases = sum(before * after for before, after in pairs)
    into_biases = sum((before + 1) * (after + 1) for before, after in pairs)
    mistakes = [
        (without_biases, say("Each unit has a bias weight too.")),
        (into_biases, say("No weight leads into a bias unit.")),
    ]
    hint = say("Each unit has a weight from every unit of the layer before, and one from the bias.")
    terms = " + ".join(f"({before} + 1) × {after}" for before, after in pairs)
    return WorkOut(question, answer, mistakes, hint, [f"{terms} = {answer}"])


def _draw_activation(rng: np.random.Generator) -> Changes:
    return {"activation": str(rng.choice(["sigmoid", "tanh"]))}


def _deeper(s: Settings, data: Dataset, scene: Scene) -> Predict:
    rng = np.random.default_rng([s.seed, 6])
    depth = int(rng.integers(5, 7))
    width = int(rng.integers(5, 9))
    layers = (width,) * depth
    before = training.fit(network_of(s), data.train).costs[-1]
    after = training.fit(replace(network_of(s), layers=layers), data.train).costs[-1]
    answer = "same"
    if after > 1.2 * before:
        answer = "higher"
    if after < before / 1.2:
        answer = "lower"

    question = say(
        "With one hidden layer of two {activation} units, gradient descent ends at a training "
        "loss of {loss}. What will the loss be with {depth} such layers of {width} units?",
        activation=s.activation,
        loss=num(before, 3),
        depth=depth,
        width=width,
    )
    options = {
        "lower": say("Much lower"),
        "same": say("About the same"),
        "higher": say("Much higher"),
    }
    hints = {
        "lower": say("More layers can take more shapes, but only if δ gets back through them."),
        "same": say("Each layer multiplies δ by g′. How large can g′ be for this activation?"),
        "higher": say("Gradients vanish only where g′ is well under 1. Is that so here?"),
    }
    working = [
        say("Each layer multiplies δ by g′, which is at most ¼ for the sigmoid and 1 for tanh."),
        say("The loss goes from {before} to {after}.", before=num(before, 3), after=num(after, 3)),
    ]
    return Predict(question, options, answer, hints, working, {"layers": layers})


def _spiral(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    goal = 0.9 + 0.01 * (s.seed % 5)

    def miss(chosen: Settings, run: Scene) -> str:
        weights = len(run.result["theta"])
        accuracy = run.result["heldout_accuracy"]
        if weights > MOST_WEIGHTS:
            return say("This network has {n:,} weights. Use fewer units.", n=weights)
        if accuracy >= goal - 1e-9:
            return ""
        if run.notice:
            return run.notice.text
        return say("The validation accuracy is {share}. Try more units.", share=percent(accuracy))

    question = say(
        "Reach a validation accuracy of {goal}, with at most {most} weights.",
        goal=percent(goal),
        most=MOST_WEIGHTS,
    )
    free = ("layers", "activation", "alpha", "steps")
    working = [
        say("Two units draw two lines. A spiral needs many, and further layers to join them.")
    ]
    return Reach(question, free, miss, working, {"layers": (12, 12, 8)})


EXERCISES = (
    Exercise(
        "weights", "Count the weights", "dataset=clusters&steps=60", _count, draw=_draw_network
    ),
    Exercise(
        "depth",
        "Go deeper",
        "dataset=moons&layers=2&optimizer=gd&alpha=0.3&steps=400",
        _deeper,
        draw=_draw_activation,
        still=True,
    ),
    Exercise("spiral", "Learn the spiral", "dataset=spiral&layers=2", _spiral),
)
