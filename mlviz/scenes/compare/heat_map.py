"""The picture of a sweep: the cells fill in one at a time, and then the winner is tested."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Field, Mark, Notes, Text
from mlviz.player.scene import Action, Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.compare.models import unfinished
from mlviz.scenes.compare.settings import NAMES, Settings, axes_of, symbol
from mlviz.scenes.compare.side_by_side import sides
from mlviz.scenes.compare.sweep import DECADES, Sweep, run_sweep
from mlviz.scenes.drawing.plane import Plane
from mlviz.words.numbers import count, num, percent


def heat_map(s: Settings, data: Dataset) -> Scene:
    plane = Plane(data, resolution=40, aspect=1.1)
    sweep, knobs = run_sweep(s, data, plane.grid), axes_of(s)
    means, cells = sweep.scores.mean(axis=1), len(sweep.candidates)
    pairs = [(x, y) for y in sweep.up for x in sweep.across]
    names = [f"{symbol(knobs[0])} = {num(x)}, {symbol(knobs[1])} = {num(y)}" for x, y in pairs]
    captions = [
        f"{name}: {percent(mean)} right, the mean of {s.folds} folds that score from "
        f"{percent(scores.min())} to {percent(scores.max())}."
        for name, mean, scores in zip(names, means, sweep.scores, strict=True)
    ]
    captions.append(
        f"The winner, {names[sweep.best]}, has {percent(means[sweep.best])} in cross-validation "
        f"and {percent(sweep.test)} on the {count(data.heldout.m, 'test row')}."
    )
    labels = [*(f"pair {k + 1} of {cells}" for k in range(cells)), "the test"]
    return Scene(
        [_grid(s, plane, sweep, names), _close_up(plane, sweep, names), _procedure(s, data, cells)],
        "00000111/00000111/00000111/00000222",
        Timeline("pair", list(range(1, cells + 2)), labels),
        captions,
        result={
            "best": dict(zip(knobs, pairs[sweep.best], strict=True)),
            "validation_accuracy": float(means[sweep.best]),
            "test_accuracy": sweep.test,
            "accuracy": sweep.training,
            "values": dict(zip(knobs, (sweep.across, sweep.up), strict=True)),
            "scores": means.reshape(len(sweep.up), -1),
            "link": sweep.candidates[sweep.best].link,
        },
        history={
            **dict(zip(knobs, np.transpose(pairs), strict=True)),
            "mean": means,
            **{f"fold{k + 1}": column for k, column in enumerate(sweep.scores.T)},
        },
        notice=unfinished(sweep.gaps) or _edge_notice(s, sweep, means),
    )


def _grid(s: Settings, plane: Plane, sweep: Sweep, names: list[str]) -> Panel:
    """Each cell is one unit square: its boundary on the left, its score on the right."""
    means, columns, rows = sweep.scores.mean(axis=1), len(sweep.across), len(sweep.up)
    cells = np.arange(len(means))
    y, x = np.divmod(cells, columns)
    done = cells <= np.arange(len(cells) + 1)[:, None]  # (frames, cells)
    heat = 0.04 + 0.7 * ((means - means.min()) / (np.ptp(means) or 1)) ** 3
    shade = Each(heat * done)
    marks: list[Mark] = [
        Boxes(x + 0.01, y + 0.015, x + 0.99, y + 0.985, color="heldout", opacity=shade, hover=names)
    ]
    for k, picture in enumerate(plane.square(np.sign(sweep.pictures))):
        box = (x[k] + 0.04, x[k] + 0.64), (y[k] + 0.08, y[k] + 0.92)
        shown = Each(done[:, k])
        marks.append(
            Field(picture, *box, low=-1, opacity=0.5, tile=True, shown=shown, hover=names[k])
        )
    at = np.append(cells, sweep.best)
    ring = Each(["ink"] * len(cells) + ["best"])
    scores = [f"{np.floor(100 * mean + 0.5 * (mean < 0.99) + 1e-9):.0f}" for mean in means]
    marks += [
        Text(x + 0.81, y + 0.5, scores, opacity=Each(done), bold=True, hover=None),
        Boxes(
            *map(Each, (x[at], y[at], x[at] + 1, y[at] + 1)), hollow=True, color=ring, hover=None
        ),
    ]

    def link_at(across: float, up: float, handle: int) -> str:
        column, row = int(np.clip(across, 0, columns - 1)), int(np.clip(up, 0, rows - 1))
        return sweep.candidates[row * columns + column].link

    first, second = (
        Axis(
            symbol(knob), (-0.03, len(v) + 0.03), ticks=[(k + 0.5, num(t)) for k, t in enumerate(v)]
        )
        for knob, v in zip(axes_of(s), (sweep.across, sweep.up), strict=True)
    )
    title = f"{NAMES[s.model]}: % right in cross-validation"
    action = Action("Click a cell to open its run.", link_at, drag=False)
    return Panel(title, marks, first, second, action=action)


def _close_up(plane: Plane, sweep: Sweep, names: list[str]) -> Panel:
    """The test rows stay out of sight until the last frame."""
    scores: Array = np.vstack([sweep.pictures, sweep.final])
    titles = [*(f"{name}, without fold 1" for name in names), f"Winner: {names[sweep.best]}"]
    seen = np.tile(~plane.data.held[plane.drawn], (len(scores), 1))
    seen[-1] = True
    marks = [
        sides(plane, scores),
        *plane.points(opacity=Each(seen), size=8),
        plane.boundary(scores),
    ]
    return replace(plane.panel(Each(titles)), marks=marks)


def _procedure(s: Settings, data: Dataset, cells: int) -> Panel:
    lines = [
        f"1. Set {count(data.heldout.m, 'row')} aside for the test.",
        f"2. Score each pair on {s.folds} folds of the other {data.train.m:,}.",
        "3. Refit the best on them all, and test it once.",
    ]
    return Panel("", [Notes(lines, lit=Each([1] * cells + [2]))], axes=False)


def _edge_notice(s: Settings, sweep: Sweep, means: Array) -> Notice | None:
    """Said when an edge of the grid clearly beats everything inside it."""
    table = means.reshape(len(sweep.up), -1)
    bests = table.max(axis=0), table.max(axis=1)
    for knob, values, best in zip(axes_of(s), (sweep.across, sweep.up), bests, strict=True):
        end = int(best.argmax())
        ahead = len(best) > 2 and best[end] > np.delete(best, end).max() + 0.02
        if knob in DECADES and end in (0, len(best) - 1) and ahead and values[end]:
            return Notice(
                f"The best {symbol(knob)} is on the edge of the grid, so a better may lie beyond.",
                [Fix(f"Centre on {symbol(knob)} = {num(values[end])}", {knob: values[end]})],
                alert=False,
            )
    return None
