"""What the two views on a single feature share."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.scenes.logistic_regression.settings import Settings


def first_feature(data: Dataset) -> Dataset:
    return replace(data, X=data.X[:, :1], features=data.features[:1], extent=data.extent[[0, -1]])


def simplified(s: Settings, data: Dataset) -> str:
    """A note on what these views leave out."""
    said = [
        "Only the first feature is used." * (data.n > 1),
        "The degree is 1 here." * (s.degree > 1),
        "Fitted on the standardised feature." * s.scale,
    ]
    return " ".join(filter(None, said))
