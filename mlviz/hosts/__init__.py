"""The event function away from the app: in one file, on a static site and in a notebook."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from mlviz.data.origins import paths_behind
from mlviz.errors import InputError
from mlviz.scenes import OwnPage, add_page
from mlviz.words import say

if TYPE_CHECKING:
    from mlviz.data.arguments import TableLike
    from mlviz.hosts.widget import Explorer


def explore(
    link: Any,
    data: Any = None,
    validation: TableLike | None = None,
    test: TableLike | None = None,
    *,
    controls: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Explorer:
    """Make a notebook widget with live controls, for a page's link or for an estimator.

    For a link, the arguments are those of `mlviz.run`. For a scikit-learn-style estimator they are
    those of `mlviz.animate`, and `controls` gives each parameter that gets a control its
    (low, high), range or list. The widget's `scene` and `link` are what it shows now.
    """
    from mlviz.api import files_for
    from mlviz.hosts.widget import Explorer  # anywidget and pandas are slow to import
    from mlviz.live import animation, links

    paths = paths_behind(data, validation, test)
    if isinstance(link, str):
        if controls:
            raise InputError(say("controls goes with an estimator. A page has its own."))
        link = links.with_settings(link, settings)
        files, overrides = files_for(link, data, validation, test)
        return Explorer(links.with_settings(link, overrides), files, paths)
    if not animation.is_estimator(link):
        raise InputError(say("Give a link or an estimator. For a loop, use @mlviz.page."))
    data = animation.example_data(link) if data is None else data
    tables = animation.tables_of(link, data, validation, test, settings)
    tables = animation.with_gaps_kept(tables, link)
    topic = animation.estimator_topic(link, data, controls or {}, stand_ins=tables.stand_ins)
    add_page(OwnPage(topic, is_estimator=True))
    return Explorer(links.with_settings(topic.name, tables.settings), tables.files, paths)
