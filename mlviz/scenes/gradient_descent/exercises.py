"""Exercises on gradient descent."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Scene
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked


def _one_step(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng = np.random.default_rng(s.seed)
    theta0, theta1 = int(rng.integers(-4, 0)), int(rng.integers(-9, 10)) / 10
    x, y, m = data.X[:, 0], data.y, data.m
    misses = theta0 + theta1 * x - y
    total, moved = float(misses @ x), misses - s.alpha * misses.mean()
    text = say(
        "The points are (1, 3), (2, 5) and (3, 7), θ = ({theta0}, {theta1}) and α = {alpha}. "
        "What is θ₁ after one step?",
        theta0=num(theta0),
        theta1=num(theta1),
        alpha=num(s.alpha),
    )
    slips = [
        (theta1 - s.alpha * total, say("The slope is a mean: divide the sum by m = 3.")),
        (theta1 + s.alpha * total / m, say("That goes uphill. Subtract α times the slope.")),
        (theta1 - s.alpha * misses.mean(), say("For θ₁, multiply each residual by its x.")),
        (theta1 - s.alpha * (moved @ x) / m, say("Take both slopes before you change θ₀.")),
    ]
    slope = worked("({} × 1 + {} × 2 + {} × 3) ÷ 3", lambda *e: float(x @ e) / m, misses.tolist())
    step = worked("{} − {} × {}", lambda t, a, g: t - a * g, [theta1, s.alpha, total / m])
    residuals = say("The residuals h(x) − y are {values}.", values=", ".join(map(num, misses)))
    hint = say("Find each h(x) − y, multiply it by x, take the mean, and step against it.")
    working = [residuals, f"∂J/∂θ₁ = {slope}", f"θ₁ := {step}"]
    return WorkOut(text, float(theta1 - s.alpha * total / m), slips, hint, working)


def _stable_or_not(s: Settings, data: Dataset, scene: Scene) -> Predict:
    limit = scene.result["stable_rate"]
    alpha = float(f"{limit * np.random.default_rng(s.seed).choice([0.3, 0.85, 1.2]):.2g}")
    fit = training.fit(replace(s.ridge(), alpha=alpha), data.train)
    first, second = np.diff(fit.learned.thetas[:3], axis=0)
    answer = "diverges" if fit.stop == "diverged" else "zigzags" if first @ second < 0 else "slides"
    sharpest = float(f"{2 / limit:.3g}")
    text = say(
        "The sharpest curvature of this cost is λmax = {curvature}. What will α = {alpha} do?",
        curvature=num(sharpest),
        alpha=num(alpha),
    )
    options = {
        "slides": say("J falls, and θ never crosses the valley"),
        "zigzags": say("J falls, but θ jumps from side to side"),
        "diverges": say("J grows without end"),
    }
    hints = {
        "slides": say("θ stays on its own side only while α × λmax is under 1."),
        "zigzags": say("A zigzag that closes in needs α × λmax between 1 and 2."),
        "diverges": say("J grows only when α × λmax is over 2."),
    }
    working = [
        say("Each step multiplies the distance across the valley by 1 − α × λmax."),
        worked("1 − {} × {}", lambda a, c: 1 - a * c, [alpha, sharpest], 3),
        say("A negative factor changes sides, and one below −1 lands further out each time."),
    ]
    del hints[answer]
    return Predict(text, options, answer, hints, working, {"alpha": alpha})


def _by_hand(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    goal, best = float(f"{1.25 * scene.result['least_cost']:.3g}"), scene.result["optimum"]

    def miss(s: Settings, scene: Scene) -> str:
        cost, (theta0, theta1) = np.asarray(scene.history["cost"])[0], s.start or (0, 0)
        if cost < goal:
            return ""
        lift = float((data.y - theta0 - theta1 * data.X[:, 0]).mean())
        if lift**2 / 2 > (cost - scene.result["least_cost"]) / 2:
            return say("The line is too low.") if lift > 0 else say("The line is too high.")
        return say("The line is too steep.") if theta1 > best[1] else say("The line is too flat.")

    text = say("Drag the line by its rings until it starts with J under {goal}.", goal=num(goal))
    working = [say("Put the line through the middle of the points, then tilt it about there.")]
    return Reach(text, ["start"], miss, working, {"start": np.round(best, 2).tolist()})


EXERCISES = (
    Exercise(
        "one-step",
        "Work out a step",
        "view=squares&dataset=three-points&alpha=0.1",
        _one_step,
        step=0,
    ),
    Exercise("stable-rate", "Slide, zigzag or blow up?", "alpha=0.02", _stable_or_not),
    Exercise("by-hand", "Fit the line by hand", "view=squares&alpha=0.03", _by_hand, step=0),
)
