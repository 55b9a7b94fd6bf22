"""What could be misread gives the right value, is said, and can be reversed."""

import numpy as np
import openpyxl
import pytest
import xlwt

import mlviz
from mlviz.data.errors import Question
from mlviz.data.files import plain
from mlviz.data.own import OwnFile
from mlviz.ui import preview
from tests.data.writing import choose, read, saved, xlsx

NORTH, SOUTH = "N1,1,12\nN2,2,13\nN3,3,17\nN4,4,18\n", "S1,2,14\nS2,3,15\nS3,5,21\nS4,6,22\n"
SALES = [12, 13, 17, 18, 14, 15, 21, 22]


def table(text, **options):
    return read(text.encode(), **options)


def reversed_by(content, label, task="regression"):
    """The data as read, and after the offer with this label is taken."""
    data = choose(content, task)
    return data, choose(content, task, **dict(data.offers)[label])


@pytest.mark.parametrize(
    "rows",
    [
        f"{NORTH}{SOUTH}Total sales,26,132\n",
        f"{NORTH}Subtotal,10,60\n{SOUTH}Subtotal,16,72\nTotal,26,132\n",
        f"{NORTH}North total,10,60\n{SOUTH}South total,16,72\nAll regions,26,132\n",
        f"{NORTH}{SOUTH}Class average,3.3,16.5\n",
        f"{NORTH}{SOUTH}\nMean,3.25,16.5\nSD,1.67,3.66\nMin,1,12\nMax,6,22\nN,8,8\n",
        f"{NORTH}{SOUTH}Std. dev.,1.56,3.43\n",
        f"Total,26,132\n{NORTH}{SOUTH}",
        f"{NORTH}{SOUTH}合计,26,132\n",
        f"{NORTH}{SOUTH},26,132\n",
    ],
)
def test_summaries_are_skipped_and_named(rows):
    data, kept = reversed_by(f"region,ads,sales\n{rows}", "Keep these rows")
    assert data.y.tolist() == SALES and "Skipped as totals or averages: line" in data.notes[0]
    assert kept.m == len(rows.split("\n")) - 1 - rows.count("\n\n")


def test_summaries_named_in_a_column_of_numbers():
    rows = "".join(f"{k},{y}\n" for k, y in enumerate(SALES))
    found = table(f"x,y\n{rows}Total,132\nMean,16.5\nSD,3.66\n")
    assert found.to_dict("list") == {"x": list(range(8)), "y": SALES}


@pytest.mark.parametrize("name", ["Total Recall", "Mean Girls", "SD", "Max", "#3", ""])
@pytest.mark.parametrize("place", [0, 1])
def test_a_row_that_only_sounds_like_no_data_stays(name, place):
    row = f"{name},9,40\n"
    found = table(f"name,ads,sales\n{NORTH}{row * place}{SOUTH}{row * (1 - place)}")
    assert sorted(found["sales"]) == sorted([*SALES, 40])


@pytest.mark.parametrize("row", ["Max Power,6,22\n", "Max,6,22\n", "Total Recall,3,16\n"])
def test_a_name_with_numbers_that_fit_by_chance_stays(row):
    assert len(table(f"name,ads,sales\n{NORTH}{SOUTH}{row}")) == 9
    assert len(table(f"name,ads,sales\n{SOUTH}{row}{NORTH}")) == 9


def test_a_class_called_average_and_a_true_sum_stay():
    assert len(table("x,grade\n1,poor\n2,average\n3,good\n5,average\n9,good\n4,average\n")) == 6
    assert table("x,y\n0,0\n1,3\n2,6\n3,9\n4,12\n10,30\n")["y"].mean() == 10


def test_a_row_commented_out_is_named():
    data, kept = reversed_by("x,y\n1,2\n#3,4\n5,6\n7,9\n", "Keep the commented rows")
    assert data.y.tolist() == [2, 6, 9] and "line 3, “#3,4”" in data.notes[0]
    assert kept.y.tolist() == [2, 4, 6, 9]


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("a\tb\n900\t5\n1.000\t6", [900, 1], [900, 1000]),
        ("a b\n900 5\n1.000 6", [900, 1], [900, 1000]),
        ("a;b\n1.234;5\n950;6", [1.234, 950], [1234, 950]),
        ("a;b\n1,234;5\n2,345;6", [1234, 2345], [1.234, 2.345]),
        ("a\tb\n2,104\t5\n852\t6", [2104, 852], [2.104, 852]),
    ],
)
def test_an_ambiguous_mark_is_asked_about(text, point, comma):
    with pytest.raises(Question, match=r"line \d could be.*decimal='\.'") as asked:
        table(text)
    answers = [table(text, **told)["a"].tolist() for _, told in asked.value.offers]
    assert answers == [point, comma]
    OwnFile("sample", text.encode()).check()


