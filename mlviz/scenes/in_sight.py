"""For pages that are not yet on `Frames`."""

from mlviz.learn.run import Array


def needed(places: Array, spare: int = 0) -> Array:
    return places
