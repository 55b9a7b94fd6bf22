"""Any valid settings on degenerate data give a scene or an InputError, on every view."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlviz
from mlviz.live import links
from mlviz.scenes import TITLES, topic_named
from tests.support import check_scene

MOST_OF_A_COUNT = 30  # keeps steps, units and repeats few, and so the test quick


def values_of(control, field):
    """What a setting's declaration allows: its slider's stops and the ends of its range."""
    match control.kind:
        case "flag":
            return st.booleans()
        case "choice":
            return st.sampled_from(list(control.options))
        case "several":
            return st.lists(st.sampled_from(list(control.options)), unique=True)
        case "slider":
            ends = [
                getattr(m, end) for m in field.metadata for end in ("ge", "le") if hasattr(m, end)
            ]
            values = sorted({*control.stops, *ends})
            if field.annotation is int:
                values = [value for value in values if value <= max(MOST_OF_A_COUNT, values[0])]
            return st.sampled_from(values)
    return st.sampled_from(["", "0", "1", "1,1", "3,2,1", "-2,0.5"])


@st.composite
def changes_for(draw, topic, view):
    controls, fields = topic.settings.controls(), topic.settings.model_fields
    names = dict.fromkeys([*view.controls, *view.more, "holdout", "scale", "seed"])
    options = {name: values_of(controls[name], fields[name]) for name in names}
    return draw(st.fixed_dictionaries({}, optional=options))


@st.composite
def degenerate(draw, classes):
    m, n = draw(st.sampled_from([12, 1, 2, 3, 5, 40])), draw(st.sampled_from([2, 1, 3, 30]))
    rng = np.random.default_rng(draw(st.integers(0, 9)))
    X = rng.normal(size=(m, n))
    match draw(st.sampled_from(["plain", "constant", "collinear", "repeated", "one point"])):
        case "constant":
            X[:, 0] = 3
        case "collinear":
            X[:] = X[:, :1] * np.arange(1, n + 1)
        case "repeated":
            X = X[np.arange(m) // 2]
        case "one point":
            X[:] = draw(st.sampled_from([0, 1]))
    sizes = st.sampled_from([1, 1e-12, 1e12, 1e-45, 1e45])
    X = X * draw(sizes) + draw(st.sampled_from([0, 0, 1e9]))
    labels = [np.arange(m) % 2, np.arange(m) % 3, np.arange(m) % 8, 1 * (np.arange(m) == 0)]
    y = draw(st.sampled_from(labels if classes else [rng.normal(size=m), X[:, 0], np.zeros(m)]))
    return pd.DataFrame(X).assign(y=y if classes else y * draw(sizes))


@pytest.mark.parametrize("page", TITLES)
def test_a_scene_or_a_message(page):
    topic, drawn = topic_named(page), []
    for name, view in topic.views.items():

        @settings(max_examples=8)
        @given(st.just((name, view)), st.data())
        def check(case, data):
            name, view = case
            changes = data.draw(changes_for(topic, view))
            chosen = without_refused(changes, lambda given: topic.read({**given, "view": name}))
            task = view.task_for(chosen)
            table = data.draw(degenerate(task != "regression")) if task else None

            def run(given):
                link = links.link_of(topic, topic.read({**given, "view": name}))
                return mlviz.run(link, data=table)

            try:
                check_scene(without_refused(changes, run))
            except mlviz.InputError as error:
                assert table is not None, error  # only the data is left to be at fault
            else:
                drawn.append(name)

        check()
        assert name in drawn, f"{name} refused every table"


def without_refused(changes, attempt):
    """Take back changes until the rest pass: the one that a refusal names, or else all."""
    while True:
        try:
            return attempt(changes)
        except mlviz.InputError as error:
            if not changes:
                raise
            if getattr(error, "name", "") in changes:
                del changes[error.name]
            else:
                changes.clear()


@pytest.mark.parametrize("page", TITLES)
def test_an_ordinary_table_is_never_refused(page):
    topic, rng = topic_named(page), np.random.default_rng(0)
    X = rng.normal(size=(60, 2))
    score = X @ [1, -2]
    part = np.resize(["train", "train", "validation", "test"], 60)
    for name, view in topic.views.items():
        if task := view.task_for(topic.read({"view": name})):
            y = score + 0.3 * rng.normal(size=60) if task == "regression" else 1 * (score > 0)
            table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y})
            for data in (table, table.assign(part=part)):
                check_scene(mlviz.run(f"{page}?view={name}", data=data))
