"""The page's exercises. Their points are drawn from the seed, in tenths, to be worked by hand."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.perceptron.settings import BIASES, TURNS, Settings, model_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, vector

GAP = 0.25  # no point is nearer than this to the line that labels them


def _separable_points(rng: np.random.Generator, each: int, degrees: float) -> tuple[Array, Array]:
    """Draw `each` points of each class, on the two sides of a line whose w has this direction."""
    X = np.unique(rng.integers(-18, 19, size=(20 * each, 2)), axis=0) / 10
    X = rng.permutation(X[X[:, 0] != 0])
    angle = np.radians(degrees)
    scores = rng.uniform(-0.5, 0.5) + X @ [np.cos(angle), np.sin(angle)]
    negatives = X[scores < -GAP][:each]
    positives = X[scores > GAP][:each]
    return np.vstack([negatives, positives]), np.repeat([0, 1], [len(negatives), len(positives)])


def _as_edits(X: Array, y: Array) -> str:
    added = [f"add:{x1:g},{x2:g},{label}" for (x1, x2), label in zip(X, y, strict=True)]
    return ";".join(["clear", *added])


def _draw_update(rng: np.random.Generator) -> Changes:
    """Draw a start that faces away from the positive class, so that it makes mistakes."""
    degrees = rng.uniform(0, 360)
    X, y = _separable_points(rng, 4, degrees)
    away = np.radians(degrees + 180)
    w1, w2 = rng.uniform(1, 2.5) * np.array([np.cos(away), np.sin(away)])
    start = np.round([rng.uniform(-0.4, 0.4), w1, w2], 1) + 0.0
    order = rng.permutation(len(y))
    return {
        "edits": _as_edits(X[order], y[order]),
        "start": tuple(start.tolist()),
        "eta": float(rng.choice([0.2, 0.3, 0.4, 0.5, 0.6, 0.8])),
    }


def _update(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for w₁ after the run's first update."""
    w = np.array(s.start)
    X = with_bias(data.X)
    labels = 2 * data.y - 1
    first = np.flatnonzero(labels * (X @ w) <= 0)[0]
    x = X[first]
    y = int(labels[first])
    answer = round(float(w[1] + s.eta * y * x[1]), 6)
    return WorkOut(
        say(
            "w = {w} and η = {eta}. The ringed example x = {x}, with y = {y}, is a mistake. "
            "What is w₁ after PLA corrects it?",
            w=vector(w),
            eta=num(s.eta),
            x=vector(x),
            y="+1" if y > 0 else "−1",
        ),
        answer,
        [
            (w[1] - s.eta * y * x[1], say("Check the sign: the update adds η·y·x to w.")),
            (w[1] + y * x[1], say("Multiply y·x by the learning rate η.")),
            (
                w[1] + s.eta * y,
                say("That is the change to w₀. Counting from 0, x₁ is the second number."),
            ),
        ],
        say("The rule is w₁ := w₁ + η·y·x₁."),
        [f"w₁ = {num(w[1])} + {num(s.eta)} × {factor(y)} × {factor(x[1])} = {num(answer)}"],
    )


def _learning_rate(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what another η does, either to the number of updates or to the length of w."""
    rng = np.random.default_rng([s.seed, 5])
    eta = float(rng.choice([0.1, 0.2, 0.25, 0.5, 2, 4, 5, 10]))
    fit = training.fit(replace(model_of(s), eta=eta), data.train)
    if rng.random() < 0.4:
        before = float(scene.result["steps"])
        after = float(fit.steps[-1])
        text = say(
            "With η = 1, the number of updates is {before}. What will it be with η = {eta}?",
            before=num(before),
            eta=num(eta),
        )
    else:
        before = float(np.linalg.norm(scene.result["theta"]))
        after = float(np.linalg.norm(fit.learned.theta))
        text = say(
            "With η = 1, the length of the last w is {before}. What will it be with η = {eta}?",
            before=num(before),
            eta=num(eta),
        )
    options = {"more": say("Larger"), "fewer": say("Smaller"), "same": say("The same")}
    answer = "same"
    if after != before:
        answer = "more" if after > before else "fewer"
    hint = say("From w = 0, η multiplies every w alike. What does that change, and what not?")
    return Predict(
        text,
        options,
        answer,
        dict.fromkeys(options, hint),
        [
            say("With η = {eta} it is {after}.", eta=num(eta), after=num(after)),
            say("Every w is η times what it was, so the same examples are mistakes at every step."),
        ],
        {"eta": eta},
    )


def _draw_by_hand(rng: np.random.Generator) -> Changes:
    """Draw separable points, and a w that is turned well away from any that separates them."""
    degrees = int(rng.choice(TURNS))
    X, y = _separable_points(rng, 12, degrees)
    return {"edits": _as_edits(X, y), "angle": (degrees + int(rng.choice([120, 240]))) % 360}


def _by_hand(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for any w with no mistake. The solution shown has the widest margin on the sliders."""
    angles = np.radians(TURNS)
    along_w = np.column_stack([np.cos(angles), np.sin(angles)]) @ data.X.T
    scores = along_w[:, None, :] + BIASES[:, None]  # (turns, biases, examples)
    margins = (scores * (2 * data.y - 1)).min(axis=2)
    best_turn, best_bias = np.unravel_index(margins.argmax(), margins.shape)
    angle = int(TURNS[best_turn])
    bias = float(BIASES[best_bias])

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["mistakes"] == 0:
            return ""
        if np.min(scene.history["mistakes"]) == 0:
            return say("The direction will do. Now slide the boundary with w₀.")
        return say("No w₀ is enough in this direction. Turn w towards the positive class.")

    return Reach(
        say(
            "Be the perceptron: turn w and slide w₀ until none of the {m} examples is wrong.",
            m=data.m,
        ),
        ("angle", "bias"),
        miss,
        [say("One answer is {angle}° with w₀ = {bias}.", angle=angle, bias=num(bias))],
        {"angle": angle, "bias": bias},
    )


EXERCISES = (
    Exercise("update", "Work out an update", "", _update, step=0, draw=_draw_update),
    Exercise("step-size", "What the learning rate does", "margin=0.05", _learning_rate, still=True),
    Exercise("by-hand", "Separate them by hand", "view=angle", _by_hand, draw=_draw_by_hand),
)
