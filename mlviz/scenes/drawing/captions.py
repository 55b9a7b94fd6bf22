"""The standard sentences under a frame: its parameters, its scores and how the run ended."""

from typing import Any

import numpy as np

from mlviz.learn.run import Array, Stop
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames
from mlviz.models.rounding import tidy_costs
from mlviz.words import Spoiler, say, say_count
from mlviz.words.numbers import num, percent, vector

MOST_THETAS = 3


def parameter_sentences(frames: Frames) -> list[str]:
    """Give θ and J at each frame, as far as the model has them."""
    if not frames.has_cost:
        return [""] * len(frames)
    costs = [num(cost, 5) for cost in frames.costs.tolist()]
    if frames.thetas is None or frames.thetas.ndim != 2:
        return [say("The cost J is {cost}.", cost=cost) for cost in costs]
    first = frames.thetas[:, : MOST_THETAS + 1]
    is_rounding = np.abs(first) < 1e-15 * np.abs(first).max(axis=1, keepdims=True)
    thetas = [vector(theta, most=MOST_THETAS) for theta in np.where(is_rounding, 0, first).tolist()]
    return [
        say("θ = {theta}, J = {cost}.", theta=theta, cost=cost)
        for theta, cost in zip(thetas, costs, strict=True)
    ]


def score_sentences(frames: Frames) -> list[str]:
    """Give the accuracy or the mean squared error at each frame, in training and validation."""
    if not frames.fit.is_supervised:
        return [""] * len(frames)
    if frames.data.classes:
        return _accuracies(frames)
    return _squared_errors(frames)


def _accuracies(frames: Frames) -> list[str]:
    training = [percent(share) for share in frames.training("accuracy").tolist()]
    if not frames.has_validation:
        return [say("Training accuracy is {training}.", training=share) for share in training]
    validation = [percent(share) for share in frames.validation("accuracy").tolist()]
    form = say("Accuracy is {training} in training and {validation} in validation.")
    return [
        form.format(training=first, validation=second)
        for first, second in zip(training, validation, strict=True)
    ]


def _squared_errors(frames: Frames) -> list[str]:
    training = _written_errors(frames.training("mse"), frames.data.y)
    if not frames.has_validation:
        return [say("The mean squared error is {training}.", training=mse) for mse in training]
    validation = _written_errors(frames.validation("mse"), frames.data.y)
    form = say("The mean squared error is {training} in training and {validation} in validation.")
    return [
        form.format(training=first, validation=second)
        for first, second in zip(training, validation, strict=True)
    ]


def _written_errors(errors: Array, y: Array) -> list[str]:
    """Write squared errors, with 0 for one that only rounding has left."""
    return [num(error, 3) for error in tidy_costs(errors, y).tolist()]


def ending_sentence(fit: Fit[Any]) -> str:
    """Say how a fit's training ended."""
    return how_it_ended(fit.stop, int(fit.steps[-1]))


def how_it_ended(stop: Stop, n: int) -> str:
    """Say how a run ended, and after how many steps."""
    if stop == "converged":
        return Spoiler(say_count("Converged after {n:,} step.", "Converged after {n:,} steps.", n))
    if stop == "diverged":
        return Spoiler(say_count("Diverged after {n:,} step.", "Diverged after {n:,} steps.", n))
    return Spoiler(say_count("Stopped after {n:,} step.", "Stopped after {n:,} steps.", n))


def sentence_on_test_set(frames: Frames, error: float) -> str:
    """Give the score of the chosen model on the user's test set."""
    test = frames.data.test
    assert test is not None
    if test.classes:
        sentence = say_count(
            "On the {n:,} test example, accuracy is {share}.",
            "On the {n:,} test examples, accuracy is {share}.",
            test.m,
            share=percent(1 - error),
        )
    else:
        sentence = say_count(
            "On the {n:,} test example, the squared error is {error}.",
            "On the {n:,} test examples, the mean squared error is {error}.",
            test.m,
            error=num(error),
        )
    return Spoiler(sentence)


def distances_note(is_scaled: bool) -> str:
    """Say in which units distances are measured, if not in the data's own."""
    return say("Distances are measured on standardised features.") if is_scaled else ""
