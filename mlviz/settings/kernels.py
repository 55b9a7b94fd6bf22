"""What the pages with an SVM share: its settings, how they suit the data, and its source."""

from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import kernels, svm
from mlviz.learn.features import fit_scaler
from mlviz.learn.numerics import kernels as fast
from mlviz.learn.numerics.svm import solve
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.svm import SVM
from mlviz.player.scene import Changes
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, choice, evenly, integer, number
from mlviz.settings.topic import Listing, Suiting

KERNELS = {"linear": "Linear", "polynomial": "Polynomial", "gaussian": "Gaussian"}
C_LIMITS, SIGMA_LIMITS = (1e-6, 1e6), (1e-15, 1e15)
# Operations for the solves behind one picture, if they turn out to be hard.
BUDGET = 0.7 * training.MOST_WORK
SOLVER = Listing(svm.smo, tuned=solve)


def slack_price(
    help: str = "The higher it is, the harder the SVM tries to please every point.", **extras: Any
) -> Any:
    stops = by_ratio(1e-3, 1e4, (1, 2, 5))
    return number(1, "Price of slack C", *C_LIMITS, stops, help=help, **extras)


def kernel_width(
    help: str = "How far a point's bump reaches. scikit-learn's γ is 1/2σ².", **extras: Any
) -> Any:
    return number(1, "Width σ", *SIGMA_LIMITS, by_ratio(0.02, 100), help=help, **extras)


def _polynomial(s: "KernelSettings") -> bool:
    return s.kernel == "polynomial"


class KernelSettings(PageSettings):
    kernel: str = choice("linear", "Kernel", KERNELS, help="The similarity of two examples.")
    c: float = slack_price()
    sigma: float = kernel_width(
        when=lambda s: s.kernel == "gaussian" or s.view in ("sigma", "landmarks", "bell")
    )
    degree: int = integer(3, "Degree d", 1, 10, help="K = (xᵀl + c)ᵈ.", when=_polynomial)
    offset: float = number(
        1, "Offset c", 0, 1e6, evenly(0, 5, 0.25), help="K = (xᵀl + c)ᵈ.", when=_polynomial
    )


def svm_of(s: KernelSettings, **changes: Any) -> SVM:
    names = ("kernel", "c", "sigma", "degree", "offset", "scale")
    values: dict[str, Any] = {name: getattr(s, name) for name in names} | {"budget": BUDGET}
    return SVM(**values | changes)


def kernel_source(kernel: str) -> list[Listing]:
    if kernel == "gaussian":
        return [Listing(kernels.gaussian, tuned=fast.gaussian)]
    if kernel == "polynomial":
        return [Listing(kernels.polynomial, tuned=fast.polynomial)]
    return [Listing(kernels.linear)]


def spread_of(X: Array, scale: bool) -> float:
    """The typical distance of a row from the mean row, in the units that σ is in."""
    spread = np.sqrt((X.var(axis=0) / fit_scaler(X, scale).deviation ** 2).sum())
    return float(np.clip(spread or 1.0, 1e-13, 1e13))


def suit_scale(kernel: str, data: Dataset) -> Changes:
    """Standardise where one feature's units would drown the others', or dwarf C."""
    if kernel not in KERNELS or not data.n:
        return {}
    X = data.train.X
    low, high = X.min(axis=0), X.max(axis=0)
    spans = (high - low)[high > low]
    if not len(spans):
        return {}
    uneven = spans.max() > 20 * spans.min()
    if kernel == "polynomial":
        return {"scale": True} if uneven or not 0.5 < max(high.max(), -low.min()) < 12 else {}
    extreme = kernel == "linear" and not 0.5 < spans.max() < 300
    return {"scale": True} if uneven or extreme else {}


def suit_sigma(s: Any, data: Dataset) -> Changes:
    """A σ far from the distances between rows learns them by heart, or learns nothing."""
    spread = spread_of(data.train.X, s.scale)
    return {} if 0.24 < s.sigma / spread < 1.5 else {"sigma": float(f"{spread / 2:.1g}")}


def suiting(kernel: str = "") -> list[Suiting[Any]]:
    """For a view with this kernel, or with the one that is set."""
    return [
        Suiting(("scale", "sigma"), lambda s, data: suit_scale(kernel or s.kernel, data)),
        Suiting(
            ("sigma",),
            lambda s, data: suit_sigma(s, data) if (kernel or s.kernel) == "gaussian" else {},
        ),
    ]
