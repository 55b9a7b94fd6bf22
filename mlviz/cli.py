"""The `mlviz` command."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import mlviz
from mlviz.errors import InputError
from mlviz.words import say


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="mlviz",
        description="With no command, starts the app. Options such as --server.port=8600 go to "
        "Streamlit.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers()
    export = commands.add_parser("export", help="write a scene or a lecture to a file")
    export.add_argument("source", metavar="LINK | LECTURE.md")
    export.add_argument("-o", "--output", type=Path, required=True, help="a .html or .csv file")
    export.add_argument("--data", type=Path, help="a data file, in place of the link's dataset")
    export.add_argument("--validation", type=Path, help="a file of rows for making choices")
    export.add_argument("--test", type=Path, help="a file of rows for the final score")
    export.add_argument("--no-notes", action="store_true", help="leave out the speaker notes")
    export.add_argument("--watch", action="store_true", help="export again whenever it is saved")

    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        from mlviz.ui.launch import launch

        launch(arguments)
        return
    options = parser.parse_args(arguments)
    try:
        if options.watch:
            from mlviz.lecture.watching import watch

            watch(partial(_export, options), options.output)
        else:
            _export(options, set())
    except InputError as error:
        sys.exit(f"mlviz: {error}")
    except KeyboardInterrupt:
        sys.exit(0 if options.watch else 130)


def _export(options: argparse.Namespace, used: set[Path]) -> None:
    source, output = options.source, options.output
    files = (options.data, options.validation, options.test)
    used.update(filter(None, files))
    if any(path and output.resolve() == path.resolve() for path in files):
        raise InputError(
            say("{file} is the data file. Choose another name for the output.", file=output)
        )
    if "?" in source or Path(source).suffix.lower() not in (".md", ".markdown"):
        mlviz.run(source, *files).save(output)
        return
    from mlviz.lecture import deck
    from mlviz.player.export import write_whole

    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(say("A lecture is exported as .html, not as “{file}”.", file=output.name))
    write_whole(output, deck(Path(source), *files, notes=not options.no_notes, used=used).encode())
