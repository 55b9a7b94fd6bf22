import math
import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import mlviz
from mlviz.errors import SettingError
from mlviz.live import links
from mlviz.player.marks import Line
from mlviz.words.numbers import num
from tests.live.browser import Tab
from tests.support import check_scene, mark, preset, texts

PAGE = "backpropagation"
SIGNS = {"−": "-", "×": "*", "[": "(", "]": ")", "²": "**2", "½": "0.5*"}


def run(query):
    return mlviz.run(f"{PAGE}?{query}")


def fixed(scene):
    topic, chosen, _ = links.parse(scene.link)
    return mlviz.run(links.link_of(topic, topic.change(chosen, scene.notice.fixes[0].changes)))


def by_hand(text):
    """The value of arithmetic as it is written on screen."""
    text = re.sub(r"(?<=\d),(?=\d)", "", text.translate(str.maketrans(SIGNS)))
    text = re.sub(r"(ln|tanh) ([\d.]+(e-?\d+)?)", r"\1(\2)", text)
    return eval(text, {"exp": math.exp, "ln": math.log, "tanh": math.tanh})


@pytest.mark.parametrize(
    ("g", "output"), list(product(["sigmoid", "tanh", "relu"], ["logistic", "squared", "linear"]))
)
@pytest.mark.parametrize("more", ["", "&x=40,-25&seed=1", "&x=0.1,0.3&seed=2"])
def test_every_line_of_arithmetic_is_true_to_its_last_digit(g, output, more):
    scene = run(f"layers=3,2&y=1,0&lam=0.3&activation={g}&output={output}{more}")
    frames = scene.panels[2].marks[0].lines.frames[1:-1]
    lines = [line for frame in frames for joined in frame[1:] for line in joined.split(",\u2003")]
    assert len(lines) == 3 * (3 + 2 + 2) + 1 + 3 * len(scene.result["theta"])
    for line in lines:
        assert_true_as_printed(line)


def assert_true_as_printed(line):
    *_, working, answer = line.split("= ")
    worked = by_hand(working)
    assert num(worked) == answer or (answer == "0" and abs(worked) < 1e-12), line


@pytest.mark.parametrize("z", [-300, -24, 8, 24, 40])
@pytest.mark.parametrize("y", [0, 1])
def test_a_saturated_output_has_true_sums(z, y):
    scene = run(f"x=1&y={y}&layers=&weights=0,{z}")
    for frame in scene.panels[2].marks[0].lines.frames[1:-1]:
        for line in frame[1:]:
            *_, working, answer = line.split("= ")
            assert by_hand(working) == pytest.approx(by_hand(answer), rel=1e-3, abs=1e-13), line
    assert scene.result["start_cost"] == pytest.approx(np.logaddexp(0, z * (1 - 2 * y)), abs=1e-14)


def test_terms_that_cancel_leave_no_rounding_noise():
    for query in (
        "layers=1&weights=-0.3,0.1,0.2,0,1&activation=tanh",
        "layers=&weights=0.7,0.1,0.2",
    ):
        scene = run(f"x=1,1&output=linear&{query}")
        assert not [text for text in texts(scene) if re.search(r"e−[1-9]\d", text)]
    assert "= 0," in run("view=gates&gate_weights=-0.3,0.1,0.2").captions[-1]


def test_the_six_steps_come_in_order_and_delta_adds_up_to_the_gradient():
    scene = run("view=steps&lam=0.5&layers=3")
    stages = [int(label[0]) for label in scene.timeline.labels]
    assert stages == sorted(stages) and set(stages) == {1, 2, 3, 4, 5, 6}
    result, biases = scene.result, np.isin(range(13), [0, 3, 6, 9])
    assert len(result["Delta"]) == 4 and result["error"] < 1e-8
    assert_allclose(result["Delta"][0], run("layers=3").result["gradient"])
    assert_allclose((result["Delta"][-1] + 0.5 * result["start"] * ~biases) / 4, result["gradient"])
    assert result["cost"] < result["start_cost"]
    sums = [c for c, k in zip(scene.captions, stages, strict=True) if k == 4 or "mean loss" in c]
    assert len(sums) == 6
    for caption in sums:
        assert_true_as_printed(caption.rstrip("."))
    assert fixed(run("view=steps&output=linear&alpha=30")).notice is None


@pytest.mark.parametrize("epsilon", [1e-12, 2.3e-7, 1])
def test_the_timeline_of_the_check_rests_on_the_chosen_epsilon(epsilon):
    line = run(f"view=check&epsilon={epsilon}").timeline
    assert line.setting == "epsilon" and line.values[line.rest] == epsilon


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("view=check&weights=1,2", "weights"),
        ("view=gates&gate=xor3&gate_weights=1,2,3", "gate_weights"),
    ],
)
def test_weights_that_do_not_fit_name_their_setting_so_that_it_can_be_reset(query, name):
    with pytest.raises(SettingError) as refused:
        run(query)
    assert refused.value.name == name


