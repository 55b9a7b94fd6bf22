import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

import mlviz
from mlviz.data.dataset import Dataset
from mlviz.data.split import folds
from mlviz.learn.numerics import svm
from mlviz.live import links
from mlviz.models import budgets
from mlviz.models.svm import SVM
from mlviz.models.training import MOST_WORK
from mlviz.progress import watched_by
from mlviz.scenes.compare import TOPIC
from mlviz.scenes.compare.grid_search import grid_of, suit_size
from tests.support import at, check_scene, data_of, mark, preset

PAGE = "compare"
SWEEP = f"{PAGE}?view=sweep&grid=3"
LINES = ("perceptron", "logistic", "linear")


def test_scores_are_scikit_learns_on_the_same_rows():
    link = f"{PAGE}?scale=false&c=2&sigma=0.7&lam=0.5"
    data, scores = data_of(link), mlviz.run(link).result["validation_accuracy"]
    rivals = {
        "logistic": LogisticRegression(C=2, tol=1e-8),
        "linear": SVC(C=2, kernel="linear", tol=1e-6),
        "gaussian": SVC(C=2, gamma=0.5 / 0.7**2, tol=1e-6),
    }
    for model, rival in rivals.items():
        rival.fit(data.train.X, data.train.y)
        assert scores[model] == pytest.approx(rival.score(data.heldout.X, data.heldout.y))


@pytest.mark.parametrize(
    "query",
    [
        "dataset=spiral&seed=3&size=90&degree=3&depth=2&edits=add:0,1,0;remove:4",
        "dataset=iris&features=all&positive=versicolor&scale=false&holdout=0.4",
        "dataset=clusters&noise=1&size=60",
    ],
)
def test_each_model_is_the_run_on_its_own_page(query):
    result, data = mlviz.run(f"{PAGE}?{query}").result, data_of(f"{PAGE}?{query}")
    for model, link in result["links"].items():
        there = data_of(link)
        assert np.array_equal(there.train.X, data.train.X) and np.array_equal(there.y, data.y)
        assert mlviz.run(link).result["accuracy"] == pytest.approx(
            result["training_accuracy"][model]
        )


def test_only_the_fit_times_differ_between_runs():
    first, second = (dict(mlviz.run(f"{PAGE}?size=40").result) for _ in range(2))
    assert min(first.pop("fit_seconds").values()) > 0 < min(second.pop("fit_seconds").values())
    assert first == second


def test_the_solid_points_are_the_rows_trained_on():
    scene, data = mlviz.run(f"{PAGE}?size=60"), data_of(f"{PAGE}?size=60")
    points = mark(scene.panels[0], data.classes)
    for frame, m in enumerate(scene.timeline.values):
        solid = (at(points.opacity, frame) == 1) & ~data.held
        assert solid.sum() == m and abs(2 * data.y[solid].sum() - m) <= 1


def test_a_sigma_too_small_for_the_data_is_mended():
    assert mlviz.run(f"{PAGE}?dataset=cancer").result["validation_accuracy"]["gaussian"] > 0.93
    scene = mlviz.run(f"{PAGE}?dataset=cancer&sigma=0.5")
    assert scene.result["training_accuracy"]["gaussian"] == 1 and "by heart" in scene.notice.text
    fixed = mlviz.run(f"{PAGE}?dataset=cancer&sigma={scene.notice.fixes[0].changes['sigma']}")
    assert fixed.result["validation_accuracy"]["gaussian"] > 0.93 and fixed.notice is None


def test_a_sweep_is_grid_search_on_the_same_folds():
    link = f"{SWEEP}&scale=false&folds=4&c=10"
    data, result = data_of(link), mlviz.run(link).result
    values, train = result["values"], data.train
    assert values == {"c": [0.1, 10, 1000], "sigma": [0.05, 0.5, 5]}
    grid = {"C": values["c"], "gamma": [0.5 / sigma**2 for sigma in values["sigma"]]}
    search = GridSearchCV(SVC(tol=1e-6), grid, cv=PredefinedSplit(folds(train, 4, 0)))
    expected = search.fit(train.X, train.y).cv_results_["mean_test_score"].reshape(3, 3).T
    # At the smallest σ most scores are the bias alone, whose sign the optimum hardly fixes.
    assert result["scores"][1:] == pytest.approx(expected[1:])
    assert result["validation_accuracy"] == pytest.approx(search.best_score_)
    winner = SVC(C=result["best"]["c"], gamma=0.5 / result["best"]["sigma"] ** 2)
    test = winner.fit(train.X, train.y).score(data.heldout.X, data.heldout.y)
    assert result["test_accuracy"] == pytest.approx(test)


def test_the_test_rows_have_no_say_in_the_choice():
    data = data_of(SWEEP)
    moved = np.where(data.held[:, None], -50 * data.X, data.X)
    plain, spoilt = (mlviz.run(SWEEP, data=(X, data.y)).result for X in (data.X, moved))
    assert np.array_equal(plain["scores"], spoilt["scores"]) and plain["best"] == spoilt["best"]
    assert spoilt["test_accuracy"] < plain["test_accuracy"]


