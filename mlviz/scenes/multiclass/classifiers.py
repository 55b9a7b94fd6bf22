"""The main view: each classifier as it trains, and what they decide together."""

from math import ceil
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.errors import SettingError
from mlviz.learn.logistic import sigmoid
from mlviz.learn.multiclass import decide
from mlviz.learn.run import Array
from mlviz.learn.softmax import softmax
from mlviz.models.units import raw_units
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Changes, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.accuracy import accuracies
from mlviz.scenes.drawing.charts import step_timeline
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass import panels
from mlviz.scenes.multiclass.images import images_panel
from mlviz.scenes.multiclass.settings import Settings
from mlviz.scenes.multiclass.training import Training
from mlviz.scenes.multiclass.window import Window
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

COLUMNS = {1: 1, 2: 2, 3: 2, 4: 2, 5: 3, 6: 3}  # by the number of small panels


def classifiers(s: Settings, data: Dataset) -> Scene:
    t = Training.of(s, data)
    window = Window.of(t, data)
    probe = _probe(s, window.plane)
    row = np.append(1, window.row_at(*probe))
    scores = (t.weights @ row)[..., None]
    scores[np.abs(scores) < 1e-13 * (np.abs(t.weights) @ np.abs(row))[..., None]] = 0
    shown = panels.worth_showing(t, int(decide(t.tally(scores[-1]))[0][0]))
    steps = t.fit.steps[t.records]
    if s.images == "none":
        small = panels.small_panels(t, window, probe, shown)
        pictures = [panels.merged_panel(t, data, window, probe), *small, _probe_panel(t, scores)]
        layout = _layout(len(small))
    else:
        weights = t.tally(t.weights).confidence[..., 1:]
        note = say("Ink on an orange pixel counts for the class, and on a blue one against it.")
        pictures = [images_panel(weights, t.names, s.images, note)]
        layout = "0"
    accuracy = t.accuracy(data.train)
    result = _result(t, scores[-1]) | {"accuracy": float(accuracy[-1])}
    unseen = t.accuracy(data.heldout) if data.held.any() else None
    if unseen is not None:
        result["heldout_accuracy"] = float(unseen[-1])
    rights = accuracies(accuracy, unseen)
    return Scene(
        pictures,
        layout,
        step_timeline(steps),
        [sentences(*both) for both in zip(_doings(t), rights, strict=True)],
        result=result,
        history={
            "step": steps,
            "training": [t.keys[k] if k >= 0 else "softmax" for k in t.turns],
            "accuracy": accuracy,
        },
        notice=_notice(t),
        fit=t.fit,
    )


def suited_scale(s: Settings, data: Dataset) -> Changes:
    """A perceptron needs features near 1. Under a penalty, tiny ones would count for nothing."""
    X = data.train.X
    tiny = X.std(axis=0).max() < 0.05
    return {"scale": bool(tiny or (s.underneath == "perceptron" and raw_units(X)))}


def suited_axes(s: Settings, data: Dataset) -> Changes:
    return {"axes": "along"} if data.n > 2 else {}


def _probe(s: Settings, plane: Plane) -> Array:
    if len(s.probe) == 1 and plane.two_features:
        raise SettingError(
            "probe", say("probe has 1 number, and needs 2: its place across and up.")
        )
    middle = plane.places[~plane.data.held].mean(axis=0)
    return np.append(s.probe, middle[len(s.probe) :])


def _doings(t: Training) -> list[str]:
    K = len(t.classes)
    if t.s.strategy == "softmax":
        costs = t.fit.costs[t.records]
        return [say("All {K} classes train together: J = {cost}.", K=K, cost=num(J)) for J in costs]
    done = say_count(
        "{n} classifier for {K} classes.", "{n} classifiers for {K} classes.", len(t.sides), K=K
    )
    return [*(say("Now training: {title}.", title=t.titles[k][:50]) for k in t.turns[:-1]), done]


