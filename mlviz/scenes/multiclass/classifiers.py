"""The main view: each classifier as it trains, and what they decide together."""

from math import ceil
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.features import with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.multiclass import decide
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import step_timeline
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.multiclass import panels
from mlviz.scenes.multiclass.committee import Committee
from mlviz.scenes.multiclass.settings import Settings
from mlviz.words.numbers import count, num, percent

COLUMNS = {1: 1, 2: 2, 3: 2, 4: 2, 5: 3, 6: 3, 10: 4, 15: 5}  # by the number of classifiers


def classifiers(s: Settings, data: Dataset) -> Scene:
    team = Committee.of(s, data)
    plane = Plane(data, equal=False)
    probe = _probe(s, plane)
    scores = team.weights @ with_bias(plane.inputs_at(probe[:1], probe[1:])).T
    names = [data.classes[k] for k in team.classes]
    titles = [
        f"{names[side.argmax()]} vs {names[side.argmin()] if s.strategy == 'ovo' else 'rest'}"
        for side in team.sides
    ]
    small = [
        panels.member_panel(team, k, title, plane, probe, _says(s, names, side, scores[:, k, 0]))
        for k, (title, side) in enumerate(zip(titles, team.sides, strict=True))
    ]
    before = np.cumsum([0] + [member.steps[-1] for member in team.members])
    steps = np.array([before[k] + team.members[k].steps[i] for k, i in team.frames])
    accuracy = team.accuracy(data.train)
    result = _result(team, names, titles, scores[-1]) | {"accuracy": float(accuracy[-1])}
    captions = [
        f"Training {titles[k][:50]}: step {team.members[k].steps[i]:,} of "
        f"{team.members[k].steps[-1]:,}. Together they get {percent(share)} of the rows right."
        for (k, i), share in zip(team.frames, accuracy.tolist(), strict=True)
    ]
    K = len(names)
    captions[-1] = (
        f"{count(len(titles), 'classifier')} for {K} classes (K = {K}, K(K − 1)/2 = "
        f"{K * (K - 1) // 2}). Training accuracy {percent(accuracy[-1])}"
    )
    if data.held.any():
        result["heldout_accuracy"] = float(team.accuracy(data.heldout)[-1])
        captions[-1] += f", held out {percent(result['heldout_accuracy'])}"
    captions[-1] += "."
    return Scene(
        [panels.merged_panel(team, plane, probe), *small, _probe_panel(team, names, scores)],
        _layout(len(small)),
        step_timeline(steps),
        captions,
        result=result,
        history={
            "step": steps,
            "training": [titles[k] for k, _ in team.frames],
            "accuracy": accuracy,
        },
        notice=_notice(team, titles),
    )


def _probe(s: Settings, plane: Plane) -> Array:
    if len(s.probe) == 1 and plane.two_features:
        raise InputError("probe has 1 number, and needs 2: its place across and up the picture.")
    middle = plane.places[~plane.data.held].mean(axis=0)
    return np.append(s.probe, middle[len(s.probe) :])


def _output(s: Settings, scores: Array) -> Array:
    return sigmoid(scores) if s.model == "logistic" and s.strategy == "ova" else scores


def _written(s: Settings, score: float) -> str:
    if s.model == "logistic" and s.strategy == "ova":
        return f"{sigmoid(np.array(score)):.3f}"
    return num(score, 3)


def _says(s: Settings, names: list[str], side: Array, scores: Array) -> list[str]:
    """One classifier's answer for the probe, at each frame."""
    if s.strategy == "ova":
        name = "h =" if s.model == "logistic" else "score"
        return [f"{name} {_written(s, score)}" for score in scores.tolist()]
    return [f"votes {names[(z * side).argmax()]}" if z else "no vote" for z in scores.tolist()]


def _probe_panel(team: Committee, names: list[str], scores: Array) -> Panel:
    s, tally = team.s, team.tally(scores)
    winners, ties = (part[:, 0].tolist() for part in decide(tally))
    upright, tables, titles, lit = len(team.sides) == 3, [], [], []
    for votes, sums, winner, tied in zip(
        *(p[..., 0].tolist() for p in tally), winners, ties, strict=True
    ):
        written = [_written(s, value) for value in sums]
        if s.strategy == "ovo":
            rows = [["votes", *(f"{vote:.0f}" for vote in votes)], ["score sum", *written]]
            why = "a tie, settled by score" if tied else "most votes"
        else:
            said = ["says", *("yes" if vote else "no" for vote in votes)]
            rows = [said, ["output" if s.model == "logistic" else "score", *written]]
            why = "the highest output"
        rows = [["", *names], *rows]
        tables.append(list(zip(*rows, strict=True)) if upright else rows)
        decided = not tied or sums[winner] != 0
        titles.append(f"Probe: {names[winner]}, {why}" if decided else "Probe: undecided")
        cells = [(winner + 1, -1)] if upright else [(row, winner + 1) for row in range(3)]
        lit.append(cells * decided)
    return Panel(Each(titles), [Table(Each(tables), lit=Each(lit))], axes=False)


def _layout(small: int) -> str:
    """The merged regions on the left; on the right the small panels, and then the probe."""
    across, table = COLUMNS[small], np.base_repr(small + 1, 36).lower()
    down = ceil(small / across)
    names = [np.base_repr(k + 1, 36).lower() for k in range(small)]
    names += (table if small == 3 else ".") * (across * down - small)
    rows = ["".join(names[k : k + across]) for k in range(0, len(names), across)]
    rows = [row for row in rows for _ in range(7)] + [table * across] * (2 * down * (small != 3))
    return "/".join("0" * across + row for row in rows)


def _result(team: Committee, names: list[str], titles: list[str], probe: Array) -> dict[str, Any]:
    tally, members = team.tally(probe), team.members
    winner, tied = decide(tally)
    return {
        "theta": team.weights[-1],
        "steps": int(sum(member.steps[-1] for member in members)),
        "stop": "converged" if all(each.stop == "converged" for each in members) else "max-steps",
        "classifiers": titles,
        "counts": np.c_[(team.sides > 0) @ team.sizes, (team.sides < 0) @ team.sizes],
        "probe_class": names[winner[0]],
        "probe_tied": bool(tied[0]),
        "probe_votes": tally.votes[:, 0].astype(int),
        "probe_outputs": _output(team.s, tally.confidence[:, 0]),
    }


def _notice(team: Committee, titles: list[str]) -> Notice | None:
    s = team.s
    if endless := [t for t, member in zip(titles, team.members, strict=True) if member.endless]:
        text = f"{endless[0]} can be separated and λ = 0, so it has no finite optimum."
        return Notice(text, [Fix("Use λ = 0.1", {"lam": 0.1})], alert=False)
    unfinished = sum(member.stop != "converged" for member in team.members)
    if not unfinished:
        return None
    some = f"{unfinished} of the {count(len(titles), 'classifier')}"
    if s.model == "perceptron":
        return Notice(f"{some} did not halt, so each answers with its pocket's w.", alert=False)
    fixes = [Fix("Solve to the end", {"steps": 0})] * (s.steps > 0)
    fixes += [Fix("Standardise", {"scale": True})] * (not s.scale)
    return Notice(f"{some} stopped short of the optimum.", fixes, alert=False)
