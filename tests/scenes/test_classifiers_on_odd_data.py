"""Logistic regression, the perceptron and multiclass give a true scene or a refusal."""

import re
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlviz
from mlviz.scenes import topic_named
from mlviz.settings.common import OPTIMIZERS
from tests.support import check_scene

SHARED = {"scale": [False, True], "holdout": [0, 0, 0.3], "steps": [1, 2, 30]}
OPTIONS = {
    "logistic-regression": {
        "optimizer": list(OPTIMIZERS),
        "alpha": [1e-30, 1, 1e6],
        "lam": [0, 1, 1e9],
        "degree": [1, 1, 3],
        "far": [0.01, 1000],
    },
    "perceptron": {
        "algorithm": ["pla", "pocket"],
        "order": ["cyclic", "random", "shuffled"],
        "repeats": [1, 3],
        "eta": [1, 1e-9],
        "bias": [0, 1e30],
    },
    "multiclass": {
        "strategy": ["ova", "ovo", "softmax"],
        "model": ["logistic", "perceptron", "svm"],
        "lam": [0, 1, 1e9],
        "c": [1e-6, 1, 1e6],
        "probe": ["", "1e50,-1e50"],
    },
}


@st.composite
def odd_data(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    m, n = draw(st.sampled_from([2, 3, 7, 25])), draw(st.sampled_from([1, 2, 3, 30]))
    X = rng.integers(0, draw(st.sampled_from([1, 2, 1000])), (m, n)).astype(float)
    if draw(st.booleans()):
        X[:, -1] = X[:, 0]
    X = (X + draw(st.sampled_from([0, 0, 1e9]))) * draw(st.sampled_from([1e-12, 1, 1e12]))
    return X, np.r_[0, 1, rng.integers(0, draw(st.sampled_from([1, 2, 6])), m - 2)]


@pytest.mark.parametrize("page", OPTIONS)
@settings(max_examples=80)
@given(data=odd_data(), choices=st.data())
def test_a_scene_or_a_refusal(page, data, choices):
    views = [name for name, view in topic_named(page).views.items() if view.task]
    options = {"view": views, **SHARED, **OPTIONS[page]}
    query = {name: choices.draw(st.sampled_from(values)) for name, values in options.items()}
    if page != "multiclass" and choices.draw(st.booleans()):
        start = choices.draw(st.sampled_from(["-1", "1e30"]))
        query["start"] = ",".join([start] * (data[0].shape[1] + 1))
    try:
        scene = mlviz.run(f"{page}?{urlencode(query)}", data=data)
    except mlviz.InputError as error:
        assert re.search("start has|polynomial terms|too few to split", str(error)), error
    else:
        check_scene(scene)
        assert 0 <= scene.result.get("accuracy", 0) <= 1
