import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

import mlviz
from mlviz.live import links
from mlviz.player.scene import Fix
from mlviz.settings.common import OPTIMIZERS
from tests.support import at, data_of, mark, numerical_gradient, preset, preset_link

PAGE = "logistic-regression"


def mended(link, fix):
    topic, settings, _ = links.parse(link)
    return mlviz.run(links.link_of(topic, topic.change(settings, fix.changes)))


def oracle(X, y, lam):
    fit = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12).fit(X, y)
    return np.r_[fit.intercept_, fit.coef_[0]]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimiser_finds_scikit_learns_theta(optimizer):
    link = f"{PAGE}?dataset=blobs&noise=0.6&lam=2&steps=3000&start=1,-1,2&optimizer={optimizer}"
    scene, data = mlviz.run(link), data_of(link)
    assert [scene.history[f"theta{j}"][0] for j in range(3)] == [1, -1, 2]
    assert scene.result["stop"] == "converged" and scene.notice is None
    assert scene.result["theta"] == pytest.approx(oracle(data.X, data.y, 2), abs=1e-4)


@pytest.mark.parametrize("optimizer", ["newton", "cg", "bfgs", "lbfgs"])
@pytest.mark.parametrize(("dataset", "degree"), [("credit", 2), ("cancer", 1)])
def test_raw_units_converge_and_the_preconditioning_is_said(optimizer, dataset, degree):
    link = f"{PAGE}?dataset={dataset}&degree={degree}&lam=1&steps=400&optimizer={optimizer}"
    scene, data = mlviz.run(link), data_of(link)
    terms = PolynomialFeatures(degree).fit_transform(data.X)
    assert scene.result["stop"] == "converged" and "rescaled" in scene.panels[2].note
    expected = terms @ oracle(terms[:, 1:], data.y, 1)
    assert terms @ scene.result["theta"] == pytest.approx(expected, rel=1e-2, abs=1e-2)


def test_scaling_is_of_the_training_rows_terms_and_theta_is_in_the_datas_units():
    link = f"{PAGE}?dataset=credit&degree=2&scale=true&holdout=0.3&lam=1&optimizer=newton"
    data, result = data_of(link), mlviz.run(link).result
    terms = PolynomialFeatures(2).fit_transform(data.X)
    seen = terms[~data.held, 1:]
    scaled = (terms[:, 1:] - seen.mean(axis=0)) / seen.std(axis=0, ddof=1)
    theta = oracle(scaled[~data.held], data.train.y, 1)
    scores = theta[0] + scaled @ theta[1:]
    assert terms @ result["theta"] == pytest.approx(scores, abs=1e-3)
    assert mlviz.run(link).model.decision_function(data.X) == pytest.approx(scores, abs=1e-3)
    assert result["heldout_accuracy"] == np.mean(((scores >= 0) == data.y)[data.held])


def test_the_drawn_boundary_is_where_the_score_is_zero():
    scene = mlviz.run(PAGE)
    line, theta = mark(scene.panels[0], "decision boundary"), scene.result["theta"]
    scores = theta[0] + theta[1] * at(line.x, -1) + theta[2] * at(line.y, -1)
    assert np.nanmax(abs(scores)) < 0.005


def test_no_finite_optimum_is_said_even_before_the_run_has_separated_the_data():
    link = f"{PAGE}?dataset=separable&margin=0.02&steps=1"
    scene = mlviz.run(link)
    assert scene.result["accuracy"] < 1 and "no minimum" in scene.notice.text
    assert mended(link, scene.notice.fixes[0]).result["finite_optimum"]
    assert mlviz.run(f"{link}&flip=0.1").result["finite_optimum"]


def test_tiny_units_are_not_called_converged():
    data = data_of(PAGE)
    tiny = (1e-9 * data.X, data.y)
    assert mlviz.run(f"{PAGE}?optimizer=gd", data=tiny).result["stop"] == "max-steps"
    assert mlviz.run(f"{PAGE}?optimizer=bfgs", data=tiny).result["accuracy"] > 0.8


