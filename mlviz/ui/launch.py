"""Starting the app from an installed package."""

from collections.abc import Sequence
from pathlib import Path

from streamlit.web import cli

import mlviz


def launch(options: Sequence[str]) -> None:
    """Run `streamlit run app.py`, which reads the safe defaults in .streamlit/ beside it."""
    package = Path(mlviz.__file__).parent
    site = package / "site" if (package / "site").is_dir() else package.parent  # wheel or checkout
    cli.main(["run", str(site / "app.py"), *options], prog_name="streamlit")