def test_typed_weights_give_the_numbers_of_a_hand_calculation():
    result = run("x=2&y=0&layers=1&weights=0,0,1,-2&alpha=0.1&lam=1").result
    assert np.concatenate(result["a"]).tolist() == [2, 0.5, 0.5]
    assert np.concatenate(result["delta"]).tolist() == [-0.25, 0.5]
    assert result["start_cost"] == pytest.approx(math.log(2) + 2)
    assert_allclose(result["gradient"], [-0.25, -0.5, 0.5, 0.25 - 2])
    assert_allclose(result["theta"], [0.025, 0.05, 0.95, -1.825])


def test_a_click_offers_the_very_weights_shown():
    scene = run("")
    weights = scene.panels[0].action.apply(0, 0, -1)["weights"]
    assert run(f"weights={','.join(map(str, weights))}").result["cost"] == scene.result["cost"]


def test_the_example_presets():
    result = preset(PAGE, "One step by hand").result
    assert len(result["theta"]) == 9 and result["cost"] < result["start_cost"]
    table = preset(PAGE, "Two outputs").history
    assert (table["D"] == table["Delta"]).tolist() == [True, False, False] * 4
    sizes = [np.abs(delta).max() for delta in preset(PAGE, "Vanishing gradient").result["delta"]]
    assert len(sizes) == 4 and (np.diff(sizes) > 0).all()


def test_a_step_that_raises_the_cost_is_explained():
    scene = run("output=linear&alpha=2")
    assert "overshoot" in scene.notice.text and fixed(scene).notice is None


@pytest.mark.parametrize(
    ("gate", "truth"),
    [("and", [0, 0, 0, 1]), ("or", [0, 1, 1, 1]), ("not", [1, 0]), ("xor3", [0, 1, 1, 0])],
)
def test_each_gate_has_its_truth_table(gate, truth):
    scene = run(f"view=gates&gate={gate}")
    assert_allclose(scene.result["h"], truth, atol=1e-4)
    assert scene.result["accuracy"] == 1 and scene.notice is None


def test_the_gate_presets():
    assert preset(PAGE, "AND gate").history["z"].tolist() == [-30, -10, -10, 10]
    one = preset(PAGE, "XOR with one neuron")
    assert (
        one.result["accuracy"] == 0.75
        and fixed(one).link == preset(PAGE, "XOR with a hidden layer").link
    )
    for weights in product((-1, 0, 2), repeat=3):
        typed = ",".join(map(str, weights))
        assert run(f"view=gates&gate=xor&gate_weights={typed}").result["accuracy"] <= 0.75


@pytest.mark.parametrize(
    ("slip", "wrong", "words"),
    [
        ("missing-m", "1111111111111", "factor"),
        ("penalised-bias", "1001001001000", "only biases"),
        ("missing-slope", "1111111110000", "none in the last layer"),
        ("whole-lambda", "0110110110111", "no bias"),
    ],
)
def test_the_check_locates_each_slip(slip, wrong, words):
    scene = run(f"view=check&slip={slip}")
    assert scene.result["wrong"].tolist() == [digit == "1" for digit in wrong]
    assert words in scene.notice.text
    mended = fixed(scene)
    assert mended.result["error"] < 1e-8 and mended.notice is None


def test_the_check_presets():
    assert preset(PAGE, "Find the mistake").result["wrong"].any()
    hidden = preset(PAGE, "A mistake that λ = 0 hides")
    assert not hidden.result["wrong"].any() and "only biases" in fixed(hidden).notice.text


