"""Every sentence that a user reads passes through here, whole, so that it can be translated.

The English sentence is the message's key, and its placeholders have names. Pass text that was
made for the screen, such as `num(alpha)`, or use a format: `{rows:,}`.
"""

import gettext
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
LANGUAGES = ("en", *sorted(path.parts[-3] for path in HERE.glob("*/LC_MESSAGES/mlviz.mo")))

_language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Speak this language within the block or, if mlviz lacks it, English."""
    code = re.split("[-_]", language.lower())[0]  # a browser's zh-CN is zh
    token = _language.set(code if code in LANGUAGES else "en")
    try:
        yield
    finally:
        _language.reset(token)


def say(sentence: str, /, **values: object) -> str:
    """Translate a sentence, and fill in its named places.

    `say("α = {alpha} overshoots.", alpha=num(alpha))`. With no values, braces are plain text.
    """
    translated = _catalogue(_language.get()).gettext(sentence) if sentence else ""
    return translated.format(**values) if values else translated


def say_count(one: str, many: str, n: int, /, **values: object) -> str:
    """Say a sentence about n things, in the singular or the plural.

    `say_count("{n:,} row is left.", "{n:,} rows are left.", n)`.
    """
    return _catalogue(_language.get()).ngettext(one, many, int(n)).format(n=n, **values)


def later(sentence: str) -> str:
    """Mark a constant for translation. Give it to `say` where it is shown."""
    return sentence


class Spoiler(str):
    """Text that gives away how a run ends. Under a question, `safe` is shown in its place."""

    safe: str

    def __new__(cls, text: str, safe: str = "") -> "Spoiler":
        spoiler = super().__new__(cls, text)
        spoiler.safe = safe
        return spoiler


def unspoilt(text: str) -> str:
    """Return the text without whatever in it gives the outcome away."""
    return text.safe if isinstance(text, Spoiler) else text


def sentences(*parts: str) -> str:
    """Join whole sentences, leaving out empty ones. Those that are spoilers stay so."""
    joined = " ".join(filter(None, parts)).replace("。 ", "。")
    if any(isinstance(part, Spoiler) for part in parts):
        return Spoiler(joined, sentences(*map(unspoilt, parts)))
    return joined


def prose(name: str) -> str:
    """Read the Markdown file of this name in the language's folder, or "" if there is none."""
    path = HERE / _language.get() / f"{name}.md"
    return path.read_text(encoding="utf-8") if path.is_file() else ""


def player_sentences() -> dict[str, str]:
    """Translate each sentence in the player's JavaScript."""
    translations = {english: say(english) for english in _in_the_player()}
    return {english: text for english, text in translations.items() if text != english}


@cache
def _in_the_player() -> list[str]:
    scripts = (HERE.parent / "player" / "static").glob("*.js")
    text = "".join(script.read_text(encoding="utf-8") for script in scripts)
    return re.findall(r'\bsay\(\s*"([^"]+)"', text)


def name_of(code: str) -> str:
    """Return a language's name in that language."""
    with speaking(code):
        return say("English")  # Translators: the name of your own language.


def language() -> str:
    """Return the code of the language in force."""
    return _language.get()


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("mlviz", HERE, [language], fallback=True)
