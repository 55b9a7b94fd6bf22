"""LaTeX as MathJax and KaTeX take it -> the stricter LaTeX that math-core takes."""

import re
from collections.abc import Callable

from PIL import ImageColor

from mlviz.lecture.macros import argument

# A slide's formulas are not numbered, so each environment becomes its unnumbered form.
_ENVIRONMENTS = {
    "equation": "",
    "displaymath": "",
    "align": "aligned",
    "alignat": "aligned",
    "alignedat": "aligned",
    "flalign": "aligned",
    "split": "aligned",
    "eqnarray": "darray",
    "gather": "gathered",
    "multline": "gathered",
    "smallmatrix": "subarray",
}
_ANGLES = {"<": r"\langle ", ">": r"\rangle "}
_COLUMNS = {"eqnarray": "{rcl}", "smallmatrix": "{c}"}
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{(\w+)\*?\}(?:\{\d\}|\[[lcrtb]\])?")
_ROW_GAP = re.compile(r"(?<=\\\\)\[-?[\d.]+ ?[a-z]{2}\]")
_COLUMN_GAP = re.compile(r"@\{[^{}]*\}")
_STRUCTURE = re.compile(r"\\begin\b|\\end\b|\\.|[{}&]", re.DOTALL)
_COLOUR = re.compile(r"\\color(?:\[\])?\s*\{(#[0-9A-Fa-f]{3}|#[0-9A-Fa-f]{6}|[A-Za-z]+)\}")
_TEXT = re.compile(r"\\text(?:bf|it|rm|sf|tt)?(?=\s*\{)")
_MATHS_IN_TEXT = re.compile(r"(?<!\\)\$(.+?)\$|\\\((.+?)\\\)", re.DOTALL)
_OPERATOR = re.compile(r"\\(?:mathop|operatorname\*?)(?![A-Za-z])")
_WORD_WITH_LIMITS = re.compile(r"\\(?:text|mathrm)\s*(\{[^{}]*\})(?=\s*\\limits)")
_PLAIN_NAME = re.compile(r"(?:[A-Za-z\s]|\\[, ;!])*")
_ANGLE = re.compile(r"(\\(?:left|right|[bB]igg?[lr]?))\s*([<>])")
_REPEATED_COLUMNS = re.compile(r"\*\{(\d\d?)\}\{([lcr|]{1,4})\}")
_LIMITS = re.compile(r"\s*\\limits(?![A-Za-z])")
# A per cent sign is no comment after a backslash, nor in a \text{…} that ends on its line.
_COMMENT = re.compile(r"(\\text\w*\{[^{}\n]*\}|\\.)|%[^\n]*", re.DOTALL)


def without_comments(latex: str) -> str:
    """Remove all from a % to the end of its line."""
    return _COMMENT.sub(lambda found: found[1] or "", latex)


def strict(latex: str) -> str:
    """Rewrite a formula so that math-core sets what its author saw."""
    latex = _ROW_GAP.sub("", latex)
    latex = _COLUMN_GAP.sub("", latex)
    latex = _REPEATED_COLUMNS.sub(lambda found: int(found[1]) * found[2], latex)
    latex = latex.replace(r"\begin{array}{}", r"\begin{array}{c}")
    latex = _ANGLE.sub(lambda found: found[1] + _ANGLES[found[2]], latex)
    latex = _WORD_WITH_LIMITS.sub(r"\\operatorname\1", latex)
    latex = _ENVIRONMENT.sub(_environment, latex)
    latex = _COLOUR.sub(_colour, latex)
    latex = _rewrite(latex, _TEXT, _text)
    latex = _rewrite(latex, _OPERATOR, _operator)
    return _in_rows(latex)


def in_each_text(latex: str, change: Callable[[str], str]) -> str:
    """Change the words of each \\text{…} and its like."""
    return _rewrite(
        latex, _TEXT, lambda command, words, rest: (f"{command}{{{change(words)}}}", rest)
    )


def _environment(found: re.Match[str]) -> str:
    edge, name = found.groups()
    known_name = _ENVIRONMENTS.get(name, name)
    if not known_name:
        return ""
    columns = _COLUMNS.get(name, "") if edge == "begin" else ""
    return rf"\{edge}{{{known_name}}}{columns}"


def _colour(found: re.Match[str]) -> str:
    """Give a colour of the web, such as #c00 or darkgreen, by its numbers."""
    name = found[1]
    if not name.startswith("#") and name not in ImageColor.colormap:
        return rf"\color{{{name}}}"
    return rf"\color[HTML]{{{bytes(ImageColor.getrgb(name)).hex()}}}"


def _rewrite(
    latex: str, commands: re.Pattern[str], rewrite: Callable[[str, str, str], tuple[str, str]]
) -> str:
    """Apply `rewrite(command, argument, rest)`, which returns new LaTeX and what is left to do."""
    done = ""
    while command := commands.search(latex):
        content, end = argument(latex, command.end())
        done += latex[: command.start()]
        rewritten, latex = rewrite(command[0], content, latex[end:])
        done += rewritten
    return done + latex


def _text(command: str, words: str, rest: str) -> tuple[str, str]:
    """Close the text before any formula inside it, and make its signs plain."""
    if maths := _MATHS_IN_TEXT.search(words):
        rest = f"{{{maths[1] or maths[2]}}}{command}{{{words[maths.end() :]}}}{rest}"
        words = words[: maths.start()]
    words = re.sub(r"(?<!\\)[_#&%$]", r"\\\g<0>", words)
    words = re.sub(r"(?<!\\)\^", "ˆ", words)
    words = re.sub(r"(\\[_#&%${}]) ", r"\1{} ", words)  # or math-core drops the space
    return f"{command}{{{words}}}", rest


def _operator(command: str, name: str, rest: str) -> tuple[str, str]:
    """Put an operator's limit under it. math-core's own \\operatorname takes only plain letters."""
    limits = _LIMITS.match(rest)
    if limits:
        rest = rest[limits.end() :]
    has_limit_under = rest.lstrip().startswith("_") and (limits or command != r"\operatorname")
    if command != r"\mathop" and _PLAIN_NAME.fullmatch(name):
        star = "*" if has_limit_under else ""
        return rf"\operatorname{star}{{{name}}}", rest
    if command != r"\mathop":
        name = rf"\mathrm{{{name}}}"
    if not has_limit_under:
        return rf"\mathop{{{name}}}", rest
    limit, end = argument(rest, rest.index("_") + 1)
    return "", rf"\underset{{{limit}}}{{{name}}}\,{rest[end:]}"


def _in_rows(latex: str) -> str:
    """Put rows that stand in no environment into one. math-core would run them together."""
    depth = 0
    outermost = set()
    for sign in _STRUCTURE.findall(latex):
        if sign in (r"\begin", "{"):
            depth += 1
        elif sign in (r"\end", "}"):
            depth -= 1
        elif depth == 0:
            outermost.add(sign)
    if "&" in outermost:
        return rf"\begin{{aligned}}{latex}\end{{aligned}}"
    if r"\\" in outermost:
        return rf"\begin{{gathered}}{latex}\end{{gathered}}"
    return latex
