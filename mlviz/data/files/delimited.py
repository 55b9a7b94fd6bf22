"""Text -> Table: finding the separator, and leaving out comments and ruled lines."""

import csv
import io
import re
from _csv import Reader
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from mlviz.data.errors import Misfit, Question
from mlviz.data.files import numerals, plain, table
from mlviz.data.files.grid import SPACES, Record, gather
from mlviz.data.limits import SPARE_ROWS, check_shape
from mlviz.data.names import lines_listed
from mlviz.data.notes import Note, offer
from mlviz.data.reading import SEPARATORS, Reading
from mlviz.data.table import Table
from mlviz.errors import InputError
from mlviz.words import later, say

ALIGNED = "  "  # tabs or several spaces, so that a cell may hold single spaces
_MARKS = {"tab": "\t", "aligned": ALIGNED, "space": SPACES}
_RARE = ("，", "；", ":", "~", "^")  # separators only where no other fits
_SAMPLE, _SAMPLE_LINES = 100_000, 200  # characters, and lines
_LONG_LINE = 1_000_000
_SHEET_ROWS = 2**20  # a spreadsheet may save this many, nearly all of them empty
_NUMBER = re.compile(f"{numerals.pattern('.')}|{numerals.pattern(',')}")
_COMMENT = re.compile(r" *(#+|%+|//)(.*)")
_DECORATION = re.compile(
    r'(```\w*|"?sep=."?|@(?i:relation|attribute|data)\b.*|\x1a'
    r"|(?=[-=+|: \t]++$).*?(---|===).*)\s*$"  # a ruled line
)
_MARKUP = re.compile(r'\s*(<\?xml|<!doctype|<html|<table|\{\s*"|\[\s*[\[{]|%PDF|\{\\rtf)', re.I)


def read(text: str, told: Reading) -> Table:
    if _MARKUP.match(text[:_SAMPLE]):
        raise InputError(say("It is a web page, JSON or a document. Save the table in it as CSV."))
    if (breaks := text.count("\n")) > 2 * _SHEET_ROWS:
        check_shape(breaks, 1, SPARE_ROWS)
    start = len(text) - len(text.lstrip("\n"))
    head = text[start : start + _SAMPLE].split("\n")
    whole = len(text) <= start + _SAMPLE
    head = head[: None if whole or len(head) == 1 else -1]
    sample = [line for line in head if line.strip() and not _DECORATION.match(line)]
    bare = [line for line in sample if not _COMMENT.match(line)]
    marked_rows = len(bare) < 2  # as when every row starts with a colour or a rank: #1
    judged = (sample if marked_rows else bare)[:_SAMPLE_LINES]
    names = [told.separator] if told.separator else [*SEPARATORS, *_RARE]
    fits = {name: _fit(judged, _MARKS.get(name, name)) for name in names}
    name = max(fits, key=lambda name: fits[name][0] * (0.3 if name in _RARE else 1))
    separator, width = _MARKS.get(name, name), fits[name][1]
    header = _header_in_comment(sample, separator, width)
    firsts = [_is_number(cell) for line in judged for cell in _split(line, separator)[:1]]
    labelled = 2 * sum(firsts) < len(firsts)  # then #3 is a label, and not 3 commented out

    def parsed(text: str) -> Table:
        comments: list[tuple[int, str]] = []
        rule = Comments(separator, width, marked_rows, labelled, "comments" in told.keep)
        records = _records(_lines(text, rule, dict(header), comments), separator)
        found = table.build(gather(records, SPACES if separator == ALIGNED else separator), told)
        notes = (_on_separator(name), *found.notes, *_on_comments(comments))
        return replace(found, notes=notes, found=replace(found.found, separator=name))

    if not whole:
        with suppress(Misfit, Question):
            first = parsed("\n" * start + "\n".join(head[:_SAMPLE_LINES]))
            if found := plain.read(text, first, separator):
                return found
    return parsed(text)


def _on_separator(name: str) -> Note:
    return Note(
        lambda: say("Between the cells: {separator}.", separator=say(SEPARATORS.get(name, name))),
        routine=True,
    )


def _on_comments(comments: list[tuple[int, str]]) -> list[Note]:
    shown, count = comments[:3], len(comments)
    note = Note(
        lambda: say("Skipped as commented out: {lines}.", lines=lines_listed(shown, count)),
        offer(later("Keep the commented rows"), keep="comments"),
    )
    return [note] if comments else []


