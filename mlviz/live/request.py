"""What the browser sends. docs/protocol.md describes each field."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

Values = dict[str, str]
"""Some of a page's settings, as a link writes them."""


class PageMemory(BaseModel):
    given: Values = {}  # as the page was left
    implied: Values = {}  # what a preset or another tab put in the link, and not the user
    typed: Values = {}  # the last text in each box
    aside: dict[str, Values] = {}  # by tab: what it could not take over from the tab before
    own: dict[str, Values] = {}  # by tab: what it had in their place


class Memory(BaseModel):
    """What must outlast the link. The browser keeps it, so that Python keeps nothing."""

    pages: dict[str, PageMemory] = {}
    shelf: dict[str, Values] = {}  # each drawing, and the choice of each file's columns
    following: str = ""  # the entry of the shelf that goes along to other pages
    lang: str = ""
    step: FiniteFloat | None = None  # of a link that waits for its file


class Event(BaseModel):
    model_config = ConfigDict(extra="allow")  # an export has fields of its own

    type: Literal[
        "open", "arrive", "set", "view", "preset", "data", "exercise", "load", "blank", "clear",
        "pin", "add", "move", "remove", "act", "predict", "fix", "answer", "export",
    ]  # fmt: skip
    changes: dict[str, str | bool | int | float | list[str] | list[int] | list[float]] = {}
    from_here: bool = False
    name: str = ""
    earlier: str | None = None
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


class Request(BaseModel):
    id: FiniteFloat
    link: str
    event: Event
    memory: Memory = Field(default_factory=Memory)
    at: FiniteFloat | None = None
    done: bool = True
    has: int | None = None
    language: str = "en"


Json = dict[str, Any]
