"""A page of one's own. See it with:  mlviz --pages examples/course"""

import numpy as np

import mlviz
from mlviz.drawing import Exercise, WorkOut


def first_bias(settings, data, scene):
    """Ask for the bias after one epoch. The numbers come from the seed in the link."""
    positives = int(data.train.y.sum())
    negatives = data.train.m - positives
    mean_label = (positives - negatives) / data.train.m
    return WorkOut(
        f"There are {positives} examples with the label +1 and {negatives} with −1. "
        f"All weights start at 0, and η = {settings.eta}. What is the bias after one epoch?",
        answer=settings.eta * mean_label,
        slips=[(settings.eta * (positives - negatives), "Take the mean error, not the sum.")],
        hint="With all weights at 0, each example's error is its label.",
        working=[f"b = η × mean error = {settings.eta} × {mean_label:.4f}."],
    )


def unbalanced(rng):
    """Draw the settings of the exercise."""
    return {"size": 2 * int(rng.integers(20, 60)) + 1, "eta": int(rng.integers(5, 50)) / 100}


@mlviz.page(
    task="binary",
    eta=(0.001, 3.0),
    epochs=range(1, 51),
    examples={"Too large a learning rate": "eta=2.5", "Not linearly separable": "dataset=moons"},
    exercises=[Exercise("bias", "The first update", "", first_bias, step=0, draw=unbalanced)],
)
def adaline(X, y, eta=0.05, epochs=30):
    """Adaline fits a line to the labels −1 and +1 by gradient descent, and predicts its sign."""
    labels = 2 * y - 1
    w = np.zeros(X.shape[1])
    b = np.zeros(1)

    def score(examples):
        return examples @ w + b

    yield score
    for _ in range(epochs):
        errors = labels - score(X)
        w += eta * errors @ X / len(X)
        b += eta * errors.mean()
        yield score
