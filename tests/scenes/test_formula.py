"""A typed cost: reading it, differentiating it, finding its minima and racing on it."""

from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize

import mlviz
from mlviz.errors import SettingError
from mlviz.learn import autodiff
from mlviz.learn.optimizers import LINE_SEARCH, METHODS
from mlviz.models import surfaces
from mlviz.scenes.optimizers import TOPIC
from mlviz.settings.formula import OF_ONE, parse
from tests.support import check_scene, numerical_gradient, preset

ROSENBROCK = "(1-x)^2 + 100*(y-x^2)^2"


def typed(formula, **values):
    return mlviz.run("optimizers?" + urlencode({"surface": "formula", "formula": formula} | values))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("-x^2", -4),
        ("x^y^2", 512),
        ("x**-1", 0.5),
        ("12/x/y", 2),
        ("10-x-y", 5),
        ("x² − 2×y", -2),
        ("1.5e1+.5*x", 16),
        ("max(x, y) + min(x, -y) + pow(x, y)", 8),
        ("cos(pi) + ln(e) + log10(100) + log2(8) + sigmoid(0)", 5.5),
        ("(x-y)^3", -1),
        ("２*x", 4),
    ],
)
def test_a_formula_means_what_it_does_on_paper(formula, value):
    assert parse(formula).J(np.float64(2), np.float64(3)) == pytest.approx(value)


@pytest.mark.parametrize(
    "formula",
    [*(f"{name}(x*y + x/3)" for name in OF_ONE), "x^y", "2^x/y", "max(x^2, y^3)", "y", "7"],
)
def test_the_derivatives_match_finite_differences(formula):
    J, theta = parse(formula).J, np.array([0.6, 0.8])
    slope = numerical_gradient(lambda at: J(*at), theta)
    bend = numerical_gradient(lambda at: autodiff.gradient(J, at)[1], theta)
    assert autodiff.gradient(J, theta)[1] == pytest.approx(slope, abs=1e-7)
    assert autodiff.hessian(J, theta) == pytest.approx(bend, abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "x", "value", "slope"),
    [
        ("-log(sigmoid(x))", -40, 40, -1),
        ("-log(sigmoid(x))", -900, 900, -1),
        ("-log(sigmoid(x))", 40, np.exp(-40), -np.exp(-40)),
        ("-log(1-sigmoid(x))", 900, 900, 1),
        ("-log(1/(1+exp(-x)))", -900, 900, -1),
        ("log(exp(x)+1)", 900, 900, 1),
        ("sigmoid(x)", -40, np.exp(-40), np.exp(-40)),
        ("min(exp(x^2),5)", 30, 5, 0),
        ("max(-exp(x^2),2*x)", 30, 60, 2),
        ("max(log(x^2),-1)", 0, -1, 0),
        ("max(x,3*x)", 0, 0, 2),
    ],
)
def test_a_formula_keeps_its_value_and_slope_far_from_0(formula, x, value, slope):
    J, theta = parse(formula).J, np.array([x, 0.0])
    with np.errstate(all="ignore"):
        found, gradient = autodiff.gradient(J, theta)
        assert [J(*theta), found, *gradient] == pytest.approx([value, value, slope, 0], abs=0)
        assert np.isfinite(autodiff.hessian(J, theta)).all()


def test_the_derivatives_are_exact_at_many_places_at_once():
    J, places = parse(ROSENBROCK).J, np.array([[0.0, -1.2, 1], [0, 1, 1]])
    for k, at in enumerate(places.T):
        assert autodiff.gradient(J, places)[1][:, k] == pytest.approx(optimize.rosen_der(at), 1e-14)
        assert autodiff.hessian(J, places)[..., k] == pytest.approx(optimize.rosen_hess(at), 1e-14)


@pytest.mark.parametrize(
    ("formula", "pointed", "why"),
    [
        ("x + z", "x + ▶z", "not known"),
        ("2x", "2▶x", "operator is missing"),
        ("x^2 y^2", "x^2 ▶y", "%2B"),
        ("xy", "▶xy", "x*y"),
        ("Sin(x)", "▶Sin", "mean sin"),
        ("sin x", "sin ▶x", "brackets"),
        ("2*(x+y", "2*▶(", "never closed"),
        ("x)", "x▶)", "never opened"),
        ("x +", "x +▶", "missing"),
        ("", "▶", "missing"),
        ("0,5*x", "0▶,", "decimals"),
        ("max(x)", "max▶(", "2 values"),
        ("1e999", "▶1e999", "too large"),
        ("x.real", "x▶.", "not known"),
        ("__import__('math')", "▶__import__", "not known"),
        ("(" * 40 + "x" + ")" * 40, "(▶(", "30 levels"),
        ("-" * 200 + "x", "-▶-", "30 levels"),
    ],
)
def test_a_fault_is_pointed_at(formula, pointed, why):
    with pytest.raises(SettingError) as refusal:
        typed(formula)
    assert refusal.value.name == "formula"
    assert pointed in str(refusal.value) and why in str(refusal.value)


@pytest.mark.parametrize(
    ("formula", "why"),
    [("x+" * 200 + "y", "300"), ("sqrt(-1-x^2)", "undefined"), ("9^9^9^9", "undefined")],
)
def test_a_formula_too_long_or_nowhere_defined_is_refused(formula, why):
    with pytest.raises(SettingError, match=why):
        typed(formula)


