"""Flipping coins under Hoeffding's bound: one coin, and the best of many."""

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.generalization import chances_of_heads, flip_coins, hoeffding_bound, misleads
from mlviz.learn.run import Array
from mlviz.models.frames import thin
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import step_timeline
from mlviz.scenes.generalization.settings import MOST_FLIPS, Settings
from mlviz.words import Spoiler, later, say, sentences
from mlviz.words.numbers import num, percent

MOST_FRAMES = 50
FLIPS_IN_A_ROW = 20
TOLERANCES = np.linspace(0, 0.6, 241)


@dataclass(frozen=True)
class Coin:
    """The coin that is looked at in each experiment."""

    key: str
    name: str
    color: Color
    heads: Array  # in each experiment
    chances: Array  # of 0, 1, …, N heads


def one_coin(s: Settings, data: Dataset) -> Scene:
    """Flip one coin, again and again."""
    first, _ = _flipped(s, coins=1)
    return _scene(s, [first])


def best_coin(s: Settings, data: Dataset) -> Scene:
    """Flip many coins, and keep the first beside the one with the fewest heads."""
    return _scene(s, list(_flipped(s, s.coins)))


def _flipped(s: Settings, coins: int) -> tuple[Coin, Coin]:
    rng = np.random.default_rng(s.seed)
    first, fewest = flip_coins(rng, s.experiments, coins, s.flips, s.mu)
    name = say("first coin") if coins > 1 else say("coin")
    return (
        Coin("first", name, "model", first, chances_of_heads(s.flips, s.mu)),
        Coin("best", say("best coin"), "alert", fewest, chances_of_heads(s.flips, s.mu, coins)),
    )


def _scene(s: Settings, coins: list[Coin]) -> Scene:
    done = thin(s.experiments - 1, MOST_FRAMES) + 1  # the experiments so far, at each frame
    heads = np.arange(s.flips + 1)
    result = {"bound": hoeffding_bound(s.flips, s.epsilon)}
    history = {"experiment": np.arange(1, s.experiments + 1)}
    for coin in coins:
        result[f"{coin.key}_mean"] = float(coin.heads.mean() / s.flips)
        result[f"{coin.key}_expected"] = float(coin.chances @ heads / s.flips)
        result[f"{coin.key}_misled"] = float(_misled_so_far(s, coin)[-1])
        result[f"{coin.key}_chance"] = _chance(s, coin, s.epsilon)
        history[f"{coin.key}_heads"] = coin.heads
    if len(coins) > 1:
        result["union_bound"] = hoeffding_bound(s.flips, s.epsilon, s.coins)
    return Scene(
        [_flips_panel(s, coins, done), _shares_panel(s, coins, done), _bound_panel(s, coins, done)],
        "02/12/12",
        step_timeline(done, later("experiment"), later("experiment {step:,} of {last:,}")),
        [_caption(s, coins, count) for count in done],
        result=result,
        history=history,
        notice=_notice(s, result),
    )


def _misled_so_far(s: Settings, coin: Coin) -> Array:
    """Return the share of experiments that misled, after each one."""
    misled = misleads(coin.heads, s.flips, s.mu, s.epsilon)
    return np.asarray(np.cumsum(misled) / np.arange(1, s.experiments + 1))


def _chance(s: Settings, coin: Coin, epsilon: float) -> float:
    """Return the exact chance that this coin misleads."""
    return float(coin.chances @ misleads(np.arange(s.flips + 1), s.flips, s.mu, epsilon))


def _caption(s: Settings, coins: list[Coin], count: int) -> str:
    parts = [
        say(
            "The {coin} averages ν = {mean}, and misled {share} of the time.",
            coin=coin.name,
            mean=num(coin.heads[:count].mean() / s.flips, 2),
            share=percent(misleads(coin.heads[:count], s.flips, s.mu, s.epsilon).mean()),
        )
        for coin in coins
    ]
    return Spoiler(sentences(*parts), say("The coin's chance of heads is μ = {mu}.", mu=num(s.mu)))


