"""The confusion matrix is linked to the points."""

import re
from urllib.parse import urlparse

from playwright.sync_api import expect

import mlviz


def test_a_click_on_a_cell_rings_its_points_and_keeps_the_threshold(screen):
    screen.open("precision-recall")
    screen.seek(13)
    before = screen.picture()
    with screen.new_scene():
        screen.page.mouse.click(*screen.pixel(2, 1, -1))
    expect(screen.page).to_have_url(re.compile("ring=tp"))
    expect(screen.part("label")).to_have_text("threshold = 0.1")
    assert screen.picture() != before


def test_error_analysis_is_at_the_threshold_that_its_control_shows(screen):
    screen.open("precision-recall?threshold=0.9")
    screen.seek(24)
    expect(screen.box("threshold")).to_have_value("0.21")
    screen.tab("mistakes").settled()
    screen.seek(0)
    shown = screen.box("threshold").input_value()
    query = urlparse(screen.page.url).query
    drawn = mlviz.run(f"precision-recall?{query}", threshold=float(shown))
    expect(screen.part("caption")).to_have_text(drawn.captions[0])
