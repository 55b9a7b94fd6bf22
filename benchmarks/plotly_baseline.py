"""The baseline app: the same scene as Plotly frames, through `st.plotly_chart`.

It leaves out tables, text and per-element styles, which flatters it.
"""

import numpy as np
import streamlit as st
from plotly.subplots import make_subplots
from threadpoolctl import threadpool_limits

from benchmarks.views import main_slider
from mlviz.player.marks import Each, Field, Line, Points, Segments
from mlviz.scenes import experiment, links


def trace(mark, frame):
    def now(name):
        value = getattr(mark, name)
        return np.atleast_1d(value.frames[frame] if isinstance(value, Each) else value)

    if isinstance(mark, Field):
        z = now("grid").astype(np.float32)
        x, y = np.linspace(*mark.x, z.shape[1]), np.linspace(*mark.y, z.shape[0])
        return {"type": "heatmap", "x": x, "y": y, "z": z, "zsmooth": "fast", "showscale": False}
    x, y = np.broadcast_arrays(now("x"), now("y"))
    if isinstance(mark, Segments):
        x, y, x2, y2 = np.broadcast_arrays(x, y, now("x2"), now("y2"))
        x, y = np.c_[x, x2, x * np.nan].ravel(), np.c_[y, y2, y * np.nan].ravel()
    end = int(now("upto")[0]) + 1 if isinstance(mark, Line) and mark.upto else None
    mode = "markers" if isinstance(mark, Points) else "lines"
    x, y = (values[:end].astype(np.float32) for values in (x, y))
    return {"type": "scatter", "x": x, "y": y, "mode": mode}


def figure_of(scene):
    panels = [
        [m for m in p.marks if isinstance(m, Field | Line | Points | Segments)]
        for p in scene.panels
    ]
    panels = [marks for marks in panels if marks]
    figure = make_subplots(rows=1, cols=len(panels))
    placed = [(column, mark) for column, marks in enumerate(panels, 1) for mark in marks]
    figure.add_traces([trace(mark, -1) for _, mark in placed], rows=1, cols=[c for c, _ in placed])
    moving = {
        k: mark
        for k, (_, mark) in enumerate(placed)
        if any(isinstance(value, Each) for value in vars(mark).values())
    }
    figure.frames = [
        {"name": str(f), "traces": list(moving), "data": [trace(m, f) for m in moving.values()]}
        for f in range(len(scene.captions))
    ]
    return figure.update_layout(showlegend=False, height=540)


if __name__ == "__main__":
    threadpool_limits(1)
    st.set_page_config(layout="wide")
    topic, settings, _ = links.parse(st.query_params["link"])
    name = main_slider(topic, settings)
    stops = sorted({*settings.controls()[name].stops, getattr(settings, name)})
    value = st.sidebar.select_slider(name, stops, getattr(settings, name))
    scene = experiment.build(topic, topic.change(settings, {name: value}))
    st.plotly_chart(figure_of(scene).update_layout(meta=str(value)))
