"""What the browser sends. docs/protocol.md describes each field."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, field_validator

from mlviz.settings.controls import written

Values = dict[str, str]
"""Some of a page's settings, as a link writes them."""


class LeftTab(BaseModel):
    """A tab as it was left."""

    given: Values = {}
    implied: Values = {}
    data: Values = {}  # the settings that say what its data is
    at: FiniteFloat | None = None  # the place on its timeline
    missed_data: bool = False  # the user has since chosen other data by hand


class PageMemory(BaseModel):
    given: Values = {}  # as the page was left
    shelved: str = ""  # the key on the shelf of the data that it shows
    implied: Values = {}  # what an example put in the link, and not the user
    typed: Values = {}  # the last text in each box
    refused: dict[str, tuple[str, str]] = {}  # text that waits in its box, and why
    by_hand: Values = {}  # the settings that go along to a tab which has not been opened yet
    data: Values = {}  # the data that the user chose by hand, which goes along too
    tabs: dict[str, LeftTab] = {}


class Memory(BaseModel):
    """What must outlast the link. The browser keeps it, so that Python keeps nothing."""

    pages: dict[str, PageMemory] = {}
    shelf: dict[str, Values] = {}  # each drawing, and all that is chosen about each table
    following: str = ""  # the entry of the shelf that goes along to other pages
    lang: str = ""
    step: FiniteFloat | None = None  # of a link that waits for its file


class Event(BaseModel):
    model_config = ConfigDict(extra="allow")  # an export has fields of its own

    type: Literal[
        "open", "arrive", "set", "view", "preset", "data", "exercise", "load", "blank", "clear",
        "pin", "add", "move", "remove", "act", "predict", "fix", "answer", "export", "complete",
        "veiled", "withdraw",
    ]  # fmt: skip
    changes: dict[str, str | list[str]] = {}
    from_here: bool = False
    name: str = ""
    again: bool = False  # the server had the table already
    part: Literal["validation", "test"] | None = None
    panel: int = 0
    x: Annotated[float, Field(gt=-1e50, lt=1e50)] = 0
    y: Annotated[float, Field(gt=-1e50, lt=1e50)] = 0
    group: int = 0
    row: Annotated[int, Field(gt=-(10**9), lt=10**9)] = 0
    handle: int = -1
    index: int = 0
    text: str = ""
    reveal: bool = False

    @field_validator("changes", mode="before")
    @classmethod
    def _as_text(cls, changes: Any) -> Any:
        """Turn the values of settings into text.

        Only the names of columns stay a list, as they may hold commas.
        """
        if not isinstance(changes, dict):
            return changes
        return {
            name: value if name == "features" and isinstance(value, list) else written(value)
            for name, value in changes.items()
        }


class Request(BaseModel):
    id: FiniteFloat
    link: str
    event: Event
    memory: Memory = Field(default_factory=Memory)
    at: FiniteFloat | None = None
    done: bool = True
    draft: bool = False
    has: int | None = None
    language: str = "en"

    @field_validator("memory", mode="wrap")
    @classmethod
    def _or_forgotten(cls, memory: Any, read: Any) -> Any:
        """Read what the browser remembers, or forget it if it is damaged.

        The browser would send a damaged memory for ever, and the link alone is the picture.
        """
        try:
            return read(memory)
        except ValidationError:
            return Memory()


Json = dict[str, Any]
