import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from sklearn.linear_model import LogisticRegression, Ridge

import mlviz
from mlviz.errors import SettingError
from mlviz.learn import surfaces
from mlviz.learn.optimizers import LINE_SEARCH, METHODS
from mlviz.live import links
from mlviz.scenes.optimizers import TOPIC
from mlviz.scenes.optimizers.cost import cost_of
from tests.support import at, check_scene, data_of, mark, preset

PAGE = "optimizers"


def path(scene, method):
    return np.column_stack([scene.history[f"{method}_theta{j}"] for j in (0, 1)])


def mended(link, fix):
    changed = TOPIC.change(TOPIC.read(link.partition("?")[2]), fix.changes)
    return mlviz.run(f"{PAGE}?{links.query_of(changed)}")


@pytest.mark.parametrize("query", ["lam=3", "scale=true&holdout=0.3&start=1,2,3"])
def test_the_linear_cost_ends_on_scikit_learns_theta(query):
    link = f"{PAGE}?surface=linear&dataset=houses&{query}"
    train, runs = data_of(link).train, mlviz.run(link).result["runs"]
    fit = Ridge(3 if "lam" in query else 0).fit(train.X, train.y)
    for method in LINE_SEARCH:
        assert runs[method]["theta"] == pytest.approx([fit.intercept_, *fit.coef_], rel=1e-5)


def test_the_logistic_cost_ends_on_scikit_learns_theta():
    link = f"{PAGE}?surface=logistic&dataset=credit&size=400&lam=2&holdout=0.2&steps=400"
    train, scene = data_of(link).train, mlviz.run(link)
    fit = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(train.X, train.y)
    for method in LINE_SEARCH:
        run = scene.result["runs"][method]
        assert run["theta"] == pytest.approx([*fit.intercept_, *fit.coef_[0]], rel=1e-3)
        assert run["cost"] == pytest.approx(scene.result["least_cost"]) and run["heldout_cost"] > 0
    assert all(said in scene.panels[0].note for said in ("held at", "300 of the 320", "training"))


@pytest.mark.parametrize("surface", ["linear", "logistic"])
def test_many_thetas_at_once_match_one_at_a_time(surface):
    query = f"surface={surface}&dataset=moons&lam=2"
    J = cost_of(TOPIC.read(query), data_of(f"{PAGE}?{query}"))
    thetas = np.random.default_rng(0).normal(size=(3, 4))
    costs, gradients = J.survey(thetas)
    for k in range(4):
        cost, gradient = J.f(thetas[:, k])
        assert costs[k] == pytest.approx(cost) and gradients[:, k] == pytest.approx(gradient)


@pytest.mark.parametrize(
    "query",
    [
        "alpha=0.01",
        "surface=valley&alpha=1",
        "surface=linear&dataset=houses&scale=false&alpha=0.002",
        "surface=logistic&dataset=credit&alpha=1&methods=gd",
        "methods=adam&adam_alpha=1000&steps=20",
    ],
)
def test_the_fix_for_a_rate_too_large_lowers_every_cost(query):
    scene = mlviz.run(f"{PAGE}?{query}")
    assert scene.notice.alert and "overshoot" in scene.notice.text
    history = mended(f"{PAGE}?{query}", scene.notice.fixes[0]).history
    assert all(column[-1] < column[0] for name, column in history.items() if "cost" in name)


def test_a_rate_left_over_from_a_steeper_surface_is_pointed_out():
    scene = mlviz.run(f"{PAGE}?surface=valley&methods=gd")
    assert "far smaller" in scene.notice.text
    assert mended(f"{PAGE}?surface=valley&methods=gd", scene.notice.fixes[0]).result["cost"] < 1e-3


def test_separable_classes_have_no_minimum():
    link = f"{PAGE}?surface=logistic&dataset=separable&alpha=0.5"
    scene = mlviz.run(link)
    assert "no minimum" in scene.notice.text and scene.result["least_cost"] == 0
    assert mended(link, scene.notice.fixes[0]).notice is None


