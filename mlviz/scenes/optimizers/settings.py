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
    "linear": later("Squared error"),
    "logistic": later("Log loss"),
    "formula": later("Your formula"),
}
NAMES = {
    "gd": later("Gradient descent"),
    "momentum": later("Momentum"),
    "adam": later("Adam"),
    "newton": later("Newton"),
    "cg": later("CG"),
    "bfgs": later("BFGS"),
    "lbfgs": later("L-BFGS"),
}
SHORT_NAMES = NAMES | {"gd": later("Descent")}
C2_STOPS = [0.01, *evenly(0.05, 0.95, 0.05)]


def uses_data(s: "Settings") -> bool:
    """Say whether the cost function is one of a model on data."""
    return s.surface in ("linear", "logistic")


def methods_of(s: "Settings") -> tuple[str, ...]:
    """Return the methods that the view runs."""
    if s.view in ("race", "surface"):
        return s.methods
    if s.view == "curvature":
        return ("bfgs",)
    return (s.optimizer,)


def uses_alpha(s: "Settings") -> bool:
    """Say whether any chosen method takes the learning rate α."""
    return "gd" in methods_of(s) or "momentum" in methods_of(s)


def in_front(s: "Settings") -> str:
    """Return the method that is drawn in front, and whose numbers are the result."""
    return s.optimizer if s.optimizer in methods_of(s) else methods_of(s)[0]


def task_of(s: "Settings") -> Task | None:
    """Return the task that the data must suit. Either cost can be laid over any built-in data."""
    if not uses_data(s):
        return None
    if s.dataset != OWN_FILE:
        return "any"
    return "regression" if s.surface == "linear" else "binary"


class Settings(PageSettings):
    surface: str = choice(
        "rosenbrock",
        "Cost function",
        SURFACES,
        help="Squared error and log loss are the costs of linear and logistic regression. "
        "The others need no data.",
    )
    formula: str = text(
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        "J(x, y) =",
        LONGEST,
        help="In x and y, with + - * / ^, pi, e, and functions such as sin, exp, log, sqrt, abs.",
        when=lambda s: s.surface == "formula",
    )
    methods: tuple[str, ...] = several(tuple(NAMES), "Methods", SHORT_NAMES)
    optimizer: str = choice(
        "bfgs",
        "Optimiser",
        OPTIMIZERS,
        help="Of several methods, the one whose path is drawn in front.",
    )
    alpha: float = number(
        0.001,
        "Learning rate α",
        1e-30,
        1e6,
        by_ratio(1e-4, 3),
        help="For gradient descent and momentum.",
        when=uses_alpha,
    )
    adam_alpha: float = number(
        0.2,
        "Adam's learning rate",
        1e-30,
        1e6,
        by_ratio(1e-3, 3),
        help="Roughly how far Adam moves each θⱼ in a step, whatever the slope.",
        when=lambda s: "adam" in methods_of(s),
    )
    steps: int = step_count(150, most=20_000)
    c2: float = number(
        FLATTER,
        "Wolfe constant c₂",
        0.001,
        0.999,
        C2_STOPS,
        help="A length is accepted only if the slope there is at most c₂ times the slope at 0.",
        when=lambda s: not {"newton", "bfgs", "lbfgs"}.isdisjoint(methods_of(s)),
    )
    c2_cg: float = number(
        FLATTER_CG,
        "Wolfe constant c₂ for CG",
        0.001,
        0.999,
        C2_STOPS,
        help="Conjugate directions need each line search to be nearly exact.",
        when=lambda s: "cg" in methods_of(s),
    )
    ratio: float = number(
        25,
        "Condition number",
        1,
        1e8,
        by_ratio(1, 1000),
        help="The curvature across the valley, divided by the curvature along it.",
        when=lambda s: s.surface == "valley",
    )
    lam: float = penalty(0, when=uses_data)
    scale: bool = flag(
        False, "Feature scaling", help=PageSettings.controls()["scale"].help, when=uses_data
    )
    start: tuple[float, ...] = numbers(
        (),
        "Initial θ₀, θ₁, …",
        -1e12,
        1e12,
        501,
        help="In the data's own units. Empty means all 0, or a test function's usual start.",
        example="1, −0.5",
        placed=True,
    )
