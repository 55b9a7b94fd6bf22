"""The share of rows that a classifier gets right, as a sentence for its caption."""

from collections.abc import Iterable
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Fit
from mlviz.words import say
from mlviz.words.numbers import percent


def accuracies(training: Iterable[float], held_out: Iterable[float] | None) -> list[str]:
    """A sentence a frame."""
    if held_out is None:
        return [say("Training accuracy {share}.", share=percent(share)) for share in training]
    return [
        say("Training accuracy {share}, held out {held}.", share=percent(share), held=percent(held))
        for share, held in zip(training, held_out, strict=True)
    ]


def held_out_accuracy(share: float) -> str:
    return say("Held-out accuracy {share}.", share=percent(share))


def on_held_out(fit: Fit[Any], rows: Dataset) -> str:
    """Nothing, if there are no such rows."""
    return held_out_accuracy(1 - fit.error(rows)) if rows.m else ""
