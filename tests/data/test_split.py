import numpy as np
import pytest

from mlviz import InputError
from mlviz.data import split
from mlviz.data.dataset import Dataset
from mlviz.data.errors import TooFew
from mlviz.settings import loading
from mlviz.settings.common import PageSettings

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
    with pytest.raises(InputError, match="“rare” has only one example"):
        split.hold_out(SORTED.take(slice(81)), 0.3, 0)
    with pytest.raises(InputError, match=r"“rare” has only 2 examples.*validation and test"):
        split.three_parts(SORTED.take(slice(82)), [0.2, 0.2], 0)
    with pytest.raises(InputError, match=r"“rare” has only 4 examples.*5 folds"):
        split.folds(SORTED.take(slice(84)), 5, 0)


def sides(data):
    """Each row's side of every split, by its name."""
    held = split.hold_out(data, 0.4, 3)
    fold = dict(zip(held.train.rows, split.folds(held.train, 3, 3), strict=True))
    parts = zip(data.rows, held.held, split.three_parts(data, [0.2, 0.2], 3), strict=True)
    return {row: (aside, part, fold.get(row)) for row, aside, part in parts}


@pytest.mark.parametrize("task", ["binary", "classes", "regression"])
@pytest.mark.parametrize("start", ["", "clear" + ";add:0,0,0;add:1,1,1;add:2,2,2" * 20])
def test_an_edit_moves_no_other_row(task, start):
    rng, text, before = np.random.default_rng(0), start, {}
    source = "line" if task == "regression" else "clusters"
    for _ in range(25):
        s = PageSettings(dataset=source, edits=text)
        after = sides(loading.edited(s, task, {}))
        assert all(after[row] == before[row] for row in after.keys() & before.keys())
        assert 0.25 < np.mean([aside for aside, *_ in after.values()]) < 0.5
        row, before = rng.choice(list(after)), after
        text += rng.choice([f";remove:{row}", f";move:{row},1,2", f";add:1,2,{rng.integers(3)}"])


def test_a_drawing_invites_and_then_keeps_its_two_classes_and_its_window():
    def drawing(points, **more):
        return PageSettings(dataset="clusters", classes=4, edits=f"clear{points}", **more)

    for s in (drawing(""), drawing(";add:0,0,0"), drawing(";add:0,0,0;add:1,1,1", holdout=0.5)):
        with pytest.raises(TooFew, match=r"[Aa]dd "):
            loading.load(s, "binary")
        assert loading.edited(s, "binary", {}).classes == ("A", "B")
        assert loading.name_of(s) == "Your drawing"
    data = loading.load(drawing(";add:0,0,0;add:1,1,1", seed=5, noise=1), "binary")
    assert data.y.tolist() == [0, 1]
    assert (data.extent == loading.edited(drawing(""), "binary", {}).extent).all()
