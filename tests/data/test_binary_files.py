import numpy as np
import pytest
from scipy.sparse import csc_matrix

from mlviz import InputError
from tests.data.writing import mat, read, xls, xlsx

ROWS = [["x", 2015, "kind"], [1.234, 5, "a"], [2.345, 6, "b"], [3.456, 7, "a"], [4.567, 8, "b"]]
CLEAN = {"x": [1.234, 2.345, 3.456, 4.567], "2015": [5, 6, 7, 8], "kind": list("abab")}


def test_the_sheet_of_data_is_found_and_named():
    table = read(xlsx(notes=[["Version", 2]], data=ROWS, empty=[]), "book.xlsx")
    assert table.to_dict("list") == CLEAN
    assert "The sheet is “data”" in table.attrs["notes"]


def test_a_table_set_in_from_the_corner_with_a_remark_beside_it():
    rows = [["Survey"], [], *([None, *row] for row in ROWS)]
    rows[4] += [None, "check this"]
    assert read(xls(rows), "book.xls").to_dict("list") == CLEAN


def test_true_numbers_are_not_swayed_by_numbers_typed_as_text():
    rows = [["x", "y"], [1.234, "0,5"], [2.345, "1,234"]]
    table = read(xlsx(data=rows), "book.xlsx")
    assert table.to_dict("list") == {"x": [1.234, 2.345], "y": [0.5, 1.234]}
    with pytest.raises(InputError, match="“1,234” at line 3 could be"):
        read(xlsx(data=[["x", "y"], [0.5, 7], [2.5, "1,234"]]), "book.xlsx")


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.parametrize("store", [np.asarray, csc_matrix])
def test_mat(compress, store):
    X, y = np.arange(6.0).reshape(3, 2) / 7, np.array([[1], [0], [10]], dtype=np.uint8)
    table = read(mat(compress, X=store(X), y=y, Xval=X), "ex.mat")
    assert list(table) == ["x₁", "x₂", "y"] and (table.to_numpy() == np.c_[X, y]).all()
    assert "not used: “Xval”" in table.attrs["notes"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            lambda: mat(Theta1=np.eye(2), Theta2=np.eye(2)),
            "needs variables X and y, and has “Theta1”",
        ),
        (lambda: mat(X=np.eye(3), y=np.ones(2)), "a row for each value of y"),
        (lambda: mat(X={"a": 1}, y=np.ones(2)), "X must be a matrix of numbers"),
        (lambda: mat(X=np.eye(30), y=np.ones(30))[:-20], "damaged"),
        (lambda: b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM", "-v7"),
        (lambda: xlsx(data=ROWS)[:-200], "damaged"),
        (lambda: xls(ROWS)[:700], "damaged"),
        (lambda: xlsx(data=[]), "empty"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content(), "file")
