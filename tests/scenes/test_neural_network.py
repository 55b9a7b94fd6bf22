import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import mlviz
from mlviz import progress
from mlviz.learn.network import ACTIVATIONS, Architecture, with_bias_unit
from mlviz.live import links
from mlviz.models.frames import over_steps
from mlviz.player.marks import Field, Line, Points, Segments
from mlviz.scenes.neural_network.diagnosis import diagnose
from mlviz.scenes.neural_network.settings import network_of
from tests.live.browser import Tab
from tests.support import at, check_scene, data_of, mark, preset, preset_link

PAGE = "neural-network"


def run(query):
    return mlviz.run(f"{PAGE}?{query}")


def fixed(scene, fix=0):
    topic, chosen, _ = links.parse(scene.link)
    return mlviz.run(links.link_of(topic, topic.change(chosen, scene.notice.fixes[fix].changes)))


def of_kind(panel, kind):
    return [mark for mark in panel.marks if isinstance(mark, kind)]


def is_straight(line, frame=-1):
    points = np.column_stack([at(line.x, frame), at(line.y, frame)])
    points = points[np.isfinite(points).all(axis=1)]
    along, across = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return across < 0.005 * along


def scores_of(result, sizes, inputs):
    network = Architecture(sizes, ACTIVATIONS["tanh"])
    return network.forward(result["theta"], with_bias_unit(inputs.T))[1]


def test_xor_needs_a_hidden_layer():
    without, with_one = (
        preset(PAGE, "XOR with no hidden layer"),
        preset(PAGE, "XOR with a hidden layer"),
    )
    assert without.result["stop"] == "converged" and without.result["accuracy"] < 0.6
    assert is_straight(of_kind(without.panels[1], Line)[0])
    assert min(with_one.result["accuracy"], with_one.result["heldout_accuracy"]) > 0.95


def test_too_small_too_large_and_penalised():
    small, large, held_back = (
        preset(PAGE, n) for n in ("Underfitting", "Overfitting", "Regularisation")
    )
    assert small.result["loss"] > 0.4 and large.result["loss"] < 0.2
    assert large.result["heldout_loss"] > 2 * np.nanmin(large.history["heldout_loss"])
    assert held_back.result["heldout_loss"] < large.result["heldout_loss"] / 2
    assert np.linalg.norm(held_back.result["theta"]) < np.linalg.norm(large.result["theta"])
    assert "Overfitting" in large.notice.text
    assert fixed(large, 1).result["heldout_loss"] == np.nanmin(large.history["heldout_loss"])


def test_a_zero_start_leaves_twins_and_a_straight_boundary():
    scene = preset(PAGE, "Zero initialisation")
    assert (
        np.isfinite(mark(scene.panels[0], "equal units").y.frames).sum(axis=1).tolist() == [3] * 60
    )
    assert is_straight(of_kind(scene.panels[1], Line)[0])
    assert fixed(scene).result["twin_units"] == 0
    assert run("init=equal&layers=5,7").result["twin_units"] == 4 + 6


def test_the_spiral_is_learned_from_nine_seeds_in_ten_and_its_scene_is_small():
    link, good = preset_link(PAGE, "A deep network"), 0
    for seed in range(10):
        data, chosen = data_of(f"{link}&seed={seed}"), links.parse(f"{link}&seed={seed}")[1]
        good += network_of(chosen).fit(data.train).error(data.heldout) <= 0.05
    scene = mlviz.run(link)
    assert good >= 9 and scene.result["heldout_accuracy"] > 0.95
    assert len(check_scene(scene)) < 250_000 and len(of_kind(scene.panels[0], Field)) == 2 + 24 + 1


def test_three_units_fit_the_wave_down_to_its_noise():
    scene = preset(PAGE, "Regression")
    curve = mark(scene.panels[1], "h(x)")
    inside = np.abs(curve.x) < 0.9
    assert_allclose(at(curve.y, -1)[inside], np.sin(np.pi * curve.x[inside]), atol=0.15)
    assert scene.result["loss"] < 0.15**2


