"""One example's trip through a network, written out an operation at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from mlviz.learn.network import ACTIVATIONS
from mlviz.learn.run import Array
from mlviz.scenes.backpropagation.settings import Settings
from mlviz.scenes.backpropagation.trip import Trip, to_the_digit
from mlviz.scenes.drawing.wiring import in_layer
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import products, total, weighted_sum, worked

Kind = Literal["start", "z", "a", "cost", "delta", "Delta", "D", "update", "again"]

# For each activation: g and g′, with a gap for the argument.
G = {"sigmoid": "1/(1 + exp(−{}))", "tanh": "tanh {}", "relu": "max(0, {})", "linear": "{}"}
SLOPE = {"sigmoid": "{0} × (1 − {0})", "tanh": "(1 − {0}²)", "relu": "[{0} > 0]"}
SATURATED = 7  # past this |z|, h is so near 0 or 1 that the loss is written from z


class Loss(NamedTuple):
    pattern: str  # of h, or of z, and of y
    rule: Callable[[float, float], float]


LOG_LOSS = Loss(
    "−[{1} × ln {0} + (1 − {1}) × ln(1 − {0})]",
    lambda h, y: -(y * np.log(h) + (1 - y) * np.log(1 - h)),
)
LOG_LOSS_FROM_Z = Loss(
    "[{1} × ln(1 + exp(−{0})) + (1 − {1}) × ln(1 + exp({0}))]",
    lambda z, y: y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z),
)
SQUARED = Loss("½({0} − {1})²", lambda h, y: total(h, -y) ** 2 / 2)


class Operation(NamedTuple):
    """One frame. It works on unit `unit` (from 1) of column `column` (0 is the inputs), if any."""

    kind: Kind
    formula: str
    lines: list[str]
    column: int = -1
    unit: int = 0


def outputs(values: Sequence[float] | Array, digits: int = 4) -> str:
    """One output is a number, and several are a vector."""
    return num(values[0], digits) if len(values) == 1 else vector(values, digits)


def operations(s: Settings, trip: Trip) -> list[Operation]:
    sizes = trip.network.sizes
    units = [(c, i) for c in range(1, len(sizes)) for i in range(1, sizes[c] + 1)]
    back = sorted(units, key=lambda unit: -unit[0])
    start = say("a⁽¹⁾ = {a}, and the target is y = {y}", a=vector(trip.a[0]), y=outputs(s.y))
    by_weight = [list(_weights(s, trip, *unit)) for unit in units]
    before, after = (outputs(np.round(h, 13)) for h in (trip.a[-1][1:], trip.next_h))
    again = [
        say("h = {before} → {after}, for y = {y}", before=before, after=after, y=outputs(s.y)),
        f"J = {num(round(trip.cost, 25))} → {num(round(trip.next_cost, 25))}",
    ]
    return [
        Operation("start", say("a⁽¹⁾ = x, with the bias unit a₀ = 1 in front"), [start]),
        *(operation for unit in units for operation in _forward(s, trip, *unit)),
        _cost(s, trip),
        *(_delta(s, trip, *unit) for unit in back),
        *(operation for stage in zip(*by_weight, strict=True) for operation in stage),
        Operation("again", say("Forward again, with the new weights"), again),
    ]


def _forward(s: Settings, trip: Trip, column: int, i: int) -> Iterator[Operation]:
    row, z = trip.network.matrices(trip.theta)[column - 1][i - 1], trip.z[column - 1][i - 1]
    z_name, a_name = in_layer("z", column + 1, i), in_layer("a", column + 1, i)
    terms = (f"{in_layer('Θ', column, i, j)} {in_layer('a', column, j)}" for j in range(len(row)))
    line = f"{z_name} = {weighted_sum(row.tolist(), trip.a[column - 1].tolist())}"
    yield Operation("z", f"{z_name} = {' + '.join(terms)}", [line], column, i)
    last = column == len(trip.z)
    name = ("linear" if s.output == "linear" else "sigmoid") if last else s.activation
    g = trip.network.output.h if last else trip.network.activation.g
    line = f"{a_name} = {worked(G[name], lambda v: float(to_the_digit(g, v)), [z])}"
    yield Operation("a", f"{a_name} = {G[name].format(z_name)}", [line], column, i)


def _cost(s: Settings, trip: Trip) -> Operation:
    loss, symbol, given = LOG_LOSS if s.output == "logistic" else SQUARED, "hₖ", trip.a[-1][1:]
    if loss is LOG_LOSS and np.abs(trip.z[-1]).max() > SATURATED:
        loss, symbol, given = LOG_LOSS_FROM_Z, "zₖ", trip.z[-1]
    formula, k = f"J = Σₖ {loss.pattern.format(symbol, 'yₖ')}", len(s.y)
    terms = [loss.pattern.format(f"{{{j}}}", f"{{{k + j}}}") for j in range(k)]
    squares = np.sum(trip.theta[trip.network.penalised] ** 2)
    if s.lam:
        formula = say("{cost} + (λ/2m) ΣΘ², without the biases, and with m = 1", cost=formula)
        terms.append(f"({{{2 * k}}}/2) × {{{2 * k + 1}}}")

    def rule(*v: float) -> float:
        return sum(map(loss.rule, v[:k], v[k : 2 * k])) + v[-2] / 2 * v[-1]

    pattern = " + ".join(terms).replace("+ −[", "− [")
    return Operation(
        "cost", formula, [f"J = {worked(pattern, rule, [*given, *s.y, s.lam, squares])}"]
    )


def _delta(s: Settings, trip: Trip, column: int, i: int) -> Operation:
    name, a_name, a = in_layer("δ", column + 1, i), in_layer("a", column + 1, i), trip.a[column][i]
    if column == len(trip.z):
        squared = s.output == "squared"
        pattern = "({0} − {1}) × {0} × (1 − {0})" if squared else "{0} − {1}"
        formula = pattern.format(a_name, "y")
        line = worked(
            pattern, lambda h, y: total(h, -y) * (h * (1 - h) if squared else 1), [a, s.y[i - 1]]
        )
    else:
        outgoing, after = trip.network.matrices(trip.theta)[column][:, i], trip.deltas[column]
        terms = (
            f"{in_layer('Θ', column + 1, k, i)} {in_layer('δ', column + 2, k)}"
            for k in range(1, len(after) + 1)
        )
        slope, written = ACTIVATIONS[s.activation].slope, SLOPE[s.activation]
        formula = say(
            "({terms}) × g′(z), where g′(z) = {slope}",
            terms=" + ".join(terms),
            slope=written.format(a_name),
        )
        gaps = " + ".join(f"{{{2 * k + 1}}} × {{{2 * k + 2}}}" for k in range(len(after)))
        pairs = np.c_[outgoing, after].ravel()
        line = worked(
            f"({gaps}) × {written}", lambda a, *v: products(*v) * float(slope(a)), [a, *pairs]
        )
    return Operation("delta", f"{name} = {formula}", [f"{name} = {line}"], column, i)


def _weights(s: Settings, trip: Trip, column: int, i: int) -> Iterator[Operation]:
    """Δ, D and the update, for the weights into one unit."""
    old, Delta, D = (
        trip.network.matrices(values)[column - 1][i - 1].tolist()
        for values in (trip.theta, trip.Delta, trip.gradient)
    )
    delta, a = trip.deltas[column - 1][i - 1], trip.a[column - 1]

    def each(symbol: str, sums: list[str], sign: str = "=") -> list[str]:
        return [f"{in_layer(symbol, column, i, j)} {sign} {line}" for j, line in enumerate(sums)]

    sums = [weighted_sum([delta], [value]) for value in a]
    yield Operation("Delta", "Δᵢⱼ⁽ˡ⁾ = δᵢ⁽ˡ⁺¹⁾ aⱼ⁽ˡ⁾", each("Δ", sums), column, i)
    sums = [mean_slope(Delta[j], 1, s.lam if j else None, old[j]) for j in range(len(old))]
    formula = say("D = Δ/m + (λ/m)Θ, but only Δ/m for the bias. Here m = 1")
    yield Operation("D", formula, each("D", sums), column, i)
    sums = [
        worked("{} − {} × {}", lambda w, alpha, d: total(w, -alpha * d), [w, s.alpha, d])
        for w, d in zip(old, D, strict=True)
    ]
    yield Operation("update", "Θ := Θ − αD", each("Θ", sums, ":="), column, i)


def mean_slope(Delta: float, m: int, lam: float | None, weight: float) -> str:
    """D for one weight, written out. A bias has no λ."""
    if lam is None:
        return worked(f"{{}}/{m}", lambda d: d / m, [Delta])
    pattern = f"{{}}/{m} + ({{}}/{m}) × {{}}"
    return worked(pattern, lambda d, price, w: total(d / m, price / m * w), [Delta, lam, weight])
