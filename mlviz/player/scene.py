"""The Scene that users get: a storyboard that can be saved, and shown in a notebook."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

from mlviz.player import export
from mlviz.player.storyboard import Action, Axis, Changes, Fix, Notice, Panel, Storyboard, Timeline

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

__all__ = ["Action", "Axis", "Changes", "Fix", "Notice", "Panel", "Scene", "Timeline"]


class Scene(Storyboard):
    """An animation, with its `result`, its `history` and the `model` that it ends on."""

    def save(
        self, path: str | PathLike[str], panel: int | None = None, step: float | None = None
    ) -> None:
        """Write a .html file that plays offline, the history as .csv, or a figure for print.

        A figure is a .pdf, .svg or .png file. It may be of one `panel`, counted from 1, and of the
        frame nearest to `step`.
        """
        export.save(self, path, panel, step)

    def figure(self, step: float | None = None) -> Figure:
        """Draw the frame nearest to `step`, by default the link's own, as a Plotly figure."""
        from mlviz.player.figure import figure  # Plotly is slow to import

        return figure(self, step)

    def table(self) -> DataFrame:
        """Return the history as a DataFrame: a row for each step, or for each value of a sweep."""
        from pandas import DataFrame  # pandas is slow to import

        return DataFrame(export.history_of(self))

    def _repr_html_(self) -> str:
        return export.inline(self)

    def __repr__(self) -> str:
        return f"<Scene {self.link}: {len(self.captions)} frames>"
