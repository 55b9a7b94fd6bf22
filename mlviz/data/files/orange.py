"""Orange's tables: under the names are a line of types and a line of roles."""

import csv
import re
from dataclasses import replace

from mlviz.data.files import delimited
from mlviz.data.names import unique
from mlviz.data.reading import Reading
from mlviz.data.table import DataTable

_HEADING = re.compile(r"([^\n]{1,100000})\n([^\n]{1,100000})\n([^\n]{0,100000})\n")
_TYPE = re.compile("c|d|s|t|continuous|discrete|string|text|time|basket")
_ROLE = re.compile(r"c|m|i|w|class|meta|ignore|weight|\S+=\S*")
_TARGET_ROLES = {"c", "class"}
_IGNORED_ROLES = {"m", "i", "w", "meta", "ignore", "weight"}


def is_one(text: str) -> bool:
    """Say whether text has Orange's three header lines: names, types and roles."""
    if not _HEADING.match(text):
        return False
    names, types, roles = _heading(text)
    if len(names) < 2 or len(types) != len(names) or len(roles) > len(names):
        return False
    lists_of_values = [cell for cell in types if not _TYPE.fullmatch(cell)]
    return (
        len(lists_of_values) < len(types)
        and all(" " in cell or not cell for cell in lists_of_values)
        and all(_ROLE.fullmatch(word) for word in " ".join(roles).split())
        and sum(map(bool, roles)) < len(names)  # a feature has no role, as a row of data would
    )


def read(text: str, told: Reading) -> DataTable:
    """Read an Orange file, with the target and the ignored columns that it declares."""
    names, _, roles = _heading(text)
    header, _, _, rows = text.split("\n", 3)
    found = delimited.read(f"{header}\n\n\n{rows}", told)  # lines keep their numbers
    target = ""
    ignored = []
    for name, role in zip(unique(names), roles, strict=False):
        if _TARGET_ROLES.intersection(role.split()):
            target = name
        elif _IGNORED_ROLES.intersection(role.split()):
            ignored.append(name)
    return replace(found, target=target, ignored=tuple(ignored))


def _heading(text: str) -> list[list[str]]:
    """Give the cells of the first three lines."""
    lines = text.split("\n", 3)[:3]
    separator = "\t" if "\t" in lines[0] else ","
    return [next(csv.reader([line], delimiter=separator), []) for line in lines]
