import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import mlviz
from tests.support import at, check_scene, data_of, mark, preset, texts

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
        ["θ₀", "0", "− 0.1", "× (−5)", " = 0.5"],
        ["θ₁", "0", "− 0.1", "× (−11.33)", " = 1.133"],
    ]
    line = mark(scene.panels[0], "h(x)")
    assert at(line.y, 1) == pytest.approx(0.5 + 34 / 30 * np.array(line.x))


def test_a_slice_and_a_sample_are_said_on_the_picture():
    note = mlviz.run(f"{PAGE}?view=squares&dataset=houses&scale=true&size=5000").panels[0].note
    assert "at its mean" in note and "600 of the 5,000" in note


def path(scene):
    return np.column_stack([scene.history["theta0"], scene.history["theta1"]])


def test_preset_a_good_learning_rate():
    scene = preset(PAGE, "A good learning rate")
    moves = np.linalg.norm(np.diff(path(scene), axis=0), axis=1)
    assert (np.diff(scene.history["cost"]) < 0).all() and moves[0] > 20 * moves[10]


def test_preset_check_a_step_by_hand():
    result = preset(PAGE, "Check a step by hand").result
    assert result["steps"] == 785 and result["theta"] == pytest.approx([1, 2], abs=1e-4)


def test_preset_oscillation():
    scene = preset(PAGE, "Oscillation")
    moves = np.diff(path(scene), axis=0)
    assert ((moves[1:] * moves[:-1]).sum(axis=1) < 0).all()
    assert (np.diff(scene.history["cost"]) < 0).all()


def test_preset_divergence():
    scene = preset(PAGE, "Divergence")
    assert 1 < 0.3 / scene.result["stable_rate"] < 1.1
    assert (np.diff(scene.history["cost"]) > 0).all() and scene.result["stop"] == "diverged"


def test_preset_feature_scaling():
    scene = preset(PAGE, "Feature scaling")
    assert scene.result["stop"] == "converged" and scene.result["steps"] <= 30


def test_preset_stochastic_gradient_descent():
    cost = preset(PAGE, "Stochastic gradient descent").history["cost"]
    assert (np.diff(cost) > 0).any() and cost[-1] < cost[0] / 10


def test_preset_too_small_and_too_large():
    result = preset(PAGE, "Too small and too large").result
    slow, chosen, wild = result["rates"]
    assert slow["cost"] - result["least_cost"] > 100 * (chosen["cost"] - result["least_cost"])
    assert wild["stop"] == "diverged"


def test_preset_lowering_alpha_mid_run():
    scene = preset(PAGE, "Lowering α mid-run")
    changes = np.diff(scene.history["cost"])
    assert (changes[:8] > 0).all() and (changes[8:] < 0).all() and scene.notice is None
    assert "α = 0.1" in texts(scene.panels[2])
    rates = [at(scene.panels[3].marks[0].cells, frame)[1][2] for frame in (7, 8)]
    assert rates == ["− 0.29", "− 0.1"]


def test_a_chosen_rate_or_scaling_is_obeyed_and_the_rest_is_suited():
    data = np.arange(5.0, 25), 1.2 * np.arange(5.0, 25) - 4 + np.cos(np.arange(20))
    for query in ("", "steps=300"):
        scene = mlviz.run(f"{PAGE}?{query}", data=data)
        assert scene.result["stop"] == "converged" and "Chosen to suit" in scene.lead
    for query in ("scale=false", "alpha=0.1"):
        assert mlviz.run(f"{PAGE}?{query}", data=data).result["stop"] == "diverged"


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("alpha", [0.02, 0.2, 0.25, 0.4])
def test_a_wild_stochastic_run_is_noticed_and_its_fix_calms_it(seed, alpha):
    link = f"{PAGE}?batch=single&seed={seed}"
    scene = mlviz.run(f"{link}&alpha={alpha}")
    if alpha == 0.02:
        assert scene.notice is None or not scene.notice.alert
        return
    assert "overshoot" in scene.notice.text
    calm = mlviz.run(f"{link}&alpha={scene.notice.fixes[0].changes['alpha']}")
    assert calm.notice is None or not calm.notice.alert
    assert calm.history["cost"][-20:].mean() < scene.history["cost"][-20:].mean()


@pytest.mark.parametrize("query", ["", "scale=true", "view=squares", "view=squares&dataset=houses"])
def test_dragging_a_ring_moves_that_end_of_the_first_line_and_not_the_axes(query):
    before = mlviz.run(f"{PAGE}?{query}").panels[0]
    low, high = before.y.range
    assert low < 0 < high
    start = before.action.apply(0, high / 2, 1)["start"]
    scene = mlviz.run(f"{PAGE}?{query}&start={','.join(map(str, start))}")
    after = scene.panels[0]
    (rings,) = (each for each in after.marks if getattr(each, "handles", False))
    line = mark(after, "h(x)")
    heights = np.interp(rings.x, line.x, at(line.y, 0))
    assert heights == pytest.approx([0, high / 2], abs=high / 500) and after.y == before.y
    assert path(scene)[0] == pytest.approx(start[:2])


def test_a_zigzag_stays_on_the_map_and_a_blow_up_is_cut_where_it_leaves():
    for alpha, outside in ((0.27, 0), (0.3, 1)):
        panel = mlviz.run(f"{PAGE}?alpha={alpha}").panels[1]
        (line,) = (each for each in panel.marks if each.pinnable)
        low, high = panel.y.range
        assert ((line.y < low) | (line.y > high)).sum() == outside
        assert ("leaves the picture" in panel.note) == bool(outside)


def test_the_squares_add_up_to_the_cost_and_the_half_leaves_the_lowest_point():
    scene = mlviz.run(f"{PAGE}?view=squares")
    boxes = mark(scene.panels[0], "squared residual")
    wide, high = np.abs(at(boxes.x2, -1) - boxes.x), np.abs(at(boxes.y2, -1) - boxes.y)
    assert scene.panels[0].equal and wide == pytest.approx(high)
    assert (wide * high).mean() / 2 == pytest.approx(scene.result["cost"])
    data, theta0 = data_of(f"{PAGE}?view=squares"), scene.result["theta"][0]
    for name, share in (("without the ½", 1), ("J, with it", 0.5)):
        curve = mark(scene.panels[1], name)
        misses = theta0 + at(curve.x, -1)[:, None] * data.X[:, 0] - data.y
        assert at(curve.y, -1) == pytest.approx(share * (misses**2).mean(axis=1))


@pytest.mark.parametrize("frame", [0, -1])
def test_the_step_is_the_mean_of_the_arrows_and_normal_to_the_contour(frame):
    panel = mlviz.run(f"{PAGE}?view=gradient").panels[0]
    pulls, step = (
        np.array([at(arrow.x2, frame), at(arrow.y2, frame)])
        for arrow in (mark(panel, "one example"), mark(panel, "their mean, −α∇J"))
    )
    assert pulls.mean(axis=1) == pytest.approx(step)
    contour = mark(panel, "contour of J")
    before, here, after = np.c_[at(contour.x, frame), at(contour.y, frame)][59:62]
    tangent = (after - before) / np.linalg.norm(after - before)
    assert here == pytest.approx(0, abs=1e-9) and tangent @ step == pytest.approx(0, abs=1e-6)
