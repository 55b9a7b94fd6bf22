import numpy as np
from playwright.sync_api import expect

import mlviz


def test_a_weight_is_dragged_on_the_diagram_and_the_others_stay(screen):
    scene = mlviz.run("backpropagation")
    (handles,) = (mark for mark in scene.panels[0].marks if getattr(mark, "handles", False))
    x, y = handles.x[7], handles.y[7]
    screen.open("backpropagation?step=9")
    screen.drag(screen.pixel(0, x, y), screen.pixel(0, x, y + 25))
    expect(screen.box("weights")).not_to_have_value("")
    weights = np.array(screen.settled().given()["weights"].split(","), dtype=float)
    assert (weights - scene.result["start"]).round(9).tolist() == [0] * 7 + [0.5, 0]


def test_the_gradient_check_opens_on_its_epsilon(screen):
    screen.page.emulate_media(reduced_motion="no-preference")
    screen.open("backpropagation?view=check")
    assert "All 13 derivatives agree" in screen.player.inner_text()
