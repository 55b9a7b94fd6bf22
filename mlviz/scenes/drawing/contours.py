"""Level lines of a grid of values."""

from functools import lru_cache

import contourpy
import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Each

Range = tuple[float, float]


def level_lines(grid: Array, x: Range, y: Range, *levels: float) -> tuple[Array, Array]:
    """Trace the lines where a (rows, columns) grid crosses the levels, parted by NaN."""
    generator = contourpy.SerialContourGenerator(
        *_cells(grid.shape),
        grid,
        None if np.isfinite(grid).all() else ~np.isfinite(grid),  # type: ignore[arg-type]
        corner_mask=False,
        line_type=contourpy.LineType.ChunkCombinedNan,
        fill_type=contourpy.FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )
    gap = np.full((1, 2), np.nan)
    pieces = [generator.lines(level)[0][0] for level in levels]
    parts = []
    for piece in pieces:
        if piece is not None:
            parts += [piece, gap]
    points = np.concatenate(parts or [gap])
    return _place(points[:, 0], x), _place(points[:, 1], y)


def moving_level_lines(grids: Array, x: Range, y: Range, *levels: float) -> tuple[Each, Each]:
    """Trace the `level_lines` of each frame of a (frames, rows, columns) array."""
    xs, ys = zip(*(level_lines(grid, x, y, *levels) for grid in grids), strict=True)
    return Each(xs), Each(ys)


def outline(mask: Array, x: Range, y: Range) -> tuple[Array, Array]:
    """Trace closed loops round the true cells of a grid, for a filled or hatched Line."""
    dx = (x[1] - x[0]) / (mask.shape[1] - 1)
    dy = (y[1] - y[0]) / (mask.shape[0] - 1)
    wider = (x[0] - dx, x[1] + dx), (y[0] - dy, y[1] + dy)
    return level_lines(np.pad(mask, 1).astype(float), *wider, 0.5)


@lru_cache(maxsize=16)
def _cells(shape: tuple[int, int]) -> tuple[Array, Array]:
    x, y = np.meshgrid(np.linspace(0, 1, shape[1]), np.linspace(0, 1, shape[0]))
    return x, y


def _place(share: Array, ends: Range) -> Array:
    """Turn shares of a range into places in it.

    They are rounded to a power of two, about a 4,000th of the range, which deflates well.
    """
    grain = 2.0 ** np.floor(np.log2(abs(ends[1] - ends[0])) - 12)
    return np.asarray(np.round((ends[0] + share * (ends[1] - ends[0])) / grain) * grain)
