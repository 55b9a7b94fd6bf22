"""The same habits in other words, languages and formats, and true data that looks like them."""

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz.live.sheet import csv_of
from tests.data.test_habits import NORTH, SALES, SOUTH, table
from tests.data.writing import choose, mat, read, xlsx

HEAD = "region,ads,sales\n"


def column(cells, **options):
    rows = "".join(f"{k + 3}\t{cell}\n" for k, cell in enumerate(cells))
    return table(f"n\tp\n{rows}", **options)["p"]


@pytest.mark.parametrize(
    "foot",
    [
        "Gesamtergebnis,26,132",
        "Year to date,26,132",
        'סה"כ,26,132',
        "Total sales,27,140",
        "Total,,",
        "Total,3.25,16.5",
        "Średnia,3.25,16.5\nOdchylenie standardowe,1.67,3.66",
        "Rata-rata,3.25,16.5",
        "M,3.25,16.5\ns,1.67,3.66",
        "count,8,8\nmean,3.25,16.5\nmin,1,12\n25%,2,13.75\n50%,3,16\nmax,6,22",
    ],
)
def test_summaries_under_any_name(foot):
    assert table(f"{HEAD}{NORTH}{SOUTH}{foot}\n")["sales"].tolist() == SALES


def test_subtotals_with_no_name_or_of_one_row():
    assert table(f"{HEAD}{NORTH},10,60\n{SOUTH},16,72\n")["sales"].tolist() == SALES
    assert len(table(f"{HEAD}{NORTH}N total,10,60\nX,1,5\nX total,1,5\n{SOUTH}S total,16,72")) == 9


@pytest.mark.parametrize(
    "text",
    [
        "firm,sales,staff\nBP,240,67\nEni,130,32\nShell,380,90\nTotal,260,101",
        "x,grade\n1,poor\n2,poor\n8,good\n9,good\n5,average",
        "x,z,eclipse\n1,1,partial\n3,4,annular\n5,2,partial\n9,8,partial\n4,9,total",
        "state,a\nND,3\nMN,9\nIA,6\nNE,4\nSD,3",
        "sector,a,b\nOil,3,5\nFood,9,12\nCars,6,8\nMedia,7,7",
        "film,a,b\nUp,3,5\nTotal Recall,3,5\nJaws,6,8\nBig,7,1",
        "πόλη,a,b\nΑθήνα,3,5\nΛάρισα,3,5\nΒόλος,6,8\nΆρτα,7,1",
        "name,a,b\nA,1,2\nB,2,4\nC,3,6\nD,6,12",
        f"{HEAD}{NORTH}{SOUTH}S5,26,132",
    ],
)
def test_true_last_rows_stay(text):
    assert len(table(text)) == text.count("\n")


def test_a_closing_total_that_does_not_add_up_is_named():
    data = choose(f"{HEAD}{NORTH}{SOUTH}Total,5,19\n", "regression")
    assert data.m == 9 and "line 10, “Total 5 19”" in data.notes[0]


def test_random_tables_lose_no_row():
    rng = np.random.default_rng(0)
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Max", "Min"]
    for _ in range(15):
        m, n = rng.integers(4, 12), rng.integers(2, 4)
        frame = pd.DataFrame(rng.integers(0, 30, (m, n))).add_prefix("x")
        frame.insert(0, "name", rng.permutation(names)[:m])
        assert len(table(frame.to_csv(index=False))) == m


@pytest.mark.parametrize(
    ("values", "gap"),
    [
        ([-12, 3, 17, 28, 14, -5, -99], True),
        ([110, 250, 170, 280, 140, 999], True),
        ([2, 93, 17, 28, 14, 55, 999], True),
        ([0, 0, 0, 0, -999], True),
        ([12, 13, 17, -9999.99], True),
        ([12, 13, 17, -32768], True),
        ([19, 29, 49, 99, 149, 999], False),
        ([19.99, 29.99, 9.99, 999.99], False),
        ([1, 2, 5, 12, 40, 150, 999], False),
        ([1200, 340, 5000, 40, 150, 2999, -99], False),
    ],
)
def test_stand_ins_and_true_values(values, gap):
    assert column(values).isna().tolist() == [False] * (len(values) - 1) + [gap]


@pytest.mark.parametrize(
    "cells",
    [
        "CHF 1'200|CHF 950|CHF 0",
        "1 200 ₽|950 ₽|0 ₽",
        "1 200 руб.|950 руб.|0",
        "1,200원|950원|0원",
        "￥1,200|￥950|￥0",
        "Rs. 1,200|Rs. 950|Rs. 0",
        "1.200,-|950,-|0,-",
        " $1,200.00 | $950.00 | $-   ",
        "$1,200|950|0",
        "1200%|950%|0",
        "1200 m2|950 m2|0 m2",
        "1200 sq ft|950 sq ft|0 sq ft",
    ],
)
def test_money_and_units(cells):
    assert column(cells.split("|")).tolist() == [1200, 950, 0]


def test_a_price_typed_as_text_among_numbers():
    book = xlsx(data=[["x", "y"], [1, 980], [2, "$1,130"], [3, 1200], [4, 1500]])
    assert read(book)["y"].tolist() == [980, 1130, 1200, 1500]