def test_prices_are_read_and_the_mark_is_said():
    text = "area\tprice\n2,104\t$399,900\n852\t$179,900\n"
    data, other = reversed_by(text, "Read “2,104” as 2.104")
    assert data.X[:, 0].tolist() == [2104, 852] and data.y.tolist() == [399900, 179900]
    assert other.y.tolist() == [399.9, 179.9]
    assert read(xlsx(data=[["x", "y"], [1, "$1,130"], [2, "$950"]]))["y"].tolist() == [1130, 950]


def test_a_second_table_is_offered():
    with pytest.raises(Question, match=r"second table.* line 4") as asked:
        table(text := "x,y\n1,2\n3,4\ny,x\n5,6\n7,8")
    assert table(text, **asked.value.offers[0][1]).to_dict("list") == {"y": [5, 7], "x": [6, 8]}


def test_spellings_of_a_label_are_one_class():
    text = "x,y\n1,no\n2,no\n3,No\n6,Yes\n7,yes.\n8,Yes\n"
    data, apart = reversed_by(text, "Keep the spellings apart", "classes")
    assert data.classes == ("no", "Yes") and data.y.tolist() == [0, 0, 0, 1, 1, 1]
    assert len(apart.classes) == 4


@pytest.mark.parametrize("mark", [-999, -9999, -99.9, 9999])
def test_a_stand_in_is_a_gap(mark):
    text = "x,y\n" + "".join(f"{k},{y}\n" for k, y in enumerate([*SALES, mark]))
    data, kept = reversed_by(text, "Keep them as numbers")
    assert data.y.tolist() == SALES and kept.y[-1] == mark
    assert table("x,y\n1,-2000\n2,-999\n3,500\n4,999\n5,800\n")["y"].notna().all()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("shift_jis", ["身長", "体重"]),
        ("big5", ["面積", "價格"]),
        ("euc_kr", ["면적", "가격"]),
        ("cp1251", ["Площадь", "Цена"]),
        ("cp1250", ["Powierzchnia użytkowa", "Wartość mieszkań"]),
    ],
)
def test_encodings_are_found_named_and_can_be_told(encoding, names):
    content = f"{','.join(names)}\n150,50\n151,52\n152,54\n".encode(encoding)
    assert list(read(content)) == list(read(content, encoding=encoding)) == names
    assert list(read(content, encoding="latin-1")) != names
    assert "The encoding is latin-1" in preview.of_table(read(content, encoding="latin-1"))


@pytest.mark.parametrize(
    ("text", "told", "expected"),
    [
        ("a~b\n1~2\n3~4", {"separator": "~"}, {"a": [1, 3], "b": [2, 4]}),
        ("a 1,50\nb 2,25", {"separator": " "}, {"x": ["a", "b"], "y": [1.5, 2.25]}),
        ("9,9\n8,8\n1,2\n3,4", {"skip": 2}, {"x": [1, 3], "y": [2, 4]}),
        ("10,20\n1,2\n3,4", {"header": True}, {"10": [1, 3], "20": [2, 4]}),
        ("7,7\n10,20\n1,2", {"header": 1}, {"10": [1], "20": [2]}),
        ("2015,2016\n1,2", {"header": False}, {"x": [2015, 1], "y": [2016, 2]}),
        ("2015,2016\n1,2", {"header": None}, {"x": [2015, 1], "y": [2016, 2]}),
    ],
)
def test_the_reader_does_as_it_is_told(tmp_path, text, told, expected):
    (path := tmp_path / "told.csv").write_text(text)
    assert mlviz.read_table(path, **told).to_dict("list") == expected


@pytest.mark.parametrize(
    "told", [{"separator": "ab"}, {"decimal": ";"}, {"encoding": "zip"}, {"skip": -1}]
)
def test_a_bad_option_is_named(told):
    with pytest.raises(mlviz.InputError, match=f"^{next(iter(told))} cannot be"):
        mlviz.read_table("any.csv", **told)


def test_only_a_hopeless_file_fails_the_check():
    OwnFile("fine", b"a b,c\n1 2\n3 4\n").check()
    for content in (b"", b"Dear all,\nthe data will follow.", b"\0\1\2\3" * 50):
        with pytest.raises(mlviz.InputError, match="Cannot read"):
            OwnFile("bad", content).check()


