"""`mlviz.animate` on scikit-learn's estimators and on students' own loops."""

import inspect
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import DBSCAN, KMeans
from sklearn.compose import ColumnTransformer
from sklearn.datasets import load_iris, make_moons
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier
from sklearn.metrics import adjusted_rand_score, get_scorer, roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import all_estimators

import mlviz
from mlviz.drawing import Each, Points, chart, data_panel
from tests.support import at, check_scene, mark

X, y = make_moons(120, noise=0.25, random_state=1)
LINE = np.linspace(0, 3, 40)[:, None], 1 + 2 * np.linspace(0, 3, 40) ** 2


def descent(steps=40, output=lambda z: z):
    """As students write it: one array, changed in place, which every function closes over."""
    w = np.zeros(3)
    for _ in range(steps):
        yield lambda rows: output(w[0] + rows @ w[1:])  # noqa: B023
        h = 1 / (1 + np.exp(-(w[0] + X @ w[1:])))
        w -= 0.5 * np.r_[np.mean(h - y), (h - y) @ X / len(y)]


@pytest.mark.parametrize("kind", ["classifier", "regressor"])
def test_every_estimator_is_animated_or_refused_with_a_reason(kind):
    data = (np.abs(X[:60]), y[:60]) if kind == "classifier" else LINE
    cheap = {"n_estimators": 4, "max_iter": 6, "cv": 2}
    refused = []
    for name, make in all_estimators(kind):
        inner = LogisticRegression() if kind == "classifier" else LinearRegression()
        wrapped = {"estimator": inner, "estimators": [("inner", inner)]}
        needs = inspect.signature(make).parameters
        names = [n for n in wrapped if n in needs and needs[n].default is inspect.Parameter.empty]
        estimator = make(**{n: wrapped[n] for n in names})
        estimator.set_params(**{k: v for k, v in cheap.items() if k in estimator.get_params()})
        with warnings.catch_warnings(action="ignore"):
            try:
                scene = mlviz.animate(estimator, data)
            except mlviz.InputError as error:
                assert name in str(error)
                refused.append(name)
                continue
            check_scene(scene)
            if name != "DummyClassifier":
                drawn = scene.frames.predict(data[0])[-1]
                assert drawn == pytest.approx(np.ravel(scene.model.predict(data[0]))), name
    # These need several targets, counts, a neighbour within reach or an estimator inside them.
    unsuited = "MultiTask", "CCA", "PLS", "Categorical", "RadiusNeighbors", "SelfTraining"
    unsuited += ("MultiOutput", "ClassifierChain", "RegressorChain")
    unsuited += ("OrthogonalMatchingPursuitCV",)  # it needs two features
    assert [name for name in refused if not name.startswith(unsuited)] == []


def test_boosting_has_a_frame_a_stage_and_the_estimator_is_not_altered():
    estimator = GradientBoostingClassifier(n_estimators=30, random_state=0)
    scene = mlviz.animate(estimator, (X[:80], y[:80]), validation=(X[80:], y[80:]))
    assert not hasattr(estimator, "estimators_")
    theirs = clone(estimator).fit(X[:80], y[:80])
    for column, part in (("accuracy", slice(80)), ("heldout_accuracy", slice(80, None))):
        stages = [np.mean(stage == y[part]) for stage in theirs.staged_predict(X[part])]
        assert scene.history[column] == pytest.approx(stages)
    boundary = mark(scene.panels[0], "decision boundary")
    on_it = np.column_stack([at(boundary.x, -1), at(boundary.y, -1)])
    assert np.isfinite(on_it).all(axis=1).sum() > 20
    assert [panel.title for panel in scene.panels][1:] == ["Accuracy", "Confusion matrix"]


def test_the_drawn_boundary_is_the_estimators_whichever_class_is_positive():
    words = np.array(["no", "yes"])[y]
    for positive in ("yes", "no"):
        scene = mlviz.animate(SVC(), (X, words), positive=positive)
        boundary = mark(scene.panels[0], "decision boundary")
        on_it = np.column_stack([at(boundary.x, 0), at(boundary.y, 0)])
        on_it = on_it[np.isfinite(on_it).all(axis=1)]
        assert np.abs(SVC().fit(X, words).decision_function(on_it)).max() < 0.02
        assert scene.result["accuracy"] == SVC().fit(X, words).score(X, words)


def test_a_classifier_with_its_own_threshold_is_drawn_as_it_predicts():
    estimator = FixedThresholdClassifier(LogisticRegression(), threshold=0.85)
    assert mlviz.animate(estimator, (X, y)).result["accuracy"] == estimator.fit(X, y).score(X, y)


