"""Checking what someone else's function returns, and reading it as classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.learn.run import Array

EVERY_STEP_UP_TO = 100  # a longer run is recorded at steps that are further and further apart
STEPS_AN_OCTAVE = 8


def is_recorded(step: int) -> bool:
    """Say whether a run of unknown length keeps this step. Its last one is kept too."""
    if step <= EVERY_STEP_UP_TO:
        return True
    octave = 2 ** (step.bit_length() - 1)
    return bool(step % (octave // STEPS_AN_OCTAVE) == 0)


def checked(
    output: Any,
    count: int,
    function: Callable[..., Any],
    columns: int = 0,
    may_have_gaps: bool = False,
) -> Array:
    """Copy an output that has one value an example, or else `columns` values. Refuse any other."""
    values = np.array(output)
    if values.shape in ((count, 1), (1, count)):
        values = values.reshape(count)
    if values.shape != (count,) and not (columns and values.shape == (count, columns)):
        raise refusals.wrong_shape(function, count, values.shape)
    if values.dtype.kind == "f":
        gaps = np.isnan(values)
        if gaps.all() or (gaps.any() and not may_have_gaps):
            raise refusals.not_a_number(function)
    return values


def are_labels(values: Array, labels: Array) -> bool:
    """Say whether every value is one of the labels."""
    return bool((values[:, None] == labels).any(axis=1).all())


def indices_of(values: Array, labels: Array, function: Callable[..., Any]) -> Array:
    """Turn predicted labels into indices of classes."""
    matches = values[:, None] == labels
    unknown = ~matches.any(axis=1)
    if unknown.any():
        raise refusals.unknown_label(function, values[unknown][0], labels.tolist())
    return np.asarray(matches.argmax(axis=1))


def as_scores(indices: Array, classes: int) -> Array:
    """Turn classes into scores: ±1 for two classes, and for more the index itself."""
    if classes == 2:
        return np.asarray(2.0 * indices - 1)
    return indices.astype(float)


def index_itself(scores: Array) -> Array:
    """Classify scores that already are indices of classes or clusters."""
    return scores.astype(int)
