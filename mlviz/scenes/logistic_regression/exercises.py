"""The exercises of the logistic-regression page."""

import math
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, percent, vector
from mlviz.words.sums import weighted_sum


def _probability(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for h at an example near the decision boundary."""
    theta = np.round(scene.result["theta"], 1)
    rng = np.random.default_rng([s.seed, 5])
    candidates = np.column_stack([np.ones(200), rng.integers(1, 8, (200, 2)) / 2])
    wanted_size = rng.uniform(0.6, 1.6)
    x = candidates[np.abs(np.abs(candidates @ theta) - wanted_size).argmin()]
    z = float(theta @ x)
    h = 1 / (1 + math.exp(-z))
    text = say(
        "Rounded, the model has θ = {theta}. What probability of passing does it give to a "
        "student with x₁ = {x1} and x₂ = {x2}?",
        theta=vector(theta),
        x1=num(x[1]),
        x2=num(x[2]),
    )
    mistakes = [
        (z, say("That is the score z. The sigmoid turns it into a probability.")),
        (1 - h, say("That is the chance of failing. The sigmoid has exp(−z), not exp(z).")),
        (1 / (1 + math.exp(theta[0] - z)), say("Add the bias θ₀ to the score: x₀ is 1.")),
    ]
    hint = say("First find z = θ₀ + θ₁x₁ + θ₂x₂, and then h = 1/(1 + exp(−z)).")
    working = [
        f"z = {weighted_sum(theta.tolist(), x.tolist())}",
        f"h = 1/(1 + exp(−{factor(z)})) = {num(h, 3)}",
    ]
    return WorkOut(text, h, mistakes, hint, working)


def _draw_penalty(rng: np.random.Generator) -> Changes:
    return {"lam": int(rng.integers(20, 80)) / 10}


def _penalty(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what a much smaller or larger λ does to the probabilities."""
    rng = np.random.default_rng([s.seed, 5])
    lam = int(rng.integers(1, 30)) / 100 if rng.random() < 0.5 else int(rng.integers(30, 100))
    after = training.fit(replace(model_of(s), lam=lam), data.train).learned.theta
    old_length = float(np.linalg.norm(scene.result["theta"][1:]))
    new_length = float(np.linalg.norm(after[1:]))
    answer = "wider" if new_length < old_length else "narrower"
    if math.isclose(new_length, old_length, rel_tol=0.01):
        answer = "same"
    text = say(
        "λ goes from {now} to {then}. What happens to the pale band where h is near 0.5?",
        now=num(s.lam),
        then=num(lam),
    )
    options = {
        "wider": say("It gets wider"),
        "narrower": say("It gets narrower"),
        "same": say("It stays as it is"),
    }
    hints = {
        "wider": say("The band is wide when the weights are small. What does λ do to them?"),
        "narrower": say("A narrow band needs large weights, and a large λ keeps them small."),
        "same": say("The boundary hardly moves, but h depends on the size of the weights too."),
    }
    working = [
        say(
            "The length of (θ₁, θ₂) goes from {old} to {new}.",
            old=num(old_length, 3),
            new=num(new_length, 3),
        ),
        say("With smaller weights, z changes more slowly across the plane, and so does h."),
    ]
    return Predict(text, options, answer, hints, working, {"lam": lam})


def _ring(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a degree and a λ that separate two rings."""
    best = training.fit(replace(model_of(s), degree=2, lam=0.1), data.train)
    goal = math.floor(100 * (1 - best.error(data.train)) - 2) / 100

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["accuracy"] >= goal:
            return ""
        if now.degree == 1:
            return say("At degree 1 the boundary is a straight line, whatever λ is.")
        return say("The terms can draw a ring now, but λ keeps their weights too small.")

    text = say("Reach a training accuracy of {goal}, by the degree and λ.", goal=percent(goal))
    working = say(
        "Degree 2 adds x₁² and x₂², which can draw a ring. A small λ leaves them free to."
    )
    return Reach(text, ("degree", "lam"), miss, [working], {"degree": 2, "lam": 0.1})


EXERCISES = (
    Exercise("probability", "Work out a probability", "optimizer=newton&lam=1", _probability),
    Exercise(
        "penalty",
        "What regularisation does",
        "optimizer=newton&noise=0.4",
        _penalty,
        draw=_draw_penalty,
    ),
    Exercise("ring", "Separate the rings", "dataset=circles&optimizer=newton&lam=100", _ring),
)
