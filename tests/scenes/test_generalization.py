"""Coins against published figures and SciPy, and labellings against linear programming."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import binom

import mlviz
from mlviz.learn import generalization as theory


def result(query=""):
    return mlviz.run(f"generalization?{query}").result


def test_the_best_of_a_thousand_fair_coins_breaks_the_bound_for_one():
    found = result("view=best&experiments=1000")
    assert found["first_expected"] == pytest.approx(0.5)
    assert found["best_expected"] == pytest.approx(0.0376, abs=5e-5)
    assert found["first_mean"] == pytest.approx(0.5, abs=0.02)
    assert found["best_mean"] == pytest.approx(0.0376, abs=0.006)
    assert found["first_misled"] == pytest.approx(1 / 9, abs=0.04)
    assert found["first_chance"] < found["bound"] < found["best_misled"] < found["union_bound"]


def test_the_bound_is_loose_and_falls_with_more_flips():
    found = result("mu=0.4&epsilon=0.3")
    assert found["bound"] == pytest.approx(0.33, abs=0.005)
    assert theory.chances_of_heads(10, 0.4)[:2].sum() == pytest.approx(0.046, abs=5e-4)
    # A gap of exactly ε, at 1 or 7 heads, does not count.
    assert found["first_chance"] == pytest.approx(binom.pmf(0, 10, 0.4) + binom.sf(7, 10, 0.4))
    assert result("flips=100")["bound"] < 1e-5
    assert result("view=best&flips=100")["union_bound"] < 0.01


@pytest.mark.parametrize(("n", "mu", "coins"), [*product((1, 7, 100), (0, 0.3, 1), (1, 50))])
def test_the_exact_chances_are_scipys_and_obey_the_bound(n, mu, coins):
    heads = np.arange(n + 1)
    chances = theory.chances_of_heads(n, mu, coins)
    expected = binom.sf(heads - 1, n, mu) ** coins - binom.sf(heads, n, mu) ** coins
    assert chances == pytest.approx(expected, abs=1e-11)
    for epsilon in (0.05, 0.2, 0.5):
        chance = chances @ theory.misleads(heads, n, mu, epsilon)
        assert chance <= theory.hoeffding_bound(n, epsilon, coins)


def test_the_flips_needed_are_the_fewest_that_meet_the_bound():
    n = theory.flips_needed(0.05, 0.03, 100)
    assert theory.hoeffding_bound(n, 0.05, 100) <= 0.03 < theory.hoeffding_bound(n - 1, 0.05, 100)


@pytest.mark.parametrize(
    ("hypotheses", "counts"),
    [
        ("rays", [2, 3, 4, 5, 6, 7]),
        ("intervals", [2, 4, 7, 11, 16, 22]),
        ("lines", [2, 4, 8, 14, 22, 32]),
    ],
)
def test_the_points_as_they_open_reach_the_growth_function(hypotheses, counts):
    for n, count in enumerate(counts, 1):
        found = result(f"view=growth&hypotheses={hypotheses}&points={n}")
        assert (found["possible"], found["growth"], found["labellings"]) == (count, count, 2**n)


def is_separable(points, labelling):
    yx = np.where(labelling, 1, -1)[:, None] * np.c_[np.ones(len(points)), points]
    return linprog(np.zeros(3), -yx, -np.ones(len(points)), bounds=(None, None)).success


@pytest.mark.parametrize("seed", range(10))
def test_lines_give_the_separable_labellings_even_of_points_that_coincide_or_line_up(seed):
    points = np.random.default_rng(seed).integers(-1, 2, (5, 2)) * 0.3 + 0.1
    found = theory.by_lines(points)
    every = product((False, True), repeat=5)
    assert set(found) == {labelling for labelling in every if is_separable(points, labelling)}
    for labelling, (angle, threshold) in found.items():
        assert tuple(points @ [np.cos(angle), np.sin(angle)] > threshold) == labelling


def test_a_point_dragged_into_line_loses_two_labellings_and_the_page_says_why():
    link = "generalization?view=growth&points=3"
    scene = mlviz.run(link, places=(-0.5, 0, 0.5, 0, 0, 0.8))
    assert "shattered" in scene.notice.text
    moved = mlviz.run(link, **scene.panels[0].action.apply(0.02, 0.03, 2))
    assert moved.result["possible"] == 6 and "in a line" in moved.notice.text


def test_half_a_point_is_refused():
    with pytest.raises(mlviz.InputError, match="two numbers"):
        result("view=growth&places=0.1,0.2,0.3")
