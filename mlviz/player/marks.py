"""What can be drawn in a panel, in the panel's own units.

Any value may be wrapped in `Each`, to give it one value a frame. All text is plain text.
A coordinate that is NaN hides its element, and breaks a line.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import cycle, islice
from typing import Any, Literal, get_args

from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Each:
    """One value a frame: an array with the frames on its first axis, or a list."""

    frames: NDArray[Any] | Sequence[Any]


# One meaning a colour; static/palette.js gives each a light and a dark shade.
Color = Literal[
    "ink",  # decision boundaries, text
    "muted",  # guides, earlier states
    "faint",  # contour lines, what has not happened yet
    "paper",  # the background
    "model",  # what is being learned: its line, its path, its training cost
    "best",  # the optimum, the best so far, the accepted choice
    "alert",  # errors, mistakes, divergence
    "heldout",  # anything measured on rows that were not trained on
    "class0",  # the negative class, and negative numbers
    "class1",  # the positive class, and positive numbers
    "class2",
    "class3",
    "class4",
    "class5",
    "class6",
    "class7",
    "class8",
    "class9",
]
Shape = Literal["circle", "triangle", "square", "diamond", "wedge", "plus", "cross", "star"]
Scale = Literal[
    "signed",  # class0 through clear to class1: probabilities, scores, weights
    "heat",  # clear to the mark's colour: costs, counts, similarities
    "regions",  # whole numbers are classes, in their colours; a negative one is left clear
]

# Ten colours and six shapes come round in turn, so no two of the 26 classes share both.
_COLORS: list[Color] = [role for role in get_args(Color) if role.startswith("class")]
_SHAPES: list[Shape] = ["circle", "triangle", "square", "diamond", "wedge", "plus"]
CLASS_COLORS: tuple[Color, ...] = tuple(islice(cycle(_COLORS), 26))
CLASS_SHAPES: tuple[Shape, ...] = tuple(islice(cycle(_SHAPES), 26))

Numbers = ArrayLike | Each
Words = str | Sequence[str] | Each


@dataclass(frozen=True, kw_only=True)
class Mark:
    """With a tuple of colours, element i takes `color[group[i]]`; so too `shape` and `label`."""

    color: Color | tuple[Color, ...] | Each = "ink"
    group: Numbers = 0
    opacity: Numbers = 1.0
    label: str | tuple[str, ...] = ""  # its entry in the legend
    shown: bool | Each = True
    hover: Words | None = ""  # said on hover, for all elements or for each; None: no hover
    value: Numbers | None = None  # a number for each element, said on hover after `hover`
    pinnable: bool = False  # stays on, muted, when the run is pinned
    spoiler: bool = False  # it gives away how the run ends, so a question hides it


@dataclass(frozen=True)
class Points(Mark):
    x: Numbers
    y: Numbers
    z: Numbers | None = None
    _: KW_ONLY
    size: Numbers = 9.0  # across, in pixels at the smallest type size
    shape: Shape | tuple[Shape, ...] = "circle"
    hollow: Numbers = False
    rows: ArrayLike | None = None  # names of data rows: on an editable panel these can be dragged
    handles: bool = False  # these can be dragged, and the panel's Action is told which


@dataclass(frozen=True)
class Line(Mark):
    x: Numbers
    y: Numbers
    z: Numbers | None = None
    _: KW_ONLY
    width: float | Each = 2.5
    dash: Literal["solid", "dash", "dot"] = "solid"
    fill: Literal["none", "tint", "hatch"] = "none"  # closes each piece and fills it
    upto: Each | None = None  # the index of the last vertex drawn, which gets a dot
    dots: bool = False  # a small dot on every vertex


@dataclass(frozen=True)
class Segments(Mark):
    """Separate strokes from (x, y) to (x2, y2): residuals, edges, arrows. 2D only."""

    x: Numbers
    y: Numbers
    x2: Numbers
    y2: Numbers
    _: KW_ONLY
    width: Numbers = 1.5
    dash: Literal["solid", "dash", "dot"] = "solid"
    arrow: bool = False


@dataclass(frozen=True)
class Boxes(Mark):
    """Rectangles with corners (x, y) and (x2, y2): bars, cells, bands. 2D only."""

    x: Numbers
    y: Numbers
    x2: Numbers
    y2: Numbers
    _: KW_ONLY
    hollow: bool = False


@dataclass(frozen=True)
class Text(Mark):
    x: Numbers
    y: Numbers
    text: Words
    _: KW_ONLY
    align: Literal["left", "center", "right"] = "center"
    dx: float = 0.0  # offsets in units of the type size, right and up
    dy: float = 0.0
    size: float = 1.0  # times the type size; keep it 1 or more
    bold: bool = False
    room: float | None = None  # the most width, in x units; longer text ends in an ellipsis


@dataclass(frozen=True)
class Field(Mark):
    """A grid of colours over a rectangle, first row at y[0]. Sent at 8 bits between low and high.

    A smooth field has samples on the rectangle's edges; otherwise its cells tile the rectangle.
    """

    grid: NDArray[Any] | Each
    x: tuple[float, float]
    y: tuple[float, float]
    _: KW_ONLY
    scale: Scale = "signed"
    low: float = 0.0
    high: float = 1.0
    smooth: bool = True
    tile: bool = False  # a small square with a border, centred in its rectangle, enlarged on hover


@dataclass(frozen=True)
class Surface(Mark):
    """Heights over a rectangle in a 3D panel, coloured by height. Keep it to about 25 x 25."""

    grid: NDArray[Any] | Each
    x: tuple[float, float]
    y: tuple[float, float]
    _: KW_ONLY
    scale: Scale = "heat"
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class Table(Mark):
    """Rows of text that fill a panel without axes. `lit` lists (row, column); −1 is a whole row."""

    cells: Sequence[Sequence[str]] | Each
    _: KW_ONLY
    header: bool = True
    size: float = 1.0  # times the type size
    lit: Sequence[tuple[int, int]] | Each = ()


@dataclass(frozen=True)
class Notes(Mark):
    """Paragraphs, wrapped to fill a panel without axes. `lit` is the one to stress."""

    lines: Sequence[str] | Each
    _: KW_ONLY
    lit: int | Each = -1
    size: float = 1.0  # times the type size