@pytest.mark.parametrize(
    ("query", "page", "expected"),
    [
        ("model=gaussian", "svm", {"kernel": "gaussian", "c": 100, "sigma": 0.5}),
        ("model=polynomial", "svm", {"kernel": "polynomial", "c": 100, "degree": 2}),
        ("model=logistic&lam=0", "logistic-regression", {"degree": 3, "lam": 0.001}),
        (
            "model=network&network_axes=depth,steps&steps=16&width=3",
            "neural-network",
            {"layers": (3, 3, 3), "steps": 4},
        ),
    ],
)
def test_a_clicked_cell_opens_that_run_on_the_same_data(query, page, expected):
    link = f"{SWEEP}&dataset=xor&size=50&seed=4&{query}"
    opened = mlviz.run(link).panels[0].action.apply(2.5, 1.5, -1)
    topic, there, _ = links.parse(opened)
    assert topic.name == page and {name: getattr(there, name) for name in expected} == expected
    assert np.array_equal(data_of(opened).train.X, data_of(link).train.X)


def test_a_sweep_stays_within_the_range_of_its_settings():
    assert mlviz.run(f"{SWEEP}&c=1e6&size=30").result["values"]["c"] == [1e4, 1e6]


def test_a_winner_on_the_edge_moves_the_grid():
    link = f"{SWEEP}&sigma=0.01"
    scene = mlviz.run(link)
    assert scene.notice.fixes[0].changes == {"sigma": 0.1}
    better = mlviz.run(f"{SWEEP}&sigma=0.1").result
    assert better["validation_accuracy"] > scene.result["validation_accuracy"]


