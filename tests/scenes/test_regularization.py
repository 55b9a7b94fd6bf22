import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

import mlviz
from tests.live.browser import Tab
from tests.support import at, data_of, mark, preset, preset_link

PAGE = "regularization"


@pytest.mark.parametrize("over", ["lam", "degree"])
def test_a_regression_rests_on_the_settings_and_reports_errors_without_the_penalty(over):
    link = f"{PAGE}?degree=4&lam=0.37&over={over}"
    scene, data = mlviz.run(link), data_of(link)
    result = scene.result
    assert scene.timeline.values[scene.timeline.rest] == result[over]
    assert scene.timeline.setting == over
    same = "linear-regression?dataset=curve&size=30&holdout=0.5&degree=4&lam=0.37&solver=normal"
    for key in ("theta", "cost"):
        assert result[key] == pytest.approx(mlviz.run(same).result[key], rel=1e-10)
    squares = (np.polyval(result["theta"][::-1], data.X[:, 0]) - data.y) ** 2
    assert result["error"] == pytest.approx(squares[~data.held].mean())
    assert result["heldout_error"] == pytest.approx(squares[data.held].mean())


@pytest.mark.parametrize("over", ["lam", "degree"])
def test_a_classification_is_scikit_learns(over):
    link = f"{PAGE}?view=classification&degree=3&lam=0.7&scale=false&over={over}"
    result, data = mlviz.run(link).result, data_of(link)
    X = PolynomialFeatures(3, include_bias=False).fit_transform(data.X)
    fit = LogisticRegression(C=1 / 0.7, solver="newton-cholesky", tol=1e-12)
    fit.fit(X[~data.held], data.train.y)
    assert result["theta"] == pytest.approx([*fit.intercept_, *fit.coef_[0]], abs=1e-7)
    assert result["accuracy"] == fit.score(X[~data.held], data.train.y)
    held = log_loss(data.heldout.y, fit.predict_proba(X[data.held]))
    assert result["heldout_error"] == pytest.approx(held) and result["stop"] == "converged"


def test_separable_rows_have_no_optimum_without_a_penalty():
    link = f"{PAGE}?view=classification&dataset=separable&degree=2"
    scene = mlviz.run(f"{link}&lam=0")
    assert "no minimum" in scene.notice.text and scene.result["stop"] == "max-steps"
    assert "not regularised" in mlviz.run(f"{link}&lam=1&penalised=5").notice.text
    assert "no minimum" not in mlviz.run(f"{link}&lam=1").notice.text


def test_a_large_penalty_overshoots_and_the_fix_converges():
    link = f"{PAGE}?view=decay&lam=1000&steps=500"
    assert mlviz.run(link).result["stop"] == "converged"
    scene = mlviz.run(f"{link}&alpha=0.5")
    assert scene.result["stop"] == "diverged"
    result = mlviz.run(f"{link}&alpha={scene.notice.fixes[0].changes['alpha']}").result
    assert result["theta"] == pytest.approx(result["optimum"], abs=1e-4)


def test_dragging_in_the_decay_view_sets_the_two_weights_of_the_start():
    action = mlviz.run(f"{PAGE}?view=decay").panels[0].action
    assert action.apply(1.5, -0.5, 0) == {"start": [0, 1.5, -0.5]}


def test_preset_just_right():
    scene = preset(PAGE, "Validation curve")
    (dots,) = (each for each in scene.panels[2].marks if each.value is not None)
    held, weights = scene.history["heldout_error"], dots.value.frames
    assert {"x", "x⁵", "x⁹"} <= set(scene.panels[2].marks[-1].text)
    assert (np.diff(np.linalg.norm(weights, axis=1)) < 0).all()
    assert scene.result["best_lam"] == scene.result["lam"] and held[[0, -1]].min() > 4 * held.min()


def test_preset_overfit():
    result = preset(PAGE, "Overfitting").result
    assert result["error"] < 0.3**2 / 5 and result["heldout_error"] > 1000 * result["error"]


def test_preset_underfit():
    scene, good = preset(PAGE, "Underfitting"), preset(PAGE, "Validation curve").result
    line = at(mark(scene.panels[0], "h(x)").y, scene.timeline.rest)
    assert np.ptp(line) < np.ptp(scene.panels[0].y.range) / 8
    assert all(scene.result[key] > 4 * good[key] for key in ("error", "heldout_error"))