def test_data_that_a_made_up_surface_ignores_is_pointed_out():
    assert "does not use your data" in mlviz.run(f"{PAGE}?dataset=file").notice.text


def test_tiny_units_give_no_false_finish():
    x = 1e-12 * np.arange(9.0)
    scene = mlviz.run(f"{PAGE}?surface=linear&methods=lbfgs&alpha=1", data=(x, 5 + 1e12 * x))
    assert scene.result["theta"] == pytest.approx([5, 1e12], rel=1e-3)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("methods=", "at least one"),
        ("start=1,2,3", "needs 2"),
        ("surface=logistic&size=200000&steps=5000", "Too large"),
    ],
)
def test_refusals(query, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        mlviz.run(f"{PAGE}?{query}")


def test_the_bfgs_tab_runs_bfgs_whatever_the_tab_before_it_ran():
    after_newton = mlviz.run(f"{PAGE}?view=curvature&optimizer=newton").result
    assert after_newton["radii"] == pytest.approx(
        preset(PAGE, "Estimating the Hessian").result["radii"]
    )


@pytest.mark.parametrize(
    "query",
    ["start=1,2,3", "surface=linear&start=1,2,3", "surface=formula&formula=log(x)&start=-1,0"],
)
def test_a_start_that_does_not_fit_is_named_so_that_it_can_be_reset(query):
    with pytest.raises(SettingError) as refusal:
        mlviz.run(f"{PAGE}?{query}")
    assert refusal.value.name == "start"


def test_of_many_paths_one_is_bold_and_a_click_on_its_thumbnail_chooses_it():
    chosen = mlviz.run(PAGE).panels[1].action.apply(3.5, -0.5, -1)
    assert chosen == {"optimizer": "newton"}
    labels = [m.label for m in mlviz.run(f"{PAGE}?optimizer=newton").panels[0].marks if m.label]
    assert labels == ["Newton"]


def test_the_basins_have_no_holes_and_a_legend():
    marks = preset(PAGE, "Four local minima").panels[0].marks
    assert marks[0].grid.min() == 0
    assert [m.label for m in marks if m.label] == ["to A", "to B", "to C", "to D"]


@pytest.mark.parametrize("surface", ["linear", "logistic"])
@pytest.mark.parametrize("view", TOPIC.views)
def test_a_table_in_raw_units_opens_well(view, surface):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5000, 10)) * 10.0 ** np.arange(-3, 7) + 50
    y = X[:, 3] + rng.normal(size=5000)
    y = y if surface == "linear" else y > 50
    scene = mlviz.run(f"{PAGE}?view={view}&surface={surface}", data=(X, y))
    assert not (scene.notice and scene.notice.alert)
    if view == "race":
        assert scene.result["runs"]["gd"]["cost"] == pytest.approx(scene.result["least_cost"], 0.01)
        assert scene.result["train_error"] < (1.05 if surface == "linear" else 0.27)


def test_dragging_sets_the_start_in_the_datas_own_units():
    link = f"{PAGE}?surface=linear&scale=true&methods=gd"
    start = mlviz.run(link).panels[0].action.apply(2.0, 1.0, 0)["start"]
    drawn = mark(mlviz.run(f"{link}&start={start[0]},{start[1]}").panels[0], "Gradient descent")
    assert (drawn.x[0], drawn.y[0]) == pytest.approx((2, 1))


@pytest.mark.parametrize("method", LINE_SEARCH)
def test_each_trial_is_on_the_curve_and_its_verdict_fits_the_picture(method):
    scene = mlviz.run(f"{PAGE}?view=search&optimizer={method}&c2=0.5&steps=12")
    panel = scene.panels[0]
    curve, taken, slope = panel.marks[2], mark(panel, "taken"), mark(panel, "slope")
    assert len(scene.captions) == scene.result["evaluations"] - 1
    assert sum("Accepted" in caption for caption in scene.captions) == 12
    for frame, caption in enumerate(scene.captions):
        x = (at(slope.x, frame) + at(slope.x2, frame)) / 2
        y = np.interp(x, curve.x, at(curve.y, frame))
        assert y == pytest.approx(at(taken.y, frame), abs=0.01)
        assert np.isfinite(at(taken.x, frame)).all() == ("Accepted" in caption)
        column = round(x.item() * (len(curve.x) - 1))
        band = at(panel.marks[0].grid, frame)[0]
        assert "Too" not in caption or not band[max(column - 1, 0) : column + 2].all()
        if "Too short" in caption:
            assert at(slope.y2, frame) < at(slope.y, frame)


