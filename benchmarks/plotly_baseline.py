"""The baseline app: the same scene as Plotly frames, through `st.plotly_chart`.

Frames hold only the traces that move, as float32 arrays, with the caption and a slider. It draws
3D panels flat and leaves out surfaces and bars, which flatters it.
"""

import numpy as np
import streamlit as st
from plotly.subplots import make_subplots
from threadpoolctl import threadpool_limits

from benchmarks.views import main_slider
from mlviz.live import experiment, links
from mlviz.player.marks import Each, Field, Line, Notes, Points, Segments, Table, Text

DRAWN = Field | Line | Points | Segments | Text | Table | Notes


def trace(mark, frame):
    def now(name):
        value = getattr(mark, name)
        return np.atleast_1d(value.frames[frame] if isinstance(value, Each) else value)

    if isinstance(mark, Field):
        z = now("grid").astype(np.float32)
        x, y = np.linspace(*mark.x, z.shape[1]), np.linspace(*mark.y, z.shape[0])
        return {"type": "heatmap", "x": x, "y": y, "z": z, "zsmooth": "fast", "showscale": False}
    if isinstance(mark, Table | Notes):
        rows = now("cells") if isinstance(mark, Table) else now("lines")[:, None]
        text = "<br>".join(map("  ".join, rows))
        return {"type": "scatter", "x": [0], "y": [0], "mode": "text", "text": text}
    x, y = np.broadcast_arrays(now("x"), now("y"))
    if isinstance(mark, Segments):
        x, y, x2, y2 = np.broadcast_arrays(x, y, now("x2"), now("y2"))
        x, y = np.c_[x, x2, x * np.nan].ravel(), np.c_[y, y2, y * np.nan].ravel()
    end = int(now("upto")[0]) + 1 if isinstance(mark, Line) and mark.upto else None
    x, y = (values[:end].astype(np.float32) for values in (x, y))
    if isinstance(mark, Text):
        style = {"mode": "text", "text": now("text").tolist()}
    elif isinstance(mark, Points):
        each = {"color": now("group"), "symbol": now("group"), "size": now("size")}
        marker = {key: np.broadcast_to(value, x.shape).astype(int) for key, value in each.items()}
        style = {"mode": "markers", "marker": marker}
    else:
        style = {"mode": "lines", "line": {"dash": mark.dash}}
    return {"type": "scatter", "x": x, "y": y, "visible": bool(now("shown")[0]), **style}


def figure_of(scene):
    figure = make_subplots(rows=1, cols=len(scene.panels))
    placed = [
        (column, mark)
        for column, panel in enumerate(scene.panels, 1)
        for mark in panel.marks
        if isinstance(mark, DRAWN)
    ]
    figure.add_traces([trace(mark, -1) for _, mark in placed], rows=1, cols=[c for c, _ in placed])
    moving = {
        k: mark
        for k, (_, mark) in enumerate(placed)
        if any(isinstance(value, Each) for value in vars(mark).values())
    }
    figure.frames = [
        {
            "name": str(frame),
            "traces": list(moving),
            "data": [trace(mark, frame) for mark in moving.values()],
            "layout": {"title": {"text": caption}},
        }
        for frame, caption in enumerate(scene.captions)
    ]
    steps = [
        {"label": label, "method": "animate", "args": [[str(frame)]]}
        for frame, label in enumerate(scene.timeline.labels)
    ]
    return figure.update_layout(showlegend=False, height=540, sliders=[{"steps": steps}])


if __name__ == "__main__":
    threadpool_limits(1)
    st.set_page_config(layout="wide")
    topic, settings, _ = links.parse(st.query_params["link"])
    name = main_slider(topic, settings)
    stops = sorted({*settings.controls()[name].stops, getattr(settings, name)})
    value = st.sidebar.select_slider(name, stops, getattr(settings, name))
    scene = experiment.build(topic, topic.change(settings, {name: value}))
    st.plotly_chart(figure_of(scene).update_layout(meta=str(value)))