def test_preset_by_degree():
    scene = preset(PAGE, "Choosing the degree")
    held = scene.history["heldout_error"]
    assert (np.diff(scene.history["error"]) < 1e-12).all()
    assert scene.result["best_degree"] == 5 and held[8:].min() > 100 * held.min()


def test_preset_a_boundary():
    scene = preset(PAGE, "A smoother decision boundary")
    assert scene.history["accuracy"][0] == 1
    assert scene.result["heldout_accuracy"] > scene.history["heldout_accuracy"][0] + 0.1


def test_preset_drop_the_two_highest_terms():
    scene, data = preset(PAGE, "Drop x³ and x⁴"), data_of(preset_link(PAGE, "Drop x³ and x⁴"))
    x, theta = data.X[:, 0], scene.result["theta"]
    assert np.abs(theta[3:]).max() < 0.005 < abs(scene.history["theta4"][0]) / 50
    quadratic = np.polyfit(x, data.y, 2)
    assert np.polyval(theta[::-1], x) == pytest.approx(np.polyval(quadratic, x), abs=0.02)
    limit = mark(scene.panels[0], "without those terms")
    assert limit.y == pytest.approx(np.polyval(quadratic, limit.x))


def test_preset_two_arrows():
    scene = preset(PAGE, "Shrinking against the gradient")
    path = np.c_[scene.history["theta1"], scene.history["theta2"]]
    shrink, gradient = (
        np.c_[arrow.x2.frames, arrow.y2.frames] - path
        for arrow in (
            mark(scene.panels[0], name) for name in ("shrink", "−α × gradient of the error")
        )
    )
    assert shrink == pytest.approx(-path / 4)
    assert (shrink + gradient)[:-1] == pytest.approx(np.diff(path, axis=0))
    assert gradient[-1] == pytest.approx(-shrink[-1], abs=2e-3)


def test_preset_too_few_rows():
    scene = preset(PAGE, "More parameters than examples")
    conditions, X = scene.history["condition"], np.vander([1.0, 2, 3], 4, increasing=True)
    assert conditions[0] == np.inf and np.isfinite(conditions[1:]).all()
    system = X.T @ X + np.diag([0, 1, 1, 1])
    assert scene.result["theta"] == pytest.approx(np.linalg.solve(system, X.T @ [3, 5, 7]))
    assert scene.result["condition"] == pytest.approx(np.linalg.cond(system))
    table = at(scene.panels[0].marks[0].cells, scene.timeline.rest)
    assert [list(map(float, row[1:5])) for row in table[1:]] == system.tolist()


def test_the_lasso_is_scikit_learns():
    link = f"{PAGE}?penalty=l1&degree=4&lam=0.2&scale=false"
    result, train = mlviz.run(link).result, data_of(link).train
    X = PolynomialFeatures(4, include_bias=False).fit_transform(train.X)
    fit = Lasso(0.2 / train.m, tol=1e-13, max_iter=100_000).fit(X, train.y)
    assert result["theta"] == pytest.approx([fit.intercept_, *fit.coef_], rel=1e-7, abs=0)
    assert result["cost"] == pytest.approx(
        result["error"] / 2 + fit.alpha * np.abs(fit.coef_).sum()
    )
    assert result["zeros"] == (fit.coef_ == 0).sum() > 0


def test_preset_lasso():
    zeros = preset(PAGE, "The lasso drops terms").history["zeros"]
    assert zeros[0] == 0 and zeros[-1] == 9 and len(set(zeros)) > 5


def test_preset_diamond_and_circle():
    result = preset(PAGE, "Why the lasso gives zeros").result
    assert result["lasso"]["theta"][2] == 0 < result["lasso"]["theta"][1]
    assert result["ridge"]["theta"].all()


@pytest.mark.parametrize("query", ["", "dataset=flats&scale=true&lam=100"])
def test_the_contour_touches_each_shape_and_does_not_enter_it(query):
    scene = mlviz.run(f"{PAGE}?view=shapes&{query}")
    for panel, norm in zip(scene.panels, (2, 1), strict=False):
        shape, contour = (
            np.linalg.norm(
                [at(line.x, scene.timeline.rest), at(line.y, scene.timeline.rest)], norm, 0
            )
            for line in (mark(panel, "same penalty"), mark(panel, "same error"))
        )
        assert shape[0] * (1 - 1e-9) <= np.nanmin(contour) < 1.02 * shape[0]


@pytest.mark.parametrize("view", ["decay", "equation"])
def test_a_view_that_has_no_lasso_says_so(view):
    assert "lasso" in mlviz.run(f"{PAGE}?view={view}&penalty=l1").notice.text


