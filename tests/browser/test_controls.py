"""The controls."""

import re

import pytest
from playwright.sync_api import expect

import mlviz

THREE = "gradient-descent?dataset=three-points&steps=8"


def test_a_held_slider_is_followed_and_is_one_entry_and_no_rerun(screen):
    reruns = []
    page = screen.page
    page.on("websocket", lambda ws: "_stcore" in ws.url and ws.on("framesent", reruns.append))
    screen.open(THREE).on("gradient-descent")
    entries, box = page.evaluate("history.length"), screen.field("alpha").get_by_role("slider")
    area, before = box.bounding_box(), len(reruns)
    x, y = area["x"], area["y"] + area["height"] / 2
    page.mouse.move(x + 20, y)
    page.mouse.down()
    for across in (40, 60, 80):
        shown = screen.number("scene")
        page.mouse.move(x + across, y, steps=3)
        expect(screen.player).not_to_have_attribute("data-scene", str(shown))
    assert "alpha" not in screen.given()
    page.mouse.up()
    assert screen.given()["alpha"] == screen.box("alpha").input_value()
    expect(box).to_be_focused()
    assert page.evaluate("history.length") == entries + 1 and len(reruns) == before
    expect(screen.part("caption")).to_have_text(mlviz.run(page.url).captions[-1])

    for _ in range(4):  # a key that is held down repeats
        page.keyboard.down("ArrowRight")
    page.keyboard.up("ArrowRight")
    assert screen.given()["alpha"] == screen.box("alpha").input_value()
    assert page.evaluate("history.length") == entries + 2


def test_the_rate_changes_from_the_step_shown(screen):
    screen.open(THREE).seek(3)
    caption = screen.part("caption").text_content().partition("J")[0]
    screen.field("alpha").get_by_label("from here").check()
    assert screen.set("alpha", "0.01").given()["schedule"] == "3:0.01"
    assert screen.number("frame") == 3
    expect(screen.part("caption")).to_contain_text(caption)
    expect(screen.box("alpha")).to_have_value("0.01")
    screen.seek(1)
    expect(screen.box("alpha")).to_have_value("0.1")
    screen.seek(5)
    screen.field("alpha").get_by_label("from here").uncheck()
    expect(screen.box("alpha")).to_have_value("0.1")
    expect(screen.field("alpha")).to_contain_text("Since step 3, α is 0.01.")


def test_playing_leaves_alone_a_box_that_has_the_focus(screen):
    screen.open("precision-recall").settled().seek(0)
    screen.part("play").click()
    screen.box("threshold").select_text()
    frame = screen.number("frame")
    expect(screen.player).not_to_have_attribute("data-frame", str(frame))
    screen.page.keyboard.type("0.2\n")
    assert screen.given()["threshold"] == "0.2"


def test_a_setting_off_its_default_is_not_shut_away(screen):
    screen.open("linear-regression?lam=30&alpha=0").settled()
    lam = screen.controls.locator('[data-name="lam"]')
    expect(lam).to_be_visible()
    expect(screen.box("alpha")).to_have_value("Auto")
    assert screen.set("alpha", "0.2").set("alpha", "auto").given()["alpha"] == "0"
    expect(lam).to_be_visible()
    screen.choose("Presets", "Two features")
    expect(lam).to_be_hidden()


def test_an_advanced_tab_is_under_more_which_gets_the_focus_back(screen):
    screen.open(THREE).tab("homework")
    more = screen.page.get_by_role("group", name="View", exact=True).locator("summary")
    expect(more).to_have_text("More: Check my steps")
    expect(more).to_be_focused()
    expect(screen.box("history")).to_have_attribute("placeholder", re.compile("0, 0"))


def test_layers_and_units_have_buttons(screen):
    screen.open("neural-network?layers=3&steps=10")
    for name in ("Add a layer", "More units in layer 2", "Fewer units in layer 1"):
        screen.controls.get_by_role("button", name=name).click()
    assert screen.given()["layers"] == "2,4" == screen.box("layers").input_value()


def test_lines_are_read_from_a_file_and_offered_back_after_a_preset(screen, tmp_path):
    screen.open("kernels?view=strings")
    lines = screen.controls.locator('[data-kind="lines"]')
    name = lines.get_attribute("data-name")
    text = "yes: abcab\nyes: cabca\nno: xyzxy\nno: zxyzz"
    (tmp_path / "lines.txt").write_text(text)
    with screen.page.expect_file_chooser() as chooser:
        lines.get_by_role("button", name="Open a file").click()
    with screen.new_scene():
        chooser.value.set_files(tmp_path / "lines.txt")
    assert screen.given()[name] == text
    assert name not in screen.choose("Presets", "Finding a motif").given()
    screen.field(name).get_by_role("button", name="Bring back").click()
    assert screen.given()[name] == text


def test_a_slow_run_shows_progress_and_a_newer_change_builds_on_it(screen):
    screen.open("neural-network?layers=64,64&steps=10").settled()
    screen.box("steps").fill("9000")
    screen.box("steps").press("Enter")
    expect(screen.page.get_by_role("progressbar")).to_be_visible()
    assert screen.set("layers", "2").given() == {"layers": "2", "steps": "9000"}
    assert screen.number("scene") == 2  # the slow run never arrived
    expect(screen.page.get_by_role("progressbar")).to_be_hidden()


def test_a_click_predicts(screen):
    screen.open(THREE).tool("Predict")
    screen.page.mouse.click(*screen.pixel(0, 2.5, 4))
    assert float(screen.given()["new"]) == pytest.approx(2.5, abs=0.03)
    assert "edits" not in screen.given()


def test_the_language_goes_along_to_other_pages(screen):
    screen.open(THREE).page.locator('.languages [lang="zh"]').click()
    assert screen.given()["lang"] == "zh"
    screen.page.get_by_test_id("stHeader").get_by_text("mlviz").filter(visible=True).click()
    screen.page.locator(".cards a[href*=linear-regression]").click()
    expect(screen.page).to_have_url(re.compile(r"linear-regression\?.*lang=zh"))


def test_the_home_page_has_the_switch_and_its_language_goes_along(screen):
    screen.page.goto(screen.url)
    screen.page.locator('.languages [lang="zh"]').click()
    expect(screen.page.locator('.languages [lang="zh"]')).to_have_attribute("aria-pressed", "true")
    screen.page.locator(".cards a[href*=svm]").click()
    assert screen.ready().given() == {"lang": "zh"}
    expect(screen.page.locator("html")).to_have_attribute("lang", "zh")


def test_escape_closes_the_export_menu(screen):
    screen.open(THREE).part("export").click()
    expect(screen.part("png")).to_be_visible()
    screen.page.keyboard.press("Escape")
    expect(screen.part("png")).to_be_hidden()


def test_an_open_history_follows_the_link(screen):
    screen.open(THREE).page.get_by_text("The history as a chart").click()
    chart = screen.page.locator(".js-plotly-plot")
    chart.wait_for()
    screen.set("steps", "12")
    screen.page.wait_for_function(
        "document.querySelector('.js-plotly-plot')?._fullData?.[0].x.length === 13"
    )
