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


def test_a_long_run_shows_progress_and_a_new_setting_abandons_it(screen):
    screen.page.goto(f"{screen.url}/neural-network?layers=64,64&steps=13000")
    expect(screen.page.get_by_role("progressbar")).to_be_visible()
    screen.type_in("Steps, exactly", "20")
    expect(screen.part("label")).to_have_text("step 20 of 20")
    assert screen.number("scene") == 1  # the long run never arrived
    expect(screen.page.get_by_role("progressbar")).to_be_hidden()
