"""Marks at one frame, as Plotly traces."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from html import escape
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.player.marks import CLASS_COLORS, Each, Mark
from mlviz.player.palette import faded, mixed

Trace = dict[str, Any]

TYPE_SIZE = 15
SYMBOLS = {"triangle": "triangle-up", "wedge": "triangle-down", "plus": "cross", "cross": "x"}
SYMBOLS_3D = {"triangle": "diamond", "wedge": "x", "plus": "cross", "cross": "x", "star": "diamond"}
TEXT_SIDES = {"left": "middle right", "center": "middle center", "right": "middle left"}


@dataclass(frozen=True)
class Sheet:
    """What a panel's marks are drawn on."""

    colors: dict[str, str]
    units: tuple[float, float]  # of x and y in a pixel; on a log axis, decades
    logs: tuple[bool, bool]
    solid: bool  # 3D


def inert(text: object) -> str:
    """Escape the tags, entities and dollars that Plotly would read as markup."""
    return escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def value_at(value: Any, frame: int) -> Any:
    """Return a value as it is at one frame."""
    return value.frames[frame] if isinstance(value, Each) else value


def mark_at(mark: Mark, frame: int) -> SimpleNamespace:
    """Return a mark's fields as they are at one frame."""
    values = {field.name: value_at(getattr(mark, field.name), frame) for field in fields(mark)}
    return SimpleNamespace(kind=type(mark).__name__, **values)


