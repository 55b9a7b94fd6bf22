"""Each kind of fault in a text file gives the clean file's table, or a message with the cause."""

import numpy as np
import pytest

import mlviz
from tests.data.writing import read

CLEAN = {"area": [1234.5, 80.25, 610.0], "slope": [-0.5, 2.0, 0.125], "town": ["Zürich", "A", "B"]}
BODY = "1234.5,-0.5,Zürich\n80.25,2,A\n610,0.125,B\n"
CSV = f"area,slope,town\n{BODY}"
GERMAN = CSV.replace(",", ";").replace(".", ",")

SAME = {
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "doubled tabs": CSV.replace(",", "\t").replace("2\tA", "2\t\tA"),
    "spaces": "  " + CSV.replace(",", "   ").replace("\n", " \n "),
    "padding": CSV.replace(",", " , "),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "Markdown": "| area | slope | town |\n|---|--:|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.splitlines()),
    "code fence": f"```csv\n{CSV}```",
    "separator line": f"sep=;\n{GERMAN}",
    "last separator": CSV.replace("\n", ",\n"),
    "decimal commas": GERMAN,
    "decimal commas between spaces": GERMAN.replace(";", " "),
    "thousands commas": CSV.replace("1234.5", '"1,234.5"'),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\xa0234"),
    "true minus": CSV.replace("-", "−"),
    "accountant's minus": CSV.replace("-0.5", "(0.5)"),
    "minus behind": CSV.replace("-0.5", "0.5-"),
    "wide digits": CSV.replace("610", "６１０"),
    "units in cells": "area,slope,town\n$1234.5,-0.5 m,Zürich\n$80.25,2 m,A\n$610,0.125 m,B",
    "title": f"Survey of 2024,,\n,,\n{CSV}",
    "details": f"Exported,2025\nRows,3\n\n{CSV}",
    "comments": f'# One, "two\n% three\n{CSV}'.replace("80.25", "#7,8,C\n// four\n80.25"),
    "long description": "Words and more words\n" * 9 + f"Mean,7,3\n12,13,rows\nThe data:\n{CSV}",
    "header in a comment": f"# {CSV}",
    "units row": f"area,slope,town\n(m²),%,\n{BODY}",
    "group row": f"Plot,Plot,Place\n{CSV}",
    "empty rows": CSV.replace("A\n", "A\n\n , ,\n") + ",,\n\n",
    "repeated header": CSV.replace("A\n", "A\n\nSecond part,,\narea,slope,town\n"),
    "footer": f"{CSV}\nSource: survey, 2024\n",
    "total": f"{CSV}1924.75,1.625,Total\n",
    "separate accents": CSV.replace("ü", "u\u0308"),
}


def table(text):
    return read(text.encode(), "sample.csv")


@pytest.mark.parametrize("form", SAME)
def test_reads_as_the_clean_file(form):
    assert table(SAME[form]).to_dict("list") == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    assert read(CSV.encode(encoding), "sample.csv").to_dict("list") == CLEAN


def test_gbk():
    found = read("密度,好瓜\n0.5,是\n0.7,否\n".encode("gbk"), "sample.csv")
    assert found.to_dict("list") == {"密度": [0.5, 0.7], "好瓜": ["是", "否"]}


