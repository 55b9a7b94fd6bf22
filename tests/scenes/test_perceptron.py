import re

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

import mlviz
from mlviz.learn.features import with_bias
from mlviz.live import experiment, links
from mlviz.words import unspoilt
from mlviz.words.numbers import vector
from tests.support import at, data_of, mark, preset

PAGE = "perceptron"


def weights(scene):
    return np.column_stack([scene.history[f"w{j}"] for j in range(3)])


def test_the_picture_shows_each_update():
    scene, data = mlviz.run(PAGE), data_of(PAGE)
    w, (plane, arrows, _) = weights(scene), scene.panels
    for t in range(1, len(w)):
        lit, added = mark(plane, "mistake"), mark(arrows, "y·x")
        x = np.r_[1, at(lit.x, t), at(lit.y, t)]
        (y,) = 2 * data.y[(x[1:] == data.X).all(axis=1)] - 1
        assert y * w[t - 1] @ x <= 0 and w[t] == pytest.approx(w[t - 1] + y * x)
        ends = [at(value, t)[0] for value in (added.x, added.y, added.x2, added.y2)]
        assert ends == pytest.approx([*w[t - 1, 1:], *w[t, 1:]])
        now = mark(plane, "now")
        assert with_bias(np.c_[at(now.x, t), at(now.y, t)]) @ w[t] == pytest.approx(0, abs=1e-9)


def test_theta_is_in_the_datas_units_and_the_predictor_agrees():
    link = f"{PAGE}?dataset=credit&scale=true&holdout=0.3&algorithm=pocket&order=random"
    data, result = data_of(link), mlviz.run(link).result
    scores = with_bias(data.X) @ result["theta"]
    assert mlviz.run(link).model.decision_function(data.X) == pytest.approx(scores)
    assert result["accuracy"] == np.mean(((scores > 0) == data.y)[~data.held]) > 0.9
    assert result["heldout_accuracy"] == np.mean(((scores > 0) == data.y)[data.held])


def test_separable_data_that_ran_out_of_updates_is_not_called_inseparable():
    scene = mlviz.run(f"{PAGE}?steps=3")
    assert scene.result["stop"] == "max-steps" and scene.result["separable"]
    assert "will halt" in scene.notice.text
    assert mlviz.run(f"{PAGE}?steps={scene.notice.fixes[0].changes['steps']}").notice is None


def test_a_question_too_large_to_settle_is_left_open():
    rng = np.random.default_rng(0)
    scene = mlviz.run(f"{PAGE}?steps=2", data=(rng.normal(size=(400, 200)), np.arange(400) % 2))
    assert scene.result["separable"] is None and "could not be settled" in scene.notice.text


def test_a_start_that_separates_needs_no_update():
    result = mlviz.run(f"{PAGE}?start=-0.3,0.8,0.6").result
    assert (result["steps"], result["stop"]) == (0, "converged")


def test_too_much_work_is_refused():
    with pytest.raises(mlviz.InputError, match="operations"):
        mlviz.run(f"{PAGE}?size=100000&steps=100000")


def test_preset_one_by_one():
    mistakes = preset(PAGE, "Linearly separable data").history["mistakes"]
    assert (np.diff(mistakes) > 0).any() and mistakes[-1] == 0


def test_presets_wide_and_thin_margin():
    wide, thin = (preset(PAGE, name).result for name in ("A wide margin", "A thin margin"))
    assert wide["stop"] == thin["stop"] == "converged"
    assert wide["steps"] <= 3 and thin["steps"] > 50


def test_presets_noise_and_pocket():
    noise, pocket = preset(PAGE, "Noisy labels"), preset(PAGE, "The pocket algorithm")
    assert (data_of(noise.link).y != data_of(PAGE).y).sum() == 4
    assert noise.result["separable"] is False and "not linearly separable" in noise.notice.text
    assert (weights(noise) == weights(pocket)).all()
    mistakes = noise.history["mistakes"]
    assert noise.result["mistakes"] > pocket.result["mistakes"] == mistakes.min()
    assert (pocket.result["theta"] == weights(noise)[mistakes.argmin()]).all()
    assert (pocket.history["pocket_mistakes"] == np.minimum.accumulate(mistakes)).all()


def test_preset_the_bound():
    scene = preset(PAGE, "The mistake bound")
    R, rho, bound = (scene.result[key] for key in ("radius", "margin", "bound"))
    assert bound == pytest.approx(R**2 / rho**2) and bound > 10 * scene.result["steps"]
    along, length = (mark(scene.panels[1], label) for label in ("w*ᵀw", "‖w‖"))
    t = along.x
    assert (np.diff([rho * t, along.y, length.y, R * np.sqrt(t)], axis=0) > -1e-9).all()


