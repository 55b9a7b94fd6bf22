"""Animations of how classic machine learning works.

scene = mlviz.run("gradient-descent?alpha=0.01&steps=1500", data="prices.csv")
scene.result["theta"]
scene.save("descent.html")
"""

from mlviz.animation import animate
from mlviz.api import check, exercise, read_table, run
from mlviz.errors import InputError
from mlviz.hosts import explore
from mlviz.player.scene import Scene
from mlviz.scenes.guests.pages import page
from mlviz.sweeping import sweep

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
