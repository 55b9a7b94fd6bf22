"""The exercises of the k-means page."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.k_means import assign
from mlviz.models import training
from mlviz.models.k_means import MANY_STARTS, held_against_other_starts
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.k_means.settings import Settings, model_of
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, vector


def _draw_six_examples(rng: np.random.Generator) -> Changes:
    """Draw three examples on the left and three on the right, and a centre on each side."""
    across = np.append(rng.integers(-25, -5, 3), rng.integers(10, 26, 3)) / 10
    up = rng.integers(-20, 21, 6) / 10
    added = [f"add:{x:g},{y:g},0" for x, y in rng.permutation(np.column_stack([across, up]))]
    height = int(rng.integers(-1, 2))
    return {"edits": ";".join(["clear", *added]), "start": (-1, height, 1, height)}


def _move(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask where the first centre is after one step."""
    start = np.reshape(s.start, (2, 2))
    labels, _ = assign(data.X, start)
    members = data.X[labels == 0]
    across = members[:, 0]
    text = say(
        "The examples are {examples}. Centre 1 starts at {first}, and centre 2 at {second}. "
        "What is x₁ of centre 1 after one step?",
        examples=", ".join(map(vector, data.X)),
        first=vector(start[0]),
        second=vector(start[1]),
    )
    mistakes = [
        (across.sum(), say("That is the sum. Divide it by the number of examples in the cluster.")),
        (data.X[:, 0].mean(), say("Average only the examples that are nearest to centre 1.")),
        (np.append(across, start[0, 0]).mean(), say("The old centre is no part of the mean.")),
    ]
    hint = say("First assign each example to its nearest centre, and then take the mean.")
    working = [
        say("Centre 1 is nearest to {examples}.", examples=", ".join(map(vector, members))),
        f"{num(across.sum())} / {len(across)} = {num(across.mean(), 3)}",
    ]
    return WorkOut(text, float(across.mean()), mistakes, hint, working)


def _judge_the_start(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask whether the random start in the picture ends in a poor local minimum."""
    fit = held_against_other_starts(training.fit(model_of(s), data.train))
    answer = "stuck" if "local-minimum" in fit.findings else "best"
    options = {
        "best": say("With one centre in each group"),
        "stuck": say("In a local minimum, with two groups sharing a centre"),
    }
    hints = {
        "best": say("A centre moves only towards the examples that are already nearest to it."),
        "stuck": say("A centre between two groups can still be drawn into one of them."),
    }
    text = say("The centres start where the picture shows them. How will k-means end?")
    working = [
        say("This run ends with J = {cost}.", cost=num(fit.costs[-1], 3)),
        say("J never rises, so a centre cannot cross an empty gap to reach a better place."),
    ]
    return Predict(text, options, answer, hints, working, MANY_STARTS)


def _choose_k(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for the k with the highest silhouette."""
    best = scene.result["best_k"]

    def miss(now: Settings, scene: Scene) -> str:
        if now.k < best:
            return say("Some cluster still holds two groups that lie well apart.")
        if now.k > best:
            return say("J is lower, as it is for any larger k, but a group has been cut in two.")
        return ""

    text = say("Choose the k whose clusters are the most compact and the best separated.")
    working = [say("The silhouette peaks at k = {k}. Beyond that, J falls only slowly.", k=best)]
    return Reach(text, ("k",), miss, working, {"k": best})


EXERCISES = (
    Exercise("move", "Move a centre", "k=2", _move, step=0, draw=_draw_six_examples),
    Exercise("start", "Judge a start", "classes=5&k=5&noise=0.05", _judge_the_start, step=0),
    Exercise(
        "choose-k",
        "Choose k",
        "view=elbow&k=1&noise=0.1",
        _choose_k,
        draw=lambda rng: {"classes": int(rng.integers(3, 7))},
    ),
)
