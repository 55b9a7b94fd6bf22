"""Three views over k: one query's vote, the choice of k, and what the features' units do."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.frames import Frames, of_fits
from mlviz.models.nearest_neighbours import NearestNeighbours
from mlviz.player.scene import Scene
from mlviz.scenes.drawing.captions import distances_note
from mlviz.scenes.drawing.charts import Curve
from mlviz.scenes.drawing.curves import metric_panel, share_axis, timeline_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.votes import tally, verdict, vote_picture
from mlviz.scenes.nearest_neighbors.query import (
    neighbours_panel,
    query_at,
    query_panel,
    votes_panel,
)
from mlviz.scenes.nearest_neighbors.settings import USUAL_KS, Settings, model_of
from mlviz.words import say, sentences

ODD_KS = [k for k in USUAL_KS if k % 2]  # two classes cannot tie
GRID_QUERIES = 64**2


def vote(s: Settings, data: Dataset) -> Scene:
    """Show a query, its neighbours and their vote."""
    frames = over_k(model_of(s), data, [k for k in USUAL_KS if k <= 15])
    picture = vote_picture(frames, "features")
    query = query_at(s.query, frames, picture.plane)
    panels = [
        query_panel(picture, query, say("Predicted class"), distances_note(s.scale)),
        votes_panel(frames, query),
        neighbours_panel(frames, query),
    ]
    captions = []
    for counts in query.votes:
        votes = say("The query's neighbours vote {votes}.", votes=tally(counts, data.classes))
        captions.append(sentences(votes, verdict(counts, data.classes)))
    result = {"votes": query.votes[frames.rest]}
    return scene_of(frames, panels, "00011/00022/00022", captions=captions, result=result)


def choosing_k(s: Settings, data: Dataset) -> Scene:
    """Show the regions beside the accuracy, as k grows."""
    frames = over_k(model_of(s), data, ODD_KS)
    picture = vote_picture(frames).panel(say("Share of the vote"), note=distances_note(s.scale))
    return scene_of(frames, [picture, metric_panel(frames)])


def units(s: Settings, data: Dataset) -> Scene:
    """Show the same query with and without feature scaling."""
    ks = [k for k in ODD_KS if k <= 25]
    both = {
        scale: over_k(replace(model_of(s), scale=scale), data, ks, 2) for scale in (False, True)
    }
    titles = {False: say("Raw units"), True: say("Standardised")}
    panels = []
    for scale, aspect in (s.scale, 1.25), (not s.scale, 2.0):
        plane = Plane(data, resolution=48, aspect=aspect)
        picture = DataPicture(both[scale], "features", plane=plane)
        panels.append(query_panel(picture, query_at(s.query, both[scale], plane), titles[scale]))
    unlabelled = [replace(mark, label="") for mark in panels[1].marks]
    panels[1] = replace(panels[1], marks=unlabelled, row_at=None)  # only the first one predicts

    frames = both[s.scale]
    measure = Frames.validation if frames.has_validation else Frames.training
    raw = measure(both[False].whole, "accuracy")
    standardised = measure(both[True].whole, "accuracy")
    curves = [Curve(raw, titles[False], "muted"), Curve(standardised, titles[True], "heldout")]
    title = say("Validation accuracy") if frames.has_validation else say("Training accuracy")
    y = share_axis(say("accuracy"), raw.clip(None, standardised))
    panels.append(timeline_panel(frames, title, curves, y))
    history = {"raw_accuracy": raw, "standardised_accuracy": standardised}
    return scene_of(frames, panels, history=history)


def over_k(model: NearestNeighbours, data: Dataset, usual: list[int], models: int = 1) -> Frames:
    """Make a frame for each usual k that the data allows, and for the model's own."""
    train = data.train
    ks = sorted({model.k, *(k for k in usual if k <= train.m)})
    queries = data.m + GRID_QUERIES + (data.test.m if data.test else 0)
    each = replace(model, k=ks[-1]).work_of_a_query(train.m, train.n, len(train.classes))
    training.afford(models * queries * each, say("Use fewer examples or features."))
    return of_fits(model.at_each_k(ks, train), "k", ks, data, ks.index(model.k))
