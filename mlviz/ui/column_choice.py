"""Choosing the target, the features and the two classes. Options are text, never Markdown."""

from collections.abc import Sequence

import streamlit as st

from mlviz.data.dataset import Task
from mlviz.data.names import ALL, joined, listed
from mlviz.data.sets import CATALOGUE
from mlviz.errors import InputError
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE
from mlviz.ui import preview, widgets
from mlviz.ui.state import Page


def show(page: Page, task: Task) -> None:
    s, table = page.settings, page.table
    if table is not None:
        from mlviz.data import columns

        target = s.target or columns.target_of(table, "")
        _target(page, list(table.columns), target)
        others = [str(name) for name in table.columns if name != target]
        _features(page, [name for name in others if columns.numbers_in(table[name]) is not None])
    elif s.dataset != OWN_FILE and len(names := CATALOGUE[s.dataset].load(dict(s)).features) > 1:
        _features(page, names)
    try:
        data = loading.original(s, task, table)
    except InputError:
        return  # the player says why
    if task != "classes" and len(data.classes) > 1:
        _classes(page, data.classes, task)
    preview.remarks(data.notes)


def _target(page: Page, names: list[str], target: str) -> None:
    def choose(name: str) -> None:
        kept = [each for each in listed(page.settings.features, names) or () if each != name]
        fresh = {"positive": "", "negative": "", "edits": ""}
        page.change({**fresh, "target": name, "features": joined(kept) or ALL})

    state = widgets.bound(page, "target", target if target in names else None, choose)
    st.selectbox("Target", names, **state)


def _features(page: Page, names: Sequence[str]) -> None:
    def choose(chosen: list[str]) -> None:
        page.change({"features": joined(chosen) or ALL, "edits": ""})

    chosen = [name for name in listed(page.settings.features, names) or () if name in names]
    st.multiselect(
        "Features",
        names,
        placeholder="All",
        help="The picture shows the first ones chosen. The model trains on all of them.",
        **widgets.bound(page, "features", chosen, choose),
    )


def _classes(page: Page, classes: Sequence[str], task: Task) -> None:
    s = page.settings
    positive = s.positive or [name for name in classes if name != s.negative][-1]

    def choose(name: str | None) -> None:
        stays = name and s.negative in classes and s.negative != name
        page.change({"positive": name or "", "negative": s.negative if stays else ""})

    unchosen = positive if task == "binary" or len(classes) == 2 else "Not chosen"
    state = widgets.bound(page, "positive", s.positive if s.positive in classes else None, choose)
    st.selectbox("Positive class", classes, index=None, placeholder=unchosen, **state)
    if len(classes) > 2:
        others = [name for name in classes if name != positive]
        state = widgets.bound(
            page,
            "negative",
            s.negative if s.negative in others else None,
            lambda name: page.change({"negative": name or ""}),
        )
        st.selectbox("Negative class", others, index=None, placeholder="All the others", **state)
