import numpy as np
import pytest
from sklearn import metrics as oracle
from sklearn.linear_model import LogisticRegression

import mlviz
from mlviz.player.marks import Each
from tests.support import at, check_scene, data_of, mark, preset, texts

PAGE = "precision-recall"


def reference(link):
    """scikit-learn's h on the held-out rows, scaled by the training rows alone."""
    data = data_of(link)
    train, held = data.train, data.heldout
    mean, deviation = train.X.mean(axis=0), train.X.std(axis=0, ddof=1)
    model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    model.fit((train.X - mean) / deviation, train.y)
    return held, model.predict_proba((held.X - mean) / deviation)[:, 1]


@pytest.mark.parametrize("query", ["threshold=0.123", "dataset=cancer&threshold=0.123"])
def test_the_measures_are_scikit_learns(query):
    result, (held, h) = mlviz.run(f"{PAGE}?{query}").result, reference(f"{PAGE}?{query}")
    y, said = held.y, h >= 0.123
    assert (result["confusion"] == oracle.confusion_matrix(y, said)).all()
    expected = {
        "precision": oracle.precision_score(y, said),
        "recall": oracle.recall_score(y, said),
        "f1": oracle.f1_score(y, said),
        "validation_accuracy": oracle.accuracy_score(y, said),
        "roc_area": oracle.roc_auc_score(y, h),
        "average_precision": oracle.average_precision_score(y, h),
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected)
    own = 1 / (1 + np.exp(-result["theta"][0] - held.X @ result["theta"][1:]))
    assert own == pytest.approx(h, abs=1e-3)


@pytest.mark.parametrize("query", ["", "dataset=cancer"])
def test_a_clicked_cell_rings_as_many_points_as_it_counts(query):
    click = mlviz.run(f"{PAGE}?{query}").panels[2].action.apply
    for x, y, label in [(1, 0, "False positives"), (0, -1, "False negatives")]:
        cell = click(x, y, -1)["ring"]
        scene = mlviz.run(f"{PAGE}?{query}&ring={cell}")
        ringed = (mark(scene.panels[0], label).size.frames > 0).sum(axis=1)
        assert (ringed == scene.history[cell]).all()
        assert scene.panels[2].action.apply(x, y, -1) == {"ring": "mistakes"}


def test_mistakes_are_listed_most_confident_first():
    link = f"{PAGE}?view=mistakes"
    held, h = reference(link)
    wrong = (h >= 0.5) != held.y
    expected = held.rows[wrong][np.argsort(-np.abs(h[wrong] - 0.5))]
    scene = mlviz.run(link)
    assert scene.result["mistakes"].tolist() == expected.tolist()
    assert at(scene.panels[1].marks[0].cells, 1)[1][0] == f"row {expected[0] + 1}"


def test_a_long_list_turns_its_pages_with_the_mistake_lit():
    scene = mlviz.run(f"{PAGE}?view=mistakes&dataset=xor")
    (table,) = scene.panels[1].marks
    assert "The first 60 of" in scene.panels[1].note
    for frame in (1, 12, 13, 60):
        ((line, _),) = at(table.lit, frame)
        assert at(table.cells, frame)[line][0] == f"row {scene.result['mistakes'][frame - 1] + 1}"


def test_the_feature_that_was_spoilt_is_blamed():
    y = np.arange(200) % 2
    X = np.random.default_rng(0).normal(size=(200, 3)) + 3 * y[:, None]
    held = data_of(f"{PAGE}?dataset=blobs&size=200").heldout  # the same labels, so the same split
    row = held.rows[held.y == 1][0]
    X[row, 1] = -90
    scene = mlviz.run(f"{PAGE}?view=mistakes", data=(X, y))
    assert scene.result["mistakes"][0] == row and " is −90," in scene.captions[1]


