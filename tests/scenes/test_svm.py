import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

import mlviz
from mlviz.learn.features import fit_scaler
from mlviz.models.in_sight import Sight, drafting
from mlviz.scenes.svm import TOPIC
from mlviz.scenes.svm.picture import MarginPicture
from mlviz.scenes.svm.series import over_sigma, over_steps
from tests.support import at, check_scene, data_of, mark, preset, preset_link

PAGE = "svm"
FIXED = ("widest", "lambda", "sigma")  # views with a kernel of their own


def rings_of(scene):
    (rings,) = (each for each in scene.panels[0].marks if "inside the margin" in each.label)
    return rings


def roles(scene):
    """Which points the last frame marks as on the margin, and as inside it."""
    rings = rings_of(scene)
    ringed, role = at(rings.size, -1) > 0, at(rings.group, -1)
    return ringed & (role == 0), ringed & (role == 1)


@pytest.mark.parametrize("query", ["steps=10&view=dual", "c=3&seed=4", "view=c&steps=7&seed=2"])
def test_a_ring_says_truly_where_its_example_stands_at_every_frame(query):
    link = f"{PAGE}?dataset=moons&size=60&noise=0.25&kernel=gaussian&sigma=0.7&{query}"
    scene, data = mlviz.run(link), data_of(link)
    rings, y, seen = rings_of(scene), 2 * data.y - 1, set()
    kernel = np.exp(-((data.X[:, None] - data.X) ** 2).sum(axis=2) / (2 * 0.7**2))
    for frame, (fit, record) in enumerate(
        zip(scene.frames.fits, scene.frames.records, strict=True)
    ):
        solution = fit.learned.solution(record)
        margins = y * (kernel @ solution.weights(data.m) + solution.bias)
        for example in np.flatnonzero(at(rings.size, frame)):
            label = rings.label[at(rings.group, frame)[example]]
            assert ("on the margin" in label) == (abs(margins[example] - 1) <= 1e-4)
            assert ("inside" in label) == (margins[example] < 1 - 1e-4)
            seen.add(label)
    assert "α > 0, but outside" in seen


@pytest.mark.parametrize("scale", [False, True])
def test_theta_is_scikit_learns_in_the_datas_own_units(scale):
    link = f"{PAGE}?dataset=credit&holdout=0.3&c=0.1&scale={scale}"
    data, result = data_of(link), mlviz.run(link).result
    scaler = fit_scaler(data.train.X, scale)
    theirs = SVC(kernel="linear", C=0.1, tol=1e-9).fit(scaler(data.train.X), data.train.y)
    theta = scaler.to_own_units(np.r_[theirs.intercept_, theirs.coef_[0]])
    assert result["theta"] == pytest.approx(theta, rel=1e-3)
    assert result["support_vectors"] == len(theirs.support_)
    assert result["accuracy"] == pytest.approx(theirs.score(scaler(data.train.X), data.train.y))
    assert result["heldout_accuracy"] == theirs.score(scaler(data.heldout.X), data.heldout.y)


@pytest.mark.parametrize(
    ("query", "theirs"),
    [
        ("kernel=gaussian&sigma=0.5", SVC(gamma=2, C=3, tol=1e-8)),
        ("kernel=polynomial&offset=2", SVC(kernel="poly", gamma=1, coef0=2, C=3, tol=1e-8)),
    ],
)
def test_the_predictor_is_scikit_learns(query, theirs):
    query += "&dataset=moons&c=3"
    data = data_of(f"{PAGE}?{query}")
    scores = mlviz.run(f"{PAGE}?{query}").model.decision_function(data.X + 0.1)
    assert scores == pytest.approx(
        theirs.fit(data.X, data.y).decision_function(data.X + 0.1), abs=1e-3
    )


@pytest.mark.parametrize("over", [over_steps, over_sigma])
def test_the_fast_grid_is_the_model_on_a_slice(over):
    query = "dataset=iris&kernel=gaussian&scale=true"
    series = over(TOPIC.read(query), data_of(f"{PAGE}?{query}"))
    picture = MarginPicture(series, "features", resolution=9).picture
    assert picture.grid_scores == pytest.approx(series.scores(picture.plane.grid), abs=1e-5)


@pytest.mark.parametrize("name", ["c", "sigma"])
def test_each_frame_of_a_path_is_the_cold_solution(name):
    link = f"{PAGE}?dataset=moons&size=60&noise=0.3&holdout=0&kernel=gaussian"
    history = mlviz.run(f"{link}&view={name}").history
    for value, cost in zip(history[name][::4], history["cost"][::4], strict=True):
        assert cost == pytest.approx(mlviz.run(f"{link}&{name}={value}").result["cost"], rel=1e-4)
    assert history["cost"] == pytest.approx(history["loss"] + history["norm"])


