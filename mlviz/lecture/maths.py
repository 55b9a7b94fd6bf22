"""LaTeX -> MathML, which browsers typeset with no script and no network."""

import html
import re
from functools import cache

from math_core import LatexError, LatexToMathML

from mlviz.errors import InputError
from mlviz.lecture import dialect, lenient
from mlviz.lecture.faults import excerpt
from mlviz.lecture.macros import Macros
from mlviz.words import say

MOST_CHARACTERS = 5000

# Macros writes out the lecture's commands within limits, so math-core must define none itself.
_OTHER_DEFINITION = re.compile(r"\\(?:[egx]?def|let|(?:re|provide)?(?:new)?command)(?![A-Za-z])")
_REFERENCE = re.compile(r"\\(?:eq)?ref(?![A-Za-z])")
_UNKNOWN = re.compile(r'Unknown (command|environment) "(.*)"')
# Chromium draws no <menclose>, so prose.css does. It also puts a combining arrow beside its letter.
_FOR_EVERY_BROWSER = {
    "<menclose notation=": "<mrow data-notation=",
    "</menclose>": "</mrow>",
    '<mo stretchy="false">\u20d7</mo>': '<mo stretchy="false" mathsize="65%">→</mo>',
}
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


class UnusualFormula(InputError):
    """A formula that has no fault, but that math-core cannot set."""


def typeset(latex: str, display: bool, macros: Macros) -> str:
    """Return a formula as MathML. Raises InputError if it cannot be set as it was meant."""
    if len(latex) > MOST_CHARACTERS:
        raise _fault(latex, say("It is longer than {most:,} characters.", most=MOST_CHARACTERS))
    braces = re.sub(r"\\.|[^{}]", "", latex, flags=re.DOTALL)
    if braces.count("{") != braces.count("}"):
        raise _fault(latex, say("Its braces do not match."))
    expanded = macros.expand(latex)
    source = dialect.strict(expanded)
    if not source.strip():
        return ""
    if definition := _OTHER_DEFINITION.search(source):
        raise _fault(latex, say("There is no command {name}.", name=definition[0]))
    if _REFERENCE.search(source):
        raise _fault(latex, say("Formulas on slides have no numbers to refer to."))
    try:
        mathml = _CONVERTER.convert_with_local_state(source, displaystyle=display)
    except LatexError:
        mathml = _leniently(latex, expanded, display)
    for written, drawn in _FOR_EVERY_BROWSER.items():
        mathml = mathml.replace(written, drawn)
    return mathml.replace("<math", f'<math alttext="{html.escape(latex.strip())}"', 1)


def _leniently(latex: str, expanded: str, display: bool) -> str:
    source = dialect.strict(lenient.rewritten(expanded, _is_known))
    try:
        return lenient.with_rules(_CONVERTER.convert_with_local_state(source, displaystyle=display))
    except LatexError as error:
        fault = _fault(latex, _reason(error))
        if "Unknown environment" not in str(error) and lenient.is_well_formed(expanded):
            raise UnusualFormula(str(fault)) from None
        raise fault from None


@cache
def _is_known(symbol: str) -> bool:
    """Say whether math-core has a command or a character."""
    try:
        _CONVERTER.convert_with_local_state(symbol, displaystyle=False)
    except LatexError as error:
        return symbol.startswith("\\") and not _UNKNOWN.search(str(error))
    return True


def _reason(error: LatexError) -> str:
    unknown = _UNKNOWN.search(str(error))
    if not unknown:
        return str(error).partition(": ")[2]  # after the place in the rewritten formula
    if unknown[1] == "command":
        return say("There is no command {name}.", name=unknown[2])
    return say("There is no environment {name}.", name=unknown[2])


def _fault(latex: str, why: str) -> InputError:
    return InputError(
        say("The formula “{formula}” cannot be set. {why}", formula=excerpt(latex), why=why)
    )
