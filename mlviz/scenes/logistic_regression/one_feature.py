"""What the two views on a single feature share."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.words import say, sentences


def on_first_feature(panel: Panel, s: Settings, full: Dataset) -> Panel:
    """A panel of the first feature. With more, a place in it does not say where a row is."""
    note = sentences(
        say("Only the first feature is used.") * (full.n > 1),
        say("Fitted on the standardised feature.") * s.scale,
        panel.note,
    )
    if full.n == 1:
        return replace(panel, note=note)
    others = full.train.X[:, 1:].mean(axis=0).tolist()
    return replace(panel, note=note, editable=False, row_at=lambda x, y: [x, *others])


def points_panels(full: Dataset) -> list[Panel]:
    """Points in a plane get a panel of their own, where they can be edited."""
    return [Plane(full, equal=False).panel(say("Your points"), legend=False)] if full.n == 2 else []
