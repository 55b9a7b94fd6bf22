"""The verdicts of bias-variance, and the remedies offered, over many seeds, sizes and noises."""

import numpy as np
import pytest

import mlviz
from mlviz.live import links

SEEDS = range(12)


def run(query, **data):
    return mlviz.run(f"bias-variance?{query}", **data)


def verdicts(query):
    return [run(f"{query}&seed={seed}").result["diagnosis"] for seed in SEEDS]


@pytest.mark.parametrize(
    ("query", "allowed"),
    [
        ("degree=1&noise=0.5", {"bias"}),
        ("degree=1&noise=0.1&size=60", {"bias"}),
        ("degree=1&noise=1&size=500", {"bias"}),
        ("degree=1&noise=0.5&rows=10", {"bias", "both"}),
        ("dataset=spiral&degree=1", {"bias"}),
        ("dataset=circles&degree=1&size=80", {"bias"}),
        ("view=penalty&lam=1000", {"bias"}),
        ("degree=9&rows=20", {"variance"}),
        ("degree=12&size=100", {"variance", "good", "unclear"}),
        ("degree=3", {"good"}),
        ("dataset=line&degree=1&noise=0", {"good"}),
        ("dataset=blobs&degree=1&noise=0.5", {"good", "unclear"}),
    ],
)
def test_the_verdict_holds_for_every_seed(query, allowed):
    assert set(verdicts(query)) <= allowed


@pytest.mark.parametrize(
    ("query", "shape", "target", "allowed"),
    [
        ("degree=1", (300, 8), lambda X, e: X[:, 0] * X[:, 1] + 0.1 * e, {"bias"}),
        ("degree=2", (600, 8), lambda X, e: X[:, 0] * X[:, 1] + 0.1 * e, {"good"}),
        ("degree=1", (300, 8), lambda X, e: X[:, 2] * X[:, 5] > 0, {"bias", "both"}),
        ("", (200, 1), lambda X, e: np.sin(15 * X[:, 0]) + 0.1 * e, {"bias"}),
        ("", (300, 5), lambda X, e: np.sin(9 * X[:, 3]) + 0.1 * e, {"bias", "both"}),
        ("degree=1", (200, 4), lambda X, e: X.sum(axis=1) + 0.3 * e, {"good"}),
        ("", (200, 2), lambda X, e: e, {"unclear", "variance"}),
        ("degree=1", (100, 8), lambda X, e: e > 0, {"unclear", "variance"}),
    ],
)
def test_on_own_data_a_model_is_not_its_own_judge(query, shape, target, allowed):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        X = rng.uniform(-1, 1, shape)
        scene = run(query, data=(X, target(X, rng.normal(size=len(X)))))
        assert scene.result["diagnosis"] in allowed
        if scene.result["diagnosis"] == "unclear":
            assert "No model tried" in scene.notice.text


def test_the_noise_level_does_not_depend_on_the_model():
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, 300)
    table = x, np.sin(3 * x) + 0.2 * rng.normal(size=300)
    (goal,) = {run(query, data=table).result["goal"] for query in ("degree=1", "degree=12&rows=20")}
    assert goal == pytest.approx(0.04, rel=0.3)


@pytest.mark.parametrize("query", ["degree=1&noise=0.5", "degree=9&rows=20", "lam=1000"])
def test_an_offered_fix_lowers_the_error_against_the_true_function(query):
    x = np.linspace(-1, 1, 400)
    for seed in SEEDS:
        link = f"bias-variance?{query}&seed={seed}"
        topic, settings, _ = links.parse(link)
        scene = mlviz.run(link)
        assert scene.notice.fixes
        for fix in scene.notice.fixes:
            mended = mlviz.run(links.link_of(topic, topic.change(settings, fix.changes)))
            old, new = (
                ((each.model.predict(x[:, None]) - np.sin(np.pi * x)) ** 2).mean()
                for each in (scene, mended)
            )
            assert (
                new < old and mended.result["validation_error"] < scene.result["validation_error"]
            )


@pytest.mark.parametrize("degree", [9, 12, 15])
def test_a_flexible_models_scatter_is_not_called_bias(degree):
    for seed in SEEDS:
        result = run(f"view=refits&degree={degree}&seed={seed}").result
        assert result["bias_squared"] < 0.01 * result["rival_bias_squared"]


def test_nor_is_it_on_own_data():
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x = rng.uniform(-1, 1, 200)
        table = x, np.sin(np.pi * x) + 0.3 * rng.normal(size=200)
        result = run("view=refits&degree=12&rows=30", data=table).result
        assert result["bias_squared"] < result["rival_bias_squared"]


@pytest.mark.parametrize(
    "query", ["degree=1&size=30&noise=1", "dataset=circles&degree=2&lam=10000"]
)
def test_a_stiff_model_is_never_called_too_flexible(query):
    scenes = (mlviz.run(f"bias-variance?{query}&seed={seed}") for seed in range(211, 219))
    assert not {scene.result["diagnosis"] for scene in scenes} & {"variance", "both"}
