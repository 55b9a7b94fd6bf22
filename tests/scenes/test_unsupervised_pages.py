"""What the k-means, PCA and anomaly pages draw, against independent formulas."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.io import savemat
from scipy.spatial.distance import cdist
from sklearn import decomposition, metrics

import mlviz
from mlviz.player.marks import Each, Field, Points, Segments
from mlviz.scenes import CHAPTERS, topic_named
from tests.support import at, check_scene

VIEWS = [f"{page}?view={v}" for page in CHAPTERS["Unsupervised"] for v in topic_named(page).views]
RNG = np.random.default_rng(0)
TABLES = {
    "no labels": pd.DataFrame(RNG.normal(size=(30, 3)), columns=list("abc")),
    "one column": pd.DataFrame({"a": RNG.normal(size=12)}),
    "two examples": pd.DataFrame({"a": [1.5, 2.5], "b": [0.1, 0.1], "c": [3.5, 3.5]}),
    "all alike": pd.DataFrame({"a": [0.1] * 7, "b": [0.3] * 7}),
    "wide": pd.DataFrame(RNG.normal(size=(9, 700))).add_prefix("x"),
    "a lone label": pd.DataFrame({"a": RNG.normal(size=9), "kind": ["odd"] + ["usual"] * 8}),
}


def marked(panel, label):
    return next(mark for mark in panel.marks if mark.label == label)


def first(panel, kind):
    return next(mark for mark in panel.marks if isinstance(mark, kind))


def places(mark, frame, x="x", y="y"):
    return np.column_stack([at(getattr(mark, x), frame), at(getattr(mark, y), frame)])


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("link", VIEWS)
def test_an_odd_table_works_as_it_opens(link, name):
    scene = mlviz.run(link, data=TABLES[name])
    check_scene(scene)
    assert scene.frames.data.n == TABLES[name].select_dtypes("number").shape[1]
    assert "undefined" not in " ".join(scene.captions)
    assert mlviz.run(link, data=TABLES[name], new=",".join(["1"] * scene.frames.data.n)).workings


def test_k_means_assigns_and_moves_in_separate_frames():
    scene = mlviz.run("k-means?seed=2&k=4")
    X = scene.frames.data.X
    panel = scene.panels[0]
    dots = next(m for m in panel.marks if isinstance(m, Points) and m.rows is not None)
    discs = next(m for m in panel.marks if m.hover == "centre")
    costs = scene.panels[1].marks[0].y
    assert (dots.group.frames[0] == 0).all() and (np.diff(costs[1:]) <= 1e-12).all()
    for frame in range(1, len(scene.captions)):
        labels = dots.group.frames[frame] - 1
        centres = places(discs, frame)
        if frame % 2:
            assert np.array_equal(centres, places(discs, frame - 1))
            assert np.array_equal(labels, cdist(X, centres).argmin(axis=1))
        else:
            assert np.array_equal(labels, dots.group.frames[frame - 1] - 1)
            assert centres == pytest.approx(pd.DataFrame(X).groupby(labels).mean().to_numpy())
        assert places(first(panel, Segments), frame, "x2", "y2") == pytest.approx(centres[labels])
        assert costs[frame] == pytest.approx(((X - centres[labels]) ** 2).sum(axis=1).mean())
    assert scene.model.transform(X) == pytest.approx(cdist(X, scene.result["centres"]))


def test_dragging_a_start_moves_only_that_centre():
    scene = mlviz.run("k-means?start=0,0,1,1,2,2&scale=true")
    assert scene.panels[0].action.apply(-1.5, 2.5, 1)["start"] == [0, 0, -1.5, 2.5, 2, 2]
    with pytest.raises(mlviz.InputError, match="needs 4 numbers"):
        mlviz.run("k-means?k=2&start=0,0,1,1,2,2")


@pytest.mark.parametrize(
    ("preset", "finding"), [("A bad start", "local minimum"), ("An empty cluster", "no examples")]
)
def test_a_failure_of_k_means_is_explained_and_cured(preset, finding):
    query = next(p.query for p in topic_named("k-means").presets if p.name == preset)
    scene = mlviz.run(f"k-means?{query}")
    assert finding in scene.notice.text
    cured = mlviz.run(f"k-means?{query}", **scene.notice.fixes[0].changes)
    assert cured.notice is None and cured.result["cost"] < scene.result["cost"] / 2


@pytest.mark.parametrize("page", ["k-means", "pca"])
def test_a_sweep_of_k_does_not_send_the_user_after_the_lowest_cost(page):
    notice = mlviz.run(f"{page}?sweep=k").notice
    assert "hoose k" in notice.text and not notice.fixes


def test_the_silhouette_finds_the_number_of_groups():
    for seed in range(8):
        groups = 3 + seed % 4
        result = mlviz.run(f"k-means?view=elbow&classes={groups}&noise=0.1&seed={seed}").result
        assert result["best_k"] == groups


@pytest.mark.parametrize("scale", [False, True])
def test_the_residuals_are_perpendicular_and_least_where_the_line_rests(scale):
    scene = mlviz.run("pca?seed=3", scale=scale)
    panel = scene.panels[0]
    residuals = first(panel, Segments)
    X = places(residuals, 0)
    errors = []
    for frame, angle in enumerate(np.radians(scene.timeline.values)):
        u = np.array([np.cos(angle), np.sin(angle)])
        feet = places(residuals, frame, "x2", "y2")
        assert (X - feet) @ u == pytest.approx(0, abs=1e-9)
        assert (feet - X.mean(axis=0)) @ [-u[1], u[0]] == pytest.approx(0, abs=1e-9)
        errors.append(((X - feet) ** 2).sum(axis=1).mean())
    assert np.argmin(errors) == scene.timeline.rest
    assert marked(scene.panels[1], "squared residual").y == pytest.approx(errors)
    regression = marked(panel, "regression")
    assert np.polyval(np.polyfit(*X.T, 1), regression.x) == pytest.approx(regression.y)


def test_digits_are_rebuilt_as_scikit_learn_rebuilds_them():
    scene = mlviz.run("pca?view=rebuild&k=7")
    X = scene.frames.data.X
    theirs = decomposition.PCA(7, svd_solver="full").fit(X)
    original, rebuilt, lost = [m for m in scene.panels[0].marks if isinstance(m, Field)][:3]
    x = original.grid[::-1].reshape(1, -1)
    expected = theirs.inverse_transform(theirs.transform(x)).reshape(8, 8)[::-1]
    assert at(rebuilt.grid, scene.timeline.rest) == pytest.approx(expected, abs=1e-8)
    assert at(lost.grid, scene.timeline.rest) == pytest.approx(original.grid - expected, abs=1e-8)
    assert scene.model.transform(X[:5]) == pytest.approx(theirs.transform(X[:5]))


@pytest.mark.parametrize("covariance", ["diagonal", "full"])
def test_the_contour_the_rings_and_f1_belong_to_each_epsilon(covariance):
    scene = mlviz.run(f"anomaly-detection?dataset=engines&covariance={covariance}")
    data = scene.frames.data
    sigma = np.cov(data.train.X.T, ddof=0)
    sigma = sigma if covariance == "full" else np.diag(sigma.diagonal())
    gaussian = stats.multivariate_normal(data.train.X.mean(axis=0), sigma)
    contour, rings = (marked(scene.panels[0], label) for label in ("p = ε", "flagged"))
    assert isinstance(rings.size, Each)
    for frame, epsilon in list(enumerate(scene.timeline.values))[10::4]:
        flagged = gaussian.pdf(data.X) < epsilon
        assert np.array_equal(rings.size.frames[frame] > 0, flagged)
        assert scene.history["outliers"][frame] == flagged[~data.held].sum()
        f1 = metrics.f1_score(data.heldout.y, flagged[data.held])
        assert marked(scene.panels[1], "F₁").y[frame] == pytest.approx(f1)
        vertices = places(contour, frame)
        on_contour = gaussian.logpdf(vertices[np.isfinite(vertices[:, 0])])
        assert on_contour == pytest.approx(np.log(epsilon), abs=0.1)
    assert scene.result["f1"] == max(scene.history["f1"])


def test_the_rarest_class_is_the_anomaly_wherever_its_name_sorts():
    x = np.append(RNG.normal(size=60), [9, -9, 10, -10, 11])
    table = pd.DataFrame({"x": x, "state": ["ok"] * 60 + ["broken"] * 5})
    scene = mlviz.run("anomaly-detection", data=table)
    assert scene.result["f1"] == 1 and scene.model.predict([[0], [12]]).tolist() == ["ok", "broken"]
    assert (
        mlviz.run("anomaly-detection?sweep=epsilon&folds=2", data=table).result["best_score"] > 0.7
    )


def test_an_x_with_no_y_is_the_training_set_only_where_labels_are_not_needed(tmp_path):
    X, Xval = RNG.normal(size=(40, 2)), RNG.normal(size=(20, 2))
    Xval[:3] += 8
    savemat(path := tmp_path / "servers.mat", {"X": X, "Xval": Xval, "yval": np.arange(20) < 3})
    scene = mlviz.run("anomaly-detection", data=path)
    assert np.array_equal(scene.frames.fit.train.X, X) and scene.result["f1"] == 1
    assert np.array_equal(mlviz.run("k-means?target=none", data=path).frames.fit.train.X, X)
    assert mlviz.run("logistic-regression", data=path).frames.fit.train.m == 20


@pytest.mark.parametrize("page", ["k-means", "pca?view=scree"])
def test_labels_change_nothing_that_is_learned(page):
    table = TABLES["no labels"]
    labelled = table.assign(kind=["p", "q", "r"] * 10)
    one, other = (mlviz.run(page, data=each) for each in (table, labelled))
    assert np.array_equal(one.model.transform(table), other.model.transform(table))


@pytest.mark.parametrize(
    "link", ["k-means?sweep=k", "k-means?sweep=k,init", "pca?view=scree&sweep=k"]
)
def test_a_sweep_calls_no_k_the_best_since_the_cost_cannot_choose_it(link):
    scene = mlviz.run(f"{link}&folds=2")
    labels = [mark.label for mark in scene.panels[0].marks]
    said = [*labels, *scene.captions, *scene.timeline.labels, scene.panels[1].note]
    assert "best" not in " ".join(said).lower()
    assert "choose k" in scene.notice.text.lower()


def test_a_swept_cost_of_zero_is_on_the_axis():
    scene = mlviz.run("pca?view=scree&sweep=k&first_range=1,20,30&folds=2")
    assert scene.panels[0].y.range[0] <= scene.result["validation"].min()


def test_pca_names_in_a_note_the_features_that_do_not_fit_on_the_axis():
    weights = mlviz.run("pca?view=scree&dataset=iris").panels[2]
    assert [text for _, text in weights.x.ticks] == ["1", "2", "3", "4"]
    assert weights.note.endswith("3: sepal length (cm), 4: sepal width (cm)")
