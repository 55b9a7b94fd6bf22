"""The exercises of the generalisation page."""

import math

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.generalization import chances_of_heads, flips_needed
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.generalization.labellings import points_of
from mlviz.scenes.generalization.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num

DELTA = 0.05


def _draw_tolerance(rng: np.random.Generator) -> Changes:
    return {"epsilon": int(rng.integers(5, 21)) / 100, "coins": 10 * int(rng.integers(2, 101))}


def _enough_flips(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    answer = flips_needed(s.epsilon, DELTA, s.coins)
    question = say(
        "You choose among M = {coins} coins, and ε = {epsilon}. What is the least whole N for "
        "which the bound 2M exp(−2ε²N) is at most {delta}?",
        coins=s.coins,
        epsilon=num(s.epsilon),
        delta=num(DELTA),
    )
    mistakes = [
        (flips_needed(s.epsilon, DELTA), say("That is enough for one coin. Multiply by M.")),
        (answer - 1, say("Round up, or the bound is still a little too large.")),
    ]
    working = [
        f"N ≥ ln(2M/{num(DELTA)}) / (2ε²) = "
        f"{num(math.log(2 * s.coins / DELTA), 7)} / {num(2 * s.epsilon**2)}",
        say("The least such whole number is {n}.", n=answer),
    ]
    hint = say("Take the natural logarithm of both sides, and solve for N.")
    return WorkOut(question, answer, mistakes, hint, working)


def _expected_best(flips: int, mu: float, coins: int) -> float:
    return float(chances_of_heads(flips, mu, coins) @ np.arange(flips + 1) / flips)


def _best_coins_share(s: Settings, data: Dataset, scene: Scene) -> Predict:
    changes: list[tuple[str, Changes]] = [
        (say("Suppose that there are ten times as many coins."), {"coins": 10 * s.coins}),
        (say("Suppose that each coin is flipped twice as often."), {"flips": 2 * s.flips}),
        (say("Suppose that the tolerance ε is halved."), {"epsilon": s.epsilon / 2}),
    ]
    supposition, change = changes[s.seed % len(changes)]
    changed = s.model_copy(update=change)
    before = _expected_best(s.flips, s.mu, s.coins)
    after = _expected_best(changed.flips, changed.mu, changed.coins)
    answer = "same"
    if after != before:
        answer = "rises" if after > before else "falls"
    options = {"rises": say("It rises"), "same": say("It stays the same"), "falls": say("It falls")}
    hints = {
        "rises": say("It rises only if it becomes harder for any coin to be lucky."),
        "same": say("This change alters how lucky the luckiest coin can be."),
        "falls": say("It falls only if it becomes easier for some coin to be lucky."),
    }
    question = say(
        "{supposition} What happens to the best coin's mean share of heads?",
        supposition=supposition,
    )
    working = [say("It goes from {before} to {after}.", before=num(before, 3), after=num(after, 3))]
    return Predict(question, options, answer, hints, working, change)


def _fewer_labellings(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    def miss(chosen: Settings, run: Scene) -> str:
        if len(np.unique(points_of(chosen), axis=0)) < chosen.points:
            return say("Two points are in the same place. Keep them apart.")
        if run.result["possible"] == run.result["growth"]:
            return say("There are still as many. When can no line part one point from two others?")
        return ""

    question = say(
        "Drag these {n} points, keeping them apart, until lines give them fewer labellings.",
        n=s.points,
    )
    working = [say("Put three points in a line. No line parts the middle one from the other two.")]
    return Reach(question, ("places",), miss, working, {"places": (-0.4, 0, 0, 0, 0.4, 0)})


EXERCISES = (
    Exercise(
        "enough",
        "How many examples are enough?",
        "view=best",
        _enough_flips,
        draw=_draw_tolerance,
        still=True,
    ),
    Exercise(
        "luck",
        "What makes a coin lucky?",
        "view=best",
        _best_coins_share,
        draw=lambda rng: {"coins": int(rng.integers(10, 101)), "flips": int(rng.integers(10, 31))},
        still=True,
    ),
    Exercise(
        "fewer",
        "Lose a labelling",
        "view=growth",
        _fewer_labellings,
        draw=lambda rng: {"points": int(rng.integers(3, 6))},
    ),
)