def _notice(s: Settings, result: dict[str, float]) -> Notice | None:
    fixes = []
    if s.flips < MOST_FLIPS:
        fixes.append(Fix(say("Flip {n} times", n=MOST_FLIPS), {"flips": MOST_FLIPS}))
    if result["bound"] >= 1:
        text = say("The bound is above 1, so it promises nothing. It needs a larger N or ε.")
        return Notice(text, fixes, alert=False)
    if result.get("best_chance", 0) > result["bound"]:
        text = say(
            "The bound for one coin does not cover a coin that is chosen after the flips. "
            "For that choice it must be multiplied by M."
        )
        return Notice(text, fixes, alert=False)
    return None


def _flips_panel(s: Settings, coins: list[Coin], done: Array) -> Panel:
    """Draw each coin's flips in the experiment in sight."""
    flip = np.arange(s.flips)
    row, column = np.divmod(flip, FLIPS_IN_A_ROW)
    rows = row[-1] + 1
    width = min(s.flips, FLIPS_IN_A_ROW)
    marks: list[Mark] = []
    for place, coin in enumerate(coins):
        top = -place * (rows + 0.5)
        heads = coin.heads[done - 1]
        is_tails = flip >= heads[:, None]
        size = 18 if rows == 1 else 8
        shares = [f"{coin.name}: ν = {count}/{s.flips}" for count in heads]
        marks += [
            Points(column, top - row, color=coin.color, hollow=Each(is_tails), size=size),
            Text(width, top - (rows - 1) / 2, Each(shares), color=coin.color, align="left"),
        ]
    x = Axis(range=(-1, 2 * width))
    y = Axis(range=(0.5 - len(coins) * (rows + 0.5), 1))
    note = say("A head, drawn filled, stands for a mistake.")
    return Panel(say("This experiment"), marks, x, y, axes=False, note=note)


def _shares_panel(s: Settings, coins: list[Coin], done: Array) -> Panel:
    """Draw a histogram of ν over the experiments so far."""
    nu = np.arange(s.flips + 1) / s.flips
    width = 0.8 / s.flips / len(coins)
    bars: list[Mark] = []
    tallest = 1
    for place, coin in enumerate(coins):
        counts = np.array([np.bincount(coin.heads[:k], minlength=s.flips + 1) for k in done])
        left = nu + (place - len(coins) / 2) * width
        bars.append(Boxes(left, 0, left + width, Each(counts), color=coin.color, label=coin.name))
        tallest = max(tallest, counts.max())
    top = 1.1 * tallest
    band = Boxes(
        s.mu - s.epsilon, 0, s.mu + s.epsilon, top, color="muted", opacity=0.2, label="μ ± ε"
    )
    x = Axis(say("share of heads ν"), (-0.6 / s.flips, 1 + 0.6 / s.flips))
    y = Axis(say("experiments"), (0, top), spoiler=True)
    return Panel(say("A sample outside the band misleads"), [band, *bars], x, y)


def _bound_panel(s: Settings, coins: list[Coin], done: Array) -> Panel:
    """Draw the chance of misleading over ε: bounded, exact, and as seen so far."""
    bound = np.array([hoeffding_bound(s.flips, epsilon) for epsilon in TOLERANCES])
    marks: list[Mark] = [
        Segments(s.epsilon, 0, s.epsilon, 1.05, color="muted", dash="dot"),
        Line(TOLERANCES, np.minimum(bound, 1), label=say("bound for one coin"), pinnable=True),
    ]
    if len(coins) > 1:
        union = np.minimum(s.coins * bound, 1)
        marks.append(Line(TOLERANCES, union, dash="dash", label=say("bound for M coins")))
    for coin in coins:
        exact = [_chance(s, coin, epsilon) for epsilon in TOLERANCES]
        seen = _misled_so_far(s, coin)[done - 1]
        marks += [
            Line(TOLERANCES, exact, color=coin.color, label=coin.name, spoiler=True),
            Points(s.epsilon, Each(seen), color=coin.color, size=14, hover=coin.name),
        ]
    worked = say(
        "For one coin it is at most 2 exp(−2 × {epsilon}² × {n}) = {bound}.",
        epsilon=num(s.epsilon),
        n=s.flips,
        bound=num(hoeffding_bound(s.flips, s.epsilon), 2),
    )
    note = sentences(worked, say("A dot is the share seen so far."))
    x = Axis(say("tolerance ε"), (0, TOLERANCES[-1]))
    y = Axis("P(|ν − μ| > ε)", (-0.03, 1.05))
    return Panel(say("The chance of a misleading sample"), marks, x, y, note=note)