def test_preset_staircase():
    scene = preset(PAGE, "No slope to follow")
    stairs = scene.panels[1].marks[0]
    assert (np.diff(stairs.x) * np.diff(stairs.y) == 0).all()
    ringed = (mark(scene.panels[0], "mistake").size.frames > 0).sum(axis=1)
    assert (ringed == scene.history["mistakes"]).all()
    loss = scene.history["log_loss"]
    slope = (loss[41] - loss[39]) / np.radians(6)
    assert "slope 0 here" in scene.captions[40] and f"slope {slope:.2g} " in scene.captions[40]


@pytest.mark.parametrize("query", ["order=random", "order=shuffled&flip=0.1&algorithm=pocket"])
def test_a_bar_opens_a_run_with_the_very_numbers_of_that_repeat(query):
    link = f"{PAGE}?{query}&steps=40&holdout=0.3&eta=0.5"
    scene = mlviz.run(f"{link}&repeats=30")
    runs, bars = scene.result["repeats"], scene.panels[0].marks[0]
    assert {len(values) for values in runs.values()} == {30} and len(bars.x) > 1
    for place in bars.x[:4]:
        run = scene.panels[0].action.apply(place, 0, -1)["run"]
        alone = mlviz.run(f"{link}&run={run}").result
        for key in ("steps", "cost", "validation_error"):
            assert alone[key] == pytest.approx(runs[key][run])


def test_repeats_are_judged_by_the_work_that_runs_really_take():
    link = f"{PAGE}?order=shuffled&steps=100000&repeats=200"
    assert mlviz.run(link).result["repeats"]["converged"].all()
    with pytest.raises(mlviz.InputError, match="fewer repeats"):
        mlviz.run(f"{PAGE}?order=shuffled&steps=2000&repeats=10000&flip=0.1")


def test_every_update_is_true_as_printed():
    for caption in mlviz.run(f"{PAGE}?flip=0.1&eta=0.3").captions[1:]:
        vectors = re.findall(r"\((.*?)\)", caption.replace("−", "-"))
        before, x, after = (np.array(each.split(","), dtype=float) for each in vectors)
        by_hand = before + (0.3 if ") +" in caption else -0.3) * x
        assert by_hand == pytest.approx(after, rel=5.01e-3, abs=1e-12)


def test_raw_units_are_standardised_and_no_mistakes_means_every_row_on_its_colour():
    scene, data = mlviz.run(f"{PAGE}?dataset=penguins"), data_of(f"{PAGE}?dataset=penguins")
    assert scene.result["accuracy"] == 1 and "Feature scaling" in scene.lead
    assert ((at(mark(scene.panels[0], data.classes).x, -1) > 0) == data.y).all()
    assert mlviz.run(f"{PAGE}?dataset=penguins&scale=false").result["accuracy"] < 0.7


def test_the_pointer_reads_each_points_score():
    scene, data = mlviz.run(PAGE), data_of(PAGE)
    scores = at(mark(scene.panels[0], data.classes).value, 3)
    assert scores == pytest.approx(with_bias(data.X) @ weights(scene)[3], abs=1e-5)


@pytest.mark.parametrize("bias", [-1.5, 0, 0.37, 2])
@pytest.mark.parametrize("angle", [0, 120, 250])
def test_the_angle_is_under_90_just_when_the_score_is_positive(bias, angle):
    result, data = mlviz.run(f"{PAGE}?view=angle&angle={angle}&bias={bias}").result, data_of(PAGE)
    assert (result["angle"] < 90) == (result["score"] > 0) and result["theta"][0] == bias
    wrong = (with_bias(data.X) @ result["theta"] > 0) != data.y
    assert result["mistakes"] == wrong.sum()


def test_presets_a_mistake_and_many_runs():
    assert (
        "positive, so it is a mistake"
        in at(preset(PAGE, "A misclassified example").panels[1].marks[0].lines, 20)[2]
    )
    runs = preset(PAGE, "The order matters").result["repeats"]
    assert runs["converged"].all() and runs["steps"].max() > 3 * runs["steps"].min()


@pytest.mark.parametrize("seed", range(3))
def test_a_table_that_no_line_separates_opens_on_the_pocket(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=(300, 4))
    table = X, (X @ [1, -1, 2, 1] > 1.3) != (rng.random(300) < 0.1)
    assert mlviz.run(PAGE, data=table).result["accuracy"] > 0.8
    assert "Pocket" not in mlviz.run(f"{PAGE}?steps=50", data=table).lead


def test_more_updates_are_offered_only_if_they_are_enough():
    for link in (f"{PAGE}?steps=1", f"{PAGE}?dataset=penguins&scale=false"):
        topic, settings, _ = links.parse(link)
        fixed = [topic.change(settings, fix.changes) for fix in mlviz.run(link).notice.fixes]
        assert {experiment.build(topic, each).result["stop"] for each in fixed} == {"converged"}


def test_with_a_pocket_the_regions_are_those_of_its_predictions():
    scene = mlviz.run(f"{PAGE}?algorithm=pocket&flip=0.2&steps=60&seed=5")
    kept = scene.history["pocket_mistakes"]
    assert scene.history["mistakes"][-1] > kept[-1]
    (positive,) = (each for each in scene.panels[0].marks if each.color == "class1")
    for frame in range(1, len(kept)):
        w = weights(scene)[scene.history["mistakes"][: frame + 1].argmin()]
        corners = with_bias(np.c_[at(positive.x, frame), at(positive.y, frame)])
        assert (corners @ w)[:2] == pytest.approx(0, abs=1e-9) and (corners @ w)[2:].min() > 0


