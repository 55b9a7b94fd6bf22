import re

import numpy as np
from playwright.sync_api import expect

import mlviz
from mlviz.player.marks import Field

LINK = "neural-network?steps=40"


def test_a_unit_is_enlarged_on_hover_and_a_click_on_the_loss_trains_further(screen):
    marks = mlviz.run(LINK).panels[0].marks
    (tile,) = (mark for mark in marks if isinstance(mark, Field) and mark.hover == "a₂⁽²⁾")
    before = screen.open(LINK).picture()
    screen.page.mouse.move(*screen.pixel(0, np.mean(tile.x), np.mean(tile.y)))
    expect(screen.player.locator(".tip")).to_contain_text("a₂⁽²⁾")
    assert screen.picture() != before
    with screen.new_scene():
        screen.page.mouse.click(*screen.pixel(2, 20, 0.3))
    expect(screen.page).to_have_url(re.compile("steps=80"))
