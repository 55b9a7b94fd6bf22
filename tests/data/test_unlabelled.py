"""Data for a task with no labels: built in, drawn or uploaded."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.metrics import f1_score

import mlviz
from mlviz.data.own import OwnFile
from mlviz.data.sets import CATALOGUE
from mlviz.live import experiment, sheet
from mlviz.settings import loading
from mlviz.settings.common import PageSettings
from tests.live.browser import Tab


def table(header, last):
    return f"{header}\n" + "".join(f"{k * 1.5},{k * k % 7 / 2},{last(k)}\n" for k in range(12))


def load(text, more="", **settings):
    files = {"f": OwnFile("f", text.encode()), "more": OwnFile("more", more.encode())}
    return loading.load(PageSettings(dataset="file", file="f", **settings), "unlabelled", files)


@pytest.mark.parametrize("name", CATALOGUE)
def test_built_in_numbers_are_all_features_and_classes_stay(name):
    settings = PageSettings(dataset=name)
    source, data = loading.source(settings), loading.load(settings, "unlabelled")
    assert data.has_labels == bool(source.classes)
    expected = source.X if source.classes else np.column_stack([source.X, source.y])
    assert np.array_equal(data.X, expected) and data.extent.shape == (data.n + 1, 2)


@pytest.mark.parametrize("source", ["blobs", "line"])
def test_a_drawing_needs_no_second_class(source):
    settings = PageSettings(dataset=source, edits="clear;add:1,2,0;add:3,4,0;move:-1,5,6")
    assert loading.load(settings, "unlabelled").X.tolist() == [[5, 6], [3, 4]]


@pytest.mark.parametrize(
    ("last", "settings", "features", "target"),
    [
        (lambda k: k / 7, {}, "abc", ""),
        (lambda k: k % 3, {}, "ab", "c"),
        (lambda k: "xy"[k % 2], {}, "ab", "c"),
        (lambda k: f"name {k}", {}, "ab", ""),
        (lambda k: k % 3, {"target": "none"}, "abc", ""),
        (lambda k: k % 3, {"features": "c"}, "c", ""),
    ],
)
def test_only_a_column_of_classes_is_kept_apart(last, settings, features, target):
    data = load(table("a,b,c", last), **settings)
    assert (data.features, data.target, data.m) == (tuple(features), target, 12)


def test_validation_rows_may_have_a_class_that_no_training_row_has():
    normal, mixed = table("a,b,y", lambda k: 0), table("a,b,y", lambda k: k % 2)
    data = load(normal, mixed, validation="more")
    assert (data.features, data.train.y.sum(), data.heldout.y.sum()) == (("a", "b"), 0, 6)


def test_test_rows_join_a_table_with_no_labels():
    text = table("a,b,c", lambda k: k / 7)
    data = load(text, text, test="more")
    assert np.array_equal(data.X, data.test.X) and not data.test.has_labels


def test_an_added_point_downloads_with_no_label():
    files = {"f": OwnFile("f", b"a,b\n0.5,1.5\n2.5,3.5\n4.5,0.1\n")}
    settings = PageSettings(dataset="file", file="f", edits="add:7,8,0")
    assert sheet.table_of(settings, "unlabelled", files).values.tolist()[-1] == [7, 8]


def servers():
    """Training examples with no labels, and validation examples of which five are anomalies."""
    rng = np.random.default_rng(3)
    X = rng.normal(14, 1, size=(90, 2)).round(3)
    X_validation = rng.normal(14, 1, size=(40, 2)).round(3)
    X_validation[:5] += 7
    return X, X_validation, (np.arange(40) < 5).astype(int)


def test_arrays_in_the_courses_arrangement_are_judged_on_the_validation_labels():
    X, X_validation, y = servers()
    result = mlviz.run("anomaly-detection", X, validation=(X_validation, y)).result
    density = multivariate_normal(X.mean(axis=0), np.diag(X.var(axis=0))).pdf
    assert result["f1"] == f1_score(y, density(X_validation) < result["epsilon"]) == 1
    assert result["outliers"] == (density(X) < result["epsilon"]).sum()
    assert not mlviz.run("k-means", np.column_stack([X[:40], y])).target_note


@pytest.mark.parametrize("headers", [(True, True), (False, False), (True, False), (False, True)])
@pytest.mark.parametrize("labels", [[0, 1], ["ok", "fault"]])
def test_an_unlabelled_training_file_takes_a_labelled_validation_file(headers, labels):
    X, X_validation, y = servers()
    expected = mlviz.run("anomaly-detection", X, validation=(X_validation, y)).result
    train = pd.DataFrame(X, columns=["latency", "throughput"])
    validation = pd.DataFrame(X_validation, columns=train.columns).assign(state=np.take(labels, y))
    tab = Tab("anomaly-detection").upload("train.csv", train.to_csv(index=False, header=headers[0]))
    tab.upload("cv.csv", validation.to_csv(index=False, header=headers[1]), part="validation")
    assert "The training set has no labels" in tab.said
    assert experiment.scene_of(tab.reply["share"], tab.visitor.files).result == expected

    downloaded = pd.read_csv(io.BytesIO(tab.send("export", format="table").body))
    assert downloaded.iloc[:, 2].count() == 40  # no label is made up
    assert mlviz.run("anomaly-detection", downloaded).result == expected
    assert not tab.set(target="none").refused