def test_with_exact_searches_bfgs_learns_a_bowl_in_two_steps():
    result = mlviz.run(f"{PAGE}?view=curvature&surface=valley&c2=0.001").result
    assert result["radii"][0] == pytest.approx([1, 5])
    assert result["steps"] == 2 and result["radii"][-1] == pytest.approx([1, 1])


def test_no_ellipse_is_drawn_where_the_ground_curves_down():
    scene = mlviz.run(f"{PAGE}?view=curvature&surface=wells")
    assert "curves down" in scene.captions[0] and "times the true width" in scene.captions[-1]
    assert np.isnan(at(mark(scene.panels[0], "true curvature").x, 0)).all()


@pytest.mark.parametrize("method", ["gd", "momentum", "adam", "newton"])
def test_a_start_on_the_map_ends_where_its_own_run_does(method):
    shared = f"surface=wells&optimizer={method}&alpha=0.02&adam_alpha=0.1&steps=200"
    scene = mlviz.run(f"{PAGE}?view=starts&{shared}")
    reached, panel = scene.result["reached"], scene.panels[0]
    x, y = (np.linspace(*axis.range, 2 * len(reached) + 1)[1::2] for axis in (panel.x, panel.y))
    for row, column in np.random.default_rng(0).integers(len(reached), size=(6, 2)):
        alone = mlviz.run(f"{PAGE}?{shared}&methods={method}&start={x[column]},{y[row]}").result
        expected = scene.result["minima"][reached[row, column]]
        assert alone["theta"] == pytest.approx(expected, abs=0.01)


def test_a_convex_cost_has_one_basin_and_a_wild_rate_is_mended():
    assert mlviz.run(f"{PAGE}?view=starts&surface=logistic&optimizer=bfgs").result["shares"] == [1]
    link = f"{PAGE}?view=starts&alpha=0.3"
    scene = mlviz.run(link)
    assert scene.result["diverged"] > 0 == mended(link, scene.notice.fixes[0]).result["diverged"]


@st.composite
def degenerate_data(draw):
    m, n = draw(st.sampled_from([1, 2, 3, 12])), draw(st.sampled_from([1, 2, 3, 30]))
    rng = np.random.default_rng(draw(st.integers(0, 9)))
    X = rng.integers(0, draw(st.sampled_from([1, 2, 50])), (m, n)).astype(float)
    if draw(st.booleans()):
        X[:, -1] = 2 * X[:, 0]
    return X * draw(st.sampled_from([1, 1e-12, 1e12])), np.arange(m) % 2


@settings(max_examples=60)
@given(
    degenerate_data(),
    st.fixed_dictionaries(
        {
            "view": st.sampled_from(list(TOPIC.views)),
            "surface": st.sampled_from(["linear", "logistic", "rosenbrock", "wells"]),
            "optimizer": st.sampled_from(["bfgs", *METHODS]),
            "alpha": st.sampled_from([1e-30, 0.01, 1e6]),
            "lam": st.sampled_from([0, 1, 1e9]),
            "scale": st.booleans(),
            "steps": st.sampled_from([1, 8]),
            "start": st.sampled_from(["", "", "1,1", "1e12,-1e12"]),
        }
    ),
)
def test_degenerate_data_gives_a_scene_or_a_message(data, values):
    link = f"{PAGE}?" + "&".join(f"{name}={value}" for name, value in values.items())
    try:
        scene = mlviz.run(link.replace("e+", "e"), data=data)
    except mlviz.InputError as error:
        assert re.search(
            "one class|start has|start needs|this start|one row|two|takes no data", str(error)
        )
    else:
        check_scene(scene)


