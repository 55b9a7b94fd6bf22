"""The query, the followed example and the threshold can each be dragged."""

import pytest

import mlviz


def drag(screen, panel, start, end):
    with screen.new_scene():
        screen.drag(screen.pixel(panel, *start), screen.pixel(panel, *end))
    return screen.settled().given()


def test_dragging_the_query_moves_it_and_adds_no_example(screen):
    screen.open("nearest-neighbors?query=0,0")
    given = drag(screen, 0, (0, 0), (1, -0.5))
    assert list(map(float, given["query"].split(","))) == pytest.approx([1, -0.5], abs=0.05)
    assert "edits" not in given


def test_dragging_the_ring_follows_another_example(screen):
    X = mlviz.run("decision-tree").frames.fit.train.X
    screen.open("decision-tree")
    given = drag(screen, 0, X[0], X[X[:, 0].argmax()])
    assert int(given["traced"]) == X[:, 0].argmax() + 1 and "edits" not in given


def test_dragging_over_the_gain_curve_moves_the_threshold(screen):
    x = mlviz.run("decision-tree?view=split").frames.data.X[:, 0]
    screen.open("decision-tree?view=split")
    given = drag(screen, 1, (0, 0.1), (1.2, 0.1))
    assert float(given["below"]) == pytest.approx((x <= 1.2).mean(), abs=0.03)
