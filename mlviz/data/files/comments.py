"""Lines that are no part of a table: comments, and decoration such as ruled lines."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from mlviz.data.files.cells import any_number, split
from mlviz.data.files.separators import Cut
from mlviz.data.limits import SPARE_ROWS, check_shape
from mlviz.data.names import lines_listed
from mlviz.data.notes import Note, offer
from mlviz.words import later, say

COMMENT = re.compile(r" *(#+|%+|//)(.*)")
DECORATION = re.compile(
    r'(```\w*|"?sep=."?|@(?i:relation|attribute|data)\b.*|\x1a'
    r"|(?=[-=+|: \t]++$).*?(---|===).*)\s*$"  # a ruled line
)
_FIRST_CHARACTERS = ' #%/`s"@-=+|\x1a'  # with which either can begin
_LONG_LINE = 1_000_000


def header_in_comment(sample: list[str], cut: Cut) -> dict[str, str]:
    """If the comment just above the rows is their header, map that line to the header in it."""
    comments = list(takewhile(COMMENT.match, sample))
    if not 0 < len(comments) < len(sample):
        return {}
    line = comments[-1]
    first_row = split(sample[len(comments)], cut.separator)
    mark, rest = COMMENT.findall(line)[0]
    cells = split(line, cut.separator)
    mark_is_in_a_name = (  # as in "#", "# of rooms" and "%fat"
        cells[0] == mark or rest.startswith(" of ") or (mark == "%" and not rest.startswith(" "))
    )
    header = line if mark_is_in_a_name and len(cells) == cut.width else rest
    names = split(header, cut.separator)
    has_open_quote = header.count('"') % 2 == 1
    if len(names) != cut.width or ":" in names[0] or has_open_quote:
        return {}
    if any_number(names) or not any_number(first_row):
        return {}
    return {line: header}


@dataclass
class CommentFilter:
    """Tells a comment from a row that only starts like one, as with #N/A, #3 or #ff0000."""

    cut: Cut
    every_row_is_marked: bool  # as when each starts with a colour or a rank
    first_column_is_text: bool  # then #3 is a label, and not 3 commented out
    keeps_rows: bool  # those that are commented out
    header: dict[str, str]  # as `header_in_comment` gives it
    skipped_rows: list[tuple[int, str]] = field(default_factory=list)

    def lines(self, text: str) -> Iterator[str]:
        """Give every line. Those that are no part of the table are blank, so the count holds."""
        comments = 0
        for number, line in enumerate(io.StringIO(text), 1):
            if len(line) > _LONG_LINE:  # count its cells before making them
                check_shape(1, line.count(self.cut.separator) + 1)
            if line[0] not in _FIRST_CHARACTERS:
                yield line
                continue
            comment = COMMENT.match(line)
            if comment:
                comments += 1
                check_shape(comments, 1, SPARE_ROWS)
            if comment and not self._is_data(comment[0], comment[2]):
                yield self._in_place_of(number, comment[0], comment[2]) + "\n"
            elif DECORATION.match(line):
                yield "\n"
            else:
                yield line

    def notes(self) -> list[Note]:
        """Say which rows were skipped, once the lines have been read."""
        if not self.skipped_rows:
            return []
        shown = self.skipped_rows[:3]
        count = len(self.skipped_rows)
        note = Note(
            lambda: say("Skipped as commented out: {lines}.", lines=lines_listed(shown, count)),
            offer(later("Keep the commented rows"), keep="comments"),
        )
        return [note]

    def _in_place_of(self, number: int, comment: str, after_mark: str) -> str:
        """Give the header or the row that a comment holds, if it is to be read, and else ""."""
        if header := self.header.pop(comment, ""):
            return header
        if not self._is_row(after_mark):
            return ""
        if self.keeps_rows:
            return after_mark
        self.skipped_rows.append((number, comment))
        return ""

    def _is_row(self, line: str) -> bool:
        cells = split(line, self.cut.separator)
        return len(cells) == self.cut.width and any_number(cells)

    def _is_data(self, line: str, after_mark: str) -> bool:
        """Say whether the mark belongs to the first cell of a row."""
        if not self._is_row(line):
            return False
        if self.every_row_is_marked:
            return True
        if after_mark.startswith(" "):
            return False
        starts_with_number = any_number(split(after_mark, self.cut.separator)[:1])
        return self.first_column_is_text or not starts_with_number