def test_slack_strokes_end_on_their_own_margin():
    link = f"{PAGE}?dataset=credit&scale=true"
    scene, data = mlviz.run(link), data_of(link)
    slack, theta, inside = mark(scene.panels[0], "slack"), scene.result["theta"], roles(scene)[1]
    ends = np.column_stack([at(slack.x2, -1), at(slack.y2, -1)])
    assert (np.isfinite(ends[:, 0]) == inside).all() and inside.any()
    assert theta[0] + ends[inside] @ theta[1:] == pytest.approx(2 * data.y[inside] - 1)


def test_soft_margin():
    scene = mlviz.run(f"{PAGE}?view=dual")
    assert scene.result["cost"] == preset(PAGE, "Soft margin").result["cost"]
    on, inside = roles(scene)
    shares = at(scene.panels[2].marks[1].y, -1)
    assert scene.history["gap"][0] > 10 and scene.result["gap"] < 1e-6
    assert ((shares > 0) == (on | inside)).all() and (shares[inside] == 1).all()
    assert all(caption.startswith("The pair") for caption in scene.captions[1:-1])


def test_hard_margin():
    scene = preset(PAGE, "Hard margin")
    on, inside = roles(scene)
    assert on.sum() == scene.result["support_vectors"] == 3 and not inside.any()


@pytest.mark.parametrize(("C", "place", "width", "errors"), [(1, 3, 4, 1), (100, 1.25, 0.5, 0)])
def test_outlier(C, place, width, errors):
    result = mlviz.run(f"{preset_link(PAGE, 'Outlier')}&c={C}").result
    b, w, _ = result["theta"]
    assert (-b / w, result["margin_width"]) == pytest.approx((place, width), rel=1e-5)
    assert result["accuracy"] == pytest.approx(1 - errors / 9)


@pytest.mark.parametrize(
    ("name", "line"), [("Gaussian (RBF) kernel", 0.95), ("Polynomial kernel", 0.75)]
)
def test_curved_boundaries_do_what_no_line_can(name, line):
    link = preset_link(PAGE, name)
    assert mlviz.run(link).result["accuracy"] == 1
    straight = link.replace(f"kernel={name.split()[0].lower()}", "kernel=linear")
    assert mlviz.run(straight).result["accuracy"] < line


def test_memorising():
    narrow, wide = (
        preset(PAGE, "A small σ overfits").result,
        mlviz.run(f"{PAGE}?view=sigma&sigma=0.5").result,
    )
    assert narrow["accuracy"] == 1
    assert wide["heldout_accuracy"] > narrow["heldout_accuracy"] + 0.2


def test_cut_short_shows_its_gap_and_its_fix_finishes():
    scene = preset(PAGE, "Stopped before the optimum")
    result = scene.result
    assert (result["steps"], result["stop"], result["accuracy"]) == (10, "max-steps", 1)
    assert f"up to {result['gap']:.4g} above its minimum" in scene.notice.text
    fixed = TOPIC.change(TOPIC.read(scene.link.partition("?")[2]), scene.notice.fixes[0].changes)
    best = mlviz.run(scene.link.replace("steps=10", f"steps={fixed.steps}")).result
    assert best["stop"] == "converged"
    assert 0 < result["cost"] - best["cost"] <= result["gap"]


@pytest.mark.parametrize("seed", range(4))
def test_no_rival_has_a_wider_band(seed):
    scene = mlviz.run(f"{PAGE}?view=widest&seed={seed}")
    widths = scene.result["widths"]
    assert len(widths) == 7 and min(widths.values()) > 0 and scene.notice is None
    assert max(widths.values()) == pytest.approx(scene.result["margin_width"], rel=1e-5)
    assert widths["SVM"] == max(widths.values())


def test_a_soft_margin_is_said_and_a_hard_one_offered_only_where_it_helps():
    soft = mlviz.run(f"{PAGE}?view=widest&c=0.1").notice
    assert "accepts some slack" in soft.text and soft.fixes[0].changes == {"c": 1e6}
    widths = mlviz.run(f"{PAGE}?view=widest&c=1e6").result["widths"]
    assert widths["SVM"] == max(widths.values())
    assert not mlviz.run(f"{PAGE}?view=widest&dataset=xor").notice.fixes


