"""One step on one example, written out an operation at a time."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.traced_step import TracedStep, activate
from mlviz.scenes.backpropagation.settings import Settings
from mlviz.scenes.drawing.wiring import in_layer
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import products, total, weighted_sum, worked

Kind = Literal["start", "z", "a", "cost", "delta", "Delta", "D", "update", "again"]

# For each activation function: g and g′, with a gap for the argument.
G = {"sigmoid": "1/(1 + exp(−{}))", "tanh": "tanh {}", "relu": "max(0, {})", "linear": "{}"}
SLOPE = {"sigmoid": "{0} × (1 − {0})", "tanh": "(1 − {0}²)", "relu": "[{0} > 0]"}
SATURATED = 7  # past this |z|, h is so near 0 or 1 that the loss is written from z


class Formula(NamedTuple):
    pattern: str  # {0} is h or z, and {1} is y
    rule: Callable[[float, float], float]


LOG_LOSS = Formula(
    "−[{1} × ln {0} + (1 − {1}) × ln(1 − {0})]",
    lambda h, y: -(y * np.log(h) + (1 - y) * np.log(1 - h)),
)
LOG_LOSS_FROM_Z = Formula(
    "[{1} × ln(1 + exp(−{0})) + (1 − {1}) × ln(1 + exp({0}))]",
    lambda z, y: y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z),
)
SQUARED_LOSS = Formula("½({0} − {1})²", lambda h, y: total(h, -y) ** 2 / 2)
OUTPUT_DELTA = Formula("{0} − {1}", lambda h, y: total(h, -y))
SQUARED_DELTA = Formula("({0} − {1}) × {0} × (1 − {0})", lambda h, y: total(h, -y) * h * (1 - h))


class Unit(NamedTuple):
    layer: int  # 0 is the inputs
    number: int  # from 1; 0 is the bias unit

    def name(self, symbol: str) -> str:
        """Write a quantity of this unit, such as z₂⁽³⁾."""
        return in_layer(symbol, self.layer + 1, self.number)

    def entry(self, by_layer: list[Array]) -> Array:
        """Pick this unit's z, δ or row of Θ from a list that starts after the inputs."""
        return np.asarray(by_layer[self.layer - 1][self.number - 1])


class Operation(NamedTuple):
    """One frame: a formula, and the same formula in numbers."""

    kind: Kind
    formula: str
    lines: list[str]
    unit: Unit | None = None  # that it works on


def outputs(values: Sequence[float] | Array, digits: int = 4) -> str:
    """Write one output as a number, and several as a vector."""
    return num(values[0], digits) if len(values) == 1 else vector(values, digits)


def units_of(sizes: Sequence[int], layers: Sequence[int]) -> list[Unit]:
    """List the units of these layers, without the bias units."""
    units = []
    for layer in layers:
        units += [Unit(layer, number) for number in range(1, sizes[layer] + 1)]
    return units


def operations(s: Settings, step: TracedStep) -> list[Operation]:
    """List the operations in the order of the algorithm."""
    sizes = step.network.sizes
    layers = range(1, len(sizes))
    forwards = units_of(sizes, layers)
    backwards = units_of(sizes, layers[::-1])
    listed = [_start(s, step)]
    for unit in forwards:
        listed += [_z(step, unit), _a(s, step, unit)]
    listed.append(_cost(s, step))
    listed += [_delta(s, step, unit) for unit in backwards]
    listed += [_accumulator(step, unit) for unit in forwards]
    listed += [_gradient(s, step, unit) for unit in forwards]
    listed += [_update(s, step, unit) for unit in forwards]
    listed.append(_again(s, step))
    return listed


def _start(s: Settings, step: TracedStep) -> Operation:
    line = say("a⁽¹⁾ = {a}, and the target is y = {y}", a=vector(step.a[0]), y=outputs(s.y))
    return Operation("start", say("a⁽¹⁾ = x, with the bias unit a₀ = 1 in front"), [line])


def _incoming(step: TracedStep, like_theta: Array, unit: Unit) -> list[float]:
    """Pick the entries for the weights into one unit, bias first."""
    return list(unit.entry(step.network.matrices(like_theta)).tolist())


def _z(step: TracedStep, unit: Unit) -> Operation:
    weights = _incoming(step, step.theta, unit)
    entering = step.a[unit.layer - 1].tolist()
    terms = []
    for j in range(len(weights)):
        terms.append(f"{in_layer('Θ', unit.layer, unit.number, j)} {in_layer('a', unit.layer, j)}")
    formula = f"{unit.name('z')} = {' + '.join(terms)}"
    return Operation("z", formula, [f"{unit.name('z')} = {weighted_sum(weights, entering)}"], unit)


def _a(s: Settings, step: TracedStep, unit: Unit) -> Operation:
    if unit.layer < len(step.z):
        pattern = G[s.activation]
        g = step.network.activation.g
    else:
        pattern = G["linear" if s.output == "linear" else "sigmoid"]
        g = step.network.output.h
    formula = f"{unit.name('a')} = {pattern.format(unit.name('z'))}"
    working = worked(pattern, lambda z: float(activate(g, z)), [float(unit.entry(step.z))])
    return Operation("a", formula, [f"{unit.name('a')} = {working}"], unit)


