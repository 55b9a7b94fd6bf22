"""Worked predictions of one-vs-all, one-vs-one and softmax."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.learn.multiclass import decide
from mlviz.learn.run import Array
from mlviz.learn.softmax import softmax
from mlviz.models.contract import Fit
from mlviz.models.multiclass import Classifiers
from mlviz.models.softmax import ClassWeights
from mlviz.scenes.workings.dispatch import working
from mlviz.scenes.workings.sums import written_sum
from mlviz.words import say
from mlviz.words.numbers import num

MOST_WRITTEN = 6  # scores


def titles_of(learned: Classifiers | ClassWeights, classes: Sequence[str]) -> list[str]:
    """Name each base classifier, or each of softmax's classes."""
    names = [classes[k] for k in learned.classes]
    if isinstance(learned, ClassWeights):
        return names
    if not learned.pairs:
        return [say("{one} vs rest", one=name) for name in names]
    return [
        say("{one} vs {other}", one=names[side.argmax()], other=names[side.argmin()])
        for side in learned.sides
    ]


@working.register
def _classifiers(learned: Classifiers, fit: Fit[Any], x: Array, record: int) -> list[str]:
    (scores,) = learned.each_score(x[None], np.array([record]))
    tally = learned.tally(scores)
    (winner,), (tied,) = decide(tally)
    names = [fit.train.classes[k] for k in learned.classes]
    name = names[winner]
    if not learned.pairs:
        verdict = say("The highest score is that of {name}.", name=name)
    elif tied:
        verdict = say("The votes are tied, and {name} has the higher sum of scores.", name=name)
    else:
        verdict = say("The most votes go to {name}.", name=name)
    if learned.pairs and len(scores) > MOST_WRITTEN:
        votes = tally.votes[:, 0]
        written = [f"{names[k]}: {votes[k]:g}" for k in _highest(votes)]
        return [say("Votes: {votes}", votes=" · ".join(written)), verdict]
    titles = titles_of(learned, fit.train.classes)
    written = [f"{titles[k]}: {num(scores[k, 0])}" for k in _highest(scores[:, 0])]
    if learned.pairs:
        return [" · ".join(written), say("Above 0 is a vote for the first class."), verdict]
    return [" · ".join(written), verdict]


@working.register
def _softmax(learned: ClassWeights, fit: Fit[Any], x: Array, record: int) -> list[str]:
    thetas = learned.own[record]
    with_one = np.append(1, x)
    h = softmax(thetas @ with_one)
    names = titles_of(learned, fit.train.classes)
    sums = [f"{names[k]}: z = {written_sum(thetas[k], with_one)}" for k in _highest(h)]
    verdict = say(
        "{name} has the highest score, and the probability exp(z)/Σexp(z) ≈ {h}.",
        name=names[h.argmax()],
        h=num(h.max(), 3),
    )
    return [*sums, verdict]


def _highest(values: Array) -> list[int]:
    """Return the indices of as many of the highest values as are written, in their own order."""
    return sorted(np.argsort(-values, kind="stable")[:MOST_WRITTEN].tolist())