def test_with_no_hidden_layer_it_is_logistic_or_ridge_regression():
    query = "dataset=blobs&layers=&lam=2&scale=false&holdout=0&optimizer=bfgs"
    data = data_of(f"{PAGE}?{query}")
    theirs = LogisticRegression(C=1 / 2, tol=1e-10).fit(data.X, data.y)
    assert_allclose(run(query).result["theta"], [*theirs.intercept_, *theirs.coef_[0]], atol=1e-4)
    query = "dataset=houses&layers=&lam=5&holdout=0&optimizer=lbfgs"
    data, result = data_of(f"{PAGE}?{query}"), run(query).result
    scaled = StandardScaler().fit_transform(data.X) * np.sqrt(1 - 1 / data.m)
    theirs = Ridge(5).fit(scaled, data.y)
    predicted = theirs.predict(scaled)
    assert_allclose(scores_of(result, (2, 1), data.X)[0], predicted, rtol=1e-4)
    cost = (((predicted - data.y) ** 2).sum() + 5 * (theirs.coef_**2).sum()) / (2 * data.m)
    assert result["cost"] == pytest.approx(cost, rel=1e-6)


def test_theta_is_in_the_units_of_the_raw_inputs_and_the_predictor_agrees():
    link = f"{PAGE}?dataset=credit&inputs=x1,x2sq,sin1&steps=40"
    data, result = data_of(link), mlviz.run(link).result
    x1, x2 = data.X.T
    (z,) = scores_of(result, (3, 4, 3, 1), np.column_stack([x1, x2**2, np.sin(x1)]))
    assert_allclose(mlviz.run(link).model.decision_function(data.X), z, atol=1e-4)
    assert result["accuracy"] == ((z >= 0) == data.y)[~data.held].mean()


def test_alpha_and_lambda_keep_the_start_and_training_further_keeps_the_steps():
    short = run("steps=30&batch_size=32")
    starts = [of_kind(s.panels[0], Segments)[0] for s in (short, run("steps=5&alpha=0.1&lam=1"))]
    assert (at(starts[0].value, 0) == at(starts[1].value, 0)).all()
    longer = run("steps=60&batch_size=32")
    assert short.panels[2].action.apply(0, 0, -1) == {"steps": longer.result["steps"]}
    assert (longer.history["batch_cost"][:31] == short.history["batch_cost"]).all()
    assert longer.result["cost"] < short.result["cost"]


def test_l1_drives_more_weights_to_zero_than_l2():
    tiny = [
        (np.abs(run(f"layers=8&lam=1&alpha=0.02&penalty={name}").result["theta"]) < 0.02).sum()
        for name in ("l1", "l2")
    ]
    assert tiny[0] > tiny[1]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("dataset=curve&activation=relu&optimizer=momentum&alpha=1000", "overshoot"),
        ("optimizer=gd&alpha=100&steps=50", "overshoot"),
        ("activation=relu&alpha=3&steps=50", "are dead"),
        ("dataset=houses&scale=false&steps=30", "raw units"),
    ],
)
def test_a_failure_is_explained_and_its_fix_helps(query, words):
    scene = run(query)
    check_scene(scene)
    assert words in scene.notice.text
    assert fixed(scene).result["loss"] < scene.result["loss"]


def test_dead_units_are_those_that_are_off_on_every_training_row():
    query = "activation=relu&alpha=1&layers=8&steps=30"
    scene, X = run(query), data_of(f"{PAGE}?{query}").train.X
    off = (scene.result["weights"][0] @ with_bias_unit(X.T) <= 0).all(axis=1)
    assert off.any() and (np.isfinite(at(mark(scene.panels[0], "dead").y, -1)) == off).all()


def test_wide_layers_are_drawn_in_summary_and_six_classes_are_learned():
    scene = run("dataset=clusters&classes=6&layers=20&steps=60")
    assert len(of_kind(scene.panels[0], Field)) == 2 + 8 + 6 and "wide" in scene.panels[0].note
    assert scene.result["accuracy"] > 0.95


@pytest.mark.parametrize("layers", ["", "4,1", "4,2", "4,3", "8,20"])
def test_the_hidden_space_is_of_the_same_network_and_a_straight_line_classifies(layers):
    query = f"dataset=moons&layers={layers}&steps=80&holdout=0&size=300&alpha=0.03"
    scene, y = run(f"view=hidden&{query}"), data_of(f"{PAGE}?{query}").y
    assert (scene.result["theta"] == run(query).result["theta"]).all()
    (points,), cut = of_kind(scene.panels[0], Points), mark(scene.panels[0], "decision boundary")
    across = at(cut.x, -1)[np.isfinite(at(cut.x, -1))]
    assert np.ptp(across) < 0.01
    right = np.mean((at(points.x, -1) >= across[0]) == y)
    assert max(right, 1 - right) == pytest.approx(scene.result["accuracy"], abs=0.011)
    assert min(np.ptp(at(points.x, -1)), np.ptp(at(points.y, -1))) > 1.9


