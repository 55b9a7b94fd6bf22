"""Polynomial terms, and exact fits on them, through both pages that solve for them."""

import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlviz
from mlviz.data.dataset import Dataset
from mlviz.learn.optimizers import METHODS
from mlviz.models.terms import Terms
from mlviz.scenes import topic_named
from tests.learn.exact import exact_terms, exact_theta, floats, rational
from tests.support import check_scene, data_of

LINKS = ["linear-regression?solver=normal", "regularization?holdout=0"]
rng = np.random.default_rng(0)


def wavy(x):
    return x, np.sin(3 * (x - x.mean()) / x.std()) + 0.1 * rng.normal(size=len(x))


HARD = {  # x, y and the degree
    "like Filip": (*wavy(np.round(rng.uniform(-9, -3, 40) * 64) / 64), 10),
    "Wampler": (np.arange(21.0), np.polyval(np.ones(6), np.arange(21.0)), 5),
    "areas": (*wavy(rng.choice(np.arange(50.0, 250), 30, replace=False)), 15),
    "about 0": (*wavy(np.arange(-12, 13) / 16), 15),
    "years": (*wavy(np.arange(1947.0, 1977)), 4),
}


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize(("lam", "scale"), [(0, False), (0, True), (0.5, False), (0.5, True)])
def test_theta_and_cost_are_those_of_exact_arithmetic(name, lam, scale):
    x, y, degree = HARD[name]
    X = exact_terms(x[:, None], degree)
    units = rational(np.append(1, X[:, 1:].astype(float).std(axis=0, ddof=1)) ** scale)
    scaled = np.array(exact_theta(X / units, y, lam))
    errors = X / units @ scaled - rational(y)
    cost = (errors @ errors + Fraction(lam) * scaled[1:] @ scaled[1:]) / (2 * len(y))
    for link in LINKS:
        scene = mlviz.run(f"{link}&degree={degree}&lam={lam}&scale={scale}", data=(x, y))
        assert scene.result["theta"] == pytest.approx(floats(scaled / units), rel=1e-6, abs=0)
        assert scene.result["cost"] == pytest.approx(float(cost), rel=1e-9, abs=1e-15)
        assert scene.notice is None


@pytest.mark.parametrize("link", LINKS)
def test_an_answer_that_rounding_spoils_says_so_and_its_fix_is_clean(link):
    data = wavy(np.arange(1947.0, 1977))
    notice = mlviz.run(f"{link}&degree=10&lam=1&scale=false", data=data).notice
    assert "rounding" in notice.text and notice.fixes[0].changes == {"scale": True, "lam": 1}
    assert mlviz.run(f"{link}&degree=10&lam=1&scale=true", data=data).notice is None


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (rng.normal(size=(3, 5)), "m is only 3"),
        (np.c_[np.arange(6.0), np.full(6, 7)], "constant"),
        (np.arange(6.0)[:, None] * [0.1, 0.18] + [0, 32], "repeat others"),
    ],
)
def test_a_singular_system_is_explained_and_gets_the_shortest_theta(link, X, cause):
    y = np.cos(np.arange(len(X)))
    scene = mlviz.run(f"{link}&degree=1&lam=0&scale=false", data=(X, y))
    assert "singular" in scene.notice.text and cause in scene.notice.text
    shortest = np.linalg.pinv(np.c_[np.ones(len(X)), X], 1e-12) @ y
    assert scene.result["theta"] == pytest.approx(shortest)
    notice = mlviz.run(f"{link}&degree=1&lam=1&scale=false", data=(X, y)).notice
    if link.startswith("regularization") and cause == "m is only 3":
        assert "edge of the range" in notice.text
    else:
        assert notice is None


def test_terms_are_named_and_scaled_by_the_training_rows_alone():
    data = Dataset.of(rng.normal(size=(9, 2)), np.zeros(9))
    data.held[:3] = True
    terms = Terms.of(data, 3, scale=True)
    assert terms.names[:8] == ["1", "x₁", "x₂", "x₁²", "x₁x₂", "x₂²", "x₁³", "x₁²x₂"]
    assert terms.degrees.tolist() == [0, 1, 1, 2, 2, 2, 3, 3, 3, 3]
    assert terms(data.train.X)[:, 1:].std(axis=0, ddof=1) == pytest.approx(1)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("X", "message"),
    [(np.eye(30), "polynomial terms"), ([1e12, 2], "too large"), ([1e-12, 0], "too small")],
)
def test_too_many_terms_and_powers_past_floating_point_are_refused(link, X, message):
    with pytest.raises(mlviz.InputError, match=message):
        mlviz.run(f"{link}&degree=15", data=(np.array(X), np.arange(len(X))))


