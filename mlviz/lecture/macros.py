"""LaTeX commands that a lecture defines, and usual ones that math-core lacks.

math-core has macros too, but it refuses to define a name that it knows, such as \\R. It also puts
no limit on their size, so that one which doubles its argument takes all the memory there is.
"""

import re
from dataclasses import dataclass

from mlviz.errors import InputError
from mlviz.words import say

MOST_USES = 500  # in one formula
MOST_CHARACTERS = 200_000  # in all of a lecture's formulas, once their commands are written out


@dataclass(frozen=True)
class Macro:
    meaning: str
    arguments: int = 0
    default: str | None = None  # of the first argument, if that is optional


def _alike(names: str, meaning: str, arguments: int = 0) -> dict[str, Macro]:
    return dict.fromkeys(names.split(), Macro(meaning, arguments))


USUAL = {
    **_alike("mathds mathbbm", r"\mathbb{#1}", 1),
    **_alike("mbox hbox textnormal textup textmd", r"\text{#1}", 1),
    **_alike("pmb mathbfit", r"\boldsymbol{#1}", 1),
    **_alike("mathnormal smash vcenter mathclap mathllap mathrlap clap llap rlap", "{#1}", 1),
    **_alike("href class style colorbox", "{#2}", 2),
    **_alike("label", "", 1),
    **_alike("nonumber notag strut hfil hfill", ""),
    **_alike("Tiny mit oldstyle", ""),
    **_alike("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge", ""),
    **_alike("dotsc dotso", r"\ldots"),
    **_alike("dotsb dotsi dotsm", r"\cdots"),
    **_alike("cr newline", r"\\"),
    "textcolor": Macro(r"{\color[#1]{#2}#3}", 3, default=""),
    "tag": Macro(r"\qquad\text{(#1)}", 1),
    "substack": Macro(r"\begin{subarray}{c}#1\end{subarray}", 1),
    "displaylines": Macro(r"\begin{gathered}#1\end{gathered}", 1),
    "eqalign": Macro(r"\begin{aligned}#1\end{aligned}", 1),
    "cases": Macro(r"\begin{cases}#1\end{cases}", 1),
    "matrix": Macro(r"\begin{matrix}#1\end{matrix}", 1),
    "pmatrix": Macro(r"\begin{pmatrix}#1\end{pmatrix}", 1),
    "mathsfit": Macro(r"\mathsf{#1}", 1),
    "dprime": Macro(r"\prime\prime"),
    "part": Macro(r"\partial"),
    "thicksim": Macro(r"\sim"),
    "thickapprox": Macro(r"\approx"),
    "smallsetminus": Macro(r"\setminus"),
    "shortmid": Macro(r"\mid"),
    "varliminf": Macro(r"\liminf"),
    "varlimsup": Macro(r"\limsup"),
    "varinjlim": Macro(r"\underrightarrow{\lim}"),
    "varprojlim": Macro(r"\underleftarrow{\lim}"),
    "fcolorbox": Macro(r"\boxed{\text{#3}}", 3),
    "slash": Macro("/"),
    "scr": Macro(r"\mathscr{#1}", 1),
    "root": Macro(r"\sqrt[#1]{#3}", 3),  # as in \root 3 \of x
    "intop": Macro(r"\int"),
    "euro": Macro(r"\text{€}"),
    "LaTeX": Macro(r"\text{LaTeX}"),
    "TeX": Macro(r"\text{TeX}"),
}
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|.)", re.DOTALL)
_PIECE = re.compile(r"\s*(\\[A-Za-z]+|\\.|\S)", re.DOTALL)
_OPTION = re.compile(r"\s*\[([^\]]*)\]")
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|g?def|DeclareMathOperator)(?P<star>\*?)\s*"
    r"\{?\\(?P<name>[A-Za-z]+)\}?\s*"
    r"(?:\[(?P<count>\d)\](?:\[(?P<default>[^\]]*)\])?|(?:#(?P<last>\d))+)?"
)


class Macros:
    """As in Jupyter and Typora, a definition holds for the rest of the lecture."""

    def __init__(self) -> None:
        self.known = dict(USUAL)
        self.characters = 0

    def expand(self, latex: str) -> str:
        """Remove a formula's definitions, and write out each known command."""
        at = 0
        uses = 0
        while command := _COMMAND.search(latex, at):
            start = command.start()
            if definition := _DEFINITION.match(latex, start):
                meaning = ""
                end = self._define(definition)
            elif command[1] in self.known:
                uses += 1
                if uses > MOST_USES:
                    raise InputError(say("The command {name} never ends.", name=command[0]))
                meaning, end = self._use(command)
            else:
                at = command.end()
                continue
            latex = latex[:start] + meaning + latex[end:]
            at = start
        self._spend(len(latex))
        return latex

    def _define(self, definition: re.Match[str]) -> int:
        """Learn a command, and return where its definition ends."""
        meaning, end = argument(definition.string, definition.end())
        if definition["how"] == "DeclareMathOperator":
            meaning = rf"\operatorname{definition['star']}{{{meaning}}}"
        count = int(definition["count"] or definition["last"] or 0)
        self.known[definition["name"]] = Macro(meaning, count, definition["default"])
        return end

    def _use(self, command: re.Match[str]) -> tuple[str, int]:
        """Return what a command stands for, and where its arguments end."""
        latex = command.string
        macro = self.known[command[1]]
        values = {}
        at = command.end()
        for number in range(1, macro.arguments + 1):
            if number > 1 or macro.default is None:
                value, at = argument(latex, at)
            elif option := _OPTION.match(latex, at):
                value, at = option[1], option.end()
            else:
                value = macro.default
            self._spend(len(value) * macro.meaning.count(f"#{number}"))
            values[f"#{number}"] = value
        meaning = re.sub(r"#\d", lambda place: values.get(place[0], place[0]), macro.meaning)
        self._spend(len(meaning))
        is_script = latex.endswith(("^", "_"), 0, command.start())
        return f"{{{meaning}}}" if is_script else f" {meaning} ", at

    def _spend(self, characters: int) -> None:
        self.characters += characters
        if self.characters > MOST_CHARACTERS:
            raise InputError(
                say(
                    "The formulas come to over {most:,} characters. Split the lecture.",
                    most=MOST_CHARACTERS,
                )
            )


def argument(latex: str, start: int) -> tuple[str, int]:
    """Return the next character, command or group without its braces, and where it ends."""
    depth = 0
    end = start
    while piece := _PIECE.match(latex, end):
        end = piece.end()
        if piece[1] == "{":
            depth += 1
        elif piece[1] == "}":
            depth -= 1
        if depth <= 0:
            break
    text = latex[start:end].strip()
    return (text[1:-1] if text.startswith("{") else text), end
