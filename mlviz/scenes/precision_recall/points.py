"""The judged rows as points, with the boundary that each threshold draws."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Mark, Points
from mlviz.player.scene import Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import MOST_DRAWN, Plane
from mlviz.scenes.precision_recall.scoring import Scored, log_odds
from mlviz.words import say, sentences
from mlviz.words.numbers import num

SCORE_TICKS = (-1000, -100, -10, -3, -1, 0, 1, 3, 10, 100, 1000)


class Cloud:
    """Up to two features are drawn as they are. More are drawn as the score against one of them.

    A slice through more features would put points on the wrong side of its boundary.
    """

    def __init__(self, scored: Scored, feature: int = 0, aspect: float = 0.82) -> None:
        data, self.scored = scored.data, scored
        self.judged = data.held | ~data.held.any()
        chosen = self.judged | (data.rows < 0)  # a point added by hand shows, though it trains
        shown = replace(data, held=np.zeros(data.m, dtype=bool)).take(chosen)
        self.judged, self.scores = self.judged[chosen], scored.score(shown.X)
        if not data.drawable:
            X = np.column_stack([np.arcsinh(self.scores), shown.X[:, feature]])
            extent = np.array([span(X[:, 0], [-1, 1], pad=0), span(X[:, 1], pad=0), (0, 1)])
            shown = replace(
                shown,
                X=X,
                features=(say("score θᵀx"), data.features[feature]),
                extent=extent,
                words={},
            )
        equal = None if data.drawable else False
        self.plane = Plane(shown, resolution=40, equal=equal, aspect=aspect)
        self.rare = int(2 * shown.y.sum() <= shown.m)
        self.plane.drawn = _rare_on_top(shown, self.rare)
        if not data.drawable:
            ticks = [(float(np.arcsinh(score)), num(score)) for score in SCORE_TICKS]
            self.plane.x = replace(self.plane.x, ticks=ticks)

    def cells(self, thresholds: Array) -> Array:
        """2 × actual + predicted for each drawn row at each threshold; −1 if it is not judged."""
        drawn = self.plane.drawn
        predicted = self.scores[drawn] >= log_odds(thresholds)[:, None]
        return np.where(self.judged[drawn], 2 * self.plane.data.y[drawn] + predicted, -1)

    def rings(self, lit: Array, color: Color, label: str) -> Points:
        """Rings round the drawn rows that are `lit`: one row of flags, or one a frame."""
        x, y = self.plane.places[self.plane.drawn].T
        size = Each(19 * lit) if lit.ndim == 2 else 19 * lit
        return Points(x, y, size=size, hollow=True, color=color, label=label, hover=None)

    def _boundary(self, scores: Array, levels: Array) -> Line:
        """Where `scores`, on the plane's grid, reach each frame's level."""
        plane, learned = self.plane, self.scored.fit.learned
        if not self.scored.data.drawable:
            lines = np.arcsinh(levels)[:, None] * [-1, 0, 0] + [0, 1, 0]
        elif learned.terms.degree == 1:
            lines = learned.theta - levels[:, None] * np.eye(len(learned.theta))[0]
        else:
            grid, window = plane.square(scores), (plane.x.range, plane.y.range)
            xs, ys = zip(*(level_lines(grid, *window, z) for z in levels.tolist()), strict=True)
            x, y = (Each(xs), Each(ys)) if len(levels) > 1 else (xs[0], ys[0])
            return Line(x, y, width=3, hover=None, pinnable=True)
        return halfplanes.line(plane, lines.squeeze(), width=3, pinnable=True)

    def panel(self, thresholds: Array, rings: Sequence[Mark]) -> Panel:
        """With several thresholds, the boundary moves."""
        plane, data = self.plane, self.scored.data
        scores = self.scored.score(plane.grid) if data.drawable else np.sinh(plane.grid[:, 0])
        trains = ~self.judged[plane.drawn]
        rare = plane.data.y[plane.drawn] == self.rare
        size = np.where(rare, 10, 7) if len(rare) > 250 else 9.5
        marks = [
            plane.field(sigmoid(scores), opacity=0.18),
            *plane.points(opacity=np.where(trains, 0.35, np.where(rare, 1, 0.7)), size=size),
            *rings,
            self._boundary(scores, log_odds(thresholds).clip(-1e100, 1e100)),
        ]
        some = say("{some} are drawn, favouring the rarer class.", some=len(rare))
        note = sentences(
            say("Faint points are training rows.") * bool(trains.any()),
            some * (len(rare) < plane.data.m),
        )
        return Panel(
            self.scored.rows_in_words,
            marks,
            plane.x,
            plane.y,
            equal=plane.equal,
            note=note,
            editable=data.drawable,
            row_at=(lambda x, y: [x, y][: data.n]) if data.drawable else None,
        )


def _rare_on_top(data: Dataset, rare: int) -> Array:
    """The rows to draw, in order. A sample gives the rarer class up to half of its places."""
    lots = np.where(data.rows < 0, -1, (data.rows * 0.6180339887498949) % 1)
    by_lot = np.argsort(lots)
    few = by_lot[data.y[by_lot] == rare][: MOST_DRAWN // 2]
    many = by_lot[data.y[by_lot] != rare][: MOST_DRAWN - len(few)]
    return np.append(np.sort(many), np.sort(few))