@pytest.mark.parametrize(
    ("page", "view"),
    [("linear-regression", view) for view in ("fit", "scaling", "normal", "trough")]
    + [("gradient-descent", view) for view in ("descent", "squares", "gradient", "rates")]
    + [
        ("regularization", v)
        for v in ("regression", "classification", "shapes", "decay", "equation")
    ],
)
@given(draw=st.data())
def test_degenerate_data_gives_a_scene_or_a_refusal(page, view, draw):
    def one_of(*values):
        return draw.draw(st.sampled_from(values))

    m, n, seed = one_of(1, 2, 3, 7, 20), one_of(1, 2, 3, 8), one_of(*range(5))
    numbers = np.random.default_rng(seed).integers(-1, one_of(0, 2, 99), (m, n + 1))
    X = numbers[:, one_of(np.arange(n), np.zeros(n, int))] * one_of(1, 1e-12, 1e12) + one_of(0, 1e6)
    y = np.arange(m) % 2 if view == "classification" else numbers[:, -1] * one_of(1, 0, 1e-12, 1e12)
    options = {
        "degree": (1, 2, 4, 15) if n < 8 else (1, 2, 15),
        "lam": (0, 1e-300, 1e-9, 1, 1e9),
        "scale": (True, False),
        "holdout": (0, 0.5),
        "alpha": (0, 1e-30, 0.1, 1e6),
        "steps": (1, 20),
    }
    if page == "gradient-descent":
        options |= {"alpha": (1e-30, 0.1, 1e6), "batch": ("all", "single")}
        del options["degree"], options["lam"]
    elif page == "regularization":
        options["penalty"] = ("l1", "l2")
        options |= {"over": ("lam", "degree"), "penalised": ("", "1", "2,400")}
    else:
        options |= {"solver": ("normal", "descent"), "duplicate": (False, True)}
        options["optimizer"] = tuple(METHODS)
    unset = one_of((), ("alpha", "scale", "optimizer", "steps", "degree"))
    query = "&".join(f"{n}={one_of(*values)}" for n, values in options.items() if n not in unset)
    try:
        scene = mlviz.run(f"{page}?view={view}&{query}", data=(X, y))
    except mlviz.InputError as error:
        assert re.search("terms|[Tt]oo large|too small|one class|too few to split", str(error))
        assert "degree=1&" not in query or m < 4
    else:
        check_scene(scene)
        assert np.isfinite(scene.result["theta"]).all() and np.isfinite(scene.result["cost"])


@pytest.mark.parametrize("page", ["gradient-descent", "linear-regression", "regularization"])
@pytest.mark.parametrize(("m", "n"), [(40, 1), (60, 4), (5000, 11)])
def test_a_table_in_raw_units_opens_well_on_every_view(page, m, n):
    draw = np.random.default_rng(n)
    Z = draw.normal(size=(m, n)) + 0.7 * draw.normal(size=(m, 1))
    X, y = (Z + 5) * np.geomspace(300, 0.01, n), 50 + Z.sum(axis=1) + draw.normal(size=m)
    for view in set(topic_named(page).views) - {"work", "homework"}:
        target = y > 50 if view == "classification" else y
        scene = mlviz.run(f"{page}?view={view}", data=(X, target))
        check_scene(scene)
        assert scene.result["stop"] != "diverged" and not (scene.notice and scene.notice.alert), (
            view
        )
        if view in ("descent", "squares", "gradient", "rates", "surface", "fit", "normal", "decay"):
            assert scene.result["cost"] == pytest.approx(scene.result["least_cost"], rel=0.01)


def test_a_constant_column_is_not_called_a_thin_valley():
    x = np.random.default_rng(0).normal(size=30)
    scene = mlviz.run("gradient-descent?scale=true&steps=3", data=(np.c_[x, 0 * x + 7], 3 * x))
    assert scene.result["cost"] > 1 and "singular" in scene.notice.text
    assert "condition" not in scene.frames.fit.evidence


def test_descent_on_three_features_shows_each_rows_own_prediction():
    scene = mlviz.run("gradient-descent?dataset=flats")
    X, theta = data_of(scene.link).X, scene.result["theta"]
    assert scene.panels[0].marks[1].y.frames[-1] == pytest.approx(theta[0] + X @ theta[1:])