@pytest.mark.parametrize("query", ["dataset=credit", "lam=1000"])
def test_every_fix_for_overshooting_goes_steadily_down(query):
    link = f"{PAGE}?{query}&optimizer=gd"
    notice = mlviz.run(link).notice
    assert "overshoot the minimum" in notice.text
    for fix in notice.fixes:
        assert (np.diff(mended(link, fix).history["cost"]) < 1e-12).all()


def test_both_forms_of_the_cost_are_the_cost():
    scene = mlviz.run(f"{PAGE}?view=labels")
    assert scene.result["both_forms"] == pytest.approx([scene.result["cost"]] * 2)
    assert all(row[3] == row[4] for row in at(scene.panels[3].marks[0].cells, -1)[1:])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("start=1,2", "needs 3"),
        ("dataset=cancer&degree=3", "polynomial terms"),
        ("size=100000&steps=100000&alpha=0.1", "operations"),
    ],
)
def test_refusals_name_the_cause(query, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        mlviz.run(f"{PAGE}?{query}")


def test_preset_swing_in():
    history = preset(PAGE, "Learning a boundary").history
    steepness = np.hypot(history["theta1"], history["theta2"])
    from_origin = abs(history["theta0"][1:]) / steepness[1:]
    assert from_origin[0] < 0.3 and from_origin[-1] > 2.5 and steepness[-1] > 3 * steepness[10]
    assert (np.diff(history["cost"]) < 0).all()


def test_preset_circles():
    result = preset(PAGE, "A curved boundary").result
    a, b, c = result["theta"][3:]
    assert b**2 < 4 * a * c and result["accuracy"] > 0.95
    assert (
        mended(preset_link(PAGE, "A curved boundary"), Fix("", {"degree": 1})).result["accuracy"]
        < 0.7
    )


def test_presets_overfit_and_penalised():
    overfit, penalised = preset(PAGE, "Overfitting"), preset(PAGE, "Regularisation").result
    assert overfit.result["accuracy"] == 1 and mark(overfit.panels[2], "validation").y[-1] > 10
    assert 0.85 < penalised["accuracy"] < 1
    assert penalised["heldout_accuracy"] > overfit.result["heldout_accuracy"] + 0.1


def test_preset_separable():
    scene = preset(PAGE, "Linearly separable")
    early = mlviz.run(preset_link(PAGE, "Linearly separable") + "&steps=50").result
    assert early["accuracy"] == 1 and (np.diff(scene.history["cost"]) < 0).all()
    assert np.linalg.norm(scene.result["theta"]) > 1.4 * np.linalg.norm(early["theta"])


def test_preset_raw_units():
    scene = preset(PAGE, "No feature scaling")
    assert (np.diff(scene.history["cost"]) < 0).all()
    assert scene.result["cost"] > 1.2 * scene.result["least_cost"]
    bfgs = mended(preset_link(PAGE, "No feature scaling"), scene.notice.fixes[-1]).result
    assert bfgs["stop"] == "converged" and bfgs["steps"] <= 20


def test_preset_far_point():
    scene = preset(PAGE, "An outlier tilts least squares")
    assert scene.history["far point"][-1] == pytest.approx(40)
    assert scene.history["least squares threshold"][[0, -1]] == pytest.approx([3.5, 4.6], abs=0.01)
    assert scene.history["logistic threshold"] == pytest.approx(3.5, abs=0.01)
    expected = oracle(np.c_[[1, 2, 3, 4, 5, 6, 40]], [0, 0, 0, 1, 1, 1, 1], 0.1)
    assert scene.result["theta"] == pytest.approx(expected, rel=1e-4)


def test_preset_two_basins():
    result = preset(PAGE, "Two local minima").result
    assert set(result["squared_error_costs"].round(4)) == {0.1234, 0.1108}
    ends = result["squared_error_ends"][:2]
    assert ends == pytest.approx(np.array([[-0.206, -0.007], [0, 0.619]]), abs=0.002)
    assert np.ptp(result["log_loss_ends"], axis=0).max() < 0.001


def test_the_dragged_start_picks_the_basin():
    link = preset_link(PAGE, "Two local minima")
    changes = mlviz.run(link).panels[0].action.apply(0.1, 0.7, 0)
    assert mended(link, Fix("", changes)).result["cost"] == pytest.approx(0.1108, abs=1e-4)


@pytest.mark.parametrize("units", [1e-5, 30, 1e6])
@pytest.mark.parametrize("view", ["boundary", "surface", "labels"])
def test_raw_units_open_at_the_optimum_unless_a_rate_is_chosen(units, view):
    data = data_of(PAGE)
    table, link = (units * (data.X + 2), data.y), f"{PAGE}?view={view}"
    scene, best = mlviz.run(link, data=table), oracle(data.X + 2, data.y, 1e-9)
    assert scene.result["theta"] * [1, units, units] == pytest.approx(best, rel=1e-3)
    assert scene.notice is None and "BFGS" in scene.lead
    assert mlviz.run(f"{link}&alpha=0.7", data=table).result["stop"] != "converged"


def test_no_preset_is_changed_to_suit_its_data():
    for each in links.parse(PAGE)[0].presets:
        assert "suit" not in preset(PAGE, each.name).lead, each.name


def test_a_new_example_is_worked_out():
    theta = "start=-25.16133,0.2062317,0.2014716&alpha=1e-30"
    score, chance, verdict = mlviz.run(f"{PAGE}?{theta}&new=45,85").workings[-1].split("; ")
    assert score.endswith("× 85 = 1.244") and chance.endswith("= 0.776") and "passed" in verdict


def test_a_schedule_keeps_the_earlier_steps_and_can_end_an_overshoot():
    before, after = (mlviz.run(f"{PAGE}?alpha=5{more}") for more in ("", "&schedule=150:0.3"))
    assert (before.history["cost"][:151] == after.history["cost"][:151]).all()
    assert (
        "overshoot" in before.frames.fit.findings and "overshoot" not in after.frames.fit.findings
    )


@pytest.mark.parametrize("handle", range(3))
def test_a_dragged_boundary_passes_through_the_pointer_and_is_the_start(handle):
    link = f"{PAGE}?start=-4,0.5,2"
    panel = mlviz.run(link).panels[0]
    grips = panel.marks[-1]
    x, y = grips.x[handle] + 0.2, grips.y[handle] + 0.5
    start = np.array(panel.action.apply(x, y, handle)["start"])
    assert start @ [1, x, y] == pytest.approx(0, abs=1e-4) and start[2] > 0
    if handle:
        assert start @ [1, grips.x[3 - handle], grips.y[3 - handle]] == pytest.approx(0, abs=1e-4)
    else:
        assert start[1:] == pytest.approx([0.5, 2])
    data, scene = data_of(link), mended(link, Fix("", {"start": start.tolist()}))
    cost = log_loss(data.y, expit(start[0] + data.X @ start[1:]))
    assert scene.history["cost"][0] == pytest.approx(cost)


def test_log_loss_has_a_slope_at_the_least_squares_theta():
    scene, data = preset(PAGE, "Least squares misses the minimum"), data_of(PAGE)
    X = np.c_[np.ones(data.m), data.X]
    theta = np.linalg.lstsq(X, data.y)[0]
    slope = numerical_gradient(lambda t: log_loss(data.y, expit(X @ t)), theta)
    assert scene.result["least_squares"] == pytest.approx(theta)
    assert scene.result["least_squares_slope"] == pytest.approx(slope, abs=1e-7)
    assert np.linalg.norm(slope) > 0.1 and scene.result["stop"] == "converged"


def test_descents_that_blow_up_end_on_numbers_and_the_fix_settles_them():
    link = f"{PAGE}?view=basins&lam=1000&scale=true"
    scene = mlviz.run(link)
    assert scene.result["stop"] == "diverged" and np.isfinite(scene.result["theta"]).all()
    settled = mended(link, scene.notice.fixes[0])
    assert settled.result["stop"] != "diverged" and not settled.notice.alert


@pytest.mark.parametrize("seed", range(3))
def test_log_loss_ends_at_one_cost_or_says_why_not(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(80, 1))
    table = (10.0 ** (seed - 2) * (x + 3), (x[:, 0] + rng.normal(size=80) > 0).astype(int))
    assert "from every start" in mlviz.run(f"{PAGE}?view=basins", data=table).captions[-1]
    slow = mlviz.run(link := f"{PAGE}?view=basins&dataset=exam&seed={seed}")
    assert "before it converged" in slow.notice.text
    assert np.ptp(mended(link, slow.notice.fixes[0]).result["log_loss_costs"]) < 1e-4


def test_a_drag_shows_the_step_that_it_sets():
    assert mlviz.run(PAGE).panels[0].action.at == 0


@pytest.mark.parametrize("view", ["sigmoid", "basins"])
def test_drawn_points_stay_editable_on_the_views_of_one_feature(view):
    scene = mlviz.run(f"{PAGE}?view={view}&dataset=blobs&edits=clear;add:-1,0,0;add:1,1,1")
    (panel,) = (panel for panel in scene.panels if panel.editable)
    assert panel is scene.panels[0]
    assert (panel.x.label, panel.y.label) == ("x₁", "x₂")
    assert scene.model.predict([[-1, 5], [1, 5]]).tolist() == ["negative", "positive"]


def test_the_handles_do_not_give_the_last_boundary_away():
    marks = mlviz.run("logistic-regression").panels[0].marks
    (handles,) = (mark for mark in marks if getattr(mark, "handles", False))
    assert np.flatnonzero(handles.shown.frames).tolist() == [len(handles.shown.frames) - 1]


def test_each_output_is_drawn_at_the_score_of_the_fit_that_it_names():
    x = np.array([-3.0, -1, 0.5, 0, 2, 5])
    y = np.array([1, 1, 1, 0, 0, 0])
    scene = mlviz.run(f"{PAGE}?view=sigmoid&far=2&lam=0.5", data=(x[:, None], y))
    rest = scene.timeline.rest
    with_far = np.r_[x, -3 - 2 * 8], np.r_[y, 1]
    line = np.polyfit(*with_far, 1)
    b, w = oracle(with_far[0][:, None], with_far[1], 0.5)
    z = b + w * x
    expected = [(np.polyval(line, x),) * 2, (z, z >= 0), (z, expit(z))]
    for panel, (across, up) in zip(scene.panels[1:], expected, strict=True):
        assert at(panel.marks[1].x, rest) == pytest.approx(across, abs=1e-5)
        assert at(panel.marks[1].y, rest) == pytest.approx(1.0 * up, abs=1e-5)
    crossings = [at(m.x, rest)[0] for m in scene.panels[0].marks if m.hover == "threshold"]
    assert crossings == pytest.approx([(0.5 - line[1]) / line[0], -b / w], abs=1e-5)


def test_the_curves_of_log_loss_and_the_examples_on_them_follow_their_formulas():
    by_label, by_margin = mlviz.run(f"{PAGE}?view=labels&seed=4&lam=2").panels[:2]
    positive, negative, dots = by_label.marks
    assert positive.y == pytest.approx(-np.log(positive.x))
    assert negative.y == pytest.approx(-np.log(1 - negative.x))
    curve = mark(by_margin, "log(1 + exp(−yz))")
    assert curve.y == pytest.approx(np.log1p(np.exp(-curve.x)))
    h = at(dots.x, -1)
    assert at(dots.y, -1) == pytest.approx(-np.log(np.where(dots.group, h, 1 - h)), abs=1e-6)
