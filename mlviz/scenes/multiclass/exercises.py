"""The page's exercises."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.learn.logistic import sigmoid
from mlviz.learn.softmax import softmax
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.multiclass.settings import Settings
from mlviz.settings.exercises import Exercise, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import worked


def _draw_probe(rng: np.random.Generator) -> Changes:
    """Put the probe among the classes, where none is certain."""
    return {"probe": tuple(rng.uniform(-0.7, 0.7, size=2).round(2).tolist())}


def _probability(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for a softmax of the scores at the probe. SVMs give them, so no probability is shown."""
    z = np.array([float(f"{score:.3g}") for score in scene.result["probe_outputs"]])
    powers = np.exp(z)
    return WorkOut(
        say(
            "At the probe, the scores of A, B and C are {scores}. "
            "What probability does the softmax of these scores give A?",
            scores=vector(z),
        ),
        float(softmax(z)[0]),
        [
            (float(sigmoid(z)[0]), say("That is one-vs-all's sigmoid. Softmax uses every score.")),
            (powers[0], say("Divide by the sum of exp(z) over all the classes.")),
            (powers[0] / powers[1:].sum(), say("The denominator includes A's own exp(z).")),
        ],
        say("Take exp of each score, and find A's share of their sum."),
        [
            f"exp(z) ≈ {vector(powers)}",
            worked("{0}/({0} + {1} + {2})", lambda a, b, c: a / (a + b + c), powers.tolist(), 3),
        ],
    )


def _draw_sizes(rng: np.random.Generator) -> Changes:
    return {"most": int(rng.integers(4, 21)), "each": 5 * int(rng.integers(4, 100))}


def _pairs(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the total size of one-vs-one's training sets, which the picture does not print."""
    K = s.most
    pairs = K * (K - 1) // 2
    total = pairs * 2 * s.each
    return WorkOut(
        say(
            "There are {K} classes of {each} examples each. Add up the training sets of all "
            "one-vs-one's classifiers. How many examples is that?",
            K=K,
            each=s.each,
        ),
        total,
        [
            (pairs, say("That is the number of classifiers. How many examples does each see?")),
            (pairs * s.each, say("Each classifier trains on two classes.")),
            (2 * total, say("That counts A against B and B against A, which are one classifier.")),
            (K * K * s.each, say("That is one-vs-all, whose K classifiers each see every class.")),
        ],
        say("Multiply the number of pairs by the number of examples in two classes."),
        [f"K(K − 1)/2 = {K} × {K - 1}/2 = {pairs}", f"{pairs} × 2 × {s.each} = {total}"],
    )


def _sure(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a place and a λ at which softmax is sure of one class."""
    k = s.seed % len(data.classes)
    name = data.classes[k]
    centre = data.X[data.y == k].mean(axis=0).round(1).tolist()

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
    Exercise(
        "chance",
        "Work out a softmax",
        "model=svm&classes=3",
        _probability,
        draw=_draw_probe,
        still=True,
    ),
    Exercise("pairs", "Count one-vs-one's work", "view=count", _pairs, draw=_draw_sizes),
    Exercise("sure", "Make softmax sure", "strategy=softmax&lam=100", _sure),
)
