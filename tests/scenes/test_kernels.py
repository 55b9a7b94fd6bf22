import re
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator
from sklearn.svm import SVC

import mlviz
from mlviz.data.strings import read_lines
from mlviz.errors import SettingError
from mlviz.learn import kernels
from mlviz.models.kernels import histograms
from mlviz.models.svm import ON_HISTOGRAMS
from mlviz.scenes.kernels import TOPIC, sequences
from mlviz.scenes.kernels.settings import SIMILARITIES
from mlviz.scenes.kernels.strings import shared_letters
from tests.support import at, check_scene, data_of, mark, preset

PAGE = "kernels"


def least_cost(K, y, C):
    fit = SVC(kernel="precomputed", C=C, tol=1e-8).fit(K, y)
    beta = fit.dual_coef_[0]
    return abs(beta).sum() - beta @ K[np.ix_(fit.support_, fit.support_)] @ beta / 2


def test_the_probe_matches_a_hand_calculation():
    result = mlviz.run(f"{PAGE}?landmarks=0,0,2,3,4,-1&probe=0,0&sigma=5&bias=0.25").result
    assert result["similarities"] == pytest.approx([1, np.exp(-0.5)])
    assert result["score"] == pytest.approx(2.25 - np.exp(-0.5))


def test_three_bumps():
    scene = preset(PAGE, "A larger σ reaches further")
    loops = mark(scene.panels[0], "decision boundary").x
    assert [np.isnan(at(loops, frame)).sum() for frame in (0, scene.timeline.rest)] == [2, 1]
    assert scene.history["score"][0] < 0 < scene.result["score"]


@pytest.mark.parametrize(
    ("click", "handle", "changes"),
    [
        ("positive", -1, {"landmarks": [0, 0, 1, 3, 0, 2, 2.5, 1, 1]}),
        ("negative", -1, {"landmarks": [0, 0, 1, 3, 0, 2, 2.5, 1, -1]}),
        ("remove", -1, {"landmarks": [0, 0, 1]}),
        ("positive", 0, {"landmarks": [2.5, 1, 1, 3, 0, 2]}),
        ("remove", 0, {}),
        ("positive", 2, {"probe": [2.5, 1]}),
    ],
)
def test_landmarks_are_placed_moved_and_removed(click, handle, changes):
    scene = mlviz.run(f"{PAGE}?landmarks=0,0,1,3,0,2&click={click}")
    assert scene.panels[0].action.apply(2.5, 1, handle) == changes


@pytest.mark.parametrize(("handle", "x", "left"), [(0, 0, [3, 0, 2]), (1, 3.1, [0, 0, 1])])
def test_a_click_on_a_landmark_itself_removes_it(handle, x, left):
    action = mlviz.run(f"{PAGE}?landmarks=0,0,1,3,0,2&click=remove").panels[0].action
    assert action.apply(x, 0, handle) == {"landmarks": left}


@pytest.mark.parametrize(("query", "name"), [("probe=1", "probe"), ("landmarks=1,2", "landmarks")])
def test_a_list_that_does_not_fit_names_its_setting(query, name):
    with pytest.raises(SettingError) as raised:
        mlviz.run(f"{PAGE}?{query}")
    assert raised.value.name == name


@pytest.mark.parametrize("sigma", [0.3, 0.01])
def test_far_from_every_landmark_the_nearest_decides(sigma):
    scene = mlviz.run(f"{PAGE}?bias=0&sigma={sigma}&probe=3.9,2.3")
    assert scene.timeline.setting == "sigma" and scene.timeline.values[scene.timeline.rest] == sigma
    assert scene.captions[scene.timeline.rest].endswith("negative.")
    assert not [caption for caption in scene.captions if re.search(r"\de−|= 0\. ", caption)]


@pytest.mark.parametrize("seed", range(10))
def test_the_probes_sum_is_true_as_printed(seed):
    rng = np.random.default_rng(seed)
    table, bias = ",".join(map(str, rng.uniform(-2, 2, 9).round(3))), rng.uniform(-1, 1)
    captions = mlviz.run(f"{PAGE}?landmarks={table}&bias={bias:.2f}").captions
    sums = [re.search(r"scores (.*) = (\S+)\. ", text.replace("−", "-")) for text in captions]
    assert sum(map(bool, sums)) > len(captions) / 2
    for found in filter(None, sums):
        terms = [term.split(" × ") for term in re.sub("[()]", "", found[1]).split(" + ")]
        total = sum(np.prod(np.array(term, dtype=float)) for term in terms)
        assert float(f"{round(total, 12):.2g}") == float(found[2])


