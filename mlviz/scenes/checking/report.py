"""The verdict on a student's work, in words and as a result."""

from collections.abc import Sequence
from typing import Any

from mlviz.homework.assignment import Assignment
from mlviz.homework.hints import HINTS
from mlviz.homework.marking import UNKNOWN, Changes, Marking, Paths
from mlviz.homework.questions import listed
from mlviz.player.scene import Fix, Notice
from mlviz.settings.controls import written
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

LONGEST_LABEL = 60

HEADLINES = {
    ("cost", "right"): later("Your cost is right."),
    ("cost", "wrong"): later("Your cost is wrong."),
    ("cost", "unclear"): later("Your cost cannot be marked yet."),
    ("gradient", "right"): later("Your gradient is right."),
    ("gradient", "wrong"): later("Your gradient is wrong."),
    ("gradient", "unclear"): later("Your gradient cannot be marked yet."),
    ("history", "right"): later("Every step of your history is right."),
    ("history", "wrong"): later("Your history is wrong."),
    ("history", "unclear"): later("Your history cannot be marked yet."),
}
OTHER_NOTATION = {
    "lin": later("It is right in Lin's notation, but the notation is set to Ng's."),
    "ng": later("It is right in Ng's notation, but the notation is set to Lin's."),
}


def verdict_of(marking: Marking) -> str:
    """Put one marking into words."""
    headline = say(HEADLINES[marking.part, marking.verdict])
    if marking.verdict == "right":
        return sentences(headline, marking.evidence)
    if not marking.question:
        return _wrong(marking, headline)
    if not marking.slips:
        return sentences(headline, marking.evidence, marking.question.text)
    if marking.slips == UNKNOWN:
        return sentences(headline, marking.question.text)
    return sentences(headline, marking.question.text, say("If not, it is wrong."), _why(marking))


def _wrong(marking: Marking, headline: str) -> str:
    changes = marking.fits_with
    if list(changes) == ["notation"]:
        return sentences(say(OTHER_NOTATION[changes["notation"]]), headline, _why(marking))
    if not changes:
        return sentences(headline, _why(marking))
    elsewhere = say("It would be right with {settings}.", settings=listed(changes))
    if marking.slips == UNKNOWN:
        return sentences(headline, _where(marking.paths), elsewhere)
    return sentences(headline, _why(marking), elsewhere)


def _why(marking: Marking) -> str:
    hints = [say(HINTS[slip]) for slip in marking.slips if slip in HINTS]
    if len(hints) > 1:
        hints.insert(0, say("It has more than one mistake."))
    if marking.part == "history":
        return sentences(*hints, _where(marking.paths), marking.evidence)
    return sentences(*hints, marking.evidence, _where(marking.paths))


def _where(paths: Paths | None) -> str:
    if paths is None or paths.first_wrong is None:
        return ""
    return say("The first wrong step is {step:,}.", step=int(paths.steps[paths.first_wrong]))


def notice_of(markings: Sequence[Marking], is_example: bool) -> Notice:
    """Return the verdicts, with a button for each answer to a question."""
    text = sentences(*(verdict_of(marking) for marking in markings))
    if is_example:
        opening = say("This is an example, until you paste your own steps.")
        return Notice(sentences(opening, text), alert=False)
    buttons: dict[str, Changes] = {}
    for marking in markings:
        if marking.question:
            buttons |= marking.question.answers
        elif marking.fits_with:
            buttons[say("Use {settings}", settings=listed(marking.fits_with))] = marking.fits_with
    fixes = []
    for label, changes in buttons.items():
        fixes.append(Fix(label[:LONGEST_LABEL], {name: written(changes[name]) for name in changes}))
    return Notice(text, fixes, alert=any(marking.verdict == "wrong" for marking in markings))


def result_of(markings: Sequence[Marking], drawn: Marking, paths: Paths) -> dict[str, Any]:
    """Return `scene.result`. One wrong part makes the whole wrong, whatever else is unclear."""
    verdict = max((each.verdict for each in markings), key=("right", "unclear", "wrong").index)
    deciding = [marking for marking in markings if marking.verdict == verdict]
    slips = list(dict.fromkeys(slip for marking in deciding for slip in marking.slips))
    slips.sort(key=lambda slip: slip == "unknown")
    question = deciding[0].question
    verdicts = [verdict_of(marking) for marking in markings]
    return {
        "verdict": verdict,
        "slip": slips[0] if slips else None,
        "step": None if paths.first_wrong is None else int(paths.steps[paths.first_wrong]),
        "slips": slips,
        "parts": {marking.part: list(marking.slips) for marking in markings},
        "question": question.text if question else None,
        "argument": question.argument if question else None,
        "inferred": {name: new for each in markings for name, new in each.fits_with.items()},
        "explanation": sentences(*verdicts, held_against(drawn.assignment, markings)),
        "X": drawn.assignment.X,
        "y": drawn.assignment.y,
        "start": drawn.assignment.start,
    }


def held_against(assignment: Assignment, markings: Sequence[Marking]) -> str:
    """Say which X, y and θ the work was held against, and how it was read."""
    lines = [
        say_count(
            "X is {n:,} training example by {columns:,} columns, the first all ones.",
            "X is {n:,} training examples by {columns:,} columns, the first all ones.",
            assignment.m,
            columns=assignment.X.shape[1],
        ),
        say("The others are standardised.") if assignment.is_scaled else say("Nothing is scaled."),
        _labels(assignment),
    ]
    if not assignment.is_perceptron:
        lines.append(say("λ is {lam}.", lam=num(assignment.lam)))
    if assignment.is_network:
        shapes = ", ".join(f"{rows} × {columns}" for _, (rows, columns) in assignment.shape.blocks)
        lines.append(say("θ is each Θ ({shapes}) row by row, bias first.", shapes=shapes))
    notes = dict.fromkeys(note for marking in markings for note in marking.notes)
    return sentences(*lines, *notes)


def _labels(assignment: Assignment) -> str:
    classes = assignment.classes
    if len(classes) > 2 and assignment.has_signed_labels:
        return say("y has a column of −1 and +1 for each class.")
    if len(classes) > 2:
        return say("y has a column of 0 and 1 for each class.")
    if classes and assignment.has_signed_labels:
        return say("y is +1 for “{name}”, and else −1.", name=classes[1])
    if classes:
        return say("y is 1 for “{name}”, and else 0.", name=classes[1])
    if assignment.y_scaler.mean.any():
        return say("y is standardised too.")
    return ""
