"""The verdicts of bias-variance, and the remedies offered, over many seeds, sizes and noises."""

import numpy as np
import pytest
from scipy.stats import binomtest

import mlviz
from mlviz.learn.diagnosis import compare, mean_squared_error, share_misclassified
from mlviz.live import links
from mlviz.scenes.bias_variance.verdict import NAMES
from tests.support import at, mark

SEEDS = range(12)


def run(query, **data):
    return mlviz.run(f"bias-variance?{query}", **data)


def verdicts(query):
    return [run(f"{query}&seed={seed}").result["diagnosis"] for seed in SEEDS]


@pytest.mark.parametrize(
    ("query", "usual", "never"),
    [
        ("degree=1&noise=0.5", "bias", "good variance both"),
        ("degree=1&noise=0.1&size=60", "bias", "good variance both"),
        ("degree=1&noise=1&size=2000", "bias", "good variance both"),
        ("degree=1&noise=0.5&rows=10", "unclear", "good variance both"),
        ("dataset=spiral&degree=1", "bias", "good variance both unclear"),
        ("dataset=circles&degree=1&size=80", "bias", "good variance both"),
        ("degree=10&rows=20&lam=1000", "bias", "good variance both"),
        ("degree=9&rows=15", "variance", "good bias both"),
        ("degree=3", "good", "bias both"),
        ("dataset=line&degree=1&noise=0", "good", "bias variance both unclear"),
        ("dataset=blobs&degree=1&noise=0.5&size=600", "good", "variance both"),
    ],
)
def test_the_verdict_is_the_true_one_or_is_withheld(query, usual, never):
    found = verdicts(query)
    assert found.count(usual) >= 0.7 * len(found)
    assert not set(found) & set(never.split())


@pytest.mark.parametrize("data", ["noise=0.1", "noise=0.5", "dataset=moons&lam=0.1"])
@pytest.mark.parametrize("size", [30, 200])
@pytest.mark.parametrize("view", ["learning&degree=1", "learning&degree=5", "degree", "penalty"])
def test_every_frames_verdict_can_be_read_from_its_picture(data, size, view):
    for seed in (1, 8):
        scene = run(f"view={view}&{data}&size={size}&seed={seed}")
        _, curves, panel = scene.panels
        band, *_ = panel.marks
        tolerance = band.x2 - band.x
        (baseline,) = {*next(m.y for m in curves.marks if m.label.startswith("baseline"))}
        training_bar, validation_bar = (m for m in panel.marks if m.opacity == 0.5)
        for k, diagnosis in enumerate(scene.history["diagnosis"]):
            bias = mark(curves, "training").y[k] - baseline
            gap = mark(curves, "validation").y[k] - mark(curves, "training").y[k]
            assert at(panel.title, k) == NAMES[diagnosis]
            if diagnosis in ("bias", "both"):
                assert bias > tolerance and at(training_bar.x, k) > baseline
            if diagnosis in ("variance", "both"):
                assert gap > tolerance
                assert at(validation_bar.x, k) > min(at(training_bar.x2, k), curves.y.range[1] / 2)
            assert {
                "bias": bias > gap,
                "variance": gap > bias,
                "good": max(bias, gap, bias + gap) <= tolerance,
            }.get(diagnosis, True)


def test_the_intervals_are_wilsons_and_cover_nine_times_in_ten():
    mistakes = np.arange(40) < 7
    wilson = binomtest(7, 40).proportion_ci(0.9, "wilson")
    estimate = share_misclassified(mistakes)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(wilson), rel=1e-3)
    for m in (10, 100):
        samples = np.random.default_rng(m).normal(0, 2, (1000, m)) ** 2
        covered = [each.low < 4 < each.high for each in map(mean_squared_error, samples)]
        assert 0.86 < np.mean(covered) < 0.94


def test_one_example_alone_cannot_decide_whether_a_remedy_helps():
    after = np.ones(50)
    assert compare(after + 100 * (np.arange(50) < 1), after, 0) == "unclear"
    assert compare(after + 100 * (np.arange(50) < 3), after, 0) == "helps"
    assert compare(after, 2 * after, 0) == "hurts" and compare(after, 1.05 * after, 0) == "same"


@pytest.mark.parametrize(
    ("query", "shape", "target", "allowed"),
    [
        ("degree=1", (300, 8), lambda X, e: X[:, 0] * X[:, 1] + 0.1 * e, {"bias"}),
        ("degree=2", (1500, 8), lambda X, e: X[:, 0] * X[:, 1] + 0.1 * e, {"good"}),
        ("degree=1", (300, 8), lambda X, e: X[:, 2] * X[:, 5] > 0, {"bias", "both"}),
        ("", (200, 1), lambda X, e: np.sin(15 * X[:, 0]) + 0.1 * e, {"bias"}),
        ("", (300, 5), lambda X, e: np.sin(9 * X[:, 3]) + 0.1 * e, {"bias", "both"}),
        ("degree=1", (600, 4), lambda X, e: X.sum(axis=1) + 0.3 * e, {"good"}),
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
            assert "No model tried" in scene.captions[-1]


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
        if scene.result["diagnosis"] in ("good", "unclear"):
            continue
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
