"""One frame of a Scene as a Plotly figure, laid out as the player lays it out."""

from __future__ import annotations

import math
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
        width, height = self.whole
        x = np.array([self.x, self.x + self.w]) / width
        y = 1 - np.array([self.y + self.h, self.y]) / height
        return {"x": x.clip(0, 1).tolist(), "y": y.clip(0, 1).tolist()}


def figure(scene: Storyboard, step: float | None = None, *, dark: bool = False) -> go.Figure:
    """The frame nearest to `step`, which is in the timeline's units, as in a link."""
    with speaking(scene.language):
        return go.Figure(*parts(scene, frame_at(scene, step), dark))


def parts(
    scene: Storyboard, frame: int, dark: bool = False, size: Size = ON_SCREEN
) -> tuple[list[Trace], dict[str, Any]]:
    """The figure's data and layout, as plain values."""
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
    """With no step: the frame that the link names, or else the one on which playing rests."""
    timeline = scene.timeline
    step = scene.opens_at if step is None else step
    if step is None:
        return len(timeline.values) - 1 if timeline.rest is None else timeline.rest
    if not isinstance(step, Real) or not math.isfinite(step):
        raise InputError(say("step cannot be “{step}”: it must be a number.", step=str(step)[:60]))
    values = np.asarray(timeline.values, dtype=float)
    return int(np.abs(values - np.clip(float(step), values[0], values[-1])).argmin())


def _cell(layout: str, index: int, size: Size) -> Box:
    rows = layout.split("/")
    name = np.base_repr(index, 36).lower()
    mine = [row for row in rows if name in row]
    column_width = size[0] / len(mine[0])
    row_height = size[1] / len(rows)
    return Box(
        x=mine[0].index(name) * column_width,
        y=rows.index(mine[0]) * row_height,
        w=mine[0].count(name) * column_width,
        h=len(mine) * row_height,
        whole=size,
    )


def _add_panel(
    layout: dict[str, Any], panel: Panel, cell: Box, index: int, frame: int, colors: dict[str, str]
) -> list[Trace]:
    """Puts the panel's headings and axes in `layout`, and returns its traces."""
    n = str(index + 1) if index else ""  # Plotly counts x, x2, x3…
    every = [mark_at(mark, frame) for mark in panel.marks]
    marks = [mark for mark in every if mark.shown]
    room, legends = _add_headings(layout, panel, cell, n, frame, colors)
    data = [
        _table(mark, room, colors) for mark in marks if mark.kind == "Table" and len(mark.cells)
    ]
    layout["annotations"] += [_notes(mark, room) for mark in marks if mark.kind == "Notes"]
    plot = _plot_in(room, panel)
    units = (_span(panel.x) / plot.w, _span(panel.y) / plot.h)
    sheet = Sheet(colors, units, (panel.x.log, panel.y.log), solid=panel.z is not None)
    traces = [
        trace | {"legend": legends.get(trace["name"]), "meta": f"{index}.{k}"}
        for k, mark in enumerate(every)
        if mark.shown and mark.kind not in ("Table", "Notes")
        for trace in traces_of(mark, sheet)
    ]
    if panel.z:
        layout[f"scene{n}"] = _space(panel, panel.z, plot, colors)
        return data + [trace | {"scene": f"scene{n}"} for trace in traces]
    if not (traces or panel.axes):
        return data
    for k, other, axis in (("x", "y", panel.x), ("y", "x", panel.y)):
        layout[f"{k}axis{n}"] = _axis(axis, colors) | {
            "domain": plot.domain[k],
            "anchor": f"{other}{n}",
            "visible": panel.axes,
            "constrain": "domain",
            "title": {"text": inert(axis.label), "standoff": 4},
        }
    if panel.equal:
        layout[f"yaxis{n}"]["scaleanchor"] = f"x{n}"
    return data + [trace | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for trace in _in_order(traces)]


def _add_headings(
    layout: dict[str, Any], panel: Panel, cell: Box, n: str, frame: int, colors: dict[str, str]
) -> tuple[Box, dict[str, str]]:
    """The title, the note and the legend. Returns the room under them, and each label's legend."""
    title = _wrapped(value_at(panel.title, frame), 0.9 * cell.w)
    note = _wrapped(panel.note, cell.w)
    y = cell.y + LINE * len(title)
    if title:
        layout["annotations"].append(_words(title, cell, size=TYPE_SIZE, weight=650))
    if note:
        layout["annotations"].append(_words(note, replace(cell, y=y), color=colors["muted"]))
    y += LINE * len(note)
    legends, row, x = {}, -1, math.inf
    for label in dict.fromkeys(t for mark in panel.marks for t in np.atleast_1d(mark.label) if t):
        width = SWATCH + _width(label)
        # Plotly wraps a legend only at the figure's edge, so each row is a legend of its own.
        if x + width > cell.w:
            row, x = row + 1, 0
        name = legends[inert(label)] = f"legend{100 * row + int(n or 1)}" if row else f"legend{n}"
        x += width
        layout[name] = {
            **replace(cell, y=y + row * LEGEND_LINE).corner,
            "orientation": "h",
            "bgcolor": "rgba(0,0,0,0)",
            "traceorder": "normal",
        }
    y += LEGEND_LINE * (row + 1) + 6
    return replace(cell, y=y, w=cell.w - 12, h=max(20, cell.y + cell.h - y - 4)), legends


