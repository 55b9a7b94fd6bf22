"""Exercises on the optimisers. Each draws its numbers from the seed."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Scene
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import run_all
from mlviz.scenes.optimizers.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num


def momentum_step(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng = np.random.default_rng(s.seed)
    theta, speed = 3 + s.seed % 21 / 4, -int(rng.integers(2, 6)) / 10
    slope, alpha = float(rng.integers(6, 10)), 0.1
    new_speed = 0.9 * speed - alpha * slope
    return WorkOut(
        say(
            "Momentum is at θ = {theta} with velocity v = {v}, and the slope there is {slope}. "
            "With α = 0.1 and β = 0.9, what is θ after the next step?",
            theta=num(theta),
            v=num(speed),
            slope=num(slope),
        ),
        theta + new_speed,
        [
            (theta - alpha * slope, say("That is plain descent. Add 0.9 of the old velocity.")),
            (theta + 0.9 * speed + alpha * slope, say("Go against the slope: subtract α∇J.")),
            (new_speed, say("That is the new velocity. Add it to θ.")),
        ],
        say("First v := βv − α∇J, and then θ := θ + v."),
        [
            f"v = 0.9 × {factor(speed)} − 0.1 × {num(slope)} = {num(new_speed)}",
            f"θ = {num(theta)} + {factor(new_speed)} = {num(theta + new_speed)}",
        ],
    )


def narrower(s: Settings, data: Dataset, scene: Scene) -> Predict:
    ratio = float(30 + (s.seed % 21) * 11 % 21 * 2)
    changed = s.model_copy(update={"ratio": ratio})
    run = run_all(changed, cost_of(changed, data))["gd"]
    limit = num(2 / ratio, 3)
    compare = say("Descent is stable while α < 2/λmax, and here λmax is the narrowness.")
    options = {"converges": say("It still reaches the minimum"), "diverges": say("It diverges")}
    answer = "diverges" if run.costs[-1] > run.costs[0] else "converges"
    return Predict(
        say(
            "α stays at {alpha}, and the narrowness goes from {old} to {new}. "
            "What does descent do?",
            alpha=num(s.alpha),
            old=num(s.ratio),
            new=num(ratio),
        ),
        options,
        answer,
        {key: compare for key in options if key != answer},
        [compare, say("The limit is 2/{ratio} ≈ {limit}.", ratio=num(ratio), limit=limit)],
        {"ratio": ratio},
    )


def in_time(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    most = 220 + 5 * (s.seed % 21)

    def miss(now: Settings, raced: Scene) -> str:
        run, costs = raced.result, raced.history["cost"]
        if run["stop"] == "converged" and run["steps"] <= most:
            return ""
        if now.alpha > 2 / (1 + now.ratio) or np.asarray(costs)[-1] > np.asarray(costs)[0]:
            return say("α is too large: the path bounces from wall to wall.")
        return say("α is too small: the path creeps along the valley.")

    return Reach(
        say("Choose α so that descent converges within {steps} steps.", steps=most),
        ("alpha",),
        miss,
        [
            say("Across the valley the curvature is 25, so α must stay under 2/25 = 0.08."),
            say("Along it the curvature is 1, so α should be as large as that allows."),
        ],
        {"alpha": 0.075},
    )


EXERCISES: tuple[Exercise[Settings], ...] = (
    Exercise(
        "momentum-step",
        "One step of momentum",
        "surface=valley&methods=gd,momentum&alpha=0.01",
        momentum_step,
    ),
    Exercise(
        "narrower",
        "A narrower valley",
        "surface=valley&methods=gd&alpha=0.041&steps=600",
        narrower,
    ),
    Exercise(
        "in-time", "Descend in time", "surface=valley&methods=gd&alpha=0.01&steps=400", in_time
    ),
)
