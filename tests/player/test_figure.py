import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

import mlviz
from mlviz.errors import InputError
from mlviz.player import palette
from mlviz.player.figure import parts
from mlviz.player.marks import Boxes, Color, Each, Field, Line, Notes, Points, Table, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes import TITLES, topic_named

VIEWS = [f"{page}?view={view}" for page in TITLES for view in topic_named(page).views]


def scene_of(*panels, frames=(0,)):
    layout, words = "".join(map(str, range(len(panels)))), [""] * len(frames)
    return Scene(panels, layout, Timeline("step", frames, words), words)


@pytest.mark.parametrize("link", VIEWS)
def test_every_view_is_a_figure(link):
    scene = mlviz.run(link)
    figure = scene.figure()
    assert isinstance(figure, go.Figure) and figure.data and json.loads(figure.to_json())
    solid = sum(panel.z is not None for panel in scene.panels)
    assert len({trace.scene for trace in figure.data if "scene" in trace}) == solid
    for frame in (0, len(scene.captions) // 2):
        assert parts(scene, frame)[0]


def test_a_step_gives_that_frames_numbers():
    path = Line([0, 1, 2], [5, 6, 7], upto=Each([0, 1, 2]))
    grids = np.arange(18.0).reshape(3, 2, 3)
    field = Field(Each(grids), (0, 4), (1, 2), high=17)
    scene = scene_of(Panel("", [field, path]), frames=(0, 10, 40))
    for step, frame in [(0, 0), (10, 1), (12, 1), (None, 2), (1e300, 2), (-3, 0)]:
        contour, line = scene.figure(step).data
        assert contour.type == "contour" and (contour.z == grids[frame]).all()
        assert list(contour.x) == [0, 2, 4] and list(line.y) == [5, 6, 7][: frame + 1]
    assert len(replace(scene, opens_at=10).figure().data[1].x) == 2


@pytest.mark.parametrize("step", ["ten", float("nan"), [1]])
def test_a_step_must_be_a_number(step):
    with pytest.raises(InputError, match="step"):
        scene_of(Panel("", [])).figure(step)


def test_classes_are_traces_in_the_players_colours():
    style = {"color": ("class0", "class1"), "shape": ("circle", "triangle"), "label": ("a", "b")}
    points = Points([1, 2, 3], [4, 5, 6], group=[1, 0, 1], **style)
    a, b = scene_of(Panel("", [points])).figure().data
    assert (a.name, list(a.x), a.marker.color) == ("a", [2], "#0072b2")
    assert (b.name, list(b.y), b.marker.symbol) == ("b", [4, 6], "triangle-up")
    assert set(Color.__args__) <= set(palette.colors()) == set(palette.colors(dark=True))


def test_axes_keep_their_scale_and_marks_their_order():
    marks = [Boxes(0, 0, 1, 1), Field(np.eye(2), (0, 1), (0, 1), smooth=False)]
    log = Panel("", [], y=Axis("J", (0.01, 1000), log=True))
    figure = scene_of(Panel("", marks, equal=True), log).figure()
    assert figure.layout.yaxis.scaleanchor == "x"
    assert (figure.layout.yaxis2.type, figure.layout.yaxis2.range) == ("log", (-2, 3))
    assert figure.layout.xaxis.domain[1] < figure.layout.xaxis2.domain[0]
    box, cells = figure.data
    assert box.zorder < cells.zorder and list(cells.x) == [0, 0.5, 1]


def test_text_is_never_markup():
    text = "<i>$x$%{y}"
    axis = Axis(text, ticks=[(0.5, text)])
    marks = [Points([0], [0], label=text, hover=text), Text(0, 0, text)]
    words = Panel("", [Table([[text], [text]]), Notes([text])], axes=False)
    scene = replace(scene_of(Panel(text, marks, axis, axis, note=text), words), captions=[text])
    written = str(scene.figure().to_plotly_json())
    assert written.count("&lt;i&gt;&#36;x&#36;&#37;{y}") == 14
    assert not [sign for sign in ("<i>", "$", "%{") if sign in written]