def test_a_curve_of_degree_15_passes_through_its_points():
    link = f"{PAGE}?degree=15&lam=0"
    line, train = mark(mlviz.run(link).panels[0], "h(x)"), data_of(link).train
    assert np.interp(train.X[:, 0], line.x, at(line.y, 0)) == pytest.approx(train.y, abs=1e-4)


def test_weight_decay_opens_on_its_own_degree_and_does_not_diverge_on_a_large_penalty():
    tab = Tab(PAGE).set(lam=1000)
    tab.set(view="decay")
    assert (tab.settings.degree, tab.settings.lam) == (1, 1000) and "overshoot" not in tab.said
    tab.set(view="regression")
    assert tab.settings.degree == 9


def test_a_given_scaling_keeps_the_declared_rate_of_weight_decay():
    scene = mlviz.run(f"{PAGE}?view=decay&lam=1000&scale=false")
    assert scene.result["stop"] == "diverged" and "alpha=0.5" in scene.link


def test_the_lassos_penalty_follows_the_units_of_a_table():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (40, 1))
    y = np.sin(3 * x[:, 0]) + 0.2 * rng.normal(size=40)
    small, large = (mlviz.run(f"{PAGE}?penalty=l1", data=(x, k * y)).result for k in (1, 1e5))
    assert large["lam"] == pytest.approx(1e5 * small["lam"])
    assert 0 < small["zeros"] == large["zeros"] < 9


def test_the_arrows_of_weight_decay_are_the_two_terms_of_the_update():
    link = f"{PAGE}?view=decay&lam=7&alpha=0.2&start=1,-2,3&seed=3"
    scene, data = mlviz.run(link), data_of(link)
    X = np.c_[np.ones(data.m), data.X]
    thetas = np.column_stack([scene.history[f"theta{j}"] for j in range(3)])
    gradients = (thetas @ X.T - data.y) @ X / data.m
    moves = {"shrink": -0.2 * 7 / data.m * thetas, "−α × gradient of the error": -0.2 * gradients}
    for label, move in moves.items():
        arrow = mark(scene.panels[0], label)
        drawn = np.c_[arrow.x2.frames - arrow.x.frames, arrow.y2.frames - arrow.y.frames]
        assert drawn == pytest.approx(move[:, 1:])


@pytest.mark.parametrize("scale", [False, True])
def test_the_shapes_are_drawn_in_the_units_that_their_axes_name(scale):
    link = f"{PAGE}?view=shapes&lam=4&seed=3&scale={scale}"
    scene, data = mlviz.run(link), data_of(link)
    units = data.X.std(axis=0, ddof=1) if scale else np.ones(2)
    X = (data.X - data.X.mean(axis=0)) / units
    y = data.y - data.y.mean()
    rest = scene.timeline.rest
    assert ("standardised" in scene.captions[rest]) == scale
    for panel, name, norm in zip(scene.panels, ("ridge", "lasso"), (2, 1), strict=False):

        def drawn(label, panel=panel):
            line = mark(panel, label)
            places = np.c_[at(line.x, rest), at(line.y, rest)]
            return places[np.isfinite(places[:, 0])]

        w = scene.result[name]["theta"][1:] * units
        assert ("standardised" in panel.x.label) == scale
        assert drawn("least error")[0] == pytest.approx(np.linalg.lstsq(X, y)[0])
        errors = ((drawn("same error") @ X.T - y) ** 2).mean(axis=1)
        assert errors == pytest.approx(np.mean((X @ w - y) ** 2))
        sizes = np.linalg.norm(drawn("same penalty"), norm, axis=1)
        assert sizes == pytest.approx(np.linalg.norm(w, norm))


def test_the_normal_equation_of_a_wide_table_is_refused():
    X = np.random.default_rng(0).normal(size=(30, 1200))
    with pytest.raises(mlviz.InputError, match="fewer features"):
        mlviz.run(f"{PAGE}?view=equation", data=(X, X[:, 0]))


@pytest.mark.parametrize("seed", range(3))
def test_the_exercise_on_decay_asks_for_the_step_in_its_picture(seed):
    link = f"{PAGE}?exercise=decay-step&seed={seed}"
    scene = mlviz.run(link)
    answer = float(str(mlviz.exercise(link).answer).replace("−", "-"))
    assert answer == pytest.approx(scene.history["theta1"][1], abs=0.006)
    assert "The next step" not in [panel.title for panel in scene.panels]