@pytest.mark.parametrize(
    ("formula", "count", "deepest"),
    [
        (ROSENBROCK, 1, (1, 1)),
        ("(x^2+y-11)^2+(x+y^2-7)^2", 4, (3, 2)),
        ("(1.5-x+x*y)^2+(2.25-x+x*y^2)^2+(2.625-x+x*y^3)^2", 1, (3, 0.5)),
        ("(4-2.1*x^2+x^4/3)*x^2+x*y+(4*y^2-4)*y^2", 6, (0.089842, -0.712656)),
        ("(x-1000)^2+(y+500)^2", 1, (1000, -500)),
        ("x*log(x)+y*log(y)", 1, (1 / np.e, 1 / np.e)),
        ("-exp(-100*(x^2+y^2))", 1, (0, 0)),
        ("abs(x-y)+0.1*abs(x+y-1.1)", 1, (0.55, 0.55)),
        ("1e-9*((x-1)^2+y^2)", 1, (1, 0)),
    ],
)
def test_the_minima_are_found_and_are_on_the_map(formula, count, deepest):
    scene = typed(formula, methods="gd,newton")
    minima, panel = scene.result["minima"], scene.panels[0]
    assert len(minima) == count and minima[0] == pytest.approx(deepest, abs=1e-5)
    for values, axis in zip(minima.T, (panel.x, panel.y), strict=True):
        assert axis.range[0] < values.min() <= values.max() < axis.range[1]
    assert scene.history["gd_cost"][-1] < scene.history["gd_cost"][0]


def test_a_typed_rosenbrock_races_as_the_built_in_one_does():
    runs = typed(ROSENBROCK, start="-1.2,1", alpha=0.001, adam_alpha=0.21).result["runs"]
    expected = mlviz.run("optimizers?adam_alpha=0.21").result["runs"]
    for method in METHODS:
        assert runs[method]["theta"] == pytest.approx(expected[method]["theta"], abs=1e-5)


@pytest.mark.parametrize(
    ("formula", "values", "said"),
    [
        ("x^2-y^2", {}, "unbounded"),
        ("x+y", {}, "unbounded"),
        ("exp(x)+y^2", {}, "flattens without end"),
        ("x^3-3*x+y^2", {}, "only local minima"),
        ("log(x^2+y^2)", {}, "without limit near (0, 0)"),
        ("sqrt(x)+y^2", {}, "edge of where it is defined"),
        ("(x^2+y^2-1)^2", {}, "level floor"),
        ("x*log(x)+y^2", {"alpha": 0.9, "start": "3,0", "methods": "momentum"}, "undefined"),
        ("x^2+(y^2-1)^2", {"start": "1,0"}, "saddle"),
    ],
)
def test_an_awkward_surface_is_explained(formula, values, said):
    scene = typed(formula, **values)
    check_scene(scene)
    assert said in scene.notice.text


def test_no_run_converges_on_a_slope():
    assert "converged" not in [run["stop"] for run in typed("x+y").result["runs"].values()]


formulas = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "2", "0.5", "0"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from(list(OF_ONE)), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=50, deadline=None)
@given(formulas, st.sampled_from(list(TOPIC.views)), st.sampled_from(list(METHODS)))
def test_any_formula_that_is_defined_near_0_opens_in_every_view(formula, view, method):
    if view == "starts" and method in LINE_SEARCH:
        method = "gd"
    with np.errstate(all="ignore"):
        cost, slope = autodiff.gradient(parse(formula).J, np.array([[0.3, -0.3], [0.4, 0.6]]))
    if (np.abs([cost, *slope]) < 1e6).all():
        check_scene(typed(formula, view=view, optimizer=method, steps=10))


@pytest.mark.parametrize("method", ["gd", "newton"])
def test_every_start_reaches_one_of_the_four_minima(method):
    result = mlviz.run(f"optimizers?surface=formula&view=starts&optimizer={method}").result
    assert result["shares"].sum() > 0.97 and result["shares"].min() > 0.15


def test_preset_your_own_cost_function():
    scene = preset("optimizers", "Your own cost function")
    J = parse(TOPIC.read().formula).J
    assert J(*scene.result["minima"].T) == pytest.approx([0] * 4, abs=1e-12)
    assert scene.notice is None


@pytest.mark.parametrize("text", ["(1-x)^2+100*(y-x^2)^2", "x^2+y^2", "1e+3*x^2", "sin(x)+1"])
def test_a_raw_plus_in_a_link_is_explained(text):
    with pytest.raises(SettingError, match="arrives as a space"):
        mlviz.run(f"optimizers?surface=formula&formula={text}")


def test_a_chinese_keyboard_is_understood():
    assert parse("（ｘ－１）……２＋０。５＊ｙ＾２").J(3.0, 2.0) == 6


def test_a_request_searches_once_and_shares_nothing_with_the_next(monkeypatch):
    searches, search = [], surfaces.search
    monkeypatch.setattr(surfaces, "search", lambda *args: searches.append(1) or search(*args))
    for runs in (1, 2):
        mlviz.run("optimizers?surface=formula")
        assert len(searches) == runs
