"""What Python encodes is what the browser decodes."""

import numpy as np
import pytest

from mlviz.player.encoding import LEVELS, encode
from mlviz.player.marks import Each, Field, Line, Points
from mlviz.player.scene import Panel, Scene, Timeline

DECODE = """async (bytes) => {
  const { decodeScene, markAt } = await import("/mlviz/decode.js");
  const { panels } = await decodeScene(Uint8Array.from(bytes));
  const [points, line, field] = panels[0].marks.map((mark) => markAt(mark, 2));
  return [points.x, points.y, points.rows, line.x, line.y, field.grid].map((a) => Array.from(a));
}"""


def test_arrays_keep_their_values(screen):
    rng = np.random.default_rng(0)
    dates, tiny, rows = 1.7e9 + rng.random(5), 1e-40 * rng.random((3, 5)), np.arange(-2, 3) * 999
    ragged, grid = [rng.normal(size=n) for n in (4, 0, 7)], rng.uniform(-1, 2, (3, 5, 9))
    ragged[2][3] = grid[2, 1, 1] = np.nan
    marks = [
        Points(dates, Each(tiny), rows=rows),
        Line(Each(ragged), Each([[0], [1], [1e300, 2]])),
        Field(Each(grid), (0, 1), (0, 1)),
    ]
    scene = Scene([Panel("", marks)], "0", Timeline("step", [0, 1, 2], [""] * 3), [""] * 3)
    screen.page.goto(f"{screen.url}/_stcore/health")
    x, y, names, line_x, line_y, levels = screen.page.evaluate(DECODE, list(encode(scene)))
    assert (x, y, names, line_y) == (dates.tolist(), tiny[2].tolist(), rows.tolist(), [1e300, 2])
    assert line_x == pytest.approx(ragged[2], rel=1e-7, nan_ok=True)
    assert levels == np.nan_to_num(np.round(LEVELS * grid[2].clip(0, 1)), nan=255).ravel().tolist()
