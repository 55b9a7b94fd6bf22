"""The settings of the optimizers page."""

from mlviz.data.dataset import Task
from mlviz.learn.optimizers import FLATTER, FLATTER_CG
from mlviz.settings.common import OPTIMIZERS, OWN_FILE, PageSettings, penalty, step_count
from mlviz.settings.controls import by_ratio, choice, evenly, flag, number, numbers, several, text
from mlviz.settings.formula import LONGEST
from mlviz.words import later

SURFACES = {
    "rosenbrock": later("Rosenbrock"),
    "valley": later("Narrow valley"),
    "wells": later("Four wells"),
    "linear": later("Linear cost"),
    "logistic": later("Logistic cost"),
    "formula": later("Your formula"),
}
SHORT = {
    "gd": later("Descent"),
    "momentum": later("Momentum"),
    "adam": later("Adam"),
    "newton": later("Newton"),
    "cg": later("CG"),
    "bfgs": later("BFGS"),
    "lbfgs": later("L-BFGS"),
}
FEW = 3  # so many paths can share a map; of more, one is in front
_SLOPES = [0.01, *evenly(0.05, 0.95, 0.05)]


def uses_data(s: "Settings") -> bool:
    return s.surface in ("linear", "logistic")


def runners(s: "Settings") -> tuple[str, ...]:
    """The methods that the view runs."""
    if s.view in ("race", "surface"):
        return s.methods
    return ("bfgs",) if s.view == "curvature" else (s.optimizer,)


def leader(s: "Settings") -> str:
    """The runner that is drawn in front, and whose numbers are the result."""
    return s.optimizer if s.optimizer in runners(s) else runners(s)[0]


def task_of(s: "Settings") -> Task | None:
    """Either cost can be laid over any built-in data, so no choice of surface is refused."""
    if not uses_data(s):
        return None
    if s.dataset != OWN_FILE:
        return "any"
    return "regression" if s.surface == "linear" else "binary"


class Settings(PageSettings):
    surface: str = choice(
        "rosenbrock",
        "Surface",
        SURFACES,
        help="The linear and logistic costs are those of the data; the others are made up.",
    )
    formula: str = text(
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        "J(x, y) =",
        LONGEST,
        help="In x and y, with + - * / ^, pi, e, and functions such as sin, exp, log, sqrt, abs.",
        when=lambda s: s.surface == "formula",
    )
    methods: tuple[str, ...] = several(tuple(SHORT), "Runners", SHORT)
    optimizer: str = choice(
        "bfgs", "Optimiser", OPTIMIZERS, help="In a race, the one whose path is drawn in front."
    )
    alpha: float = number(
        0.001,
        "Learning rate α",
        1e-30,
        1e6,
        by_ratio(1e-4, 3),
        help="For gradient descent and momentum.",
        when=lambda s: not {"gd", "momentum"}.isdisjoint(runners(s)),
    )
    adam_alpha: float = number(
        0.2,
        "Adam's α",
        1e-30,
        1e6,
        by_ratio(1e-3, 3),
        help="Roughly how far Adam moves each θⱼ in a step, whatever the slope.",
        when=lambda s: "adam" in runners(s),
    )
    steps: int = step_count(150, most=20_000)
    c2: float = number(
        FLATTER,
        "Flatness asked, c₂",
        0.001,
        0.999,
        _SLOPES,
        help="A length is accepted only if the slope there is at most c₂ times the slope at 0.",
        when=lambda s: not {"newton", "bfgs", "lbfgs"}.isdisjoint(runners(s)),
    )
    c2_cg: float = number(
        FLATTER_CG,
        "Flatness asked by CG, c₂",
        0.001,
        0.999,
        _SLOPES,
        help="Conjugate directions need each line search to be nearly exact.",
        when=lambda s: "cg" in runners(s),
    )
    ratio: float = number(
        25,
        "Narrowness",
        1,
        1e8,
        by_ratio(1, 1000),
        help="The curvature across the valley over that along it: the condition number.",
        when=lambda s: s.surface == "valley",
    )
    lam: float = penalty(0, when=uses_data)
    scale: bool = flag(
        False, "Standardise features", help=PageSettings.controls()["scale"].help, when=uses_data
    )
    start: tuple[float, ...] = numbers(
        (),
        "Start θ₀, θ₁, …",
        -1e12,
        1e12,
        501,
        help="In the data's own units. Empty means all 0, or a made-up surface's usual start.",
        placed=True,
    )
