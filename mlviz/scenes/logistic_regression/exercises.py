"""The page's exercises."""

import math
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Scene
from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, percent, vector
from mlviz.words.sums import weighted_sum


def _probability(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    theta = np.round(scene.result["theta"], 1)
    rng = np.random.default_rng([s.seed, 5])
    rows = np.column_stack([np.ones(200), rng.integers(1, 8, (200, 2)) / 2])
    x = rows[np.abs(np.abs(rows @ theta) - rng.uniform(0.6, 1.6)).argmin()]
    z = float(theta @ x)
    h = 1 / (1 + math.exp(-z))
    return WorkOut(
        say(
            "Rounded, the model has θ = {theta}. What probability of passing does it give to a "
            "student with x₁ = {x1} and x₂ = {x2}?",
            theta=vector(theta),
            x1=num(x[1]),
            x2=num(x[2]),
        ),
        h,
        [
            (z, say("That is the score z. The sigmoid turns it into a probability.")),
            (1 - h, say("That is the chance of failing. The sigmoid has exp(−z), not exp(z).")),
            (1 / (1 + math.exp(theta[0] - z)), say("Add the bias θ₀ to the score: x₀ is 1.")),
        ],
        say("First find z = θ₀ + θ₁x₁ + θ₂x₂, and then h = 1/(1 + exp(−z))."),
        [
            f"z = {weighted_sum(theta.tolist(), x.tolist())}",
            f"h = 1/(1 + exp(−{factor(z)})) = {num(h, 3)}",
        ],
    )


def _penalty(s: Settings, data: Dataset, scene: Scene) -> Predict:
    lam = (3, 10, 30, 100)[s.seed % 4]
    after = training.fit(replace(model_of(s), lam=lam), data.train).learned.theta
    old, new = (float(np.linalg.norm(theta[1:])) for theta in (scene.result["theta"], after))
    answer = "wider" if new < 0.99 * old else "narrower" if new > 1.01 * old else "same"
    hints = {
        "wider": say("The band is wide when the weights are small. What does λ do to them?"),
        "narrower": say("A narrow band needs large weights, and λ puts a price on those."),
        "same": say("The boundary hardly moves, but h depends on the size of the weights too."),
    }
    return Predict(
        say("λ goes from 0 to {lam}. What happens to the pale band where h is near 0.5?", lam=lam),
        {
            "wider": say("It gets wider"),
            "narrower": say("It gets narrower"),
            "same": say("It stays as it is"),
        },
        answer,
        {key: hint for key, hint in hints.items() if key != answer},
        [
            say(
                "The length of (θ₁, θ₂) goes from {old} to {new}.", old=num(old, 3), new=num(new, 3)
            ),
            say("With smaller weights, z changes more slowly across the plane, and so does h."),
        ],
        {"lam": lam},
    )


def _ring(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    best = training.fit(replace(model_of(s), degree=2, lam=0.1), data.train)
    goal = math.floor(100 * (1 - best.error(data.train)) - 2) / 100

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["accuracy"] >= goal:
            return ""
        if now.degree == 1:
            return say("At degree 1 the boundary is a straight line, whatever λ is.")
        return say("The terms can draw a ring now, but λ keeps their weights too small.")

    return Reach(
        say("Get {goal} of the training rows right, by the degree and λ.", goal=percent(goal)),
        ("degree", "lam"),
        miss,
        [say("Degree 2 adds x₁² and x₂², which can draw a ring. A small λ leaves them free to.")],
        {"degree": 2, "lam": 0.1},
    )


EXERCISES = (
    Exercise("probability", "Work out a probability", "optimizer=newton&lam=1", _probability),
    Exercise("penalty", "What the penalty does", "optimizer=newton&noise=0.4", _penalty),
    Exercise("ring", "Separate the rings", "dataset=circles&optimizer=newton&lam=100", _ring),
)
