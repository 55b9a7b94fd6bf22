"""The svm page's exercises."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Scene
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.settings.kernels import svm_of
from mlviz.words import say
from mlviz.words.numbers import factor, num, vector
from mlviz.words.sums import total, weighted_sum, worked


def _width_at(s: Settings, data: Dataset, c: float) -> float:
    return float(training.fit(svm_of(s, c=c), data.train).learned.last.width)


def slack(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """For a point on the wrong side, and with a bias large enough to matter."""
    rng = np.random.default_rng([s.seed, 7])
    w, b = np.round(scene.result["theta"][1:], 1), float(rng.choice([0.3, 0.4, 0.6, 0.7]))
    x = np.round(w / (w @ w) * rng.uniform(1, 2), 1)
    f = total(b, *(w * x))
    return WorkOut(
        say(
            "An SVM has w = {w} and b = {b}. A negative point, y = −1, lies at x = {x}. "
            "How much slack does it have?",
            w=vector(w),
            b=num(b),
            x=vector(x),
        ),
        1 + f,
        [
            (0, say("That is the slack of a positive point there. Multiply f(x) by y = −1.")),
            (f, say("Slack is measured to the point's own margin, at y·f(x) = 1, and not to 0.")),
            (1 + f - b, say("The score is wᵀx + b. You left out b.")),
        ],
        say("Work out f(x) = wᵀx + b, and then max(0, 1 − y·f(x))."),
        [
            f"f(x) = {weighted_sum([*w, b], [*x, 1])}",
            "1 − y·f(x) = " + worked(f"1 − {factor(-1)} × {{}}", lambda f: 1 + f, [f]),
        ],
    )


def raise_c(s: Settings, data: Dataset, scene: Scene) -> Predict:
    c = float(np.random.default_rng([s.seed, 7]).choice([0.002, 0.005, 0.01, 5, 20, 100]))
    before, after = scene.result["margin_width"], _width_at(s, data, c)
    answer = (
        "same" if np.isclose(before, after, 1e-3) else "wider" if after > before else "narrower"
    )
    hints = {
        "wider": say("A wider margin has more points inside it. Has their slack become cheaper?"),
        "narrower": say("A narrower margin has less slack. Has slack become dearer?"),
        "same": say("Some points are inside the margin, so the price of their slack matters."),
    }
    return Predict(
        say(
            "At C = {now} the margin is {width} wide. What happens to it at C = {c}?",
            now=num(s.c),
            width=num(before, 3),
            c=num(c),
        ),
        {"wider": say("It widens"), "narrower": say("It narrows"), "same": say("It stays")},
        answer,
        {key: hint for key, hint in hints.items() if key != answer},
        [
            say(
                "C is the price of slack. The dearer slack is, the less width the SVM buys with it."
            ),
            say("At C = {c} the margin is {width} wide.", c=num(c), width=num(after, 3)),
        ],
        {"c": c},
    )


def reach_width(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    c = float(np.random.default_rng([s.seed, 7]).choice([0.01, 0.02, 0.05]))
    width = _width_at(s, data, c)
    low, high = round(0.9 * width, 1), round(1.1 * width, 1)

    def miss(_: Settings, now: Scene) -> str:
        found = now.result["margin_width"]
        if found < low:
            return say("At {width} it is too narrow. Make slack cheaper.", width=num(found, 3))
        if found > high:
            return say("At {width} it is too wide. Make slack dearer.", width=num(found, 3))
        return ""

    return Reach(
        say("Set C so that the margin is from {low} to {high} wide.", low=num(low), high=num(high)),
        ("c",),
        miss,
        [
            say(
                "A small C lets points into the margin. C = {c} gives {width}.",
                c=num(c),
                width=num(width, 3),
            )
        ],
        {"c": c},
    )


EXERCISES = (
    Exercise("slack", "The slack of a point", "view=hinge", slack),
    Exercise("price", "Change the price of slack", "c=0.2", raise_c),
    Exercise("width", "Reach a margin's width", "c=10", reach_width),
)
