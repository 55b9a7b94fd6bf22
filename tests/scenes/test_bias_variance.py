import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

import mlviz
from mlviz.live import links
from mlviz.scenes import bias_variance
from mlviz.scenes.bias_variance import TOPIC
from mlviz.scenes.bias_variance.settings import REMEDIES
from tests.support import at, check_scene, data_of, mark, preset, preset_link

PAGE = "bias-variance"


def study_of(link):
    return bias_variance.study.study_of(links.parse(link)[1], data_of(link))


def reference(train, degree, lam, *parts):
    """scikit-learn's errors, with the terms scaled by `train` alone."""
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform
    mean, deviation = terms(train.X).mean(axis=0), terms(train.X).std(axis=0, ddof=1)
    model = Ridge(lam, solver="svd")
    if train.classes:
        model = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-10)
    model.fit((terms(train.X) - mean) / deviation, train.y)
    return [((model.predict((terms(p.X) - mean) / deviation) - p.y) ** 2).mean() for p in parts]


@pytest.mark.parametrize("data", ["size=600", "dataset=moons"])
@pytest.mark.parametrize(
    ("view", "swept"), [("learning", "m"), ("degree",) * 2, ("penalty", "lam")]
)
def test_the_curves_are_scikit_learns(data, view, swept):
    link = f"{PAGE}?view={view}&degree=3&lam=0.5&{data}"
    history, study = mlviz.run(link).history, study_of(link)
    for k in (2, 5, -2, -1):
        at = {"m": study.train.m, "degree": 3, "lam": 0.5, swept: history[swept][k]}
        train = study.train.take(slice(at["m"]))
        expected = reference(train, at["degree"], at["lam"], train, study.validation)
        assert [history["train_error"][k], history["validation_error"][k]] == pytest.approx(
            expected
        )


def test_validation_chooses_and_the_test_rows_judge():
    link = f"{PAGE}?view=degree"
    scene, study = mlviz.run(link), study_of(link)
    best = scene.history["degree"][scene.history["validation_error"].argmin()]
    assert scene.notice.fixes[0].changes == {"degree": best}
    assert [scene.result["test_error"]] == pytest.approx(
        reference(study.train, best, 0, study.test)
    )


@pytest.mark.parametrize("view", ["learning", "degree", "remedies", "split"])
def test_years_at_a_high_degree_keep_their_digits(view):
    x = np.linspace(1990, 2020, 80)
    y = np.sin(x / 3) + np.random.default_rng(0).normal(0, 0.1, 80)
    link = f"{PAGE}?view={view}&lam=0&rows=100&holdout=0.5&seed=8"
    rows = data_of(f"{link}&size=80").train.rows
    for degree in (2, 9):
        result = mlviz.run(f"{link}&degree={degree}", data=(x, y)).result
        exact = Polynomial.fit(x[rows], y[rows], degree)
        assert result["train_error"] == pytest.approx(((exact(x[rows]) - y[rows]) ** 2).mean())
        assert result["theta"] == pytest.approx(exact.convert().coef, rel=1e-5)


def test_the_goal_is_the_noise_or_the_best_tried_or_the_users():
    link = f"{PAGE}?degree=1"
    noise = mlviz.run(link).result["goal"]
    assert noise == pytest.approx(0.3**2, rel=0.15)
    whole = data_of(link)
    own = mlviz.run(link, data=(whole.X, whole.y))
    assert own.result["goal"] == pytest.approx(noise, rel=0.25)
    assert own.result["diagnosis"] == "bias" and mark(own.panels[1], "baseline (other models)")
    assert mlviz.run(f"{link}&goal=0.25").result["diagnosis"] == "good"


@pytest.mark.parametrize(
    ("name", "helping"),
    [
        ("More data lowers variance", {"data", "fewer", "up"}),
        ("More data leaves bias", {"more", "terms"}),
    ],
)
def test_each_remedy_is_really_tried_and_only_the_right_ones_help(name, helping):
    topic, settings, _ = links.parse(preset_link(PAGE, name))
    scene = preset(PAGE, name)
    for remedy in [*list(REMEDIES)[1:], "data"]:
        tried = topic.change(settings, scene.notice.fixes[0].changes)
        assert tried.remedy == remedy
        scene = mlviz.run(links.link_of(topic, tried))
        result, text = scene.result, scene.notice.text
        assert (result["outcome"] == "helps") == (tried.remedy in helping) == ("” lowers " in text)
        kept = mlviz.run(links.link_of(topic, topic.change(tried, result["changes"]))).result
        assert result["after"]["validation_error"] == pytest.approx(kept["validation_error"])


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("remedy=data&rows=1000", "Every training example"),
        ("remedy=more&spare=0", "Every feature"),
        ("remedy=fewer&degree=1", "is useful"),
        ("remedy=down&lam=0", "λ is 0"),
        ("remedy=terms&dataset=digits&degree=1&lam=1", "Too large"),
    ],
)
def test_a_remedy_that_cannot_be_tried_says_why(query, reason):
    scene = mlviz.run(f"{PAGE}?view=remedies&{query}")
    assert scene.result["outcome"] == "untried" and reason in scene.notice.text


