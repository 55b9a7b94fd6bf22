"""One frame of a Scene as a Plotly figure, laid out as the player lays it out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from types import SimpleNamespace
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import plotly.graph_objects as go

from mlviz.errors import InputError
from mlviz.player import palette
from mlviz.player.storyboard import Axis, Panel, Storyboard
from mlviz.player.traces import TYPE_SIZE, Sheet, Trace, inert, mark_at, traces_of, value_at
from mlviz.words import say, speaking

Size = tuple[int, int]  # of the panels, in pixels; the caption goes under them

ON_SCREEN: Size = (1100, 600)
MARGIN = 10
LINE = 20  # the height of a line of text
LEGEND_LINE = 24
SWATCH = 46  # the width of a legend's sample, with the gaps around it
LETTER = 0.5 * TYPE_SIZE  # the width of an average letter


@dataclass(frozen=True)
class Box:
    """Pixels from the top left of the panels, which together have the size `whole`."""

    x: float
    y: float
    w: float
    h: float
    whole: Size

    @property
    def corner(self) -> dict[str, Any]:
        """Its top left corner, as Plotly places a legend or an annotation."""
        width, height = self.whole
        return {"x": self.x / width, "y": 1 - self.y / height, "xanchor": "left", "yanchor": "top"}

    @property
    def domain(self) -> dict[str, list[float]]:
        """The place as Plotly takes it, in shares of the figure from its lower left corner."""
        width, height = self.whole
        x = np.array([self.x, self.x + self.w]) / width
        y = 1 - np.array([self.y + self.h, self.y]) / height
        return {"x": x.clip(0, 1).tolist(), "y": y.clip(0, 1).tolist()}


def figure(scene: Storyboard, step: float | None = None, *, dark: bool = False) -> go.Figure:
    """Return the frame nearest to `step`, which is in the timeline's units, as in a link."""
    with speaking(scene.language):
        return go.Figure(*parts(scene, frame_at(scene, step), dark))


def parts(
    scene: Storyboard, frame: int, dark: bool = False, size: Size = ON_SCREEN
) -> tuple[list[Trace], dict[str, Any]]:
    """Return the figure's data and layout, as plain values."""
    colors = palette.colors(dark)
    width, height = size
    caption = _wrapped(scene.captions[frame], width)
    below = 2 * MARGIN + LINE * len(caption)
    layout: dict[str, Any] = {
        "template": "none",
        "width": width + 2 * MARGIN,
        "height": height + MARGIN + below,
        "margin": {"l": MARGIN, "r": MARGIN, "t": MARGIN, "b": below, "autoexpand": False},
        "paper_bgcolor": colors["paper"],
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "Arial, sans-serif", "size": TYPE_SIZE - 1, "color": colors["ink"]},
        "showlegend": True,
        "hovermode": "closest",
        "annotations": [_words(caption, Box(0, height + 4, width, below, size), size=TYPE_SIZE)],
    }
    data: list[Trace] = []
    for index, panel in enumerate(scene.panels):
        cell = _cell(scene.layout, index, size)
        data += _add_panel(layout, panel, cell, index, frame, colors)
    return data, layout


def frame_at(scene: Storyboard, step: float | None) -> int:
    """Return the frame nearest to a step: by default the link's, or else the resting frame."""
    timeline = scene.timeline
    step = scene.opens_at if step is None else step
    if step is None:
        return len(timeline.values) - 1 if timeline.rest is None else timeline.rest
    if not isinstance(step, Real) or not math.isfinite(step):
        raise InputError(say("step cannot be “{step}”: it must be a number.", step=str(step)[:60]))
    values = np.asarray(timeline.values, dtype=float)
    return int(np.abs(values - np.clip(float(step), values[0], values[-1])).argmin())


def _cell(layout: str, index: int, size: Size) -> Box:
    """Return the place of a panel in a layout such as "001/002"."""
    rows = layout.split("/")
    name = np.base_repr(index, 36).lower()
    own_rows = [row for row in rows if name in row]
    column_width = size[0] / len(own_rows[0])
    row_height = size[1] / len(rows)
    return Box(
        x=own_rows[0].index(name) * column_width,
        y=rows.index(own_rows[0]) * row_height,
        w=own_rows[0].count(name) * column_width,
        h=len(own_rows) * row_height,
        whole=size,
    )


