import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import mlviz
from mlviz import InputError
from mlviz.data.frames import frame_of
from mlviz.data.names import joined, listed
from mlviz.data.sets import CATALOGUE
from mlviz.live import links, sheet
from mlviz.settings import loading
from tests.data.writing import choose, read

M = np.arange(12.0)


def chosen(columns, task="regression", features="all", target=""):
    return choose(pd.DataFrame(columns), task, features, target)


def test_all_leaves_out_indexes_text_and_gaps_and_says_so():
    sparse = np.where(M < 2, M, np.nan)
    data = chosen(
        {"visit": M + 1, "user_id": M**2, "a": M / 7, "b": "t", "c": sparse, "d": M > 3, "y": M}
    )
    assert data.features == ("a", "d") and data.m == 12 and data.X[:, 1].sum() == 8
    assert data.notes == (
        "Not used, as they only number the rows: “visit”, “user_id”.",
        "Not used, as they hold one word throughout: “b”.",
        "Not used, as they are mostly gaps: “c”.",
    )


@pytest.mark.parametrize("name", ["x1", "day", "Time (s)"])
def test_a_count_that_measures_something_is_a_feature(name):
    assert chosen({name: M, "a": M / 7, "y": M}).features == (name, "a")


def test_an_index_is_used_when_asked_for_or_alone():
    assert chosen({"id": M, "a": M / 7, "y": M}, features="a,id").features == ("a", "id")
    assert chosen({"id": M, "y": M}).features == ("id",)
    assert choose(frame_of(np.c_[M, M / 7], M), "regression", "all", "").n == 2


def test_a_count_in_a_file_with_no_header_is_an_index():
    table = read("".join(f"{k},{k / 7},{k % 3}\n" for k in range(1, 13)).encode(), "glass.data")
    assert choose(table, "classes", "all", "").features == ("x",)


def test_rows_are_dropped_only_for_the_chosen_columns_and_counted():
    columns = {"a": [1, np.nan, 3, np.inf, 1e300], "b": [np.nan, 2, 3, 4, 5], "y": range(5)}
    data = chosen(columns, features="a")
    assert data.rows.tolist() == [0, 2] and data.y.tolist() == [0, 2]
    assert data.notes == (
        "1 of 5 rows dropped for gaps in the chosen columns.",
        "2 of 5 rows dropped for values beyond ±1e+50.",
    )


def test_number_labels_sort_as_numbers():
    data = chosen({"a": [1, 2, 3, 4], "y": [10.0, -1.0, 2.0, -0.0]}, "classes")
    assert data.classes == ("-1", "0", "2", "10") and data.y.tolist() == [3, 0, 2, 1]


@pytest.mark.parametrize(("y", "count"), [(M % 2, 2), (M % 3, 3), (M, 0), (M % 3 / 2, 0)])
def test_a_view_that_takes_either_tells_classes_from_quantities(y, count):
    assert len(chosen({"a": M / 7, "y": y}, "any").classes) == count


@pytest.mark.parametrize("names", [("a, b", "c"), ("all",), ('5" nail', "a"), ("a", "b")])
def test_any_names_survive_a_link(names):
    topic, settings, _ = links.parse("gradient-descent")
    link = links.link_of(topic, topic.change(settings, {"features": joined(names)}))
    assert listed(links.parse(link)[1].features, names) == names


@pytest.mark.parametrize(
    ("task", "features", "target", "cause"),
    [
        ("regression", "all", "kind", "“kind” holds text"),
        ("regression", "kind", "", "one word throughout: “kind”"),
        ("regression", "all", "prize", "Did you mean “price”"),
        ("regression", "price", "", "is the target"),
        ("regression", "", "", "at least one"),
        ("regression", "void", "", "No row has"),
        ("regression", "tiny", "", "below 1e-50"),
        ("binary", "area", "", "12 different values"),
    ],
)
def test_bad_choices_name_the_cause(task, features, target, cause):
    columns = {"area": M / 7, "kind": "a", "void": np.nan, "tiny": M * 1e-200, "price": M / 3}
    with pytest.raises(InputError, match=cause):
        chosen(columns, task, features, target)


def test_every_way_in_gives_the_same_numbers(tmp_path):
    frame = pd.DataFrame({"cost": 2 * M + 1, "size": M / 4}, index=M[::-1])
    frame.to_csv(tmp_path / "data.csv", index=False)
    runs = [
        mlviz.run("gradient-descent?target=cost", data=tmp_path / "data.csv"),
        mlviz.run("gradient-descent?target=cost", data=frame),
        mlviz.run("gradient-descent?target=cost", data=frame.astype(str)),
        mlviz.run("gradient-descent?target=cost", data=(frame[["size"]], frame["cost"])),
        mlviz.run("gradient-descent", data=(list(M / 4), (2 * M + 1)[:, None])),
    ]
    assert len({tuple(run.result["theta"]) for run in runs}) == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (([1, 2, 3], [1, 2]), "a row for each value"),
        (([[1, 2], [3]], [1, 2]), "one length"),
        (([1j, 2], [1, 2]), "complex"),
        (pd.DataFrame(), "empty"),
        (np.eye(2), "a path, a DataFrame or"),
    ],
)
def test_bad_data_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        mlviz.run("gradient-descent", data=data)


def test_a_target_is_never_ignored():
    with pytest.raises(InputError, match="target of this built-in data is “price"):
        mlviz.run("gradient-descent?dataset=houses&target=rooms")
    with pytest.raises(InputError, match="no column “rooms”"):
        mlviz.run("gradient-descent?dataset=houses&target=rooms", data=(M, M))


def test_a_download_holds_the_points_placed_by_hand():
    _, settings, _ = links.parse("gradient-descent?dataset=blobs&edits=clear;add:1,2,1;add:3,4,0")
    table = read(sheet.csv_of(sheet.table_of(settings, "binary", {})), "points.csv")
    assert table.to_dict("list") == {"x₁": [1, 3], "x₂": [2, 4], "y": ["positive", "negative"]}


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("iris", datasets.load_iris),
        ("cancer", datasets.load_breast_cancer),
        ("digits", datasets.load_digits),
    ],
)
def test_real_sets_match_their_source(name, load):
    data, source = CATALOGUE[name].load({"seed": 0}), load()
    order = list(map(list(source.feature_names).index, data.features)) if data.n < 64 else range(64)
    assert np.array_equal(data.X, source.data[:, order]) and CATALOGUE[name].credit
    assert np.array_equal(
        np.take(data.classes, data.y), source.target_names[source.target].astype(str)
    )


def test_features_and_a_pair_of_classes_from_a_built_in_set():
    query = "dataset=penguins&features=body mass (g)&positive=Adelie&negative=Gentoo"
    data = loading.load(links.parse(f"gradient-descent?{query}")[1], "binary")
    assert data.classes == ("Gentoo", "Adelie") and np.bincount(data.y).tolist() == [123, 151]
    assert data.X.shape == (274, 1)


def test_pandas_waits_until_a_table_is_used():
    script = (
        "import sys, mlviz, mlviz.ui.page; mlviz.run('logistic-regression?dataset=iris');"
        "sys.exit(bool({'pandas', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
