"""The confusion matrix is linked to the points."""

import re

from playwright.sync_api import expect


def test_a_click_on_a_cell_rings_its_points_and_keeps_the_threshold(screen):
    screen.open("precision-recall")
    screen.seek(13)
    before = screen.picture()
    with screen.new_scene():
        screen.page.mouse.click(*screen.pixel(2, 1, -1))
    expect(screen.page).to_have_url(re.compile("ring=tp"))
    expect(screen.part("label")).to_have_text("threshold = 0.1")
    assert screen.picture() != before
