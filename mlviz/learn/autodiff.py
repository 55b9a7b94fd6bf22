"""Automatic differentiation, in forward mode: every number carries its two slopes along.

A `Dual` is a value u with ∂u/∂x and ∂u/∂y. Each operation applies its rule from calculus, so the
slopes of a whole formula come out exact. The parts of a Dual may be numbers, arrays for many places
at once, or Duals again, and the slopes of the slopes are the Hessian.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.learn.run import Array

Function = Callable[[Any, Any], Any]
"""(x, y) -> J, written with the operations of this module."""


@dataclass(slots=True)
class Dual:
    value: Any
    dx: Any
    dy: Any

    __array_ufunc__ = None  # NumPy leaves `array * dual` to the rules below

    def __add__(u, v: Any) -> Dual:
        """(u + v)′ = u′ + v′"""
        if isinstance(v, Dual):
            return Dual(u.value + v.value, u.dx + v.dx, u.dy + v.dy)
        return Dual(u.value + v, u.dx, u.dy)

    def __mul__(u, v: Any) -> Dual:
        """(uv)′ = u′v + uv′"""
        if isinstance(v, Dual):
            dx = u.dx * v.value + u.value * v.dx
            dy = u.dy * v.value + u.value * v.dy
            return Dual(u.value * v.value, dx, dy)
        return Dual(u.value * v, u.dx * v, u.dy * v)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(u) -> Dual:
        return Dual(-u.value, -u.dx, -u.dy)

    def __sub__(u, v: Any) -> Any:
        return u + -v

    def __rsub__(u, v: Any) -> Any:
        return -u + v

    def __truediv__(u, v: Any) -> Any:
        return u * power(v, -1)

    def __rtruediv__(u, v: Any) -> Any:
        return power(u, -1) * v


def chain(u: Dual, value: Any, slope: Any) -> Dual:
    """Apply the chain rule, f(u)′ = f′(u)·u′, given f(u) and f′(u)."""
    return Dual(value, slope * u.dx, slope * u.dy)


def power(u: Any, v: Any) -> Any:
    """(uᵛ)′ = v·uᵛ⁻¹·u′ for a constant v. Otherwise uᵛ = exp(v·ln u)."""
    if isinstance(v, Dual):
        return exp(v * log(u))
    if not isinstance(u, Dual):
        return u**v
    if v == 1:
        return u
    return chain(u, power(u.value, v), v * power(u.value, v - 1) if v else 0.0)


def with_slope(f: Callable[[Any], Any], slope: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Extend f to Duals, given its derivative."""

    def extended(u: Any) -> Any:
        return chain(u, extended(u.value), slope(u.value)) if isinstance(u, Dual) else f(u)

    return extended


exp: Callable[[Any], Any] = with_slope(np.exp, lambda u: exp(u))
log = with_slope(np.log, lambda u: 1 / u)
sqrt: Callable[[Any], Any] = with_slope(np.sqrt, lambda u: 0.5 / sqrt(u))
sin: Callable[[Any], Any] = with_slope(np.sin, lambda u: cos(u))
cos: Callable[[Any], Any] = with_slope(np.cos, lambda u: -sin(u))
tan = with_slope(np.tan, lambda u: power(cos(u), -2))
asin = with_slope(np.arcsin, lambda u: 1 / sqrt(1 - u * u))
acos = with_slope(np.arccos, lambda u: -1 / sqrt(1 - u * u))
atan = with_slope(np.arctan, lambda u: 1 / (1 + u * u))
sinh: Callable[[Any], Any] = with_slope(np.sinh, lambda u: cosh(u))
cosh: Callable[[Any], Any] = with_slope(np.cosh, lambda u: sinh(u))
tanh: Callable[[Any], Any] = with_slope(np.tanh, lambda u: 1 - power(tanh(u), 2))
sign = with_slope(np.sign, lambda u: 0.0)
absolute = with_slope(np.abs, sign)

# ln(1 + eᵘ) and 1/(1 + e⁻ᵘ), in forms that neither overflow nor round a tiny value to 0.
softplus: Callable[[Any], Any] = with_slope(lambda u: np.logaddexp(0, u), lambda u: sigmoid(u))
sigmoid: Callable[[Any], Any] = with_slope(
    lambda u: np.exp(-np.logaddexp(0, -u)), lambda u: sigmoid(u) * sigmoid(-u)
)


def maximum(u: Any, v: Any) -> Any:
    """Return the larger, with its slopes. Where the two are equal, take the mean of the slopes."""
    u_value = value_of(u)
    v_value = value_of(v)
    return where(u_value > v_value, u, where(u_value < v_value, v, 0.5 * (u + v)))


def minimum(u: Any, v: Any) -> Any:
    """Return the smaller, with its slopes."""
    return -maximum(-u, -v)


def value_of(u: Any) -> Any:
    """Return the plain number, without its slopes."""
    return value_of(u.value) if isinstance(u, Dual) else u


def where(condition: Any, u: Any, v: Any) -> Any:
    """Return u where the condition holds and v elsewhere. The other may be anything, even ∞."""
    if not isinstance(u, Dual) and not isinstance(v, Dual):
        return np.where(condition, u, v)[()]
    if not isinstance(u, Dual):
        u = Dual(u, 0.0, 0.0)
    if not isinstance(v, Dual):
        v = Dual(v, 0.0, 0.0)
    value = where(condition, u.value, v.value)
    return Dual(value, where(condition, u.dx, v.dx), where(condition, u.dy, v.dy))


def gradient(J: Function, theta: Array) -> tuple[Any, Array]:
    """Return J and ∇J at θ = (x, y). x has the slopes (1, 0), and y has (0, 1)."""
    x, y = theta
    zero = Dual(0 * x, 0 * x, 0 * x)  # gives a constant its slopes, and each part the shape of x
    found = zero + J(Dual(x, 1.0, 0.0), Dual(y, 0.0, 1.0))
    return found.value, np.array([found.dx, found.dy])


def hessian(J: Function, theta: Array) -> Array:
    """Return the slopes of the slopes, from the same rules applied to Duals of Duals."""
    x, y = theta
    zero = Dual(0 * x, 0 * x, 0 * x)
    X = Dual(Dual(x, 1.0, 0.0), 1.0, 0.0)
    Y = Dual(Dual(y, 0.0, 1.0), 0.0, 1.0)
    found = Dual(zero, zero, zero) + J(X, Y)
    return np.array([[found.dx.dx, found.dx.dy], [found.dy.dx, found.dy.dy]])
