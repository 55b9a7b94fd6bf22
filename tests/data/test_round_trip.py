"""A table written in any supported form reads back equal."""

import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mlviz import InputError
from mlviz.live.sheet import csv_of
from tests.data.writing import choose, mat, read, xls, xlsx

NAMES = ["area", "weight, kg", "Größe (m)", "a;b", 'the "best"', "sepal length", "x1", "price $"]
LABELS = ["yes", "not fire", "São Paulo", "a, b", "c; d", '5" nail', "<=50K", "it's"]
HOSTILE = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "# note", "<img src=x>", "![a](b)", "% fat", "+"]
ROUNDED = st.integers(-(10**9), 10**9).map(lambda hundredths: hundredths / 100)


@st.composite
def tables(draw, numbers=ROUNDED, words=(NAMES, LABELS)):
    names = draw(st.lists(st.sampled_from(words[0]), min_size=2, max_size=5, unique=True))
    m = draw(st.integers(3, 12))
    table = pd.DataFrame({n: draw(st.lists(numbers, min_size=m, max_size=m)) for n in names})
    if draw(st.booleans()):
        labels = draw(st.lists(st.sampled_from(words[1]), min_size=m, max_size=m))
        table[draw(st.sampled_from(names))] = labels
    if draw(st.booleans()):
        table.iloc[draw(st.integers(0, m - 1)), draw(st.integers(0, len(names) - 1))] = np.nan
    return table


@st.composite
def text_files(draw, table):
    separator = draw(st.sampled_from(",;\t "))
    gap = draw(st.sampled_from(["NA", "?", "n/a"] + [""] * (separator != " ")))
    marks = str.maketrans(",.", draw(st.sampled_from([",.", ".,", "\xa0,", "'."])))
    style = draw(st.sampled_from([".2f", ",.2f", ".11e"]))

    def cell(value):
        if value != value:
            return gap
        return value if isinstance(value, str) else format(value, style).translate(marks)

    file = io.StringIO()
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer = csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting)
    file.write(draw(st.sampled_from(["", "Survey results\n\n", "# saved 2024-05-01, by hand\n"])))
    header = draw(st.booleans()) or (separator == " " and table.shape[1] == 2)  # as in: a 1,50
    writer.writerows([list(table)] * header + [map(cell, row) for row in table.to_numpy(object)])
    file.write(draw(st.sampled_from(["", "\n\n", "\nSource: our own survey of the area\n"])))
    return file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))), header


def assert_same(found, table, names=True):
    expected = table if names else table.set_axis(found.columns, axis=1)
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


@settings(max_examples=100, phases=[Phase.generate])
@given(st.data(), tables())
def test_text(data, table):
    content, header = data.draw(text_files(table))
    assert_same(read(content, keep="stand-ins"), table, header)


@given(tables(), st.sampled_from([xls, lambda rows: xlsx(data=rows)]), st.booleans())
def test_workbooks(table, write, header):
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    assert_same(read(write([list(table)] * header + rows), keep="stand-ins"), table, header)


@given(tables(st.floats(-1e30, 1e30)))
def test_mat(table):
    numbers = table.select_dtypes("number").assign(last=1.0)
    content = mat(X=numbers.to_numpy()[:, :-1], y=numbers["last"].to_numpy())
    assert_same(read(content, keep="stand-ins"), numbers, names=False)


@settings(max_examples=60)
@given(tables(st.floats(allow_nan=False), ([*NAMES, *HOSTILE], [*LABELS, *HOSTILE])))
def test_a_download_reads_back_and_holds_no_formula(table):
    content = csv_of(table)
    assert_same(read(content, keep="stand-ins"), table)
    cells = {cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row}
    assert not [text for text in HOSTILE if text[0] in "=+-@" and text in cells]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*'\n\n\n,,;\t  "#%.-|', "1", "25", "2015", "ab", "NA", "inf"])))
def test_any_text_gives_a_table_or_a_message(pieces):
    with suppress(InputError):
        table = read("".join(pieces).encode(), "noise.txt")
        assert len(table) and table.columns.is_unique
        assert np.isfinite(choose(table, "any", "all", "").X).all()
