"""Exercises on bias and variance. Their numbers come from the seed."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.bias_variance.refits import refits
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import study_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, vector


def squared_bias(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the squared bias at the probe."""
    probe = scene.result["probe"]
    average = probe.predictions.mean()
    bias = average - probe.truth
    return WorkOut(
        say(
            "On the dotted line the true function is {truth}, and four refits predict {values}. "
            "Take their mean as the average fit. What is the bias² there?",
            truth=num(probe.truth),
            values=vector(probe.predictions),
        ),
        bias**2,
        [
            (bias, say("That is the bias. Now square it.")),
            (abs(bias), say("That is the bias. Now square it.")),
            (scene.result["bias_squared"], say("That is the mean over every x, not at this one.")),
            (
                ((probe.predictions - probe.truth) ** 2).mean(),
                say("That is bias² + variance. Average the predictions first."),
            ),
        ],
        say("The bias is the average prediction minus the true value."),
        [
            say("The average prediction is {mean}.", mean=num(average, 6)),
            f"({num(average, 6)} − {factor(probe.truth)})² = {num(bias**2)}",
        ],
    )


def simple_or_flexible(rng: np.random.Generator) -> Changes:
    """Draw a line on plenty of examples, or a high degree on few."""
    if rng.random() < 0.5:
        return {"degree": 1, "rows": int(rng.integers(40, 61))}
    return {"degree": int(rng.integers(10, 13)), "rows": int(rng.integers(16, 21))}


def more_examples(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what five times the examples do to the validation error."""
    study = study_of(s, data)
    larger = replace(study, rows=5 * s.rows)
    fit = study.fit()
    before = fit.error(study.validation)
    after = larger.fit().error(study.validation)
    options = {
        "halves": say("It falls by more than a third"),
        "stays": say("It changes by less than a third"),
        "rises": say("It rises by more than a third"),
    }
    answer = "stays"
    why = say("More data cannot remove bias or noise, and there was little variance to remove.")
    if after < before * 2 / 3:
        answer = "halves"
        why = say("The gap between the two errors was variance, which more data removes.")
    elif after > before * 4 / 3:
        answer = "rises"
        why = say("That is rare: the fit to fewer examples was a lucky one.")
    hint = say("More data closes the gap between the two errors. How wide is that gap now?")
    return Predict(
        say(
            "On {m} examples, a polynomial of degree {degree} has a training error of {train} and "
            "a validation error of {validation}. What will five times the examples do to the "
            "validation error?",
            m=s.rows,
            degree=s.degree,
            train=num(fit.error(study.train), 3),
            validation=num(before, 3),
        ),
        options,
        answer,
        {key: hint for key in options if key != answer},
        [
            say(
                "The validation error goes from {old} to {new}.",
                old=num(before, 3),
                new=num(after, 3),
            ),
            why,
        ],
        {"rows": larger.rows},
    )


def flexible(rng: np.random.Generator) -> Changes:
    """Draw one flexible model, and how much data it gets."""
    degree = int(rng.integers(7, 11))
    return {"degree": degree, "rival": degree, "rows": int(rng.integers(20, 36))}


def good_lambda(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a λ at which bias² + variance is low."""

    def total(fitted: Scene) -> float:
        return float(fitted.result["bias_squared"] + fitted.result["variance"])

    totals = {lam: total(refits(s.model_copy(update={"lam": lam}), data)) for lam in (0.01, 0.1, 1)}
    best = min(totals, key=lambda lam: totals[lam])
    goal = float(f"{1.3 * totals[best]:.3g}")

    def miss(now: Settings, fitted: Scene) -> str:
        if total(fitted) <= goal:
            return ""
        if now.lam > best:
            return say("The refits agree, but miss the true function: λ is too large.")
        return say("The refits scatter, because they follow the noise: λ is too small.")

    return Reach(
        say("Choose λ so that bias² + variance is at most {goal}.", goal=num(goal)),
        ("lam",),
        miss,
        [say("At λ = {lam} it is {total}.", lam=num(best), total=num(totals[best], 3))],
        {"lam": best},
    )


EXERCISES: tuple[Exercise[Settings], ...] = (
    Exercise("bias", "Work out a bias", "view=refits&degree=1&refits=4", squared_bias),
    Exercise(
        "more-rows", "Will more data help?", "size=600", more_examples, draw=simple_or_flexible
    ),
    Exercise("tame", "Find a good λ", "view=refits&lam=1000", good_lambda, draw=flexible),
)
