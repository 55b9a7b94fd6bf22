"""The scene of a sweep: its chart, the model at each value, and the table behind them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlviz.data.dataset import Dataset
from mlviz.models.frames import Frames
from mlviz.models.predictor import Predictor
from mlviz.models.sweeps.folds import Fold, has_own_validation_set
from mlviz.models.sweeps.grid import Grid
from mlviz.models.sweeps.scoring import frames_of
from mlviz.models.sweeps.search import Chooser, Scores, Sweep, first_of_the_best, sweep
from mlviz.player.marks import Each
from mlviz.player.scene import Action, Changes, Notice, Panel, Scene, Timeline
from mlviz.progress import offer_preview
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.timelines import symbol_of
from mlviz.scenes.sweeps import notices, wording
from mlviz.scenes.sweeps.charts import Chart
from mlviz.words import Spoiler, say

LAYOUTS = {2: "000111", 3: "01/01/01/21/21"}


@dataclass(frozen=True)
class Presentation:
    """What a page adds to the picture of a sweep."""

    axes: str = "along"  # as for the data panel
    title: str = ""  # the model's name, where the page does not imply it
    named: wording.Namer = wording.plain_value
    opens: Callable[[Changes], Changes | str] | None = None  # a cell's values -> its own run
    beyond: notices.Beyond | None = None
    panel: Callable[[Frames], Panel | None] | None = None  # the view's own, beside a curve
    caveat: str = ""  # why the best score is no way to choose; no value is then called the best


def run_sweep(
    grid: Grid,
    data: Dataset,
    folds: Sequence[Fold],
    metric: str,
    look: Presentation,
    choose: Chooser = first_of_the_best,
) -> Sweep:
    """Run a sweep, and let whoever is waiting see its cells as they are finished."""

    def report(scores: Scores) -> None:
        offer_preview(lambda: _scene_so_far(scores, data, look))

    return sweep(grid, data, folds, metric, choose, report)


def sweep_scene(done: Sweep, data: Dataset, look: Presentation) -> Scene:
    """Make the scene, with a frame for each cell. It opens on the chosen one."""
    chart = Chart(done.scores, look.named, done.best, marks_best=not look.caveat)
    names = wording.cell_names(done.scores, look.named)
    cells = chart.cells_shown.tolist()
    rest = len(cells) - 1 if chart.is_heat_map else cells.index(done.best)

    fits = [done.first_fits[cell] for cell in cells]
    if chart.marks_best:
        fits[rest] = done.final
    first_name = next(iter(done.scores.grid.values))
    over = first_name if chart.is_curve else "cell"
    frames = replace(frames_of(fits, data, rest), places=chart.places, over=over)

    labels = [names[cell] for cell in cells]
    captions = [wording.cell_sentence(done.scores, cell, names[cell]) for cell in cells]
    if look.caveat:
        notice: Notice | None = Notice(look.caveat, alert=False)
    else:
        notice = notices.notice_of(done, look.named, look.beyond)
        captions[rest] = wording.best_sentence(done, names[done.best])
        if chart.is_heat_map:
            labels[rest] = Spoiler(say("Best: {values}", values=labels[rest]), say("the best"))

    panels = [_chart_panel(chart, look), _model_panel(done, frames, labels, look)]
    if look.panel and chart.is_curve:
        in_fold_1 = [done.first_fits[cell] for cell in cells]
        own = look.panel(replace(frames, data=done.folds[0].train, fits=in_fold_1))
        if own:
            panels.append(own)
    timeline_name = symbol_of(over) if chart.is_curve else say("cell")
    return Scene(
        panels,
        LAYOUTS[len(panels)],
        Timeline(timeline_name, chart.places.tolist(), labels, rest, autoplay=False),
        captions,
        result=result_of(done, chart.marks_best),
        history=table_of(done, chart.marks_best),
        notice=notice,
        frames=frames,
        model=Predictor(done.final),
    )


def result_of(done: Sweep, has_best: bool) -> dict[str, Any]:
    """Return the scores, with an axis for each hyperparameter and then one for the folds."""
    scores = done.scores
    grid = scores.grid
    result: dict[str, Any] = {
        "best": dict(grid.cells[done.best]) if has_best else None,
        "values": {name: list(values) for name, values in grid.values.items()},
        "metric": scores.metric,
        "training": scores.training.reshape(*grid.shape, -1),
        "validation": scores.validation.reshape(*grid.shape, -1),
    }
    if not has_best:
        return result
    result["best_score"] = float(scores.means[done.best])
    result["standard_error"] = float(scores.standard_errors[done.best])
    if done.test_score is not None:
        result["test_score"] = done.test_score
    return result


def table_of(done: Sweep, has_best: bool) -> dict[str, ArrayLike]:
    """Return a row for each cell, with its values and its scores."""
    scores = done.scores
    table: dict[str, ArrayLike] = {}
    for name in scores.grid.values:
        values = [cell[name] for cell in scores.grid.cells]
        is_plain = all(wording.is_number(value) for value in values)
        table[name] = values if is_plain else [str(value) for value in values]
    table["training"] = scores.training.mean(axis=1)
    table["validation"] = scores.means
    if scores.has_standard_errors:
        table["standard_error"] = scores.standard_errors
    if scores.has_standard_errors and has_best:
        table["within_one_standard_error"] = scores.within_one_standard_error(done.best)
    if len(done.folds) > 1:
        for k, on_this_fold in enumerate(scores.validation.T, 1):
            table[f"fold{k}"] = on_this_fold
    return table


def _chart_panel(chart: Chart, look: Presentation) -> Panel:
    """Draw the chart, under the model's name if it has one."""
    panel = chart.panel()
    if look.title:
        panel = replace(panel, title=say("{page}: {view}", page=look.title, view=panel.title))
    return opening_runs(panel, chart, look.opens) if look.opens else panel