def test_in_the_hidden_space_three_classes_lie_on_their_own_regions():
    query = "view=hidden&dataset=clusters&layers=6&steps=60&holdout=0"
    scene = run(query)
    (points,), (field,) = (of_kind(scene.panels[0], kind) for kind in (Points, Field))
    grid = at(field.grid, -1)
    columns, rows = (
        np.round((at(v, -1) - ends[0]) / np.ptp(ends) * (len(grid) - 1)).astype(int)
        for v, ends in ((points.x, field.x), (points.y, field.y))
    )
    said = scene.frames.fit.predict(data_of(f"{PAGE}?{query}").X)
    assert np.mean(grid[rows, columns] == said) > 0.98


def test_digits_are_read_and_every_misread_one_is_shown_and_can_be_chosen():
    scene = run("view=digits")
    counts, misread, panel = scene.result["confusion"], scene.result["misread"], scene.panels[0]
    assert counts.trace() / counts.sum() == scene.result["heldout_accuracy"] > 0.94
    assert counts.sum() - counts.trace() == len(misread) and len(scene.panels) == 4
    tiles = of_kind(panel, Field)
    chosen = [panel.action.apply(np.mean(t.x), np.mean(t.y), -1)["example"] for t in tiles]
    assert sorted(chosen) == sorted(misread)


def judged(chosen, data):
    with np.errstate(all="ignore"):
        return over_steps(network_of(chosen), data)


@pytest.mark.parametrize(
    ("query", "finding", "words"),
    [
        ("layers=2", "too-small", "underfits"),
        ("layers=8,8,8&alpha=3", "overshoot", "overshoot"),
        ("alpha=3", "overshoot", "overshoot"),
        ("layers=8,8,8,8,8,8&activation=sigmoid", "vanishing-gradient", "vanishes"),
        ("layers=8,8,8,8,8,8&activation=sigmoid&optimizer=gd", "vanishing-gradient", "vanishes"),
        ("layers=8,8,8&lam=10", "too-much-penalty", "regularisation"),
        ("layers=8,8,8&optimizer=gd", "unfinished", "before it converged"),
        ("layers=8,8,8&inputs=x1", "too-small", "underfits"),
    ],
)
def test_each_failure_on_the_spiral_is_named_and_its_fix_works(query, finding, words):
    for seed, size, noise in [(0, 300, 0.2), (1, 150, 0.2), (2, 300, 0.35), (3, 600, 0.1)]:
        link = f"{PAGE}?dataset=spiral&{query}&seed={seed}&size={size}&noise={noise}"
        (topic, chosen, _), data = links.parse(link), data_of(link)
        before = judged(chosen, data)
        notice = diagnose(before.fit.model, before)
        assert before.fit.findings - {"twin-units"} == {finding} and words in notice.text, link
        after = judged(topic.change(chosen, notice.fixes[0].changes), data)
        assert after.fit.learned.on_train.loss[-1] < 0.8 * before.fit.learned.on_train.loss[-1], (
            link
        )


@pytest.mark.parametrize("data", ["circles", "blobs&noise=1", "skewed", "credit", "houses"])
def test_a_run_that_does_as_well_as_the_data_allows_is_not_called_a_failure(data):
    for seed in range(3):
        link = f"{PAGE}?dataset={data}&seed={seed}"
        frames = judged(links.parse(link)[1], data_of(link))
        notice = diagnose(frames.fit.model, frames)
        assert notice is None or not notice.alert, link


def test_it_says_so_where_the_evidence_cannot_decide():
    notice = run("dataset=spiral&layers=4&seed=1").notice
    assert "more than one" in notice.text and len(notice.fixes) == 2
    rng = np.random.default_rng(0)
    noise = mlviz.run(f"{PAGE}?layers=", data=(rng.normal(size=(800, 2)), rng.integers(0, 2, 800)))
    assert "may say little" in noise.notice.text and "too-small" not in noise.result["findings"]


