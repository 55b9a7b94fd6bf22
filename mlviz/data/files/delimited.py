"""Text with a row on each line -> DataTable."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from mlviz.data.errors import Misfit, Question
from mlviz.data.files import cells, plain, table
from mlviz.data.files.comments import COMMENT, DECORATION, CommentFilter, header_in_comment
from mlviz.data.files.grid import SPACES, Record, gather
from mlviz.data.files.separators import best_cut
from mlviz.data.limits import SPARE_ROWS, check_shape
from mlviz.data.notes import Note
from mlviz.data.reading import SEPARATORS, Reading
from mlviz.data.table import DataTable
from mlviz.errors import InputError
from mlviz.words import say

_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 200
_SHEET_ROWS = 2**20  # a spreadsheet may save this many, nearly all of them empty
_MARKUP = re.compile(r'\s*(<\?xml|<!doctype|<html|<table|\{\s*"|\[\s*[\[{]|%PDF|\{\\rtf)', re.I)


def read(text: str, told: Reading) -> DataTable:
    """Work out the separator and the comments from the first lines, and then read them all."""
    _check_could_be_table(text)
    blank_lines = len(text) - len(text.lstrip("\n"))
    is_long = len(text) > blank_lines + _SAMPLE_CHARACTERS
    head = text[blank_lines : blank_lines + _SAMPLE_CHARACTERS].split("\n")
    if is_long and len(head) > 1:
        del head[-1]  # it was cut short

    sample = [line for line in head if line.strip() and not DECORATION.match(line)]
    unmarked = [line for line in sample if not COMMENT.match(line)]
    every_row_is_marked = len(unmarked) < 2
    rows = (sample if every_row_is_marked else unmarked)[:_SAMPLE_LINES]
    cut = best_cut(rows, told.separator)
    header = header_in_comment(sample, cut)
    first_column_is_text = _first_column_is_text(rows, cut.separator)

    def read_carefully(text: str) -> DataTable:
        comments = CommentFilter(
            cut,
            every_row_is_marked,
            first_column_is_text,
            keeps_rows="comments" in told.keep,
            header=dict(header),
        )
        records = _records(comments.lines(text), cut.separator)
        grid = gather(records, SPACES if cut.separator == cells.ALIGNED else cut.separator)
        built = table.build(grid, told)
        notes = (_on_separator(cut.name), *built.notes, *comments.notes())
        return replace(built, notes=notes, found=replace(built.found, separator=cut.name))

    if is_long:  # try the fast way first
        with suppress(Misfit, Question):
            first_rows = read_carefully("\n" * blank_lines + "\n".join(head[:_SAMPLE_LINES]))
            if whole := plain.read(text, first_rows, cut.separator):
                return whole
    return read_carefully(text)


def _check_could_be_table(text: str) -> None:
    if _MARKUP.match(text[:_SAMPLE_CHARACTERS]):
        raise InputError(say("It is a web page, JSON or a document. Save the table in it as CSV."))
    lines = text.count("\n")
    if lines > 2 * _SHEET_ROWS:
        check_shape(lines, 1, SPARE_ROWS)


def _first_column_is_text(lines: list[str], separator: str) -> bool:
    rows = (cells.split(line, separator) for line in lines)
    is_number = [cells.is_number(row[0]) for row in rows if row]
    return 2 * sum(is_number) < len(is_number)


def _on_separator(name: str) -> Note:
    return Note(
        lambda: say("Between the cells: {separator}.", separator=say(SEPARATORS.get(name, name))),
        routine=True,
    )


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Give each row's cells, with the line on which it starts."""
    reader = cells.reader(lines, separator)
    line = 1
    try:
        for row in reader:
            spans_lines = reader.line_num > line
            if spans_lines and _swallows_rows(row, separator):
                raise csv.Error
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise Misfit(
            say(
                'Line {line:,} has a quote (") that is not closed, or a cell too long for a table.',
                line=line,
            )
        ) from None


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Say whether a cell of several lines goes on into what looks like the next row."""
    fewest_numbers = 2 if separator == SPACES else 1  # prose has spaces, and a number now and then
    for cell in row:
        _, _, later_lines = cell.partition("\n")
        second_line = cells.split(later_lines.partition("\n")[0], separator)
        numbers = sum(map(cells.is_number, second_line))
        if len(second_line) >= max(len(row), 2) and numbers >= fewest_numbers:
            return True
    return False