def test_partial_fit_in_a_pipeline_gives_a_frame_an_epoch():
    learner = SGDClassifier(max_iter=12, random_state=0)
    scene = mlviz.animate(make_pipeline(StandardScaler(), learner), (X, y))
    Z, theirs = StandardScaler().fit_transform(X), clone(learner)
    epochs = [theirs.partial_fit(Z, y, classes=[0, 1]).score(Z, y) for _ in range(12)]
    assert scene.history["accuracy"] == pytest.approx(epochs)
    assert scene.timeline.labels[-1] == "epoch 12 of 12"


def test_a_timeline_over_a_parameter():
    scene = mlviz.animate(
        DecisionTreeClassifier(random_state=0), (X, y), over={"max_depth": range(1, 9)}
    )
    trees = [DecisionTreeClassifier(max_depth=d, random_state=0).fit(X, y) for d in range(1, 9)]
    assert scene.history["accuracy"] == pytest.approx([tree.score(X, y) for tree in trees])


def test_a_pipeline_gets_the_dataframe_that_it_expects():
    table = pd.DataFrame({"size": X[:, 0], "colour": np.where(X[:, 1] > 0.3, "red", "blue")})
    front = ColumnTransformer(
        [("n", StandardScaler(), ["size"]), ("w", OneHotEncoder(), ["colour"])]
    )
    pipeline = make_pipeline(front, LogisticRegression())
    expected = clone(pipeline).fit(table, y).score(table, y)
    for data in ((table, y), table.assign(label=y)):
        scene = mlviz.animate(pipeline, data)
        assert scene.result["accuracy"] == scene.model.score(table, y) == expected


@pytest.mark.parametrize("is_searched", [False, True])
def test_an_imputer_gets_the_gaps(is_searched):
    table = pd.DataFrame({"size": X[:, 0], "colour": np.where(X[:, 1] > 0.3, "red", "blue")})
    table.loc[::5, "size"] = np.nan
    table.loc[::7, "colour"] = np.nan
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())
    front = ColumnTransformer([("n", SimpleImputer(), ["size"]), ("w", words, ["colour"])])
    model = make_pipeline(front, LogisticRegression())
    if is_searched:
        model = GridSearchCV(model, {"logisticregression__C": [0.1, 1]}, cv=2)
    scene = mlviz.animate(model, table.assign(label=y))
    theirs = clone(model).fit(table, y)
    assert scene.model.decision_function(table) == pytest.approx(theirs.decision_function(table))
    assert scene.result["accuracy"] == theirs.score(table, y)


def test_a_frozen_estimator_is_shown_as_it_is_and_a_fitted_one_is_said_to_be_refitted():
    fitted = make_pipeline(StandardScaler(), SGDClassifier(random_state=0)).fit(X[:9], y[:9])
    scores = fitted.decision_function(X)
    scene = mlviz.animate(FrozenEstimator(fitted), (X, y))
    assert scene.frames.scores(X)[-1] == pytest.approx(scores) and scene.notice is None
    assert "fitted afresh" in mlviz.animate(fitted, (X, y)).notice.text
    assert (fitted.decision_function(X) == scores).all()


def test_the_history_has_every_step_though_the_frames_skip_some():
    train, validation = (X[:80], y[:80]), (X[80:], y[80:])
    boosting = GradientBoostingClassifier(n_estimators=130, max_depth=1, random_state=0)
    learner = SGDClassifier(max_iter=130, random_state=0)
    theirs = clone(learner)
    stages = clone(boosting).fit(*train).staged_predict(X[80:])
    epochs = (theirs.partial_fit(*train, classes=[0, 1]).predict(X[80:]) for _ in range(130))
    steps = (f(X[80:]) >= 0 for f in descent(130))
    for model, predictions in ((boosting, stages), (learner, epochs), (descent(130), steps)):
        scene = mlviz.animate(model, train, validation)
        expected = [np.mean(each == y[80:]) for each in predictions]
        assert scene.history["heldout_accuracy"] == pytest.approx(expected)
        assert len(scene.captions) < len(scene.history["accuracy"]) == 130


@pytest.mark.parametrize("labels", [[-1, 1], [1, 2], ["cat", "dog"]])
def test_a_loop_may_give_labels_or_0_and_1_or_scores(labels):
    expected = mlviz.animate(descent(), (X, y)).history["accuracy"]
    for output in (lambda z: np.take(labels, 1 * (z >= 0)), lambda z: 1 * (z >= 0), lambda z: z):
        scene = mlviz.animate(descent(40, output), (X, np.take(labels, y)))
        assert scene.history["accuracy"] == pytest.approx(expected)


def test_examples_cannot_be_held_out_from_a_loop_that_has_them():
    with pytest.raises(mlviz.InputError, match="validation="):
        mlviz.animate(descent(), (X, y), holdout=0.3)


