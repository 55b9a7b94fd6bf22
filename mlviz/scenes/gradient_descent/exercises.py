"""Exercises on gradient descent."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked

# Shares of the stability limit at which descent is smooth, oscillates and diverges.
SHARES_OF_THE_LIMIT = ((0.2, 0.4), (0.75, 0.9), (1.1, 1.4))


def _start_and_rate(rng: np.random.Generator) -> Changes:
    theta0 = int(rng.integers(-8, 0)) / 2
    theta1 = int(rng.integers(-9, 10)) / 10
    return {"start": (theta0, theta1), "alpha": int(rng.integers(4, 16)) / 100}


def _one_step(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    theta0, theta1 = s.start
    x = data.X[:, 0]
    residuals = theta0 + theta1 * x - data.y
    gradient = float(np.mean(residuals * x))
    text = say(
        "The training examples are (1, 3), (2, 5) and (3, 7), θ = ({theta0}, {theta1}) and "
        "α = {alpha}. What is θ₁ after one step of gradient descent?",
        theta0=num(theta0),
        theta1=num(theta1),
        alpha=num(s.alpha),
    )
    after_theta0_moved = residuals - s.alpha * residuals.mean()
    mistakes = [
        (theta1 - s.alpha * 3 * gradient, say("The gradient is a mean: divide the sum by m = 3.")),
        (theta1 + s.alpha * gradient, say("That goes uphill. Subtract α times the gradient.")),
        (theta1 - s.alpha * residuals.mean(), say("For θ₁, multiply each residual by its x.")),
        (
            theta1 - s.alpha * np.mean(after_theta0_moved * x),
            say("Update simultaneously: compute both derivatives before you change θ₀."),
        ),
    ]
    hint = say("Find each h(x) − y, multiply it by x, take the mean, and step against it.")
    mean = worked("({} × 1 + {} × 2 + {} × 3) ÷ 3", lambda *e: float(x @ e) / 3, residuals.tolist())
    step = worked("{} − {} × {}", lambda t, a, g: t - a * g, [theta1, s.alpha, gradient])
    working = [
        say("The residuals h(x) − y are {values}.", values=", ".join(map(num, residuals))),
        f"∂J/∂θ₁ = {mean}",
        f"θ₁ := {step}",
    ]
    return WorkOut(text, round(theta1 - s.alpha * gradient, 12), mistakes, hint, working)


def _stable_or_not(s: Settings, data: Dataset, scene: Scene) -> Predict:
    rng = np.random.default_rng([s.seed, 1])
    limit = scene.result["stable_rate"]
    low, high = rng.choice(SHARES_OF_THE_LIMIT)
    alpha = float(f"{limit * rng.uniform(low, high):.2g}")
    curvature = float(f"{2 / limit:.3g}")

    fit = training.fit(replace(s.ridge(), alpha=alpha), data.train)
    first_step, second_step = np.diff(fit.learned.thetas[:3], axis=0)
    if fit.stop == "diverged":
        answer = "diverges"
    elif first_step @ second_step < 0:
        answer = "zigzags"
    else:
        answer = "slides"

    text = say(
        "The largest curvature of this cost function is c = {curvature}. "
        "What happens if α is raised from {now} to {alpha}?",
        curvature=num(curvature),
        now=num(s.alpha),
        alpha=num(alpha),
    )
    options = {
        "slides": say("J falls, and θ never crosses the valley"),
        "zigzags": say("J falls, but θ jumps from side to side"),
        "diverges": say("J grows without end"),
    }
    hints = {
        "slides": say("θ stays on its own side only while α × c is under 1."),
        "zigzags": say("θ oscillates and still converges only if α × c is between 1 and 2."),
        "diverges": say("J grows only when α × c is over 2."),
    }
    working = [
        say("Each step multiplies the distance across the valley by 1 − α × c."),
        worked("1 − {} × {}", lambda a, c: 1 - a * c, [alpha, curvature], 3),
        say("A negative factor changes sides, and one below −1 lands further out each time."),
    ]
    return Predict(text, options, answer, hints, working, {"alpha": alpha})


def _by_hand(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    least = scene.result["least_cost"]
    best = scene.result["optimum"]
    goal = float(f"{1.25 * least:.3g}")

    def miss(s: Settings, scene: Scene) -> str:
        cost = np.asarray(scene.history["cost"])[0]
        if cost < goal:
            return ""
        theta0, theta1 = s.start or (0, 0)
        mean_residual = float(np.mean(theta0 + theta1 * data.X[:, 0] - data.y))
        if mean_residual**2 > cost - least:  # over half of the excess is from the line's height
            return (
                say("The line is too high.") if mean_residual > 0 else say("The line is too low.")
            )
        return say("The line is too steep.") if theta1 > best[1] else say("The line is too flat.")

    text = say("Drag the line by its rings until it starts with J under {goal}.", goal=num(goal))
    working = [say("Put the line through the middle of the data, then tilt it about there.")]
    return Reach(text, ["start"], miss, working, {"start": np.round(best, 2).tolist()})


EXERCISES = (
    Exercise(
        "one-step",
        "Work out a step",
        "view=squares&dataset=three-points",
        _one_step,
        step=0,
        draw=_start_and_rate,
    ),
    Exercise(
        "stable-rate",
        "Converge, oscillate or diverge?",
        "alpha=0.02&steps=1000",
        _stable_or_not,
        still=True,
    ),
    Exercise("by-hand", "Fit the line by hand", "view=squares&alpha=0.03", _by_hand, step=0),
)
