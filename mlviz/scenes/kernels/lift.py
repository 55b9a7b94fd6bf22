"""Examples rising onto a paraboloid, until a plane can separate them."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.frames import Frames, of_fits
from mlviz.models.kernels.lift import Lift
from mlviz.models.mapped import with_feature_map
from mlviz.models.svm import SVM
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Surface
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.captions import score_sentences
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.svm_report import margin_results
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.kernels import BUDGET
from mlviz.words import Spoiler, say, say_count, sentences
from mlviz.words.numbers import percent

RISING = 30  # frames in which the examples rise,
LOWERING = 12  # and then in which the plane comes down
STAGES = np.arange(RISING + LOWERING + 1)
RISEN = (STAGES / RISING).clip(0, 1)
LOWERED = ((STAGES - RISING) / LOWERING).clip(0, 1)
MESH = 11  # lines across the plane


@dataclass(frozen=True)
class Floor:
    """The two axes under the lifted examples."""

    x: Axis
    y: Axis
    places: Array  # of the drawn examples
    mesh: Array  # an example for each vertex of a regular mesh, the lowest row first
    note: str


def lift(s: Settings, data: Dataset) -> Scene:
    """Show a linear SVM on φ(x) = (x, ‖x‖²), in space and in the data's own features."""
    train = data.train
    model = Lift.of(SVM(c=s.c, budget=BUDGET / 2), train, s.scale)
    fit = with_feature_map(model.lifted, model.feature_map, train)
    frames = of_fits([fit] * len(STAGES), "stage", STAGES, data)

    picture = DataPicture(frames, s.axes, plane=Plane(data, 61, aspect=0.8), score_name="f(x)")
    is_done = Each(LOWERED[frames.places] == 1)
    marks = [replace(mark, shown=is_done) for mark in picture.model_marks()]
    title = say("The plane, seen edge on") if picture.projection else say("From above")
    panels = [_space_panel(model, picture, s.scale), picture.panel(title, model=marks)]

    flat_accuracy = 1 - model.flat.error(model.flat.train)
    notice = notice_of(model.lifted)
    scene = scene_of(
        frames,
        panels,
        captions=[_caption(model, frames, stage) for stage in frames.places],
        with_scores=False,
        result=margin_results(model.lifted) | {"flat_accuracy": flat_accuracy},
        notice=lambda _: notice,
        timeline=_timeline,
    )
    return replace(scene, history={"stage": STAGES, "lifted": RISEN, "plane_lowered": LOWERED})


def _timeline(frames: Frames) -> Timeline:
    labels = []
    for stage in frames.places:
        rising = say("lifted {share}", share=percent(round(RISEN[stage], 2)))
        labels.append(rising if stage <= RISING else say("the plane"))
    return Timeline("stage", frames.places.tolist(), labels)


def _caption(model: Lift, frames: Frames, stage: int) -> str:
    before = model.flat.learned.last.errors
    if stage == 0:
        return say_count(
            "Before the lift, a linear SVM misclassifies {n:,} training example.",
            "Before the lift, a linear SVM misclassifies {n:,} training examples.",
            before,
        )
    if stage <= RISING:
        return say("Each example rises to its squared distance from the mean.")
    if stage < STAGES[-1]:
        return say("Among the lifted examples, the decision boundary of a linear SVM is a plane.")
    outcome = say_count(
        "The plane misclassifies {n:,} training example, against {before:,} before the lift.",
        "The plane misclassifies {n:,} training examples, against {before:,} before the lift.",
        model.lifted.learned.last.errors,
        before=before,
    )
    return Spoiler(sentences(outcome, score_sentences(frames)[-1] if frames.has_validation else ""))


def _space_panel(model: Lift, picture: DataPicture, is_scaled: bool) -> Panel:
    """Draw the examples at their heights, and the plane as it comes down between them."""
    plane = picture.plane
    data = plane.data
    stages = picture.frames.places
    floor = _own_floor(plane) if data.n <= 2 else _projected_floor(model, plane)
    heights = model.heights(data.X[plane.drawn])
    top = span(heights, [0], pad=0.1)[1]

    sheet = model.plane_heights(floor.mesh).reshape(MESH, MESH)
    middle = np.nanmedian(np.append(sheet, top))
    above = max(top - middle, 0) * (1 - LOWERED[stages])
    marks: list[Mark] = [
        Surface(
            Each(sheet + above[:, None, None]),
            floor.x.range,
            floor.y.range,
            color="best",
            low=-9 * top,
            high=4 * top,
            opacity=0.45,
            shown=Each(LOWERED[stages] > 0),
        ),
        Points(
            floor.places[:, 0],
            floor.places[:, 1],
            Each(np.outer(RISEN[stages], heights)),
            color=CLASS_COLORS,
            shape=CLASS_SHAPES,
            group=data.y[plane.drawn],
            hollow=data.held[plane.drawn],
        ),
    ]
    if data.n <= 2:  # with more, the examples do not lie on one paraboloid over the floor
        x, y = level_lines(plane.square(picture.grid_scores[-1]), plane.x.range, plane.y.range, 0.0)
        z = model.plane_heights(plane.inputs_at(x, y))
        is_done = Each(LOWERED[stages] == 1)
        marks.append(Line(x, y, z, width=3, shown=is_done, hover=None))
        marks.append(
            Line(x, y, 0, color="muted", dash="dash", width=1.5, shown=is_done, hover=None)
        )
    label = say("‖x − mean‖², standardised") if is_scaled else say("‖x − mean‖²")
    z_axis = Axis(label, (0, top))
    return Panel(say("Lifted"), marks, floor.x, floor.y, z_axis, note=floor.note, camera=(-30, 7))


def _own_floor(plane: Plane) -> Floor:
    mesh = plane.inputs_at(*_mesh(plane.x, plane.y).T)
    return Floor(plane.x, plane.y, plane.places[plane.drawn], mesh, plane.note)


def _projected_floor(model: Lift, plane: Plane) -> Floor:
    """Use two combinations of many features, as no two features alone would show the true sides."""
    X = plane.data.X[plane.drawn]
    directions = model.floor_directions(X)
    places = model.scaler(X) @ directions.T
    x = Axis(say("direction of w"), span(places[:, 0], pad=0.1))
    y = Axis(say("largest other variation"), span(places[:, 1], pad=0.1))
    mesh = model.scaler.mean + _mesh(x, y) @ directions * model.scaler.deviation
    note = say("The floor is a projection of all {n} features.", n=plane.data.n)
    return Floor(x, y, places, mesh, sentences(note, plane.sampling))


def _mesh(x: Axis, y: Axis) -> Array:
    across, up = np.meshgrid(np.linspace(*x.range, MESH), np.linspace(*y.range, MESH))
    return np.column_stack([across.ravel(), up.ravel()])
