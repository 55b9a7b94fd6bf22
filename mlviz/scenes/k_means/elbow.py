"""Choosing k: the cost, which falls as k rises, beside the silhouette, which has a peak."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.frames import over_values
from mlviz.models.k_means import silhouette_sample, silhouettes
from mlviz.player.marks import Mark, Points
from mlviz.player.scene import Scene
from mlviz.scenes.drawing.captions import distances_note
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.k_means import panels
from mlviz.scenes.k_means.settings import USUAL_KS, Settings, model_of
from mlviz.words import say
from mlviz.words.numbers import num


def elbow(s: Settings, data: Dataset) -> Scene:
    """Cluster the data with each k in turn."""
    frames = over_values(model_of(s), "k", USUAL_KS, data)
    whole = frames.whole
    scores = silhouettes(whole.fits)
    result = {**panels.result_of(frames.fit), "silhouette": float(scores[whole.rest])}

    star: list[Mark] = []
    if np.isfinite(scores).any():
        best = np.nanargmax(scores)
        result["best_k"] = int(whole.places[best])
        place = whole.places[best], scores[best]
        star = [Points(*place, color="best", shape="star", size=24, spoiler=True)]
    measured = len(silhouette_sample(frames.fit.train))
    note = ""
    if measured < frames.fit.train.m:
        note = say("Measured on a sample of {n:,} examples.", n=measured)

    costs = [Curve(whole.costs)]
    if frames.has_validation:
        validation = Curve(whole.validation("loss"), say("validation"), "heldout")
        costs = [Curve(whole.costs, say("training")), validation]
    cost_axis = axis_for("J", *(curve.values for curve in costs), zero=True)

    picture = panels.picture_of(frames)
    centres = panels.centre_marks(picture)
    drawn = [
        picture.panel(say("Clusters"), over=centres, note=distances_note(s.scale)),
        timeline_panel(frames, say("Cost: look for an elbow"), costs, cost_axis),
        timeline_panel(
            frames,
            say("Silhouette: look for a peak"),
            [Curve(scores)],
            axis_for(say("silhouette"), scores, [0, 1]),
            under=star,
            note=note,
        ),
    ]
    captions = map(_caption, frames.costs.tolist(), frames.own_part(scores).tolist())
    return scene_of(
        frames, drawn, captions=list(captions), result=result, history={"silhouette": scores}
    )


def _caption(cost: float, silhouette: float) -> str:
    if np.isnan(silhouette):
        return say("J = {cost}. A silhouette needs at least two clusters.", cost=num(cost))
    return say(
        "J = {cost}, and the silhouette is {score}.", cost=num(cost), score=num(silhouette, 3)
    )
