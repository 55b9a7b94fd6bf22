"""The Python interface. Heavy imports wait until they are needed."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from mlviz.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from mlviz.data.reader import TableLike
    from mlviz.player.scene import Scene


def run(link: str, data: TableLike | None = None) -> Scene:
    """Compute the scene that `link` shows in the app.

    `data` is a path, a DataFrame or `(X, y)`, and replaces the link's dataset.
    """
    from mlviz.live import experiment, links
    from mlviz.settings.common import OWN_FILE

    if data is None:
        (topic, settings, step), files = links.parse(link), {}
    else:
        from mlviz.data.own import OwnFile
        from mlviz.data.reader import as_table

        topic, settings, step = links.parse(link, dataset=OWN_FILE)
        files = {settings.file: OwnFile(settings.file, as_table(data))}
        if topic.views[settings.view].task_for(settings) is None:
            raise InputError(
                f"With these settings, the view “{settings.view}” of {topic.name} takes no data."
            )
    return replace(experiment.build(topic, settings, files), opens_at=step)


def read_table(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a data file as the app does, with number columns as numbers."""
    from mlviz.data.reader import as_table

    return as_table(path)
