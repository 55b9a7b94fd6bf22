import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import mlviz
from tests.support import at, check_scene, data_of, mark, preset

PAGE = "gradient-descent"
THREE = f"{PAGE}?dataset=three-points&steps=10000"


@pytest.mark.parametrize(("alpha", "steps"), [(0.01, 7891), (0.1, 785), (0.3, 259)])
def test_step_counts_of_the_worked_example(alpha, steps):
    result = mlviz.run(f"{THREE}&alpha={alpha}").result
    assert (result["stop"], result["steps"]) == ("converged", steps)


@pytest.mark.parametrize("query", ["scale=true&alpha=0.5", "scale=true&start=9,-3,70&holdout=0.3"])
def test_theta_is_scikit_learns_in_the_datas_own_units(query):
    link = f"{PAGE}?dataset=houses&steps=5000&{query}"
    train = data_of(link).train
    fit = LinearRegression().fit(train.X, train.y)
    assert mlviz.run(link).result["theta"] == pytest.approx([fit.intercept_, *fit.coef_], rel=1e-6)


def test_data_in_tiny_units_is_not_called_converged_at_the_start():
    x = np.arange(5.0)
    result = mlviz.run(f"{PAGE}?steps=5000", data=(x, 1e-9 * (1 + 2 * x))).result
    assert result["theta"] == pytest.approx([1e-9, 2e-9], rel=1e-2, abs=0)


def test_the_stable_limit_is_exact_and_its_fix_converges():
    limit = mlviz.run(THREE).result["stable_rate"]
    assert mlviz.run(f"{THREE}&alpha={0.995 * limit}").result["stop"] == "converged"
    scene = mlviz.run(f"{THREE}&alpha={1.0001 * limit}")
    assert scene.result["stop"] == "diverged" and "0.3606" in scene.notice.text
    fixed = mlviz.run(f"{THREE}&alpha={scene.notice.fixes[0].changes['alpha']}")
    assert fixed.result["stop"] == "converged"


@pytest.mark.parametrize("batch", ["all", "mini", "single"])
def test_every_fix_for_a_blow_up_lowers_the_cost(batch):
    link = f"{PAGE}?dataset=houses&batch={batch}"
    scene = mlviz.run(f"{link}&alpha=1e6")
    check_scene(scene)
    assert scene.result["stop"] == "diverged" and len(scene.notice.fixes) == 2
    for fix in scene.notice.fixes:
        mended = mlviz.run(link + "".join(f"&{k}={v}" for k, v in fix.changes.items()))
        assert mended.result["cost"] < mended.history["cost"][0] / 10


def test_the_picture_shows_the_numbers():
    scene = mlviz.run(THREE)
    assert at(scene.panels[3].marks[0].cells, 0)[1:] == [
        ["θ₀", "0", "− 0.1 ×", "(−5)", "= 0.5"],
        ["θ₁", "0", "− 0.1 ×", "(−11.33)", "= 1.133"],
    ]
    line = mark(scene.panels[0], "h(x)")
    assert at(line.y, 1) == pytest.approx(0.5 + 34 / 30 * np.array(line.x))


def test_a_slice_and_a_sample_are_said_on_the_picture():
    note = mlviz.run(f"{PAGE}?dataset=houses&scale=true&size=5000").panels[0].note
    assert "sliced" in note and "600 of the 5,000" in note


def path(scene):
    return np.column_stack([scene.history["theta0"], scene.history["theta1"]])


def test_preset_downhill():
    scene = preset(PAGE, "Downhill")
    moves = np.linalg.norm(np.diff(path(scene), axis=0), axis=1)
    assert (np.diff(scene.history["cost"]) < 0).all() and moves[0] > 20 * moves[10]


def test_preset_by_hand():
    result = preset(PAGE, "By hand").result
    assert result["steps"] == 785 and result["theta"] == pytest.approx([1, 2], abs=1e-4)


def test_preset_zigzag():
    scene = preset(PAGE, "Zigzag")
    moves = np.diff(path(scene), axis=0)
    assert ((moves[1:] * moves[:-1]).sum(axis=1) < 0).all()
    assert (np.diff(scene.history["cost"]) < 0).all()


def test_preset_too_large():
    scene = preset(PAGE, "Too large")
    assert 1 < 0.3 / scene.result["stable_rate"] < 1.1
    assert (np.diff(scene.history["cost"]) > 0).all() and scene.result["stop"] == "diverged"


def test_preset_standardised():
    scene = preset(PAGE, "Standardised")
    assert scene.result["stop"] == "converged" and scene.result["steps"] <= 30


def test_preset_one_at_a_time():
    cost = preset(PAGE, "One at a time").history["cost"]
    assert (np.diff(cost) > 0).any() and cost[-1] < cost[0] / 10


def test_preset_three_rates():
    result = preset(PAGE, "Three rates").result
    slow, chosen, wild = result["rates"]
    assert slow["cost"] - result["least_cost"] > 100 * (chosen["cost"] - result["least_cost"])
    assert wild["stop"] == "diverged"
