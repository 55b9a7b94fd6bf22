"""Exercises on the penalty."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Scene
from mlviz.scenes.regularization.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked


def _decay_step(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng, alpha, lam, m = np.random.default_rng(s.seed), s.alpha, s.lam, data.train.m
    theta, slope = int(rng.integers(30, 80)) / 10, -int(rng.integers(2, 20)) / 10
    keep, move = 1 - alpha * lam / m, -alpha * slope
    text = say(
        "α = {alpha}, λ = {lam} and m = {m}. A weight is {theta}, and the slope of the error alone "
        "along it is {slope}. What is the weight after one step?",
        alpha=num(alpha),
        lam=num(lam),
        m=m,
        theta=num(theta),
        slope=num(slope),
    )
    slips = [
        (theta * (1 - alpha * lam) + move, say("The penalty is divided by m: use λ/m, not λ.")),
        (theta + move, say("That is the plain step. Shrink the weight as well.")),
        (theta * (1 - lam / m) + move, say("The shrinking is part of the step, so it has α too.")),
        (theta * keep - move, say("Subtract α times the slope. The slope here is negative.")),
    ]
    working = [
        "θⱼ := θⱼ(1 − αλ/m) − α·∂J/∂θⱼ",
        worked("1 − {} × {} ÷ {}", lambda a, b, c: 1 - a * b / c, [alpha, lam, m]),
        worked("{} × {} − {} × {}", lambda t, k, a, g: t * k - a * g, [theta, keep, alpha, slope]),
    ]
    hint = say("Multiply the weight by 1 − αλ/m, then take the ordinary step.")
    return WorkOut(text, theta * keep + move, slips, hint, working)


def _training_error(s: Settings, data: Dataset, scene: Scene) -> Predict:
    lam = float(np.random.default_rng(s.seed).choice([0.001, 0.01, 0.03, 10, 30, 100]))
    now = scene.result["error"]
    then = training.fit(replace(s.exact(data), lam=lam), data.train).error(data.train)
    answer = "rises" if then > now else "falls"
    text = say(
        "The training error is {error} at λ = {now}. What happens to it at λ = {then}?",
        error=num(now, 3),
        now=num(s.lam),
        then=num(lam),
    )
    options = {"rises": say("It rises"), "falls": say("It falls"), "same": say("It stays the same")}
    hints = {
        "rises": say("A lower price frees the curve to follow the training points more closely."),
        "falls": say("Only the held-out error can gain from a higher price on the weights."),
        "same": say("The error leaves the penalty out, but the penalty changes the fitted curve."),
    }
    working = [
        say("The more λ, the more training error the fit accepts for smaller weights."),
        say("At λ = {lam} the training error is {error}.", lam=num(lam), error=num(then, 3)),
    ]
    del hints[answer]
    return Predict(text, options, answer, hints, working, {"lam": lam})


def _sparse(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    lams, zeros = (np.asarray(scene.history[name]) for name in ("lam", "zeros"))
    frame = np.random.default_rng(s.seed).choice(np.flatnonzero((zeros > 2) & (zeros < s.degree)))
    kept = int(s.degree - zeros[frame])

    def miss(s: Settings, scene: Scene) -> str:
        left = s.degree - int(scene.result["zeros"])
        if left > kept:
            return say("Weights that are not 0: {left}. Raise λ to drop more.", left=left)
        return say("Weights that are not 0: {left}. Lower λ.", left=left) * (left < kept)

    text = say("Find a λ at which the lasso keeps exactly {kept} of its 9 weights.", kept=kept)
    working = [
        say("A weight stays at 0 while its term gains less than λ would charge for it."),
        say("One answer is λ = {lam}.", lam=num(lams[frame])),
    ]
    return Reach(text, ["lam"], miss, working, {"lam": float(lams[frame])})


EXERCISES = (
    Exercise("decay-step", "A step with weight decay", "view=decay&alpha=0.4", _decay_step, step=0),
    Exercise(
        "training-error", "Change the price", "view=equation&dataset=six-points", _training_error
    ),
    Exercise("sparse", "Keep a few weights", "penalty=l1&lam=0", _sparse),
)
