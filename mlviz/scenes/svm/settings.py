"""The settings of the svm page."""

from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, choice, evenly, integer, number

MOST_STEPS = 20_000
KERNELS = {"linear": "Linear", "polynomial": "Polynomial", "gaussian": "Gaussian"}


def _polynomial(s: "KernelSettings") -> bool:
    return s.kernel == "polynomial"


class KernelSettings(PageSettings):
    """What the svm and kernels pages share."""

    kernel: str = choice("linear", "Kernel", KERNELS, help="The similarity of two examples.")
    c: float = number(
        1, "Price of slack C", 1e-6, 1e6, by_ratio(1e-3, 1e4, (1, 2, 5)), help="It plays 1/λ."
    )
    sigma: float = number(
        1,
        "Width σ",
        1e-15,
        1e15,
        by_ratio(0.02, 100),
        help="K = exp(−‖x − l‖²/2σ²), so scikit-learn's γ is 1/2σ².",
        when=lambda s: s.kernel == "gaussian" or s.view in ("sigma", "landmarks"),
    )
    degree: int = integer(3, "Degree d", 1, 10, help="K = (xᵀl + c)ᵈ.", when=_polynomial)
    offset: float = number(
        1, "Offset c", 0, 1e6, evenly(0, 5, 0.25), help="K = (xᵀl + c)ᵈ.", when=_polynomial
    )


class Settings(KernelSettings):
    steps: int = integer(
        MOST_STEPS,
        "Most steps",
        1,
        MOST_STEPS,
        by_ratio(1, MOST_STEPS, (1, 2, 5)),
        help="The solver stops here even if it has not converged.",
    )
    lines: int = integer(5, "PLA lines", 1, 8, help="Each corrects its mistakes in another order.")
