"""`@mlviz.page`, and `mlviz.explore` on an estimator."""

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import mlviz
from tests.live.browser import Tab
from tests.support import check_scene, data_of


@mlviz.page(task="binary", eta=(0.001, 1.0), epochs=range(1, 51))
def my_rule(X, y, eta=0.01, epochs=20):
    """Adaline."""
    w = np.zeros(X.shape[1] + 1)
    for _ in range(epochs):
        errors = 2 * y - 1 - (w[0] + X @ w[1:])
        w += eta * np.r_[errors.mean(), errors @ X / len(y)]
        yield lambda rows: w[0] + rows @ w[1:]  # noqa: B023


def test_a_page_runs_its_generator_with_the_links_settings():
    link = "my-rule?dataset=moons&eta=0.3&epochs=7"
    scene, data = mlviz.run(link), data_of(link)
    check_scene(scene)
    expected = [np.mean((f(data.X) >= 0) == data.y) for f in my_rule(data.X, data.y, 0.3, 7)]
    assert scene.history["accuracy"] == pytest.approx(expected)
    with pytest.raises(mlviz.InputError, match="from 1 to 50"):
        mlviz.run("my-rule?epochs=51")


def test_a_page_has_controls_drawing_undo_pinning_and_predictions():
    tab = Tab("my-rule")
    assert tab.reply["title"] == "My rule" and tab.control("eta")["kind"] == "slider"
    before = tab.scene["captions"]
    assert tab.add(-2, -2, group=1).scene["captions"] != before
    assert tab.undo().scene["captions"] == before
    assert "eta was 0.01, now 0.5" in tab.send("pin").set(eta=0.5).said
    assert len(tab.send("predict", panel=0, x=0.3, y=0.1).scene["workings"]) == 20
    assert tab.send("export", format="csv").body.count(b"\n") == 21


def test_a_page_cannot_replace_a_built_in_one_or_name_a_missing_parameter():
    def svm(X, y):
        yield lambda rows: rows[:, 0]

    with pytest.raises(mlviz.InputError, match="built-in"):
        mlviz.page()(svm)
    with pytest.raises(mlviz.InputError, match="no parameter “rate”"):
        mlviz.page(rate=(0, 1))(svm)


def test_a_widget_on_a_pipeline_follows_its_controls():
    X, y = make_moons(80, noise=0.3, random_state=0)
    pipeline = make_pipeline(StandardScaler(), SVC())
    controls = {"svc__C": (0.01, 1000), "svc__kernel": ["rbf", "linear"]}
    widget = mlviz.explore(pipeline, (X, y), controls=controls)
    tab = Tab(widget.link, widget._visitor).set(svc__C=500)
    widget.link = tab.link
    assert widget.scene.result["accuracy"] == pipeline.set_params(svc__C=500).fit(X, y).score(X, y)
    assert tab.control("svc__kernel")["value"] == "rbf" and tab.scene["panels"][0]["editable"]
    with pytest.raises(mlviz.InputError, match="Did you mean svc__C"):
        mlviz.explore(pipeline, (X, y), controls={"C": (1, 10)})