@pytest.mark.parametrize("view", ["threshold", "curves", "f1"])
def test_the_timeline_is_the_threshold_and_a_pinned_one_shows(view):
    scene = mlviz.run(f"{PAGE}?view={view}&threshold=0.123&pin=view%3D{view}%26threshold%3D0.7")
    timeline = scene.timeline
    assert (timeline.setting, timeline.values[timeline.rest]) == ("threshold", 0.123)
    panel = scene.panels[view == "f1"]
    marks = [each for each in panel.marks if isinstance(each.__dict__.get("x"), Each)]
    ghost = next(each for each in marks if each.hover == "pinned")
    own = next(each for each in marks if each.pinnable and each.hover != "pinned")
    np.testing.assert_array_equal(at(ghost.x, timeline.rest), at(own.x, timeline.values.index(0.7)))


def test_every_rare_positive_is_drawn_and_over_the_negatives():
    scene = preset(PAGE, "Accuracy misleads"), mlviz.run(f"{PAGE}?size=4000&skew=0.01")
    for each, positives in zip(scene, (25, 20), strict=True):
        group = mark(each.panels[0], ("negative", "positive")).group
        assert group.sum() == positives == group[-positives:].sum()


def test_the_model_predicts_at_the_chosen_threshold():
    link = f"{PAGE}?threshold=0.1"
    scene, (held, h) = mlviz.run(link), reference(link)
    assert ((scene.model.predict(held.X) == "positive") == (h >= 0.1)).all()
    between = held.X[(h > 0.1) & (h < 0.5)][0]
    scene = mlviz.run(f"{link}&new={between[0]},{between[1]}")
    low, high = (scene.workings[scene.timeline.values.index(value)] for value in (0.1, 0.5))
    assert low.endswith("h is at least 0.1, so it predicts positive.")
    assert high.endswith("h is under 0.5, so it predicts negative.")


@pytest.mark.parametrize("dataset", ["skewed", "moons", "exam", "iris", "penguins", "digits"])
def test_mistakes_are_those_of_any_data(dataset):
    scene = mlviz.run(f"{PAGE}?view=mistakes&dataset={dataset}")
    check_scene(scene)
    (_, fp), (fn, _) = scene.result["confusion"]
    assert len(scene.result["mistakes"]) == fp + fn


def test_figures_on_the_training_rows_are_called_so():
    assert "on the training set" in mlviz.run(f"{PAGE}?holdout=0").notice.text


def test_the_best_f1_is_one_click_away():
    scene = mlviz.run(f"{PAGE}?view=f1")
    best = mlviz.run(f"{PAGE}?view=f1&threshold={scene.notice.fixes[0].changes['threshold']}")
    assert best.result["f1"] == scene.history["f1"].max() and not best.notice.fixes


def test_separable_rows_without_a_penalty_are_explained():
    scene = mlviz.run(f"{PAGE}?dataset=separable&lam=0")
    check_scene(scene)
    assert "no minimum" in scene.notice.text


def test_a_class_of_one_row_is_refused():
    with pytest.raises(mlviz.InputError, match="“positive” has only one example"):
        mlviz.run(f"{PAGE}?skew=0.001")


def test_accuracy_flatters():
    scene = preset(PAGE, "Accuracy misleads")
    assert scene.result["recall"] < 0.5 and scene.result["baseline_accuracy"] == 0.95
    table = at(scene.panels[3].marks[0].cells, scene.timeline.rest)
    assert [row[2] for row in table] == ["always no", "95%", "undefined", "0%", "0%"]


def test_miss_few():
    result = preset(PAGE, "High recall").result
    assert result["recall"] > 0.9 and result["precision"] < 0.5


def test_never_yes():
    scene = preset(PAGE, "Undefined precision")
    assert (scene.result["precision"], scene.result["recall"]) == (None, 0)
    assert "undefined" in scene.captions[scene.timeline.rest]


def test_roc_flatters_and_balanced():
    rare, even = (
        preset(PAGE, name).result for name in ("ROC on skewed classes", "Balanced classes")
    )
    assert rare["baseline_accuracy"] == 0.99 and rare["average_precision"] < 0.4
    areas = [rare["roc_area"], even["roc_area"], even["average_precision"]]
    assert areas == pytest.approx([0.9] * 3, abs=0.045)


