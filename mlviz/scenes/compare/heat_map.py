"""The picture of a sweep: the cells fill in one at a time, and then the winner is tested."""

from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Mark, Notes, Text
from mlviz.player.scene import Action, Axis, Changes, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.compare.regions import regions_panel
from mlviz.scenes.compare.rivals import accuracy, unfinished
from mlviz.scenes.compare.settings import SYMBOLS, Settings, axes_of
from mlviz.scenes.compare.sweep import DECADES, Sweep, has_validation_rows, run_sweep
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.in_sight import needed
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent


def heat_map(s: Settings, data: Dataset) -> Scene:
    """Frame k shows cell k, and the last shows the winner."""
    sweep, knobs = run_sweep(s, data), axes_of(s)
    means, cells = sweep.scores.mean(axis=1), len(sweep.rivals)
    frames = needed(np.arange(1, cells + 2)) - 1
    pairs = [(x, y) for y in sweep.up for x in sweep.across]
    first, second = (say(SYMBOLS[knob]) for knob in knobs)
    names = [f"{first} = {num(x)}, {second} = {num(y)}" for x, y in pairs]
    result: dict[str, Any] = {
        "best": dict(zip(knobs, pairs[sweep.best], strict=True)),
        "validation_accuracy": float(means[sweep.best]),
        "validation_error": 1 - float(means[sweep.best]),
        "accuracy": accuracy(sweep.final, sweep.final.train),
        "values": dict(zip(knobs, (sweep.across, sweep.up), strict=True)),
        "scores": means.reshape(len(sweep.up), -1),
        "link": sweep.rivals[sweep.best].link(s, data),
    }
    won = say(
        "The winner is {pair}, with {share}.",
        pair=names[sweep.best],
        share=percent(means[sweep.best]),
    )
    tested = say("There are no test rows to check it on.")
    if sweep.test is not None:
        right = accuracy(sweep.final, sweep.test)
        result |= {"test_accuracy": right, "test_error": 1 - right}
        tested = say_count(
            "On the {n:,} test row it gets {share}.",
            "On the {n:,} test rows it gets {share}.",
            sweep.test.m,
            share=percent(right),
        )
    labels = [say("pair {k} of {last}", k=k + 1, last=cells) for k in frames[:-1]]
    return Scene(
        [
            _grid(s, data, sweep, names, frames),
            _close_up(s, data, sweep, names, frames),
            _procedure(s, data, sweep, frames),
        ],
        "00000111/00000111/00000111/00000222",
        Timeline("pair", (frames + 1).tolist(), [*labels, say("the winner")]),
        [*(_caption(names[k], sweep.scores[k]) for k in frames[:-1]), sentences(won, tested)],
        result=result,
        history={
            **dict(zip(knobs, np.transpose(pairs), strict=True)),
            "mean": means,
            **{f"fold{k + 1}": column for k, column in enumerate(sweep.scores.T)},
        },
        notice=unfinished([sweep.final, *(fit for cell in sweep.fits for fit in cell)])
        or _guess_notice(sweep, means, data)
        or _edge_notice(s, sweep, means),
        fit=sweep.final,
    )


def _caption(name: str, scores: Array) -> str:
    if len(scores) == 1:
        return say(
            "{pair}: {share} of the validation rows are right.", pair=name, share=percent(scores[0])
        )
    return say(
        "{pair}: {share} right, the mean of {folds} folds that score from {low} to {high}.",
        pair=name,
        share=percent(scores.mean()),
        folds=len(scores),
        low=percent(scores.min()),
        high=percent(scores.max()),
    )


