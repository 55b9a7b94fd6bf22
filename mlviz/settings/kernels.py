"""What the pages with an SVM share: its settings, how they suit the data, and its source."""

from dataclasses import replace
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

KERNELS = {"linear": "Linear", "polynomial": "Polynomial", "gaussian": "Gaussian (RBF)"}
C_LIMITS = (1e-6, 1e6)
SIGMA_LIMITS = (1e-15, 1e15)
# Operations for the solves behind one picture, if they turn out to be hard.
BUDGET = 0.7 * training.MOST_WORK
SOLVER = Listing(svm.smo, tuned=solve)


def slack_price(
    help: str = "The weight on slack. A larger C regularises less, and fits more closely.",
    **extras: Any,
) -> Any:
    """Declare the hyperparameter C."""
    stops = by_ratio(1e-3, 1e4, (1, 2, 5))
    return number(1, "C", *C_LIMITS, stops, help=help, **extras)


def kernel_width(
    help: str = "The width of the Gaussian (RBF) kernel. scikit-learn's γ is 1/2σ².", **extras: Any
) -> Any:
    """Declare the hyperparameter σ."""
    return number(1, "Kernel width σ", *SIGMA_LIMITS, by_ratio(0.02, 100), help=help, **extras)


def _polynomial(s: "KernelSettings") -> bool:
    return s.kernel == "polynomial"


class KernelSettings(PageSettings):
    """The hyperparameters of an SVM."""

    kernel: str = choice("linear", "Kernel", KERNELS, help="The similarity of two examples.")
    c: float = slack_price()
    sigma: float = kernel_width(when=lambda s: s.uses_sigma())
    degree: int = integer(3, "Degree d", 1, 10, help="K = (xᵀl + c)ᵈ.", when=_polynomial)
    offset: float = number(
        1, "Offset c", 0, 1e6, evenly(0, 5, 0.25), help="K = (xᵀl + c)ᵈ.", when=_polynomial
    )

    def uses_sigma(self) -> bool:
        """Say whether σ shapes the picture."""
        return self.kernel == "gaussian"


def svm_of(s: KernelSettings, **changes: Any) -> SVM:
    """Return the SVM that the settings name, with any changes."""
    model = SVM(s.kernel, s.c, s.sigma, s.degree, s.offset, s.scale, budget=BUDGET)
    return replace(model, **changes)


def kernel_source(kernel: str) -> list[Listing]:
    """Return the source of a kernel, to be shown under the picture."""
    if kernel == "gaussian":
        return [Listing(kernels.gaussian, tuned=fast.gaussian)]
    if kernel == "polynomial":
        return [Listing(kernels.polynomial, tuned=fast.polynomial)]
    return [Listing(kernels.linear)]


def spread_of(X: Array, scale: bool) -> float:
    """Return the typical distance of an example from their mean, in the units of σ."""
    spread = np.sqrt((X.var(axis=0) / fit_scaler(X, scale).deviation ** 2).sum())
    return float(np.clip(spread or 1.0, 1e-13, 1e13))


def suit_scale(kernel: str, data: Dataset) -> Changes:
    """Standardise where one feature's units would drown the others', or dwarf C."""
    if kernel not in KERNELS or not data.n:
        return {}
    X = data.train.X
    spans = np.ptp(X, axis=0)
    spans = spans[spans > 0]
    if not len(spans):
        return {}
    uneven = spans.max() > 20 * spans.min()
    if kernel == "polynomial":
        extreme = not 0.5 < np.abs(X).max() < 12
    else:
        extreme = kernel == "linear" and not 0.5 < spans.max() < 300
    return {"scale": True} if uneven or extreme else {}


def suit_sigma(s: Any, data: Dataset) -> Changes:
    """Bring σ near the distances between examples. Far from them it overfits or underfits."""
    spread = spread_of(data.train.X, s.scale)
    if 0.24 < s.sigma / spread < 1.5:
        return {}
    return {"sigma": float(f"{spread / 2:.1g}")}


def suiting(kernel: str = "") -> list[Suiting[Any]]:
    """Return the defaults that suit the data, for this kernel or else the one that is set."""
    return [
        Suiting(("scale", "sigma"), lambda s, data: suit_scale(kernel or s.kernel, data)),
        Suiting(
            ("sigma",),
            lambda s, data: suit_sigma(s, data) if (kernel or s.kernel) == "gaussian" else {},
        ),
    ]