@pytest.mark.parametrize("sigma", [0.3, 1])
def test_the_kernel_keeps_its_peak_and_the_density_its_area(sigma):
    scene = mlviz.run(f"{PAGE}?view=bell&sigma={sigma}")
    (x, kernel), (_, density) = (
        (at(panel.marks[2].x, scene.timeline.rest), at(panel.marks[2].y, scene.timeline.rest))
        for panel in scene.panels
    )
    assert (kernel.max(), np.trapezoid(density, x)) == pytest.approx((1, 1), rel=1e-3)
    drawn = np.trapezoid(kernel, x), density.max()
    assert drawn == pytest.approx((scene.result["kernel_area"], scene.result["density_peak"]), 1e-3)


@pytest.mark.parametrize(
    ("lines", "labels"),
    [
        ("spam free money, click here|ham see you", "spam|ham"),
        ("spam free money, click here|ham, hello", "spam|ham"),
        ("spam free money, click here|ham hello, you", "spam|ham"),
        ("spam win, now|spam win, big|spam offer|ham hi", "spam|spam|spam|ham"),
        ("not spam, hello|spam, win", "not spam|spam"),
        ("very good, yes|very bad, no", "very good|very bad"),
        ("old news item\tone, two|other\tthree", "old news item|other"),
        ("垃圾，免费领取|正常，明天见", "垃圾|正常"),
    ],
)
def test_where_a_label_ends(lines, labels):
    assert read_lines(lines.replace("|", "\n"))[0] == labels.split("|")


def test_two_strings_are_enough_and_a_new_one_is_predicted():
    lines = quote("spam free money, click here\nham see you at noon")
    scene = mlviz.run(f"{PAGE}?view=strings&lines={lines}")
    assert scene.result["accuracy"] == 1 and "no validation set" in scene.notice.text
    assert scene.model.predict(["more money", "at noon"]).tolist() == ["spam", "ham"]
    typed = mlviz.run(f"{PAGE}?view=strings&lines={lines}&new=free money, click")
    assert typed.result["prediction"] == "spam"
    named = mlviz.run(f"{PAGE}?view=gram&kernel=string&holdout=0.3&lines={lines}").panels[0]
    assert named.marks[-1].text == ["see you at noon", "free money, click here"]


@pytest.mark.parametrize("query", ["view=histograms", "view=gram&kernel=chi-square"])
def test_negative_features_are_raised_and_it_is_said(query):
    scene = mlviz.run(f"{PAGE}?{query}&dataset=moons")
    assert "raised to start at 0" in scene.panels[0].note and scene.result.get("mercer", True)


def test_the_lifted_model_predicts_from_the_datas_own_features():
    data = data_of(f"{PAGE}?view=lift")
    assert (
        preset(PAGE, "Separable after the lift").model.predict(data.X) == data.labels(data.y)
    ).all()


def test_rings():
    scene, data = preset(PAGE, "Separable after the lift"), data_of(f"{PAGE}?view=lift")
    assert scene.result["accuracy"] == 1 and scene.result["flat_accuracy"] < 0.7
    _, points, cut, _ = scene.panels[0].marks
    heights = at(points.z, -1)
    assert not at(points.z, 0).any() and heights[data.y == 0].min() > heights[data.y == 1].max()
    on_the_bowl = ((np.c_[cut.x, cut.y] - data.X.mean(axis=0)) ** 2).sum(axis=1)
    assert cut.z == pytest.approx(on_the_bowl, abs=0.02, nan_ok=True)


@pytest.mark.parametrize(
    "query",
    [
        "dataset=penguins&scale=true",
        "dataset=penguins&axes=features&c=0.01",
        "dataset=cancer",
        "dataset=iris&positive=versicolor&holdout=0.3",
        "dataset=moons&scale=true&c=30",
    ],
)
def test_the_lifted_picture_shows_the_mistakes_that_its_caption_counts(query):
    scene = mlviz.run(f"{PAGE}?view=lift&{query}")
    sheet, points, *_ = scene.panels[0].marks
    heights = at(sheet.grid, -1)
    ticks = (np.linspace(*ends, len(heights)) for ends in (sheet.y, sheet.x))
    plane = RegularGridInterpolator(tuple(ticks), heights)(np.c_[points.y, points.x])
    is_training = ~points.hollow
    disagree = ((at(points.z, -1) > plane) != points.group)[is_training].sum()
    wrong = min(disagree, is_training.sum() - disagree)
    assert f"plane misclassifies {wrong} training" in scene.captions[-1]
    assert wrong == round((1 - scene.result["accuracy"]) * is_training.sum())


