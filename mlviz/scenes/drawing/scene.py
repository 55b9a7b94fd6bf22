"""From frames and panels to a Scene, in which all that is said is true of the frame in sight."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlviz.learn.run import Array
from mlviz.models.frames import Frames, parameters_of
from mlviz.models.predictor import Predictor
from mlviz.player.scene import Notice, Panel, Scene, Timeline
from mlviz.scenes.drawing import captions as standard
from mlviz.scenes.drawing.curves import usual_metric
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.timelines import timeline_of
from mlviz.words import sentences

LAYOUTS = {1: "0", 2: "00011", 3: "00011/00022", 4: "00011/00022/00033"}
"""One large panel, and the others in a column beside it."""


def scene_of(
    frames: Frames,
    panels: Sequence[Panel],
    layout: str = "",
    *,
    captions: Sequence[str] | None = None,
    with_scores: bool = True,
    with_ending: bool = True,
    result: Mapping[str, Any] | None = None,
    history: Mapping[str, ArrayLike] | None = None,
    notice: Callable[[Any], Notice | None] = notice_of,
    timeline: Callable[[Frames], Timeline] = timeline_of,
) -> Scene:
    """Make the scene, with its timeline, captions, notices, result, history and `scene.model`.

    `captions` has the view's own sentence for each frame, in place of θ and J. The scores and the
    way that the run ended follow it. `result` and `history` add to the standard ones. `notice`
    explains a Fit, and `timeline` labels some frames.
    """
    result = {**result_of(frames), **(result or {})}
    is_draft = frames.whole is not frames
    if all(fit is frames.fit for fit in frames.whole.fits):
        notices = [notice(frames.fit)]
    else:
        notices = [notice(fit) for fit in frames.fits]
    return Scene(
        [replace(panel, predicts=True) if panel.row_at else panel for panel in panels],
        layout or LAYOUTS[len(panels)],
        timeline(frames),
        _captions(frames, captions, with_scores, with_ending, result.get("test_error")),
        result=result,
        history={} if is_draft else {**history_of(frames), **(history or {})},
        notice=notices[frames.rest % len(notices)],
        notices=notices if len(notices) > 1 else (),
        whole_timeline=timeline(frames.whole) if is_draft else None,
        frames=frames,
        model=Predictor(frames.fit),
    )


def result_of(frames: Frames) -> dict[str, Any]:
    """Return the numbers of the frame on which the timeline rests."""
    fit = frames.fit
    record = frames.records[frames.rest]
    result: dict[str, Any] = {"steps": int(fit.steps[record]), "stop": fit.stop}
    thetas = parameters_of(fit.learned, np.array([record]))
    if thetas is not None:
        result["theta"] = thetas[0]
    if frames.has_cost:
        result["cost"] = float(fit.costs[record])
    if not fit.is_supervised:
        return result
    for name, values in _scores(frames).items():
        result[name] = float(values[frames.rest])
    result["train_error"] = fit.error(fit.train, record)
    if frames.has_validation:
        result["validation_error"] = fit.error(frames.data.heldout, record)
    if frames.data.test is not None and frames.data.test.m:
        result["test_error"] = fit.error(frames.data.test, record)
    return result


def history_of(frames: Frames) -> dict[str, ArrayLike]:
    """Return the table behind the timeline: a row for each step of a descent, or for each frame."""
    fit = frames.fit
    thetas = frames.thetas
    history: dict[str, ArrayLike]
    if frames.is_one_run and frames.has_cost:
        history = {"step": fit.steps, "cost": fit.costs}
        if thetas is not None and thetas.ndim == 2:  # a θ for each class is too large to list
            thetas = parameters_of(fit.learned, np.arange(len(fit.steps)))
    else:
        history = {frames.over: frames.places}
        if frames.has_cost:
            history["cost"] = frames.costs
        if fit.is_supervised:
            history |= _scores(frames)
    if thetas is not None and thetas.ndim == 2:
        history |= theta_columns(thetas)
    return history


def theta_columns(thetas: Array) -> dict[str, Array]:
    """Return a column of the history for each θⱼ."""
    return {f"theta{j}": column for j, column in enumerate(thetas.T)}


def _scores(frames: Frames) -> dict[str, Any]:
    metric = usual_metric(frames)
    scores = {metric: frames.training(metric)}
    if frames.has_validation:
        scores[f"heldout_{metric}"] = frames.validation(metric)
    return scores


def _captions(
    frames: Frames,
    own: Sequence[str] | None,
    with_scores: bool,
    with_ending: bool,
    test_error: float | None,
) -> list[str]:
    captions = standard.parameter_sentences(frames) if own is None else list(own)
    if with_scores:
        scores = standard.score_sentences(frames)
        captions = [sentences(*both) for both in zip(captions, scores, strict=True)]
    if with_ending and frames.is_one_run and frames.has_cost and len(frames.fit.steps) > 1:
        captions[-1] = sentences(captions[-1], standard.ending_sentence(frames.fit))
    if test_error is not None and frames.data.test is not None:
        on_test_set = standard.sentence_on_test_set(frames, test_error)
        captions[frames.rest] = sentences(captions[frames.rest], on_test_set)
    return captions
