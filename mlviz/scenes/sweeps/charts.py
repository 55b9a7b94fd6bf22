"""The chart of a sweep's scores: a validation curve, bars, or a heat map."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.metrics import SHARES
from mlviz.models.sweeps.search import Scores
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.curves import error_axis, share_axis
from mlviz.scenes.drawing.timelines import axis_over, on_axis, symbol_of
from mlviz.scenes.sweeps.wording import Namer, cell_names, is_number, metric_name
from mlviz.words import say
from mlviz.words.numbers import num

MOST_TICKS = 9
MOST_WRITTEN = 10  # a heat map with more rows or columns has no room for its numbers


def is_numeric(values: Sequence[Any]) -> bool:
    """Say whether the values can stand on a numeric axis."""
    return all(is_number(value) for value in values) and len(set(values)) == len(values) > 1


@dataclass(frozen=True)
class Chart:
    """`best` is None while the sweep is under way, and there is then just one frame."""

    scores: Scores
    named: Namer
    best: int | None = None
    marks_best: bool = True  # not where the best score is no way to choose

    @cached_property
    def is_curve(self) -> bool:
        values = list(self.scores.grid.values.values())
        return len(values) == 1 and is_numeric(values[0])

    @property
    def is_heat_map(self) -> bool:
        return len(self.scores.grid.values) == 2

    @cached_property
    def order(self) -> Array:
        """The cells as they are drawn: by rising value, or row by row from the bottom left."""
        grid = self.scores.grid
        if self.is_curve:
            return np.argsort(self._numbers)
        return np.arange(len(grid.cells)).reshape(grid.shape).T.ravel()

    @property
    def cells_shown(self) -> Array:
        """The cell of each frame. A heat map ends with one more frame, for the best."""
        if self.best is None:
            return self.order[:1]
        return np.append(self.order, self.best) if self.is_heat_map else self.order

    @property
    def places(self) -> Array:
        """Each frame's place on the timeline."""
        if self.is_curve:
            return np.asarray(self._numbers[self.cells_shown])
        return np.arange(1, len(self.cells_shown) + 1)

    def panel(self) -> Panel:
        """Draw the scores in the way that suits the values."""
        if self.is_heat_map:
            return self._heat_map()
        if not self.is_curve:
            return self._bars()
        return self.curve(self._x[-1:] if self.best is None else self._x)

    def cell_at(self, x: float, y: float) -> int:
        """Find the cell that is nearest to a click."""
        shape = self.scores.grid.shape
        if self.is_curve:
            distances = np.abs(self._x - x)
            if self._x_axis.log:
                distances = np.abs(np.log(self._x / max(x, 1e-300)))
            return int(self.order[distances.argmin()])
        column = int(np.clip(x, 0, shape[0] - 1))
        if not self.is_heat_map:
            return column
        return column * shape[1] + int(np.clip(y, 0, shape[1] - 1))

    def curve(self, shown: Array, y: Axis | None = None) -> Panel:
        """Draw the validation curve, with a frame for each of these places on its axis."""
        y = y or self._y_axis()
        scores = self.scores
        training = scores.training[self.order]
        validation = scores.validation[self.order]
        curves = [
            Curve(training.mean(axis=1), say("training"), "model", self._x),
            Curve(validation.mean(axis=1), self._validation_name, "heldout", self._x),
        ]
        under = []
        note = ""
        if self._folds > 1:
            for curve, on_folds in zip(curves, (training, validation), strict=True):
                under.append(_band(curve, on_folds.std(axis=1, ddof=1), y))
            note = say("Bands: ±1 standard deviation over {k} folds.", k=self._folds)
        elif scores.has_standard_errors:
            under.append(_band(curves[1], scores.standard_errors[self.order], y))
            note = say("Band: ±1 standard error.")
        title = say("Validation curve")
        panel = curves_panel(title, curves, shown, self._x_axis, y, under, note, True)
        return replace(panel, marks=[*panel.marks, *self._best_points(self._x)])

    def _bars(self) -> Panel:
        scores = self.scores
        (name,) = scores.grid.values
        x = self.order + 0.5
        y = self._y_axis(from_zero=True)
        base = y.range[0] if y.log else 0
        names = cell_names(scores, self.named)
        marks: list[Mark] = []
        bars: list[tuple[Array, float, Color, str]] = [
            (scores.training, -0.19, "model", say("training")),
            (scores.validation, 0.19, "heldout", self._validation_name),
        ]
        for on_folds, offset, color, label in bars:
            middle = x + offset
            mean = on_folds.mean(axis=1)
            look: dict[str, Any] = {"color": color, "label": label, "hover": names, "value": mean}
            bar = (middle - 0.17, base, middle + 0.17, mean)
            marks.append(Boxes(*bar, opacity=0.5, spoiler=True, **look))
            if self._folds > 1:
                spread = on_folds.std(axis=1, ddof=1)
                low = np.maximum(mean - spread, y.range[0])
                marks.append(Segments(middle, low, middle, mean + spread, hover=None, spoiler=True))
        left = Each(self.cells_shown + 0.03)
        right = Each(self.cells_shown + 0.97)
        marks.append(Boxes(left, base, right, y.range[1], color="muted", hollow=True, hover=None))
        note = ""
        if self._folds > 1:
            note = say("Lines: ±1 standard deviation over {k} folds.", k=self._folds)
        marks += self._best_points(x + 0.19)
        return Panel(say("Score of each choice"), marks, self._cell_axis(name), y, note=note)

    def _best_points(self, x: Array) -> list[Mark]:
        """Star the best, and ring those within one standard error of it. `x` is in drawn order."""
        if self.best is None or not self.marks_best:
            return []
        means = self.scores.means[self.order]
        is_best = self.order == self.best
        is_close = self._is_close[self.order]
        look: dict[str, Any] = {"color": "best", "spoiler": True}
        star = Points(x[is_best], means[is_best], shape="star", size=19, label=say("best"), **look)
        if not is_close.any():
            return [star]
        label = say("within one standard error")
        return [
            star,
            Points(x[is_close], means[is_close], size=11, hollow=True, label=label, **look),
        ]

    def _heat_map(self) -> Panel:
        """Draw each cell as a unit square, darker for a better score."""
        scores = self.scores
        columns, rows = scores.grid.shape
        cells = np.arange(columns * rows)
        x, y = np.divmod(cells, rows)
        names = cell_names(scores, self.named)
        square = (x + 0.02, y + 0.025, x + 0.98, y + 0.975)
        heat = _heat(scores.merits)
        marks: list[Mark] = [
            Boxes(
                *square, color="model", opacity=heat, hover=names, value=scores.means, spoiler=True
            )
        ]
        if self.best is not None and self.marks_best:
            is_best = cells == self.best
            look: dict[str, Any] = {"color": "best", "hover": None, "spoiler": True}
            marks.append(Boxes(*(side[is_best] for side in square), label=say("best"), **look))
            if self._is_close.any():
                label = say("within one standard error")
                corners = (x[self._is_close] + 0.87, y[self._is_close] + 0.82)
                marks.append(Points(*corners, size=10, label=label, **look))
        if self.best is not None:
            shown = self.cells_shown
            frame = (x[shown], y[shown], x[shown] + 1, y[shown] + 1)
            marks.append(Boxes(*map(Each, frame), hollow=True, hover=None))
        if max(columns, rows) <= MOST_WRITTEN:
            marks.append(self._numbers_in_cells(x + 0.5, y + 0.5, columns))
        across, up = (self._cell_axis(name) for name in scores.grid.values)
        metric = metric_name(scores)
        if scores.metric in SHARES:
            metric = say("{metric} in per cent", metric=metric)
        if self._folds == 1:
            note = say("Each cell is {metric}, on your validation set.", metric=metric)
        else:
            note = say("Each cell is {metric}, over {k} folds.", metric=metric, k=self._folds)
        return Panel(say("Grid search"), marks, across, up, note=note)

    def _numbers_in_cells(self, x: Array, y: Array, columns: int) -> Text:
        is_share = self.scores.metric in SHARES
        written = [_in_a_cell(mean, is_share) for mean in self.scores.means]
        size = 1.0
        if is_share:
            size = 1.6 if columns <= 6 else 1.25
        is_best = ((np.arange(len(written)) == self.best) & self.marks_best).astype(int)
        colors: tuple[Color, ...] = ("ink", "paper")
        return Text(x, y, written, size=size, color=colors, group=is_best, hover=None, spoiler=True)

    def _cell_axis(self, name: str) -> Axis:
        values = self.scores.grid.values[name]
        ticks = [(k + 0.5, self.named(name, value)) for k, value in enumerate(values)]
        every = 1 + (len(values) - 1) // MOST_TICKS
        return Axis(symbol_of(name), (-0.03, len(values) + 0.03), ticks=ticks[::every])

    def _y_axis(self, from_zero: bool = False) -> Axis:
        scores = self.scores
        name = metric_name(scores)
        means = np.array([scores.training.mean(axis=1), scores.means])
        if scores.metric in SHARES:
            axis = share_axis(name, np.zeros(1) if from_zero else means)
        elif scores.metric == "r2":
            axis = axis_for(name, means.clip(min=-1), [1], zero=True)
        elif (scores.means == 0).any():  # a log scale has no place for it
            axis = axis_for(name, means, zero=True)
        else:
            axis = error_axis(name, means)
        return replace(axis, spoiler=True)

    @property
    def _is_close(self) -> Array:
        """Whether each cell is within one standard error of the best, and is not the best."""
        assert self.best is not None
        others = np.arange(len(self.scores.means)) != self.best
        if not self.scores.has_standard_errors:
            return np.zeros(len(others), dtype=bool)
        return np.asarray(self.scores.within_one_standard_error(self.best) & others)

    @property
    def _folds(self) -> int:
        return int(self.scores.validation.shape[1])

    @property
    def _validation_name(self) -> str:
        return say("validation") if self._folds == 1 else say("cross-validation")

    @cached_property
    def _numbers(self) -> Array:
        (values,) = self.scores.grid.values.values()
        return np.array(values)

    @cached_property
    def _x(self) -> Array:
        rising = np.sort(self._numbers)
        return on_axis(rising, rising)

    @cached_property
    def _x_axis(self) -> Axis:
        (name,) = self.scores.grid.values
        return axis_over(np.sort(self._numbers), symbol_of(name))


def _band(curve: Curve, reach: Array, axis: Axis) -> Line:
    """Shade so far on each side of a curve, within the axis."""
    values = np.asarray(curve.values)
    known = np.isfinite(values) & np.isfinite(reach)
    x = curve.places[known]
    low = (values - reach)[known]
    high = (values + reach)[known]
    y = np.concatenate([low, high[::-1]]).clip(*axis.range)
    around = np.concatenate([x, x[::-1]])
    return Line(around, y, color=curve.color, fill="tint", width=0, hover=None, spoiler=True)


def _heat(merits: Array) -> Array:
    """Shade by rank, so that one wild error does not wash out the rest. Unknown cells are clear."""
    levels = np.unique(merits[np.isfinite(merits)].round(12))
    rank = np.searchsorted(levels, merits.round(12)) / max(len(levels) - 1, 1)
    return np.where(np.isfinite(merits), 0.06 + 0.44 * rank**1.5, 0)


def _in_a_cell(mean: float, is_share: bool) -> str:
    """Write a score briefly. Only a perfect share is written as 100."""
    if np.isnan(mean):
        return ""
    if not is_share:
        return num(mean, 2)
    return "99" if 0.99 <= mean < 1 else f"{100 * mean + 1e-9:.0f}"