def test_the_landmarks_boundary_curve_and_surface_follow_the_formula():
    scene = mlviz.run(f"{PAGE}?landmarks=1,1,2,-1,0,-0.7,2,-2,1&bias=-0.3&sigma=0.85&probe=1,-1")
    plane, similarity, space = scene.panels
    frame = scene.timeline.rest

    def f(x, y, a, b):
        return np.exp(-((x - a) ** 2 + (y - b) ** 2) / (2 * 0.85**2))

    def score(x, y):
        return -0.3 + 2 * f(x, y, 1, 1) - 0.7 * f(x, y, -1, 0) + f(x, y, 2, -2)

    boundary = mark(plane, "decision boundary")
    assert np.nanmax(abs(score(at(boundary.x, frame), at(boundary.y, frame)))) < 0.01
    curve, points, _ = similarity.marks
    assert at(curve.y, frame) == pytest.approx(f(curve.x, 0, 0, 0), abs=1e-4)
    assert points.x == pytest.approx([2, 5**0.5, 2**0.5])
    assert at(points.y, frame) == pytest.approx(f(points.x, 0, 0, 0), abs=1e-4)
    surface, _, probe = space.marks
    x, y = np.meshgrid(np.linspace(*surface.x, 31), np.linspace(*surface.y, 19))
    assert at(surface.grid, frame) == pytest.approx(score(x, y), abs=0.005)
    assert at(probe.z, frame) == pytest.approx(score(1, -1))


def test_the_eigenvalue_bars_end_at_their_values_on_the_axis():
    scene = mlviz.run(f"{PAGE}?view=gram&kernel=polynomial&degree=2&offset=2&points=9&scale=false")
    X = data_of(f"{PAGE}?view=gram").X[np.linspace(0, 149, 9).round().astype(int)]
    bars = scene.panels[1].marks[1]
    expected = np.linalg.eigvalsh((X[:6] @ X[:6].T + 2) ** 2)[::-1]
    assert at(bars.y2, 5)[:6] ** 2 == pytest.approx(expected, rel=1e-6)
    for height, text in scene.panels[1].y.ticks:
        assert height * abs(height) == pytest.approx(float(text.replace("−", "-").replace(",", "")))


def test_each_bins_marks_are_the_two_kernels_terms():
    panel = mlviz.run(f"{PAGE}?view=histograms&dataset=iris&first=7&second=120").panels[0]
    a, b = data_of(f"{PAGE}?view=histograms&dataset=iris").X[[6, 119]]
    assert mark(panel, "min(a, b)").y == pytest.approx(np.minimum(a, b))
    assert mark(panel, "2ab/(a + b)").y == pytest.approx(2 / (1 / a + 1 / b))


def test_the_similarities_beside_the_strings_count_their_shared_substrings():
    *_, letters, _, values = mlviz.run(f"{PAGE}?view=strings&k=3&seed=4").panels[0].marks
    top, *others = ("".join(row) for row in np.reshape(at(letters.text, 5), (5, 24)))
    for other, text in zip(others, at(values.text, 5)[1:], strict=True):
        shared = sum(top[i : i + 3] == other[j : j + 3] for i in range(22) for j in range(22))
        assert text == f"K = {shared}"


def test_three_species():
    scene = preset(PAGE, "Classes make blocks")
    blocks = scene.result["gram"].reshape(3, 10, 3, 10).mean(axis=(1, 3))
    assert blocks.diagonal().min() > 2 * np.triu(blocks, 1).max()
    assert scene.history["least"].min() > 0


def test_not_a_kernel():
    scene = preset(PAGE, "Not a kernel")
    assert scene.result["eigenvalues"] == pytest.approx([-2, 1 - 3**0.5, 1 + 3**0.5])
    assert "Mercer's condition fails" in scene.captions[-1] and "−2" in scene.notice.text


@pytest.mark.parametrize("kernel", SIMILARITIES)
def test_only_distance_breaks_mercers_condition(kernel):
    scene = mlviz.run(f"{PAGE}?view=gram&kernel={kernel}")
    check_scene(scene)
    assert scene.result["mercer"] == (kernel != "distance")


