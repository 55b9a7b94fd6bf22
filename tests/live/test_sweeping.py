"""A sweep on any page: its controls, its picture, a click on it, and its progress."""

import json
import zlib

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import mlviz
from mlviz.live import animation, answer, experiment
from mlviz.live.snippet import python_for
from mlviz.live.visitor import Visitor
from mlviz.player.veil import veiled
from mlviz.scenes import TITLES, topic_named
from mlviz.scenes.sweeps.views import sweepable
from tests.live.browser import Tab, split
from tests.support import check_scene, data_of, mark

WITHOUT_DATA = ("backpropagation", "generalization")
RIDGE = "regularization?size=60&holdout=0.2"


def sweeps():
    """For each page, its first hyperparameter on each view that has any."""
    for page in TITLES:
        topic = topic_named(page)
        for name, view in topic.views.items():
            query = f"view={name}" + ("&surface=linear" if page == "optimizers" else "")
            s = topic.read(query)
            usable = [each for each in sweepable(view, s) if s.controls()[each].applies_to(s)]
            if usable:
                yield page, f"{page}?{query}&sweep={usable[0]}&folds=2"


def test_every_page_with_a_model_of_data_has_a_sweep():
    assert {page for page, _ in sweeps()} == set(TITLES) - set(WITHOUT_DATA)


@pytest.mark.parametrize("link", [link for _, link in sweeps()])
def test_a_sweep_opens_on_its_best_value_and_a_question_hides_it(link):
    scene = mlviz.run(link)
    check_scene(scene)
    can_choose = not link.startswith(("k-means", "pca"))  # their cost only falls as k grows
    assert ("The best is" in scene.captions[scene.timeline.rest]) == can_choose
    assert not scene.timeline.autoplay
    assert not any(each.color == "best" for each in veiled(scene).panels[0].marks)
    assert "The best" not in "".join(veiled(scene).captions)


def test_the_curve_its_band_and_its_marks_stand_at_the_scores():
    scene = mlviz.run(f"{RIDGE}&sweep=lam&first_range=1,0.001,100,0.01")
    on_folds = scene.result["validation"][[1, 3, 0, 2]]
    means = on_folds.mean(axis=1)
    panel = scene.panels[0]
    curve = mark(panel, "cross-validation")
    assert list(curve.x) == [0.001, 0.01, 1, 100] and curve.y == pytest.approx(means)
    (band,) = (m for m in panel.marks if m.color == "heldout" and m.fill == "tint")
    top = np.minimum(means + on_folds.std(axis=1, ddof=1), panel.y.range[1])
    assert band.y[4:][::-1] == pytest.approx(top)
    best = means.argmin()
    assert mark(panel, "best").x == [curve.x[best]]
    close = means <= means[best] + on_folds[best].std(ddof=1) / np.sqrt(5)
    assert {*mark(panel, "within one standard error").x, curve.x[best]} == set(curve.x[close])


def test_a_journey_from_a_control_to_a_grid_to_one_run_and_back():
    tab = Tab(RIDGE)
    tab.set(sweep=tab.control("lam")["sweep"])
    assert tab.control("lam") is None and tab.control("metric")["value"] == "mse"
    assert tab.control("first_range")["value"].startswith("0.0001, 0.0003")
    tab.set(first_range="0.01..10").set(metric="r2").set(sweep=tab.control("degree")["sweep"])
    assert tab.scene["panels"][0]["title"] == "Grid search"
    grid = mlviz.run(tab.reply["share"]).result
    assert grid["values"]["lam"] == [0.01, 0.03, 0.1, 0.3, 1, 3, 10]

    tab.send("act", panel=0, x=2.5, y=3.5)
    assert (tab.settings.sweep, tab.settings.lam, tab.settings.degree) == ("", 0.1, 4)
    assert f"was {grid['validation'][2, 3].mean():.3g}: the mean of 5 folds" in tab.said
    assert tab.undo().scene["timeline"]["autoplay"] is False

    tab.set(second_range="2,3").send("set", changes={"sweep": ["degree"]})
    assert (tab.settings.first_range, tab.settings.second_range) == ("2,3", "")
    assert "not a range" in tab.set(first_range="5..x").control("first_range")["problem"]
    assert tab.send("set", changes={"sweep": []}).control("lam")


