import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls

from mlviz.learn.features import with_bias
from mlviz.learn.separation import Overlap, Separator, separate


def can_be_separated(X, y):
    lp = linprog(np.zeros(X.shape[1]), -y[:, None] * X, -np.ones(len(y)), bounds=(None, None))
    return lp.status == 0


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.integers(2, 14), st.integers(1, 6), st.booleans())
def test_the_verdict_and_its_proof_agree_with_a_linear_programme(seed, m, n, on_a_lattice):
    rng = np.random.default_rng(seed)
    X = with_bias(rng.integers(0, 3, (m, n)) if on_a_lattice else rng.normal(size=(m, n)))
    y = rng.choice([-1.0, 1.0], m)
    proof = separate(X, y)
    if not can_be_separated(X, y):
        assert len(proof.rows) <= n + 2 and not can_be_separated(X[proof.rows], y[proof.rows])
        return
    yx = y[:, None] * X
    shares = nnls(np.r_[yx.T, np.ones((1, m))], np.eye(n + 2)[-1])[0]
    assert proof.margin == pytest.approx(np.linalg.norm(shares @ yx) / shares.sum())
    assert (yx @ proof.w).min() == pytest.approx(proof.margin)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("gap", [1e-3, 1e-7, 1e-11])
def test_a_hairline_gap_in_any_units_is_not_called_an_overlap(unit, gap):
    X, y = with_bias(unit * np.array([0, 1, 1 + gap, 3])), np.array([-1.0, -1, 1, 1])
    assert isinstance(separate(X, y), Separator)


def test_a_far_outlier_does_not_make_an_overlap():
    X, y = with_bias(np.array([1, 2, 3, 1e20])), np.array([-1.0, 1, 1, 1])
    assert not isinstance(separate(X, y), Overlap)


def test_one_point_with_both_labels_is_an_overlap():
    proof = separate(with_bias(np.array([0.0, 1, 1, 3])), np.array([-1.0, -1, 1, 1]))
    assert isinstance(proof, Overlap) and proof.rows.tolist() == [1, 2]
