"""LaTeX -> MathML, which browsers typeset with no script and no network."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from mlviz.errors import InputError
from mlviz.words import say

MOST_CHARACTERS = 5000
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}")
_ALIGNED = {"aligned", "align", "align*", "split", "eqnarray", "eqnarray*"}
_CENTRED = {"gather", "gather*", "gathered", "multline", "multline*"}
_KNOWN = re.compile(r"(small|[pbBvV])?matrix\*?|array|cases|equation\*?|displaymath")
_PARTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mroot": 2}

# Commands that the library lacks, with what sets the same.
_SAME = {"arg": r"\operatorname{arg}", "lVert": r"\|", "rVert": r"\|", "lvert": "|", "rvert": "|"}
_UNKNOWN = re.compile(rf"\\({'|'.join(_SAME)})(?![A-Za-z])")


def typeset(latex: str, display: bool) -> str:
    """Raises InputError for a formula that cannot be set as it was meant."""
    braces = re.sub(r"\\.|[^{}]", "", latex, flags=re.DOTALL)
    if len(latex) > MOST_CHARACTERS:
        raise _fault(latex, say("It is longer than {most:,} characters.", most=MOST_CHARACTERS))
    if braces.count("{") != braces.count("}"):
        raise _fault(latex, say("Its braces do not match."))
    source = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_name(found[2], latex)}}}", latex)
    if "\\\\" in source and "\\begin" not in source and "\\substack" not in source:
        source = f"\\begin{{align*}}{source}\\end{{align*}}" if "&" in source else _rows(source)
    source = source.replace(":=", "\\coloneq ")
    source = _UNKNOWN.sub(lambda found: _SAME[found[1]], source)
    try:
        math = convert_to_element(source, display="block" if display else "inline")
    except Exception:  # the library's errors have no common class
        raise _fault(latex, say("A part of it is missing, or is never closed.")) from None
    for element in math.iter():
        _mend(element, latex)
    math.set("alttext", latex.strip())
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _rows(source: str) -> str:
    return f"\\displaylines{{{source}}}"


def _name(environment: str, latex: str) -> str:
    """The library's nearest name for an environment."""
    if environment in _ALIGNED or environment in _CENTRED:
        return "align*" if environment in _ALIGNED else "matrix"
    if not _KNOWN.fullmatch(environment):
        raise _fault(latex, say("There is no environment {name}.", name=environment))
    return environment


def _mend(element: Element, latex: str) -> None:
    """The library writes entities as text, and lets unknown commands and links through."""
    if element.tag != "mtext" and re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
        raise _fault(latex, say("There is no command {name}.", name=element.text))
    if len(element) < _PARTS.get(element.tag, 0):
        raise _fault(latex, say("A part of it is missing, or is never closed."))
    element.text = element.text and html.unescape(element.text)
    for name in ("href", "style", "class", "id", "xmlns"):
        element.attrib.pop(name, None)


def _fault(latex: str, why: str) -> InputError:
    shown = " ".join(latex.split())
    shown = shown[:60] + "…" * (len(shown) > 60)
    return InputError(say("The formula “{formula}” cannot be set. {why}", formula=shown, why=why))
