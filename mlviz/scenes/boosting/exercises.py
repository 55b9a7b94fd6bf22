"""The exercises of the boosting page."""

import math

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.boosting import AdaBoost
from mlviz.player.scene import Scene
from mlviz.scenes.boosting.settings import Settings
from mlviz.scenes.drawing.exercises import draw_size
from mlviz.settings.exercises import Exercise, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num

ENOUGH_ROUNDS = 300


def _first_mistakes(data: Dataset) -> int:
    """Count the mistakes of the first stump, whose examples all weigh the same."""
    return round(AdaBoost(1).fit(data).learned.rounds[0].error * data.m)


def _alpha(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the first stump's α."""
    wrong = _first_mistakes(data)
    odds = (data.m - wrong) / wrong
    alpha = math.log(odds) / 2
    text = say(
        "The first stump will misclassify {wrong} of these {m} examples. What is its weight α?",
        wrong=wrong,
        m=data.m,
    )
    mistakes = [
        (wrong / data.m, say("That is the weighted error ε. Now work out α from it.")),
        (2 * alpha, say("The formula begins with ½.")),
        (math.log10(odds) / 2, say("Use the natural logarithm.")),
    ]
    hint = say("First find ε, the sum of the mistakes' weights. Then α = ½ ln((1 − ε)/ε).")
    working = [f"ε = {wrong}/{data.m}", f"α = ½ ln({data.m - wrong}/{wrong}) = {num(alpha, 3)}"]
    return WorkOut(text, alpha, mistakes, hint, working)


def _new_weight(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the weight, in the second round, of an example that the first stump got right."""
    wrong = _first_mistakes(data)
    right = data.m - wrong
    text = say(
        "The first stump will misclassify {wrong} of these {m} examples. Once the weights add up "
        "to 1 again, what does each of the other examples weigh?",
        wrong=wrong,
        m=data.m,
    )
    mistakes = [
        (0.5 / wrong, say("That is the new weight of a misclassified example.")),
        (math.sqrt(wrong / right) / data.m, say("Now divide by the sum of all the new weights.")),
    ]
    hint = say("After the update, the mistakes hold half of the weight, and the others half.")
    return WorkOut(
        text, 0.5 / right, mistakes, hint, [hint, f"½ / {right} = {num(0.5 / right, 3)}"]
    )


def _positive_margin(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for enough rounds to push every margin well above 0."""
    ensemble = AdaBoost(ENOUGH_ROUNDS).fit(data.train).learned
    reached = ensemble.margins(data.train, np.array([len(ensemble.rounds)])).min()
    goal = math.floor(90 * reached) / 100

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["smallest_margin"] >= goal:
            return ""
        if scene.result["accuracy"] < 1:
            return say("Some training examples are still misclassified. Add more rounds.")
        return say("The training error is 0, but more rounds still widen the margins.")

    text = say("Raise the smallest margin to {goal} or more, by the rounds.", goal=num(goal))
    working = say("The examples with the smallest margins weigh most, so new stumps help them.")
    return Reach(text, ("rounds",), miss, [working], {"rounds": ENOUGH_ROUNDS})


EXERCISES = (
    Exercise("alpha", "Work out a stump's weight", "dataset=circles", _alpha, 0, draw=draw_size),
    Exercise("weight", "Reweight an example", "dataset=circles", _new_weight, 0, draw=draw_size),
    Exercise("margin", "Widen the margins", "view=margins&rounds=2", _positive_margin),
)
