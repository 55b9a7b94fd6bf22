"""The errors that users are meant to see."""

from mlviz.words import say


class InputError(ValueError):
    """Bad data or a bad setting. The message is plain text that names the cause."""


class SettingError(InputError):
    """One setting is unknown, has a value that it cannot take, or does not fit the data.

    Where something else was changed, and left it unfit, the app resets it and says so.
    """

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def refuse_over(amount: float, most: float, what: str, remedy: str) -> None:
    """Refuse a job whose `amount` of `what` is past a stated limit, before it starts."""
    if amount > most:
        raise InputError(
            say(
                "Too large: {amount:,.0f} {what}, and the limit is {most:,.0f}. {remedy}",
                amount=amount,
                what=what,
                most=most,
                remedy=remedy,
            )
        )
