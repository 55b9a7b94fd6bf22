"""The columns, parts and sheets of a file, for the controls that choose among them."""

from dataclasses import dataclass

from mlviz.data.reading import UNTOLD, Reading


@dataclass(frozen=True)
class Outline:
    """What there is to choose from in a file."""

    columns: tuple[str, ...] = ()
    features: tuple[str, ...] = ()  # the columns that can be learned from
    parts: tuple[str, ...] = ()  # those that could name each row's part
    target: str = ""  # those in use
    part: str = ""
    found: Reading = UNTOLD
    sheets: tuple[str, ...] = ()