def _grid(s: Settings, data: Dataset, sweep: Sweep, names: list[str], frames: Array) -> Panel:
    """Each cell is one unit square, darker for a better score. The winner ends solid."""
    means, columns, rows = sweep.scores.mean(axis=1), len(sweep.across), len(sweep.up)
    cells = np.arange(len(means))
    y, x = np.divmod(cells, columns)
    done, over = cells <= frames[:, None], frames == len(cells)
    heat = 0.05 + 0.45 * ((means - means.min()) / (np.ptp(means) or 1)) ** 3
    scores = [f"{np.floor(100 * mean + 0.5 * (mean < 0.99) + 1e-9):.0f}" for mean in means]
    at, size = np.append(cells, sweep.best)[frames], 1.7 if columns <= 6 else 1.35
    left, low = x[sweep.best], y[sweep.best]
    won: dict[str, Any] = {"shown": Each(over), "hover": None}
    marks: list[Mark] = [
        Boxes(
            x + 0.02,
            y + 0.025,
            x + 0.98,
            y + 0.975,
            color="model",
            opacity=Each(heat * done),
            hover=names,
        ),
        Text(
            x + 0.5,
            y + 0.5,
            scores,
            opacity=Each(done & ~np.outer(over, cells == sweep.best)),
            size=size,
            hover=None,
        ),
        Boxes(*map(Each, (x[at], y[at], x[at] + 1, y[at] + 1)), hollow=True, hover=None),
        Boxes(left, low, left + 1, low + 1, color="best", **won),
        Text(
            left + 0.5,
            low + 0.5,
            scores[sweep.best],
            color="paper",
            size=size,
            bold=True,
            **won,
        ),
    ]

    def link_at(across: float, up: float, handle: int) -> Changes | str:
        column, row = int(np.clip(across, 0, columns - 1)), int(np.clip(up, 0, rows - 1))
        return sweep.rivals[row * columns + column].link(s, data) or {}

    first, second = (
        Axis(
            say(SYMBOLS[knob]),
            (-0.03, len(v) + 0.03),
            ticks=[(k + 0.5, num(t)) for k, t in enumerate(v)],
        )
        for knob, v in zip(axes_of(s), (sweep.across, sweep.up), strict=True)
    )
    name = sweep.rivals[0].name
    title = (
        say("{name}: % right on the validation rows", name=name)
        if has_validation_rows(data)
        else say("{name}: % right in cross-validation", name=name)
    )
    action = Action(say("Click a cell to open its run."), link_at, drag=False)
    return Panel(title, marks, first, second, action=action)


def _close_up(s: Settings, data: Dataset, sweep: Sweep, names: list[str], frames: Array) -> Panel:
    """Test rows stay out of sight until the last frame."""
    plane = Plane(data, resolution=36, aspect=1.1)
    titles = [*(names[k] for k in frames[:-1]), say("Winner: {pair}", pair=names[sweep.best])]
    seen = np.tile(~data.held[plane.drawn] | has_validation_rows(data), (len(frames), 1))
    seen[-1] = True
    fits = [*(sweep.fits[k][0] for k in frames[:-1]), sweep.final]
    return regions_panel(Each(titles), plane, fits, seen * 1, s.axes, size=8)


def _procedure(s: Settings, data: Dataset, sweep: Sweep, frames: Array) -> Panel:
    m = sweep.final.train.m
    if has_validation_rows(data):
        lines = [
            say("1. Fit each pair to the {m:,} training rows.", m=m),
            say("2. Score it on your {m:,} validation rows.", m=int(data.held.sum())),
            say("3. Keep the best.") if sweep.test is None else say("3. Test the best, once."),
        ]
    else:
        lines = [
            say("1. Set the test rows aside."),
            say("2. Score each pair on {folds} folds of the other {m:,}.", folds=s.folds, m=m),
            say("3. Refit the best on them all, and test it once."),
        ]
    return Panel("", [Notes(lines, lit=Each([1] * (len(frames) - 1) + [2]))], axes=False)


def _guess_notice(sweep: Sweep, means: Array, data: Dataset) -> Notice | None:
    scored = data.heldout if has_validation_rows(data) else sweep.final.train
    guess = float(np.mean(scored.y == np.bincount(sweep.final.train.y).argmax()))
    if means.max() > guess + 0.5 / scored.m:
        return None
    text = say(
        "No pair beats always saying the commonest class, which scores {share}.",
        share=percent(guess),
    )
    return Notice(text, alert=False)


def _edge_notice(s: Settings, sweep: Sweep, means: Array) -> Notice | None:
    """Said when an edge of the grid clearly beats everything inside it."""
    table = means.reshape(len(sweep.up), -1)
    bests = table.max(axis=0), table.max(axis=1)
    for knob, values, best in zip(axes_of(s), (sweep.across, sweep.up), bests, strict=True):
        end = int(best.argmax())
        ahead = len(best) > 2 and best[end] > np.delete(best, end).max() + 0.02
        if knob in DECADES and end in (0, len(best) - 1) and ahead and values[end]:
            name = SYMBOLS[knob]
            text = say(
                "The best {name} is on the edge of the grid, so a better may lie beyond.", name=name
            )
            label = say("Centre on {name} = {value}", name=name, value=num(values[end]))
            return Notice(text, [Fix(label, {knob: values[end]})], alert=False)
    return None
