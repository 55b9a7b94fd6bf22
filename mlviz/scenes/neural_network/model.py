"""The network of this page's settings, as the comparison asks for it."""

from collections.abc import Callable

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.scenes.neural_network.settings import Settings, network_of


def batch_of(s: Settings, m: int) -> int:
    return network_of(s).batch(m)


def predictor(s: Settings, train: Dataset) -> Callable[[Array], Array]:
    return network_of(s).fit(train).scores
