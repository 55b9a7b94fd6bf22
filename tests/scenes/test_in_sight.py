import pytest

import mlviz
from mlviz.scenes import in_sight
from tests.support import check_scene


@pytest.mark.parametrize("page", ["neural-network", "compare"])
def test_a_draft_has_fewer_frames_and_the_same_numbers_in_the_one_seen(page):
    whole = mlviz.run(page)
    place = whole.timeline.values[3]
    with in_sight.seen_at(place):
        draft = mlviz.run(page)
    check_scene(draft)
    assert len(draft.captions) < len(whole.captions) / 2
    assert draft.captions[draft.timeline.values.index(place)] == whole.captions[3]
    assert draft.captions[-1] == whole.captions[-1]
