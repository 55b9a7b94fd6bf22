"""The pictures that both tabs of the k-means page use."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.learn.k_means import purity
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames
from mlviz.models.k_means import Centres
from mlviz.player.marks import CLASS_COLORS, Each, Mark, Points, Text
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import Spoiler, say
from mlviz.words.numbers import percent

RESOLUTION = 128  # fine enough that the borders look straight


def picture_of(frames: Frames) -> DataPicture:
    """Return the standard picture of the clusters."""
    return DataPicture(frames, plane=Plane(frames.data, RESOLUTION))


def places_of(picture: DataPicture, centres: Array) -> tuple[Array, Array]:
    """Return where centres, (..., n), stand across and up the data panel."""
    if picture.projection:
        across, up = picture.projection.places(centres.reshape(-1, centres.shape[-1]))
        assert not isinstance(across, Each)
        return np.reshape(across, centres.shape[:-1]), up.reshape(centres.shape[:-1])
    if picture.plane.two_features:
        return centres[..., 0], centres[..., 1]
    return centres[..., 0], np.full(centres.shape[:-1], np.mean(picture.plane.y.range))


def centre_marks(picture: DataPicture) -> list[Mark]:
    """Return each frame's centres, as large numbered discs."""
    frames = picture.frames
    most = max(fit.clusters for fit in frames.whole.fits)
    places = np.full((2, len(frames), most), np.nan)
    for frame, (fit, record) in enumerate(zip(frames.fits, frames.records, strict=True)):
        places[:, frame, : fit.clusters] = places_of(picture, fit.learned.own[record])
    x, y = Each(places[0]), Each(places[1])
    clusters = np.arange(most)
    numbers = [str(cluster + 1) for cluster in clusters]
    return [
        Points(x, y, size=30, hover=None, pinnable=True),
        Points(x, y, size=24, color=CLASS_COLORS, group=clusters, hover=say("centre")),
        Text(x, y, numbers, color="paper", bold=True, hover=None),
    ]


def labels_panel(picture: DataPicture) -> Panel:
    """Draw the data's own labels, which k-means never sees."""
    fit = picture.frames.fit
    share = percent(purity(fit.learned.run.labels, fit.train.y))
    note = say("In the end, {share} have the most common label of their cluster.", share=share)
    panel = (picture.projection or picture.plane).panel(say("True labels, not used"), size=6)
    return replace(panel, note=Spoiler(note), editable=False, row_at=None, place_of=None)


def result_of(fit: Fit[Centres]) -> dict[str, Any]:
    """Return the final centres, and the cluster of each training example, counted from 0."""
    return {"centres": fit.learned.own[-1], "labels": fit.learned.run.labels}
