"""All that is drawn and said belongs to the frame in sight, on every view."""

from dataclasses import fields

import numpy as np
import pytest

import mlviz
from mlviz.live import experiment
from mlviz.models.in_sight import Sight, drafting
from mlviz.player.marks import Each
from mlviz.scenes import TITLES, topic_named
from tests.live.browser import Tab
from tests.support import at

VIEWS = [(page, view) for page in TITLES for view in topic_named(page).views]
each_view = pytest.mark.parametrize(("page", "name"), VIEWS)


def assert_same(one, other, where):
    if isinstance(one, np.ndarray | np.number | float) and np.asarray(one).dtype.kind in "fiub":
        finite = np.asarray(one, float)[np.isfinite(np.asarray(one, float))]
        tolerance = 2e-3 * np.abs(finite).max(initial=1e-6)
        np.testing.assert_allclose(one, other, atol=tolerance, err_msg=str(where))
    else:
        assert np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other, where


@each_view
def test_a_draft_shows_what_the_whole_scene_shows_at_that_frame(page, name):
    topic = topic_named(page)
    given = {"view": name, "seed": 5}
    whole = experiment.build(topic, given)
    frame = len(whole.captions) // 3
    place = whole.timeline.values[frame]
    with drafting(sight := Sight(place)):
        draft = experiment.build(topic, given)
    if not sight.skipped:
        assert draft.captions == whole.captions
        return
    assert draft.whole_timeline == whole.timeline and len(draft.captions) <= 4
    seen = list(draft.timeline.values).index(place)
    assert draft.captions[seen] == whole.captions[frame]
    for k, (mine, theirs) in enumerate(zip(draft.panels, whole.panels, strict=True)):
        assert (mine.x, mine.y, mine.z, mine.note) == (theirs.x, theirs.y, theirs.z, theirs.note), k
        assert at(mine.title, seen) == at(theirs.title, frame)
        for mark, other in zip(mine.marks, theirs.marks, strict=True):
            if getattr(mark, "upto", None):  # a long curve keeps the vertices that its frames need
                ends = [
                    np.asarray(m.y)[m.upto.frames[f]] for m, f in ((mark, seen), (other, frame))
                ]
                assert_same(*ends, (k, mark.label))
            elif not (mark.spoiler and type(mark).__name__ == "Line"):
                for field in fields(mark):
                    now = at(getattr(mark, field.name), seen), at(getattr(other, field.name), frame)
                    assert_same(*now, (k, type(mark).__name__, mark.label, field.name))


@each_view
def test_a_new_example_is_predicted_by_the_model_of_each_frame(page, name):
    scene = mlviz.run(f"{page}?view={name}&seed=5")
    frames = scene.frames
    if frames is None or len(frames.data.classes) < 2 or not frames.fit.is_supervised:
        return
    data = frames.data
    predictions = frames.predict(data.X[:60])
    example = int((predictions != predictions[frames.rest]).sum(axis=0).argmax())
    x = data.X[example] + 1e-3
    typed = ",".join(map(repr, x.tolist()))
    workings = mlviz.run(f"{page}?view={name}&seed=5&new={typed}").workings
    assert len(workings) == len(scene.captions)
    for working, predicted in zip(workings, frames.predict(x[None])[:, 0], strict=True):
        verdict = working.rstrip(".").rsplit(". ", 1)[-1].rsplit("; ", 1)[-1]
        assert data.classes[predicted] in verdict


def test_the_star_of_a_regression_rides_on_the_curve_of_its_frame():
    scene = mlviz.run("regularization?new=0.3")
    (star,) = (mark for mark in scene.panels[0].marks if mark.label == "new example")
    (curve,) = (mark for mark in scene.panels[0].marks if mark.label == "h(x)")
    assert isinstance(star.y, Each) and np.ptp(star.y.frames) > 0.1
    for height, heights in zip(star.y.frames, curve.y.frames, strict=True):
        assert height == pytest.approx(np.interp(0.3, curve.x, heights), abs=0.01)


def test_the_pinned_comparison_and_the_notice_follow_the_timeline():
    scene = mlviz.run("regularization?view=equation&lam=1&pin=view%3Dequation%26lam%3D1")
    for lam, lead, notice in zip(scene.timeline.values, scene.leads, scene.notices, strict=True):
        assert ("This run is pinned" if lam == 1 else f"was 1, now {lam:g}"[:12]) in lead
        assert (notice is not None and "singular" in notice.text) == (lam == 0)


def test_a_change_sends_the_frame_in_sight_and_then_the_others():
    tab = Tab("logistic-regression?seed=77").send("set", 40, draft=True, changes={"lam": "0.37"})
    assert tab.reply["draft"] and len(tab.scene["captions"]) == 3
    draft = tab.scene
    whole = tab.complete()
    assert whole["timeline"] == draft["whole_timeline"] and len(whole["captions"]) == 60
    assert draft["captions"][1] in whole["captions"][1:-1]
