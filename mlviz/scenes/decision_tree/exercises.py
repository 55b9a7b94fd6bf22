"""The exercises of the decision-tree page."""

import math

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.learn.tree import entropy, gain, gini
from mlviz.models import training
from mlviz.models.tree import DecisionTree
from mlviz.player.scene import Scene
from mlviz.scenes.decision_tree.settings import Settings
from mlviz.scenes.drawing.exercises import best_in_validation, draw_size, validation_hint
from mlviz.settings.exercises import Exercise, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent

SHALLOW_DEPTHS = range(1, 7)


def _first_branches(s: Settings, data: Dataset) -> Array:
    """Return the class counts in the two leaves that the picture shows."""
    return np.asarray(DecisionTree(s.criterion, 1).fit(data).learned.nodes.counts[1:])


def _entropy(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the entropy of the more mixed of two leaves."""
    counts = max(_first_branches(s, data), key=lambda each: float(entropy(each)))
    first, second = counts.tolist()
    m = first + second
    bits = float(entropy(counts))
    text = say(
        "One leaf holds {first} negative and {second} positive examples. What is its entropy, "
        "in bits?",
        first=first,
        second=second,
    )
    mistakes = [
        (bits * math.log(2), say("Use logarithms to base 2.")),
        (float(gini(counts)), say("That is the Gini impurity.")),
    ]
    hint = say("Find each class's share p, and add up −p log₂ p.")
    terms = [f"{n}/{m} × log₂({n}/{m})" for n in (first, second) if n]
    return WorkOut(text, bits, mistakes, hint, [f"−{' − '.join(terms)} = {num(bits, 3)}"])


def _gain(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the Gini gain of the first split."""
    left, right = _first_branches(s, data)
    before = float(gini(left + right))
    answer = float(gain([left, right], gini))
    text = say(
        "The best first split will leave {left} examples of the two classes on one side, and "
        "{right} on the other. By how much does it lower the Gini impurity?",
        left=" : ".join(map(str, left)),
        right=" : ".join(map(str, right)),
    )
    mistakes = [
        (before - answer, say("That is the impurity after the split. Take it from the root's.")),
        (before - float(gini(left) + gini(right)) / 2, say("Weight each branch by its size.")),
    ]
    hint = say("Gini is 1 − Σp². Take the branches' weighted mean of it from the root's.")
    terms = [f"{side.sum()}/{data.m} × {num(float(gini(side)))}" for side in (left, right)]
    working = [hint, f"{num(before)} − {' − '.join(terms)} = {num(answer, 3)}"]
    return WorkOut(text, answer, mistakes, hint, working)


def _prune(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a shallow tree that does well in validation."""
    fits = training.over(DecisionTree(s.criterion), "depth", SHALLOW_DEPTHS, data.train)
    best, goal = best_in_validation(fits, data)
    deepest = SHALLOW_DEPTHS[-1]

    def miss(now: Settings, scene: Scene) -> str:
        if now.depth > deepest:
            return say("The last splits of a deep tree fit the noise. Lower the depth.")
        return validation_hint(scene, goal)

    text = say(
        "Reach a validation accuracy of {goal} with a depth of at most {depth}.",
        goal=percent(goal),
        depth=deepest,
    )
    working = say("Every split makes the leaves purer, but only the early ones help on new data.")
    return Reach(text, ("depth",), miss, [working], {"depth": SHALLOW_DEPTHS[best]})


_ONE_SPLIT = "depth=1&holdout=0&noise=0.6"
EXERCISES = (
    Exercise("entropy", "Work out an entropy", _ONE_SPLIT, _entropy, draw=draw_size),
    Exercise("gain", "Work out a gain", _ONE_SPLIT, _gain, 0, draw=draw_size),
    Exercise("prune", "Limit the depth", "size=300&noise=0.7&holdout=0.5&depth=20", _prune),
)
