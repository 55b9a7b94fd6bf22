"""Work out a δ, predict where a mistake shows, and build a gate."""

from itertools import product

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Scene
from mlviz.scenes.backpropagation import check
from mlviz.scenes.backpropagation.settings import Settings, network_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import worked

MISTAKES = {
    "penalised-bias": later("A student regularises the biases too."),
    "missing-slope": later("A student leaves g′ out of δ."),
    "whole-lambda": later("A student adds λΘ in place of (λ/m)Θ."),
    "missing-m": later("A student forgets to divide Δ by m."),
}
CORNERS = list(product((0, 1), repeat=2))
OUTPUT_DELTA_KNOWN = 9  # the last operation before a hidden unit's δ


def _hidden_delta(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    network, theta = network_of(s)
    outgoing = network.matrices(theta)[-1][0, 1:]
    unit = int(np.abs(outgoing).argmax())
    _, hidden, output = scene.result["a"]
    w = float(outgoing[unit])
    a = float(f"{hidden[unit]:.4g}")
    h = float(f"{output[0]:.4g}")
    y = s.y[0]

    def delta(w: float, h: float, y: float, a: float) -> float:
        return w * (h - y) * a * (1 - a)

    question = say(
        "Hidden unit {unit} has a = {a}, and its weight to the output is {w}. "
        "The output is h = {h} for y = {y}. What is this hidden unit's δ?",
        unit=unit + 1,
        a=num(a),
        w=num(w),
        h=num(h),
        y=num(y),
    )
    answer = delta(w, h, y, a)
    mistakes = [
        (w * (h - y), say("Multiply by the derivative of the activation too: g′ = a(1 − a).")),
        (-answer, say("The output's δ is h − y, not y − h.")),
        (answer * h * (1 - h), say("With log loss the output's δ is h − y, with no g′.")),
    ]
    hint = say("Take the output's δ, h − y, back through the weight and then through g′.")
    in_numbers = worked("{0} × ({1} − {2}) × {3} × (1 − {3})", delta, [w, h, y, a])
    working = ["δ = Θ × (h − y) × a × (1 − a)", f"δ = {in_numbers}"]
    return WorkOut(question, answer, mistakes, hint, working)


def _where_it_shows(s: Settings, data: Dataset, scene: Scene) -> Predict:
    mistake = list(MISTAKES)[s.seed % len(MISTAKES)]
    checked = check.checked(s, mistake)
    question = sentences(say(MISTAKES[mistake]), say("Which derivatives fail the gradient check?"))
    options = {
        "biases": say("Only the biases"),
        "weights": say("All but the biases"),
        "early": say("All but the last layer"),
        "all": say("All of them"),
    }
    hints = {
        "biases": say("Does this mistake treat the bias column differently from the others?"),
        "weights": say("That points to the regularisation term, which skips the biases."),
        "early": say("That points to how δ is passed back."),
        "all": say("Some derivatives never use the term that has the mistake. Which?"),
    }
    working = [check.clue(checked)]
    return Predict(question, options, checked.pattern, hints, working, {"slip": mistake})


def _gate(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for one corner of the square against the other three."""
    tasks = list(product(CORNERS, (1, 0)))
    tasks.remove(((1, 1), 1))  # that is AND, where the exercise starts
    corner, output = tasks[s.seed % len(tasks)]

    def miss(chosen: Settings, run: Scene) -> str:
        for (x1, x2), h in zip(CORNERS, run.result["h"], strict=True):
            y = output if (x1, x2) == corner else 1 - output
            if abs(h - y) > 0.1:
                return say(
                    "At x = ({x1}, {x2}) it gives h = {h}, and should be within 0.1 of {y}.",
                    x1=x1,
                    x2=x2,
                    h=num(h, 2),
                    y=y,
                )
        return ""

    question = say(
        "Turn this AND into a gate that gives {says} at x = ({x1}, {x2}) and {other} on the "
        "other three rows, each to within 0.1. Watch the column h.",
        says=output,
        x1=corner[0],
        x2=corner[1],
        other=1 - output,
    )
    working = [
        say("Choose each weight's sign so that this corner has the most extreme z."),
        say("Then set the bias so that z changes sign between it and the next corners."),
    ]
    weights = [20 if x else -20 for x in corner]
    bias = 10 - 20 * sum(corner)  # so z is 10 at the corner, and at most −10 at the others
    sign = 1 if output else -1
    solution = {"gate_weights": [sign * weight for weight in (bias, *weights)]}
    return Reach(question, ("gate_weights", "gain"), miss, working, solution)


EXERCISES = (
    Exercise("delta", "A hidden unit's δ", "", _hidden_delta, step=OUTPUT_DELTA_KNOWN),
    Exercise("slip", "Where a mistake shows", "view=check", _where_it_shows, still=True),
    Exercise("gate", "Build a gate", "view=gates", _gate),
)