def test_a_schedule_keeps_the_earlier_steps_and_the_history_has_every_steps_weights():
    plain, changed = run("steps=90"), run("steps=90&schedule=40:0.001")
    before, after = (
        np.array([scene.history[f"theta{j}"] for j in range(31)]).T for scene in (plain, changed)
    )
    assert (before[:41] == after[:41]).all() and (before[41] != after[41]).all()
    assert len(before) == 91 and (before[-1] == plain.result["theta"]).all()
    assert_allclose(before[17], run("steps=17").result["theta"])
    wide = run("layers=128,128&steps=70&size=20").history
    assert len({len(column) for column in wide.values()}) == 1 and wide["step"][-1] == 70


def test_a_bar_opens_that_very_run_on_the_same_data():
    query = "dataset=xor&layers=2&steps=60&repeats=6"
    scene = run(query)
    costs = scene.result["repeats"]["cost"]
    assert costs[0] == pytest.approx(scene.result["cost"]) and len(set(costs)) == 6
    which = scene.panels[3].action.apply(costs.max(), 0, -1)["run"]
    opened = run(f"{query}&run={which}")
    assert which and opened.result["cost"] == pytest.approx(costs[which])
    assert (opened.frames.fit.train.X == scene.frames.fit.train.X).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_small_network_reaches_several_optima_and_the_svm_one(seed):
    scene = run(f"view=restarts&seed={seed}&run=2")
    assert scene.result["endings"] > 1 and "different local minima" in scene.captions[0]
    assert_allclose(scene.result["svm_costs"], scene.result["svm_costs"][0], rtol=1e-5)
    assert scene.result["cost"] == scene.result["repeats"]["cost"][scene.timeline.rest]
    assert "same cost" in run(f"view=restarts&seed={seed}&layers=").captions[0]


def test_polynomial_terms_are_counted_as_scikit_learn_counts_them():
    result = run("view=terms&width=37&degree=3&layers=25").result
    assert result["terms"] == PolynomialFeatures(3).fit(np.zeros((1, 37))).n_output_features_
    assert result["network_weights"] == 38 * 25 + 26


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("inputs=", "at least one input"),
        ("layers=128,128,128&steps=50000", "operations"),
        ("layers=64,64&optimizer=bfgs&steps=5", "BFGS"),
    ],
)
def test_refusals_name_their_cause(query, words):
    with pytest.raises(mlviz.InputError, match=words):
        run(query)


def test_a_long_run_can_be_abandoned():
    def leave(done):
        if done > 0.001:
            raise TimeoutError(done)

    with progress.watched_by(leave), pytest.raises(TimeoutError, match=r"0\.001"):
        run("steps=50000")


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    shape=st.tuples(st.sampled_from([1, 2, 3, 12]), st.sampled_from([1, 2, 3, 30])),
    unit=st.sampled_from([0, 1e-12, 1, 1e12]),
    classes=st.sampled_from([0, 2, 3]),
    chosen=st.fixed_dictionaries(
        {
            name: st.sampled_from(values.split())
            for name, values in {
                "view": "network hidden",
                "alpha": "1e-30 0.1 1e6",
                "lam": "0 1 1e9",
                "layers": ", 1 9,2",
                "activation": "sigmoid tanh relu",
                "inputs": "x1,x2 x2 x1sq,x1x2,sin2",
                "optimizer": "gd momentum adam cg bfgs lbfgs",
                "init": "random equal zero",
                "penalty": "l1 l2",
                "batch_size": "1 256",
                "scale": "true false",
                "holdout": "0 0 0.3",
            }.items()
        }
    ),
)
def test_degenerate_data_gives_a_scene_or_a_refusal(shape, unit, classes, chosen):
    rng = np.random.default_rng(0)
    X = unit * rng.integers(0, 3, shape)
    y = np.arange(len(X)) % classes if classes else unit * rng.normal(size=len(X))
    query = "&".join(f"{name}={value}" for name, value in chosen.items())
    try:
        scene = mlviz.run(f"{PAGE}?steps=8&{query}", data=(X, y))
    except mlviz.InputError:
        assert len(X) < 12 or (chosen["inputs"] == "x2" and shape[1] == 1) or not unit
    else:
        assert check_scene(scene)


def test_a_preset_stays_on_its_tab_and_layers_chosen_by_hand_go_along():
    tab = Tab(preset_link(PAGE, "A deep network"))
    model = network_of(tab.settings)
    assert tab.choose("view", "hidden").settings.layers == (4, 2)
    assert tab.choose("view", "digits").settings.layers == (16,)
    assert Tab(PAGE).set(layers="5,2").choose("view", "hidden").settings.layers == (5, 2)
    assert network_of(tab.choose("view", "network").settings) == model


