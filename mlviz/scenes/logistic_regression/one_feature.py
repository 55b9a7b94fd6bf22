"""What the two views on a single feature share."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.words import say, sentences


def on_first_feature(panel: Panel, s: Settings, full: Dataset) -> Panel:
    """Say how the first feature is used. If there are more, the panel cannot edit examples."""
    if s.scale:
        note = sentences(say("Fitted on the standardised feature."), panel.note)
        panel = replace(panel, note=note)
    if full.n == 1:
        return panel
    note = sentences(say("Only the first feature is used."), panel.note)
    others = full.train.X[:, 1:].mean(axis=0).tolist()
    return replace(panel, note=note, editable=False, row_at=lambda x, y: [x, *others])


def with_points(
    panels: list[Panel], layout: str, full: Dataset, layout_with_points: str
) -> tuple[list[Panel], str]:
    """Add a fourth panel for data with two features, in which the examples can be edited.

    It comes last, but while the user is drawing it is the first and largest.
    """
    if full.n != 2:
        return panels, layout
    points = Plane(full, equal=False).panel(say("Your examples"))
    if full.drawn:
        return [points, *panels], "00001111/00002233"
    return [*panels, points], layout_with_points
