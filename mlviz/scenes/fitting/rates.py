"""Choosing α for a squared-error cost, and what to say when it was too large."""

from typing import Any, Unpack

import numpy as np

from mlviz.player.scene import Fix, Notice
from mlviz.scenes.fitting.landscape import Landscape
from mlviz.settings.controls import Extras, by_ratio, number
from mlviz.words.numbers import num


def rate_setting(**extras: Unpack[Extras]) -> Any:
    extras["help"] = "0 picks 1/λmax, half the stable limit. Adam gets a tenth of that first step."
    return number(0, "Learning rate α (0: auto)", 0, 1e6, [0, *by_ratio(1e-3, 10)], **extras)


def rate_for(land: Landscape, method: str, alpha: float) -> float:
    """`alpha`, unless it is 0. Adam's α is a distance in θ, not a multiple of the gradient."""
    safe = land.bowl.stable_rate / 2
    if method == "adam":
        safe *= float(np.abs(land.bowl(land.start)[1]).max()) / 10 or 1
    return alpha or safe


def overshoot_notice(land: Landscape, method: str, alpha: float, *fixes: Fix) -> Notice:
    limit = f" Descent is stable here only for α < 2/λmax = {num(land.bowl.stable_rate)}."
    return Notice(
        f"α = {num(alpha)} overshoots, and the cost grows.{limit * (method == 'gd')}",
        [Fix("Choose α automatically", {"alpha": 0}), *fixes],
    )
