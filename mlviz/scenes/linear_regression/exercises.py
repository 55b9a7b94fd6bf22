"""Exercises on feature scaling and the normal equation."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.ridge import Ridge
from mlviz.player.scene import Scene
from mlviz.scenes.drawing.equation import MOST_ROWS
from mlviz.scenes.linear_regression import solving
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import worked


def _standardise(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    areas = data.train.X[:, 0]
    mean = float(round(areas.mean()))
    deviation = float(round(areas.std(ddof=1)))
    extent = float(round(np.ptp(areas)))
    row = int(np.abs(areas[:MOST_ROWS] - mean).argmax())  # of those in the picture
    area = float(f"{areas[row]:.4g}")
    text = say(
        "The areas x₁ have mean {mean}, standard deviation {deviation} and range {extent}. "
        "What does the area in row {row} of X, {area}, become when it is standardised?",
        mean=num(mean),
        deviation=num(deviation),
        extent=num(extent),
        row=row + 1,
        area=num(area),
    )
    mistakes = [
        (area / deviation, say("Subtract the mean first.")),
        (area - mean, say("That is centred. Now divide by the standard deviation.")),
        ((area - mean) / extent, say("Divide by the standard deviation, not by the range.")),
        ((mean - area) / deviation, say("Subtract the mean from the area, not the other way.")),
    ]
    hint = say("Count how many standard deviations the area lies from the mean.")
    working = [worked("({} − {}) ÷ {}", lambda x, a, b: (x - a) / b, [area, mean, deviation])]
    return WorkOut(text, (area - mean) / deviation, mistakes, hint, working)


def _copied(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask for the weight of the area or of the rooms, once the area's copy is added or removed."""
    about_area = np.random.default_rng([s.seed, 1]).random() < 2 / 3
    j = 1 if about_area else -1
    changed = s.model_copy(update={"duplicate": not s.duplicate})
    before = scene.result["theta"][j]
    after = training.fit(Ridge(), solving.widened(changed, data).train).learned.own[0, j]
    factors = {"same": 1, "half": 0.5, "double": 2}
    answer = min(factors, key=lambda key: abs(after - factors[key] * before))

    if s.duplicate:
        change = say("The area is in X twice. One of the two columns is now removed.")
    else:
        change = say("The area's column is now copied, and the minimum-norm solution is taken.")
    text = say(
        "{change} The weight of “{feature}” was {weight}. What does it become?",
        change=change,
        feature=data.features[0 if about_area else 1],
        weight=num(before),
    )
    hint = say("A copy adds no information, so every prediction must stay as it was.")
    hints = {key: hint for key in factors if key != answer}
    working = [
        hint,
        say("So two copies share the area's weight between them, and no other weight changes."),
        say("The sum of their squares is least when they are equal."),
    ]
    options = {key: num(factor * before) for key, factor in factors.items()}
    return Predict(text, options, answer, hints, working, {"duplicate": changed.duplicate})


def _quickly(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    model = Ridge(scale=True, optimizer="gd", alpha=0.8)
    goal = training.fit(model, data.train).learned.run.steps + 5

    def miss(s: Settings, scene: Scene) -> str:
        if scene.result["stop"] == "converged" and scene.result["steps"] <= goal:
            return ""
        if not s.scale:
            return say("The features differ so much in scale that no α is quick enough.")
        if s.alpha > 1:
            return say("That α overshoots the minimum. Try a smaller one.")
        return say("The contours are nearly circles now, so α can be much larger.")

    text = say("Make gradient descent converge in at most {steps} steps.", steps=goal)
    working = [
        say("After feature scaling every curvature is about 1, so an α near 1 is the quickest.")
    ]
    return Reach(text, ["scale", "alpha"], miss, working, {"scale": True, "alpha": 0.8})


EXERCISES = (
    Exercise(
        "standardise",
        "Standardise a value",
        "view=normal&dataset=houses&optimizer=newton",
        _standardise,
        still=True,
    ),
    Exercise(
        "copied-column",
        "Copy a column",
        "solver=normal&scale=false",
        _copied,
        draw=lambda rng: {"duplicate": bool(rng.integers(2))},
        still=True,
    ),
    Exercise("quickly", "Converge quickly", "scale=false&alpha=0.00001", _quickly),
)