def test_a_lines_bias_and_variance_match_the_theory():
    """The best line through sin(πx) misses by 1/2 − 3/π²; a true line varies by 2σ²/m."""
    link = f"{PAGE}?view=refits&refits=100&rows=200&size=4000&degree=1"
    assert mlviz.run(link).result["bias_squared"] == pytest.approx(0.5 - 3 / np.pi**2, rel=0.08)
    line = mlviz.run(f"{link}&dataset=line&noise=0.5").result
    assert line["variance"] == pytest.approx(2 / 200, rel=0.25) and line["bias_squared"] < 1e-3


@pytest.mark.parametrize("query", ["edits=add:0,0,0", "dataset=iris&degree=2&lam=1"])
def test_without_a_true_function_the_refits_say_what_bias_is_measured_against(query):
    scene = mlviz.run(f"{PAGE}?view=refits&refits=4&{query}")
    check_scene(scene)
    assert "function is unknown" in scene.notice.text and "bias² + noise" in scene.captions[-1]


def test_an_unshuffled_split_of_sorted_rows_has_to_extrapolate():
    scene = mlviz.run(f"{PAGE}?view=split")
    assert (
        scene.history["unshuffled"].tolist()
        == ["training"] * 60 + ["validation"] * 20 + ["test"] * 20
    )
    assert scene.result["unshuffled_test_error"] > 20 * scene.result["test_error"]
    unsorted = mlviz.run(f"{PAGE}?view=split&sort=false").result
    assert unsorted["unshuffled_test_error"] < 2 * unsorted["test_error"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("holdout=0", "needs a validation set"),
        ("dataset=skewed&skew=0.01", "“positive” has only 2 examples"),
        ("dataset=moons&size=50000&degree=15", "Too large"),
        ("view=refits&size=200000&rows=200000&refits=100", "Too large"),
    ],
)
def test_refusals(query, message):
    with pytest.raises(mlviz.InputError, match=message):
        mlviz.run(f"{PAGE}?{query}")


def test_high_bias():
    scene = preset(PAGE, "High bias")
    result, late = scene.result, scene.history["validation_error"][-6:]
    assert result["diagnosis"] == "bias" and result["train_error"] > 2.5 * result["goal"]
    assert late == pytest.approx(result["train_error"], rel=0.1)


def test_high_variance():
    result = preset(PAGE, "High variance").result
    assert result["train_error"] < result["goal"] < result["validation_error"] / 2.5
    assert (result["diagnosis"], result["rows"]) == ("variance", 30)


def test_two_bundles():
    result = preset(PAGE, "Bias against variance").result
    assert result["rival_bias_squared"] > 10 * result["bias_squared"]
    assert result["variance"] > 10 * result["rival_variance"]


def test_data_helps_variance_and_not_bias():
    helped, unmoved = (
        preset(PAGE, name).result for name in ("More data lowers variance", "More data leaves bias")
    )
    assert (helped["diagnosis"], unmoved["diagnosis"]) == ("variance", "bias")
    assert all(result["after"]["rows"] == 5 * result["rows"] for result in (helped, unmoved))
    old, new = (r["validation_error"] - r["train_error"] for r in (helped, helped["after"]))
    assert abs(new) < old / 2 and unmoved["outcome"] == "same"


def test_useless_features():
    result = preset(PAGE, "Useless features").result
    assert result["changes"] == {"dropped": (1, 3, 4, 6, 7, 8, 9, 10, 11, 12)}
    assert result["after"]["validation_error"] < 0.7 * result["validation_error"]


def test_a_model_that_goes_without_features_still_predicts_whole_rows():
    link = f"{PAGE}?dataset=flats&degree=1&dropped=2&spare=1"
    scene, X = mlviz.run(link), data_of(link).X
    theta = scene.result["theta"]
    assert scene.model.predict(X) == pytest.approx(theta[0] + X[:, [0, 2, 3]] @ theta[1:])


@pytest.mark.parametrize("view", ["degree", "penalty"])
def test_the_timeline_is_the_setting(view):
    timeline = mlviz.run(f"{PAGE}?view={view}&degree=4&lam=0.123").timeline
    expected = ("degree", 4) if view == "degree" else ("lam", 0.123)
    assert (timeline.setting, timeline.values[timeline.rest]) == expected


