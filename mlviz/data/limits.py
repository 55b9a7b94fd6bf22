"""How much data mlviz takes, however it arrives."""

from mlviz.errors import InputError, refuse_over

MOST_BYTES = 20 * 2**20
MOST_ROWS = 200_000
MOST_COLUMNS = 500
MOST_CELLS = MOST_BYTES // 2  # all that a text file of that size can hold
SPARE_ROWS = 1000  # for the titles, headers and footers around a table of MOST_ROWS
LARGEST, SMALLEST = 1e50, 1e-50  # past these, the products that training takes leave float64


def check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"Too large: {what} is over the limit of 20 MB. Use part of it.")


def check_shape(rows: int, columns: int, spare: int = 0) -> None:
    """With `spare`, the table has not been found yet among the rows, nor counted to its end."""
    if spare and rows > MOST_ROWS + spare:
        raise InputError(f"Too large: more rows than the limit of {MOST_ROWS:,}. Use a sample.")
    refuse_over(rows - spare, MOST_ROWS, "rows", "Use a sample.")
    refuse_over(columns, MOST_COLUMNS, "columns", "Keep only those that you need.")
    refuse_over(rows * columns, MOST_CELLS, "cells", "Use fewer rows or columns.")
