"""The page's exercises."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.learn.softmax import softmax
from mlviz.player.scene import Scene
from mlviz.scenes.multiclass.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import worked


def _chance(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng = np.random.default_rng([s.seed, 5])
    z = np.array([rng.integers(11, 19), rng.integers(2, 9), -rng.integers(1, 9)]) / 10
    powers = np.exp(z)
    return WorkOut(
        say(
            "A point has the scores {scores} for A, B and C. What probability does softmax give A?",
            scores=vector(z),
        ),
        float(softmax(z)[0]),
        [
            (
                1 / (1 + 1 / powers[0]),
                say("That is one-vs-all's sigmoid. Softmax uses every score."),
            ),
            (powers[0], say("Divide by the sum of exp(z) over all the classes.")),
            (powers[0] / powers[1:].sum(), say("The sum underneath includes A's own exp(z).")),
        ],
        say("Take exp of each score, and find A's share of their sum."),
        [
            f"exp(z) ≈ {vector(powers)}",
            worked("{0}/({0} + {1} + {2})", lambda a, b, c: a / (a + b + c), powers.tolist(), 3),
        ],
    )


def _pairs(s: Settings, data: Dataset, scene: Scene) -> Predict:
    K = 13 + s.seed % 18  # past the end of the picture's curve
    counts = {"classes": K, "pairs": len(np.triu_indices(K, 1)[0]), "ordered": K * (K - 1)}
    return Predict(
        say("How many classifiers will one-vs-one need for {K} classes?", K=K),
        {key: str(count) for key, count in counts.items()},
        "pairs",
        {
            "classes": say(
                "One for each class is one-vs-all. Count the lines between the classes."
            ),
            "ordered": say("That counts A against B and B against A, which are one classifier."),
        },
        [f"K(K − 1)/2 = {K} × {K - 1}/2 = {counts['pairs']}"],
        {"most": K},
    )


def _sure(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    k = s.seed % len(data.classes)
    name, centre = data.classes[k], data.X[data.y == k].mean(axis=0).round(1).tolist()

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["probe_outputs"][k] >= 0.9:
            return ""
        if scene.result["probe_class"] != key_of(name):
            return say("The probe is not in the region of {name} yet.", name=name)
        return say("The right class wins, but not surely. Lower λ, or go deeper into its region.")

    return Reach(
        say("Move the probe and set λ so that softmax gives {name} at least 0.9.", name=name),
        ("probe", "lam"),
        miss,
        [
            say(
                "At {place}, with λ = {lam}, its score is far ahead.",
                place=vector(centre),
                lam=num(0.1),
            )
        ],
        {"probe": centre, "lam": 0.1},
    )


EXERCISES = (
    Exercise("chance", "Work out a softmax", "strategy=softmax&classes=3", _chance),
    Exercise("pairs", "Count the pairs", "view=count&most=3", _pairs),
    Exercise("sure", "Make softmax sure", "strategy=softmax&lam=100", _sure),
)
