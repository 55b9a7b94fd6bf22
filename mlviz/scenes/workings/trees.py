"""The worked predictions of a tree, a forest and boosted stumps."""

from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.boosting import Ensemble
from mlviz.models.columns import Column
from mlviz.models.contract import Fit
from mlviz.models.first_split import OneSplit
from mlviz.models.tree import Splits, Trees
from mlviz.scenes.drawing.votes import tally, verdict
from mlviz.scenes.workings.dispatch import working
from mlviz.words import say
from mlviz.words.numbers import factor, num

MOST_TERMS = 5


@working.register
def _tree(learned: Splits, fit: Fit[Any], x: Array, record: int) -> list[str]:
    nodes = learned.nodes
    *questions, leaf = learned.path(x, record % len(fit.steps))
    lines = [_answer(learned.columns[nodes.column[k]], nodes.threshold[k], x) for k in questions]
    return lines + _leaf(nodes.counts[leaf], nodes.counts[nodes.parent[leaf]], fit)


@working.register
def _one_split(learned: OneSplit, fit: Fit[Any], x: Array, record: int) -> list[str]:
    counts = learned.counts[learned.branches(x[None])[0]]
    answer = _answer(learned.column, learned.threshold, x)
    return [answer, *_leaf(counts, learned.counts.sum(axis=0), fit)]


@working.register
def _forest(learned: Trees, fit: Fit[Any], x: Array, record: int) -> list[str]:
    leaves = learned.leaves(x[None], np.arange(fit.steps[record]))[:, 0]
    shares = learned.nodes.shares[leaves].mean(axis=0).round(12)
    classes = fit.train.classes
    text = say(
        "Each tree gives the shares in its leaf, and their means are {shares}.",
        shares=tally(shares, classes),
    )
    return [text, verdict(shares, classes)]


@working.register
def _boosted(learned: Ensemble, fit: Fit[Any], x: Array, record: int) -> list[str]:
    rounds = learned.rounds[: fit.steps[record]]
    votes = [each.alpha * each.stump.predict(x[None])[0] for each in rounds]
    terms = [factor(vote, 3) for vote in votes[:MOST_TERMS]]
    if len(votes) > MOST_TERMS:
        terms.append("…")
    score = fit.scores(x[None], record)[0]
    total = f"F(x) = Σαh(x) = {' + '.join(terms)} ≈ {num(score, 3)}" if terms else "F(x) = 0"
    negative, positive = fit.train.classes
    if score < 0:
        return [total, say("The vote is below 0, so it predicts {name}.", name=negative)]
    return [total, say("The vote is not below 0, so it predicts {name}.", name=positive)]


def _answer(column: Column, threshold: float, x: Array) -> str:
    """Write an example's answer to a question, with enough digits to see that it is true."""
    value = column.values(x[None])[0]
    if column.words:
        return f"{column.name} = {column.words[int(value)]}"
    digits = 4
    while value != threshold and num(value, digits) == num(threshold, digits) and digits < 17:
        digits += 1
    relation = ">" if value > threshold else "≤"
    return f"{column.name} = {num(value, digits)} {relation} {num(threshold, digits)}"


def _leaf(counts: Array, parents_counts: Array, fit: Fit[Any]) -> list[str]:
    classes = fit.train.classes
    if counts.any():
        text = say("The examples in its leaf vote {counts}.", counts=tally(counts, classes))
        return [text, verdict(counts, classes)]
    held = tally(parents_counts, classes)
    text = say("Its leaf is empty, and the node above votes {counts}.", counts=held)
    return [text, verdict(parents_counts, classes)]