def test_always_yes():
    scene = preset(PAGE, "Why not the mean?")
    assert "arithmetic mean is 52.5%, and F₁ is 9.5%" in scene.captions[scene.timeline.rest]


def test_tumours():
    scene = preset(PAGE, "Misdiagnosed tumours")
    assert scene.history["actual"][0] == "malignant" and scene.history["h"][0] < 0.5
    assert "benign" in texts(scene)


@pytest.mark.parametrize("query", ["skew=0.3&seed=4", "dataset=moons&lam=30"])
def test_the_curves_of_equal_score_have_that_score_and_pass_through_the_point(query):
    scene = mlviz.run(f"{PAGE}?view=f1&{query}")
    same_f1, same_mean = (mark(scene.panels[1], label) for label in ("same F₁", "same mean"))
    for frame in np.flatnonzero(scene.history["f1"] > 0):
        p, r = scene.history["precision"][frame], scene.history["recall"][frame]
        R, P = at(same_f1.x, frame), at(same_f1.y, frame)
        harmonic_means = 2 / (1 / P + 1 / R)
        assert harmonic_means == pytest.approx(2 * p * r / (p + r))
        assert (P[0], R[-1]) == pytest.approx((1, 1))
        assert abs(np.interp(r, R, P) - p) < 0.02 or abs(np.interp(p, P[::-1], R[::-1]) - r) < 0.02
        assert at(same_mean.x, frame) + at(same_mean.y, frame) == pytest.approx(p + r)


@pytest.mark.parametrize("query", ["skew=0.3&seed=4&size=300", "dataset=cancer"])
def test_the_curves_drawn_are_scikit_learns(query):
    link = f"{PAGE}?view=curves&{query}"
    (held, h), (pr, roc, _) = reference(link), mlviz.run(link).panels
    false_positive_rate, recall, _ = oracle.roc_curve(held.y, h, drop_intermediate=False)
    assert roc.marks[1].x == pytest.approx(false_positive_rate)
    assert roc.marks[1].y == pytest.approx(recall)
    area = np.trapezoid(pr.marks[1].y, pr.marks[1].x)
    assert area == pytest.approx(oracle.average_precision_score(held.y, h))
    assert pr.marks[0].y == pytest.approx([held.y.mean()] * 2)


@pytest.mark.parametrize("view", ["threshold", "curves", "f1", "mistakes"])
def test_a_common_positive_class_is_said_and_the_rare_one_offered(view):
    table = np.random.default_rng(0).normal(size=(100, 2)), ["fraud"] * 10 + ["honest"] * 90
    notice = mlviz.run(f"{PAGE}?view={view}", data=table).notice
    assert "“honest”, is the common one: 90%" in notice.text
    swapped = mlviz.run(f"{PAGE}?view={view}&positive={notice.fixes[0].changes['positive']}", table)
    assert swapped.result["confusion"].sum(axis=1).tolist() == [45, 5]
    assert not swapped.notice or "common" not in swapped.notice.text


@pytest.mark.parametrize("threshold", [0.03, 0.8])
def test_the_boundary_and_the_colours_are_those_of_the_threshold_in_sight(threshold):
    scene = mlviz.run(f"{PAGE}?skew=0.3&seed=2")
    frame, panel = scene.timeline.values.index(threshold), scene.panels[0]
    line = mark(panel, "decision boundary")
    h = scene.model.predict_proba(np.c_[at(line.x, frame), at(line.y, frame)])[:, 1]
    assert h == pytest.approx(threshold)
    colours = at(panel.marks[0].grid, frame)
    x, y = np.meshgrid(*(np.linspace(*axis.range, len(colours)) for axis in (panel.x, panel.y)))
    h = scene.model.predict_proba(np.c_[x.ravel(), y.ravel()])[:, 1]
    assert ((colours.ravel() > 0) == (h > threshold)).all()
