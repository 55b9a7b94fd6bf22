"""The user's own validation and test rows, words as features, and the controls for them."""

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz import cli
from mlviz.data.own import OwnFile
from mlviz.live import links, sheet
from mlviz.settings import loading
from mlviz.settings.data_controls import changed, data_controls
from tests.data.writing import choose, mat

RNG = np.random.default_rng(0)
ALL = pd.DataFrame({"a": RNG.normal(size=30), "b": RNG.normal(size=30), "y": RNG.normal(size=30)})
TRAIN, VALIDATION, TEST = ALL[:16], ALL[16:24], ALL[24:]
LINK = "linear-regression?solver=normal&degree=1&lam=0&scale=true&holdout=0.5"
SHOP = pd.DataFrame(
    {
        "id": list("pqrstu"),
        "colour": ["red", "green", "blue"] * 2,
        "size": [1.0, 2, 4, 3, 7, 5],
        "y": [1.0, 5, 3, 3, 7, 5],
    }
)


def settings(query):
    return links.parse(f"gradient-descent?dataset=file&file=f&{query}")[1]


def ways_in(folder):
    yield (
        TRAIN,
        VALIDATION[["y", "b", "a"]].rename(columns=str.upper),
        (TEST[["a", "b"]].to_numpy(), TEST["y"].to_numpy()),
    )
    yield (ALL.assign(split=np.repeat(["Train", "val", "test"], [16, 8, 6])),)
    paths = [folder / f"{k}.dat" for k in range(3)]
    for path, rows in zip(paths, (TRAIN, VALIDATION, TEST), strict=True):
        rows.to_csv(path, sep=" ", header=False, index=False)
    yield paths
    variables = {}
    for ending, rows in {"": TRAIN, "val": VALIDATION, "test": TEST}.items():
        variables |= {f"X{ending}": rows[["a", "b"]].to_numpy(), f"y{ending}": rows["y"].to_numpy()}
    (folder / "ex.mat").write_bytes(mat(**variables))
    yield (folder / "ex.mat",)
    yield paths[0], folder / "ex.mat", folder / "ex.mat"
    yield (mlviz.read_table(folder / "ex.mat"),)


def test_every_way_of_giving_parts_gives_the_errors_of_a_fit_to_the_training_rows(tmp_path):
    def design(rows):
        return np.c_[np.ones(len(rows)), rows[["a", "b"]]]

    theta = np.linalg.lstsq(design(TRAIN), TRAIN["y"])[0]
    errors = [np.mean((design(rows) @ theta - rows["y"]) ** 2) for rows in (VALIDATION, TEST)]
    for given in ways_in(tmp_path):
        result = mlviz.run(LINK, *given).result
        assert [result["validation_error"], result["test_error"]] == pytest.approx(errors)


def test_the_command_line_takes_parts_and_never_writes_over_one(tmp_path):
    train, test = (str(tmp_path / name) for name in ("train.csv", "test.csv"))
    TRAIN.to_csv(train, index=False)
    TEST.drop(columns="b").to_csv(test, index=False)
    command = ["export", "gradient-descent", "--data", train, "--test", test, "-o"]
    with pytest.raises(SystemExit, match=r"“test\.csv” has no column “b”"):
        cli.main([*command, str(tmp_path / "out.csv")])
    with pytest.raises(SystemExit, match="is the data file"):
        cli.main([*command, test])


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        (TEST.assign(b="word"), "“b” holds text in"),
        ((np.ones((2, 3)), np.ones(2)), "nothing matches “x₃”"),
    ],
)
def test_a_mismatch_names_the_column(test, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        mlviz.run(LINK, TRAIN, test=test)


def test_parts_share_their_classes_and_sparse_files_their_columns():
    files = {"f": OwnFile("f", b"1 1:1 3:2\n2 2:1\n3 1:4\n"), "t": OwnFile("t", b"3 1:5\n2 2:6\n")}
    test = loading.load(settings("test=t"), "binary", files).test
    assert test.X.tolist() == [[5, 0, 0], [0, 6, 0]] and test.y.tolist() == [1, 0]
    with pytest.raises(mlviz.InputError, match="no training example has: “-1”"):
        loading.load(settings("test=t"), "binary", files | {"t": OwnFile("t", b"-1 1:5\n")})


def test_words_are_offered_encoded_and_predicted_from():
    data = choose(SHOP, "regression")
    assert data.features == ("size",) and "“id”" in data.notes[0] and "“colour”" in data.notes[1]
    data = choose(SHOP, "regression", **dict(data.offers)["Use the words too"])
    assert data.features == ("size", "colour = green", "colour = red")
    assert data.columns == ("size", "colour")
    assert (data.inputs(SHOP) == data.X).all()
    assert data.inputs([2, "Red"]).tolist() == data.inputs([["2", "red"]]).tolist() == [[2, 0, 1]]
    for rows, cause in [
        ([2, "pink"], "“colour” cannot be “pink”"),
        (["big", "red"], "“size” must be a number"),
        ([2], "needs 2 values"),
        (SHOP[["size"]], "no column “colour”"),
    ]:
        with pytest.raises(mlviz.InputError, match=cause):
            data.inputs(rows)


@pytest.mark.parametrize("labels", [[-1, 1], [0.5, 2.0], [False, True], ["no", "yes"]])
def test_labels_come_back_as_they_were_given(labels):
    found = choose(pd.DataFrame({"x": [1, 2], "y": labels}), "binary").labels([0, 1]).tolist()
    assert found == labels and list(map(type, found)) == list(map(type, labels))


def test_the_sheet_keeps_every_column_under_hand_edits():
    s = settings("features=size&edits=move:0,9,8;remove:1;add:6,2,0")
    table = sheet.table_of(s, "regression", {"f": OwnFile("f", SHOP)})
    assert table.fillna("").to_dict("list") == {
        "id": [*"prstu", ""],
        "colour": ["red", "blue", "red", "green", "blue", ""],
        "size": [9, 4, 3, 7, 5, 6],
        "y": [8, 3, 3, 7, 5, 2],
    }


def test_the_sheet_as_a_file_is_the_same_data():
    files = {"f": OwnFile("f", TRAIN), "v": OwnFile("v", VALIDATION), "t": OwnFile("t", TEST)}
    s = settings("features=a&validation=v&test=t&edits=move:17,9,8;remove:1;add:6,2,0")
    saved = {"f": OwnFile("f", sheet.csv_of(sheet.table_of(s, "regression", files)))}
    after = s.model_copy(update=sheet.choices_for(s, "regression", files))
    one, other = loading.load(s, "regression", files), loading.load(after, "regression", saved)
    for part in ("train", "heldout", "test"):
        assert getattr(one, part).X.tolist() == getattr(other, part).X.tolist()


def test_controls_outlast_a_bad_choice_and_a_question():
    files = {"f": OwnFile("f", SHOP)}
    rows = {name: control for name, control, _ in data_controls(settings("target=z"), "any", files)}
    assert set(SHOP) < set(rows["target"].options) and "id" not in rows["features"].options
    asking = {"f": OwnFile("f", b"a;b\n1,234;5\n2,345;6")}
    assert "decimal" in [name for name, *_ in data_controls(settings(""), "any", asking)]
    assert (
        changed(settings("features=size,colour"), "target", "size", files)["features"] == "colour"
    )
    assert changed(settings(""), "features", ["", "size"], files)["features"] == "size"
    assert changed(settings("features=size"), "features", ["", "size"], files)["features"] == "all"
