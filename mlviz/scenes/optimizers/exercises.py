"""Exercises on the optimisers."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.surfaces import valley_cost
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import optimiser_of
from mlviz.scenes.optimizers.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked

BETA = 0.9


def _start_and_rate(rng: np.random.Generator) -> Changes:
    start = int(rng.integers(-45, -20)) / 10, int(rng.integers(5, 19)) / 10
    return {"start": start, "alpha": int(rng.integers(1, 4)) / 100}


def _momentum_step(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the second step, in the numbers of the first, which the picture shows."""
    run = replace(optimiser_of(s, "momentum"), steps=1).run(cost_of(s, data))
    theta = round(float(run.thetas[1, 0]), 2)
    velocity = round(theta - s.start[0], 2)
    gradient = round(float(run.gradients[1, 0]), 1)
    new_velocity = BETA * velocity - s.alpha * gradient
    text = say(
        "After one step, momentum is at θ₀ = {theta} with velocity v₀ = {v}, and there "
        "∂J/∂θ₀ = {gradient}. With α = {alpha} and β = 0.9, what is θ₀ after the next step?",
        theta=num(theta),
        v=num(velocity),
        gradient=num(gradient),
        alpha=num(s.alpha),
    )
    mistakes = [
        (theta - s.alpha * gradient, say("That is plain descent. Add 0.9 of the old velocity.")),
        (theta + BETA * velocity + s.alpha * gradient, say("Go downhill: subtract α∇J.")),
        (new_velocity, say("That is the new velocity. Add it to θ.")),
    ]
    hint = say("First v := βv − α∇J, and then θ := θ + v.")
    operands = [velocity, s.alpha, gradient]
    working = [
        "v₀ := " + worked("0.9 × {} − {} × {}", lambda v, a, g: BETA * v - a * g, operands),
        "θ₀ := " + worked("{} + {}", lambda t, v: t + v, [theta, new_velocity]),
    ]
    return WorkOut(text, theta + new_velocity, mistakes, hint, working)


def _narrower(s: Settings, data: Dataset, scene: Scene) -> Predict:
    rng = np.random.default_rng([s.seed, 1])
    beside_the_limit = 1 + rng.choice([-1, 1]) * rng.uniform(0.1, 0.4)
    ratio = float(round(beside_the_limit * 2 / s.alpha))
    run = optimiser_of(s, "gd").run(valley_cost(ratio))
    answer = "diverges" if run.stop == "diverged" else "converges"
    text = say(
        "The valley's curvature is 1 along it and {old} across it. α stays at {alpha}, and the "
        "curvature across rises to {new}. What does gradient descent do?",
        alpha=num(s.alpha),
        old=num(s.ratio),
        new=num(ratio),
    )
    options = {"converges": say("It still reaches the minimum"), "diverges": say("It diverges")}
    rule = say("Gradient descent is stable while α is below 2 divided by the largest curvature.")
    hints = dict.fromkeys(options, rule)
    limit = say("The limit is 2/{ratio} ≈ {limit}.", ratio=num(ratio), limit=num(2 / ratio, 3))
    return Predict(text, options, answer, hints, [rule, limit], {"ratio": ratio})


def _in_time(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    quickest = 2 / (1 + s.ratio)
    solution = float(f"{0.93 * quickest:.2g}")
    run = replace(optimiser_of(s, "gd"), alpha=solution).run(cost_of(s, data))
    goal = round(1.2 * run.steps)

    def miss(now: Settings, scene: Scene) -> str:
        if scene.result["stop"] == "converged" and scene.result["steps"] <= goal:
            return ""
        if now.alpha > quickest:
            return say("α is too large: the path bounces from wall to wall.")
        return say("α is too small: the path creeps along the valley.")

    text = say(
        "The condition number is {ratio}. Choose α so that gradient descent converges within "
        "{steps} steps.",
        ratio=num(s.ratio),
        steps=goal,
    )
    working = [
        say(
            "Across the valley the curvature is {ratio}, so α must stay under 2/{ratio} ≈ {limit}.",
            ratio=num(s.ratio),
            limit=num(2 / s.ratio, 3),
        ),
        say("Along it the curvature is 1, so α should be as large as that allows."),
    ]
    return Reach(text, ("alpha",), miss, working, {"alpha": solution})


EXERCISES: tuple[Exercise[Settings], ...] = (
    Exercise(
        "momentum-step",
        "One step of momentum",
        "surface=valley&methods=gd,momentum",
        _momentum_step,
        step=1,
        draw=_start_and_rate,
    ),
    Exercise(
        "narrower",
        "A narrower valley",
        "surface=valley&methods=gd&ratio=15&steps=800",
        _narrower,
        draw=lambda rng: {"alpha": int(rng.integers(20, 61)) / 1000},
        still=True,
    ),
    Exercise(
        "in-time",
        "Converge in time",
        "surface=valley&methods=gd&alpha=0.01&steps=600",
        _in_time,
        draw=lambda rng: {"ratio": int(rng.integers(120, 500)) / 10},
    ),
)