def test_preset_seven_methods_compared():
    runs = preset(PAGE, "Seven methods compared").result["runs"]
    for method in LINE_SEARCH:
        assert runs[method]["steps"] <= 40 and runs[method]["theta"] == pytest.approx([1, 1], 1e-5)
    assert runs["gd"]["theta"][0] < 0


def test_preset_an_ill_conditioned_cost():
    scene = preset(PAGE, "An ill-conditioned cost")
    across = path(scene, "gd") @ [-0.28, 0.96]
    assert (across[1:] * across[:-1] < 0).all()
    assert [scene.result["runs"][m]["steps"] for m in ("newton", "cg")] == [1, 2]


def test_preset_momentum():
    runs = preset(PAGE, "Momentum").result["runs"]
    assert runs["momentum"]["stop"] == "converged" and np.linalg.norm(runs["gd"]["theta"]) > 1


def test_preset_logistic_regression():
    result = preset(PAGE, "Logistic regression").result
    assert (result["runs"]["newton"]["steps"], result["runs"]["newton"]["stop"]) == (4, "converged")
    assert all(run["cost"] - result["least_cost"] < 0.01 for run in result["runs"].values())


def test_preset_the_wolfe_conditions():
    captions = " ".join(preset(PAGE, "The Wolfe conditions").captions)
    assert all(verdict in captions for verdict in ("Too far", "Too short", "Accepted"))


def test_preset_estimating_the_hessian():
    radii = preset(PAGE, "Estimating the Hessian").result["radii"]
    assert radii[-1] == pytest.approx([1, 1], abs=0.05) and radii[0, 0] < 0.5


def test_preset_four_local_minima():
    result = preset(PAGE, "Four local minima").result
    for minimum in result["minima"]:
        found = optimize.minimize(surfaces.wells, np.sign(minimum), jac=True, method="Newton-CG")
        assert minimum == pytest.approx(found.x, abs=1e-4)
    assert (
        result["depths"].argmin() == 0 and 0.1 < result["shares"].min() < result["shares"][0] < 0.5
    )


def test_preset_momentum_crosses_ridges():
    plain, rolled = (
        preset(PAGE, n).result["reached"] for n in ("Four local minima", "Momentum crosses ridges")
    )
    assert (plain != rolled).mean() > 0.2
    assert (np.diff(rolled[15]) != 0).sum() >= 3 > (np.diff(plain[15]) != 0).sum()


def own_table():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(40, 2)) * [2000, 5]
    return X, X @ [0.1, 20] + rng.normal(size=40)


@pytest.mark.parametrize("view", ["race", "starts"])
def test_a_given_optimiser_keeps_the_declared_rate_and_scaling(view):
    link = f"{PAGE}?view={view}&surface=linear"
    assert "scale=true" in mlviz.run(link, data=own_table()).link
    given = links.parse(mlviz.run(f"{link}&optimizer=gd", data=own_table()).link)[1]
    assert (given.alpha, given.scale) == (TOPIC.read(f"view={view}").alpha, False)


def test_the_starts_on_a_table_get_the_steps_to_arrive():
    table = own_table()
    table[0][:, 1] += table[0][:, 0] / 100
    scene = mlviz.run(f"{PAGE}?view=starts&surface=linear", data=table)
    assert scene.result["shares"][0] > 0.9 and scene.notice is None


def test_only_fixes_that_bring_starts_home_are_offered():
    link = f"{PAGE}?view=starts&alpha=0.00001"
    scene = mlviz.run(link)
    assert [list(fix.changes) for fix in scene.notice.fixes] == [["alpha"], ["optimizer"]]
    for fix in scene.notice.fixes:
        assert mended(link, fix).result["shares"].sum() > 0.5


def test_another_tabs_rate_does_not_overshoot_on_a_made_up_surface():
    link = f"{PAGE}?view=surface&surface=rosenbrock"
    assert mlviz.run(link).result["runs"]["gd"]["stop"] == "max-steps"
    assert mlviz.run(f"{link}&alpha=0.02").result["runs"]["gd"]["stop"] == "diverged"
