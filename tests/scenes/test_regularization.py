import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

import mlviz
from tests.support import at, data_of, mark, preset, preset_link

PAGE = "regularization"


@pytest.mark.parametrize("over", ["lam", "degree"])
def test_a_regression_rests_on_the_settings_and_reports_errors_without_the_penalty(over):
    link = f"{PAGE}?degree=4&lam=0.37&over={over}"
    scene, data = mlviz.run(link), data_of(link)
    result = scene.result
    assert scene.timeline.values[scene.timeline.rest] == result[over]
    same = "linear-regression?dataset=curve&size=30&holdout=0.5&degree=4&lam=0.37&solver=normal"
    for key in ("theta", "cost"):
        assert result[key] == pytest.approx(mlviz.run(same).result[key], rel=1e-10)
    halves = (np.polyval(result["theta"][::-1], data.X[:, 0]) - data.y) ** 2 / 2
    assert result["error"] == pytest.approx(halves[~data.held].mean())
    assert result["heldout_error"] == pytest.approx(halves[data.held].mean())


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
    assert "no optimum" in scene.notice.text and scene.result["stop"] == "max-steps"
    assert "unpenalised" in mlviz.run(f"{link}&lam=1&penalised=5").notice.text
    assert mlviz.run(f"{link}&lam=1").notice is None


def test_a_large_penalty_overshoots_and_the_fix_converges():
    link = f"{PAGE}?view=decay&lam=1000&steps=500"
    scene = mlviz.run(link)
    assert scene.result["stop"] == "diverged"
    result = mlviz.run(f"{link}&alpha={scene.notice.fixes[0].changes['alpha']}").result
    assert result["theta"] == pytest.approx(result["optimum"], abs=1e-4)


def test_dragging_in_the_decay_view_sets_the_two_weights_of_the_start():
    action = mlviz.run(f"{PAGE}?view=decay").panels[0].action
    assert action.apply(1.5, -0.5, 0) == {"start": [0, 1.5, -0.5]}


def test_preset_just_right():
    scene = preset(PAGE, "Just right")
    held, weights = scene.history["heldout_error"], scene.panels[2].marks[1].value.frames
    assert (np.diff(np.linalg.norm(weights, axis=1)) < 0).all()
    assert scene.result["best_lam"] == scene.result["lam"] and held[[0, -1]].min() > 4 * held.min()


def test_preset_overfit():
    result = preset(PAGE, "Overfit").result
    assert result["error"] < 0.3**2 / 2 / 5 and result["heldout_error"] > 1000 * result["error"]


def test_preset_underfit():
    scene, good = preset(PAGE, "Underfit"), preset(PAGE, "Just right").result
    line = at(mark(scene.panels[0], "h(x)").y, scene.timeline.rest)
    assert np.ptp(line) < np.ptp(scene.panels[0].y.range) / 8
    assert all(scene.result[key] > 4 * good[key] for key in ("error", "heldout_error"))


def test_preset_by_degree():
    scene = preset(PAGE, "By degree")
    held = scene.history["heldout_error"]
    assert (np.diff(scene.history["error"]) < 1e-12).all()
    assert scene.result["best_degree"] == 5 and held[8:].min() > 100 * held.min()


def test_preset_a_boundary():
    scene = preset(PAGE, "A boundary")
    assert scene.history["accuracy"][0] == 1
    assert scene.result["heldout_accuracy"] > scene.history["heldout_accuracy"][0] + 0.1


def test_preset_drop_the_two_highest_terms():
    scene, data = preset(PAGE, "Drop x³ and x⁴"), data_of(preset_link(PAGE, "Drop x³ and x⁴"))
    x, theta = data.X[:, 0], scene.result["theta"]
    assert np.abs(theta[3:]).max() < 0.005 < abs(scene.history["theta4"][0]) / 50
    quadratic = np.polyfit(x, data.y, 2)
    assert np.polyval(theta[::-1], x) == pytest.approx(np.polyval(quadratic, x), abs=0.02)
    limit = mark(scene.panels[0], "without them")
    assert limit.y == pytest.approx(np.polyval(quadratic, limit.x))


def test_preset_two_arrows():
    scene = preset(PAGE, "Two arrows")
    path = np.c_[scene.history["theta1"], scene.history["theta2"]]
    shrink, gradient = (
        np.c_[arrow.x2.frames, arrow.y2.frames] - path
        for arrow in (mark(scene.panels[0], name) for name in ("shrink", "gradient"))
    )
    assert shrink == pytest.approx(-path / 4)
    assert (shrink + gradient)[:-1] == pytest.approx(np.diff(path, axis=0))
    assert gradient[-1] == pytest.approx(-shrink[-1], abs=2e-3)


def test_preset_too_few_rows():
    scene = preset(PAGE, "Too few rows")
    conditions, X = scene.history["condition"], np.vander([1.0, 2, 3], 4, increasing=True)
    assert conditions[0] == np.inf and np.isfinite(conditions[1:]).all()
    system = X.T @ X + np.diag([0, 1, 1, 1])
    assert scene.result["theta"] == pytest.approx(np.linalg.solve(system, X.T @ [3, 5, 7]))
    assert scene.result["condition"] == pytest.approx(np.linalg.cond(system))
    table = at(scene.panels[0].marks[0].cells, scene.timeline.rest)
    assert [list(map(float, row[1:5])) for row in table[1:]] == system.tolist()