@pytest.mark.parametrize("view", TOPIC.views)
@pytest.mark.parametrize("tested", [False, True])
def test_given_parts_are_not_split_again(view, tested):
    rng = np.random.default_rng(0)
    train, validation, test = (
        (x := rng.uniform(-40, 40, m), x**2 / 50 + x / 3 + rng.normal(size=m)) for m in (12, 21, 21)
    )
    parts = {"validation": validation} | ({"test": test} if tested else {})
    scene = mlviz.run(f"{PAGE}?view={view}&degree=1&lam=0", data=train, **parts)
    check_scene(scene)
    line = Polynomial.fit(*train, 1)
    assert scene.result["rows"] == 12 and scene.result.get("diagnosis", "bias") in ("bias", "both")
    assert ("test_error" in scene.result) == tested
    for name, (x, y) in parts.items():
        if name == "validation" or view not in ("degree", "penalty"):
            assert scene.result[f"{name}_error"] == pytest.approx(((line(x) - y) ** 2).mean())


@pytest.mark.parametrize("view", TOPIC.views)
@pytest.mark.parametrize("table", ["cancer", (60, 4, False), (5000, 10, False), (5000, 10, True)])
def test_a_wide_table_opens_on_every_view(view, table):
    if table == "cancer":
        scene = mlviz.run(f"{PAGE}?view={view}&dataset=cancer")
    else:
        (m, n, classes), rng = table, np.random.default_rng(0)
        X = rng.normal(size=(m, n))
        y = X[:, 0] + X[:, 1] + 0.2 * rng.normal(size=m)
        table = X * 10.0 ** np.arange(n) + 2000, y > 0 if classes else y
        scene = mlviz.run(f"{PAGE}?view={view}", data=table)
    check_scene(scene)
    assert scene.result["validation_error"] < 0.2


def test_two_classes():
    scene = preset(PAGE, "A classifier's degree")
    assert scene.history["validation_error"][0] > 0.4 and scene.result["best"] == 2
    assert scene.result["validation_error"] < 0.1


def test_sorted_file():
    scene = preset(PAGE, "Why to shuffle")
    assert scene.result["unshuffled_test_error"] == 1 and scene.result["test_error"] < 0.25
    assert "every training example is “negative”" in scene.notice.text


@pytest.mark.parametrize("view", ["degree", "penalty"])
def test_given_test_rows_score_the_model_that_is_shown(view):
    X = np.random.default_rng(3).uniform(-1, 1, (120, 1))
    y = np.sin(3 * X[:, 0])
    link = f"{PAGE}?view={view}&degree=2&lam={30 * (view == 'penalty')}"
    scene = mlviz.run(link, data=(X[:80], y[:80]), test=(X[80:], y[80:]))
    error = np.mean((scene.model.predict(X[80:]) - y[80:]) ** 2)
    assert scene.result["test_error"] == pytest.approx(error)
    assert scene.result["best_test_error"] < error


def test_remedies_open_on_one_that_can_be_tried():
    assert mlviz.run(f"{PAGE}?view=remedies&rows=1000").result["outcome"] != "untried"


def test_the_refits_average_and_true_function_are_drawn_where_they_are():
    scene = mlviz.run(f"{PAGE}?view=refits&rival=2&degree=4&rows=25&refits=5&seed=3")
    for panel, degree in ((scene.panels[0], 2), (scene.panels[2], 4)):
        sets, average = mark(panel, "latest training set"), mark(panel, "average fit")
        fits = [Polynomial.fit(at(sets.x, r), at(sets.y, r), degree)(average.x) for r in range(5)]
        assert mark(panel, "refits").y.reshape(5, -1)[:, :-1] == pytest.approx(np.array(fits))
        assert at(average.y, 2) == pytest.approx(np.mean(fits[:3], axis=0))
        truth = mark(panel, "true function")
        assert truth.y == pytest.approx(np.sin(np.pi * truth.x))


def test_the_arrows_join_the_three_errors():
    scene = mlviz.run(f"{PAGE}?degree=2&rows=12&noise=0.1&seed=5")
    arrows = [each for each in scene.panels[2].marks if getattr(each, "arrow", False)]
    errors = [scene.result[name] for name in ("goal", "train_error", "validation_error")]
    assert [at(arrow.x, -1) for arrow in arrows] == pytest.approx(errors[:2])
    assert [at(arrow.x2, -1) for arrow in arrows] == pytest.approx(errors[1:])


def test_the_bias_exercise_reads_its_numbers_from_the_picture():
    link = f"{PAGE}?exercise=bias&seed=12"
    panel = mlviz.run(link).panels[0]
    *_, predictions, truth = panel.marks
    lines = mark(panel, "refits")
    rows = zip(lines.x.reshape(4, -1)[:, :-1], lines.y.reshape(4, -1)[:, :-1], strict=True)
    assert predictions.y == pytest.approx([np.interp(truth.x, *row) for row in rows], abs=0.005)
    assert truth.y == pytest.approx(np.sin(np.pi * truth.x), abs=0.005)
    assert mlviz.exercise(link).mark(f"{(predictions.y.mean() - truth.y) ** 2:.4g}")
