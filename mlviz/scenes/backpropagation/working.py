"""One example's trip through a network, written out an operation at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mlviz.learn.network import Architecture, backward, with_bias_unit
from mlviz.learn.run import Array
from mlviz.scenes.backpropagation.settings import Settings, network_of
from mlviz.scenes.drawing.wiring import in_layer
from mlviz.words.numbers import factor, num, vector

Kind = Literal["start", "z", "a", "cost", "delta", "Delta", "D", "update", "again"]

# For each activation: g and g′, with a gap for the argument.
G = {"sigmoid": "1/(1 + exp(−{}))", "tanh": "tanh {}", "relu": "max(0, {})", "linear": "{}"}
SLOPE = {"sigmoid": "{0} × (1 − {0})", "tanh": "(1 − {0}²)", "relu": "[{0} > 0]"}
LOG_LOSS = "−[{y} × ln {h} + (1 − {y}) × ln(1 − {h})]"
SQUARED = "½({h} − {y})²"


@dataclass(frozen=True)
class Trip:
    """Every number of one step on one example. Lists have an entry for each layer of weights."""

    network: Architecture
    theta: Array
    a: list[Array]  # what enters the weights, with a₀ = 1; then one more entry, with h
    z: list[Array]
    deltas: list[Array]
    cost: float
    Delta: Array  # like θ, as are the next two
    gradient: Array
    updated: Array
    next_h: Array
    next_cost: float

    @staticmethod
    def of(s: Settings) -> "Trip":
        network, theta = network_of(s)
        X, Y = with_bias_unit(np.array(s.x)[:, None]), np.array(s.y)[:, None]
        Thetas, (layers, scores) = network.matrices(theta), network.forward(theta, X)
        h = network.output.h(scores)
        deltas = backward(Thetas, layers, network.output.delta(h, Y), network.activation)
        cost, gradient = network.cost_and_gradient(theta, X, Y, s.lam)
        updated = theta - s.alpha * gradient
        return Trip(
            network,
            theta,
            [a[:, 0] for a in (*layers, with_bias_unit(h))],
            [Theta @ a[:, 0] for Theta, a in zip(Thetas, layers, strict=True)],
            [delta[:, 0] for delta in deltas],
            cost,
            network.cost_and_gradient(theta, X, Y)[1],
            gradient,
            updated,
            network.output.h(network.forward(updated, X)[1])[:, 0],
            float(network.cost(updated, X, Y, s.lam)),
        )


class Operation(NamedTuple):
    """One frame. It works on unit `unit` (from 1) of column `column` (0 is the inputs), if any."""

    kind: Kind
    formula: str
    lines: list[str]
    column: int = -1
    unit: int = 0


def operations(s: Settings, trip: Trip) -> list[Operation]:
    sizes = trip.network.sizes
    units = [(c, i) for c in range(1, len(sizes)) for i in range(1, sizes[c] + 1)]
    back = sorted(units, key=lambda unit: -unit[0])
    start = f"a⁽¹⁾ = {vector(trip.a[0])}, and the target is y = {vector(s.y)}"
    by_weight = [list(_weights(s, trip, *unit)) for unit in units]
    return [
        Operation("start", "a⁽¹⁾ = x, with the bias unit a₀ = 1 in front", [start]),
        *(operation for unit in units for operation in _forward(s, trip, *unit)),
        _cost(s, trip),
        *(_delta(s, trip, *unit) for unit in back),
        *(operation for stage in zip(*by_weight, strict=True) for operation in stage),
        Operation(
            "again",
            "Forward again, with the new weights",
            [
                f"h = {vector(trip.a[-1][1:])} → {vector(trip.next_h)}, for y = {vector(s.y)}",
                f"J = {num(trip.cost)} → {num(trip.next_cost)}",
            ],
        ),
    ]


def _products(left: Array, right: Array) -> str:
    return " + ".join(f"{factor(u)} × {factor(v)}" for u, v in zip(left, right, strict=True))


def _forward(s: Settings, trip: Trip, column: int, i: int) -> Iterator[Operation]:
    row, z = trip.network.matrices(trip.theta)[column - 1][i - 1], trip.z[column - 1][i - 1]
    z_name, a_name = in_layer("z", column + 1, i), in_layer("a", column + 1, i)
    terms = (f"{in_layer('Θ', column, i, j)} {in_layer('a', column, j)}" for j in range(len(row)))
    line = f"{z_name} = {_products(row, trip.a[column - 1])} = {num(z)}"
    yield Operation("z", f"{z_name} = {' + '.join(terms)}", [line], column, i)
    last = column == len(trip.z)
    g = G[("linear" if s.output == "linear" else "sigmoid") if last else s.activation]
    line = f"{a_name} = {g.format(factor(z))} = {num(trip.a[column][i])}"
    yield Operation("a", f"{a_name} = {g.format(z_name)}", [line], column, i)


def _cost(s: Settings, trip: Trip) -> Operation:
    loss = LOG_LOSS if s.output == "logistic" else SQUARED
    formula = f"J = Σₖ {loss.format(h='hₖ', y='yₖ')}"
    terms = [
        loss.format(h=factor(h), y=factor(y)) for h, y in zip(trip.a[-1][1:], s.y, strict=True)
    ]
    if s.lam:
        formula += " + (λ/2m) ΣΘ², without the biases, and with m = 1"
        squares = np.sum(trip.theta[trip.network.penalised] ** 2)
        terms.append(f"({num(s.lam)}/2) × {num(squares)}")
    line = f"J = {' + '.join(terms)} = {num(trip.cost)}".replace("+ −[", "− [")
    return Operation("cost", formula, [line])


def _delta(s: Settings, trip: Trip, column: int, i: int) -> Operation:
    name, a_name = in_layer("δ", column + 1, i), in_layer("a", column + 1, i)
    a = factor(trip.a[column][i])
    if column == len(trip.z):
        rule = "({0} − {1}) × {0} × (1 − {0})" if s.output == "squared" else "{0} − {1}"
        formula, numbers = rule.format(a_name, "y"), rule.format(a, factor(s.y[i - 1]))
    else:
        outgoing, after = trip.network.matrices(trip.theta)[column][:, i], trip.deltas[column]
        terms = (
            f"{in_layer('Θ', column + 1, k, i)} {in_layer('δ', column + 2, k)}"
            for k in range(1, len(after) + 1)
        )
        slope = SLOPE[s.activation]
        formula = f"({' + '.join(terms)}) × g′(z), where g′(z) = {slope.format(a_name)}"
        numbers = f"({_products(outgoing, after)}) × {slope.format(a)}"
    line = f"{name} = {numbers} = {num(trip.deltas[column - 1][i - 1])}"
    return Operation("delta", f"{name} = {formula}", [line], column, i)


def _weights(s: Settings, trip: Trip, column: int, i: int) -> Iterator[Operation]:
    """Δ, D and the update, for the weights into one unit."""
    old, Delta, D, new = (
        trip.network.matrices(values)[column - 1][i - 1]
        for values in (trip.theta, trip.Delta, trip.gradient, trip.updated)
    )
    delta, a = trip.deltas[column - 1][i - 1], trip.a[column - 1]

    def each(symbol: str, workings: list[str], answers: Array) -> list[str]:
        return [
            f"{in_layer(symbol, column, i, j)} {working} = {num(answer)}"
            for j, (working, answer) in enumerate(zip(workings, answers, strict=True))
        ]

    lines = each("Δ", [f"= {factor(delta)} × {factor(value)}" for value in a], Delta)
    yield Operation("Delta", "Δᵢⱼ⁽ˡ⁾ = δᵢ⁽ˡ⁺¹⁾ aⱼ⁽ˡ⁾", lines, column, i)
    prices = ["", *(f" + ({num(s.lam)}/1) × {factor(weight)}" for weight in old[1:])]
    lines = each("D", [f"= {num(v)}/1{price}" for v, price in zip(Delta, prices, strict=True)], D)
    yield Operation(
        "D", "D = Δ/m + (λ/m)Θ, but only Δ/m for the bias. Here m = 1", lines, column, i
    )
    steps = [f":= {num(w)} − {num(s.alpha)} × {factor(d)}" for w, d in zip(old, D, strict=True)]
    yield Operation("update", "Θ := Θ − αD", each("Θ", steps, new), column, i)
