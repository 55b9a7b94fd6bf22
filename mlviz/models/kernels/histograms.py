"""Turning examples into histograms, whose bins are never negative."""

import numpy as np

from mlviz.learn.run import Array

SIDE = 8  # of a digit's image
GREY_LEVELS = np.arange(1, 17)  # besides blank


def floor_of(X: Array) -> Array:
    """Give what to subtract from each feature, so that none is negative."""
    return np.asarray(np.minimum(X.min(axis=0), 0))


def of_images(pixels: Array, bins: str) -> Array:
    """Turn each image into a histogram that sums to 1, of its ink or of its grey levels."""
    if bins == "ink":
        images = pixels.reshape(-1, SIDE, SIDE)
        counts = np.hstack([images.sum(axis=2), images.sum(axis=1)])
    else:
        counts = (pixels[..., None] == GREY_LEVELS).sum(axis=1)
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
