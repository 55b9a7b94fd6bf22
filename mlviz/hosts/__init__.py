"""The event function away from the app: in one file, on a static site and in a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlviz.data.arguments import TableLike
    from mlviz.hosts.widget import Explorer


def explore(
    link: str,
    data: TableLike | None = None,
    validation: TableLike | None = None,
    test: TableLike | None = None,
) -> Explorer:
    """A notebook widget with the page's controls. The arguments are those of `mlviz.run`.

    Its `scene` and `link` are what it shows now.
    """
    from mlviz.hosts.widget import Explorer  # anywidget is slow to import

    return Explorer(link, data, validation, test)
