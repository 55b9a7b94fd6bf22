"""Exercises on scaling and the normal equation."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.ridge import Ridge
from mlviz.player.scene import Scene
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked


def _standardise(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    areas = data.train.X[:, 0]
    mean, deviation, extent = (
        float(round(v)) for v in (areas.mean(), areas.std(ddof=1), np.ptp(areas))
    )
    area = float(round(areas.max()))
    text = say(
        "The areas have mean {mean}, deviation {deviation} and range {extent}. "
        "What does an area of {area} become when it is standardised?",
        mean=num(mean),
        deviation=num(deviation),
        extent=num(extent),
        area=num(area),
    )
    slips = [
        (area / deviation, say("Subtract the mean first.")),
        (area - mean, say("That is centred. Now divide by the deviation.")),
        (
            (area - mean) / extent,
            say("That divides by the range. Standardising uses the deviation."),
        ),
        ((mean - area) / deviation, say("An area above the mean comes out positive.")),
    ]
    working = [worked("({} − {}) ÷ {}", lambda x, a, b: (x - a) / b, [area, mean, deviation])]
    hint = say("Count how many deviations the area lies above the mean.")
    return WorkOut(text, (area - mean) / deviation, slips, hint, working)


def _copied(s: Settings, data: Dataset, scene: Scene) -> Predict:
    train, now = data.train, scene.result["theta"][1]
    copied = replace(train, X=train.X[:, [0, 0, 1]], features=(train.features[0], *train.features))
    then = training.fit(Ridge(), copied).learned.own[0, 1]
    shares = {"same": 1, "half": 0.5, "double": 2}
    answer = min(shares, key=lambda key: abs(then - shares[key] * now))
    text = say(
        "The area has the weight {weight}. Its column is now copied, and the shortest best θ is "
        "taken. What is the weight of each copy?",
        weight=num(now),
    )
    hints = {
        "same": say("Then the area would count twice, and every prediction would change."),
        "half": say("Add up what the two copies give."),
        "double": say("The copies add up, so each needs less weight, not more."),
    }
    working = [
        say("Any two weights that add up to {weight} give the same predictions.", weight=num(now)),
        say("The sum of their squares is least when they are equal."),
    ]
    del hints[answer]
    options = {key: num(share * now) for key, share in shares.items()}
    return Predict(text, options, answer, hints, working, {"duplicate": True})


def _quickly(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    model = Ridge(scale=True, optimizer="gd", alpha=0.8)
    goal = training.fit(model, data.train).learned.run.steps + 5

    def miss(s: Settings, scene: Scene) -> str:
        if scene.result["stop"] == "converged" and scene.result["steps"] <= goal:
            return ""
        if not s.scale:
            return say("On raw features the valley is too thin for any α. Change its shape.")
        if s.alpha > 1:
            return say("That α jumps across the bowl. Try a smaller one.")
        return say("The bowl is nearly round now, so α can be much larger.")

    text = say("Make gradient descent converge in at most {steps} steps.", steps=goal)
    working = [say("Standardised, the curvature is about 1 every way, so an α near 1 is best.")]
    return Reach(text, ["scale", "alpha"], miss, working, {"scale": True, "alpha": 0.8})


EXERCISES = (
    Exercise("standardise", "Standardise a value", "view=scaling", _standardise),
    Exercise("copied-column", "Copy a column", "solver=normal&scale=false", _copied),
    Exercise("quickly", "Converge quickly", "scale=false&alpha=0.00001", _quickly),
)
