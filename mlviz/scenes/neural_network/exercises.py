"""Count the weights, predict what depth does, and learn the spiral."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Scene
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent

MOST_WEIGHTS = 400


def _count(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng = np.random.default_rng([s.seed, 6])
    sizes = [int(rng.integers(*ends)) for ends in ((5, 13), (5, 10), (3, 5), (5, 8))]
    pairs = list(pairwise(sizes))
    answer = sum((before + 1) * after for before, after in pairs)
    return WorkOut(
        say(
            "Another network has {n} inputs, hidden layers of {first} and {second} units, and "
            "{k} outputs. How many weights has it, biases included?",
            n=sizes[0],
            first=sizes[1],
            second=sizes[2],
            k=sizes[3],
        ),
        answer,
        [
            (sum(a * b for a, b in pairs), say("Each unit has a bias weight too.")),
            (sum((a + 1) * (b + 1) for a, b in pairs), say("No weight leads into a bias unit.")),
        ],
        say("Each unit has a weight from every unit of the layer before, and one from the bias."),
        [" + ".join(f"({a} + 1) × {b}" for a, b in pairs) + f" = {answer}"],
    )


def _deeper(s: Settings, data: Dataset, scene: Scene) -> Predict:
    layers = (3 + s.seed % 4,) * 6
    before = scene.result["loss"]
    after = training.fit(replace(network_of(s), layers=layers), data.train).costs[-1]
    answer = "higher" if after > 1.2 * before else "lower" if after < before / 1.2 else "same"
    hints = {
        "lower": say("More layers can take more shapes, but only if δ gets back through them."),
        "same": say("A sigmoid's slope is at most ¼. What do six of them do to δ?"),
        "higher": say("Compare how far each network gets in the same number of steps."),
    }
    return Predict(
        say(
            "One sigmoid layer, trained by plain descent, ends with a loss of {loss}. "
            "What will the loss be with six layers of {n} units?",
            loss=num(before, 3),
            n=layers[0],
        ),
        {"lower": say("Much lower"), "same": say("About the same"), "higher": say("Much higher")},
        answer,
        {key: hint for key, hint in hints.items() if key != answer},
        [
            say("Each sigmoid layer multiplies δ by a slope of at most ¼ on its way back."),
            say(
                "The loss goes from {before} to {after}.",
                before=num(before, 3),
                after=num(after, 3),
            ),
        ],
        {"layers": layers},
    )


def _spiral(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    goal = 0.9 + 0.01 * (s.seed % 5)

    def miss(chosen: Settings, run: Scene) -> str:
        if len(run.result["theta"]) > MOST_WEIGHTS:
            return say(
                "This network has {n:,} weights. Use fewer units.", n=len(run.result["theta"])
            )
        if run.result["heldout_accuracy"] >= goal - 1e-9:
            return ""
        if run.notice:
            return run.notice.text
        return say(
            "It gets {right} right. Try more units.", right=percent(run.result["heldout_accuracy"])
        )

    return Reach(
        say(
            "Get {goal} of the held-out points right, with at most {most} weights.",
            goal=percent(goal),
            most=MOST_WEIGHTS,
        ),
        ("layers", "activation", "alpha", "steps"),
        miss,
        [say("Two units draw two lines. A spiral needs many, and further layers to join them.")],
        {"layers": (12, 12, 8)},
    )


EXERCISES = (
    Exercise("weights", "Count the weights", "", _count),
    Exercise(
        "depth",
        "Go deeper",
        "dataset=moons&layers=4&activation=sigmoid&optimizer=gd&alpha=1",
        _deeper,
    ),
    Exercise("spiral", "Learn the spiral", "dataset=spiral&layers=2", _spiral),
)
