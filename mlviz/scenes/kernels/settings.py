"""The settings of the kernels page."""

from mlviz.settings.along import axes_setting
from mlviz.settings.controls import by_ratio, choice, evenly, integer, number, numbers, text
from mlviz.settings.kernels import KERNELS, KernelSettings

MOST_LANDMARKS = 6
IMAGES = ("digits", "three-or-eight")
SIMILARITIES = KERNELS | {
    "chi-square": "Chi-square",
    "intersection": "Intersection",
    "string": "String",
    "distance": "Distance (not a kernel)",
}


def is_on_strings(s: "Settings") -> bool:
    """Say whether the examples are strings."""
    return s.view == "strings" or s.kernel == "string"


def _is_generated(s: "Settings") -> bool:
    return is_on_strings(s) and not s.lines.strip()


class Settings(KernelSettings):
    kernel: str = choice(
        "gaussian", "Similarity", SIMILARITIES, help="The similarity whose Gram matrix is shown."
    )
    landmarks: tuple[float, ...] = numbers(
        (-2, 0.8, 1, 0, -1.2, 1, 1.8, 0.8, -1),
        "Landmarks",
        -100,
        100,
        3 * MOST_LANDMARKS,
        help="x₁, x₂ and the weight θ of each landmark in turn.",
        placed=True,
    )
    probe: tuple[float, ...] = numbers(
        (-0.6, 0.3),
        "Probe x₁, x₂",
        -100,
        100,
        2,
        help="The point whose score is worked out.",
        placed=True,
    )
    bias: float = number(-0.5, "Bias θ₀", -100, 100, evenly(-2, 2, 0.1))
    click: str = choice(
        "positive",
        "A click",
        {"positive": "Adds +", "negative": "Adds −", "remove": "Removes"},
        help="Adds a landmark of weight +1 or −1, or removes the nearest.",
    )
    points: int = integer(
        30,
        "Examples compared",
        2,
        60,
        help="Taken evenly from the training set, in order of class.",
    )
    k: int = integer(
        4,
        "Substring length k",
        1,
        12,
        help="Substrings of exactly this length are counted.",
        when=is_on_strings,
    )
    motif: str = text(
        "GATTACA", "Motif", 20, help="Planted in every positive string.", when=_is_generated
    )
    strings: int = integer(80, "Strings", 4, 2000, by_ratio(10, 500), when=_is_generated)
    length: int = integer(24, "Letters in each", 1, 200, range(8, 41), when=_is_generated)
    lines: str = text(
        "",
        "Your own lines",
        20_000,
        lines=True,
        help="One example a line: a label, a comma or space, and then the string.",
        example="spam, win money now\nham, see you at noon",
        when=is_on_strings,
    )
    bins: str = choice(
        "ink",
        "Histogram of",
        {"ink": "Rows, columns", "grey": "Grey levels"},
        help="The ink in each row and column of an image, or its pixels of each grey.",
        when=lambda s: s.dataset in IMAGES,
    )
    axes: str = axes_setting()
    first: int = integer(1, "Example a", 1, 200_000, range(1, 31), help="Its row number.")
    second: int = integer(2, "Example b", 1, 200_000, range(1, 31), help="Its row number.")

    def uses_sigma(self) -> bool:
        """Say whether σ shapes the picture."""
        return self.kernel == "gaussian" or self.view in ("landmarks", "bell")
