"""Bring each language's catalogue up to date with the source, and compile it.

`python -m tools.catalogues fr` starts a catalogue for a further language.
"""

import ast
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from mlviz.data.sets import CATALOGUE
from mlviz.scenes import CHAPTERS, TITLES, module_name, topic_named
from mlviz.settings.common import PageSettings
from mlviz.words import HERE

ROOT = HERE.parent.parent
FORMS = {"say": 1, "later": 1, "say_count": 2}  # how many of the first arguments are a message


def path_of(language: str) -> Path:
    return HERE / language / "LC_MESSAGES" / "mlviz.po"


def in_the_source() -> Catalog:
    """Every message, with the files that have it."""
    template = Catalog()
    for path in sorted([*(ROOT / "mlviz").rglob("*.[pj][ys]"), *(ROOT / "pages").glob("*.py")]):
        for message in _in_python(path) if path.suffix == ".py" else _in_javascript(path):
            template.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    template["English"].auto_comments = ["The name of your own language."]
    for place, text in _declared():
        if text:
            template.add(text, locations=[(place, 0)])
    for message in template:
        message.flags.clear()  # "95% of" is no printf format
    return template


def _in_python(path: Path) -> Iterator[Any]:
    """Babel's own reader misses a call that stands inside an f-string."""
    calls = [n for n in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(n, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        forms = [a.value for a in call.args[: FORMS.get(name, 0)] if isinstance(a, ast.Constant)]
        if forms and forms[0]:
            yield forms[0] if len(forms) == 1 else tuple(forms)


def _in_javascript(path: Path) -> Iterator[Any]:
    options: Any = {"parse_template_string": True}
    found = extract_from_file("javascript", path, {"say": (1,)}, options=options)
    return (message for _, message, _, _ in found)


def _declared() -> Iterator[tuple[str, str]]:
    """The text of declarations, which is translated where it is shown."""
    yield from (("mlviz/scenes/__init__.py", text) for text in (*CHAPTERS, *TITLES.values()))
    for source in CATALOGUE.values():
        yield from (("mlviz/data/sets", text) for text in (source.label, source.credit))
        data = source.load(dict(PageSettings(classes=6)))
        names = (*data.columns, data.target, *data.classes)
        yield from (("mlviz/data/sets", name) for name in names if re.search("[a-z]{2}", name))
    for page in TITLES:
        topic = topic_named(page)
        texts = [topic.summary, *(exercise.title for exercise in topic.exercises)]
        texts += [text for view in topic.views.values() for text in (view.label, view.watch)]
        texts += [view.example for view in topic.views.values() if view.example]
        texts += [text for preset in topic.presets for text in (preset.name, preset.watch)]
        for name, control in topic.settings.controls().items():
            options = () if name == "lang" else control.options.values()
            texts += [control.label, control.help, control.expects, *options]
            texts += control.special.values()
        yield from ((f"mlviz/scenes/{module_name(page)}", text) for text in texts)


def read(language: str) -> Catalog:
    if not path_of(language).exists():
        return Catalog(language, last_translator="unknown", fuzzy=False)
    with path_of(language).open("rb") as file:
        return read_po(file, language)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(content := io.BytesIO(), catalogue)
    return content.getvalue()


def write(language: str, catalogue: Catalog) -> None:
    catalogue.header_comment = "# mlviz. `make words` brings this file up to date, and compiles it."
    catalogue.project = catalogue.language_team = catalogue.msgid_bugs_address = "mlviz"
    catalogue.version, catalogue.revision_date = "", catalogue.creation_date
    for message in catalogue:
        message.flags.discard("python-format")
    path_of(language).parent.mkdir(parents=True, exist_ok=True)
    with path_of(language).open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    path_of(language).with_suffix(".mo").write_bytes(compiled(read(language)))


def update(language: str) -> Catalog:
    catalogue = read(language)
    catalogue.update(in_the_source(), no_fuzzy_matching=True, update_creation_date=False)
    write(language, catalogue)
    return catalogue


if __name__ == "__main__":
    for code in sys.argv[1:] or [path.parts[-3] for path in HERE.glob("*/LC_MESSAGES/mlviz.po")]:
        messages = [message for message in update(code) if message.id]
        missing = sum(not any(message.string or ()) for message in messages)
        print(f"{code}: {missing} of {len(messages)} messages are still to translate")