def test_an_accent_far_into_a_file():
    found = read(("x,y\n" + "1.5,plain\n" * 30_000 + "2,café\n").encode(), "long.csv")
    assert found["y"].iloc[-1] == "café"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n", {"x": [1], "y": [2]}),
        ("1 2\t-1\n3 4\t1", {"x₁": [1, 3], "x₂": [2, 4], "y": [-1, 1]}),
        ('1   2.\t"a b"\n3   4.\t"c"', {"x₁": [1, 3], "x₂": [2, 4], "y": ["a b", "c"]}),
        ("1 2 Iris setosa\n3 4 other", {"x₁": [1, 3], "x₂": [2, 4], "y": ["Iris setosa", "other"]}),
        ("New York\t1\nSan Jose\t2", {"x": ["New York", "San Jose"], "y": [1, 2]}),
        ("2015,3.5\n2016,4.5", {"x": [2015, 2016], "y": [3.5, 4.5]}),
        ("land,2015,2016\nA,1,2\nB,4,5", {"land": ["A", "B"], "2015": [1, 4], "2016": [2, 5]}),
        (",0,1\n0,.5,.2\n1,.3,.1", {"index": [0, 1], "0": [0.5, 0.3], "1": [0.2, 0.1]}),
        ('"a" "b"\n"1" 7 2\n"2" 3 4', {"index": [1, 2], "a": [7, 3], "b": [2, 4]}),
        ("# saved today, by me\nk,v\na,1\nb,2", {"k": ["a", "b"], "v": [1, 2]}),
        ("a,NA\nb,1\nc,2", {"x": ["a", "b", "c"], "y": [pytest.approx(np.nan, nan_ok=True), 1, 2]}),
        ("#,hp\n1,45\n2,60", {"#": [1, 2], "hp": [45, 60]}),
        ("ink,v\n#ff0000,1\n#00ff00,2", {"ink": ["#ff0000", "#00ff00"], "v": [1, 2]}),
        ("a,a,\n1,2,3\n4,5,6", {"a": [1, 4], "a (2)": [2, 5], "column 3": [3, 6]}),
        ("x,y\n1,+\n2,-\n3,None", {"x": [1, 2, 3], "y": ["+", "-", "None"]}),
        ('x,y\n1,"a\nb"\n2,Yes; no', {"x": [1, 2], "y": ["a\nb", "Yes; no"]}),
        ("a;b\n1,234;0,5\n2,345;1", {"a": [1.234, 2.345], "b": [0.5, 1]}),
        ("a;b\n1.234;0,5\n950;1", {"a": [1234, 950], "b": [0.5, 1]}),
        ("a\tb\n1,234\t0.5\n950\t1", {"a": [1234, 950], "b": [0.5, 1]}),
        ("@relation r\n@attribute a real\n@attribute c {0,1}\n@data\n5,0", {"a": [5], "c": [0]}),
    ],
)
def test_forms_that_look_alike(text, expected):
    assert table(text).to_dict("list") == expected


@pytest.mark.parametrize("mark", ["", "NA", "n/a", "NaN", "?", "-", "***", ".", "#N/A", "#DIV/0!"])
@pytest.mark.parametrize("row", range(3))
def test_marks_for_a_missing_value(mark, row):
    values = ["1", "2", "3"]
    values[row] = mark
    found = table("x,y\n" + "".join(f"{value},5\n" for value in values))
    assert found["x"].isna().tolist() == [k == row for k in range(3)]


def test_a_stray_word_is_a_gap_and_is_named():
    found = table("x,y\n1,2\nabout 3,4\n5k,6\n" + "7,8\n" * 20)
    assert np.flatnonzero(found["x"].isna()).tolist() == [1, 2]
    assert "“about 3” at line 3 count as gaps (cells: 2)" in found.attrs["notes"]


def test_many_words_keep_a_column_as_labels():
    found = table("x,doors\n" + "1,2\n2,3\n3,4\n4,5more\n" * 5)
    assert set(found["doors"]) == {"2", "3", "4", "5more"}


def test_cells_after_a_lost_separator_are_not_trusted():
    found = table("a,b,c,d\n" + "1,2,3,4\n" * 5 + "1,2 3,4,\n1,2,3,4\n")
    assert found.iloc[5].isna().tolist() == [False, True, True, True]


def test_a_last_row_with_only_a_name_is_data():
    assert len(table("name,x\nA,1\nB,2\nC,\n")) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no examples below it"),
        ("Dear all,\nthe data will follow.", "no column of numbers"),
        ("x,y\n1,5,2,5\n3,5,4,5", "2 names, but the rows have 4 cells"),
        ("x,y\n1,2\n3,4,5\n6,7", "2 columns, but line 3 has 3"),
        ("1 2 3\n4 5\n6 7 8", "3 columns, but line 2 has 2"),
        ('x,n\n1,"a\n2,b\n3,c', "Line 2 has a quote"),
        ("[\n[1,2,3],\n[4,5,6]\n]", "JSON"),
        ("\0\1\2\3" * 50, "not a text file"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(mlviz.InputError, match=f"Cannot read “sample.csv”.*{cause}"):
        table(text)


def test_paths(tmp_path):
    (tmp_path / "data.XLS").write_text(CSV, encoding="utf-8")
    assert mlviz.read_table(tmp_path / "data.XLS").to_dict("list") == CLEAN
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(mlviz.InputError, match="Cannot read"):
            mlviz.read_table(path)
