"""LaTeX -> MathML, which browsers typeset with no script and no network."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from mlviz.errors import InputError
from mlviz.lecture.macros import Macros
from mlviz.words import say

MOST_CHARACTERS = 5000
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}")
_UNSEEN = re.compile(
    r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b|\\(?:begin|end)\{(?:equation\*?|displaymath)\}"
    r"|(?<=\\\\)\[-?[\d.]+ ?[a-z]{2}\]"  # the gap after a row
)
_ALIGNED = {"aligned", "align", "align*", "split", "eqnarray", "eqnarray*"}
_CENTRED = {"gather", "gather*", "gathered", "multline", "multline*"}
_KNOWN = re.compile(r"(small|[pbBvV])?matrix\*?|array|cases")
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_TAKE_LIMITS = {"&#x02211;", "&#x0220F;", "min", "max", "lim"}
_PARTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mroot": 2}

# Commands that the library lacks, with what sets the same.
_SAME = {"arg": r"\operatorname{arg}", "lVert": r"\|", "rVert": r"\|", "lvert": "|", "rvert": "|"}
_UNKNOWN = re.compile(rf"\\({'|'.join(_SAME)})(?![A-Za-z])")


def typeset(latex: str, display: bool, macros: Macros) -> str:
    """Raises InputError for a formula that cannot be set as it was meant."""
    braces = re.sub(r"\\.|[^{}]", "", latex, flags=re.DOTALL)
    if len(latex) > MOST_CHARACTERS:
        raise _fault(latex, say("It is longer than {most:,} characters.", most=MOST_CHARACTERS))
    if braces.count("{") != braces.count("}"):
        raise _fault(latex, say("Its braces do not match."))
    source = macros.expand(_UNSEEN.sub("", latex))
    return _mathml(source, latex, display) if source.strip() else ""


@lru_cache(maxsize=1024)
def _mathml(source: str, latex: str, display: bool) -> str:
    source = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_name(found[2], latex)}}}", source)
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
    if element.tag in _LIMITS and element[0].text in _TAKE_LIMITS:
        element.tag = _LIMITS[element.tag]  # browsers move them aside where room is short
        element[0].set("movablelimits", "true")
    if element.tag == "mo" and element.text in ("|", "‖") and "lspace" not in element.attrib:
        element.attrib.update(lspace="0", rspace="0")
    if element.tag == "mi" and re.fullmatch("[a-z]{2,}", element.text or ""):
        element.set("data-function", "")  # prose.css parts "log" from what it is taken of
    for name in ("href", "style", "class", "id", "xmlns"):
        element.attrib.pop(name, None)


def _fault(latex: str, why: str) -> InputError:
    shown = " ".join(latex.split())
    shown = shown[:60] + "…" * (len(shown) > 60)
    return InputError(say("The formula “{formula}” cannot be set. {why}", formula=shown, why=why))
