"""Animations of how classic machine learning works.

scene = mlviz.run("gradient-descent?alpha=0.01&steps=1500", data="prices.csv")
scene.result["theta"]
scene.save("descent.html")
"""

from typing import TYPE_CHECKING, Any

from mlviz.animation import animate
from mlviz.api import check, exercise, read_table, run
from mlviz.errors import InputError
from mlviz.hosts import explore
from mlviz.player.scene import Scene
from mlviz.sweeping import sweep

if TYPE_CHECKING:
    from mlviz.scenes.guests.pages import page

__all__ = [
    "InputError",
    "Scene",
    "animate",
    "check",
    "exercise",
    "explore",
    "page",
    "read_table",
    "run",
    "sweep",
]

if not TYPE_CHECKING:  # a type checker would otherwise accept any name

    def __getattr__(name: str) -> Any:
        """Import `page` on first use. It brings all the drawing code, which is slow to import."""
        if name != "page":
            raise AttributeError(f"module 'mlviz' has no attribute {name!r}")
        from mlviz.scenes.guests.pages import page

        return page

    def __dir__() -> list[str]:
        return __all__
