import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import mlviz
from mlviz.learn.features import with_bias
from mlviz.learn.separation import Overlap, separate
from mlviz.models.multiclass import Classifiers
from mlviz.player.marks import CLASS_COLORS
from tests.support import at, check_scene, data_of, mark, preset

PAGE = "multiclass"
ORACLES = {
    "logistic": LogisticRegression(C=1 / 2, solver="newton-cholesky", tol=1e-12),
    "svm": SVC(kernel="linear", C=0.5, tol=1e-8),
}
STRATEGIES = {"ova": OneVsRestClassifier, "ovo": OneVsOneClassifier}


def last_regions(scene):
    """A place just inside each corner of each painted piece, and the class of its colour."""
    places, painted = [], []
    for region in (m for m in scene.panels[0].marks if getattr(m, "fill", "") == "tint"):
        corners = np.c_[region.x.frames[-1], region.y.frames[-1]]
        for piece in np.split(corners, np.isnan(corners[:, 0]).nonzero()[0])[:-1]:
            piece = piece[~np.isnan(piece[:, 0])]
            places += [*(0.9 * piece + 0.1 * piece.mean(axis=0))] if len(piece) else []
            painted += [CLASS_COLORS.index(region.color)] * len(piece)
    return np.array(places), np.array(painted)


def area(x, y):
    pieces = [piece[~np.isnan(piece)] for piece in np.split(x + 1j * y, np.isnan(x).nonzero()[0])]
    return sum((piece.conj() * np.roll(piece, -1)).imag.sum() / 2 for piece in pieces)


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
    assert np.mean(fit.predict(places) == painted) > 0.98
    main = scene.panels[0]
    covered = sum(area(mark.x.frames[-1], mark.y.frames[-1]) for mark in main.marks[:5])
    assert covered == pytest.approx(np.ptp(main.x.range) * np.ptp(main.y.range))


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
    assert scene.result["classifier_names"] == ["A vs rest", "C vs rest", "D vs rest"]
    assert set(last_regions(scene)[1]) == {0, 2, 3}


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("lam=0&noise=0", "no minimum"),
        ("steps=1", "before it converged"),
        ("model=perceptron&noise=1", "did not halt"),
    ],
)
def test_an_unfinished_classifier_is_said(query, said):
    assert said in mlviz.run(f"{PAGE}?{query}").notice.text


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("model=perceptron&size=200000&steps=10000", "operations"),
        ("probe=1", "probe"),
    ],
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
    scene = preset(PAGE, "Tied votes")
    assert scene.result["probe_tied"] and scene.result["probe_votes"].tolist() == [1, 1, 1]
    assert scene.result["probe_class"] == "ABC"[scene.result["probe_outputs"].argmax()]
    hatch = mark(scene.panels[0], "tied votes")
    for ends in (hatch.x, hatch.y):
        assert -2 < np.nanmin(ends) < 0 < np.nanmax(ends) < 2


def test_preset_iris():
    scene = preset(PAGE, "A class between two others")
    data = data_of(scene.link)
    X, versicolor = with_bias(data.X), data.y == 1
    assert isinstance(separate(X, 2.0 * versicolor - 1), Overlap)
    assert np.mean((X[versicolor] @ scene.result["theta"].T).argmax(axis=1) == 1) > 0.9


def test_preset_penguins():
    result = preset(PAGE, "SVMs as base classifiers").result
    assert result["classifiers"] == 3 and result["accuracy"] > 0.95


def test_preset_perceptrons():
    result = preset(PAGE, "Perceptrons as base classifiers").result
    assert (result["classifiers"], result["stop"], result["accuracy"]) == (6, "converged", 1)


def test_preset_how_many():
    scene = preset(PAGE, "K against K(K − 1)/2")
    assert scene.history["one_vs_one"][[1, -1]].tolist() == [3, 66]
    assert [len(panel.marks[0].x.frames[-1]) for panel in scene.panels[:2]] == [12, 66]
    ova, ovo = (line.y[-1] for line in scene.panels[3].marks if line.label)
    assert ova == 6 * ovo


@pytest.mark.parametrize("scale", ["false", "true"])
def test_softmax_is_scikit_learns_and_is_painted_so(scale):
    link = f"{PAGE}?strategy=softmax&classes=5&noise=0.8&lam=2&probe=1,1.2&scale={scale}"
    scene, data = mlviz.run(link), data_of(link)
    unit = data.X.std(axis=0, ddof=1) if scale == "true" else 1
    fit = ORACLES["logistic"].fit(data.X / unit, data.y)
    places, painted = last_regions(scene)
    assert (fit.predict(places / unit) == painted).all()
    expected = fit.predict_proba(np.array([[1, 1.2]]) / unit)[0]
    assert scene.result["probe_outputs"] == pytest.approx(expected, abs=1e-6)
    assert scene.model.predict_proba([[1, 1.2]])[0] == pytest.approx(expected, abs=1e-6)


def test_along_the_weights_each_of_three_classes_stands_on_the_colour_it_is_given():
    scene, data = (
        mlviz.run(f"{PAGE}?dataset=iris&strategy=softmax"),
        data_of(f"{PAGE}?dataset=iris"),
    )
    main = scene.panels[0]
    points = mark(main, data.classes)
    rows = [main.row_at(x, y) for x, y in zip(points.x, points.y, strict=True)]
    assert (scene.model.predict(rows) == scene.model.predict(data.X)).all()
    assert np.count_nonzero(at(mark(main, "misclassified").size, -1)) == round(
        150 * (1 - scene.result["accuracy"])
    )


