import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlviz.learn import validation

class_sizes = st.lists(st.integers(3, 40), min_size=1, max_size=4)


def sorted_rows(sizes):
    strata = np.repeat(np.arange(len(sizes)), sizes)
    return strata, np.random.default_rng(0).random(len(strata))


@given(class_sizes, st.floats(0.001, 0.49), st.floats(0.001, 0.49))
def test_every_part_gets_its_share_of_every_class(sizes, first, second):
    strata, keys = sorted_rows(sizes)
    parts = validation.split(strata, keys, [first, second])
    for k, size in enumerate(sizes):
        counts = np.bincount(parts[strata == k], minlength=3)
        assert counts.min() >= 1
        assert np.abs(counts - size * np.array([1 - first - second, first, second])).max() <= 2


def test_row_numbers_as_lots_keep_the_order():
    parts = validation.split(np.zeros(10), np.arange(10), [0.2, 0.2])
    assert parts.tolist() == [0, 0, 0, 0, 0, 0, 1, 1, 2, 2]


@given(class_sizes, st.integers(2, 5))
def test_folds_are_level_overall_and_in_each_class(sizes, k):
    strata, keys = sorted_rows(sizes)
    folds = validation.k_fold(strata, keys, k)
    for rows in (folds, *(folds[strata == c] for c in range(len(sizes)))):
        assert np.ptp(np.bincount(rows, minlength=k)) <= 1


def test_an_interleaved_order_opens_with_each_class_and_keeps_the_mix():
    strata, keys = sorted_rows([90, 10])
    order = validation.interleave(strata, keys)
    assert sorted(order) == list(range(100)) and set(strata[order[:2]]) == {0, 1}
    assert np.abs(strata[order].cumsum() - np.arange(1, 101) / 10).max() <= 1


def test_bias_and_variance_add_up_to_the_error():
    predictions, truth = np.array([[1.0, 4], [3, 4]]), np.array([2.0, 1])
    assert validation.bias_and_variance(predictions, truth) == (4, 1)
    assert ((predictions - truth) ** 2).mean() == pytest.approx(5)


def test_scatter_alone_is_not_taken_for_bias():
    predictions = np.random.default_rng(0).normal(0, 10, (20, 5000))
    bias, variance = validation.bias_and_variance(predictions, np.zeros(5000))
    assert abs(bias) < 0.3 and variance == pytest.approx(100, rel=0.02)
