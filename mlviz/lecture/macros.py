"""LaTeX commands that a lecture defines, and usual ones that the typesetter lacks."""

import re

from mlviz.errors import InputError
from mlviz.words import say

MOST_USES = 500  # in one formula
MOST_CHARACTERS = 200_000  # in all of a lecture's formulas, once their commands are written out

USUAL = {  # name: (how many arguments, meaning)
    "arg": (0, r"\operatorname{arg}\!"),
    "argmin": (0, r"\operatorname{arg}\!\min"),
    "argmax": (0, r"\operatorname{arg}\!\max"),
    "bm": (1, r"\boldsymbol{#1}"),
    "coloneqq": (0, ":="),
    "mathds": (1, r"\mathbb{#1}"),
    "mathbbm": (1, r"\mathbb{#1}"),
    "R": (0, r"\mathbb{R}"),
    "tag": (1, r"\qquad\text{(#1)}"),
}
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|.)", re.DOTALL)
_PIECE = re.compile(r"\s*(\\[A-Za-z]+|\\.|\S)", re.DOTALL)
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|def|DeclareMathOperator)\*?\s*"
    r"\{?\\(?P<name>[A-Za-z]+)\}?\s*(?:\[(?P<count>\d)\]|(?:#(?P<last>\d))+)?"
)


class Macros:
    """As in Jupyter and Typora, a definition holds for the rest of the lecture."""

    def __init__(self) -> None:
        self.known, self.characters = dict(USUAL), 0

    def expand(self, latex: str) -> str:
        """The formula without its definitions, and with each known command written out."""
        at, uses = 0, 0
        while found := _COMMAND.search(latex, at):
            at = found.end()
            if defined := _DEFINITION.match(latex, found.start()):
                meaning, at = _argument(latex, defined.end())
                if defined["how"] == "DeclareMathOperator":
                    meaning = f"\\operatorname{{{meaning}}}"
                self.known[defined["name"]] = int(defined["count"] or defined["last"] or 0), meaning
                meaning = ""
            elif found[1] in self.known:
                count, meaning = self.known[found[1]]
                for k in range(1, count + 1):
                    argument, at = _argument(latex, at)
                    self._spend(len(argument) * meaning.count(f"#{k}"))
                    meaning = meaning.replace(f"#{k}", argument)
                if (uses := uses + 1) > MOST_USES:
                    raise InputError(say("The command {name} never ends.", name=found[0]))
                self._spend(len(meaning))
                is_script = latex.endswith(("^", "_"), 0, found.start())
                meaning = f"{{{meaning}}}" if is_script else f" {meaning} "
            else:
                continue
            latex, at = latex[: found.start()] + meaning + latex[at:], found.start()
        self._spend(len(latex))
        return latex

    def _spend(self, characters: int) -> None:
        self.characters += characters
        if self.characters > MOST_CHARACTERS:
            raise InputError(
                say(
                    "The formulas come to over {most:,} characters. Split the lecture.",
                    most=MOST_CHARACTERS,
                )
            )


def _argument(latex: str, at: int) -> tuple[str, int]:
    """The next character, command or group without its braces, and where it ends."""
    depth, start = 0, at
    while piece := _PIECE.match(latex, at):
        at, depth = piece.end(), depth + (piece[1] == "{") - (piece[1] == "}")
        if depth <= 0:
            break
    text = latex[start:at].strip()
    return (text[1:-1] if text.startswith("{") else text), at
