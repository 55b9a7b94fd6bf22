"""The baseline app: the same scene as Plotly frames, through `st.plotly_chart`.

Frames hold only the traces that move, as float32 arrays, with the caption and a slider.
"""

import pickle
from collections import Counter

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from threadpoolctl import threadpool_limits

from benchmarks.views import main_slider
from mlviz.live import experiment, links
from mlviz.player.figure import parts


def narrowed(trace):
    return {
        key: value.astype(np.float32) if getattr(value, "dtype", "") == "f8" else value
        for key, value in trace.items()
    }


def slots(traces):
    """Traces by their mark and their place among its traces, whose number may vary by frame."""
    seen, placed = Counter(), {}
    for trace in traces:
        mark = tuple(map(int, trace.get("meta", "-1").split(".")))
        seen[mark] += 1
        placed[mark, seen[mark]] = narrowed(trace)
    return placed


def figure_of(scene):
    drawn = [parts(scene, frame) for frame in range(len(scene.captions))]
    placed = [slots(data) for data, _ in drawn]
    types = {slot: trace["type"] for each in placed for slot, trace in each.items()}
    hidden = {slot: {"type": types[slot], "visible": False} for slot in sorted(types)}
    frames = [list((hidden | each).values()) for each in placed]
    moving = [k for k in range(len(hidden)) if len({pickle.dumps(f[k]) for f in frames}) > 1]
    animated = [
        {
            "name": str(frame),
            "traces": moving,
            "data": [{"visible": True} | traces[k] for k in moving],
            "layout": {"annotations": drawn[frame][1]["annotations"]},
        }
        for frame, traces in enumerate(frames)
    ]
    steps = [
        {"label": label, "method": "animate", "args": [[str(frame)]]}
        for frame, label in enumerate(scene.timeline.labels)
    ]
    return go.Figure(frames[-1], drawn[-1][1] | {"sliders": [{"steps": steps}]}, animated)


if __name__ == "__main__":
    threadpool_limits(1)
    st.set_page_config(layout="wide")
    topic, settings, _ = links.parse(st.query_params["link"])
    name = main_slider(topic, settings)
    stops = sorted({*settings.controls()[name].stops, getattr(settings, name)})
    value = st.sidebar.select_slider(name, stops, getattr(settings, name))
    scene = experiment.build(topic, topic.change(settings, {name: value}))
    st.plotly_chart(figure_of(scene).update_layout(meta=str(value)))