def _add_panel(
    layout: dict[str, Any], panel: Panel, cell: Box, index: int, frame: int, colors: dict[str, str]
) -> list[Trace]:
    """Put the panel's headings and axes in `layout`, and return its traces."""
    n = str(index + 1) if index else ""  # Plotly counts x, x2, x3…
    marks = [mark_at(mark, frame) for mark in panel.marks]
    room, legends = _add_headings(layout, panel, cell, n, frame, colors)
    plot = _plot_in(room, panel)
    units = (_span(panel.x) / plot.w, _span(panel.y) / plot.h)
    sheet = Sheet(colors, units, (panel.x.log, panel.y.log), solid=panel.z is not None)
    tables = []
    traces = []
    for k, mark in enumerate(marks):
        if not mark.shown:
            continue
        if mark.kind == "Notes":
            layout["annotations"].append(_notes(mark, room))
        elif mark.kind != "Table":
            for trace in traces_of(mark, sheet):
                traces.append(
                    trace | {"legend": legends.get(trace["name"]), "meta": f"{index}.{k}"}
                )
        elif len(mark.cells):
            tables.append(_table(mark, room, colors))
    if panel.z:
        layout[f"scene{n}"] = _space(panel, panel.z, plot, colors)
        return tables + [trace | {"scene": f"scene{n}"} for trace in traces]
    if not (traces or panel.axes):
        return tables
    for name, other, axis in (("x", "y", panel.x), ("y", "x", panel.y)):
        layout[f"{name}axis{n}"] = _axis(axis, colors) | {
            "domain": plot.domain[name],
            "anchor": f"{other}{n}",
            "visible": panel.axes,
            "constrain": "domain",
            "title": {"text": inert(axis.label), "standoff": 4},
        }
    if panel.equal:
        layout[f"yaxis{n}"]["scaleanchor"] = f"x{n}"
    return tables + [trace | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for trace in _in_order(traces)]


def _add_headings(
    layout: dict[str, Any], panel: Panel, cell: Box, n: str, frame: int, colors: dict[str, str]
) -> tuple[Box, dict[str, str]]:
    """Add the title, note and legend. Return the room under them, and each label's legend."""
    title = _wrapped(value_at(panel.title, frame), 0.9 * cell.w)
    note = _wrapped(panel.note, cell.w)
    y = cell.y + LINE * len(title)
    if title:
        layout["annotations"].append(_words(title, cell, size=TYPE_SIZE, weight=650))
    if note:
        layout["annotations"].append(_words(note, replace(cell, y=y), color=colors["muted"]))
    y += LINE * len(note)
    legends = {}
    row = -1
    x = math.inf
    for label in _labels_of(panel):
        width = SWATCH + _width(label)
        # Plotly wraps a legend only at the figure's edge, so each row is a legend of its own.
        if x + width > cell.w:
            row += 1
            x = 0
        name = f"legend{100 * row + int(n or 1)}" if row else f"legend{n}"
        legends[inert(label)] = name
        x += width
        layout[name] = {
            **replace(cell, y=y + row * LEGEND_LINE).corner,
            "orientation": "h",
            "bgcolor": "rgba(0,0,0,0)",
            "traceorder": "normal",
        }
    y += LEGEND_LINE * (row + 1) + 6
    return replace(cell, y=y, w=cell.w - 12, h=max(20, cell.y + cell.h - y - 4)), legends


def _labels_of(panel: Panel) -> list[str]:
    """List the entries of a panel's legend, each once."""
    labels: list[str] = []
    for mark in panel.marks:
        labels += [mark.label] if isinstance(mark.label, str) else mark.label
    return [label for label in dict.fromkeys(labels) if label]


def _plot_in(room: Box, panel: Panel) -> Box:
    """Return what the ticks and the names of the axes leave of a panel's room."""
    if panel.z:
        return room
    if panel.axes:
        widest_tick = max((_width(text) for _, text in panel.y.ticks or ()), default=0)
        left = max(44, widest_tick + 10)
        if panel.y.label:
            left += 22
        left = min(left, room.w / 2)
        bottom = 46 if panel.x.label else 26
        room = replace(room, x=room.x + left, w=room.w - left, h=max(20, room.h - bottom))
    if not panel.equal:
        return room
    aspect = abs(_span(panel.x) / _span(panel.y))
    w = min(room.w, room.h * aspect)
    indent = 0 if panel.axes else (room.w - w) / 2  # a diagram is centred
    return replace(room, x=room.x + indent, w=w, h=w / aspect)


def _ends(axis: Axis) -> list[float]:
    return [math.log10(end) if axis.log else float(end) for end in axis.range]


def _span(axis: Axis) -> float:
    low, high = _ends(axis)
    return high - low


def _axis(axis: Axis, colors: dict[str, str]) -> dict[str, Any]:
    style: dict[str, Any] = {
        "type": "log" if axis.log else "linear",
        "range": _ends(axis),
        "exponentformat": "power",
        "tickfont": {"color": colors["muted"]},
        "tickangle": 0,
        "gridcolor": colors["grid"],
        "linecolor": colors["faint"],
        "showline": True,
        "zeroline": False,
    }
    if axis.ticks is not None:
        style["tickvals"] = [float(place) for place, _ in axis.ticks]
        style["ticktext"] = [inert(text) for _, text in axis.ticks]
    elif axis.log and abs(_span(axis)) > 1.5:
        style["dtick"] = math.ceil(abs(_span(axis)) / 4)
    return style


