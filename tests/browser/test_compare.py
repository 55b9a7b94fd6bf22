"""The compare page's own interaction: a cell of a sweep is a link."""

import re

from playwright.sync_api import expect


def test_a_clicked_cell_opens_its_run_on_the_models_own_page(screen):
    screen.open("compare?view=sweep&grid=3&dataset=xor&seed=4")
    screen.page.mouse.click(*screen.pixel(0, 2.8, 1.5))
    for part in (r"/svm\?", r"[?&]c=100(&|$)", r"[?&]sigma=0\.5(&|$)", "dataset=xor", "seed=4"):
        expect(screen.page).to_have_url(re.compile(part))
    expect(screen.page.get_by_role("heading", name="Support vector machine")).to_be_visible()
