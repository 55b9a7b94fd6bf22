"""What was skipped, merged or assumed. A note outlives a request, so it is worded when shown."""

from collections.abc import Callable
from dataclasses import dataclass

from mlviz.data.errors import Offers
from mlviz.words import say


@dataclass(frozen=True)
class Note:
    text: Callable[[], str]
    offers: Callable[[], Offers] = tuple  # what reverses it
    column: str = ""  # if given, it matters only while this column is in use
    routine: bool = False  # it changes no number, so only the preview shows it


def offer(label: str, **changes: object) -> Callable[[], Offers]:
    """Offer one choice. `label` is marked with `later`, and a `keep` adds to what is kept."""
    return lambda: ((say(label), changes),)
