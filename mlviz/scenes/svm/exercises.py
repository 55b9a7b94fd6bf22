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


def _width_at(s: Settings, data: Dataset, C: float) -> float:
    return float(training.fit(svm_of(s, c=C), data.train).learned.last.width)


def _slack(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the slack of a misclassified example, with a bias large enough to matter."""
    rng = np.random.default_rng([s.seed, 7])
    w = np.round(scene.result["theta"][1:], 1)
    b = float(rng.choice([0.3, 0.4, 0.6, 0.7]))
    x = np.round(w / (w @ w) * rng.uniform(1, 2), 1)
    f = total(b, *(w * x))
    text = say(
        "An SVM has w = {w} and b = {b}. A negative example, y = −1, lies at x = {x}. "
        "How much slack does it have?",
        w=vector(w),
        b=num(b),
        x=vector(x),
    )
    mistakes = [
        (0, say("That is the slack of a positive example there. Multiply f(x) by y = −1.")),
        (f, say("Slack is measured to the example's own margin, at y·f(x) = 1, and not to 0.")),
        (1 + f - b, say("The score is wᵀx + b. You left out b.")),
    ]
    hint = say("Work out f(x) = wᵀx + b, and then max(0, 1 − y·f(x)).")
    working = [
        f"f(x) = {weighted_sum([*w, b], [*x, 1])}",
        "1 − y·f(x) = " + worked(f"1 − {factor(-1)} × {{}}", lambda f: 1 + f, [f]),
    ]
    return WorkOut(text, 1 + f, mistakes, hint, working)


def _change_c(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what a much smaller or larger C does to the margin."""
    rng = np.random.default_rng([s.seed, 7])
    C = int(rng.integers(2, 20)) / 1000 if rng.random() < 0.5 else int(rng.integers(5, 100))
    before = scene.result["margin_width"]
    after = _width_at(s, data, C)
    answer = "wider" if after > before else "narrower"
    if np.isclose(before, after, 1e-3):
        answer = "same"
    text = say(
        "At C = {now} the margin is {width} wide. What happens to it at C = {c}?",
        now=num(s.c),
        width=num(before, 3),
        c=num(C),
    )
    options = {"wider": say("It widens"), "narrower": say("It narrows"), "same": say("It stays")}
    hints = {
        "wider": say("A wider margin has more slack. Does the new C weight slack less?"),
        "narrower": say("A narrower margin has less slack. Does the new C weight slack more?"),
        "same": say("Some examples are inside the margin, so the weight on their slack matters."),
    }
    del hints[answer]
    working = [
        say("C weights the slack. The larger it is, the more width the SVM gives up to avoid it."),
        say("At C = {c} the margin is {width} wide.", c=num(C), width=num(after, 3)),
    ]
    return Predict(text, options, answer, hints, working, {"c": C})


def _reach_width(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a C that gives a margin of about a certain width."""
    C = float(np.random.default_rng([s.seed, 7]).choice([0.01, 0.02, 0.05]))
    width = _width_at(s, data, C)
    low = round(0.9 * width, 1)
    high = round(1.1 * width, 1)

    def miss(_: Settings, now: Scene) -> str:
        found = now.result["margin_width"]
        if found < low:
            return say("At {width} it is too narrow. Lower C.", width=num(found, 3))
        if found > high:
            return say("At {width} it is too wide. Raise C.", width=num(found, 3))
        return ""

    text = say(
        "Set C so that the margin is from {low} to {high} wide.", low=num(low), high=num(high)
    )
    working = say(
        "A small C lets examples into the margin. C = {c} gives {width}.",
        c=num(C),
        width=num(width, 3),
    )
    return Reach(text, ("c",), miss, [working], {"c": C})


EXERCISES = (
    Exercise("slack", "The slack of an example", "view=hinge", _slack),
    Exercise("price", "Change C", "c=0.2", _change_c),
    Exercise("width", "Reach a margin's width", "c=10", _reach_width),
)
