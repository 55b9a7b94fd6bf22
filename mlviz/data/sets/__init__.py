"""The catalogue: every module here has a dict SETS of named sources."""

from importlib import import_module
from pkgutil import iter_modules

from mlviz.data.source import Source

CATALOGUE: dict[str, Source] = {
    name: source
    for module in iter_modules(__path__)
    for name, source in import_module(f"{__name__}.{module.name}").SETS.items()
}