def test_sheets_by_name_and_by_place():
    book = xlsx(one=[["x", "y"], [1, 2], [3, 4]], two=[["x", "y"], [5, 6], [7, 8]])
    data, other = reversed_by(book, "Use the sheet “two”")
    assert data.y.tolist() == [2, 4]
    assert other.y.tolist() == read(book, sheet=1)["y"].tolist() == [6, 8]
    with pytest.raises(mlviz.InputError, match=r"no “three”\. The sheets are “one”, “two”"):
        read(book, sheet="three")


ROWS = [["group", "rate", "y", "helper"], ["a", 0.12, 1, 7], [None, 0.07, 2, 8], ["b", 0.5, 3, 9]]


def formatted_xlsx():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in ROWS:
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    sheet.column_dimensions["D"].hidden = True
    for cell, code in zip(sheet["B"][1:], ["0%", "0.0%", "0.00%"], strict=True):
        cell.number_format = code
    return saved(book.save)


def formatted_xls():
    book, percent = xlwt.Workbook(), xlwt.easyxf(num_format_str="0.0%")
    sheet = book.add_sheet("data")
    for i, row in enumerate(ROWS):
        for j, cell in enumerate(row):
            if cell is not None:
                sheet.write(i, j, cell, *[percent] * (j == 1))
    sheet.merge(1, 2, 0, 0)
    sheet.col(3).hidden = True
    return saved(book.save)


@pytest.mark.parametrize("write", [formatted_xlsx, formatted_xls])
def test_a_workbook_is_read_as_it_is_shown(write):
    shown = {"group": ["a", "a", "b"], "rate": [12, 7, 50], "y": [1, 2, 3]}
    assert read(write()).to_dict("list") == shown
    keeps = {changes.get("keep") for _, changes in choose(write(), "regression").offers}
    assert keeps >= {("merged",), ("fractions",), ("hidden",)}
    raw = read(write(), keep="merged,fractions,hidden")
    assert raw["group"].isna().sum() == 1 and raw.iloc[0].tolist() == ROWS[1]


def test_formulas_with_no_value_are_named():
    book = xlsx(data=[["x", "y", "z"], [1, 2, "=A2*2"], [3, 4, "=A3*2"]])
    assert "no stored value, the first in cell C2" in choose(book, "regression").notes[0]


def test_libsvm():
    found = table("+1 1:2 3:1 # first\n-1 2:1.5\n\n-1\n")
    assert found.to_numpy().tolist() == [[2, 0, 1, 1], [0, 1.5, 0, -1], [0, 0, 0, -1]]
    assert table("1 0:5 1:6\n0 1:7\n").to_numpy().tolist() == [[5, 6, 1], [0, 7, 0]]
    with pytest.raises(mlviz.InputError, match="Line 3"):
        table("1 1:2\n0 1:3\n1 1:x\n")


def test_octave_text():
    text = (
        "# Created by Octave 8.4.0\n# name: X\n# type: matrix\n# rows: 2\n# columns: 2\n"
        " 1 2\n 3 4\n\n\n# name: y\n# type: int32 matrix\n# ndims: 2\n 2 1\n 0\n 1\n\n\n"
        "# name: about\n# type: string\n# elements: 1\n# length: 2\nhi\n"
    )
    assert table(text).to_numpy().tolist() == [[1, 2, 0], [3, 4, 1]]


def test_a_table_of_words_alone():
    rows = "sunny,hot,no\nrain,mild,yes\nsunny,mild,no\nrain,hot,yes\n"
    data = choose(f"sky,heat,play\n{rows}", "binary")
    assert data.features == ("sky = sunny", "heat = mild") and data.y.tolist() == [0, 1, 0, 1]
    assert table(rows).shape == (4, 3)


@pytest.mark.parametrize(
    "flaw", ["", "Total,1,2\n", "#c,1,2\n", "b,-999,2\n", "b,x,2\n", " b ,NA,1e3\n", ",,\n"]
)
def test_a_long_file_reads_the_same_in_bulk(monkeypatch, flaw):
    values = np.random.default_rng(0).normal(size=4000)
    text = "Title\nk,x,y\n" + "".join(f"a,{v},{k}\n" for k, v in enumerate(values.tolist())) + flaw
    used, bulk = [], plain.read
    monkeypatch.setattr(plain, "read", lambda *given: used.append(bulk(*given)) or used[-1])
    fast = table(text)
    assert flaw or used[0] is not None
    monkeypatch.setattr(plain, "read", lambda *given: None)
    assert fast.equals(table(text)) and fast["x"][:4000].tolist() == values.tolist()