def test_the_error_against_epsilon_is_a_v_and_a_bad_epsilon_is_named():
    scene = run("view=check&epsilon=0.5")
    errors = scene.history["error"]
    assert min(errors[0], errors[-1]) > 1e4 * errors.min()
    assert "rounding" in scene.captions[0] and "too large" in scene.captions[scene.timeline.rest]
    assert "All 13" in scene.captions[errors.argmin()] and scene.notice is None


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("weights=1,2", "needs 9"),
        ("x=", "x is empty"),
        ("y=-1", "from 0 to 1"),
        ("view=gates&gate=not&gate_weights=1,2,3", "needs 2"),
    ],
)
def test_refusals_name_their_cause(query, words):
    with pytest.raises(mlviz.InputError, match=words):
        run(query)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.fixed_dictionaries(
        {
            name: st.sampled_from(values.split())
            for name, values in {
                "view": "example steps check gates",
                "x": "0 1e6,-1e6 1e-12,2,3,4",
                "y": "0 1,0,1,0.5 -1e6",
                "layers": ", 1 4,4,4",
                "alpha": "1e-30 1e6",
                "lam": "0 1e9",
                "activation": "sigmoid tanh relu",
                "output": "logistic squared linear",
                "slip": "none missing-m missing-slope",
                "examples": "1 3",
                "gate": "and not xor3",
                "gate_weights": ", 0,0,0 1e6,-1e6",
                "gain": "1e-6 1000",
            }.items()
        }
    )
)
def test_extreme_settings_give_a_scene_or_a_refusal(chosen):
    try:
        scene = run("&".join(f"{name}={value}" for name, value in chosen.items()))
    except SettingError as error:
        assert (error.name, chosen["y"]) == ("y", "-1e6") or error.name == "gate_weights"
    else:
        assert check_scene(scene)


def test_own_weights_go_on_to_the_check_and_are_reset_by_a_gate_that_they_do_not_fit():
    tab = Tab(f"{PAGE}?layers=1&weights=1,2,3,4,5").choose("view", "check")
    assert not tab.refused and tab.settings.weights == (1, 2, 3, 4, 5)
    tab = Tab(f"{PAGE}?weights=1,2,3,4,5,6,7,8,9").choose("view", "check")  # its network is wider
    assert not tab.refused and tab.settings.weights == () and "Weights" in tab.said
    tab = Tab(f"{PAGE}?view=gates&gate_weights=-3,2,2").set(gate="xor3")
    assert not tab.refused and tab.settings.gate_weights == () and "Weights" in tab.said


@pytest.mark.parametrize("query", ["gate=xor3&gain=0.1", "gate=xor&gain=0.1", "gate_weights=1,1,1"])
def test_the_fix_for_a_gate_gets_every_row_right(query):
    assert fixed(run(f"view=gates&{query}")).result["accuracy"] == 1


def test_the_error_of_the_check_comes_from_the_third_derivative():
    result = run("view=check&layers=&x=2&y=0&weights=0.3,0.4&examples=1&epsilon=0.01").result
    h = 1 / (1 + math.exp(-1.1))
    third = h * (1 - h) * (1 - 2 * h) * np.array([1, 2**3])
    assert_allclose(result["numerical"] - result["gradient"], 0.01**2 * third / 6, rtol=1e-3)


@pytest.mark.parametrize("typo", ["O.6", "0..6", "nan", "1e7"])
def test_a_typo_in_the_weights_is_named(typo):
    tab = Tab(PAGE).set(weights=f"0.1, 0.2, 0.3, 0.4, 0.5, {typo}, 0.7, 0.8, 0.9")
    assert f"entry 6, “{typo}”" in tab.control("weights")["problem"]


def test_a_mystery_mistake_is_named_only_when_asked():
    named = set()
    for seed in range(12):
        scene = run(f"view=check&slip=mystery&seed={seed}")
        assert not re.search("g′|1/m|egularised bias|λΘ", " ".join(texts(scene)))
        assert (fixed(scene).result["gradient"] == scene.result["gradient"]).all()
        named.add(scene.notice.fixes[0].changes["slip"])
    assert len(named) == 4


def test_the_diamonds_are_central_differences_and_the_bars_the_derivatives():
    scene = run("view=check&layers=&x=2&y=0&weights=0.3,0.4&examples=1&lam=0.7")
    epsilon = np.array(scene.timeline.values)

    def cost(bias, weight):
        return np.log1p(np.exp(bias + 2 * weight)) + 0.7 / 2 * weight**2

    slopes = (cost(0.3, 0.4 + epsilon) - cost(0.3, 0.4 - epsilon)) / (2 * epsilon)
    diamonds = mark(scene.panels[0], "numerical gradient").y.frames[:, 1]
    assert_allclose(diamonds[epsilon > 1e-8], slopes[epsilon > 1e-8], rtol=1e-6)
    h = 1 / (1 + math.exp(-1.1))
    assert_allclose(mark(scene.panels[0], ("by backpropagation", "")).y2, [h, 2 * h + 0.7 * 0.4])


def test_a_gates_boundary_is_where_z_is_zero():
    panel = run("view=gates&gate_weights=-1,3,-2&gain=0.7").panels[2]
    (line,) = (each for each in panel.marks if isinstance(each, Line))
    drawn = np.isfinite(line.x)
    assert drawn.sum() > 1
    assert_allclose(-1 + 3 * line.x[drawn] - 2 * line.y[drawn], 0, atol=0.02)
