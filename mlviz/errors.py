"""The errors that users are meant to see."""

from mlviz.words import say, sentences


class InputError(ValueError):
    """Bad data or a bad setting. The message is plain text that names the cause."""


class SettingError(InputError):
    """One setting is unknown, has a value that it cannot take, or does not fit the data.

    Where something else was changed, and left it unfit, the app resets it and says so.
    """

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def refuse_over(amount: float, most: float, refusal: str, remedy: str, **values: object) -> None:
    """Refuse a job past a stated limit, before it starts. Both sentences are translated here.

    `refusal` has the places {n} and {most}.
    """
    if amount > most:
        too_large = say(refusal, n=f"{amount:,.0f}", most=f"{most:,.0f}", **values)
        raise InputError(sentences(too_large, say(remedy)))
