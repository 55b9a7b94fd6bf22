"""The settings of the optimizers page."""

from mlviz.data.dataset import Task
from mlviz.learn.optimizers import FLATTER, FLATTER_CG
from mlviz.settings.common import OPTIMIZERS, OWN_FILE, PageSettings, penalty, step_count
from mlviz.settings.controls import by_ratio, choice, evenly, flag, number, numbers, several

SURFACES = {
    "rosenbrock": "Rosenbrock",
    "valley": "Narrow valley",
    "wells": "Four wells",
    "linear": "Linear cost",
    "logistic": "Logistic cost",
}
SHORT = OPTIMIZERS | {"gd": "Descent", "cg": "CG"}
_SLOPES = [0.01, *evenly(0.05, 0.95, 0.05)]


def uses_data(s: "Settings") -> bool:
    return s.surface in ("linear", "logistic")


def runners(s: "Settings") -> tuple[str, ...]:
    """The methods that the view runs."""
    return s.methods if s.view in ("race", "surface") else (s.optimizer,)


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
        help="The last two are costs of the data; the others are made up.",
    )
    methods: tuple[str, ...] = several(tuple(SHORT), "Runners", SHORT)
    optimizer: str = choice("bfgs", "Optimiser", OPTIMIZERS)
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
    )
