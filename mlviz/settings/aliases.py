"""scikit-learn's names for our settings: C, gamma and kernel=rbf."""

import math
from collections.abc import Collection
from typing import Any

KERNELS = {"rbf": "gaussian", "poly": "polynomial"}


def setting_for(name: str, known: Collection[str]) -> str:
    """Return the setting that a name stands for. A page that has the name itself keeps it."""
    if name in known:
        return name
    if name == "C" and "c" in known:
        return "c"
    if name == "C" and "lam" in known:
        return "lam"
    if name == "gamma" and "sigma" in known:
        return "sigma"
    return name


def in_our_terms(name: str, value: Any, known: Collection[str]) -> tuple[str, Any]:
    """Convert a name and its value, by λ = 1/C and σ = 1/√(2γ). Others are left as they are."""
    setting = setting_for(name, known)
    if name == "kernel" and "sigma" in known and "c" in known:
        return name, KERNELS.get(str(value), value)
    if setting in (name, "c"):
        return setting, value
    try:
        number = float(value)
    except (TypeError, ValueError):
        return name, value
    if not 0 < number < math.inf:
        return name, value
    return setting, 1 / number if name == "C" else math.sqrt(0.5 / number)
