"""The exercises of the nearest-neighbors page."""

import math

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.nearest_neighbours import classify, nearest, votes
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.drawing.exercises import best_in_validation, validation_hint
from mlviz.scenes.drawing.votes import tally, verdict
from mlviz.scenes.nearest_neighbors.settings import Settings, model_of
from mlviz.scenes.nearest_neighbors.views import ODD_KS
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, percent, vector


def _draw_query(rng: np.random.Generator) -> Changes:
    return {"query": tuple((rng.integers(-15, 16, 2) / 10).tolist())}


def _distance(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the distance to an example that is too far away to be in the table."""
    query = np.array(s.query)
    example = data.X[nearest(data.X, query, 20)[-1]].round(1)
    across, up = (example - query).round(1)
    squared = across**2 + up**2
    text = say(
        "The query is at {query}. What is its Euclidean distance to an example at {example}?",
        query=vector(query),
        example=vector(example),
    )
    mistakes = [
        (squared, say("That is the squared distance. Take its square root.")),
        (abs(across) + abs(up), say("That is the Manhattan distance. Square the differences.")),
    ]
    hint = say("Subtract feature by feature, square, add, and take the square root.")
    working = f"√({factor(across)}² + {factor(up)}²) = √{num(squared)} = {num(squared**0.5, 3)}"
    return WorkOut(text, math.sqrt(squared), mistakes, hint, [working])


def _wider_vote(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask which class wins once more neighbours vote."""
    k = 9
    query = np.array(s.query)
    answer = str(classify(data.X, data.y, query, k, 2))
    counts = votes(data.y[nearest(data.X, query, k)], 2)
    text = say(
        "The query is at {query}. Which class will it be given when k goes from {now} to {then}?",
        query=vector(query),
        now=s.k,
        then=k,
    )
    options = {str(index): name for index, name in enumerate(data.classes)}
    hint = say("Widen the circle until it holds {k} examples, and count each class.", k=k)
    hints = dict.fromkeys(options, hint)
    working = [
        say("Their votes are {votes}.", votes=tally(counts, data.classes)),
        verdict(counts, data.classes),
    ]
    return Predict(text, options, answer, hints, working, {"k": k})


def _best_k(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a k that does nearly as well in validation as any."""
    fits = model_of(s).at_each_k(ODD_KS[1:], data.train)
    best, goal = best_in_validation(fits, data)

    def miss(now: Settings, scene: Scene) -> str:
        if now.k == 1:
            return say("At k = 1 each noisy example rules the places round it. Let more vote.")
        return validation_hint(scene, goal)

    text = say("Find a k above 1 with a validation accuracy of {goal} or more.", goal=percent(goal))
    working = say(
        "A small k overfits and a large k underfits. The validation set finds the balance."
    )
    return Reach(text, ("k",), miss, [working], {"k": ODD_KS[1 + best]})


EXERCISES = (
    Exercise("distance", "Work out a distance", "holdout=0", _distance, draw=_draw_query),
    Exercise(
        "wider-vote", "A wider vote", "k=1&holdout=0", _wider_vote, draw=_draw_query, still=True
    ),
    Exercise("best-k", "Choose k", "view=k&k=1", _best_k),
)
