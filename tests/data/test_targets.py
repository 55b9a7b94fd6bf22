"""Which column is learned, and that every picture says so."""

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz.api import files_for
from mlviz.live import experiment, links
from mlviz.scenes import TITLES, topic_named
from tests.live.browser import Tab

RNG = np.random.default_rng(0)
M = 36
A, B = RNG.normal(size=(2, M)).round(2)
TWO, THREE = np.arange(M) % 2, np.arange(M) % 3
MERGING = ("bias-variance", "regularization")  # pages that predict a number or two classes
VOYAGE = pd.DataFrame(
    {
        "PassengerId": np.arange(1, M + 1),
        "Survived": TWO,
        "Name": [f"person {chr(65 + k)}" for k in range(M)],
        "Age": A,
        "Fare": B,
        "Port": np.take(["C", "Q", "S"], THREE),
    }
)


def examples_for(link, data):
    files, overrides = files_for(link, data)
    topic, given, _ = links.chosen(link, **overrides)
    return experiment.set_up(topic, given, files).data


def learned(link, **columns):
    train = examples_for(link, pd.DataFrame(columns))
    return train.target, train.features


def table_of(tmp_path, text, encoding="utf-8", **told):
    path = tmp_path / "table"
    path.write_bytes(text.encode(encoding))
    return mlviz.read_table(path, **told)


@pytest.mark.parametrize("name", ["label", "Target", "CLASS", "y"])
def test_a_column_named_like_a_target_is_preferred_to_the_last(name):
    assert learned("svm", **{name: TWO}, a=A, last=THREE) == (name, ("a", "last"))
    assert learned("linear-regression", a=A, **{name: B}, last=THREE) == (name, ("a", "last"))


@pytest.mark.parametrize(
    ("link", "columns", "target"),
    [
        ("svm", {"x": A, "y": B, "colour": TWO}, "colour"),
        ("linear-regression", {"x": A, "y": B, "z": A * B}, "z"),
        ("linear-regression", {"x": A, "y": B, "site": VOYAGE.Port}, "y"),
        ("svm", {"class": THREE, "a": A, "y": TWO}, "y"),
        ("svm", {"label": VOYAGE.Name, "a": A, "ill": TWO}, "ill"),
        ("linear-regression", {"class": VOYAGE.Port, "a": A, "price": B}, "price"),
        # Links that were made while the last column was always the target.
        ("svm?features=class,a", {"class": THREE, "a": A, "ill": TWO}, "ill"),
        ("svm?positive=S", {"class": THREE, "a": A, "port": VOYAGE.Port}, "port"),
    ],
)
def test_a_name_is_passed_over_where_it_cannot_be_meant(link, columns, target):
    assert learned(link, **columns)[0] == target


def test_y_is_the_target_whatever_the_columns_of_x_are_called():
    X = pd.DataFrame({"class": THREE, "y": 1 - TWO, "a": A})
    for y in (TWO, pd.Series(TWO, name="ill")):
        train = examples_for("svm", (X, y))
        assert train.features == ("class", "y", "a") and train.y.tolist() == TWO.tolist()


@pytest.mark.parametrize("page", TITLES)
def test_every_view_names_the_target_and_any_merging_in_its_picture(page):
    topic = topic_named(page)
    for name, view in topic.views.items():
        task = view.task_for(topic.read({"view": name, "dataset": "file"}))
        if task in (None, "unlabelled"):
            continue
        columns = ["Age", "Fare"] if task == "regression" else ["Age", "Fare", "Port"]
        try:
            scene = mlviz.run(f"{page}?view={name}", data=VOYAGE[columns])
        except mlviz.InputError:
            continue  # this view needs another kind of table
        keeps_all = task == "classes" or (task == "any" and page not in MERGING)
        expected = "The target is “Port”: “S” against the rest."
        if task == "regression" or keeps_all:
            expected = f"The target is “{columns[-1]}”."
        assert expected in scene.lead and expected in scene.panels[0].note, name


def test_a_pair_is_named_and_built_in_data_is_left_alone():
    assert "“Port”: “S” against “C”." in mlviz.run("svm?negative=C", data=VOYAGE).lead
    assert "target" not in mlviz.run("svm").lead


def test_another_likely_target_takes_one_click_and_stays_named_under_a_pin():
    tab = Tab("logistic-regression").upload("voyage.csv", VOYAGE.to_csv(index=False))
    offers = [offer["label"] for note in tab.reply["notes"] for offer in note["offers"]]
    assert [label for label in offers if "Predict" in label] == ["Predict “Survived”"]
    tab.set(positive="Q").take("Predict “Survived”").send("pin")
    assert (tab.settings.target, tab.settings.positive) == ("Survived", "")
    assert "The target is “Survived”: “1” against “0”." in tab.scene["panels"][0]["note"]


