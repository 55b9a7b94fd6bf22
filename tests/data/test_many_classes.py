import numpy as np
import pytest

import mlviz


@pytest.mark.parametrize(
    ("values", "classified"),
    [(range(10), True), (range(1, 11), True), (range(26), True), (range(20, 90, 7), False)],
)
def test_the_network_classifies_labels_that_count_from_0_or_1(values, classified):
    y = np.tile(values, 6)
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    result = mlviz.run("neural-network?steps=5", data=(X, y)).result
    assert ("accuracy" in result) == classified
