"""Reading a typed formula in x and y. It is never run as code: only what is listed here exists.

sum     = product, any number of (+ or −, product)
product = signed, any number of (* or /, signed)
signed  = (+ or −, signed), or atom with an optional (^, signed)
atom    = number, x, y, constant, (sum) or function(sum, …)
"""

import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NoReturn

import numpy as np

from mlviz.errors import SettingError
from mlviz.learn import autodiff
from mlviz.learn.autodiff import Function
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import as_typed

LONGEST = 300  # characters
DEEPEST = 30  # levels of brackets, signs and powers

CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
OF_ONE: dict[str, Callable[..., Any]] = {
    "sin": autodiff.sin,
    "cos": autodiff.cos,
    "tan": autodiff.tan,
    "asin": autodiff.asin,
    "acos": autodiff.acos,
    "atan": autodiff.atan,
    "arcsin": autodiff.asin,
    "arccos": autodiff.acos,
    "arctan": autodiff.atan,
    "sinh": autodiff.sinh,
    "cosh": autodiff.cosh,
    "tanh": autodiff.tanh,
    "exp": autodiff.exp,
    "ln": autodiff.log,
    "log": autodiff.log,
    "log2": lambda u: autodiff.log(u) / math.log(2),
    "log10": lambda u: autodiff.log(u) / math.log(10),
    "sqrt": autodiff.sqrt,
    "abs": autodiff.absolute,
    "sigmoid": autodiff.sigmoid,
}
OF_TWO: dict[str, Callable[..., Any]] = {
    "max": autodiff.maximum,
    "min": autodiff.minimum,
    "pow": autodiff.power,
}
FUNCTIONS = OF_ONE | OF_TWO
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
RAISED = {"²": 2, "³": 3, "⁴": 4}
SPELLINGS = {"**": "^", "−": "-", "×": "*", "·": "*", "÷": "/", "……": "^"}
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
TOKEN = re.compile(rf"{NUMBER}|[A-Za-z_][A-Za-z_0-9]*|\*\*|……|\S")


@dataclass(frozen=True)
class Formula:
    J: Function
    size: int  # its tokens, by which the work of evaluating it is judged


def parse(text: str) -> Formula:
    """Read a formula, or raise a SettingError that points at the first fault."""
    reader = _Reader(text)
    J = reader.sum(0)
    reader.expect("")
    return Formula(J, len(reader.tokens))


@dataclass(frozen=True)
class Constant:
    number: float

    def __call__(self, x: Any, y: Any) -> Any:
        return np.float64(self.number)  # so that 1/0 is ∞ and (−1)^0.5 undefined, with no exception


@dataclass(frozen=True)
class Unary:
    operation: Callable[..., Any]
    part: Function

    def __call__(self, x: Any, y: Any) -> Any:
        return self.operation(self.part(x, y))


@dataclass(frozen=True)
class Binary:
    operation: Callable[..., Any]
    left: Function
    right: Function

    def __call__(self, x: Any, y: Any) -> Any:
        return self.operation(self.left(x, y), self.right(x, y))


def _applied(operation: Callable[..., Any], *parts: Function) -> Function:
    """Apply an operation to one or two parts of a formula."""
    if len(parts) == 1:
        return _keeping_digits(Unary(operation, *parts))
    return _keeping_digits(Binary(operation, *parts))


def _keeping_digits(J: Function) -> Function:
    """Rewrite the usual spellings of log loss, which far from 0 would round to log(0) or log(∞)."""
    match J:
        case Binary(operator.sub, Constant(1), Unary(autodiff.sigmoid, u)):
            return Unary(autodiff.sigmoid, Unary(operator.neg, u))
        case Binary(operator.truediv, Constant(1), below) if power := _one_plus_exp_of(below):
            return Unary(autodiff.sigmoid, Unary(operator.neg, power))
        case Unary(autodiff.log, Unary(autodiff.sigmoid, u)):
            return Unary(operator.neg, Unary(autodiff.softplus, Unary(operator.neg, u)))
        case Unary(autodiff.log, inside) if power := _one_plus_exp_of(inside):
            return Unary(autodiff.softplus, power)
    return J


def _one_plus_exp_of(J: Function) -> Function | None:
    """Return u if J is 1 + exp(u) or exp(u) + 1."""
    match J:
        case Binary(operator.add, Constant(1), Unary(autodiff.exp, u)):
            return u
        case Binary(operator.add, Unary(autodiff.exp, u), Constant(1)):
            return u
    return None