def _plot_in(room: Box, panel: Panel) -> Box:
    if panel.z:
        return room
    if panel.axes:
        named = max((_width(text) for _, text in panel.y.ticks or ()), default=0)
        left = min(room.w / 2, max(44, named + 10) + 22 * bool(panel.y.label))
        bottom = 26 + 20 * bool(panel.x.label)
        room = replace(room, x=room.x + left, w=room.w - left, h=max(20, room.h - bottom))
    if not panel.equal:
        return room
    aspect = abs(_span(panel.x) / _span(panel.y))
    w = min(room.w, room.h * aspect)
    return replace(room, x=room.x + (not panel.axes) * (room.w - w) / 2, w=w, h=w / aspect)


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
    """Plotly puts every field under every scatter, unless `zorder` says otherwise."""
    ranks = [("heatmap", "contour", "scatter").index(trace["type"]) for trace in traces]
    layers = np.cumsum(np.diff(ranks, prepend=0) < 0)
    return [trace | {"zorder": int(layer)} for trace, layer in zip(traces, layers, strict=True)]


def _table(mark: SimpleNamespace, room: Box, colors: dict[str, str]) -> Trace:
    count = len(mark.cells[0])
    cells = [[*row, *[""] * count][:count] for row in mark.cells]
    widths = [max(_width(row[c]) for row in cells) + 20 for c in range(count)]
    height = min(28.0, room.h / len(cells))
    size = max(6, min(TYPE_SIZE - 1, height / 1.5, TYPE_SIZE * room.w / sum(widths) - 1))
    stress = palette.mixed(
        colors["model" if mark.color == "ink" else mark.color], colors["paper"], 0.2
    )
    lit = {(int(r), int(c)) for r, c in mark.lit}

    def block(rows: range) -> dict[str, Any]:
        fills = [
            [stress if {(r, c), (r, -1)} & lit else colors["paper"] for r in rows]
            for c in range(count)
        ]
        return {
            # Plotly breaks a cell at plain spaces, and its row then no longer fits.
            "values": [
                [inert(cells[r][c].replace(" ", "\u00a0")) for r in rows] for c in range(count)
            ],
            "align": ["left", "right"],
            "height": height * bool(rows),
            "fill": {"color": fills if rows else colors["paper"]},
            "line": {"color": colors["grid"], "width": bool(rows) * 1},
            "font": {"size": size},
        }

    header, body = block(range(mark.header)), block(range(mark.header, len(cells)))
    header["font"]["weight"] = 650
    return {
        "type": "table",
        "domain": room.domain,
        "columnwidth": widths,
        "header": header,
        "cells": body,
    }


def _notes(mark: SimpleNamespace, room: Box) -> dict[str, Any]:
    for size in range(round(TYPE_SIZE * mark.size), 8, -1):
        paragraphs = [_wrapped(line, room.w * TYPE_SIZE / size) or [""] for line in mark.lines]
        if 1.3 * size * sum(map(len, paragraphs)) <= room.h:
            break
    lines = [
        f"<b>{line}</b>" if k == mark.lit else line
        for k, paragraph in enumerate(paragraphs)
        for line in paragraph
    ]
    return _words(lines, room, size=size)


def _words(lines: list[str], box: Box, **font: Any) -> dict[str, Any]:
    """An annotation with its top left corner at that of a box."""
    style = {"xref": "paper", "yref": "paper", "showarrow": False, "align": "left", "font": font}
    return box.corner | style | {"text": "<br>".join(lines)}


def _width(text: str) -> float:
    return LETTER * sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _wrapped(text: str, room: float) -> list[str]:
    """Inert lines, broken at a space or after a wide letter."""
    lines, start, gap, used = [], 0, 0, 0.0
    for k, letter in enumerate(text):
        used += _width(letter)
        if used > room and gap > start:
            lines.append(text[start:gap].rstrip())
            start, used = gap, _width(text[gap : k + 1])
        if letter == " " or _width(letter) > LETTER:
            gap = k + 1
    return [inert(line) for line in [*lines, text[start:]] if line]
