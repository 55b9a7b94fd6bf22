"""Any valid settings on awkward data give a whole scene, if the rows are enough to split."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlviz
from mlviz.scenes import topic_named
from mlviz.scenes.bias_variance.settings import REMEDIES
from tests.support import check_scene

OWN = {
    "bias-variance": {
        "rows": [2, 3, 20, 1000],
        "spare": [0, 1, 9],
        "remedy": list(REMEDIES),
        "refits": [2, 3],
        "holdout": [0.01, 0.5, 0.9],
    },
    "precision-recall": {"threshold": [0, 1e-9, 0.5, 1], "holdout": [0, 0.5, 0.9]},
}
SHARED = {"degree": [1, 2, 4], "lam": [0, 1e-9, 1, 1e9], "scale": ["true", "false"]}


@st.composite
def tables(draw, classes):
    m, n = draw(st.sampled_from([12, 13, 30, 90])), draw(st.sampled_from([1, 2, 3]))
    rng = np.random.default_rng(draw(st.integers(0, 9)))
    X = rng.integers(draw(st.sampled_from([50, 1, 2])), size=(m, n)).astype(float)
    if draw(st.booleans()):
        X[:, -1] = 2 * X[:, 0]
    unit = st.sampled_from([1, 1e-12, 1e12])
    y = np.arange(m) % draw(st.sampled_from([2, 3]))
    if not classes and draw(st.booleans()):
        y = draw(unit) * (0.5 + rng.normal(size=m))
    return (X + draw(st.sampled_from([0, 2000]))) * draw(unit), y


@pytest.mark.parametrize(
    ("page", "view"), [(page, view) for page in OWN for view in topic_named(page).views]
)
@settings(max_examples=20, deadline=None)
@given(data=st.data())
def test_awkward_data_gives_a_whole_scene(page, view, data):
    choices = (SHARED | OWN[page]).items()
    query = "&".join(f"{name}={data.draw(st.sampled_from(values))}" for name, values in choices)
    table = data.draw(tables(classes=page == "precision-recall"))
    check_scene(mlviz.run(f"{page}?view={view}&{query}", data=table))


@pytest.mark.parametrize("page", OWN)
def test_too_few_rows_to_split_are_refused(page):
    with pytest.raises(mlviz.InputError, match="too few to split"):
        mlviz.run(page, data=([[0.0], [1], [2]], ["a", "b", "a"]))