def _cost(s: Settings, step: TracedStep) -> Operation:
    loss = LOG_LOSS if s.output == "logistic" else SQUARED_LOSS
    symbol = "hₖ"
    given = step.h
    if loss is LOG_LOSS and np.abs(step.z[-1]).max() > SATURATED:
        loss = LOG_LOSS_FROM_Z
        symbol = "zₖ"
        given = step.z[-1]
    formula = f"J = Σₖ {loss.pattern.format(symbol, 'yₖ')}"

    # The operands are λ and ΣΘ², then the K outputs, then the K targets.
    K = len(s.y)
    squares = np.sum(step.theta[step.network.penalised] ** 2)
    terms = [loss.pattern.format(_gap(2 + k), _gap(2 + K + k)) for k in range(K)]
    if s.lam:
        formula = say("{cost} + (λ/2m) ΣΘ², without the biases, and with m = 1", cost=formula)
        terms.append("({0}/2) × {1}")

    def cost(lam: float, squares: float, *rest: float) -> float:
        return sum(map(loss.rule, rest[:K], rest[K:])) + lam / 2 * squares

    pattern = " + ".join(terms).replace("+ −[", "− [")
    working = worked(pattern, cost, [s.lam, squares, *given, *s.y])
    return Operation("cost", formula, [f"J = {working}"])


def _gap(operand: int) -> str:
    """Write the gap in a pattern that this operand fills."""
    return "{" + str(operand) + "}"


def _delta(s: Settings, step: TracedStep, unit: Unit) -> Operation:
    if unit.layer == len(step.z):
        delta = SQUARED_DELTA if s.output == "squared" else OUTPUT_DELTA
        formula = delta.pattern.format(unit.name("a"), "y")
        k = unit.number - 1
        working = worked(delta.pattern, delta.rule, [step.h[k], s.y[k]])
    else:
        formula, working = _hidden_delta(s, step, unit)
    name = unit.name("δ")
    return Operation("delta", f"{name} = {formula}", [f"{name} = {working}"], unit)


def _hidden_delta(s: Settings, step: TracedStep, unit: Unit) -> tuple[str, str]:
    """Write δ = (Σ Θδ) × g′(z) in symbols and in numbers."""
    terms = []
    gaps = []
    operands = [step.a[unit.layer][unit.number]]
    for after in units_of(step.network.sizes, [unit.layer + 1]):
        terms.append(f"{in_layer('Θ', after.layer, after.number, unit.number)} {after.name('δ')}")
        gaps.append(f"{_gap(len(operands))} × {_gap(len(operands) + 1)}")
        operands += [_incoming(step, step.theta, after)[unit.number], after.entry(step.deltas)]

    def delta(a: float, *weights_and_deltas: float) -> float:
        return products(*weights_and_deltas) * float(step.network.activation.slope(np.asarray(a)))

    slope = SLOPE[s.activation]
    formula = say(
        "({terms}) × g′(z), where g′(z) = {slope}",
        terms=" + ".join(terms),
        slope=slope.format(unit.name("a")),
    )
    return formula, worked(f"({' + '.join(gaps)}) × {slope}", delta, operands)


def _by_weight(symbol: str, unit: Unit, workings: list[str], sign: str = "=") -> list[str]:
    """Put each weight's name in front of its working."""
    names = [in_layer(symbol, unit.layer, unit.number, j) for j in range(len(workings))]
    return [f"{name} {sign} {working}" for name, working in zip(names, workings, strict=True)]


def _accumulator(step: TracedStep, unit: Unit) -> Operation:
    delta = float(unit.entry(step.deltas))
    workings = [weighted_sum([delta], [a]) for a in step.a[unit.layer - 1]]
    return Operation("Delta", "Δᵢⱼ⁽ˡ⁾ = δᵢ⁽ˡ⁺¹⁾ aⱼ⁽ˡ⁾", _by_weight("Δ", unit, workings), unit)


def _gradient(s: Settings, step: TracedStep, unit: Unit) -> Operation:
    bias_Delta, *Deltas = _incoming(step, step.Delta, unit)
    _, *weights = _incoming(step, step.theta, unit)
    workings = [worked("{}/1", lambda Delta: Delta, [bias_Delta])]
    for Delta, weight in zip(Deltas, weights, strict=True):
        workings.append(derivative(Delta, 1, s.lam, weight))
    formula = say("D = Δ/m + (λ/m)Θ, but only Δ/m for the bias. Here m = 1")
    return Operation("D", formula, _by_weight("D", unit, workings), unit)


def derivative(Delta: float, m: int, lam: float, weight: float) -> str:
    """Write out D = Δ/m + (λ/m)Θ for one weight."""

    def D(Delta: float, lam: float, weight: float) -> float:
        return total(Delta / m, lam / m * weight)

    return worked(f"{{}}/{m} + ({{}}/{m}) × {{}}", D, [Delta, lam, weight])


def _update(s: Settings, step: TracedStep, unit: Unit) -> Operation:
    def updated(weight: float, alpha: float, D: float) -> float:
        return total(weight, -alpha * D)

    weights = _incoming(step, step.theta, unit)
    gradient = _incoming(step, step.gradient, unit)
    workings = []
    for weight, D in zip(weights, gradient, strict=True):
        workings.append(worked("{} − {} × {}", updated, [weight, s.alpha, D]))
    return Operation("update", "Θ := Θ − αD", _by_weight("Θ", unit, workings, ":="), unit)


def _again(s: Settings, step: TracedStep) -> Operation:
    before = outputs(step.h.round(13))
    after = outputs(step.next_h.round(13))
    lines = [
        say("h = {before} → {after}, for y = {y}", before=before, after=after, y=outputs(s.y)),
        f"J = {num(round(step.cost, 25))} → {num(round(step.next_cost, 25))}",
    ]
    return Operation("again", say("Forward again, with the new weights"), lines)
