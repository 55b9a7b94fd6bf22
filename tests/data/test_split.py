import numpy as np
import pytest

from mlviz import InputError
from mlviz.data import split
from mlviz.data.dataset import Dataset

SORTED = Dataset.of(np.arange(100), np.arange(100) >= 80, classes=("common", "rare"))


def test_sorted_rows_are_shuffled_and_stratified_by_the_seed():
    parts = split.three_parts(SORTED, [0.2, 0.2], 0)
    assert np.bincount(parts[:80]).tolist() == [48, 16, 16]
    assert np.bincount(parts[80:]).tolist() == [12, 4, 4]
    assert (np.diff(parts[:80]) < 0).any()
    assert (parts != split.three_parts(SORTED, [0.2, 0.2], 1)).any()


@pytest.mark.parametrize("share", [0.15, 0.33, 0.5])
def test_three_parts_train_on_the_rows_that_holding_out_leaves(share):
    parts = split.three_parts(SORTED, [share / 2] * 2, 4)
    assert ((parts > 0) == split.hold_out(SORTED, share, 4).held).all()


def test_a_class_too_small_to_split_is_named():
    with pytest.raises(InputError, match="“rare” has only one row"):
        split.hold_out(SORTED.take(slice(81)), 0.3, 0)
    with pytest.raises(InputError, match=r"“rare” has only 2 rows.*validation and test"):
        split.three_parts(SORTED.take(slice(82)), [0.2, 0.2], 0)
    with pytest.raises(InputError, match=r"“rare” has only 4 rows.*5 folds"):
        split.folds(SORTED.take(slice(84)), 5, 0)
