"""Reading what a training loop prints, such as "Iteration 5: w = [0.2 0.3], b = 0.1"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from mlviz.homework.printout import Printout, counts_steps, kind_of, printout_of_columns
from mlviz.learn.run import Array

NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf(?:inity)?\b)"
_WORD = r"[a-zα-ω_][a-zα-ω_\d]*|[\u4e00-\u9fff]+"
_TOKEN = re.compile(rf"(?P<number>{NUMBER})|(?P<word>{_WORD})|(?P<newline>\n)")
_CLOSING = re.compile(r"final|found|optimal|optimi[sz]ed|learned|converged|result|最终|最优|结果")
_STEP_LABELS = (  # each becomes "step 5"
    r"第 *(\d+) *[次步轮代个](?:迭代|更新|训练)?",
    r"\bafter (\d+) (?:iteration|step|epoch|update)s?",
    r"\b(?:iter|iteration|step|epoch) ?\[?(\d+) ?/ ?\d+\]?",
    r"(?m)^ *(\d+) *:",
    r"\b(?:iter|iteration|step|epoch)(\d+)",
)
_ONE_NUMBER = ("step", "bias", "training error", "validation error")

Record = dict[str, list[float]]  # what was printed for one step, by name


@dataclass
class _Field:
    """A name, and the numbers that follow it."""

    name: str
    starts_line: bool
    numbers: list[float] = field(default_factory=list)


def with_plain_steps(text: str) -> str:
    """Return the text with every way of labelling a step written as "step 5"."""
    for label in _STEP_LABELS:
        text = re.sub(label, r"step \1 ", text)
    return text


def split_closing(text: str) -> tuple[str, Array | None]:
    """Split off closing lines such as "Final theta: …", and return the θ that they give."""
    lines = text.splitlines()
    for k in range(max(1, len(lines) - 60), len(lines)):
        if not _CLOSING.search(lines[k]):
            continue
        body = "\n".join(lines[:k])
        with_theta = [each for each in _records("\n".join(lines[k:])) if _theta_names(each)]
        if len(with_theta) > 1 or not re.search(r"\d", body):
            continue
        if not with_theta:
            return body, None
        return body, _printout(with_theta).numbers[0]
    return text, None


def printout_of_log(text: str) -> Printout | None:
    """Return the θ of each step or else its J, or None if the text is no log of several steps."""
    records = _records(text)
    with_theta = [record for record in records if _theta_names(record)]
    if len(with_theta) > 1:
        return _printout(_with_opening_step(with_theta))
    with_cost = [record for record in records if "cost" in record or "training error" in record]
    if len(with_cost) > 1:
        return _printout(_with_opening_step(with_cost), is_cost=True)
    labelled = [record for record in records if "step" in record and len(record) > 1]
    if len(labelled) > 1:
        return _printout(labelled)
    return _printout(with_theta) if len(with_theta) == 1 and text.count("\n") == 0 else None


def _fields(text: str) -> Iterator[_Field]:
    """Yield each name with its numbers, which may run on over lines that have no words."""
    words: list[str] = []
    current = _Field("", starts_line=True)
    starts_line = True
    words_are_stale = False  # they stand on an earlier line
    for token in _TOKEN.finditer(text):
        if token["newline"]:
            starts_line = True
            words_are_stale = True
        elif token["word"]:
            if words_are_stale:
                words = []
            words.append(token["word"])
            words_are_stale = False
        else:
            if words or (current.numbers and kind_of(current.name) in _ONE_NUMBER):
                yield current
                current = _Field(_name_in(words), starts_line)
            current.numbers.append(float(token["number"]))
            words = []
            starts_line = False
    yield current


def _name_in(words: list[str]) -> str:
    """Return the word that names the numbers: "cost" in "the cost at this theta"."""
    if not words:
        return ""
    if kind_of(words[-1]) == "step":
        return "step"
    if kind_of("_".join(words[-2:])) == "validation error":
        return "validation error"
    if words[-1] in ("w", "b") and words[0] in ("w", "b", "final"):
        return words[-1]
    if words[:2] == ["w", "b"]:
        return "w, b"
    if words[:2] == ["b", "w"]:
        return "theta"
    for word in words:
        kind = kind_of(word)
        if kind in ("cost", "training error"):
            return kind
        if kind not in ("step", "unknown"):
            return word
    return words[-1]


def _records(text: str) -> list[Record]:
    """Group the fields by step. A new step begins where a name comes round again."""
    records: list[Record] = [{}]
    for each in _fields(text):
        if not each.numbers or (each.name and kind_of(each.name) == "other"):
            continue
        name = each.name or "unnamed numbers"
        if name in records[-1] or (name == "step" and each.starts_line):
            records.append({})
        if name == "w, b":
            records[-1]["w"] = each.numbers[:-1]
            records[-1]["b"] = each.numbers[-1:]
        else:
            records[-1][name] = each.numbers
    return records


def _theta_names(record: Record) -> list[str]:
    return [name for name in record if kind_of(name) in ("theta", "bias")]


def _with_opening_step(records: list[Record]) -> list[Record]:
    """Number a first record that has no label, as "Initial theta" has none, as step 0."""
    opening, *rest = records
    if "step" in opening or not all("step" in record for record in rest):
        return records
    if all(rest[0].get(name) == numbers for name, numbers in opening.items()):
        return rest
    if rest[0]["step"] == [0]:
        rest = [record | {"step": [record["step"][0] + 1]} for record in rest]
    return [opening | {"step": [0.0]}, *rest]


def _printout(records: list[Record], is_cost: bool = False) -> Printout:
    """Return the names that every record has as columns."""
    shared = [name for name in records[0] if all(name in record for record in records)]
    if is_cost:
        shared = [name for name in shared if name in ("step", "cost", "training error")]
    columns = []
    for name in shared:
        column = "numbers" if name == "unnamed numbers" else name
        columns += [column] * len(records[0][name])
    rows = []
    for record in records:
        rows.append(np.array([number for name in shared for number in record[name]]))
    printout = printout_of_columns(rows, columns)
    if "step" in shared and counts_steps(np.array([each["step"][0] for each in records])):
        return printout
    return replace(printout, labels=None)
