"""Work out a δ, predict what a slip does, and build a gate."""

from itertools import product

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Scene
from mlviz.scenes.backpropagation.check import check
from mlviz.scenes.backpropagation.settings import Settings, network_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import later, say
from mlviz.words.numbers import num
from mlviz.words.sums import worked

SLIPS = {
    "penalised-bias": later("A student penalises the biases too. Which slopes fail the check?"),
    "missing-slope": later("A student leaves g′ out of δ. Which slopes fail the check?"),
    "whole-lambda": later("A student adds λΘ in place of (λ/m)Θ. Which slopes fail the check?"),
    "missing-m": later("A student forgets to divide Δ by m. Which slopes fail the check?"),
}


def _hidden_delta(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    network, theta = network_of(s)
    outgoing = network.matrices(theta)[-1][0, 1:]
    unit = int(np.abs(outgoing).argmax())
    w, a = float(outgoing[unit]), float(f"{scene.result['a'][1][unit]:.4g}")
    h = float(f"{scene.result['a'][-1][0]:.4g}")
    answer, y = w * (h - s.y[0]) * a * (1 - a), s.y[0]
    return WorkOut(
        say(
            "Hidden unit {unit} has a = {a}, and its weight to the output is {w}. "
            "The output is h = {h} for y = {y}. What is this hidden unit's δ?",
            unit=unit + 1,
            a=num(a),
            w=num(w),
            h=num(h),
            y=num(y),
        ),
        answer,
        [
            (w * (h - y), say("Multiply by the unit's own slope too: g′ = a(1 − a).")),
            (-answer, say("The output's δ is h − y, not y − h.")),
            (answer * h * (1 - h), say("With log loss the output's δ is h − y, with no g′.")),
        ],
        say("Take the output's δ, h − y, back through the weight and then through g′."),
        [
            "δ = Θ × (h − y) × a × (1 − a)",
            "δ = "
            + worked(
                "{0} × ({1} − {2}) × {3} × (1 − {3})",
                lambda w, h, y, a: w * (h - y) * a * (1 - a),
                [w, h, y, a],
            ),
        ],
    )


def _slip(s: Settings, data: Dataset, scene: Scene) -> Predict:
    slip, network = list(SLIPS)[s.seed % len(SLIPS)], network_of(s)[0]
    slipped = check(s.model_copy(update={"slip": slip}), data)
    wrong = slipped.result["wrong"]
    if not wrong[network.penalised].any():
        answer = "biases"
    elif not wrong[~network.penalised].any():
        answer = "weights"
    else:
        answer = "all" if network.matrices(wrong)[-1].any() else "early"
    hints = {
        "biases": say("Does this slip treat the bias column differently from the others?"),
        "weights": say("That is the mark of a slip in the penalty's term, which skips the biases."),
        "early": say("That is the mark of a slip in how δ is passed back."),
        "all": say("Some slopes never use the term that has the slip. Which?"),
    }
    return Predict(
        say(SLIPS[slip]),
        {
            "biases": say("Only the biases"),
            "weights": say("All but the biases"),
            "early": say("All but the last layer"),
            "all": say("All of them"),
        },
        answer,
        {key: hint for key, hint in hints.items() if key != answer},
        [slipped.notice.text] if slipped.notice else [],
        {"slip": slip},
    )


def _gate(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """One corner of the square against the other three. AND itself is where it starts."""
    corners = list(product((0, 1), repeat=2))
    tasks = [(c, says) for c in corners for says in (1, 0) if (c, says) != ((1, 1), 1)]
    corner, says = tasks[s.seed % len(tasks)]
    wanted = np.array([says if row == corner else 1 - says for row in corners])
    sign = 2 * says - 1
    weights = tuple(sign * w for w in (10 - 20 * sum(corner), *(40 * c - 20 for c in corner)))

    def miss(chosen: Settings, run: Scene) -> str:
        for (x1, x2), h, y in zip(corners, run.result["h"], wanted, strict=True):
            if abs(h - y) > 0.1:
                return say(
                    "At x = ({x1}, {x2}) it gives h = {h}, and should be within 0.1 of {y}.",
                    x1=x1,
                    x2=x2,
                    h=num(h, 2),
                    y=y,
                )
        return ""

    return Reach(
        say(
            "Turn this AND into a gate that gives {says} at x = ({x1}, {x2}) and {other} on the "
            "other three rows, each to within 0.1. Watch the column h.",
            says=says,
            x1=corner[0],
            x2=corner[1],
            other=1 - says,
        ),
        ("gate_weights", "gain"),
        miss,
        [
            say("Choose each weight's sign so that this corner has the most extreme z."),
            say("Then set the bias so that z changes sign between it and the next corners."),
        ],
        {"gate_weights": weights},
    )


EXERCISES = (
    Exercise("delta", "A hidden unit's δ", "", _hidden_delta, step=9),
    Exercise("slip", "Where a slip shows", "view=check", _slip, still=True),
    Exercise("gate", "Build a gate", "view=gates", _gate),
)