def test_progress_rises_through_the_whole_sweep():
    seen = []
    with watched_by(seen.append):
        mlviz.run(f"{SWEEP}&model=network&steps=20")
    fits = seen[: int(np.argmax(seen)) + 1]
    assert len(fits) >= 27 and fits == sorted(fits) and 0.95 < fits[-1] <= 1


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("holdout=0", "holdout cannot be 0"),
        ("view=sweep&holdout=0", "holdout cannot be 0"),
        ("view=sweep&size=10&folds=5", "too few to split"),
        ("view=sweep&size=20000&grid=5", "Too large"),
        ("dataset=cancer&degree=3", "Too large"),
    ],
)
def test_refusals(query, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        mlviz.run(f"{PAGE}?{query}")


@settings(max_examples=50)
@given(
    st.sampled_from([2, 4, 7, 16]),
    st.sampled_from([1, 2, 3, 30]),
    st.sampled_from([1, 2, 50]),
    st.sampled_from([1, 1e-12, 1e12]),
    st.sampled_from(
        ["view=models"] * 3
        + [f"view=sweep&model={m}" for m in ("gaussian", "polynomial", "logistic", "network")]
    ),
    st.sampled_from(["", "scale=false", "c=1e6&lam=0", "scale=false&alpha=1e6&lam=1e9"]),
)
def test_degenerate_data_gives_a_scene_or_a_message(m, n, levels, units, view, query):
    X = units * np.random.default_rng(m).integers(0, levels, (m, n))
    link = f"{PAGE}?{view}&grid=2&folds=2&steps=5&{query}"
    try:
        scene = mlviz.run(link, data=(X.astype(float), np.arange(m) % 2))
    except mlviz.InputError as error:
        assert m < 7 or n == 30 or units == 1e12, error
    else:
        check_scene(scene)


def test_preset_moons():
    scores = preset(PAGE, "Curves beat lines").result["validation_accuracy"]
    assert min(scores["gaussian"], scores["network"]) > max(scores[m] for m in LINES) + 0.03


def test_preset_blobs():
    scores = preset(PAGE, "A line is enough").result["validation_accuracy"]
    assert np.ptp(list(scores.values())) <= 3.01 / 80


def test_preset_rings():
    scores = preset(PAGE, "Squared features").result["validation_accuracy"]
    assert scores["logistic"] > 0.9 and max(scores["perceptron"], scores["linear"]) < 0.75


def test_preset_c_and_sigma():
    result = preset(PAGE, "Choose C and σ").result
    best_by_sigma = result["scores"].max(axis=1)
    assert best_by_sigma.max() > max(best_by_sigma[0], best_by_sigma[-1])


def test_preset_degree_and_lambda():
    scores = preset(PAGE, "Choose the degree and λ").result["scores"]
    assert scores[:, 0].max() < 0.6 and scores[:, 1].max() > max(0.9, scores[:, 2:].max())


def test_preset_alpha_and_width():
    scores = preset(PAGE, "Choose α and the width").result["scores"]
    assert scores[0].max() < 0.75 and scores[2:].max(axis=1).min() > 0.9 > 0.7 > scores[2:, 0].max()


def test_an_svm_solve_that_stopped_early_is_said(monkeypatch):
    solve = svm.solve
    monkeypatch.setattr(
        svm, "solve", lambda *args, **options: solve(*args, **options | {"steps": 2})
    )
    for view in ("models", "sweep"):
        assert "stopped early, with a cost" in mlviz.run(f"compare?view={view}").notice.text


def test_given_validation_rows_choose_and_given_test_rows_test():
    X, y = (getattr(data_of(f"{SWEEP}&size=180"), name) for name in "Xy")
    train, validation, test = ((X[k::3], y[k::3]) for k in range(3))
    result = mlviz.run(f"{SWEEP}&scale=false", data=train, validation=validation, test=test).result
    fits = [
        [SVC(C=c, gamma=0.5 / sigma**2, tol=1e-7).fit(*train) for c in result["values"]["c"]]
        for sigma in result["values"]["sigma"]
    ]
    scores = np.array([[fit.score(*validation) for fit in row] for row in fits])
    assert result["scores"][1:, 1:] == pytest.approx(scores[1:, 1:])
    winner = SVC(C=result["best"]["c"], gamma=0.5 / result["best"]["sigma"] ** 2).fit(*train)
    assert result["test_error"] == pytest.approx(1 - winner.score(*test))
    assert result["validation_error"] == pytest.approx(1 - winner.score(*validation))
    assert "test_error" not in mlviz.run(SWEEP, data=train, validation=validation).result


def test_a_hard_sweep_is_held_to_its_budget(monkeypatch):
    spent, spend = [], svm.Effort.spend
    monkeypatch.setattr(budgets, "BUDGET", 1e8)
    monkeypatch.setattr(svm.Effort, "spend", lambda *both: spent.append(both[1]) or spend(*both))
    scene = mlviz.run(f"{PAGE}?view=sweep&model=polynomial&c=1e6")
    assert sum(spent) < 4e8 and "stopped early" in scene.notice.text


def test_a_sweep_shrinks_to_suit_a_large_table():
    rng = np.random.default_rng(0)
    data = Dataset.of(rng.normal(size=(3500, 11)), np.arange(3500) % 2, classes="ab")
    for model in ("gaussian", "polynomial", "logistic", "network"):
        s = TOPIC.read(f"view=sweep&model={model}")
        s = TOPIC.change(s, suit_size(s, data))
        fold = data.take(slice(data.m - data.m // s.folds))
        assert (
            s.folds * sum(budgets.usual_work(model, fold) for model in grid_of(s).models)
            < MOST_WORK
        )
    assert suit_size(TOPIC.read("view=sweep"), data_of(SWEEP)) == {}


def test_a_bar_chooses_the_model_drawn():
    scene = mlviz.run(f"{PAGE}?size=60")
    assert scene.panels[1].action.apply(50, -1.2, -1) == {"shown": "logistic"}
    assert mlviz.run(f"{PAGE}?size=60&shown=logistic").panels[0].title == "Logistic regression"


def test_preset_better_features():
    scene = preset(PAGE, "Better features")
    history, rest = scene.history, scene.timeline.rest
    assert "better features beat" in scene.captions[rest]
    assert history["algorithm"][-1] > history["features"][-1] - 0.02


def test_preset_more_rows():
    scene = preset(PAGE, "More data")
    assert "even the plain line beats" in scene.captions[scene.timeline.rest]


@pytest.mark.parametrize("view", ["models&shown=logistic", "helps&degree=1"])
def test_the_model_that_meets_the_test_rows_is_named(view):
    X, y = (getattr(data_of(f"{SWEEP}&size=180"), name) for name in "Xy")
    train, validation, test = ((X[k::3], y[k::3]) for k in range(3))
    link = f"{PAGE}?view={view}&scale=false&lam=1"
    scene = mlviz.run(link, data=train, validation=validation, test=test)
    theirs = LogisticRegression(tol=1e-8).fit(*train)
    assert scene.result["test_error"] == pytest.approx(1 - theirs.score(*test))
    assert scene.result["validation_error"] == pytest.approx(1 - theirs.score(*validation))
    assert ["test examples" in caption for caption in scene.captions] == [False] * 6 + [True]


def test_a_hard_fit_gets_the_work_that_easy_ones_left():
    data = data_of(f"{PAGE}?size=400&noise=0.6")
    hard = SVM("gaussian", c=1e6, sigma=0.5, budget=0).fit(data)
    assert hard.stop == "max-steps" and budgets.second_tries([hard], spent=0)[0].stop == "converged"


def test_a_slider_refits_one_model_and_a_visitors_rows_are_never_remembered():
    first = mlviz.run(f"{PAGE}?seed=77&shown=network")
    assert mlviz.run(f"{PAGE}?seed=77&shown=network&sigma=0.6").frames.fit is first.frames.fit
    assert mlviz.run(f"{PAGE}?seed=77&shown=network&width=5").frames.fit is not first.frames.fit
    data = data_of(PAGE)
    one, other = (mlviz.run(PAGE, data=(data.X, data.y)).frames.fit for _ in range(2))
    assert one is not other


def test_a_sweep_that_only_guesses_says_so():
    rng = np.random.default_rng(1)
    scene = mlviz.run(SWEEP, data=(rng.normal(size=(100, 2)), np.arange(100) % 10 == 0))
    assert "commonest class" in scene.notice.text
