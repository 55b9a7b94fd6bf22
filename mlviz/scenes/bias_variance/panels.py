"""What this page adds to the standard panels: fewer features, a sample, and a steady error axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.curves import ErrorCurves
from mlviz.models.diagnosis.study import Study, joined
from mlviz.models.frames import Frames
from mlviz.player.marks import Each, Numbers
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.bias_variance.report import error_name
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import Spoiler, say, sentences

MOST_TRAINING = 300  # examples drawn of the training set,
MOST_OTHERS = 150  # and of each other set


def plane_of(train: Dataset, *others: Dataset) -> Plane:
    """Make a plane of the first examples of each set, which are a fair sample of it."""
    firsts = [part.take(slice(MOST_OTHERS)) for part in others]
    return Plane(joined(train.take(slice(MOST_TRAINING)), *firsts), resolution=40, equal=False)


def sample_note(drawn: int, total: int) -> str:
    """Say how many examples are drawn, if not all are."""
    if drawn == total:
        return ""
    return say("{some} of the {m:,} examples are drawn.", some=drawn, m=total)


def picture_of(frames: Frames, plane: Plane) -> DataPicture:
    """Draw the frames on the plane's own examples."""
    return DataPicture(replace(frames, data=plane.data), plane=plane, score_name=say("score θᵀx"))


def fit_panel(study: Study, frames: Frames, titles: Sequence[str], note: str = "") -> Panel:
    """Draw each frame's fit, over the examples that it was trained on and the validation set."""
    plane = plane_of(study.train, study.validation)
    sizes = np.array([fit.train.m for fit in frames.fits])
    is_trained_on = np.arange(plane.data.m) < sizes[:, None]
    opacity = Each(np.where(plane.data.held, 0.45, is_trained_on))
    note = sentences(note, sample_note(plane.data.m, study.train.m + study.validation.m))
    panel = picture_of(frames, plane).panel(Each(titles), note=note, opacity=opacity)
    return taking_all_features(panel, study)


def taking_all_features(panel: Panel, study: Study) -> Panel:
    """Let a picture of the features in use place and predict examples that have them all."""
    if len(study.features) == study.data.n:
        return panel
    narrow = panel

    def row_at(x: float, y: float) -> list[float]:
        assert narrow.row_at
        row = study.data.train.X.mean(axis=0)
        row[study.features] = narrow.row_at(x, y)
        return [float(value) for value in row]

    def place_of(X: Array) -> tuple[Numbers, Numbers]:
        assert narrow.place_of
        return narrow.place_of(X[:, study.features])

    return replace(
        panel,
        editable=False,
        row_at=row_at if panel.row_at else None,
        place_of=place_of if panel.place_of else None,
    )


def error_axis(study: Study, baseline: Baseline, *curves: ErrorCurves) -> Axis:
    """Choose an axis from 0 to a height at which the gap shows. Wild errors run off the top.

    The height is a constant's error times a power of 2, so it holds still through most changes.
    """
    training = np.concatenate([each.training_errors for each in curves])
    validation = np.concatenate([each.validation_errors for each in curves])
    floor = max(each.validation_errors.min() for each in curves)
    enough = max(2 * validation.min(), 1.2 * floor, 1.1 * training.max(), 2 * baseline.error)
    largest = max(validation.max(), training.max())
    unit = 0.5 if study.data.classes else 1.2 * baseline.constant_error or 1.0
    needed = max(min(enough, largest), baseline.error + baseline.tolerance, 1e-6 * unit)
    top = float(unit * 2.0 ** np.ceil(np.log2(min(needed, 1e300) / unit)))
    return Axis(error_name(study), (-0.03 * top, 1.06 * top), spoiler=True)


def off_the_top(y: Axis, *curves: ErrorCurves) -> str:
    """Say so if any validation error is too large for the axis."""
    if any(each.validation_errors.max() > y.range[1] for each in curves):
        return Spoiler(say("Larger errors run off the top."))
    return ""
