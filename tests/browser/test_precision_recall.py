"""The confusion matrix is linked to the points."""

import re

import pytest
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


@pytest.mark.parametrize("playing", [False, True])
def test_error_analysis_is_at_the_threshold_that_its_control_shows(screen, playing):
    screen.open("precision-recall?dataset=cancer&threshold=0.9")
    screen.seek(24)
    expect(screen.box("threshold")).to_have_value("0.21")
    if playing:
        screen.part("play").click()
        expect(screen.box("threshold")).not_to_have_value("0.21")
    screen.tab("mistakes").settled()
    screen.seek(0)
    shown = screen.box("threshold").input_value()
    drawn = mlviz.run(f"precision-recall?view=mistakes&threshold={shown}")
    expect(screen.part("caption")).to_have_text(drawn.captions[0])