def test_a_best_value_at_the_edge_is_said_and_the_range_can_be_extended():
    link = f"{RIDGE}&sweep=lam&first_range=10,100,1000"
    scene = mlviz.run(link)
    assert "edge of the range" in scene.notice.text
    wider = mlviz.run(link, **scene.notice.fixes[0].changes)
    assert wider.result["values"]["lam"] == [0.1, 1, 10, 100, 1000]
    assert wider.result["best_score"] < scene.result["best_score"]


def test_cells_fill_in_as_they_finish_and_a_slow_sweep_can_be_abandoned(monkeypatch):
    monkeypatch.setattr(answer, "PATIENCE", 0)
    monkeypatch.setattr(answer, "REPORT_EVERY", 0)
    link = "neural-network?sweep=lam,alpha&first_range=0,1&second_range=0.1,0.2&steps=3&folds=2"
    filled = []

    def tell(message):
        _, body = split(message)
        if body:
            scene, _ = split(zlib.decompress(body))
            (numbers,) = (m["text"] for m in scene["panels"][0]["marks"] if "text" in m)
            filled.append(sum(map(bool, numbers)))

    request = json.dumps({"id": 1, "link": link, "event": {"type": "open"}})
    reply = answer.answer(request, Visitor(), tell, superseded=lambda: 2 in filled)
    assert filled == sorted(filled) and set(filled) == {0, 1, 2} and split(reply)[0]["abandoned"]


def test_a_users_own_c_gamma_and_metric_keep_their_meaning():
    @mlviz.page(task="binary", C=(0.1, 10.0), gamma=(0.1, 10.0))
    def swept_rule(X, y, C=1.0, gamma=1.0):
        yield lambda X: X[:, 0] - C * gamma + 1

    link = "swept-rule?gamma=2&sweep=C&first_range=0.1,0.5,5"
    data = data_of(link)
    expected = [np.mean((data.X[:, 0] >= 2 * C - 1) == data.y) for C in (0.1, 0.5, 5)]
    assert mlviz.run(link).table()["validation"].tolist() == pytest.approx(expected)

    controls = {"metric": ["euclidean", "cosine"], "n_neighbors": range(1, 4)}
    topic = animation.estimator_topic(KNeighborsClassifier(), "blobs", controls)
    given = {"dataset": "blobs", "metric": "cosine", "sweep": "n_neighbors"}
    result = experiment.build(topic, given).result
    theirs = mlviz.sweep(KNeighborsClassifier(metric="cosine"), "blobs", {"n_neighbors": [1, 2, 3]})
    assert np.array_equal(result["validation"], theirs.result["validation"])


@pytest.mark.parametrize(
    "link",
    [
        "regularization?degree=4&lam=0.3",
        "regularization?degree=3&lam=0.5&penalty=l1",
        "regularization?degree=3&lam=0&scale=false",
        "regularization?view=classification&degree=2&lam=1&penalty=l1&scale=true",
        "logistic-regression?dataset=moons&degree=3&lam=0.5&scale=true&optimizer=newton",
        "svm?c=0.3",
        "svm?dataset=moons&kernel=rbf&C=5&gamma=2&scale=true",
        "svm?dataset=moons&kernel=polynomial&degree=2&offset=0.5",
        "multiclass?strategy=softmax&lam=2&scale=true",
        "multiclass?strategy=softmax&lam=2&classes=2",
        "multiclass?strategy=ova&lam=2",
    ],
)
def test_exported_code_gives_the_same_fit_in_scikit_learn(link):
    script = {}
    exec(python_for(mlviz.run(link), {}), script)
    theirs = script["in_scikit_learn"]()
    ours = script["scene"].model
    X = data_of(link).X
    method = "predict"
    if hasattr(ours, "classes_"):
        method = "predict_proba" if hasattr(ours, "predict_proba") else "decision_function"
    assert getattr(ours, method)(X) == pytest.approx(getattr(theirs, method)(X), abs=2e-3)


