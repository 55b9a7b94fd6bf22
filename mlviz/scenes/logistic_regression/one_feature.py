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


def with_points(
    panels: list[Panel], layout: str, full: Dataset, beside: str
) -> tuple[list[Panel], str]:
    """The panels, and for points in a plane a fourth in which they can be edited.

    `beside` is the layout with that one last. While the user is drawing, it is first and largest.
    """
    if full.n != 2:
        return panels, layout
    points = Plane(full, equal=False).panel(say("Your points"))
    return ([points, *panels], "00001111/00002233") if full.drawn else ([*panels, points], beside)
