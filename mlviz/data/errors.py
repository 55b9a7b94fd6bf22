"""States of the data that stop a run, and that the user may leave in one step."""

from collections.abc import Mapping
from typing import Any

from mlviz.errors import InputError
from mlviz.words import say, sentences

Offers = tuple[tuple[str, Mapping[str, Any]], ...]
"""Choices that take one click: a label, and the settings that it changes."""


class TooFew(InputError):
    """There are too few points to train on or to split, as when a drawing has just begun."""


class Misfit(InputError):
    """The cells do not make a table. Cut in another way, they might."""


class Question(InputError):
    """A file can be read in several ways. `text` asks which, and the message adds the arguments."""

    def __init__(self, text: str, offers: Offers) -> None:
        answers = []
        for _, changes in offers:
            answers += [f"{name}={value!r}" for name, value in changes.items()]
        how = say(
            "Give one of these to read_table, or in the link: {arguments}",
            arguments="  ".join(answers),
        )
        super().__init__(sentences(text, how))
        self.text = text
        self.offers = offers
