"""The probe: a place in the picture, and what every classifier says of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.data.shown import key_of
from mlviz.errors import SettingError
from mlviz.learn.logistic import sigmoid
from mlviz.learn.multiclass import decide
from mlviz.learn.run import Array
from mlviz.learn.softmax import softmax
from mlviz.models.frames import Frames
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Panel
from mlviz.scenes.multiclass.settings import Settings
from mlviz.scenes.multiclass.window import Window, weights_of
from mlviz.words import say
from mlviz.words.numbers import num
from mlviz.words.sums import ROUNDING

MOST_CLASSES_SHOWN = 6


@dataclass(frozen=True)
class Probe:
    """Classes are numbered among those that have training examples."""

    place: Array
    votes: Array  # (frames, classes)
    scores: Array  # (frames, classes): a class's own score, or its sum of scores
    winners: Array  # (frames,)
    tied: Array  # (frames,) whether the votes left it to the scores

    @staticmethod
    def of(s: Settings, frames: Frames, window: Window) -> "Probe":
        """Place the probe, by default at the training mean, and ask every classifier."""
        plane = window.plane
        if len(s.probe) == 1 and plane.two_features:
            raise SettingError(
                "probe", say("probe has 1 number, and needs 2: its place across and up.")
            )
        mean = plane.places[~plane.data.held].mean(axis=0)
        place = np.append(s.probe, mean[len(s.probe) :])
        terms = weights_of(frames) * np.append(1, window.row_at(*place))
        scores = terms.sum(axis=-1, keepdims=True)
        scores[np.abs(scores) < ROUNDING * np.abs(terms).sum(axis=-1, keepdims=True)] = 0
        tally = frames.fit.learned.tally(scores)
        winners, tied = decide(tally)
        return Probe(
            place, tally.votes[..., 0], tally.confidence[..., 0], winners[:, 0], tied[:, 0]
        )

    @property
    def leaders(self) -> list[int]:
        """The classes that end up furthest ahead, as many as can be shown, in their own order."""
        ranking = np.lexsort([-self.scores[-1], -self.votes[-1].astype(float)])
        return sorted(ranking[:MOST_CLASSES_SHOWN].tolist())


def names_of(frames: Frames) -> list[str]:
    """Return the names of the classes that have training examples."""
    return [frames.data.classes[k] for k in frames.fit.learned.classes]


def probe_result(s: Settings, frames: Frames, probe: Probe) -> dict[str, Any]:
    """Return what the trained model says of the probe."""
    names = names_of(frames)
    winner = probe.winners[-1]
    votes = probe.votes[-1]
    tied = bool(probe.tied[-1])
    if s.strategy == "softmax":  # it is one classifier, with one vote
        votes = np.arange(len(names)) == winner
        tied = False
    return {
        "probe_class": key_of(names[winner]),
        "probe_tied": tied,
        "probe_votes": votes.astype(int),
        "probe_outputs": _outputs(s, probe.scores[-1]),
    }


def probe_panel(s: Settings, frames: Frames, probe: Probe) -> Panel:
    """Tabulate each leading class's result at the probe, with the winner lit."""
    names = names_of(frames)
    leaders = probe.leaders
    is_upright = len(frames.fit.learned.sides) == 3  # it then stands in a square cell
    titles = []
    tables = []
    lit: list[list[tuple[int, int]]] = []
    for frame, winner in enumerate(probe.winners.tolist()):
        scores = probe.scores[frame]
        rows = [["", *names], *_rows(s, probe.votes[frame], scores)]
        rows = [[row[0], *(row[1 + k] for k in leaders)] for row in rows]
        tables.append(list(zip(*rows, strict=True)) if is_upright else rows)
        if probe.tied[frame] and scores[winner] == 0:
            titles.append(say("Probe: undecided"))
            lit.append([])
            continue
        titles.append(_title(s, names[winner], probe.tied[frame]))
        lit.append(_cells_of(leaders.index(winner), is_upright) if winner in leaders else [])
    return Panel(Each(titles), [Table(Each(tables), lit=Each(lit))], axes=False)


def _outputs(s: Settings, scores: Array) -> Array:
    """Turn each class's score into its output, which is a probability where the model has one."""
    if s.strategy == "softmax":
        return softmax(scores)
    if s.strategy == "ova" and s.model == "logistic":
        return sigmoid(scores)
    return scores


def _rows(s: Settings, votes: Array, scores: Array) -> list[list[str]]:
    written = [num(score, 3) for score in scores.tolist()]
    probabilities = [f"{h:.3f}" for h in _outputs(s, scores).tolist()]
    if s.strategy == "ovo":
        return [[say("votes"), *(f"{n:g}" for n in votes.tolist())], [say("score sum"), *written]]
    if s.strategy == "softmax":
        return [[say("score"), *written], [say("probability"), *probabilities]]
    answers = [say("says"), *(say("yes") if vote else say("no") for vote in votes)]
    if s.model == "logistic":
        return [answers, ["h(x)", *probabilities]]
    return [answers, [say("score"), *written]]


def _title(s: Settings, winner: str, tied: bool) -> str:
    if s.strategy != "ovo":
        return say("Probe: {name} is highest", name=winner)
    if tied:
        return say("Probe: tied, {name} by score", name=winner)
    return say("Probe: {name} wins the vote", name=winner)


def _cells_of(k: int, is_upright: bool) -> list[tuple[int, int]]:
    """Return the cells of the table's k-th class."""
    if is_upright:
        return [(1 + k, -1)]
    return [(row, 1 + k) for row in range(3)]
