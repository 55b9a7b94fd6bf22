"""Why a sample can speak for the whole: Hoeffding's inequality, and counting labellings.

A coin stands for a hypothesis, and heads for a mistake. Its chance of heads μ is then the error on
new examples, and its share of heads ν in N flips is the training error.
"""

import math
from itertools import combinations, pairwise

import numpy as np

from mlviz.learn.run import Array

ROUNDING = 1e-9
Labelling = tuple[bool, ...]  # for each point, whether it is positive


def hoeffding_bound(n: int, epsilon: float, coins: int = 1) -> float:
    """Bound the chance that |ν − μ| > ε, for any one of some coins that are flipped n times."""
    return 2 * coins * math.exp(-2 * epsilon**2 * n)


def flips_needed(epsilon: float, delta: float, coins: int = 1) -> int:
    """Return the least n for which the bound is at most δ."""
    return math.ceil(math.log(2 * coins / delta) / (2 * epsilon**2))


def flip_coins(
    rng: np.random.Generator, experiments: int, coins: int, n: int, mu: float
) -> tuple[Array, Array]:
    """Return the heads of the first coin, and of the coin with fewest, in each experiment."""
    heads = rng.binomial(n, mu, size=(experiments, coins))
    first = heads[:, 0]  # chosen before the flips
    fewest = heads.min(axis=1)  # chosen after them, as training chooses a hypothesis
    return first, fewest


def chances_of_heads(n: int, mu: float, coins: int = 1) -> Array:
    """Return the exact chance that the fewest heads among some coins is 0, 1, …, n."""
    one_coin = [math.comb(n, k) * mu**k * (1 - mu) ** (n - k) for k in range(n + 1)]
    at_least_k = np.cumsum(one_coin[::-1])[::-1]
    all_at_least_k = np.minimum(at_least_k, 1) ** coins
    return np.asarray(all_at_least_k - np.append(all_at_least_k[1:], 0))


def misleads(heads: Array, n: int, mu: float, epsilon: float) -> Array:
    """Say whether the share of heads ν is further than ε from μ."""
    return np.asarray(np.abs(heads / n - mu) > epsilon + ROUNDING)


def growth_function(hypotheses: str, n: int) -> int:
    """Return the most labellings that "rays", "intervals" or "lines" give to any n points."""
    if hypotheses == "rays":
        return n + 1
    if hypotheses == "intervals":
        return n * (n + 1) // 2 + 1
    return n * (n - 1) + 2


def cuts(values: Array) -> list[float]:
    """Return one threshold in each gap between the values, and one beyond each end."""
    ordered = [values.min() - 1, *np.sort(values), values.max() + 1]
    return [(low + high) / 2 for low, high in pairwise(ordered) if high - low > ROUNDING]


def by_rays(x: Array) -> dict[Labelling, tuple[float, float]]:
    """Find each labelling that is positive from some threshold upwards, with its two ends."""
    return {tuple(x > low): (low, math.inf) for low in cuts(x)}


def by_intervals(x: Array) -> dict[Labelling, tuple[float, float]]:
    """Find each labelling that is positive between two thresholds, with those thresholds."""
    found = {(False,) * len(x): (math.inf, math.inf)}
    for low, high in combinations(cuts(x), 2):
        found[tuple((low < x) & (x < high))] = (low, high)
    return found


def by_lines(points: Array) -> dict[Labelling, tuple[float, float]]:
    """Find each labelling that a line gives, with its normal's angle and its threshold.

    As the normal turns, two points change order only when it is at right angles to the step
    between them. So one angle between each two such moments is enough.
    """
    moments = [0.0, 2 * math.pi]
    for a, b in combinations(points, 2):
        angle = (math.atan2(b[1] - a[1], b[0] - a[0]) + math.pi / 2) % math.pi
        moments += [angle, angle + math.pi]
    found = {}
    widest: dict[Labelling, float] = {}
    for before, after in pairwise(sorted(moments)):
        angle = (before + after) / 2
        scores = points @ [math.cos(angle), math.sin(angle)]
        for threshold in cuts(scores):
            labelling = tuple(scores > threshold)
            margin = np.abs(scores - threshold).min()
            if margin > widest.get(labelling, 0):  # of several lines, keep the clearest
                widest[labelling] = margin
                found[labelling] = (angle, threshold)
    return found