def opening_runs(panel: Panel, chart: Chart, opens: Callable[[Changes], Changes | str]) -> Panel:
    """Let a click on a chart's panel open that cell's run, and say how its score relates."""

    def open_run(x: float, y: float, handle: int) -> Changes | str:
        return opens(chart.scores.grid.cells[chart.cell_at(x, y)])

    def relate(x: float, y: float) -> str:
        cell = chart.cell_at(x, y)
        name = wording.cell_names(chart.scores, chart.named)[cell]
        return wording.relation_sentence(chart.scores, cell, name)

    hint = say("Click a score to open its run.")
    return replace(panel, action=Action(hint, open_run, drag=False, says=relate))


def _model_panel(done: Sweep, frames: Frames, labels: Sequence[str], look: Presentation) -> Panel:
    """Draw the standard data panel. Examples that are held out of the folds are the test set."""
    data = frames.data
    resolution = 48 if len(frames) <= 16 else 36
    plane = Plane(data, resolution, aspect=1.1)
    note = ""
    if len(done.folds) > 1 and look.caveat:
        note = say("Each model leaves out fold 1.")
    elif len(done.folds) > 1:
        note = say("The best model is refitted on all the folds. The others leave out fold 1.")
    panel = DataPicture(frames, look.axes, plane=plane).panel(Each(list(labels)), note=note)
    panel = replace(panel, predicts=panel.row_at is not None)
    if has_own_validation_set(data):
        return panel
    hollow = say("test") if data.test is None else say("not used")
    marks = [
        replace(mark, label=hollow) if mark.label == say("validation") else mark
        for mark in panel.marks
    ]
    return replace(panel, marks=marks)


def _scene_so_far(scores: Scores, data: Dataset, look: Presentation) -> Scene:
    finished = int(np.isfinite(scores.means).sum())
    caption = say("Scored so far: {n} of {all}.", n=finished, all=len(scores.means))
    with np.errstate(all="ignore"):
        panels = [Chart(scores, look.named).panel(), Plane(data, aspect=1.1).panel("")]
    return Scene(panels, LAYOUTS[2], Timeline(say("cell"), [0], [""]), [caption])