def test_an_error_names_the_other_likely_targets():
    with pytest.raises(mlviz.InputError, match=r"“Fare” has .* targets: target=Survived\.$"):
        mlviz.run("svm", data=VOYAGE.drop(columns="Port"))
    with pytest.raises(mlviz.InputError, match=r"“Port” holds text.*target=Fare"):
        mlviz.run("linear-regression", data=VOYAGE)
    with pytest.raises(mlviz.InputError, match=r"one class.*target=Survived"):
        mlviz.run("svm", data=VOYAGE.assign(Port="S"))


@pytest.mark.parametrize("name", ["row.names", "row_names", "rownames"])
def test_rs_row_names_are_no_feature(name):
    assert learned("svm", **{name: 2 * np.arange(M) + 5}, a=A, ill=TWO) == ("ill", ("a",))


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [("train", "T", "F"), ("Train", True, False), ("is_test", "FALSE", "TRUE")],
)
def test_a_column_of_true_and_false_can_mark_the_training_rows(name, train, test):
    table = pd.DataFrame({"a": A, "price": B, name: np.where(THREE > 0, train, test)})
    result = mlviz.run("linear-regression?solver=normal", data=table).result
    assert result["theta"] == pytest.approx(np.polyfit(A[THREE > 0], B[THREE > 0], 1)[::-1])
    assert "test_error" in result


def test_wekas_attributes_name_the_columns(tmp_path):
    table = table_of(
        tmp_path,
        "% plants, 3\n@RELATION plants\n\n@ATTRIBUTE 'leaf width' REAL\n"
        "@attribute\theight numeric\n"
        "@attribute kind{'low, flat',tall}\n@DATA\n% first\n1.5,2,'low, flat'\n?, 3, tall\n"
        "2.5,4,\"low, flat\"\n3.5,5,'it\\'s'\n",
    )
    assert list(table) == ["leaf width", "height", "kind"]
    assert table["leaf width"].sum() == 7.5 and table.height.tolist() == [2, 3, 4, 5]
    assert table.kind.tolist() == ["low, flat", "tall", "low, flat", "it's"]


@pytest.mark.parametrize("types", ["d\tc\tc\tc", "low tall\tcontinuous\tcontinuous\tcontinuous"])
def test_oranges_types_and_roles_are_no_rows_and_declare_the_target(tmp_path, types):
    rows = "".join(
        f"{['low', 'tall'][y]}\t{a}\t{b}\t{y}\n" for y, a, b in zip(TWO, A, B, strict=True)
    )
    table = table_of(tmp_path, f"kind\ta\tb\tbatch\n{types}\nclass\t\t\tmeta\n{rows}")
    assert table.a.tolist() == A.tolist()
    train = examples_for("svm", table)
    assert (train.target, train.features) == ("kind", ("a", "b"))


def test_rows_of_letters_are_not_taken_for_oranges_heading(tmp_path):
    assert len(table_of(tmp_path, "cap,gill,stem\n" + "c,d,s\nc,m,w\n" * 4)) == 8


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("面积,价格", "gbk"),
        ("Größe,Preis", "cp1252"),
        ("面积,价格", "utf-16"),
        ("a,b", "utf-16-le"),
    ],
)
def test_a_short_header_is_not_drowned_by_rows_of_digits(tmp_path, header, encoding):
    rows = "".join(f"{50 + k % 97},{100 + 3 * k}\n" for k in range(2000))
    assert list(table_of(tmp_path, f"{header}\n{rows}", encoding)) == header.split(",")


@pytest.mark.parametrize("page", ["k-means", "pca", "anomaly-detection"])
def test_a_page_that_only_compares_with_labels_names_their_column(page):
    table = pd.DataFrame({"a": A, "b": B, "Faulty": np.where(THREE, "no", "yes")})
    assert "“Faulty” are only for comparison" in mlviz.run(page, table).panels[0].note
    assert not mlviz.run(page, table[["a", "b"]]).target_note


def test_the_python_and_the_table_of_runs_name_the_target():
    table = pd.DataFrame({"a": A, "Price\nin €": B})
    tab = Tab("linear-regression").upload("mine.csv", table.to_csv(index=False)).send("pin")
    code = tab.send("export", format="py").body.decode()
    assert "\n# The target is “Price in €”.\n" in code
    assert tab.send("export", format="runs").body.decode().count("“Price in €”") == 2


@pytest.mark.parametrize("link", ["gradient-descent?steps=5", "regularization?sweep=lam"])
def test_the_history_names_the_target_in_a_column_of_its_own(link, tmp_path):
    scene = mlviz.run(link, pd.DataFrame({"a": A, "Price, [1] epoch": B}))
    scene.save(tmp_path / "history.csv")
    saved = pd.read_csv(tmp_path / "history.csv")
    assert set(saved.pop("note")) == {"The target is “Price, [1] epoch”."}
    pd.testing.assert_frame_equal(saved, scene.table(), check_dtype=False)


def test_a_history_that_names_its_target_can_be_checked(tmp_path):
    table = pd.DataFrame({"a": A, "Price, [1] epoch": B})
    link = "gradient-descent?steps=8&alpha=0.01&scale=true"
    mlviz.run(link, table).save(tmp_path / "history.csv")
    assert mlviz.check(link, table, history=tmp_path / "history.csv").result["verdict"] == "right"
