"""The sweep gives scikit-learn's scores on the same folds."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_friedman1, make_moons
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, validation_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlviz
from tests.support import check_scene
from tools.driver import ROOT

MOONS = make_moons(90, noise=0.35, random_state=0)
NUMBERS = make_friedman1(60, n_features=5, noise=1, random_state=0)
IRIS = load_iris(return_X_y=True)
CV = StratifiedKFold(3, shuffle=True, random_state=1)
SCORERS = {"log_loss": "neg_log_loss", "mse": "neg_mean_squared_error"}
MACRO = {"f1": "f1_macro", "precision": "precision_macro", "recall": "recall_macro"}
FOR_CLASSES = ["accuracy", "f1", "precision", "recall", "roc_auc", "log_loss"]


class SampleScaler(StandardScaler):
    """Standardises by the sample deviation, as mlviz does."""

    def fit(self, X, y=None):
        super().fit(X, y)
        self.scale_ = X.std(axis=0, ddof=1)
        return self


def assert_is_validation_curve(result, estimator, data, name, values, cv, scorer):
    curves = validation_curve(
        estimator, *data, param_name=name, param_range=values, cv=cv, scoring=scorer
    )
    sign = -1 if scorer.startswith("neg_") else 1
    assert result["training"] == pytest.approx(sign * curves[0], abs=1e-5)
    assert result["validation"] == pytest.approx(sign * curves[1], abs=1e-5)
    assert result["best_score"] == pytest.approx(sign * curves[1].mean(axis=1).max(), abs=1e-5)


@pytest.mark.filterwarnings("ignore:Precision is ill-defined")
@pytest.mark.parametrize("metric", FOR_CLASSES)
def test_logistic_regression_in_each_metric_with_scaling_inside_the_folds(metric):
    data = (MOONS[0] * [1, 50], MOONS[1])
    values = [10, 0.001, 0.3]
    link = "logistic-regression?scale=true&optimizer=newton"
    result = mlviz.sweep(link, data, {"C": values}, CV, metric).result
    theirs = make_pipeline(SampleScaler(), LogisticRegression(tol=1e-10))
    scorer = SCORERS.get(metric, metric)
    assert_is_validation_curve(result, theirs, data, "logisticregression__C", values, CV, scorer)


@pytest.mark.parametrize("metric", ["mse", "r2"])
def test_ridge_on_index_pairs(metric):
    pairs = list(KFold(4).split(NUMBERS[0]))
    values = [0, 0.1, 1, 10]
    link = "regularization?degree=1&scale=false"
    result = mlviz.sweep(link, NUMBERS, {"lam": values}, pairs, metric).result
    scorer = SCORERS.get(metric, metric)
    assert_is_validation_curve(result, Ridge(), NUMBERS, "alpha", values, pairs, scorer)


@pytest.mark.parametrize("model", ["svm?kernel=rbf&scale=false", SVC(tol=1e-7)], ids=type)
def test_a_grid_is_grid_search(model):
    grid = {"C": [0.5, 5, 50], "gamma": [0.1, 1]}
    scene = mlviz.sweep(model, MOONS, grid, CV)
    search = GridSearchCV(SVC(tol=1e-7), grid, cv=CV).fit(*MOONS)
    theirs = np.array([search.cv_results_[f"split{k}_test_score"] for k in range(3)]).T
    assert scene.result["validation"] == pytest.approx(theirs.reshape(3, 2, 3))
    assert scene.result["best"] == search.best_params_
    assert np.array_equal(scene.model.predict(MOONS[0]), search.predict(MOONS[0]))
    table = scene.table()
    assert table[["C", "gamma"]].to_dict("records") == search.cv_results_["params"]
    assert table["validation"].to_numpy() == pytest.approx(search.cv_results_["mean_test_score"])
    error = pd.DataFrame(theirs).sem(axis=1)[search.best_index_]
    close = table["validation"] >= search.best_score_ - error
    assert table["within_one_standard_error"].equals(close)
    check_scene(scene)


@pytest.mark.parametrize("metric", FOR_CLASSES)
@pytest.mark.parametrize(
    ("estimator", "data", "name", "values"),
    [
        (KNeighborsClassifier(), IRIS, "metric", ["euclidean", "cosine"]),
        (DecisionTreeClassifier(random_state=0), MOONS, "max_depth", [1, 3, None]),
        (GaussianNB(), (MOONS[0] + 2 * MOONS[1][:, None], MOONS[1]), "var_smoothing", [1e-9, 1]),
    ],
)
def test_an_estimator_in_each_metric(estimator, data, name, values, metric):
    scene = mlviz.sweep(estimator, data, {name: values}, CV, metric)
    scorer = SCORERS.get(metric, metric)
    if data is IRIS:
        scorer = {**MACRO, "roc_auc": "roc_auc_ovr"}.get(metric, scorer)
    assert_is_validation_curve(scene.result, estimator, data, name, values, CV, scorer)
    assert not hasattr(estimator, "classes_")
    check_scene(scene)


def test_a_validation_set_replaces_the_folds_and_the_test_set_has_no_say():
    train, validation, test = ((MOONS[0][k::3], MOONS[1][k::3]) for k in range(3))
    values = [0.01, 1, 100]
    link = "svm?kernel=rbf&gamma=2&scale=false"
    result, spoilt = (
        mlviz.sweep(link, train, {"C": values}, validation=validation, test=(test[0], y)).result
        for y in (test[1], 1 - test[1])
    )
    fits = {C: SVC(C=C, gamma=2, tol=1e-7).fit(*train) for C in values}
    assert result["validation"][1:, 0] == pytest.approx(
        [fits[C].score(*validation) for C in (1, 100)]
    )
    assert result["test_score"] == pytest.approx(fits[result["best"]["C"]].score(*test))
    assert spoilt["best"] == result["best"]
    assert spoilt["test_score"] == pytest.approx(1 - result["test_score"])


def test_scikit_learns_names_in_links_and_keywords():
    ours = mlviz.run("svm?kernel=gaussian&c=3&sigma=0.5").link
    assert mlviz.run("svm?kernel=rbf&C=3&gamma=2").link == ours
    assert mlviz.run("svm?c=9&sigma=4", kernel="rbf", C=3, gamma=2).link == ours
    assert (
        mlviz.run("logistic-regression?C=4").link == mlviz.run("logistic-regression?lam=0.25").link
    )


@pytest.mark.parametrize(
    ("model", "values", "options", "cause"),
    [
        ("svm", {}, {}, "one or two names"),
        ("svm", {"c": 3}, {}, "one or two names"),
        ("svm", {"c": []}, {}, "one or two names"),
        ("svm", {"noise": [1]}, {}, "one or two of kernel, c"),
        ("svm", {"c": [-1, 1]}, {}, "c cannot be “-1”"),
        ("svm?kernel=rbf", {"gamma": ["scale"]}, {}, "a number above 0"),
        ("svm?kernel=poly&gamma=2", {"c": [1]}, {}, "only with kernel=rbf"),
        ("svm?kernel=linear", {"sigma": [1, 2]}, {}, "σ has no effect"),
        ("svm", {"c": [1]}, {"metric": "mse"}, "does not apply"),
        ("svm", {"c": [1]}, {"metric": "log_loss"}, "needs probabilities"),
        (SVC(), {"C": [1]}, {"metric": "log_loss"}, "needs probabilities"),
        (SVC(), {"c": [1]}, {}, "no parameter"),
        (SVC(), {"C": range(1, 500)}, {}, "at most 400"),
        (SVC(), {"C": [1]}, {"folds": 1}, "folds must be"),
        (SVC(), {"C": [1]}, {"folds": [([0, 1], [999])]}, "folds must be"),
        (SVC(), {"C": [1]}, {"folds": [(range(50), range(40, 60))]}, "the same example"),
        (SVC(), {"C": [1]}, {"folds": [(range(9), range(9, 20))], "holdout": 0.2}, "set aside"),
    ],
)
def test_refusals(model, values, options, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        mlviz.sweep(model, MOONS, values, **options)


def test_the_manuals_code_and_links_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "sweeps.md").read_text(encoding="utf-8")
    exec(re.search("```python\n(.*?)```", manual, re.S)[1], {})
    assert "<html" in (tmp_path / "depth.html").read_text(encoding="utf-8")
    for link in re.findall(r"^    ([a-z-]+\?\S+)$", manual, re.M):
        assert mlviz.run(link).result["best"]


def test_python_may_do_more_work_than_the_app():
    link = "svm?dataset=moons&kernel=rbf&size=2000&sigma=10"
    values = np.geomspace(0.01, 1, 12)
    with pytest.raises(mlviz.InputError, match="Too large"):
        mlviz.run(link, sweep="c", first_range=values)
    assert mlviz.sweep(link, None, {"c": values}).result["validation"].shape == (12, 5)


def test_a_metric_that_is_undefined_on_a_fold_is_said():
    scene = mlviz.sweep("multiclass", IRIS, {"lam": [1, 2]}, KFold(3), "roc_auc")
    assert "No value has a score" in scene.notice.text


@pytest.mark.parametrize("values", [[0.01, 1, 100], [1000, 0.1, 3]])
def test_a_gaussian_svm_on_many_examples_has_the_scores_of_grid_search(values):
    data = make_moons((450, 250), noise=0.35, random_state=2)
    grid = {"C": values, "gamma": [0.1, 2, 30]}
    result = mlviz.sweep("svm?kernel=rbf&scale=false", data, grid, CV).result
    search = GridSearchCV(SVC(tol=1e-7), grid, cv=CV, return_train_score=True).fit(*data)
    for ours, theirs in [("training", "mean_train_score"), ("validation", "mean_test_score")]:
        assert result[ours].mean(axis=2).ravel() == pytest.approx(search.cv_results_[theirs])
