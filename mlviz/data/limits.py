"""How much data mlviz takes, however it arrives."""

from mlviz.errors import InputError, refuse_over
from mlviz.words import later, say

MOST_BYTES = 20 * 2**20
MOST_ROWS = 200_000
MOST_COLUMNS = 5000
MOST_CELLS = MOST_BYTES // 2  # all that a text file of that size can hold
SPARE_ROWS = 1000  # for the titles, headers and footers around a table of MOST_ROWS
# Past these two, the products that training takes leave float64.
LARGEST = 1e50
SMALLEST = 1e-50


def check_bytes(size: int) -> None:
    """Refuse a file that is over the size limit."""
    if size > MOST_BYTES:
        raise InputError(say("Too large: the file is over the limit of 20 MB. Use part of it."))


def check_unpacked(size: int, most: int = MOST_BYTES) -> None:
    """Refuse a file that unpacks to more than `most` bytes."""
    if size > most:
        raise InputError(
            say(
                "Too large: the file, unpacked, is over the limit of {most} MB. Use part of it.",
                most=most // 2**20,
            )
        )


def check_shape(rows: int, columns: int, spare: int = 0) -> None:
    """Refuse a table past the limits.

    `spare` rows are allowed besides, while the table has yet to be found among titles and footers.
    """
    if spare and rows > MOST_ROWS + spare:
        raise InputError(
            say("Too large: more rows than the limit of {most:,}. Use a sample.", most=MOST_ROWS)
        )
    refuse_over(
        rows - spare,
        MOST_ROWS,
        later("Too large: {n} rows, and the limit is {most}."),
        say("Use a sample."),
    )
    refuse_over(
        columns,
        MOST_COLUMNS,
        later("Too large: {n} columns, and the limit is {most}."),
        say("Keep only those that you need."),
    )
    refuse_over(
        rows * columns,
        MOST_CELLS,
        later("Too large: {n} cells, and the limit is {most}."),
        say("Use fewer rows or columns."),
    )
