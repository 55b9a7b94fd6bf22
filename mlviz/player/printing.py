"""One frame of a Scene as a PDF, SVG or PNG file for a handout, drawn by Kaleido."""

from __future__ import annotations

import io
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
from PIL import Image

from mlviz.errors import InputError
from mlviz.player.figure import Size, frame_at, parts
from mlviz.player.panel_numbers import panel_index
from mlviz.player.storyboard import Panel, Storyboard
from mlviz.words import say

# Type is 14 pixels high, which is 7.5 points when a whole scene is 17 cm wide.
WHOLE_SCENE: Size = (900, 560)
ONE_PANEL: Size = (540, 400)
PNG_SCALE = 3.125  # from a screen's 96 dots an inch to 300


def printed(scene: Storyboard, kind: str, panel: int | str | None, step: float | None) -> bytes:
    """Return a "pdf", "svg" or "png" file of a frame. `panel` counts from 1."""
    frame = frame_at(scene, step)
    size = WHOLE_SCENE
    if panel is not None:
        scene = _one_panel(scene, panel)
        size = _size_for(scene.panels[0])
    figure = go.Figure(*parts(scene, frame, size=size))
    if kind != "png":
        return _drawn(figure, {"format": kind})
    picture = Image.open(io.BytesIO(_drawn(figure, {"format": kind, "scale": PNG_SCALE})))
    file = io.BytesIO()
    picture.convert("RGB").save(file, "PNG", dpi=(300, 300))
    return file.getvalue()


def _one_panel(scene: Storyboard, panel: int | str) -> Storyboard:
    """Keep one panel. The caption may speak of the others, so it only names a user's target."""
    index = panel_index(panel, len(scene.panels))
    caption = scene.target_note if index > 0 else ""  # the first panel's own note names it
    captions = [caption] * len(scene.captions)
    return replace(scene, panels=[scene.panels[index]], layout="0", captions=captions)


def _size_for(panel: Panel) -> Size:
    """Leave no wide margin beside a panel whose two axes have one scale."""
    width, height = ONE_PANEL
    if not panel.equal or panel.z:
        return ONE_PANEL
    left, right = panel.x.range
    bottom, top = panel.y.range
    plot_height = (width - 80) * abs((top - bottom) / (right - left))
    return width, round(min(plot_height + 125, 1.6 * height))


def _drawn(figure: go.Figure, options: dict[str, Any]) -> bytes:
    try:
        import kaleido
        from kaleido.errors import ChromeNotFoundError
    except ImportError:
        message = say(
            'A figure for print needs Kaleido. Install it with: pip install "kaleido>=1.5"'
        )
        raise InputError(message) from None
    size = {"width": figure.layout.width, "height": figure.layout.height}
    try:
        # Kaleido would fetch MathJax from the web, and no figure needs it.
        return bytes(kaleido.calc_fig_sync(figure, options | size, kopts={"mathjax": False}))
    except ChromeNotFoundError:
        message = say(
            "A figure for print needs Chrome or Chromium. Install one, or run: kaleido_get_chrome"
        )
        raise InputError(message) from None