def _reader(lines: Iterable[str], separator: str) -> Reader:
    if separator == SPACES:
        lines = (" ".join(line.partition(" # ")[0].split()) + "\n" for line in lines)
    elif separator == ALIGNED:
        lines = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines)
    delimiter = "\t" if separator == ALIGNED else separator
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _split(line: str, separator: str) -> list[str]:
    return next(_reader([line[:_SAMPLE]], separator), [])


def _fit(sample: list[str], separator: str) -> tuple[float, int]:
    """How many lines this separator cuts evenly and cleanly, and into how many cells."""
    rows = [_split(line, separator) for line in sample]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return len(rows) / 4, 1
    numeric = Counter(len(row) for row in rows if any(map(_is_number, row)))
    width = max(widths, key=lambda count: (numeric[count] * count, widths[count]))
    even = [row for row in rows if len(row) == width][-30:]
    rough = sum(any(_uncut(cell.strip(), separator) for cell in row) for row in even) / len(even)
    return widths[width] * (1 - 0.6 * rough) * (1 if numeric[width] else 0.5), width


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip("$€£¥%()− \t")) is not None


def _uncut(cell: str, separator: str) -> bool:
    """Whether a cell still holds what looks like the true separator."""
    if _is_number(cell):
        return False
    if separator in (SPACES, ALIGNED) and re.search(r"[,;|](\S|$)|[,;|] [-.\d]", cell):
        return True
    pieces = re.split(r"[\s;|]+", cell, maxsplit=20)
    numbers = sum(map(_is_number, pieces))
    return "\t" in cell or (numbers > 1 and 2 * numbers > len(pieces))


def _header_in_comment(sample: list[str], separator: str, width: int) -> dict[str, str]:
    """The comment just above the rows, if it is their header, and the names in it."""
    comments = list(takewhile(_COMMENT.match, sample))
    if not 0 < len(comments) < len(sample):
        return {}
    line, below = comments[-1], _split(sample[len(comments)], separator)
    mark, rest = _COMMENT.findall(line)[0]
    cells = _split(line, separator)
    part_of_name = cells[0] == mark or rest.startswith(" of ") or (mark == "%" and rest[:1] != " ")
    header = line if part_of_name and len(cells) == width else rest
    names = _split(header, separator)
    sound = len(names) == width and ":" not in names[0] and not header.count('"') % 2
    if sound and any(map(_is_number, below)) and not any(map(_is_number, names)):
        return {line: header}
    return {}


@dataclass(frozen=True)
class Comments:
    """What tells a comment from a row that only starts like one, as with #N/A, #3 or #ff0000."""

    separator: str
    width: int
    marked_rows: bool
    labelled: bool
    kept: bool  # rows that are commented out

    def is_row(self, line: str) -> bool:
        cells = _split(line, self.separator)
        return len(cells) == self.width and any(map(_is_number, cells))

    def is_data(self, line: str, rest: str) -> bool:
        number = any(map(_is_number, _split(rest, self.separator)[:1]))
        commented_out = rest[:1] == " " or (number and not self.labelled)
        return self.is_row(line) and (self.marked_rows or not commented_out)


def _lines(
    text: str, rule: Comments, header: dict[str, str], commented: list[tuple[int, str]]
) -> Iterator[str]:
    """Every line, those that are no part of the table made blank so that the count holds."""
    comments = 0
    for number, line in enumerate(io.StringIO(text), 1):
        if len(line) > _LONG_LINE:  # count its cells before making them
            check_shape(1, line.count(rule.separator) + 1)
        if line[0] in ' #%/`s"@-=+|\x1a':
            if comment := _COMMENT.match(line):
                check_shape(comments := comments + 1, 1, SPARE_ROWS)
            if comment and not rule.is_data(comment[0], comment[2]):
                line = header.pop(comment[0], "") + "\n"
                if line == "\n" and rule.is_row(comment[2]):
                    line = comment[2] + "\n" if rule.kept else line
                    commented += [] if rule.kept else [(number, comment[0])]
            elif _DECORATION.match(line):
                line = "\n"
        yield line


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    reader, line = _reader(lines, separator), 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, separator):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise Misfit(
            say(
                'Line {line:,} has a quote (") that is not closed, or a cell too long for a table.',
                line=line,
            )
        ) from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines goes on into what looks like the next row."""
    for cell in cells:
        following = _split(cell.partition("\n")[2].partition("\n")[0], separator)
        numbers = sum(map(_is_number, following))
        if len(following) >= max(len(cells), 2) and numbers > (separator == SPACES):
            return True
    return False