def test_a_click_opens_a_run_on_all_the_examples_that_were_swept():
    tab = Tab("bias-variance?rows=10&sweep=degree").send("act", panel=0, x=3.2, y=0)
    assert tab.settings.degree == 3
    swept = mlviz.run("bias-variance?rows=10&sweep=degree&first_range=3").frames.fit
    opened = mlviz.run(tab.reply["share"]).frames.fit
    assert opened.scores(swept.train.X) == pytest.approx(swept.scores(swept.train.X))


def test_a_swept_setting_is_not_said_to_have_been_chosen():
    data = data_of("svm?dataset=moons&size=30")
    wide = (50 * data.X, data.y)
    assert "Kernel width σ =" in mlviz.run("svm?kernel=gaussian", wide).lead
    assert "Kernel width σ =" not in mlviz.run("svm?kernel=gaussian&sweep=sigma", wide).lead


@pytest.mark.parametrize(
    ("link", "name", "metric"),
    [
        ("svm?view=c&holdout=0&values=4", "c", "f1"),
        ("svm?view=sigma&holdout=0&values=4", "sigma", "recall"),
        ("regularization?holdout=0&over=degree", "degree", "r2"),
    ],
)
def test_a_tabs_own_curve_is_the_sweep_of_its_values(link, name, metric):
    own = mlviz.run(f"{link}&folds=4&metric={metric}")
    swept = mlviz.sweep(link, None, {name: own.timeline.values}, folds=4, metric=metric)
    (star,) = [each for each in own.panels[1].marks if each.label == "best"]
    assert "over 4 folds" in own.panels[1].note
    assert star.x == pytest.approx(swept.result["best"][name])
    assert star.y == pytest.approx(swept.result["best_score"])


@pytest.mark.parametrize("query", ["view=degree", "view=penalty&dataset=moons&degree=3&spare=1"])
def test_the_diagnosis_stands_beside_the_sweeps_curve_in_any_metric(query):
    scene = mlviz.run(f"bias-variance?{query}")
    (star,) = [each for each in scene.panels[1].marks if each.label == "best"]
    assert star.x == pytest.approx(scene.result["best"])
    assert star.y == pytest.approx(min(scene.history["validation_error"]))
    metric = "f1" if scene.classes else "r2"
    other = mlviz.run(f"bias-variance?{query}&metric={metric}")
    assert other.panels[1].y.label == {"f1": "F₁", "r2": "R²"}[metric]
    assert other.result["diagnosis"] == scene.result["diagnosis"]


def test_a_tabs_own_curve_offers_folds_only_while_it_uses_them():
    tab = Tab("svm?view=c&holdout=0&values=3")
    assert tab.control("metric") and tab.control("folds")
    tab.set(holdout=0.3)
    assert tab.control("metric")
    assert tab.control("folds") is None


@pytest.mark.parametrize("view", ["network", "hidden", "digits", "restarts"])
def test_the_networks_penalty_is_swept_on_each_tab_that_trains_on_data(view):
    tab = Tab(f"neural-network?view={view}&steps=20&folds=2&first_range=0,1000")
    tab.set(sweep=tab.control("lam")["sweep"], first_range="0,1000")
    assert tab.scene["panels"][0]["title"] == "Validation curve"
    unpenalised, flattened = mlviz.run(tab.reply["share"]).history["training"]
    assert unpenalised > flattened