@pytest.mark.parametrize("mark", "，；:~^")
def test_rare_separators(mark):
    assert table("a,b\n1,2\n3,4\n".replace(",", mark)).to_dict("list") == {"a": [1, 3], "b": [2, 4]}


@pytest.mark.parametrize(
    ("labels", "y"),
    [
        ("Iris-setosa,iris setosa,Iris_setosa,other", [0, 0, 0, 1]),
        ("Y,yes,N,No", [1, 1, 0, 0]),
        ("AA,Aa,aa,AA", [0, 1, 2, 0]),
        ("A,A-,A+,a", [0, 2, 1, 0]),
    ],
)
def test_spellings(labels, y):
    rows = "".join(f"{k},{label}\n" for k, label in enumerate(labels.split(",")))
    assert choose(f"x,y\n{rows}", "classes").y.tolist() == y


@pytest.mark.parametrize("words", ["tr va te", "Train eval TEST", "обучение валидация тест"])
def test_parts_in_other_words(words):
    a, b, c = words.split()
    data = choose(f"x,y,set\n1,2,{a}\n2,4,{a}\n4,8,{b}\n5,9,{c}\n", "regression")
    assert (data.train.y.tolist(), data.heldout.y, data.test.y) == ([2, 4], [8], [9])


def test_a_misspelt_part_is_named():
    with pytest.raises(mlviz.InputError, match="holds “tset”"):
        choose("x,set,y\n1,train,2\n2,train,4\n4,test,8\n5,tset,9\n", "regression")


def test_libsvm_under_long_comments_and_with_other_labels():
    assert table("# about\n" * 30 + "1 qid:4 1:10\n0 qid:4 2:35\n").shape == (2, 3)
    assert table("1 1:10\n0 1:25\n").to_numpy().tolist() == [[10, 1], [25, 0]]
    with pytest.raises(mlviz.InputError, match="Line 1"):
        table("1,2 1:1 2:.5\n2 3:2\n1,3 1:1 3:1\n")


def test_variables_under_other_names():
    X, y = np.array([[1, 2], [3, 4], [5, 7]]), np.array([0, 1, 1])
    both = np.c_[X, y].tolist()
    assert read(mat(inputs=X, labels=y, m=3)).to_numpy().tolist() == both
    assert read(mat(data=both, alpha=0.1)).to_numpy().tolist() == both
    assert choose(mat(trainX=X, trainY=y, testX=X[:2], testY=y[:2]), "binary").test.m == 2


def test_octave_ranges_and_structs():
    text = (
        "# name: s\n# type: scalar struct\n# ndims: 2\n 1 1\n# length: 1\n"
        "# name: x\n# type: scalar\n9\n\n"
        "# name: y\n# type: matrix\n# rows: 1\n# columns: 3\n 4 5 7\n\n"
        "# name: X\n# type: double_range\n# base, limit, increment\n1 2 0.5\n"
    )
    assert table(text).to_dict("list") == {"x": [1, 1.5, 2], "y": [4, 5, 7]}


def test_a_download_reads_back_whole():
    names = ["a", "name", "b", "Note: see below", "#3", "Subtotal", "Total"]
    x, y = [1, np.nan, 2, np.nan, -999, 3, 6], [900, np.nan, 1.125, np.nan, 800, 700, 5]
    frame = pd.DataFrame({"name": names, "2015": x, "2016": y})
    pd.testing.assert_frame_equal(read(csv_of(frame)), frame)


@pytest.mark.parametrize(
    ("told", "train", "test", "error"),
    [
        ("", "x,y\n1,2\n2,4\n3,6\n4,8\n5,10", "x,y\n-999,2\n2,5", 1),
        ("", "x,y\n1,2\n400,800\n900,1800", "x,y\n1,2\n2,4\n3,6\n999,2000", 1),
        ("&skip=2", "a,1\nb,2\nx,y\n1,2\n2,4", "x,y\n1,4\n2,4\n3,6\n4,8", 1),
        ("&decimal=,", "x\ty\n900\t9\n1.000\t10", "x\ty\n1.200\t14", 4),
        ("", "2 1:1\n4 1:2", "3,7\n4,9", 1),
    ],
)
def test_a_test_file_is_read_beside_its_training_file(tmp_path, told, train, test, error):
    (tmp_path / "a").write_text(train)
    (tmp_path / "b").write_text(test)
    scene = mlviz.run(f"linear-regression?solver=normal{told}", tmp_path / "a", test=tmp_path / "b")
    assert scene.result["test_error"] == pytest.approx(error)


def test_labels_are_spelt_as_in_the_training_rows():
    train = pd.DataFrame({"x": [1, 2, 5, 6], "y": ["no", "no", "Y", "Y"]})
    test = pd.DataFrame({"x": [1, 1, 1, 7], "y": ["NO", "NO", "NO", "yes"]})
    scene = mlviz.run("svm?positive=yes", train, test=test)
    assert scene.frames.data.classes == ("no", "Y") and scene.result["test_error"] == 0
    assert scene.model.classes_.tolist() == ["Y", "no"]  # sorted, as in scikit-learn
