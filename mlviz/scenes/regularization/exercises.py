"""The exercises of the regularization page."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.regularization.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked


def _draw_start(rng: np.random.Generator) -> Changes:
    """Start where the error falls as θ₁ grows, with a factor 1 − αλ/m that is easy to work out."""
    start = (0.0, -int(rng.integers(5, 20)) / 10, int(rng.integers(0, 10)) / 10)
    return {"start": start, "lam": 3 * int(rng.integers(2, 9))}


def _decay_step(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for θ₁ after the first step of the descent in the picture."""
    alpha = s.alpha
    lam = s.lam
    m = data.train.m
    theta = s.start[1]
    unregularised = replace(s.descending(), lam=0).landscape(data.train)
    _, gradient = unregularised.cost(np.array(s.start))
    slope = float(f"{gradient[1]:.4g}")
    keep = 1 - alpha * lam / m
    move = -alpha * slope
    text = say(
        "α = {alpha}, λ = {lam} and m = {m}. At the start θ₁ = {theta}, and without the penalty "
        "∂J/∂θ₁ = {slope}. What is θ₁ after one step?",
        alpha=num(alpha),
        lam=num(lam),
        m=m,
        theta=num(theta),
        slope=num(slope),
    )
    mistakes = [
        (theta * (1 - alpha * lam) + move, say("The penalty is divided by m: use λ/m, not λ.")),
        (theta + move, say("That is the plain step. Shrink the weight as well.")),
        (theta * (1 - lam / m) + move, say("The shrinking is part of the step, so it has α too.")),
        (theta * keep - move, say("Subtract α times the slope, and mind the slope's sign.")),
    ]
    working = [
        "θⱼ := θⱼ(1 − αλ/m) − α·∂J/∂θⱼ",
        worked("1 − {} × {} ÷ {}", lambda a, b, c: 1 - a * b / c, [alpha, lam, m]),
        worked("{} × {} − {} × {}", lambda t, k, a, g: t * k - a * g, [theta, keep, alpha, slope]),
    ]
    hint = say("Multiply the weight by 1 − αλ/m, then take the ordinary step.")
    return WorkOut(text, theta * keep + move, mistakes, hint, working)


def _draw_strength(rng: np.random.Generator) -> Changes:
    return {"lam": int(rng.integers(50, 300)) / 100}


def _training_error(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what a much smaller or larger λ does to the training error."""
    rng = np.random.default_rng([s.seed, 5])
    lam = int(rng.integers(1, 50)) / 1000 if rng.random() < 0.5 else int(rng.integers(10, 100))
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
        "rises": say("A smaller λ frees the curve to follow the training examples more closely."),
        "falls": say("Only the validation error can gain from a larger λ."),
        "same": say("The error leaves the penalty out, but the penalty changes the fitted curve."),
    }
    del hints[answer]
    working = [
        say("The more λ, the more training error the fit accepts for smaller weights."),
        say("At λ = {lam} the training error is {error}.", lam=num(lam), error=num(then, 3)),
    ]
    return Predict(text, options, answer, hints, working, {"lam": lam})


def _sparse(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a λ at which the lasso keeps a certain number of weights."""
    lams = np.asarray(scene.history["lam"])
    zeros = np.asarray(scene.history["zeros"])
    frame = np.random.default_rng(s.seed).choice(np.flatnonzero((zeros > 2) & (zeros < s.degree)))
    kept = int(s.degree - zeros[frame])

    def miss(now: Settings, scene: Scene) -> str:
        left = now.degree - int(scene.result["zeros"])
        if left > kept:
            return say("Weights that are not 0: {left}. Raise λ to drop more.", left=left)
        if left < kept:
            return say("Weights that are not 0: {left}. Lower λ.", left=left)
        return ""

    text = say("Find a λ at which the lasso keeps exactly {kept} of its 9 weights.", kept=kept)
    working = [
        say("A weight stays at 0 while the error's slope along it is smaller than λ/m."),
        say("One answer is λ = {lam}.", lam=num(lams[frame])),
    ]
    return Reach(text, ["lam"], miss, working, {"lam": float(lams[frame])})


EXERCISES = (
    Exercise(
        "decay-step",
        "A step with weight decay",
        "view=decay&alpha=0.4",
        _decay_step,
        step=0,
        draw=_draw_start,
    ),
    Exercise(
        "training-error",
        "Change λ",
        "view=equation&dataset=six-points",
        _training_error,
        draw=_draw_strength,
        still=True,
    ),
    Exercise("sparse", "Keep a few weights", "penalty=l1&lam=0", _sparse),
)