def test_with_many_features_the_ringed_examples_are_the_mistakes():
    iris = load_iris()
    scene = mlviz.animate(
        DecisionTreeClassifier(max_depth=2, random_state=0), (iris.data, iris.target)
    )
    ringed = at(mark(scene.panels[0], "misclassified").size, 0) > 0
    assert ringed.any() and (ringed == (scene.model.predict(iris.data) != iris.target)).all()


def test_a_regressor_has_its_squared_error_at_each_stage():
    estimator = GradientBoostingRegressor(n_estimators=10)
    stages = clone(estimator).fit(*LINE).staged_predict(LINE[0])
    errors = [np.mean((stage - LINE[1]) ** 2) for stage in stages]
    assert mlviz.animate(estimator, LINE).history["mse"] == pytest.approx(errors)


@pytest.mark.parametrize("estimator", [KMeans(3, random_state=0), DBSCAN(eps=0.2)])
def test_clusters(estimator):
    scene = mlviz.animate(estimator, X)
    check_scene(scene)
    assert adjusted_rand_score(scene.result["labels"], clone(estimator).fit_predict(X)) == 1
    assert scene.captions[0] == f"Clusters found: {scene.model.labels_.max() + 1}."


@pytest.mark.parametrize("output", [lambda z: z, lambda z: z >= 0, lambda z: 1.0 * (z >= 0)])
@pytest.mark.parametrize("steps", [40, 700])
def test_each_step_of_a_loop_is_evaluated_when_it_is_yielded(output, steps):
    scene = mlviz.animate(descent(steps, output), (X, y))
    check_scene(scene)
    expected = np.array([np.mean((f(X) >= 0) == y) for f in descent(steps)])
    assert scene.history["accuracy"] == pytest.approx(expected) and np.ptp(expected) > 0.2
    assert scene.frames.training("accuracy") == pytest.approx(expected[scene.frames.places])


def test_a_history_of_theta_is_copied_as_it_comes():
    def thetas():
        theta = np.zeros(2)
        for _ in range(5):
            theta += 1
            yield theta

    scene = mlviz.animate(thetas(), LINE, predict=lambda t, rows: t[0] + t[1] * rows, new="1")
    assert scene.history["mse"] == pytest.approx(
        [np.mean((k + k * LINE[0][:, 0] - LINE[1]) ** 2) for k in range(1, 6)]
    )
    assert "predicts 2." in scene.workings[0] and scene.model.predict([[7]]) == [40]


def test_an_endless_loop_is_cut():
    def endless():
        while True:
            yield lambda rows: rows[:, 0]

    scene = mlviz.animate(endless(), LINE)
    assert "10,000" in scene.notice.text and len(scene.history["mse"]) == 10_001


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda rows: rows[:, 5], r"line \d+ of test_animate.py: “.*rows\[:, 5\].*IndexError"),
        (lambda rows: rows[:3, 0], r"line \d+ of test_animate.py.*shape \(3,\)"),
        (lambda rows: rows[:, 0] * np.nan, r"line \d+ of test_animate.py.*NaN"),
        (lambda rows: 1 / (1 + np.exp(-rows[:, 0])), "probabilities"),
        (np.zeros(3), "predict="),
    ],
)
def test_a_fault_in_a_loop_is_explained(function, words):
    with pytest.raises(mlviz.InputError, match=words):
        mlviz.animate([function], (X, y))


def test_a_picture_of_ones_own_has_axes_that_fit(tmp_path):
    def panels(frames):
        scores = frames.scores(X)
        return [data_panel(frames), chart("Scores", [Points(Each(scores), y)], "score", "label")]

    scene = mlviz.animate(descent(), (X, y), panels=panels)
    low, high = scene.panels[1].x.range
    assert low < scene.frames.scores(X).min() and scene.frames.scores(X).max() < high < 10
    scene.save(tmp_path / "mine.html")
    assert scene.figure().data and "iframe" in scene._repr_html_()


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_scikit_learns_scorers_take_a_pages_model(positive):
    words = np.array(["no", "yes"])[y]
    model = mlviz.run(
        "logistic-regression", (X, words), optimizer="newton", positive=positive
    ).model
    theirs = LogisticRegression(C=1e12, tol=1e-10).fit(X, words)
    assert list(model.classes_) == ["no", "yes"] and model.score(X, words) == theirs.score(X, words)
    for name in ("accuracy", "roc_auc", "neg_log_loss"):
        scorer = get_scorer(name)
        assert scorer(model, X, words) == pytest.approx(scorer(theirs, X, words), rel=1e-5)
    assert roc_auc_score(words, model.decision_function(X)) > 0.9
