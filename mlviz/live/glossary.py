"""The glossary, and the terms in an explanation that open its entries.

Each language has a table in glossary.md. Its first column is a term's name and then, after each
slash, another way in which an explanation may write it. The rows are in the same order in all.
"""

import re
from dataclasses import dataclass
from functools import cache
from html import escape

from mlviz.words import language, prose, say, speaking

# In Markdown or in HTML: formulas, code, headings, links, other bold text, and tags.
_NOT_PROSE = (
    r"\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|^#[^\n]*|\[[^\]]*\]\([^)]*\)|\*\*.*?\*\*"
    r"|<(?P<tag>math|code|h\d|a)\b.*?</(?P=tag)>|</?[a-z][^<>\n]*>"
)


@dataclass(frozen=True)
class Term:
    number: int
    spellings: tuple[str, ...]  # the first is its name
    meaning: str
    ng: str  # its symbol in Andrew Ng's course
    lin: str  # and in Hsuan-Tien Lin's
    scikit_learn: str


def terms() -> list[Term]:
    """Return the glossary in the language in use."""
    return terms_in(language())


@cache
def terms_in(code: str) -> list[Term]:
    """Read one language's glossary."""
    with speaking(code):
        rows = prose("glossary").splitlines()[2:]
    found = []
    for number, row in enumerate(rows):
        names, meaning, ng, lin, scikit_learn = (cell.strip() for cell in row.split("|")[1:-1])
        found.append(Term(number, tuple(names.split(" / ")), meaning, ng, lin, scikit_learn))
    return found


def entry_html(term: Term) -> str:
    """Write a term's name, its meaning, and what the courses and scikit-learn call it."""
    name = term.spellings[0]
    elsewhere = {
        say("Andrew Ng"): _with_subscripts(term.ng),
        say("Hsuan-Tien Lin"): _with_subscripts(term.lin),
        "scikit-learn": escape(term.scikit_learn),
    }
    if language() != "en":
        elsewhere["English"] = escape(terms_in("en")[term.number].spellings[0])
    names = "".join(
        f"<div><dt>{escape(source)}</dt><dd>{written}</dd></div>"
        for source, written in elsewhere.items()
        if written
    )
    listed = f"<dl>{names}</dl>" if names else ""
    return f"<strong>{escape(name)}</strong><p>{escape(term.meaning)}</p>{listed}"


def _with_subscripts(symbol: str) -> str:
    return re.sub(r"_(\w+)", r"<sub>\1</sub>", escape(symbol))


def with_terms(text: str) -> tuple[str, str]:
    """Make a button of each term's first use in Markdown or HTML.

    Return the text, and the HTML of the entries that its buttons open.
    """
    by_spelling = {spelling.lower(): term for term in terms() for spelling in term.spellings}
    if not by_spelling:
        return text, ""
    any_term = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    pattern = (
        rf"\*\*(?:the )?(?P<bold>{any_term})s?\*\*|{_NOT_PROSE}"
        rf"|(?<![a-z-])(?P<plain>{any_term})s?(?![a-z-])"
    )
    used: list[Term] = []

    def as_button(match: re.Match[str]) -> str:
        term = by_spelling.get((match["bold"] or match["plain"] or "").lower())
        if term is None or term in used:
            return match[0]
        used.append(term)
        return f'<button class="term" popovertarget="term-{term.number}">{match[0]}</button>'

    marked = re.sub(pattern, as_button, text, flags=re.IGNORECASE | re.DOTALL | re.MULTILINE)
    entries = "".join(
        f'<div class="entry" id="term-{term.number}" popover="auto">{entry_html(term)}</div>'
        for term in used
    )
    return marked, entries