@pytest.mark.parametrize(
    "query",
    [
        "dataset=outlier&c=0.01",
        "dataset=outlier&c=100",
        "dataset=iris&positive=versicolor&c=0.2",
        "dataset=moons&kernel=gaussian&sigma=0.1&holdout=0.3",
        "dataset=skewed&size=1000&values=3",
    ],
)
def test_count_and_rings_agree_on_every_route(query):
    counts = set()
    for view in ("training", "c"):
        scene = mlviz.run(f"{PAGE}?view={view}&{query}")
        rings, rest = rings_of(scene).size.frames > 0, scene.timeline.rest
        count, frame = scene.result["support_vectors"], -1 if rest is None else rest
        assert rings[frame].sum() == count and f"{count} support vectors" in scene.captions[frame]
        counts.add(count)
        if "skewed" not in query and view == "c":
            assert (rings.sum(axis=1) == scene.history["support_vectors"]).all()
    assert len(counts) == 1


def test_a_tie_and_w_zero_are_explained():
    assert (
        "2 more examples lie on the margin"
        in mlviz.run(f"{PAGE}?dataset=outlier&c=100").captions[-1]
    )
    scene = mlviz.run(f"{PAGE}?dataset=skewed&size=1000")
    assert "weights are all 0" in scene.notice.text and not scene.result["theta"][1:].any()
    assert scene.result["support_vectors"] < 120


@pytest.mark.parametrize(("view", "name"), [("c", "c"), ("hinge", "c"), ("sigma", "sigma")])
@pytest.mark.parametrize("seen", [None, 0.37, 500])
def test_a_timeline_rests_on_its_setting(view, name, seen):
    with drafting(Sight(seen, held=True)):
        timeline = mlviz.run(f"{PAGE}?view={view}&{name}=0.37").timeline
    assert timeline.setting == name and timeline.values[timeline.rest] == 0.37


@pytest.mark.parametrize("query", ["c=0.03", "c=30&dataset=credit&scale=true"])
def test_c_and_lambda_give_the_same_boundary(query):
    result = mlviz.run(f"{PAGE}?view=lambda&{query}").result
    assert result["lambda_theta"] == pytest.approx(result["theta"], rel=1e-4)


@pytest.mark.parametrize("sigma", [0.01, 0.06])
def test_narrow_bumps_reach_their_points_on_the_surface(sigma):
    surface, points, _ = mlviz.run(f"{PAGE}?view=surface&sigma={sigma}").panels[0].marks
    mesh, heights = at(surface.grid, -1), at(points.z, -1)
    assert (mesh > 0.9).sum() >= 0.8 * (heights > 0.9).sum() > 20
    assert (mesh < -0.9).sum() >= 0.8 * (heights < -0.9).sum() > 20


def test_raw_units_are_suited_and_a_choice_is_obeyed():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(200, 6))
    table = Z * [1e4, 1, 0.01, 5, 300, 1], (Z[:, 1] + Z[:, 2] > 0) * 1
    for kernel in ("linear", "polynomial", "gaussian"):
        scene = mlviz.run(f"{PAGE}?kernel={kernel}&holdout=0.3", data=table)
        assert scene.result["heldout_accuracy"] > 0.8 and "scale=true" in scene.link
    assert "scale=false" in mlviz.run(f"{PAGE}?kernel=gaussian&sigma=5", data=table).link


def test_rounding_is_admitted_and_standardising_mends_it():
    data = data_of(PAGE)
    huge = (1e9 * data.X, data.y)
    scene = mlviz.run(f"{PAGE}?c=1e6&scale=false", data=huge)
    assert "rounding" in scene.notice.text and scene.notice.fixes[0].changes == {"scale": True}
    assert mlviz.run(f"{PAGE}?c=1e6&scale=true", data=huge).result["stop"] == "converged"


@pytest.mark.parametrize(
    "query",
    [
        "kernel=gaussian&size=50000",
        "view=sigma&size=20000&values=16",
        "view=c&size=200000&values=16",
    ],
)
def test_too_many_rows_are_refused(query):
    with pytest.raises(mlviz.InputError, match="Too large"):
        mlviz.run(f"{PAGE}?{query}")


