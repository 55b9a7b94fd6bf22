"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad data or a bad setting. The message is plain text that names the cause."""


def refuse_over(amount: float, most: float, what: str, remedy: str) -> None:
    """Refuse a job whose `amount` of `what` is past a stated limit, before it starts."""
    if amount > most:
        raise InputError(f"Too large: {amount:,.0f} {what}, and the limit is {most:,.0f}. {remedy}")
