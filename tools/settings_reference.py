"""Write docs/settings.md from the pages' declarations."""

from collections.abc import Iterable, Iterator

from mlviz.scenes import TITLES, topic_named
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import written
from tools.driver import ROOT

PATH = ROOT / "docs" / "settings.md"
INTRODUCTION = """# Settings

Generated from the pages' declarations by `make docs`. A link is `page?setting=value&…`; what it
leaves out takes the default below. `step=40` opens it paused at that place on its timeline.

## On every page
"""


def _table(settings: PageSettings, names: Iterable[str]) -> Iterator[str]:
    yield "| Setting | Default | Takes | Meaning |\n|---|---|---|---|"
    for name in names:
        control, default = settings.controls()[name], written(getattr(settings, name))
        default = f"`{' '.join(default.split())}`" if default else ""
        special = [f"`{written(value)}` is {word}." for value, word in control.special.items()]
        meaning = " ".join([f"{control.label}.", *special, control.help]).strip()
        cells = [f"`{name}`", default, control.takes(), meaning]
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _unlike(settings: PageSettings, base: PageSettings) -> str:
    pairs = [(name, getattr(settings, name)) for name, value in base if name != "view"]
    query = "&".join(f"{n}={written(v)}" for n, v in pairs if v != getattr(base, n))
    return f"`{query}`" if query else ""


def _lines() -> Iterator[str]:
    shared = PageSettings()
    yield INTRODUCTION
    yield from _table(shared, shared.controls())
    for name, title in TITLES.items():
        topic = topic_named(name)
        settings = topic.read()
        yield f"\n## {title}: `{name}`\n\n{topic.summary}\n"
        yield from _table(settings, (n for n in settings.controls() if n not in shared.controls()))
        if changed := _unlike(settings, shared):
            yield f"\nThe shared settings start as {changed}."
        yield "\n| `view` | Shows | Its own defaults |\n|---|---|---|"
        for key, view in topic.views.items():
            own = _unlike(topic.read({"view": key}), settings)
            yield f"| `{key}` | {view.watch.replace('|', '∣')} | {own} |"


def reference() -> str:
    return "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    PATH.write_text(reference(), encoding="utf-8")
