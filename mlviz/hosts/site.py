"""The gallery, every page and the course, as files for any static host."""

import hashlib
import json
from html import escape
from pathlib import Path

from mlviz import lecture
from mlviz.errors import InputError
from mlviz.hosts import fetching, home, onward, opening, own_code, pages, prebuilt, runtime
from mlviz.hosts.archives import Tree
from mlviz.lecture.decks import FONT
from mlviz.live import folders
from mlviz.player import export
from mlviz.player.bundle import script
from mlviz.words import LANGUAGES, name_of, say, speaking

THUMBNAILS = runtime.HERE.parent / "ui" / "thumbnails"
MANIFEST = ".mlviz-site.json"  # each file that mlviz wrote here, with its hash
POLICY = pages.POLICY.replace("img-src", "connect-src 'self'; img-src 'self'")


def write(folder: Path) -> None:
    """Write the site into a folder.

    A file that mlviz did not write, or that was changed since, is never replaced or deleted.
    """
    ours = _written_before(folder)
    tree = files()
    for name, content in tree.items():
        path = folder / name
        if path.exists() and (name, _hash_of(path)) not in ours | {(name, _hash(content))}:
            raise InputError(
                say(
                    "{file} is not as mlviz wrote it, and the site would replace it. Move it, or "
                    "choose another folder. Nothing was written.",
                    file=path,
                )
            )
    new = {(name, _hash(content)) for name, content in tree.items()}
    try:
        for name in tree:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        _record(folder, ours | new)  # so that an interrupted run can be repeated
        for name, content in tree.items():
            export.write_whole(folder / name, content)
        for name, digest in ours:
            if name not in tree and _hash_of(folder / name) == digest:
                (folder / name).unlink()
    except OSError as error:
        message = say("Cannot write {path}: {reason}.", path=error.filename, reason=error.strerror)
        raise InputError(message) from None
    _record(folder, new)


def files() -> Tree:
    """Return the site's files, by path.

    The runtime's files are named by their content, so a browser may keep them for ever.
    """
    parts = runtime.parts() | {"tables": pages.tables_archive([{}])}
    parts["pages"] = own_code.archive(folders.own_titles())
    told = own_code.statements(folders.own_titles())
    tree = {f"runtime/{name}-{_hash(part)[:12]}.bin": part for name, part in parts.items()}
    shared: dict[str, object] = {"runtime": list(tree), "worker": script("worker.js")}
    shared["font"] = FONT.name
    tree[FONT.name] = FONT.read_bytes()
    font_licence = FONT.with_name("LICENSE.txt").read_text(encoding="utf-8")
    licences = f"{runtime.licences()}\n\n===== {FONT.stem} =====\n\n{font_licence}"
    tree["licences.txt"] = licences.encode("utf-8-sig")
    tree |= {f"thumbnails/{path.name}": path.read_bytes() for path in THUMBNAILS.glob("*.webp")}
    pictures = prebuilt.Pictures()
    galleries = {}
    menus = {}
    onward_links = {}
    for language in LANGUAGES:
        with speaking(language):
            for name, path in lecture.course().items():
                deck = onward.deck(path)
                deck.contents["on_site"] = True  # whose pages cannot load a table
                pictures.add(prebuilt.links_in(path))
                tree[f"course/{language}/{name}.html"] = deck.page().encode()
                if language == LANGUAGES[0]:
                    told += deck.warnings
            galleries[language] = _gallery(language)
            onward_links[language] = {
                name: onward.below_page(onward.ON_SITE_PAGE, name) for name in folders.titles()
            }
            menus[language] = [
                [say(chapter), [[name, say(title)] for name, title in titles.items()]]
                for chapter, titles in folders.chapters().items()
            ]
    for name, title in folders.titles().items():
        contents = shared | {"link": name, "openings": opening.openings(name, {}), "menus": menus}
        contents["onward"] = onward_links
        pictures.add(prebuilt.examples_of(name))
        contents["pictures"] = pictures.of_page(name)
        page = export.page(title, "site", contents, pages.STYLES, POLICY)
        tree[f"{name}/index.html"] = page.encode()
    tree |= pictures.files
    of_index = {"galleries": galleries, "runtime": shared["runtime"]}
    styles = ("gallery.css", "guide.css")
    index = export.page("mlviz", "gallery", of_index, styles, POLICY)
    for statement in told:
        fetching.announce(statement)
    return tree | {"index.html": index.encode()}


def _gallery(language: str) -> str:
    switch = "".join(
        f'<a href="?lang={each}" lang="{each}" aria-current="{str(each == language).lower()}">'
        f"{escape(name_of(each))}</a>"
        for each in LANGUAGES
    )
    return (
        f"<header><h1>{escape(say(home.TITLE))}</h1><nav>{switch}</nav></header>"
        f"{home.html(onward.ON_SITE_HOME)}"
        f'<footer><a href="licences.txt">{escape(say("Licences"))}</a></footer>'
    )


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _hash_of(path: Path) -> str:
    return _hash(path.read_bytes()) if path.is_file() else ""


def _written_before(folder: Path) -> set[tuple[str, str]]:
    """List the files that mlviz wrote into the folder the last time.

    A manifest that cannot be read claims nothing, and none claims a file outside the folder.
    """
    try:
        listed = json.loads((folder / MANIFEST).read_bytes())
        return {
            (name, digest)
            for name, digest in listed
            if digest and (folder / name).resolve().is_relative_to(folder.resolve())
        }
    except (OSError, ValueError, TypeError):
        return set()


def _record(folder: Path, written: set[tuple[str, str]]) -> None:
    export.write_whole(folder / MANIFEST, json.dumps(sorted(written), indent=0).encode())