@settings(max_examples=100)
@given(
    st.sampled_from(list(TOPIC.views)),
    st.sampled_from(["linear", "polynomial", "gaussian"]),
    st.sampled_from([2, 3, 12]),
    st.sampled_from([1, 2, 30]),
    st.sampled_from([0, 1e-12, 1, 1e12]),
    st.sampled_from(["c=1e-6", "c=1&scale=true", "c=1e6", "steps=1", "degree=10&offset=0"]),
    st.sampled_from(["sigma=1e-15&holdout=0", "sigma=1&holdout=0.4", "sigma=1e15&holdout=0"]),
)
def test_degenerate_data_gives_a_scene_unless_a_known_limit_refuses_it(
    view, kernel, m, n, unit, one, other
):
    X = unit * np.random.default_rng(m).integers(0, 3, (m, n))
    link = f"{PAGE}?view={view}&kernel={kernel}&{one}&{other}"
    table = X, np.arange(m) % 2
    if m < 4 and "holdout=0.4" in other:
        with pytest.raises(mlviz.InputError, match="too few"):
            mlviz.run(link, data=table)
    elif kernel == "polynomial" and "degree=10" in one and X.max() > 1e6 and view not in FIXED:
        with pytest.raises(mlviz.InputError, match="pass 1e100"):
            mlviz.run(link, data=table)
    else:
        check_scene(mlviz.run(link, data=table))


def test_along_w_the_rings_on_the_edge_stand_on_their_own_margin():
    link = f"{PAGE}?dataset=cancer&holdout=0.3&scale=true"
    scene, data = mlviz.run(link), data_of(link)
    rings, points = rings_of(scene), mark(scene.panels[0], data.classes)
    on = roles(scene)[0]
    assert on.sum() > 5 and (at(rings.x, -1) == at(points.x, -1)).all()
    assert at(rings.x, -1)[on] == pytest.approx(2 * data.y[on] - 1, abs=0.02)


def test_a_wide_table_trains_to_scikit_learns_optimum():
    rng = np.random.default_rng(0)
    X = (rng.random((600, 450)) < 0.05) * 1.0
    y = (X @ rng.normal(size=450) > 0) * 1
    result = mlviz.run(f"{PAGE}?c=0.1", data=(X, y)).result
    theirs = SVC(kernel="linear", C=0.1, tol=1e-7).fit(X, y)
    assert result["theta"] == pytest.approx(np.r_[theirs.intercept_, theirs.coef_[0]], abs=1e-4)
    assert result["support_vectors"] == len(theirs.support_)


def test_widest_draws_four_features_at_their_true_distances():
    X = np.random.default_rng(0).normal(size=(80, 4))
    X = X[abs(X.sum(axis=1)) > 0.4]
    scene = mlviz.run(f"{PAGE}?view=widest", data=(X, X.sum(axis=1) > 0))
    distances = at(scene.panels[0].marks[-1].x, -1)
    assert ((distances > 0) == (X.sum(axis=1) > 0)).all()
    assert 2 * abs(distances).min() == pytest.approx(scene.result["widths"]["SVM"], abs=0.02)


def test_the_validation_curve_peaks_before_the_training_accuracy():
    history = preset(PAGE, "Validation curve").history
    assert history["accuracy"][-1] == history["accuracy"].max()
    assert history["heldout_accuracy"].max() > history["heldout_accuracy"][-1] + 0.03


def test_each_band_reaches_its_lines_nearest_example_and_no_further():
    link = f"{PAGE}?view=widest&seed=6&lines=2&size=40"
    scene, data = mlviz.run(link), data_of(link)
    ring = mark(scene.panels[0], "nearest example")
    for frame, theta in enumerate(scene.frames.thetas):
        band = scene.panels[0].marks[frame]
        length = np.linalg.norm(theta[1:])
        distances = abs(theta[0] + data.X @ theta[1:]) / length
        corners = abs(theta[0] + np.c_[band.x, band.y] @ theta[1:]) / length
        assert corners == pytest.approx(distances.min())
        assert scene.history["width"][frame] == pytest.approx(2 * distances.min())
        ringed = theta @ [1, at(ring.x, frame), at(ring.y, frame)]
        assert abs(ringed) / length == pytest.approx(distances.min())


def test_the_ruler_spans_the_margin_and_the_examples_lie_on_the_hinge():
    link = f"{PAGE}?view=hinge&seed=3&c=0.3"
    scene, data = mlviz.run(link), data_of(link)
    rest, theta = scene.timeline.rest, scene.result["theta"]
    (ruler,) = (each for each in scene.panels[0].marks if getattr(each, "arrow", False))
    tips = np.c_[at(ruler.x2, rest), at(ruler.y2, rest)]
    assert theta[0] + tips @ theta[1:] == pytest.approx([-1, 1])
    assert np.linalg.norm(tips[1] - tips[0]) == pytest.approx(2 / np.linalg.norm(theta[1:]))
    margins = ((2 * data.y - 1) * (theta[0] + data.X @ theta[1:])).clip(-2, 4)
    dots = scene.panels[1].marks[3]
    assert at(dots.x, rest) == pytest.approx(margins, abs=0.005)
    assert at(dots.y, rest) == pytest.approx(np.maximum(0, 1 - margins), abs=0.005)
