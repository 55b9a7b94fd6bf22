"""Questions that several pages ask."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Fit
from mlviz.player.scene import Changes, Scene
from mlviz.words import say


def draw_size(rng: np.random.Generator) -> Changes:
    """Pick a number of examples that is small enough to work with by hand."""
    return {"size": int(rng.integers(30, 150))}


def best_in_validation(fits: Sequence[Fit[Any]], data: Dataset) -> tuple[int, float]:
    """Return the index of the most accurate fit, and a round goal just under its accuracy."""
    accuracies = [1 - fit.error(data.heldout) for fit in fits]
    goal = math.floor(100 * max(accuracies) - 1) / 100
    return int(np.argmax(accuracies)), goal


def validation_hint(scene: Scene, goal: float) -> str:
    """Give a hint if the run's validation accuracy is short of the goal."""
    if scene.result["heldout_accuracy"] >= goal:
        return ""
    return say("Follow the validation curve, and not the training curve.")