def traces_of(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    """Yield a trace for each group and style. The first of a labelled group is in the legend."""
    listed = {""}
    if mark.kind == "Points" and not np.size(mark.x) and isinstance(mark.label, str):
        blank = {"x": np.nan, "y": np.nan, "z": np.nan if sheet.solid else None}
        mark = SimpleNamespace(**vars(mark) | blank)  # it is there only for the legend
    for trace in _MAKERS[mark.kind](mark, sheet):
        name = trace.setdefault("name", "")
        yield trace | {"showlegend": name not in listed, "legendgroup": name}
        listed.add(name)


def _elements(mark: SimpleNamespace, *names: str) -> dict[str, NDArray[Any]]:
    """Return the named fields, and those that all marks have, with one value an element."""
    wanted = [*names, "group", "opacity", "hover", "value"]
    given = {name: getattr(mark, name) for name in wanted if getattr(mark, name) is not None}
    places = [given[name] for name in ("x", "y", "x2", "y2") if name in given]
    count = next((np.size(place) for place in places if np.ndim(place)), 1)
    return {name: np.resize(np.asarray(value), count) for name, value in given.items()}


def _alike(elements: dict[str, NDArray[Any]], *keys: NDArray[Any]) -> Iterator[dict[str, Any]]:
    """Split the elements by group and by any other keys."""
    _, kind = np.unique(np.column_stack([elements["group"], *keys]), axis=0, return_inverse=True)
    for k in np.unique(kind):
        yield {name: values[kind.ravel() == k] for name, values in elements.items()}


def _of_group(value: Any, part: dict[str, Any]) -> Any:
    if isinstance(value, str):
        return value
    group = int(part["group"][0])
    return value[group] if group < len(value) else ""


def _scatter(mark: SimpleNamespace, part: dict[str, Any], sheet: Sheet, mode: str) -> Trace:
    trace = {axis: part[axis].astype(float) for axis in "xyz" if axis in part}
    trace |= {"type": "scatter3d" if sheet.solid else "scatter", "mode": mode}
    trace["name"] = inert(_of_group(mark.label, part))
    if mark.hover is None:
        return trace | {"hoverinfo": "skip"}
    words = [inert(text) for text in part["hover"]]
    if mark.value is not None:
        values = zip(words, part["value"], strict=True)
        words = [f"{text or trace['name']} = {value:.5g}" for text, value in values]
    return trace | {"hovertext": words} if any(words) else trace


def _color(mark: SimpleNamespace, part: dict[str, Any], sheet: Sheet) -> str:
    return sheet.colors[_of_group(mark.color, part)]


def _one_or_each(values: NDArray[Any]) -> Any:
    return values[0].item() if (values == values[0]).all() else values


def _points(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    elements = _elements(mark, "x", "y", "z", "size", "hollow")
    unseen = ~(elements["size"] > 0)  # they would shrink the legend's sample, and answer to hover
    elements["x"] = np.where(unseen, np.nan, elements["x"])
    elements["size"] = np.where(unseen, elements["size"][~unseen].max(initial=9), elements["size"])
    for part in _alike(elements, elements["hollow"]):
        shape = _of_group(mark.shape, part)
        hollow = bool(part["hollow"][0])
        symbol = (SYMBOLS_3D if sheet.solid else SYMBOLS).get(shape, shape)
        size = part["size"]
        if sheet.solid:
            size = 0.6 * size
        elif "triangle" in symbol:
            size = 1.25 * size
        if hollow and not (sheet.solid and symbol in ("cross", "x")):
            symbol += "-open"
        opacity = np.fmin(np.fmax(part["opacity"], 0), 1)
        color = _color(mark, part, sheet)
        marker = {
            "symbol": symbol,
            "size": _one_or_each(size),
            "color": color,
            "opacity": float(opacity.max()) if sheet.solid else _one_or_each(opacity),
            "line": {
                "width": 1.8 if hollow else 0.8,
                "color": color if hollow else sheet.colors["paper"],
            },
        }
        yield _scatter(mark, part, sheet, "markers") | {"marker": marker}


def _line(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    end = None if mark.upto is None else int(mark.upto) + 1
    part = {name: values[:end] for name, values in _elements(mark, "x", "y", "z").items()}
    if not len(part["x"]):
        return
    color = _color(mark, part, sheet)
    opacity = float(part["opacity"][0])
    trace = _scatter(mark, part, sheet, "lines") | {"opacity": opacity}
    trace["line"] = {"color": color, "width": float(mark.width), "dash": mark.dash}
    if mark.dots or mark.upto is not None:
        sizes = np.full(len(part["x"]), mark.width + 4.0 if mark.dots else 0.0)
        if mark.upto is not None:
            sizes[-1] = min(12, 4.5 * mark.width)
        marker = {"size": sizes, "color": color, "opacity": 1, "line": {"width": 0}}
        trace |= {"mode": "lines+markers", "marker": marker}
    if mark.fill != "none" and not sheet.solid:
        trace |= {"fill": "toself", "fillcolor": faded(color, 0.18 if mark.fill == "tint" else 0)}
        if mark.fill == "hatch":
            trace["fillpattern"] = {"shape": "/", "fgcolor": color, "size": 9, "solidity": 0.08}
    yield trace


def _pieces(part: dict[str, Any], xs: list[str], ys: list[str]) -> dict[str, Any]:
    """Make each element a run of vertices, with a gap after it."""
    gap = np.full(len(part["x"]), np.nan)
    x = np.column_stack([part[name] for name in xs] + [gap]).ravel()
    y = np.column_stack([part[name] for name in ys] + [gap]).ravel()
    return {name: values.repeat(len(xs) + 1) for name, values in part.items()} | {"x": x, "y": y}


def _segments(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    elements = _elements(mark, "x", "y", "x2", "y2", "width")
    widths = np.nan_to_num(elements["width"])
    opacities = np.nan_to_num(elements["opacity"])
    for part in _alike(elements, np.round(4 * widths), np.round(20 * opacities)):
        width = float(part["width"][0])
        color = _color(mark, part, sheet)
        if not (width > 0 and part["opacity"][0] > 0):
            continue
        trace = _scatter(mark, _pieces(part, ["x", "x2"], ["y", "y2"]), sheet, "lines")
        trace["line"] = {"color": color, "width": width, "dash": mark.dash}
        if mark.arrow:
            sizes = np.tile([0, 3 * width + 6, 0], len(part["x"]))
            head = {"symbol": "arrow", "angleref": "previous", "size": sizes, "color": color}
            trace |= {
                "mode": "lines+markers",
                "marker": head | {"opacity": 1, "line": {"width": 0}},
            }
        yield trace | {"opacity": min(1.0, float(part["opacity"][0]))}


def _boxes(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    elements = _elements(mark, "x", "y", "x2", "y2")
    for part in _alike(elements, np.round(50 * np.nan_to_num(elements["opacity"]))):
        if not part["opacity"][0] > 0:
            continue
        color = faded(_color(mark, part, sheet), min(1, part["opacity"][0]))
        outline = _pieces(part, ["x", "x2", "x2", "x", "x"], ["y", "y", "y2", "y2", "y"])
        trace = _scatter(mark, outline, sheet, "lines")
        trace["line"] = {"color": color, "width": 2.5 if mark.hollow else 0}
        fill = {"fill": "toself", "fillcolor": color, "hoveron": "points"}
        yield trace if mark.hollow else trace | fill


def _text(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    elements = _elements(mark, "x", "y", "text")
    for k, (axis, offset) in enumerate([("x", mark.dx), ("y", mark.dy)]):
        shift = offset * TYPE_SIZE * sheet.units[k]
        elements[axis] = elements[axis] * 10**shift if sheet.logs[k] else elements[axis] + shift
    size = TYPE_SIZE * mark.size
    most = max(2, int(abs(mark.room / sheet.units[0]) / (0.5 * size))) if mark.room else None
    for part in _alike(elements, np.round(20 * np.nan_to_num(elements["opacity"]))):
        texts = [t if most is None or len(t) <= most else f"{t[: most - 1]}…" for t in part["text"]]
        color = faded(_color(mark, part, sheet), np.clip(np.nan_to_num(part["opacity"][0]), 0, 1))
        yield _scatter(mark, part, sheet, "text") | {
            "text": [inert(text) for text in texts],
            "textposition": TEXT_SIDES[mark.align],
            "textfont": {"color": color, "size": size, "weight": 650 if mark.bold else 400},
            "hoverinfo": "skip",
        }


def _ramp(mark: SimpleNamespace, sheet: Sheet) -> list[tuple[float, str, float]]:
    """List (place, colour, strength) along a field's scale."""
    if mark.scale == "heat":
        return [(0, sheet.colors[mark.color], 0), (1, sheet.colors[mark.color], 1)]
    classes = [sheet.colors[role] for role in CLASS_COLORS]
    if mark.scale == "signed":
        return [(0, classes[0], 1), (0.5, classes[0], 0), (0.5, classes[1], 0), (1, classes[1], 1)]
    bands: list[tuple[float, str, float]] = []
    for k, color in enumerate(classes):
        bands += [(k / len(classes), color, 1), ((k + 1) / len(classes), color, 1)]
    return bands


def _field(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    z = np.array(mark.grid, dtype=float)
    low, high = float(mark.low), float(mark.high)
    x, y = mark.x, mark.y
    regions = mark.scale == "regions"
    if regions:
        z = np.where(z < 0, np.nan, z % len(CLASS_COLORS))
        low, high = -0.5, len(CLASS_COLORS) - 0.5
    if mark.tile:
        x_unit, y_unit = sheet.units
        side = min(abs((x[1] - x[0]) / x_unit), abs((y[1] - y[0]) / y_unit))  # in pixels
        x = np.mean(x) + np.array([-0.5, 0.5]) * side * x_unit
        y = np.mean(y) + np.array([-0.5, 0.5]) * side * y_unit
        yield {
            "type": "scatter",
            "x": x[[0, 1, 1, 0, 0]],
            "y": y[[0, 0, 1, 1, 0]],
            "mode": "lines",
            "line": {"color": sheet.colors["muted"], "width": 2},
            "fill": "toself",
            "fillcolor": sheet.colors["paper"],
            "hoverinfo": "skip",
        }
    edges = mark.tile or not mark.smooth  # Plotly takes one more place than cells as their edges
    across, up = (np.geomspace if log else np.linspace for log in sheet.logs)
    trace = {
        "x": across(x[0], x[1], z.shape[1] + edges),
        "y": up(y[0], y[1], z.shape[0] + edges),
        "z": z,
        "zmin": low,
        "zmax": high,
        "colorscale": [(at, faded(c, s * mark.opacity)) for at, c, s in _ramp(mark, sheet)],
        "showscale": False,
        "name": inert(mark.label) if isinstance(mark.label, str) else "",
        "hoverinfo": "skip" if mark.hover is None else "x+y+z",
    }
    if edges or regions:
        yield trace | {
            "type": "heatmap",
            "zsmooth": "best" if mark.smooth and not regions else False,
        }
    else:
        contours = {"coloring": "heatmap", "showlines": False}
        yield trace | {"type": "contour", "contours": contours, "line": {"width": 0}}


def _surface(mark: SimpleNamespace, sheet: Sheet) -> Iterator[Trace]:
    z = np.array(mark.grid, dtype=float)
    paper = sheet.colors["paper"]
    yield {
        "type": "surface",
        "x": np.linspace(mark.x[0], mark.x[1], z.shape[1]),
        "y": np.linspace(mark.y[0], mark.y[1], z.shape[0]),
        "z": z,
        "cmin": float(mark.low),
        "cmax": float(mark.high),
        "colorscale": [(at, mixed(c, paper, 0.24 + 0.6 * s)) for at, c, s in _ramp(mark, sheet)],
        "opacity": min(0.85, float(mark.opacity)),  # a path on the surface shows through
        "showscale": False,
        "name": inert(mark.label),
    }


_MAKERS = {
    "Points": _points,
    "Line": _line,
    "Segments": _segments,
    "Boxes": _boxes,
    "Text": _text,
    "Field": _field,
    "Surface": _surface,
}