class _Reader:
    """One method for each line of the grammar. The empty token marks the end."""

    def __init__(self, text: str) -> None:
        found = list(TOKEN.finditer(as_typed(text)))
        self.text = text
        self.at = 0  # the index of the next token
        self.tokens = [*(SPELLINGS.get(match[0], match[0]) for match in found), ""]
        self.places = [*(match.start() for match in found), len(text)]

    @property
    def token(self) -> str:
        return self.tokens[self.at]

    def take(self, *wanted: str) -> str:
        """Move past the next token and return it, if it is one of these. Otherwise return ""."""
        token = self.token
        if token not in wanted:
            return ""
        self.at += 1
        return token

    def sum(self, depth: int) -> Function:
        J = self.product(depth)
        while sign := self.take("+", "-"):
            J = _applied(OPERATORS[sign], J, self.product(depth))
        return J

    def product(self, depth: int) -> Function:
        J = self.signed(depth)
        while sign := self.take("*", "/"):
            J = _applied(OPERATORS[sign], J, self.signed(depth))
        return J

    def signed(self, depth: int) -> Function:
        if depth > DEEPEST:
            self.refuse(say("It is nested more than {most} levels deep.", most=DEEPEST))
        if sign := self.take("+", "-"):
            J = self.signed(depth + 1)
            return _applied(operator.neg, J) if sign == "-" else J
        J = self.atom(depth)
        if raised := self.take(*RAISED):
            return _applied(autodiff.power, J, Constant(RAISED[raised]))
        if self.take("^"):
            return _applied(autodiff.power, J, self.signed(depth + 1))
        return J

    def atom(self, depth: int) -> Function:
        if self.take("x"):
            return lambda x, y: x
        if self.take("y"):
            return lambda x, y: y
        if name := self.take(*CONSTANTS):
            return Constant(CONSTANTS[name])
        if re.fullmatch(NUMBER, self.token):
            if math.isinf(float(self.token)):
                self.refuse(say("This number is too large."))
            return Constant(float(self.take(self.token)))
        if self.token == "(":
            return self.bracketed(depth, 1)[0]
        if not (name := self.take(*FUNCTIONS)):
            self.refuse(self.unknown() or say("A number, x, y or an opening bracket is missing."))
        if self.token != "(":
            self.refuse(say("A function needs brackets, as in {name}(x).", name=name))
        count = 2 if name in OF_TWO else 1
        return _applied(FUNCTIONS[name], *self.bracketed(depth, count))

    def bracketed(self, depth: int, count: int) -> Sequence[Function]:
        opening = self.at
        self.take("(")
        parts = [self.sum(depth + 1)]
        while self.take(","):
            parts.append(self.sum(depth + 1))
        if not self.token:
            self.refuse(say("This bracket is never closed."), opening)
        self.expect(")")
        if len(parts) != count:
            fault = say_count(
                "These brackets must hold {n} value.",
                "These brackets must hold {n} values, with commas between.",
                count,
            )
            self.refuse(fault, opening)
        return parts

    def expect(self, token: str) -> None:
        """Move past what must follow a whole sum: a closing bracket, or the end."""
        if self.token == token:
            self.at += 1
        elif self.token == ")":
            self.refuse(say("This bracket was never opened."))
        elif self.token == ",":
            self.refuse(say("A comma cannot stand here. Write decimals with a point, as in 0.5."))
        else:
            self.refuse(self.unknown() or self.missing_operator())

    def missing_operator(self) -> str:
        """Say that an operator is missing, which may be a + that a link made into a space."""
        if " " in self.text[self.places[self.at] - 1 :][:3] and "+" not in self.tokens:
            return say(
                "An operator is missing. A + in a link arrives as a space: write it there as %2B."
            )
        return say("An operator is missing: write 2*x for 2x.")

    def unknown(self) -> str:
        """Say what is wrong with the next token, if it is on no list."""
        token = self.token
        names = ["x", "y", *CONSTANTS, *FUNCTIONS]
        if token in ["", *names, *OPERATORS, *RAISED, *"^(),"] or re.fullmatch(NUMBER, token):
            return ""
        fault = say("“{token}” is not known.", token=token[:30])
        if set(token) <= {"x", "y"}:
            return sentences(fault, say("Did you mean {name}?", name="*".join(token[:30])))
        if near := get_close_matches(token.lower(), names, 1, 0.7):
            return sentences(fault, say("Did you mean {name}?", name=near[0]))
        known = "x, y, pi, e, + − * / ^, sin, cos, tan, exp, log, sqrt, abs, min, max"
        return sentences(fault, say("A formula may use {known} and their like.", known=known))

    def refuse(self, fault: str, at: int | None = None) -> NoReturn:
        place = self.places[self.at if at is None else at]
        before, after = self.text[:place], self.text[place:]
        if len(before) > 20:
            before = "…" + before[-20:]
        if len(after) > 12:
            after = after[:12] + "…"
        where = say(
            "The formula has a fault at character {place}: “{pointed}”.",
            place=place + 1,
            pointed=f"{before}▶{after}",
        )
        raise SettingError("formula", sentences(where, fault))
