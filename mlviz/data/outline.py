"""The columns, parts and sheets of a file, for the controls that choose among them."""

from dataclasses import dataclass

from mlviz.data.reading import UNTOLD, Reading
from mlviz.words import say


@dataclass(frozen=True)
class Outline:
    """What there is to choose from in a file."""

    columns: tuple[str, ...] = ()
    features: tuple[str, ...] = ()  # the columns that can be learned from
    parts: tuple[str, ...] = ()  # those that could name each row's part
    target: str = ""  # those in use
    part: str = ""
    other_targets: tuple[str, ...] = ()  # a few columns that the user may have meant instead
    found: Reading = UNTOLD
    sheets: tuple[str, ...] = ()

    def hint_at_targets(self) -> str:
        """Name the other likely targets, as a link would give them."""
        if not self.other_targets:
            return ""
        settings = say(", ").join(f"target={name}" for name in self.other_targets)
        return say("Other likely targets: {settings}.", settings=settings)
