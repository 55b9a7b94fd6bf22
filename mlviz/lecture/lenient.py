"""A second chance for a formula that math-core refuses, but that more lenient typesetters take.

latex2mathml is one of those. Its table gives the rarer symbols, and its parser tells a formula
that is merely unusual from one that is faulty.
"""

import re
import unicodedata
from collections.abc import Callable

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from mlviz.lecture import dialect

_LENGTH = r"-?(?:\d+\.?\d*|\.\d+) ?(?:pt|em|ex|cm|mm|in|px)"
_VERBATIM = re.compile(r"\\verb([^A-Za-z\s])(.*?)\1")
_CODE_POINT = re.compile(r"\\unicode\s*\{(?:0?x([0-9A-Fa-f]{1,5})|(\d{1,6}))\}")
_NUDGE = re.compile(
    rf"\\(?:raise|lower|moveleft|moveright)\s*(?:{_LENGTH}|\{{{_LENGTH}\}})"
    r"|\\(?:skew|leftroot|uproot)\s*(?:\d|\{-?[\d.]+\})"
)
_RULE = re.compile(rf"\\rule\s*(?:\[({_LENGTH})\])?\s*\{{({_LENGTH})\}}\s*\{{({_LENGTH})\}}")
_RULE_IN_MATHML = re.compile(rf"<mtext>⟦({_LENGTH}),({_LENGTH}),({_LENGTH})⟧</mtext>")
_PRIMES_AFTER_POWER = re.compile(r"\^\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w)\s*('+)")
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_IN_VERBATIM = str.maketrans({"\\": r"\textbackslash{}", "{": r"\{", "}": r"\}", "$": r"\$"})
_PARTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mroot": 2}


def rewritten(latex: str, is_known: Callable[[str], bool]) -> str:
    """Write a formula in commands that math-core has. `is_known` says which those are."""
    latex = _VERBATIM.sub(lambda found: rf"\texttt{{{found[2].translate(_IN_VERBATIM)}}}", latex)
    latex = _CODE_POINT.sub(_character, latex)
    latex = _NUDGE.sub("", latex)
    latex = _RULE.sub(_rule, latex)
    latex = _PRIMES_AFTER_POWER.sub(_primes, latex)
    latex = latex.replace(r"\hspace*", r"\hspace")
    latex = dialect.in_each_text(latex, _symbols_as_characters)

    def spelt_out(command: re.Match[str]) -> str:
        symbol = _symbol(command[0])
        if not symbol or is_known(command[0]):
            return command[0]
        return f" {symbol} " if is_known(symbol) else rf"\text{{{symbol}}}"

    return _COMMAND.sub(spelt_out, latex)


def with_rules(mathml: str) -> str:
    """Draw each \\rule, for which `rewritten` left its measures as text."""
    return _RULE_IN_MATHML.sub(
        r'<mspace width="\2" height="\3" '
        r'style="background:currentColor;position:relative;bottom:\1"/>',
        mathml,
    )


def is_well_formed(latex: str) -> bool:
    """Say whether latex2mathml knows every command in a formula, and misses no part of it."""
    try:
        math = convert_to_element(re.sub(r"\{(?:aligned|gathered)\}", "{align*}", latex))
    except Exception:  # the library's errors have no common class
        return False
    for element in math.iter():
        if element.tag != "mtext" and re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
            return False
        if len(element) < _PARTS.get(element.tag, 0):
            return False
    return True


def _symbol(command: str) -> str:
    """Return the character that a command names, or "". An accent is not one by itself."""
    code = convert_symbol(command) if command[1:].isalpha() else None
    if not code or unicodedata.category(chr(int(code, 16))).startswith("M"):
        return ""
    return unicodedata.normalize("NFC", chr(int(code, 16)))


def _symbols_as_characters(words: str) -> str:
    if "$" in words.replace(r"\$", "") or r"\(" in words:
        return words  # its commands belong to a formula inside it
    return _COMMAND.sub(lambda command: _symbol(command[0]) or command[0], words)


def _character(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16) if found[1] else int(found[2]))
    if not character.isprintable():
        return found[0]
    return rf"\text{{{character.translate(_IN_VERBATIM)}}}"


def _rule(found: re.Match[str]) -> str:
    measures = ",".join(length.replace(" ", "") for length in found.groups("0pt"))
    return rf"\text{{⟦{measures}⟧}}"


def _primes(found: re.Match[str]) -> str:
    primes = r"\prime " * len(found[2])
    return f"^{{{found[1]}{primes}}}"