@pytest.mark.parametrize(
    ("link", "name", "values"),
    [
        ("svm?view=c&dataset=moons&kernel=gaussian&c=0.3", "c", [0.01, 0.3]),
        ("svm?view=sigma&sigma=0.1", "sigma", [0.02, 0.1]),
        ("regularization?lam=10", "lam", [10, 100, 1000]),
        ("regularization?over=degree&lam=0&degree=2", "degree", [1, 2, 3]),
        ("bias-variance?view=penalty&lam=10", "lam", [10, 100, 1000]),
        ("bias-variance?view=degree&degree=2", "degree", [1, 2]),
    ],
)
def test_a_ready_made_tab_takes_a_range_and_says_when_the_best_is_at_its_edge(link, name, values):
    typed = ",".join(map(str, values))
    scene = mlviz.run(link, first_range=typed)
    assert (scene.timeline.setting, scene.timeline.values) == (name, values)
    assert "edge of the range" in scene.notice.text
    wider = mlviz.run(link, **scene.notice.fixes[-1].changes)
    assert set(wider.timeline.values) > set(values)
    assert mark(wider.panels[1], "best").x not in values


def test_a_click_on_a_tabs_curve_opens_that_run_without_playing_again():
    tab = Tab("regularization").send("act", panel=1, x=0.021, y=0)
    assert tab.settings.lam == 0.02
    error = mlviz.run("regularization?lam=0.02").result["heldout_error"]
    assert f"at λ = 0.02 was {error:.3g}" in tab.said
    assert not tab.reply.get("opening")


def test_a_tabs_range_stays_with_its_hyperparameter():
    tab = Tab("regularization").set(first_range="0.1, 1, 10")
    assert tab.control("first_range")["label"] == "Values of λ"
    tab.set(sweep="degree,lam")
    assert (tab.settings.first_range, tab.settings.second_range) == ("", "0.1, 1, 10")
    assert tab.set(sweep="").settings.first_range == "0.1, 1, 10"
    assert tab.set(over="degree").settings.first_range == ""
    assert tab.control("first_range")["example"] == "1..15"
    tab = Tab("svm?view=c").set(first_range="10, 100").choose("view", "sigma")
    assert tab.settings.first_range == ""


def test_compares_grid_takes_typed_ranges_and_extends_them():
    link = "compare?view=sweep&first_range=1,10,100&second_range=0.02,0.05"
    scene = mlviz.run(link)
    assert scene.result["values"] == {"c": [1, 10, 100], "sigma": [0.02, 0.05]}
    wider = mlviz.run(link, **scene.notice.fixes[0].changes)
    assert wider.result["best_score"] > scene.result["best_score"]
    tab = Tab(link)
    assert tab.control("sigma") is None
    assert tab.set(model="polynomial").settings.first_range == "1,10,100"
    assert tab.settings.second_range == ""


@pytest.mark.parametrize(
    "query", ["view=regression", "view=classification", "view=classification&metric=accuracy"]
)
def test_the_band_on_a_validation_set_is_the_standard_error_over_its_examples(query):
    link = f"regularization?{query}&degree=3&lam=1&first_range=1,2"
    scene = mlviz.run(link)
    validation = data_of(link).heldout
    if not scene.classes:
        each = (scene.model.predict(validation.X) - validation.y) ** 2
    elif "accuracy" in query:
        each = scene.frames.predict(validation.X)[0] == validation.y
    else:
        each = -np.log(scene.model.predict_proba(validation.X)[range(validation.m), validation.y])
    (band,) = (m for m in scene.panels[1].marks if getattr(m, "fill", "") == "tint")
    assert band.y[0] == pytest.approx(each.mean() - each.std(ddof=1) / np.sqrt(validation.m))


def test_where_no_k_is_the_best_the_result_names_none_and_the_chosen_k_is_shown():
    scene = mlviz.run("k-means?k=4&sweep=k&folds=2")
    assert scene.result["best"] is None
    assert "best_score" not in scene.result
    assert "within_one_standard_error" not in scene.history
    assert scene.timeline.values[scene.timeline.rest] == 4


@pytest.mark.parametrize(
    ("link", "largest"),
    [
        ("pca?view=scree&dataset=cancer", 30),
        ("k-means?size=12&holdout=0", 6),
        ("nearest-neighbors?size=20&holdout=0", 10),
    ],
)
def test_a_suitable_range_of_k_ends_where_the_data_does(link, largest):
    assert max(mlviz.run(f"{link}&sweep=k&folds=2").result["values"]["k"]) == largest
