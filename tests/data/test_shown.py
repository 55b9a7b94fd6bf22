"""Built-in names are shown in the visitor's language, and are the same everywhere else."""

import gettext
import re

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz import words
from mlviz.data.own import NO_FILES
from mlviz.scenes import TITLES, topic_named
from mlviz.settings.data_controls import data_controls
from tools import catalogues

IRIS = ("petal length (cm)", "petal width (cm)", "species", "setosa", "versicolor", "virginica")
FAKE = {name: f"名{k}" for k, name in enumerate(IRIS)} | {"not {name}": "非{name}"}
SLOW = ("bias-variance", "neural-network", "optimizers")
TWO = "dataset=iris&features=petal length (cm),petal width (cm)"


@pytest.fixture(autouse=True)
def fake_language(monkeypatch):
    fake, english = gettext.NullTranslations(), gettext.NullTranslations()
    fake.gettext = lambda text: FAKE.get(text, text)
    monkeypatch.setattr(words, "LANGUAGES", ("en", "xx"))
    monkeypatch.setattr(words, "_catalogue", {"en": english, "xx": fake}.get)


def both(link, **data):
    english = mlviz.run(link, **data)
    with words.speaking("xx"):
        return english, mlviz.run(link, **data)


def text_of(scene):
    return repr([[(p.title, p.x, p.y, p.marks) for p in scene.panels], scene.captions, scene.lead])


@pytest.mark.parametrize("page", TITLES)
def test_names_are_shown_and_nothing_else_changes(page):
    views = list(topic_named(page).views)
    for view in views[: 1 if page in SLOW else None]:
        try:
            english, other = both(f"{page}?{TWO}&view={view}&seed=1")
        except mlviz.InputError:  # it needs a number to predict
            continue
        assert not re.search("petal |setosa|versicolor|virginica", text_of(other))
        assert other.link == english.link
        if page == "compare":  # its results hold timings
            continue
        prose = {"explanation": ""}  # of a homework check, written for the reader
        np.testing.assert_equal({**other.result, **prose}, {**english.result, **prose})
        np.testing.assert_equal(dict(other.history), dict(english.history))


def test_the_model_keeps_its_columns_and_labels():
    _, scene = both(f"svm?{TWO}&positive=setosa")
    assert all(name in text_of(scene) for name in ("名0", "名1", "非名3"))
    rows = pd.DataFrame({"petal width (cm)": [0.2, 2], "petal length (cm)": [1.4, 6]})
    assert scene.model.predict(rows).tolist() == ["setosa", "not setosa"]


def test_controls_show_names_and_set_keys():
    settings = topic_named("svm").read({"dataset": "iris"})
    with words.speaking("xx"):
        rows = {name: (c.options, v) for name, c, v in data_controls(settings, "binary", NO_FILES)}
    assert rows["features"][0]["petal length (cm)"] == "名0"
    assert rows["positive"] == (
        {"setosa": "名3", "versicolor": "名4", "virginica": "名5"},
        "virginica",
    )
    assert rows["negative"][0]["setosa"] == "名3"


def test_a_users_names_are_never_translated():
    table = pd.DataFrame({IRIS[0]: [1, 2, 5, 6], "species": ["setosa"] * 2 + ["virginica"] * 2})
    _, scene = both("svm", data=table)
    assert "名" not in text_of(scene)


def test_the_catalogue_has_the_names():
    found = {text for place, text in catalogues._declared() if place == "mlviz/data/sets"}
    assert {*IRIS, "negative", "price (thousands)", "worst radius", "pixel 8-8"} <= found
    assert not found & {"x₁", "A", "8"}
