"""The `mlviz` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import mlviz
from mlviz.api import files_for, language_of
from mlviz.errors import InputError
from mlviz.live import folders
from mlviz.words import say, speaking


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the `mlviz` command."""
    shared = argparse.ArgumentParser(prog="mlviz", add_help=False, allow_abbrev=False)
    shared.add_argument(
        "--pages",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a folder of your own pages and lectures; its Python files are run",
    )
    parser = argparse.ArgumentParser(
        prog="mlviz",
        description="With no command, starts the app. Options such as --server.port=8600 go to "
        "Streamlit.",
        allow_abbrev=False,
        parents=[shared],
    )
    commands = parser.add_subparsers()
    export = commands.add_parser(
        "export", help="write a scene or a lecture to a file", parents=[shared]
    )
    export.add_argument("source", metavar="LINK | LECTURE.md")
    export.add_argument(
        "-o", "--output", type=Path, required=True, help="a .html, .csv, .pdf, .svg or .png file"
    )
    export.add_argument("--panel", type=int, help="for a figure: only this panel, counted from 1")
    export.add_argument("--step", type=float, help="for a figure: the place on the timeline")
    export.add_argument("--data", type=Path, help="a data file, in place of the link's dataset")
    export.add_argument("--validation", type=Path, help="a file of rows for making choices")
    export.add_argument("--test", type=Path, help="a file of rows for the final score")
    export.add_argument(
        "--live", action="store_true", help="with working controls: Python runs in the browser"
    )
    export.add_argument("--no-notes", action="store_true", help="leave out the speaker notes")
    export.add_argument("--watch", action="store_true", help="export again whenever it is saved")
    site = commands.add_parser(
        "site", help="write every page and the course for a static host", parents=[shared]
    )
    site.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    site.set_defaults(write=_site, watch=False, source="")
    export.set_defaults(write=_export)

    own, arguments = shared.parse_known_args(arguments)
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        _launch(own.pages, arguments)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected, it may not take every letter
        sys.stdout.reconfigure(errors="backslashreplace")
    options = parser.parse_args(arguments)
    options.pages = own.pages
    try:
        with speaking(language_of(options.source)):
            if options.watch:
                from mlviz.lecture.watching import watch

                watch(partial(_export, options), options.output)
            else:
                options.write(options, set())
    except InputError as error:
        sys.exit(f"mlviz: {error}")
    except KeyboardInterrupt:
        sys.exit(0 if options.watch else 130)


def _launch(pages: Sequence[Path], options: Sequence[str]) -> None:
    from mlviz import lecture
    from mlviz.ui.launch import launch

    try:
        _load(pages, set())
        for path in folders.lectures().values():
            lecture.read(path)  # a fault is told now, and not on the home page
    except InputError as error:
        sys.exit(f"mlviz: {error}")
    launch(options)


def _load(pages: Sequence[Path], used: set[Path]) -> None:
    for folder in pages:
        used.update(folder.glob("*.py"))
        folders.load(folder)


def _site(options: argparse.Namespace, used: set[Path]) -> None:
    from mlviz.hosts import site

    _load(options.pages, used)
    site.write(options.output)
    print(say("Wrote the site to {folder}. Copy it to any static host.", folder=options.output))


def _export(options: argparse.Namespace, used: set[Path]) -> None:
    _load(options.pages, used)
    source = options.source
    output = options.output
    files = (options.data, options.validation, options.test)
    used.update(filter(None, files))
    if any(path and output.resolve() == path.resolve() for path in files):
        raise InputError(
            say("{file} is the data file. Choose another name for the output.", file=output)
        )
    is_lecture = "?" not in source and Path(source).suffix.lower() in folders.LECTURE_SUFFIXES
    if (options.live or is_lecture) and (options.panel, options.step) != (None, None):
        raise InputError(say("Only a .pdf, .svg or .png file can be of one panel or one step."))
    if options.live:
        _export_live(options, is_lecture, used)
        return
    if not is_lecture:
        _export_scene(options)
        return
    from mlviz.lecture.decks import compose
    from mlviz.player.export import write_whole

    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(say("A lecture is exported as .html, not as “{file}”.", file=output.name))
    deck = compose(Path(source), *files, notes=not options.no_notes, used=used)
    write_whole(output, deck.page().encode())
    for warning in deck.warnings:
        print(warning, file=sys.stderr)


def _export_scene(options: argparse.Namespace) -> None:
    from mlviz.player.export import save
    from mlviz.player.panel_numbers import without_panel

    link, panel = without_panel(options.source)
    scene = mlviz.run(link, options.data, options.validation, options.test)
    save(scene, options.output, panel if options.panel is None else options.panel, options.step)
    for note in scene.data_notes:  # the file holds none of them
        print(note, file=sys.stderr)


def _export_live(options: argparse.Namespace, is_lecture: bool, used: set[Path]) -> None:
    from mlviz.hosts import opening, pages
    from mlviz.player.export import write_whole

    source = options.source
    output = options.output
    given = (options.data, options.validation, options.test)
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(say("A live export is .html, not “{file}”.", file=output.name))
    if is_lecture:
        page, holds = pages.lecture(Path(source), *given, notes=not options.no_notes, used=used)
    else:
        files, overrides = files_for(source, *given)
        page, holds = pages.explorable(opening.with_values(source, **overrides), files)
    write_whole(output, page.encode())
    for statement in holds:
        print(f"{output.name}: {statement}")
