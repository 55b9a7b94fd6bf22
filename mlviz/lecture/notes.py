"""Telling speaker notes from what looks like them, and finding where one ends."""

import re

from mlviz.errors import InputError
from mlviz.words import say

# A line of three or more colons opens one of Pandoc's blocks if it has a name, and else closes one.
MARGIN = r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?"
_FENCE = re.compile(rf"^{MARGIN}(?:(?P<code>```+|~~~+)|:::+)(?P<name>[^\n]*)$", re.MULTILINE)
_CLASS = re.compile(r"""(?:\A|(?<![\w"'])\.|class=["']?)([A-Za-z][\w-]*)""")
_MARP_KEYS = (
    "marp|theme|style|headingDivider|size|math|lang|paginate|header|footer|class|color|transition"
    "|background(?:Color|Image|Position|Repeat|Size)"
)
_DIRECTIVES = re.compile(
    rf"(?:_?(?:{_MARP_KEYS}):[^\n]*(?:\n[ \t][^\n]*|\n)*+)+"
    r"|fit|(?:prettier-ignore|markdownlint-|\.slide:|\.element:)[^\n]*"
)


def classes_of(name: str) -> list[str]:
    """List the classes of a block that is named as in `::: notes` or `::: {#id .notes}`."""
    return [found.lower() for found in _CLASS.findall(name.strip())]


def is_directive(comment: str) -> bool:
    """Tell whether a comment instructs Marp or another tool, as `<!-- _class: lead -->` does."""
    return bool(_DIRECTIVES.fullmatch(comment.strip()))


def end_of_block(text: str, start: int) -> re.Match[str]:
    """Find the line that closes the `:::` block whose content begins at `start`."""
    depth = 1
    open_code = ""
    for fence in _FENCE.finditer(text, start):
        if open_code:
            if fence["code"] and fence["code"].startswith(open_code):
                open_code = ""
        elif fence["code"]:
            open_code = "" if "`" in fence["name"] else fence["code"]
        elif fence["name"].strip():
            depth += 1
        else:
            depth -= 1
        if depth == 0:
            return fence
    raise never_closed(":::")


def end_of_element(text: str, start: int, name: str) -> re.Match[str]:
    """Find the tag that closes the HTML element whose content begins at `start`."""
    depth = 1
    for tag in re.compile(rf"<(/?){name}\b[^<>]*>", re.IGNORECASE).finditer(text, start):
        depth += -1 if tag[1] else 1
        if depth == 0:
            return tag
    raise never_closed(f"</{name}>")


def never_closed(sign: str) -> InputError:
    return InputError(say("This note is never closed with {sign}.", sign=sign))
