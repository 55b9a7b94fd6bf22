"""The large panel: the region in which each class is predicted, and the probe."""

from dataclasses import replace

import numpy as np

from mlviz.learn.features import with_bias
from mlviz.learn.multiclass import decide
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import CLASS_COLORS, Each, Line, Mark, Points
from mlviz.player.scene import Action, Changes, Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.plane import Plane, rings
from mlviz.scenes.multiclass import regions
from mlviz.scenes.multiclass.members import members_note
from mlviz.scenes.multiclass.probe import Probe
from mlviz.scenes.multiclass.settings import Settings
from mlviz.scenes.multiclass.window import Window, weights_of
from mlviz.words import say, sentences

MOST_EXACT_PAIRS = 15  # more lines cut the plane into too many pieces, so a grid is coloured


def together_panel(s: Settings, frames: Frames, window: Window, probe: Probe) -> Panel:
    """Draw the regions and the examples. The probe can be dragged."""
    data = frames.data
    plane = window.plane
    weights = window.weights(weights_of(frames))
    if s.strategy == "ovo" and weights.shape[1] > MOST_EXACT_PAIRS:
        under = [_grid_regions(frames, plane, weights)]
    else:
        under = _exact_regions(s, frames, plane, halfplanes.in_plane(plane, weights))
    over = [Points(*probe.place, shape="cross", size=17, handles=True, label=say("probe"))]
    if data.n > 2:
        over.insert(0, _mistakes(frames, plane))

    def probe_at(across: float, up: float, handle: int) -> Changes:
        place = plane.snapped(across, up)
        if data.n > 2:
            return {"probe": place, "axes": s.axes}
        return {"probe": place}

    notes = []
    if window.projection:
        notes.append(say("All {n} features are projected onto a plane.", n=data.n))
    if s.scale:
        notes.append(say("Trained on standardised features."))
    note = sentences(*notes, members_note(s, frames, plane))
    panel = plane.panel(say("Predicted class"), under, over, note, Action("", probe_at))
    place_of = window.place_of if window.projection else None
    return replace(panel, editable=data.drawable, row_at=window.row_at, place_of=place_of)


def _exact_regions(s: Settings, frames: Frames, plane: Plane, lines: Array) -> list[Mark]:
    """Tint each class's region. At the last frame, hatch where the answer is in doubt."""
    learned = frames.fit.learned
    if s.strategy == "ovo":
        shares = [regions.by_votes(frame, learned.sides) for frame in lines]
        doubtful = regions.tied_votes(lines[-1], learned.sides)
        hatch = Line(*_outlines(plane, doubtful), label=say("tied votes"), opacity=0.8)
    else:
        shares = [regions.by_highest_score(frame) for frame in lines]
        doubtful = regions.all_say_no(lines[-1]) if s.strategy == "ova" else []
        hatch = Line(*_outlines(plane, doubtful), label=say("all say no"), opacity=0.4)

    marks: list[Mark] = []
    for k, index in enumerate(learned.classes):
        x, y = zip(*(_outlines(plane, frame[k]) for frame in shares), strict=True)
        color = CLASS_COLORS[index]
        marks.append(Line(Each(x), Each(y), color=color, fill="tint", width=0, hover=None))
    if doubtful:
        is_last = Each(np.arange(len(frames)) == len(frames) - 1)
        marks.append(replace(hatch, fill="hatch", width=0, hover=None, shown=is_last))
    return marks


def _outlines(plane: Plane, polygons: list[regions.Polygon]) -> tuple[Array, Array]:
    """Return the polygons' corners in the plane, with NaN after each polygon."""
    gap = (np.nan, np.nan)
    corners = [corner for polygon in polygons for corner in [*polygon, gap]]
    u, v = np.array(corners or [gap]).T
    return halfplanes.from_window(plane, u, v)


def _grid_regions(frames: Frames, plane: Plane, weights: Array) -> Mark:
    learned = frames.fit.learned
    grid = with_bias(plane.grid).T
    winners = [decide(learned.tally(frame @ grid))[0] for frame in weights]
    return plane.field(learned.classes[np.array(winners)], scale="regions", hover=None)


def _mistakes(frames: Frames, plane: Plane) -> Points:
    """Ring the misclassified examples, which in a projection may stand on any colour."""
    data = frames.data
    is_wrong = frames.predict(data.X[plane.drawn]) != data.y[plane.drawn]
    x, y = plane.places[plane.drawn].T
    return rings((x, y), is_wrong, say("misclassified"), size=17)
