"""Under the player: the frame in sight as a Plotly figure, and the run's whole history."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from mlviz.live.headings import headings
from mlviz.player import export, palette
from mlviz.player.marks import CLASS_COLORS
from mlviz.player.scene import Scene
from mlviz.player.traces import inert
from mlviz.words import say

PHONE = 620  # on a narrower screen the panels go under one another
BESIDE_FIGURE = 90  # pixels that the page's and the section's margins take
PANEL_HEIGHT = 340


def show(scene: Callable[[], Scene], step: float | None, screen_width: int) -> None:
    """Show two folded sections. `scene` is called, and Plotly loaded, only once one is opened."""
    frame = st.expander(say("This frame as a Plotly figure"), key="figure", on_change="rerun")
    history = st.expander(say("The history as a chart and table"), key="history", on_change="rerun")
    if not (frame.open or history.open):
        return
    built = scene()
    dark = st.context.theme.type == "dark"
    if frame.open:
        with frame:
            st.caption(
                say("The camera button downloads it as SVG. In Python it is `scene.figure()`.")
            )
            _chart(_figure(built, step, dark, screen_width), built, "frame")
    if history.open:
        with history:
            _history(built, palette.colors(dark))


def _figure(scene: Scene, step: float | None, dark: bool, screen_width: int) -> Any:
    import plotly.graph_objects as go

    from mlviz.player.figure import figure, frame_at, parts

    if screen_width >= PHONE:
        return figure(scene, step, dark=dark)
    count = len(scene.panels)
    one_column = "/".join(np.base_repr(index, 36).lower() for index in range(count))
    size = max(screen_width - BESIDE_FIGURE, 200), PANEL_HEIGHT * count
    return go.Figure(*parts(replace(scene, layout=one_column), frame_at(scene, step), dark, size))


def _chart(figure: Any, scene: Scene, name: str) -> None:
    saved = {"format": "svg", "filename": f"{scene.link.partition('?')[0]}-{name}"}
    config = {
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetViews"]],
        "toImageButtonOptions": saved,
    }
    st.plotly_chart(figure, theme=None, config=config, key=f"{name}-chart")


def _history(scene: Scene, colors: dict[str, str]) -> None:
    history = export.history_of(scene)
    columns = dict(zip(headings(history), history.values(), strict=True))
    first, *others = columns
    numeric = [name for name in others if columns[name].dtype.kind in "biuf"]
    chosen = st.multiselect(
        say("Columns"), others, numeric[:1] or others[:1], placeholder=say("Choose columns")
    )
    drawn = {name: columns[name] for name in chosen if name in numeric}
    if drawn:
        log = st.toggle(say("Logarithmic scale"), key="history-log")
        _chart(_lines(first, columns[first], drawn, log, colors), scene, "history")
    # The table has a CSV download of its own, so text is disarmed as in any other.
    table = {export.csv_cell(name): _disarmed(columns[name]) for name in [first, *chosen]}
    st.dataframe(table, hide_index=True)


def _disarmed(column: Any) -> Any:
    return column if column.dtype.kind in "biuf" else list(map(export.csv_cell, column.tolist()))


def _lines(name: str, x: Any, columns: dict[str, Any], log: bool, colors: dict[str, str]) -> Any:
    import plotly.graph_objects as go

    numeric = x.dtype.kind in "biuf"
    rising = numeric and bool((np.diff(x.astype(float)) > 0).all())
    places = x if numeric else [inert(text) for text in x]
    mode = "lines" if rising and len(x) > 30 else "lines+markers" if rising else "markers"
    lines = [
        go.Scatter(x=places, y=y.astype(float), name=inert(label), mode=mode)
        for label, y in columns.items()
    ]
    axis = {
        "gridcolor": colors["grid"],
        "zeroline": False,
        "exponentformat": "power",
        "automargin": True,
    }
    layout = {
        "template": "none",
        "colorway": [colors[role] for role in ("model", *CLASS_COLORS)],
        "paper_bgcolor": colors["paper"],
        "plot_bgcolor": colors["paper"],
        "font": {"color": colors["ink"], "size": 14},
        "margin": {"t": 30, "r": 10},
        "showlegend": True,
        "xaxis": axis | {"title": {"text": inert(name)}},
        "yaxis": axis | {"type": "log" if log else "linear"},
    }
    return go.Figure(lines, layout)