@pytest.mark.parametrize("seed", [0, 1, 2, 10**18 - 1])
def test_the_update_asked_for_is_the_one_that_the_picture_goes_on_to_make(seed):
    link = f"{PAGE}?exercise=update&seed={seed}"
    scene, exercise = mlviz.run(link), mlviz.exercise(link)
    ring = mark(scene.panels[0], "mistake")
    assert vector([1, *at(ring.x, 0), *at(ring.y, 0)]) in exercise.question
    assert vector(weights(scene)[0]) in exercise.question
    assert exercise.mark(f"{weights(scene)[1, 1]:.6f}")


def test_drawn_points_are_written_without_rounding_errors():
    rng = np.random.default_rng(0)
    for _ in range(5):
        table = rng.uniform(-2, 2, (12, 2)).round(3), np.arange(12) % 2
        captions = mlviz.run(f"{PAGE}?algorithm=pla&steps=100", data=table).captions
        assert not re.search(r"\.\d{4}", " ".join(captions))


@pytest.mark.parametrize("query", ["eta=0.3&start=1,-2,0.5", "dataset=blobs&noise=0&scale=true"])
def test_the_proof_is_drawn_with_the_true_margin_and_radius(query):
    link = f"{PAGE}?view=bound&seed=8&steps=5000&{query}"
    scene, data = mlviz.run(link), data_of(link)
    scaled, eta = "scale" in query, 0.3 if "eta" in query else 1
    centre, unit = (data.X.mean(axis=0), data.X.std(axis=0, ddof=1)) if scaled else (0, 1)
    X, y = with_bias((data.X - centre) / unit), 2 * data.y - 1
    margins = LinearConstraint(y[:, None] * X, lb=1)
    best = minimize(lambda w: w @ w, np.zeros(3), constraints=margins, tol=1e-12).x
    rho, radius = 1 / np.linalg.norm(best), np.linalg.norm(X, axis=1).max()
    edge = mark(scene.panels[0], "w*ᵀx = ±ρ")
    on_edge = with_bias((np.c_[edge.x, edge.y] - centre) / unit)
    assert on_edge @ best * rho == pytest.approx(rho, abs=1e-4)
    ceiling, floor, star = scene.panels[1].marks[:3]
    start = np.zeros(3) if scaled else np.array([1, -2, 0.5])
    assert ceiling.y**2 == pytest.approx(start @ start + ceiling.x * (eta * radius) ** 2)
    assert floor.y == pytest.approx(rho * start @ best + floor.x * eta * rho, abs=1e-3, rel=1e-4)
    assert star.y**2 == pytest.approx(start @ start + star.x * (eta * radius) ** 2)


@pytest.mark.parametrize("query", ["angle=200&bias=0.7", "angle=33&bias=-1.2&probe=-1,1"])
def test_the_arrow_w_stands_on_the_boundary_and_the_angle_written_is_the_one_drawn(query):
    scene = mlviz.run(f"{PAGE}?view=angle&seed=1&{query}")
    rest, theta = scene.timeline.rest, scene.result["theta"]
    arrows = [mark(scene.panels[0], label) for label in ("w", "x")]
    tail, w_head, x_head = (
        np.r_[at(x, rest), at(y, rest)]
        for x, y in [(arrows[0].x, arrows[0].y), *((each.x2, each.y2) for each in arrows)]
    )
    w, x = ((head - tail) / np.linalg.norm(head - tail) for head in (w_head, x_head))
    assert theta @ [1, *tail] == pytest.approx(0, abs=1e-9) and w == pytest.approx(theta[1:])
    assert np.degrees(np.arccos(w @ x)) == pytest.approx(scene.result["angle"])


def test_the_staircase_is_the_mistakes_counted_one_by_one():
    link = f"{PAGE}?view=staircase&flip=0.2&size=30&seed=9"
    stairs, data = mlviz.run(link).panels[1].marks[0], data_of(link)
    angles = np.radians(stairs.x.reshape(-1, 2).mean(axis=1))
    scores = np.c_[np.cos(angles), np.sin(angles)] @ (data.X - data.X.mean(axis=0)).T
    assert (stairs.y[::2] == ((scores > 0) != data.y).sum(axis=1)).all()


@pytest.mark.parametrize("view", ["updates", "bound"])
def test_that_xor_has_no_margin_is_kept_from_a_question(view):
    scene = mlviz.run(f"{PAGE}?dataset=xor&view={view}")
    note = scene.panels[-1].note
    assert "no margin" in note and not unspoilt(note)
    (boxes,) = (each for each in scene.panels[0].marks if getattr(each, "shape", "") == "square")
    assert boxes.spoiler
