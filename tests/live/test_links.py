"""Settings, links, pinning and the timeline."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlviz
from mlviz.live import links
from mlviz.scenes import topic_named
from mlviz.scenes.drawing.charts import thin
from mlviz.words.numbers import num, percent
from tests.support import at, mark

TOPIC = topic_named("gradient-descent")


@given(
    alpha=st.floats(1e-30, 1e6),
    start=st.lists(st.floats(-1e30, 1e30), max_size=4),
    target=st.text(max_size=30),
    scale=st.booleans(),
)
def test_any_settings_come_back_exactly_from_their_link(**values):
    settings = TOPIC.read(values)
    link = f"https://example.org/ml/{links.link_of(TOPIC, settings)}&step=40"
    assert links.parse(link) == (TOPIC, settings, 40)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("alpha=nan", "alpha cannot be “nan”: it must be a number from"),
        ("steps=2.5", "whole number"),
        ("steps=1e99", "steps cannot be"),
        ("aplha=1", "Did you mean alpha"),
        ("alpha=1&alpha=2", "given twice"),
        ("view=side", "one of descent, "),
        ("start=1,2,3", "needs 2"),
        ("start=1,nan", "start cannot be"),
        ("edits=add:1", "edits cannot be"),
        ("edits=clear", "add examples"),
        ("dataset=moons", "a number to predict"),
        ("dataset=file&file=marks.csv", "marks.csv"),
        ("pin=alpha%3Dx", "pin: alpha cannot be"),
    ],
)
def test_a_bad_link_names_its_fault(query, message):
    with pytest.raises(mlviz.InputError, match=message):
        mlviz.run(f"gradient-descent?{query}")


def test_a_pinned_line_is_the_other_runs_line_at_the_same_step():
    before = mlviz.run("gradient-descent?alpha=0.2&steps=20")
    both = mlviz.run("gradient-descent?alpha=0.01&steps=50&pin=alpha%3D0.2%26steps%3D20")
    ghost, line = mark(both.panels[0], "pinned"), mark(before.panels[0], "h(x)")
    for frame in (0, 7, 35):
        assert at(ghost.y, frame) == pytest.approx(at(line.y, min(frame, 20)))
    assert "Learning rate α was 0.2, now 0.01; Steps was 20, now 50" in both.lead


@given(st.integers(0, 200_000), st.integers(2, 600))
def test_thinning_keeps_both_ends_and_rises(steps, most):
    shown = thin(steps, most)
    assert (shown[0], shown[-1], len(shown)) == (0, steps, min(most, steps + 1))
    assert (np.diff(shown) > 0).all()


@given(st.floats(-1e300, 1e300))
def test_a_number_on_screen_reads_back_to_four_digits(value):
    assert float(num(value).replace("−", "-").replace(",", "")) == pytest.approx(value, 5e-4, 0)


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [percent(share) for share in (0, 1e-5, 0.89, 0.99999, 1)] == [
        "0%",
        "0.1%",
        "89%",
        "99.9%",
        "100%",
    ]


def test_data_is_never_silently_ignored():
    with pytest.raises(mlviz.InputError, match="takes no data"):
        mlviz.run("backpropagation", data=([1, 2], [3, 4]))
