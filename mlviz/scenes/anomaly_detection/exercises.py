"""The exercises of the anomaly-detection page."""

import math
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import metrics
from mlviz.models import training
from mlviz.models.anomaly import suitable_epsilon
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.anomaly_detection.settings import Settings, model_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent, vector


def _density(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for p at an example near the mean."""
    mean = data.train.X.mean(axis=0).round(1)
    variances = data.train.X.var(axis=0).round(1)
    x = mean + np.random.default_rng([s.seed, 5]).integers(5, 26, 2) / 10
    bells = np.exp(-((x - mean) ** 2) / (2 * variances))
    factors = bells / np.sqrt(2 * np.pi * variances)
    text = say(
        "Rounded, the means are μ = {mean} and the variances σ² = {variances}. What is the "
        "density p(x) at x = {x}?",
        mean=vector(mean),
        variances=vector(variances),
        x=vector(x),
    )
    mistakes = [
        (factors.sum(), say("Multiply the two densities. Do not add them.")),
        (bells.prod(), say("Divide each exponential by √(2πσ²).")),
    ]
    hint = say("For each feature find exp(−(x − μ)²/2σ²)/√(2πσ²), and then multiply the two.")
    p = float(factors.prod())
    working = [f"p(x) = {num(factors[0], 5)} × {num(factors[1], 5)} = {num(p, 3)}"]
    return WorkOut(text, p, mistakes, hint, working)


def _draw_rarity(rng: np.random.Generator) -> Changes:
    return {"size": int(rng.integers(200, 600)), "skew": int(rng.integers(3, 9)) / 100}


def _rival(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask whether the detector is more accurate than one that flags nothing."""
    validation = data.heldout
    predicted = training.fit(model_of(s), data.train).predict(validation.X)
    counts = metrics.confusion(validation.y, predicted)
    false_alarms, found = counts[:, 1].tolist()
    answer = "same"
    if found != false_alarms:
        answer = "higher" if false_alarms > found else "lower"
    text = say(
        "In validation, this ε finds {found} of {all} anomalies, with {alarms} false alarms. If ε "
        "is lowered until nothing is flagged, what happens to accuracy?",
        found=found,
        all=int(counts[1].sum()),
        alarms=false_alarms,
    )
    options = {
        "higher": say("It rises"),
        "lower": say("It falls"),
        "same": say("It stays as it is"),
    }
    hint = say("Each false alarm becomes right, and each anomaly that was found becomes wrong.")
    working = [
        say(
            "Accuracy goes from {old} to {new}, although F₁ falls to 0.",
            old=percent(float(metrics.accuracy(counts))),
            new=percent(1 - validation.y.mean()),
        )
    ]
    hints = dict.fromkeys(options, hint)
    return Predict(text, options, answer, hints, working, {"epsilon": 1e-9})


def _draw_epsilon(rng: np.random.Generator) -> Changes:
    return {**_draw_rarity(rng), "epsilon": int(rng.integers(3, 25)) / 1000}


def _catch(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for an F₁ that needs a full covariance."""
    model = replace(model_of(s), covariance="full")
    epsilon = suitable_epsilon(training.fit(model, data.train).learned, data)
    predicted = training.fit(replace(model, epsilon=epsilon), data.train).predict(data.heldout.X)
    goal = math.floor(90 * metrics.f1(metrics.confusion(data.heldout.y, predicted))) / 100

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["f1"] >= goal:
            return ""
        if now.covariance == "diagonal":
            return say("Each feature of these anomalies is usual. Only the pair of them is not.")
        return say("The contour has the right shape now. Move ε towards the peak of F₁.")

    text = say("Reach an F₁ of {goal} in validation, by ε and the covariance.", goal=num(goal))
    working = say("A full covariance tilts the contour, so that it leaves the anomalies outside.")
    solution = {"covariance": "full", "epsilon": epsilon}
    return Reach(text, ("epsilon", "covariance"), miss, [working], solution)


EXERCISES = (
    Exercise("density", "Work out a density", "", _density),
    Exercise("nothing", "Flag nothing", "", _rival, draw=_draw_epsilon, still=True),
    Exercise("catch", "Catch the faulty engines", "dataset=engines&epsilon=0.0001", _catch),
)