def _outputs(s: Settings, sums: Array) -> Array:
    """What each class puts out, from its score or its sum of scores. Classes are the last axis."""
    if s.strategy == "softmax":
        return softmax(sums)
    return sigmoid(sums) if (s.strategy, s.model) == ("ova", "logistic") else sums


def _probe_panel(t: Training, scores: Array) -> Panel:
    s, tally, names = t.s, t.tally(scores), t.names
    winners, ties = (part[:, 0].tolist() for part in decide(tally))
    upright, tables, titles, lit = len(t.sides) == 3, [], [], []
    for votes, sums, winner, tied in zip(*(p[..., 0] for p in tally), winners, ties, strict=True):
        plain, name = [num(z, 3) for z in sums.tolist()], names[winner]
        chances = [f"{h:.3f}" for h in _outputs(s, sums).tolist()]
        title = say("Probe: {name} is highest", name=name)
        if s.strategy == "ovo":
            rows = [[say("votes"), *(f"{n:g}" for n in votes.tolist())], [say("score sum"), *plain]]
            title = say("Probe: {name} wins the vote", name=name)
            title = say("Probe: tied, {name} by score", name=name) if tied else title
        elif s.strategy == "softmax":
            rows = [[say("score"), *plain], [say("chance"), *chances]]
        else:
            said = [say("says"), *(say("yes") if vote else say("no") for vote in votes)]
            output = [say("output"), *chances] if s.model == "logistic" else [say("score"), *plain]
            rows = [said, output]
        rows = [["", *names], *rows]
        tables.append(list(zip(*rows, strict=True)) if upright else rows)
        decided = bool(not tied or sums[winner] != 0)
        titles.append(title if decided else say("Probe: undecided"))
        cells = [(winner + 1, -1)] if upright else [(row, winner + 1) for row in range(3)]
        lit.append(cells * decided)
    return Panel(Each(titles), [Table(Each(tables), lit=Each(lit))], axes=False)


def _layout(small: int) -> str:
    """The merged regions on the left; on the right the small panels, and then the probe."""
    across, table = COLUMNS[small], str(small + 1)
    down = ceil(small / across)
    names = [str(k + 1) for k in range(small)]
    names += (table if small == 3 else ".") * (across * down - small)
    rows = ["".join(names[k : k + across]) for k in range(0, len(names), across)]
    rows = [row for row in rows for _ in range(7)] + [table * across] * (2 * down * (small != 3))
    return "/".join("0" * across + row for row in rows)


def _result(t: Training, probe: Array) -> dict[str, Any]:
    tally = t.tally(probe)
    winner, tied = decide(tally)
    together = t.s.strategy == "softmax"
    votes = np.arange(len(t.classes)) == winner[0] if together else tally.votes[:, 0]
    result = {
        "theta": t.weights[-1],
        "steps": int(t.fit.steps[-1]),
        "stop": t.fit.stop,
        "classifiers": t.keys,
        "counts": t.counts,
        "probe_class": key_of(t.names[winner[0]]),
        "probe_tied": bool(tied[0]) and not together,
        "probe_votes": votes.astype(int),
        "probe_outputs": _outputs(t.s, tally.confidence[:, 0]),
    }
    return result | ({"cost": float(t.fit.costs[-1])} if together else {})


def _notice(t: Training) -> Notice | None:
    s, fit = t.s, t.fit
    if "no-optimum" in fit.findings:
        text = say("Some classes can be separated and λ = 0, so there is no finite optimum.")
        return Notice(text, [Fix(say("Use λ = 0.1"), {"lam": 0.1})], alert=False)
    if fit.stop == "converged":
        return None
    if s.underneath == "perceptron":
        text = say_count(
            "{n} perceptron did not halt, so it answers with its pocket's w.",
            "{n} perceptrons did not halt, so each answers with its pocket's w.",
            sum(member.stop != "converged" for member in fit.learned.fits),
        )
        return Notice(text, alert=False)
    fix = Fix(say("Solve to the end"), {"steps": 0})
    fixes = [fix] if s.steps else [Fix(say("Standardise"), {"scale": True})] * (not s.scale)
    return Notice(say("Training stopped short of the optimum."), fixes, alert=False)