def test_perceptrons_open_well_on_raw_units():
    assert mlviz.run(f"{PAGE}?dataset=penguins&model=perceptron").result["accuracy"] > 0.97


def test_of_many_pairs_those_of_the_probes_winner_are_shown():
    scene = mlviz.run(f"{PAGE}?strategy=ovo&classes=6&probe=-1.5,-1")
    titles, winner = [panel.title for panel in scene.panels[1:-1]], scene.result["probe_class"]
    assert len(titles) == 5 and all(winner in title.split() for title in titles)


@pytest.mark.parametrize("order", ["rows", "columns"])
def test_ten_digits_open_on_scikit_learns_weights_as_upright_images(order):
    data = data_of(f"{PAGE}?dataset=digits")
    X, y = data.X[:300], data.y[:300]
    stored = X if order == "rows" else X.reshape(-1, 8, 8).swapaxes(1, 2).reshape(-1, 64)
    scene = mlviz.run(f"{PAGE}?lam=2" + "&images=columns" * (order == "columns"), data=(stored, y))
    images = [each.grid.frames[-1] for each in scene.panels[0].marks if hasattr(each, "grid")]
    fit = OneVsRestClassifier(ORACLES["logistic"]).fit(X, y)
    for image, each in zip(images, fit.estimators_, strict=True):
        assert image[::-1] == pytest.approx(each.coef_.reshape(8, 8), abs=1e-3)


def test_preset_ten_digits():
    scene = preset(PAGE, "Ten handwritten digits")
    held = data_of(scene.link).heldout
    assert scene.result["classifiers"] == 10 and scene.result["heldout_accuracy"] > 0.94
    expected = confusion_matrix(held.y, scene.model.predict(held.X).astype(int))
    assert (scene.result["confusion"] == expected).all()
    assert (at(scene.panels[1].marks[0].value, -1) == expected.ravel()).all()


def many_classes(K):
    y = np.arange(6 * K) % K
    centres = 3 * np.column_stack(np.divmod(y, 5))
    return centres + np.random.default_rng(0).normal(0, 0.4, (len(y), 2)), y


@pytest.mark.parametrize(("strategy", "K"), [("ova", 26), ("softmax", 26), ("ovo", 8)])
def test_many_classes_are_painted_as_predicted_and_the_winner_is_shown(strategy, K):
    scene = mlviz.run(f"{PAGE}?strategy={strategy}&lam=0.1&probe=3,3", data=many_classes(K))
    check_scene(scene)
    main, *small, table = scene.panels
    if strategy == "ovo":
        painted = at(main.marks[0].grid, -1)
        x, y = np.meshgrid(*(np.linspace(*axis.range, len(painted)) for axis in (main.x, main.y)))
        assert (scene.model.predict(np.c_[x.ravel(), y.ravel()]) == painted.ravel()).all()
    else:
        for k, region in enumerate(main.marks[:K]):
            corners = np.c_[at(region.x, -1), at(region.y, -1)][:-1]
            assert not len(corners) or scene.model.predict([corners.mean(axis=0)]) == [k]
    winner = scene.result["probe_class"]
    assert len(small) <= 6 and any(winner in panel.title.split() for panel in small)
    assert winner in at(table.marks[0].cells, -1)[0]


def test_27_classes_are_refused():
    with pytest.raises(mlviz.InputError, match="27 classes"):
        mlviz.run(PAGE, data=many_classes(27))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_hatch_covers_just_the_places_that_its_label_names(strategy):
    scene = mlviz.run(f"{PAGE}?strategy={strategy}&classes=5&noise=1&seed=4&size=40&lam=0.1")
    main = scene.panels[0]
    x, y = np.meshgrid(*(np.linspace(*axis.range, 400) for axis in (main.x, main.y)))
    says_yes = with_bias(np.c_[x.ravel(), y.ravel()]) @ scene.result["theta"].T > 0
    if strategy == "ova":
        label, doubtful = "all say no", ~says_yes.any(axis=1)
    else:
        winners = np.where(says_yes, *np.triu_indices(5, 1))
        votes = np.sort([(winners == k).sum(axis=1) for k in range(5)], axis=0)
        label, doubtful = "tied votes", votes[-1] == votes[-2]
    hatch = mark(main, label)
    share = area(hatch.x, hatch.y) / np.ptp(main.x.range) / np.ptp(main.y.range)
    assert share == pytest.approx(doubtful.mean(), rel=0.05)


def test_the_weights_of_every_step_are_never_held_at_once(monkeypatch):
    """On a wide table they would fill the memory."""
    asked, parameters = [], Classifiers.parameters
    monkeypatch.setattr(
        Classifiers, "parameters", lambda self, at: asked.append(len(at)) or parameters(self, at)
    )
    scene = mlviz.run(f"{PAGE}?model=perceptron&noise=1")
    assert max(asked) == len(scene.captions) < scene.result["steps"] / 10


def test_a_new_example_gets_its_star_where_the_same_example_is_drawn_in_the_projection():
    link = "multiclass?dataset=iris&axes=along"
    data = mlviz.run(link).frames.data
    assert data.n == 4
    marks = mlviz.run(link, new=",".join(map(str, data.X[70]))).panels[0].marks
    (star,) = (mark for mark in marks if mark.label == "new example")
    (examples,) = (mark for mark in marks if getattr(mark, "rows", None) is not None)
    assert (star.x[0], star.y[0]) == pytest.approx((examples.x[70], examples.y[70]))
