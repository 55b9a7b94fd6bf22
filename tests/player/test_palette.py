from itertools import combinations

import numpy as np
import pytest

from mlviz.data.dataset import MOST_CLASSES
from mlviz.player import palette
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES


def test_no_two_classes_share_both_colour_and_shape():
    assert len(set(zip(CLASS_COLORS, CLASS_SHAPES, strict=True))) == MOST_CLASSES == 26


@pytest.mark.parametrize("dark", [False, True])
def test_each_of_ten_digits_has_a_colour_far_from_the_others(dark):
    shades = [palette.channels(palette.colors(dark)[role]) for role in CLASS_COLORS[:10]]
    assert min(np.linalg.norm(np.subtract(a, b)) for a, b in combinations(shades, 2)) > 55