def _space(panel: Panel, z: Axis, plot: Box, colors: dict[str, str]) -> dict[str, Any]:
    """Return the axes and the camera of a 3D panel."""
    turn, tilt = np.radians(panel.camera)
    eye = 2.1 * np.array([-np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
    axes = {
        f"{k}axis": _axis(axis, colors) | {"title": {"text": inert(axis.label)}}
        for k, axis in zip("xyz", (panel.x, panel.y, z), strict=True)
    }
    return axes | {
        "domain": plot.domain,
        "aspectratio": {"x": 1, "y": 1, "z": 0.72},
        "camera": {"eye": dict(zip("xyz", eye.tolist(), strict=True)), "center": {"z": -0.15}},
    }


def _in_order(traces: list[Trace]) -> list[Trace]:
    """Keep the order of drawing. Without `zorder`, Plotly puts every field under every scatter."""
    ranks = [("heatmap", "contour", "scatter").index(trace["type"]) for trace in traces]
    layers = np.cumsum(np.diff(ranks, prepend=0) < 0)
    return [trace | {"zorder": int(layer)} for trace, layer in zip(traces, layers, strict=True)]


def _table(mark: SimpleNamespace, room: Box, colors: dict[str, str]) -> Trace:
    count = len(mark.cells[0])
    cells = [_padded(row, count) for row in mark.cells]
    widths = [max(_width(row[c]) for row in cells) + 20 for c in range(count)]
    height = min(28.0, room.h / len(cells))
    size = max(6, min(TYPE_SIZE - 1, height / 1.5, TYPE_SIZE * room.w / sum(widths) - 1))
    stress = palette.mixed(
        colors["model" if mark.color == "ink" else mark.color], colors["paper"], 0.2
    )
    lit = {(int(r), int(c)) for r, c in mark.lit}

    def block(rows: range) -> dict[str, Any]:
        values = []
        fills = []
        for c in range(count):
            # Plotly breaks a cell at plain spaces, and its row then no longer fits.
            values.append([inert(cells[r][c].replace(" ", "\u00a0")) for r in rows])
            fills.append([stress if {(r, c), (r, -1)} & lit else colors["paper"] for r in rows])
        return {
            "values": values,
            "align": ["left", "right"],
            "height": height if rows else 0,
            "fill": {"color": fills if rows else colors["paper"]},
            "line": {"color": colors["grid"], "width": 1 if rows else 0},
            "font": {"size": size},
        }

    header_rows = 1 if mark.header else 0
    header = block(range(header_rows))
    body = block(range(header_rows, len(cells)))
    header["font"]["weight"] = 650
    return {
        "type": "table",
        "domain": room.domain,
        "columnwidth": widths,
        "header": header,
        "cells": body,
    }


def _padded(row: Sequence[str], count: int) -> list[str]:
    return [row[c] if c < len(row) else "" for c in range(count)]


def _notes(mark: SimpleNamespace, room: Box) -> dict[str, Any]:
    """Return paragraphs as an annotation, in the largest type that fits."""
    for size in range(round(TYPE_SIZE * mark.size), 8, -1):
        paragraphs = [_wrapped(line, room.w * TYPE_SIZE / size) or [""] for line in mark.lines]
        if 1.3 * size * sum(map(len, paragraphs)) <= room.h:
            break
    lines = []
    for k, paragraph in enumerate(paragraphs):
        lines += [f"<b>{line}</b>" for line in paragraph] if k == mark.lit else paragraph
    return _words(lines, room, size=size)


def _words(lines: list[str], box: Box, **font: Any) -> dict[str, Any]:
    """Return an annotation with its top left corner at that of a box."""
    style = {"xref": "paper", "yref": "paper", "showarrow": False, "align": "left", "font": font}
    return box.corner | style | {"text": "<br>".join(lines)}


def _width(text: str) -> float:
    return LETTER * sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _wrapped(text: str, room: float) -> list[str]:
    """Break text into inert lines, at a space or after a wide letter."""
    lines = []
    start = 0  # of the line
    gap = 0  # the last place where it may break
    used = 0.0
    for k, letter in enumerate(text):
        used += _width(letter)
        if used > room and gap > start:
            lines.append(text[start:gap].rstrip())
            start = gap
            used = _width(text[gap : k + 1])
        if letter == " " or _width(letter) > LETTER:
            gap = k + 1
    return [inert(line) for line in [*lines, text[start:]] if line]
