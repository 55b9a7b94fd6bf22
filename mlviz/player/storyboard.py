"""What a scene is made of: panels of marks, a timeline, and the numbers behind them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from numpy.typing import ArrayLike

from mlviz.player.marks import Each, Mark
from mlviz.words import sentences

Changes = Mapping[str, Any]
"""New values for some of a page's settings."""

PYTHON_ONLY = {"sent": False}


@dataclass(frozen=True)
class Axis:
    label: str = ""
    range: tuple[float, float] = (0.0, 1.0)
    _: KW_ONLY
    log: bool = False
    ticks: Sequence[tuple[float, str]] | None = None  # (place, text), instead of automatic ones
    spoiler: bool = False  # its scale gives away how the run ends, so a question hides its ticks


@dataclass(frozen=True)
class Action:
    """What a click or drag in a panel does.

    `apply(x, y, handle)` gives changed settings, or a link to open. `handle` is the index of the
    grabbed point among the panel's `Points(handles=True)`, or −1 for a press on empty space.
    """

    hint: str
    apply: Callable[[float, float, int], Changes | str] = field(metadata=PYTHON_ONLY)
    drag: bool = True  # False: clicks only, for an action that is slow or leaves the page
    at: float | None = None  # the place on the timeline to show, paused, under the hand
    # (x, y) -> a sentence to show above the picture that a click there leads to.
    says: Callable[[float, float], str] | None = field(default=None, metadata=PYTHON_ONLY)


@dataclass(frozen=True)
class Panel:
    """Marks are drawn in order. A panel with a `z` axis is 3D."""

    title: str | Each
    marks: Sequence[Mark]
    x: Axis = Axis()
    y: Axis = Axis()
    z: Axis | None = None
    _: KW_ONLY
    axes: bool = True  # False: a diagram, table or thumbnail, with no ticks and no zoom
    equal: bool = False  # a unit of x is as long as a unit of y
    note: str = ""  # under the title: any scaling, slicing or sampling
    editable: bool = False  # points with `rows` can be added, moved and removed here
    action: Action | None = None
    camera: tuple[float, float] = (-35.0, 25.0)  # 3D: turn and tilt, in degrees
    # On a picture of the data: the row of features at a place, so that a click can be predicted.
    row_at: Callable[[float, float], Sequence[float]] | None = field(
        default=None, metadata=PYTHON_ONLY
    )
    # If its axes are not features: where examples are drawn, across and up.
    place_of: Callable[[Any], tuple[Any, Any]] | None = field(default=None, metadata=PYTHON_ONLY)
    spoiler: bool = (
        False  # all of it gives away how the run ends, so a question shows only its data
    )
    predicts: bool = False  # filled in for every page: it has `row_at`, and the scene a model


@dataclass(frozen=True)
class Timeline:
    """What the frames run over. `values` place them, so step 40 stays step 40 after a change."""

    name: str
    values: Sequence[float]
    labels: Sequence[str]  # beside the scrubber, such as "step 40 of 200"
    rest: int | None = None  # the frame on which the opening play stops; default: the last
    setting: str = ""  # if `values` are those of a setting, its name: the two then move together
    autoplay: bool = True  # False: a page opens on the resting frame, and does not play to it


@dataclass(frozen=True)
class Fix:
    label: str
    changes: Changes


@dataclass(frozen=True)
class Notice:
    """What happened and why, with remedies that take one click."""

    text: str
    fixes: Sequence[Fix] = ()
    alert: bool = True  # False: a finding, not a failure


@dataclass(frozen=True, repr=False)
class Storyboard:
    """`layout` places the panels by index, row by row: "001/002" is one large and two small.

    Panels 10 and up are "a", "b", …; "." is an empty cell.
    """

    panels: Sequence[Panel]
    layout: str
    timeline: Timeline
    captions: Sequence[str]  # a line of text for each frame
    _: KW_ONLY
    result: Mapping[str, Any] = field(default_factory=dict, metadata=PYTHON_ONLY)
    history: Mapping[str, ArrayLike] = field(default_factory=dict, metadata=PYTHON_ONLY)
    notice: Notice | None = None  # of the frame on which the timeline rests
    notices: Sequence[Notice | None] = ()  # one a frame, where they differ
    whole_timeline: Timeline | None = None  # in a draft, whose `timeline` has only a few frames
    frames: Any = field(default=None, metadata=PYTHON_ONLY)  # the Frames that it was drawn from
    # The rest is filled in for every page by mlviz.live.experiment.
    model: Any = field(default=None, metadata=PYTHON_ONLY)  # predicts, as in scikit-learn
    data_files: Sequence[str] = field(default=(), metadata=PYTHON_ONLY)  # never saved over
    target_note: str = ""  # names a user's target column, on any panel that is shown alone
    data_notes: Sequence[str] = field(default=(), metadata=PYTHON_ONLY)  # in `lead`, not in exports
    title: str = ""
    link: str = ""
    language: str = field(default="en", metadata=PYTHON_ONLY)
    lead: str = ""  # above the picture: what to watch, or how it differs from a pinned run
    leads: Sequence[str] = ()  # one a frame, where they differ
    workings: Sequence[str] = ()  # at each frame, how the new example is predicted
    classes: Sequence[str] = ()  # what a click can add on an editable panel
    opens_at: float | None = field(default=None, metadata=PYTHON_ONLY)

    def without_data_notes(self) -> Self:
        """Take the notes on how the user's file was read out of the heading."""
        if not self.data_notes:
            return self
        notes = sentences(*self.data_notes)
        lead, *leads = (text.replace(notes, "").strip() for text in (self.lead, *self.leads))
        return replace(self, lead=lead, leads=leads)
