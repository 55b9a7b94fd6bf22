import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

from mlviz.learn import metrics

pairs = st.lists(st.tuples(st.integers(0, 1), st.integers(-4, 4)), max_size=30)


@pytest.mark.parametrize("K", [2, 3, 10])
def test_confusion_and_its_ratios_are_scikit_learns(K):
    y, predicted = np.random.default_rng(K).integers(K, size=(2, 200))
    counts = metrics.confusion(y, predicted, K)
    assert (counts == oracle.confusion_matrix(y, predicted)).all()
    assert metrics.accuracy(counts) == pytest.approx(oracle.accuracy_score(y, predicted))
    expected = oracle.precision_recall_fscore_support(y, predicted)[:3]
    for ours, theirs in zip((metrics.precision, metrics.recall, metrics.f1), expected, strict=True):
        assert [ours(counts, k) for k in range(K)] == pytest.approx(theirs)


def test_always_no_has_undefined_precision_and_no_f1():
    counts = metrics.confusion(np.arange(1000) < 50, np.zeros(1000, dtype=int))
    assert np.isnan(metrics.precision(counts))
    assert (metrics.accuracy(counts), metrics.recall(counts), metrics.f1(counts)) == (0.95, 0, 0)


@given(pairs)
def test_curves_and_areas_are_scikit_learns_even_with_tied_scores(rows):
    y, scores = np.array([(0, 0), (1, 0), *rows]).T
    thresholds, counts = metrics.curve(y, scores)
    for threshold, matrix in zip(thresholds, counts, strict=True):
        assert (matrix == metrics.confusion(y, scores >= threshold)).all()
    false_alarms, found, _ = oracle.roc_curve(y, scores, drop_intermediate=False)
    assert metrics.false_positive_rate(counts) == pytest.approx(false_alarms)
    assert metrics.recall(counts) == pytest.approx(found)
    assert metrics.roc_area(counts) == pytest.approx(oracle.auc(false_alarms, found))
    expected = oracle.average_precision_score(y, scores)
    assert metrics.average_precision(counts) == pytest.approx(expected)
