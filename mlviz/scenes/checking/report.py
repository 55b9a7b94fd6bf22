"""The verdict on a student's work, in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlviz.homework.assignment import Assignment
from mlviz.homework.hints import HINTS
from mlviz.homework.marking import Marking
from mlviz.settings.controls import written
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

RIGHT = {
    "cost": later("Your cost is right."),
    "gradient": later("Your gradient is right."),
    "history": later("Every step of your history is right."),
}
WRONG = {
    "cost": later("Your cost is wrong."),
    "gradient": later("Your gradient is wrong."),
    "history": later("Your history is wrong."),
}


def verdict_of(marking: Marking) -> str:
    paths, changes = marking.paths, marking.reading.changes
    inferred = say("It was read with {settings}.", settings=_listed(changes)) * bool(changes)
    if not marking.slips:
        alpha = num(marking.reading.assignment.alpha)
        doubt = say("If you meant α = {alpha}, there is a slip.", alpha=alpha)
        hint = sentences(doubt, say(HINTS[marking.doubt])) if marking.doubt else ""
        return sentences(say(RIGHT[marking.part]), inferred, hint)
    where = ""
    if paths and paths.wrong is not None:
        where = say("The first wrong step is {step:,}.", step=int(paths.steps[paths.wrong]))
    hints = [say(HINTS[slip]) for slip in marking.slips if slip in HINTS]
    two = say("Two slips together give your numbers.") * (len(hints) == 2)
    instead = say("It would be right with {settings}.", settings=_listed(marking.instead))
    return sentences(
        say(WRONG[marking.part]),
        two,
        *hints,
        marking.evidence,
        where,
        inferred,
        instead * bool(marking.instead),
    )


def _listed(changes: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name}={num(value, 6) if isinstance(value, float) else written(value)}"
        for name, value in changes.items()
    )


def assumed(a: Assignment, markings: Sequence[Marking]) -> list[str]:
    """Which X, y and θ the work was held against, and what was read into it."""
    X = say_count(
        "X is {n:,} training row by {columns:,} columns, the first all ones.",
        "X is {n:,} training rows by {columns:,} columns, the first all ones.",
        a.m,
        columns=a.X.shape[1],
    )
    scaled = say("The others are standardised.") if a.is_scaled else say("Nothing is scaled.")
    lines = [sentences(X, scaled, _labels(a))]
    if a.is_network:
        shapes = ", ".join(f"{rows} × {columns}" for _, (rows, columns) in a.shape.blocks)
        lines.append(say("θ is each Θ ({shapes}) row by row, bias first.", shapes=shapes))
    notes = dict.fromkeys(note for marking in markings for note in marking.notes)
    return [*lines, sentences(*notes)] if notes else lines


def _labels(a: Assignment) -> str:
    classes = a.data.classes if a.data else ()
    if len(classes) > 2:
        return say("y has a column of 0 and 1 for each class.")
    if classes and a.is_perceptron:
        return say("y is +1 for “{name}”, and else −1.", name=classes[1])
    if classes:
        return say("y is 1 for “{name}”, and else 0.", name=classes[1])
    return say("y is standardised too.") if a.y_scaler.mean.any() else ""
