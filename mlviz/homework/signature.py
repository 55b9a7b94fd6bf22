"""Matching the parameters of a student's function to θ, X, y and λ by their names."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlviz.errors import InputError
from mlviz.words import say

DOCUMENTED = ("theta", "X", "y", "lam")

# Each role, and the names that the courses give it, in lower case and without underscores.
_NAMES = {
    "theta": r"(my|init|initial|nn|all)?(thetas?|θ|w|weights?|betas?|params|parameters|coefs?)"
    r"(in|vec|vector|flat|t)?",
    "X": r"(my|train)?(x|xs|features|inputs?|data)(train|b|bias|mat|matrix|norm|poly|data)?",
    "y": r"(my|train)?(y|ys|labels?|targets?)(train|true|data|vec)?",
    "lam": r"(my|reg)?(l|λ|lam|lamb|lambd|lambda|lamda|lamd|lmb|lmd|lmda|lmbd|lmbda|lbd|reg)"
    r"(reg|val|param|t)?",
    "b": r"(b|bias|intercept)(in)?",
    "m": r"m|n(um)?(samples|examples)",
    "input_layer_size": r"input(layer)?size",
    "hidden_layer_size": r"hidden(layer)?size",
    "num_labels": r"numlabels|output(layer)?size",
}
_NUMBERED = r"(?:theta|θ|w)(\d+)"  # one θⱼ of a line, or one Θ of a network


@dataclass(frozen=True)
class Signature:
    """What to pass to a function. A role is a key of _NAMES, or "theta0", "theta1" and so on."""

    positional: tuple[str, ...]
    keywords: tuple[tuple[str, str], ...] = ()  # (the parameter's name, its role)
    is_settled: bool = True  # False: the names did not tell, and the documented order is assumed

    @property
    def roles(self) -> list[str]:
        """What each argument of the function stands for."""
        return [*self.positional, *(role for _, role in self.keywords)]

    @property
    def numbered(self) -> list[str]:
        """The roles that are pieces of θ, in order."""
        pieces = [role for role in self.roles if re.fullmatch(_NUMBERED, role)]
        return sorted(pieces, key=lambda role: int(role.removeprefix("theta")))


def signature_of(function: Callable[..., Any], arguments: str = "") -> Signature:
    """Return what a function takes: as `arguments` lists it, or else by its parameters' names."""
    if arguments:
        return _as_listed(arguments)
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return Signature(DOCUMENTED, is_settled=False)
    named = [
        each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    roles = {each.name: _role_of(each.name) for each in named}
    unnamed = [each.name for each in named if not roles[each.name] and each.default is each.empty]
    missing = [role for role in DOCUMENTED if not _is_among(role, list(roles.values()))]
    # One parameter that is left over takes the one role that is left over.
    if len(unnamed) == 1 and (len(missing) == 1 or missing[1:] == ["lam"]):
        roles[unnamed.pop()] = missing.pop(0)
    given = [role for role in roles.values() if role]
    if unnamed or "theta" in missing or len(set(given)) < len(given):
        return Signature(DOCUMENTED[: _argument_count(function)], is_settled=False)
    positional = []
    keywords = []
    for each in named:
        if each.default is each.empty and each.kind != each.KEYWORD_ONLY:
            positional.append(roles[each.name])
        elif roles[each.name]:
            keywords.append((each.name, roles[each.name]))
    return Signature(tuple(positional), tuple(keywords))


def _as_listed(arguments: str) -> Signature:
    roles = [_role_of(name) for name in re.findall(r"\w+", arguments)]
    if not all(roles) or not _is_among("theta", roles) or len(set(roles)) < len(roles):
        message = say(
            "arguments must list what your function takes, in order, from theta, X, y, lam, w, b "
            "and m. An example is “X, y, theta”."
        )
        raise InputError(message)
    return Signature(tuple(roles))


def _role_of(name: str) -> str:
    """Return the role of a parameter, or "" if its name does not tell."""
    name = name.lower().replace("_", "")
    if number := re.fullmatch(_NUMBERED, name):
        return f"theta{number[1]}"
    for role, pattern in _NAMES.items():
        if re.fullmatch(pattern, name):
            return role
    return ""


def _is_among(role: str, roles: list[str]) -> bool:
    return any(each.rstrip("0123456789") == role for each in roles)


def _argument_count(function: Callable[..., Any]) -> int:
    """Return 4, or 3 for a function that has no place for λ."""
    try:
        inspect.signature(function).bind(*DOCUMENTED)
    except TypeError:
        return 3
    return 4
