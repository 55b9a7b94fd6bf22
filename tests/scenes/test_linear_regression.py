import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import mlviz
from mlviz.learn.optimizers import METHODS
from tests.support import at, data_of, mark, preset

PAGE = "linear-regression"


def cells(panel, frame=-1):
    return at(panel.marks[0].cells, frame)


def followed(link, fix):
    topic_link, _, query = link.partition("?")
    values = dict(pair.split("=") for pair in query.split("&")) | fix.changes
    return mlviz.run(f"{topic_link}?" + "&".join(f"{k}={v}" for k, v in values.items()))


@pytest.mark.parametrize("query", ["solver=normal", *(f"optimizer={name}" for name in METHODS)])
def test_every_solver_reaches_scikit_learns_ridge_on_the_training_rows(query):
    link = f"{PAGE}?degree=2&lam=3&holdout=0.3&alpha=0&steps=3000&{query}"
    data, result = data_of(link), mlviz.run(link).result
    terms = PolynomialFeatures(2, include_bias=False).fit_transform(data.X)
    scaled = StandardScaler().fit(terms[~data.held]).transform(terms)
    m = data.train.m  # scikit-learn divides by the population deviation
    fit = Ridge(3 * m / (m - 1)).fit(scaled[~data.held], data.train.y)
    expected = fit.predict(scaled)
    assert result["stop"] == "converged"
    assert result["theta"][0] + terms @ result["theta"][1:] == pytest.approx(expected, rel=1e-6)
    missed = (expected - data.y)[data.held]
    assert result["heldout_error"] == pytest.approx((missed**2).mean(), rel=1e-5)


def test_the_fixes_for_a_blow_up_and_for_a_crawl_work():
    link = f"{PAGE}?scale=false"
    blown = mlviz.run(link)
    assert blown.result["stop"] == "diverged"
    automatic, standardise = blown.notice.fixes
    assert followed(link, standardise).result["stop"] == "converged"
    crawl = followed(link, automatic)
    assert crawl.result["stop"] == "max-steps" and "narrow valley" in crawl.notice.text
    for fix in crawl.notice.fixes:
        result = followed(f"{link}&alpha=0", fix).result
        assert result["cost"] == pytest.approx(result["least_cost"])


def test_the_calculated_steps_are_those_of_a_longer_run():
    link = f"{PAGE}?view=scaling&dataset=line&scale=false"
    needed = mlviz.run(f"{link}&steps=5").result["steps_needed"]
    assert needed == mlviz.run(f"{link}&steps=5000").result["steps"] > 5


def test_newton_needs_no_scaling():
    raw = mlviz.run(f"{PAGE}?view=scaling&optimizer=newton").result["raw"]
    assert raw["stop"] == "converged" and raw["steps"] <= 2


def test_the_tables_hold_the_real_numbers():
    design, system = mlviz.run(f"{PAGE}?view=normal&lam=2").panels[:2]
    assert cells(design)[:2] == [["", "1", "x₁", "x₂", "y"], ["", "1", "−1", "0", "−1"]]
    assert cells(system)[1:] == [
        ["1", "5", "3", "5", "24"],
        ["x₁", "3", "9", "8", "40"],
        ["x₂", "5", "8", "17", "59"],
    ]


def test_preset_two_features():
    scene = preset(PAGE, "Two features")
    heights = scene.panels[0].marks[0].grid
    assert not at(heights, 0).any() and np.ptp(at(heights, -1)) > 300
    assert scene.result["theta"] == pytest.approx(scene.result["optimum"], rel=1e-6)


def test_preset_five_features():
    points = preset(PAGE, "Five features").panels[0].marks[1]
    for rows in (points.hollow, ~points.hollow):
        before, after = (np.abs(at(points.y, k) - points.x)[rows].mean() for k in (0, -1))
        assert after < before / 15


def test_preset_polynomial_regression():
    scene = preset(PAGE, "Polynomial regression")
    slopes = np.diff(at(mark(scene.panels[0], "h(x)").y, -1))
    assert np.count_nonzero(np.diff(np.sign(slopes))) == 2
    assert scene.result["condition"] < np.inf and len(scene.result["theta"]) == 4


def test_preset_raw_and_standardised():
    result = preset(PAGE, "Raw and standardised").result
    raw, scaled = result["raw"], result["standardised"]
    assert raw["steps_needed"] > 1e6 and scaled["stop"] == "converged" and scaled["steps"] < 20
    X = np.c_[np.ones(50), data_of(f"{PAGE}?view=scaling").X]
    assert raw["condition"] == pytest.approx(np.linalg.cond(X.T @ X)) and scaled["condition"] < 2


def test_preset_solving_in_one_step():
    result = preset(PAGE, "Solving in one step").result
    assert result["theta"] == pytest.approx([1, 3, 2], rel=1e-12) and result["steps"] == 1
    assert result["descent"] == pytest.approx([1, 3, 2], abs=1e-5) and result["descent_steps"] > 100


def test_preset_a_redundant_feature():
    scene = preset(PAGE, "A redundant feature")
    for found in ("theta", "descent"):
        assert scene.result[found] == pytest.approx([1, 1.5, 1.5, 2], abs=1e-5)
    minima = mark(scene.panels[3], "all minima")
    assert minima.x + minima.y == pytest.approx(3) and "singular" in scene.notice.text


def test_preset_lambda_makes_the_minimum_unique():
    scene = preset(PAGE, "λ makes the minimum unique")
    floors = mark(scene.panels[0], "direction of least curvature").z.frames
    assert np.ptp(floors[0]) < 1e-12 and (np.diff(floors[1:], 2) > 0).all()
    assert floors.min(axis=1) == pytest.approx(scene.history["cost"])
    assert ["many minima" in caption for caption in scene.captions[:2]] == [True, False]
    solved = mlviz.run(f"{PAGE}?dataset=line&size=30&duplicate=true&solver=normal&lam=30").result
    assert scene.result["theta"] == pytest.approx(solved["theta"])


def test_preset_descent_or_normal_equation():
    scene = preset(PAGE, "Descent or normal equation")
    even, history = scene.result["break_even"], scene.history
    assert 750 < even < 850
    assert ((history["normal_equation"] < history["descent"]) == (history["features"] < even)).all()


def test_scaling_always_descends():
    result = mlviz.run(f"{PAGE}?view=scaling&solver=normal").result
    assert (result["raw"]["stop"], result["raw"]["steps"]) == ("max-steps", 200)


def test_the_normal_equation_shows_every_theta_of_five_features():
    answer = mlviz.run(f"{PAGE}?view=normal&dataset=flats").panels[2]
    assert cells(answer)[0][-1] == "θ₅"


def test_a_model_with_a_copied_column_predicts_the_users_own_rows():
    model = mlviz.run(f"{PAGE}?view=normal&duplicate=true").model
    assert model.predict([[2, 5]]) == pytest.approx([17])