@pytest.mark.parametrize(
    "query",
    [
        "dataset=spiral&seed=238&noise=0.5&lam=3&activation=sigmoid",
        "dataset=circles&seed=300&size=150&layers=1&lam=30",
        "dataset=xor&seed=516&alpha=0.003&lam=30&inputs=x1",
        "dataset=curve&seed=410&size=150&noise=0.05&alpha=0.3",
        "dataset=spiral&seed=334&size=150&optimizer=gd&steps=30&activation=relu",
    ],
)
def test_with_several_faults_at_once_every_fix_still_lowers_the_loss(query):
    scene = run(query)
    assert scene.notice.fixes
    for k in range(len(scene.notice.fixes)):
        assert fixed(scene, k).result["loss"] < 0.96 * scene.result["loss"]


@pytest.mark.parametrize("seed", [31, 47, 58])
def test_a_run_cut_short_is_unfinished_and_not_overshooting(seed):
    scene = run(f"dataset=curve&layers=8,8,8&steps=15&seed={seed}")
    assert "before it converged" in scene.notice.text


def test_random_labels_are_not_passed_off_as_learned():
    rng = np.random.default_rng(3)
    scene = mlviz.run(PAGE, data=(rng.normal(size=(200, 3)), rng.normal(size=200)))
    assert "say little about y" in scene.notice.text
    assert f"{scene.result['validation_error']:.3g} in validation" in scene.captions[-1]


def test_the_history_ends_on_the_results_weights():
    scene = run("")
    theta = scene.result["theta"]
    assert_allclose([scene.history[f"theta{j}"][-1] for j in range(len(theta))], theta)


@pytest.mark.parametrize(
    ("query", "finding", "setting"),
    [("alpha=1", "overshoot", "alpha"), ("lam=30", "too-much-penalty", "lam")],
)
def test_on_digits_the_setting_at_fault_is_blamed(query, finding, setting):
    scene = run(f"view=digits&{query}")
    assert scene.result["findings"] == [finding]
    (fix,) = scene.notice.fixes
    assert setting in fix.changes and fixed(scene).result["accuracy"] > 0.95


@pytest.mark.parametrize("view", ["network", "hidden", "restarts"])
def test_every_view_opens_on_a_wide_table(view):
    X = np.random.default_rng(0).normal(size=(30, 900))
    assert check_scene(mlviz.run(f"{PAGE}?view={view}&steps=20", data=(X, np.arange(30) % 2)))


def test_the_boundary_and_the_loss_curves_are_those_of_the_weights_in_the_history():
    query = "dataset=moons&layers=3&lam=2&inputs=x1,x2sq&steps=40&seed=4"
    scene, data = run(query), data_of(f"{PAGE}?{query}")
    theta = np.array([scene.history[f"theta{j}"][25] for j in range(13)])

    def z(x1, x2):
        hidden = np.tanh(theta[:9].reshape(3, 3) @ [np.ones_like(x1), x1, x2**2])
        return theta[9] + theta[10:] @ hidden

    boundary = mark(scene.panels[1], "decision boundary")
    on_it = z(at(boundary.x, 25), at(boundary.y, 25))
    assert np.isfinite(on_it).sum() > 20 and np.nanmax(np.abs(on_it)) < 0.02
    for label, part in [("training", data.train), ("validation", data.heldout)]:
        loss = np.log1p(np.exp((1 - 2 * part.y) * z(*part.X.T))).mean()
        assert mark(scene.panels[2], label).y[25] == pytest.approx(loss, rel=1e-4)


def test_a_units_tile_is_its_activation_over_the_plane():
    scene = run("dataset=xor&layers=2&activation=sigmoid&scale=false&steps=30")
    x1, x2, _, tile, _ = (at(each.grid, -1) for each in of_kind(scene.panels[0], Field))
    bias, w1, w2 = scene.result["weights"][0][1]
    assert_allclose(tile, 1 / (1 + np.exp(-bias - w1 * x1 - w2 * x2)), atol=0.02)


def test_ten_digits_in_a_table_are_classes():
    digits = data_of("multiclass?dataset=digits")
    scene = mlviz.run(f"{PAGE}?layers=16&steps=60", data=(digits.X, digits.y))
    assert check_scene(scene) and scene.result["heldout_accuracy"] > 0.9
