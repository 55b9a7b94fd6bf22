"""Exercises on bias and variance. Their numbers come from the seed."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Scene
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.refits import refits
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, vector


def squared_bias(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng = np.random.default_rng(s.seed)
    truth, off = 1 + s.seed % 21 / 10, int(rng.integers(3, 9)) / 10
    spread = int(rng.integers(2, 6)) / 10
    said = np.round(truth + off + spread * rng.permutation([-1, 0, 1]), 1)
    variance = 2 * spread**2 / 3
    return WorkOut(
        say(
            "At one x the truth is {truth}. A model predicts {values} there, each equally often, "
            "depending on its training set. What is its bias²?",
            truth=num(truth),
            values=vector(said),
        ),
        off**2,
        [
            (off, say("That is the bias. Now square it.")),
            (off**2 + variance, say("That is bias² + variance. Average the predictions first.")),
        ],
        say("Bias is the average prediction minus the truth."),
        [
            say("The average prediction is {mean}.", mean=num(truth + off)),
            f"({num(truth + off)} − {num(truth)})² = {num(off**2)}",
        ],
    )


def more_rows(s: Settings, data: Dataset, scene: Scene) -> Predict:
    changed = s.model_copy(update={"rows": 5 * s.rows})
    study = Study.of(changed, data)
    old, new = scene.result["validation_error"], fits.single(changed, study).error(study.validation)
    answer = "halves" if new < old / 2 else "rises" if new > 1.25 * old else "stays"
    options = {
        "halves": say("It falls to under half"),
        "stays": say("It changes little"),
        "rises": say("It rises by over a quarter"),
    }
    hint = say("More rows close the gap between the two errors. How wide is that gap now?")
    return Predict(
        say(
            "On {m} rows this line has a validation error of {error}. What will five times the "
            "rows do to it?",
            m=s.rows,
            error=num(old, 3),
        ),
        options,
        answer,
        {key: hint for key in options if key != answer},
        [
            say("The validation error goes from {old} to {new}.", old=num(old, 3), new=num(new, 3)),
            say("A line cannot bend, however many rows it sees. That is bias."),
        ],
        {"rows": changed.rows},
    )


def tame(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    def total(fitted: Scene) -> float:
        return float(fitted.result["bias_squared"] + fitted.result["variance"])

    totals = {lam: total(refits(s.model_copy(update={"lam": lam}), data)) for lam in (0.01, 0.1, 1)}
    best = min(totals, key=totals.__getitem__)
    goal = float(f"{1.3 * totals[best]:.2g}")

    def miss(now: Settings, fitted: Scene) -> str:
        if total(fitted) <= goal:
            return ""
        if now.lam > best:
            return say("The refits agree, but miss the truth: λ is too large.")
        return say("The refits scatter, because they follow the noise: λ is too small.")

    return Reach(
        say("Choose λ so that bias² + variance is at most {goal}.", goal=num(goal)),
        ("lam",),
        miss,
        [say("At λ = {lam} it is {total}.", lam=num(best), total=num(totals[best], 3))],
        {"lam": best},
    )


EXERCISES: tuple[Exercise[Settings], ...] = (
    Exercise("bias", "Work out a bias", "view=refits", squared_bias),
    Exercise("more-rows", "Will more rows help?", "degree=1&size=600&rows=50", more_rows),
    Exercise("tame", "Find a good λ", "view=refits&rival=7&lam=1000", tame),
)