@pytest.mark.parametrize(("kernel", "rank"), [("linear", 2), ("polynomial&degree=2", 6)])
def test_the_rank_is_the_number_of_features(kernel, rank):
    scene = mlviz.run(f"{PAGE}?view=gram&dataset=moons&kernel={kernel}")
    assert f"span {rank} dimensions" in scene.captions[-1]


def test_hidden_motif():
    result = preset(PAGE, "Finding a motif").result
    heaviest = sorted(result["weights"], key=lambda word: -abs(result["weights"][word]))
    assert set(heaviest[:4]) == set(kernels.substrings("GATTACA", 4))
    assert result["heldout_accuracy"] > 0.9
    train = sequences.load(TOPIC.read("view=strings"))[1].train
    assert result["cost"] == pytest.approx(least_cost(train.X @ train.X.T, train.y, 1), rel=1e-5)


def test_own_lines_and_their_lit_letters():
    lines = "not spam, see you at noon\nspam\twin, win a prize\n\nspam win now\nnot spam,at noon"
    assert read_lines(lines)[0] == ["not spam", "spam", "spam", "not spam"]
    scene = mlviz.run(f"{PAGE}?view=strings&k=3&holdout=0.5&lines={quote(lines)}")
    assert scene.result["heldout_accuracy"] == 1
    assert np.flatnonzero(shared_letters("a win!", "twins", 3)).tolist() == [2, 3, 4]


def test_3_or_8():
    scene = preset(PAGE, "Digits as histograms")
    images = data_of(f"{PAGE}?view=histograms")
    data = replace(images, X=histograms.of_images(images.X, "ink"))
    assert scene.result["validation_error"] == pytest.approx(
        1 - scene.result["chi-square"]["heldout_accuracy"]
    )
    for name, kernel in ON_HISTOGRAMS.items():
        result, K = scene.result[name], kernel(data.train.X, data.train.X)
        assert result["heldout_accuracy"] > 0.95
        assert result["cost"] == pytest.approx(least_cost(K, data.train.y, 100), rel=1e-4)
        assert result["similarity"] == pytest.approx(kernel(data.X[:1], data.X[1:2])[0, 0])


@pytest.mark.parametrize("bins", ["ink", "grey"])
def test_an_image_has_similarity_one_to_itself(bins):
    result = mlviz.run(f"{PAGE}?view=histograms&second=1&bins={bins}").result
    assert [result[name]["similarity"] for name in ON_HISTOGRAMS] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("view=histograms&first=999", "at most 357"),
        ("landmarks=1,2", "three numbers"),
        ("probe=1", "two numbers"),
        ("view=strings&length=5", "motif must have"),
        ("view=strings&lines=a,xy%0Ab", "line 2"),
        ("view=strings&k=4&lines=a,xy%0Ab,z", "no string has that many"),
        ("view=strings&k=1&lines=a,xy%0Aa,z", "one class"),
        ("view=strings&k=12&strings=2000&length=200", "Too large"),
    ],
)
def test_bad_input_names_its_cause(query, cause):
    with pytest.raises(mlviz.InputError, match=cause):
        mlviz.run(f"{PAGE}?{query}")


@settings(max_examples=100)
@given(
    st.sampled_from(
        [
            "view=lift",
            "view=histograms",
            *(f"view=gram&kernel={name}" for name in SIMILARITIES if name != "string"),
        ]
    ),
    st.sampled_from([2, 3, 12]),
    st.sampled_from([1, 2, 30]),
    st.sampled_from([0, 1e-12, 1, 1e12]),
    st.sampled_from(["c=1e-6&sigma=1e-15", "scale=true", "c=1e6&sigma=1e15"]),
)
def test_degenerate_data_gives_a_scene(view, m, n, unit, query):
    X = unit * np.random.default_rng(m).integers(0, 3, (m, n))
    link = f"{PAGE}?{view}&{query}&holdout=0"
    check_scene(mlviz.run(link, data=(X, np.arange(m) % 2)))


@given(
    st.lists(st.tuples(*[st.sampled_from([-100, 0, 1e-9, 1])] * 3), min_size=1, max_size=6),
    st.sampled_from([1e-15, 1, 1e15]),
    st.sampled_from([-100, 0]),
)
def test_any_landmarks_give_a_scene(table, sigma, bias):
    landmarks = ",".join(map(str, np.ravel(table)))
    assert check_scene(mlviz.run(f"{PAGE}?landmarks={landmarks}&sigma={sigma}&bias={bias}"))
