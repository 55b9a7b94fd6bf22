"""What the pages on neighbours, trees and boosting draw, against independent formulas."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import mlviz
from mlviz.player.marks import Boxes, Line, Points, Segments
from mlviz.scenes import topic_named
from tests.support import at, check_scene

PAGES = ["nearest-neighbors", "decision-tree", "boosting"]
VIEWS = [f"{page}?view={view}" for page in PAGES for view in topic_named(page).views]


def marks(panel, kind):
    return [mark for mark in panel.marks if isinstance(mark, kind)]


def preset(page, name):
    (query,) = (each.query for each in topic_named(page).presets if each.name == name)
    return mlviz.run(f"{page}?{query}")


@pytest.mark.parametrize("scale", [False, True])
def test_the_spokes_end_on_the_nearest_examples_and_the_ring_on_the_last(scale):
    scene = mlviz.run("nearest-neighbors?query=0.5,0.2&holdout=0.3", scale=scale)
    X = scene.frames.fit.train.X
    units = X.std(axis=0, ddof=1) if scale else 1
    distances = np.linalg.norm((X - [0.5, 0.2]) / units, axis=1)
    (spokes,), (ring,) = marks(scene.panels[0], Segments), marks(scene.panels[0], Line)
    for frame, k in enumerate(map(int, scene.timeline.values)):
        ends = np.column_stack([at(spokes.x2, frame), at(spokes.y2, frame)])
        assert np.array_equal(ends, X[distances.argsort()[:k]])
        on_ring = np.column_stack([at(ring.x, frame), at(ring.y, frame)])
        radii = np.linalg.norm((on_ring - [0.5, 0.2]) / units, axis=1)
        assert np.allclose(radii, np.sort(distances)[k - 1])


def test_the_boxes_tile_the_window_in_the_colours_that_are_predicted():
    scene = mlviz.run("decision-tree?dataset=clusters&noise=0.9&depth=5")
    panel = scene.panels[0]
    (boxes,) = marks(panel, Boxes)
    for frame in range(len(scene.captions)):
        x, y, x2, y2 = (at(side, frame) for side in (boxes.x, boxes.y, boxes.x2, boxes.y2))
        assert len(x) == frame + 1
        assert (x2 - x) @ (y2 - y) == pytest.approx(np.ptp(panel.x.range) * np.ptp(panel.y.range))
        middles = np.column_stack([x + x2, y + y2]) / 2
        assert np.array_equal(scene.frames.predict(middles)[frame], at(boxes.group, frame))


def test_the_gain_curve_is_the_information_gain_and_a_drag_lands_on_it():
    link = "decision-tree?view=split&criterion=entropy&column=2"
    scene = mlviz.run(link)
    data = scene.frames.data
    (curve,) = marks(scene.panels[1], Line)
    for threshold, gain in zip(curve.x, curve.y, strict=True):
        sides = data.y[data.X[:, 1] <= threshold], data.y[data.X[:, 1] > threshold]
        after = sum(len(y) / data.m * entropy(np.bincount(y), base=2) for y in sides)
        assert gain == pytest.approx(entropy(np.bincount(data.y), base=2) - after)
    assert scene.result["gain"] == max(curve.y) == scene.result["gains"][1]
    dragged = mlviz.run(link, **scene.panels[1].action.apply(curve.x[7], 0, 0))
    assert dragged.result["gain"] == curve.y[7]


def test_a_column_of_words_has_a_branch_for_each_word():
    table = pd.DataFrame(
        {"colour": ["red", "green", "blue"] * 4, "size": range(12, 0, -1), "y": list("abc") * 4}
    )
    link = "decision-tree?features=size,colour&holdout=0&criterion=entropy&new=3,green"
    scene = mlviz.run(link, data=table)
    assert (scene.result["splits"], scene.result["leaves"]) == (1, 3)
    assert scene.result["gains"][1] == pytest.approx(np.log2(3))
    assert "colour = green" in scene.workings[-1] and scene.result["prediction"] == "b"
    assert list(scene.model.predict(table[["size", "colour"]])) == list(table["y"])


def test_built_in_words_make_the_same_tree_in_chinese():
    english, chinese = (mlviz.run(f"decision-tree?dataset=picnics&lang={x}") for x in ("en", "zh"))
    assert np.array_equal(english.result["gains"], chinese.result["gains"])


def test_the_ringed_examples_weights_add_up_to_epsilon_and_set_their_areas():
    scene = mlviz.run("boosting?rounds=6")
    examples, rings = marks(scene.panels[0], Points)
    for t, epsilon in enumerate(scene.result["epsilons"], 1):
        weights, is_ringed = at(examples.value, t), at(rings.size, t) > 0
        assert weights[is_ringed].sum() == pytest.approx(epsilon)
        assert scene.result["alphas"][t - 1] == pytest.approx(np.log(1 / epsilon - 1) / 2)
        areas = (121 * 40 * weights).clip(3**2, 44**2)
        assert np.allclose(at(examples.size, t) ** 2, areas, rtol=0.04)
        if t < 6:
            assert at(examples.value, t + 1)[is_ringed].sum() == pytest.approx(0.5)


def test_the_examples_teach_what_they_say():
    by_k = preset("nearest-neighbors", "Overfitting at k = 1").history
    assert by_k["accuracy"][0] == 1 and by_k["heldout_accuracy"].argmin() == 0
    units = preset("nearest-neighbors", "Income drowns age")
    assert (units.history["standardised_accuracy"] > units.history["raw_accuracy"] + 0.2).all()
    assert units.notice.fixes[0].changes == {"scale": True}
    deep = preset("decision-tree", "Pure leaves overfit")
    assert deep.result["accuracy"] == 1 and deep.notice.fixes
    assert deep.history["heldout_accuracy"].max() > deep.result["heldout_accuracy"] + 0.04
    forest = preset("decision-tree", "More trees do not overfit").history["heldout_accuracy"]
    assert forest[9:].min() > forest[0] and np.ptp(forest[9:]) < 0.03
    weak = preset("boosting", "Weak stumps, strong vote").result
    assert weak["epsilons"].argmin() == 0 and weak["accuracy"] == 1
    assert preset("boosting", "Stumps cannot learn XOR").result["heldout_accuracy"] < 0.6
    history = preset("boosting", "Margins keep growing").history
    perfect = np.argmax(history["accuracy"] == 1)
    assert history["smallest_margin"][-1] > 3 * history["smallest_margin"][perfect] > 0


ODD = {
    "two examples": ([[0.0, 1], [1, 0]], [0, 1]),
    "one feature": ([[1.0], [2], [3], [4], [5]], [0, 1, 0, 1, 1]),
    "all alike": ([[1.0, 1]] * 5, [0, 1, 0, 1, 1]),
    "xor": ([[0.0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),
    "wide and constant": ([[5.0, 1e9 + i, i % 2, -i] for i in range(6)], [0, 1, 1, 0, 1, 0]),
}


@pytest.mark.parametrize("link", VIEWS)
@pytest.mark.parametrize("name", ODD)
def test_odd_data_is_drawn_and_predicted(link, name):
    X, y = map(np.array, ODD[name])
    scene = mlviz.run(link, data=(X, y), holdout=0, new=",".join(map(str, X[0])))
    check_scene(scene)
    assert scene.result["prediction"] == scene.model.predict(X)[0]
    assert scene.result["accuracy"] == scene.model.score(X, y)


@pytest.mark.parametrize(
    "link", ["nearest-neighbors?", "decision-tree?trees=1000&", "boosting?rounds=5000&"]
)
def test_too_much_work_is_refused(link):
    with pytest.raises(mlviz.InputError, match="Too large"):
        mlviz.run(f"{link}size=200000")


def test_they_join_the_comparison_and_their_links_open_the_same_runs():
    result = preset("compare", "Neighbours and trees too").result
    accuracies = result["validation_accuracy"]
    best_line = max(accuracies[key] for key in ("perceptron", "logistic", "linear"))
    for key in "neighbors", "tree", "boosting":
        assert accuracies[key] > best_line
        assert mlviz.run(result["links"][key]).result["heldout_accuracy"] == accuracies[key]
    assert len(mlviz.run("compare").result["validation_accuracy"]) == 5
    for name in "k", "tree_depth", "rounds":
        assert np.ptp(mlviz.run(f"compare?sweep={name}").result["validation"].mean(axis=1)) > 0


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("nearest-neighbors?k=500", "all of them vote"),
        ("nearest-neighbors?k=1", "its own neighbour"),
        ("nearest-neighbors?dataset=customers&scale=false", "widest spread"),
        ("decision-tree?noise=0.6&depth=20", "may overfit"),
    ],
)
def test_a_failure_is_explained_and_its_fix_cures_it(link, words):
    scene = mlviz.run(link)
    (fix,) = scene.notice.fixes
    assert words in scene.notice.text
    assert mlviz.run(scene.link, **fix.changes).notice is None
