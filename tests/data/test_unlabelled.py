"""Data for a task with no labels: built in, drawn or uploaded."""

import numpy as np
import pytest

from mlviz.data.own import OwnFile
from mlviz.data.sets import CATALOGUE
from mlviz.live import sheet
from mlviz.settings import loading
from mlviz.settings.common import PageSettings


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
