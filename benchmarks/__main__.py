"""Run the named benchmarks, or all: python -m benchmarks [NAME ...]"""

import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from threadpoolctl import threadpool_limits

for name in sys.argv[1:] or [module.name for module in iter_modules([str(Path(__file__).parent)])]:
    if name != "__main__" and hasattr(module := import_module(f"benchmarks.{name}"), "main"):
        print(f"\n## {name}\n\n{module.__doc__}")
        with threadpool_limits(1):  # as in the app, and the same for both sides of a ratio
            module.main()
