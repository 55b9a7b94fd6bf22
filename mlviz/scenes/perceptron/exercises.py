"""The page's exercises."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Scene
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, vector


def _update(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """A negative example that the start gets wrong, with numbers that tell the slips apart."""
    w, X = np.array(s.start), data.X.round(2)
    (wrong,) = ((w[0] + X @ w[1:] > 0) & (data.y == 0)).nonzero()
    x = X[wrong[np.abs(np.abs(X[wrong, 0]) - 1.2).argmin()]]
    answer = round(w[1] - s.eta * x[0], 6)
    return WorkOut(
        say(
            "w = {w} and η = {eta}. The example x = {x}, with y = −1, is a mistake. "
            "What is w₁ after PLA corrects it?",
            w=vector(w),
            eta=num(s.eta),
            x=vector([1, *x]),
        ),
        answer,
        [
            (w[1] + s.eta * x[0], say("The update adds y·x, and here y is −1.")),
            (w[1] - x[0], say("Multiply y·x by the step size η.")),
            (
                w[1] - s.eta,
                say("That is the change to w₀. Counting from 0, x₁ is the second number."),
            ),
        ],
        say("The rule is w₁ := w₁ + η·y·x₁."),
        [f"w₁ = {num(w[1])} + {num(s.eta)} × (−1) × {factor(x[0])} = {num(answer)}"],
    )


def _step_size(s: Settings, data: Dataset, scene: Scene) -> Predict:
    eta, before = (0.5, 2, 0.25, 4)[s.seed % 4], scene.result["steps"]
    after = int(training.fit(replace(model_of(s), eta=eta), data.train).steps[-1])
    answer = "more" if after > before else "fewer" if after < before else "same"
    hint = say("From w = 0, η multiplies every w alike. Does that change the sign of any score?")
    options = {"more": say("More"), "fewer": say("Fewer"), "same": say("Just as many")}
    return Predict(
        say(
            "Updates taken with η = 1: {n}. How many will PLA take with η = {eta}?",
            n=before,
            eta=num(eta),
        ),
        options,
        answer,
        {key: hint for key in options if key != answer},
        [
            say("Updates taken with η = {eta}: {n}.", eta=num(eta), n=after),
            say("Every w is η times what it was, so the same examples are mistakes at every step."),
        ],
        {"eta": eta},
    )


def _by_hand(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    turns, biases = np.arange(0, 360, 3), np.arange(-20, 21) / 10
    along = np.exp(-1j * np.radians(turns))[:, None] * (data.X @ [1, 1j])
    least = ((along.real[:, None] + biases[:, None]) * (2 * data.y - 1)).min(2)
    turn, bias = np.unravel_index(least.argmax(), least.shape)
    best = {"angle": int(turns[turn]), "bias": float(biases[bias])}

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["mistakes"] == 0:
            return ""
        if np.min(scene.history["mistakes"]) == 0:
            return say("The direction will do. Now slide the boundary with w₀.")
        return say("No w₀ is enough in this direction. Turn w towards the positive class.")

    return Reach(
        say(
            "Be the perceptron: turn w and slide w₀ until none of the {m} points is wrong.",
            m=data.m,
        ),
        ("angle", "bias"),
        miss,
        [
            say(
                "One answer is {angle}° with w₀ = {bias}.",
                angle=best["angle"],
                bias=num(best["bias"]),
            )
        ],
        best,
    )


EXERCISES = (
    Exercise("update", "Work out an update", "start=1,-2,-1&eta=0.5", _update, step=0),
    Exercise("step-size", "What the step size does", "margin=0.05", _step_size),
    Exercise("by-hand", "Separate them by hand", "view=angle&angle=150&margin=0.2", _by_hand),
)
