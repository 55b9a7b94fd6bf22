import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import mlviz
from mlviz.learn.features import with_bias
from mlviz.learn.separation import Overlap, separate
from tests.support import data_of, preset

PAGE = "multiclass"
ORACLES = {
    "logistic": LogisticRegression(C=1 / 2, solver="newton-cholesky", tol=1e-12),
    "svm": SVC(kernel="linear", C=0.5, tol=1e-8),
}
STRATEGIES = {"ova": OneVsRestClassifier, "ovo": OneVsOneClassifier}


def last_regions(scene):
    """The places of the final picture's cells, and the class that each is painted."""
    field = scene.panels[0].marks[1]
    axes = (np.linspace(*ends, len(field.grid)) for ends in (field.x, field.y))
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2), field.grid.ravel()


@pytest.mark.parametrize("model", ORACLES)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_weights_accuracy_and_painted_regions_are_scikit_learns(model, strategy):
    link = f"{PAGE}?classes=5&noise=0.8&lam=2&c=0.5&holdout=0.3&model={model}&strategy={strategy}"
    scene, data = mlviz.run(link), data_of(link)
    fit = STRATEGIES[strategy](ORACLES[model]).fit(data.train.X, data.train.y)
    sign = 1 if strategy == "ova" else -1  # scikit-learn calls the second of a pair positive
    expected = sign * np.array([[*each.intercept_, *each.coef_[0]] for each in fit.estimators_])
    assert scene.result["stop"] == "converged"
    assert scene.result["theta"] == pytest.approx(expected, abs=1e-3)
    assert scene.result["accuracy"] == fit.score(data.train.X, data.train.y)
    assert scene.result["heldout_accuracy"] == fit.score(data.heldout.X, data.heldout.y)
    places, painted = last_regions(scene)
    assert np.mean(fit.predict(places) == painted) > 0.999


def test_raw_units_are_solved_to_the_end():
    data = data_of(f"{PAGE}?dataset=penguins")
    fit = OneVsRestClassifier(ORACLES["logistic"]).fit(data.X, data.y)
    theta = mlviz.run(f"{PAGE}?dataset=penguins&lam=2").result["theta"]
    assert with_bias(data.X) @ theta.T == pytest.approx(fit.decision_function(data.X), abs=0.01)


def test_scaled_weights_come_back_in_the_datas_units():
    data = data_of(f"{PAGE}?dataset=penguins")
    scaled = StandardScaler().fit_transform(data.X) * np.sqrt(1 - 1 / data.m)
    fit = OneVsRestClassifier(ORACLES["logistic"]).fit(scaled, data.y)
    theta = mlviz.run(f"{PAGE}?dataset=penguins&lam=2&scale=true").result["theta"]
    assert with_bias(data.X) @ theta.T == pytest.approx(fit.decision_function(scaled), abs=0.01)


def test_a_class_whose_points_were_all_removed_gets_no_classifier_and_no_region():
    scene = mlviz.run(f"{PAGE}?edits=clear;add:-2,0,0;add:2,0,2;add:0,2,3")
    assert scene.result["classifiers"] == ["A vs rest", "C vs rest", "D vs rest"]
    assert set(last_regions(scene)[1]) == {0, 2, 3}


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("lam=0&noise=0", "no finite optimum"),
        ("steps=1", "stopped short"),
        ("model=perceptron&noise=1", "did not halt"),
    ],
)
def test_an_unfinished_classifier_is_said(query, said):
    assert said in mlviz.run(f"{PAGE}?{query}").notice.text


@pytest.mark.parametrize(
    ("query", "cause"),
    [("dataset=digits", "10 classes"), ("model=svm&size=30000", "SVM"), ("probe=1", "probe")],
)
def test_refusals_name_the_cause(query, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        mlviz.run(f"{PAGE}?{query}")


def test_preset_one_vs_all():
    result = preset(PAGE, "One-vs-all").result
    assert result["counts"].tolist() == [[30, 90]] * 4 and result["probe_outputs"].max() < 0.5
    assert result["probe_class"] == "ABCD"[result["probe_outputs"].argmax()]


def test_preset_one_vs_one():
    result = preset(PAGE, "One-vs-one").result
    assert result["counts"].tolist() == [[30, 30]] * 6 and result["probe_votes"].sum() == 6


def test_preset_a_tie():
    scene = preset(PAGE, "A tie")
    assert scene.result["probe_tied"] and scene.result["probe_votes"].tolist() == [1, 1, 1]
    assert scene.result["probe_class"] == "ABC"[scene.result["probe_outputs"].argmax()]
    hatch = scene.panels[0].marks[2]
    for ends in (hatch.x, hatch.y):
        assert -2 < np.nanmin(ends) < 0 < np.nanmax(ends) < 2


def test_preset_iris():
    scene = preset(PAGE, "Iris")
    data = data_of(scene.link)
    X, versicolor = with_bias(data.X), data.y == 1
    assert isinstance(separate(X, 2.0 * versicolor - 1), Overlap)
    assert np.mean((X[versicolor] @ scene.result["theta"].T).argmax(axis=1) == 1) > 0.9


def test_preset_penguins():
    result = preset(PAGE, "Penguins").result
    assert len(result["classifiers"]) == 3 and result["accuracy"] > 0.95


def test_preset_perceptrons():
    result = preset(PAGE, "Perceptrons").result
    assert (len(result["classifiers"]), result["stop"], result["accuracy"]) == (6, "converged", 1)


def test_preset_how_many():
    scene = preset(PAGE, "How many")
    assert scene.history["one_vs_one"][[1, -1]].tolist() == [3, 66]
    assert [len(panel.marks[0].x.frames[-1]) for panel in scene.panels[:2]] == [12, 66]
    ova, ovo = (line.y[-1] for line in scene.panels[3].marks if line.label)
    assert ova == 6 * ovo
