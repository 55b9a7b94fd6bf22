"""Present, and small screens."""

import json
from itertools import pairwise

from playwright.sync_api import expect

from mlviz.scenes import TITLES

THREE = "gradient-descent?dataset=three-points&steps=8"
SIDEWAYS = {"width": 844, "height": 390}
UPRIGHT = {"width": 390, "height": 720}
NEXT_DRAWING = "new Promise(done => setTimeout(() => requestAnimationFrame(done), 100))"


def tallest_plot(screen):
    panels = json.loads(screen.part("stage").get_attribute("data-panels"))
    return max(panel["plot"]["h"] for panel in panels)


def test_every_page_opens_with_few_controls_and_its_picture_can_take_the_screen(screen):
    page = screen.page
    page.add_init_script("Element.prototype.requestFullscreen = undefined")  # as on an iPhone
    projector = page.viewport_size
    for name in TITLES:
        (screen.open(name) if page.url == "about:blank" else screen.go(name)).on(name)
        page.mouse.move(700, 5)
        in_sight = screen.controls_in_sight()
        assert {"Topics", "Present"} <= set(in_sight) and len(in_sight) <= 36, (name, in_sight)
        screen.part("present").click()
        for size, least in ((SIDEWAYS, 0.6), (projector, 0.75)):
            page.set_viewport_size(size)
            page.evaluate(NEXT_DRAWING)
            stage = screen.part("stage").bounding_box()
            assert stage["width"] * stage["height"] >= least * size["width"] * size["height"], name
            assert tallest_plot(screen) > 0.25 * size["height"], name
            assert 5 < len(screen.controls_in_sight()) <= 14, name
            expect(screen.part("present")).to_be_in_viewport(ratio=1)
        screen.part("present").click()


def test_long_words_give_way_to_the_picture(screen):
    screen.open("gradient-descent?alpha=0.6").settled()
    screen.page.add_style_tag(
        content=f'''[data-part="lead"]::after {{content: "{"word " * 50}"}}'''
    )
    screen.page.keyboard.press("f")
    screen.page.evaluate(NEXT_DRAWING)
    stage = screen.part("stage").bounding_box()
    assert stage["width"] * stage["height"] >= 0.75 * 1366 * 768
    expect(screen.part("lead")).to_be_visible()


def test_a_click_only_points_until_a_tool_is_chosen(screen):
    screen.open(THREE).settled().page.keyboard.press("f")
    before = screen.given()
    for panel in (0, 1):
        assert screen.click(panel, 0.1, 0.9).given() == before
        expect(screen.player.locator(".ink circle")).to_have_count(1)
    screen.page.keyboard.press("c")
    screen.tool("Add points").page.evaluate(NEXT_DRAWING)
    assert "add" in screen.click(0, 0.1, 0.9).given()["edits"]


def test_the_pen_draws_until_the_next_scene_and_b_blanks_the_screen(screen):
    page = screen.open(THREE).settled().page
    page.keyboard.press("f")
    page.evaluate(NEXT_DRAWING)
    before = screen.given()
    screen.part("pen").click()
    screen.drag(screen.pixel(0, 1, 2), screen.pixel(0, 2, 3))
    strokes = screen.player.locator(".ink polyline")
    assert screen.given() == before
    page.keyboard.press("b")
    assert screen.part("curtain").bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    page.keyboard.press("PageUp")
    expect(screen.part("curtain")).to_be_hidden()
    page.keyboard.press("PageUp")
    assert screen.number("frame") == 7 and strokes.count() == 1
    with screen.new_scene():
        screen.slider.press("ArrowLeft")
    assert strokes.count() == 0


def test_a_presentation_has_controls_and_enlarges_a_panel(screen):
    screen.open(THREE).page.keyboard.press("f")
    slider = screen.player.get_by_test_id("mlviz-controls").get_by_role("slider").first
    with screen.new_scene():
        slider.press("ArrowLeft")
    screen.part("more").click()
    expect(screen.player.get_by_test_id("mlviz-examples")).to_be_visible()
    screen.page.evaluate(NEXT_DRAWING)
    small = screen.panel(1)
    screen.player.get_by_role("button", name="Enlarge panel 2").click()
    assert screen.panel(0)["plot"]["h"] > 1.2 * small["plot"]["h"]
    screen.page.keyboard.press("Escape")
    assert screen.panel(1)["plot"] == small["plot"]
    screen.page.keyboard.press("Escape")
    expect(screen.page.get_by_test_id("stSidebar").get_by_role("slider").first).to_be_visible()


def test_on_an_upright_phone_nothing_is_printed_over_the_picture(visit):
    screen = visit(viewport=UPRIGHT, has_touch=True, is_mobile=True)
    screen.open("logistic-regression").part("present").click()
    names = ("lead", "stage", "caption")
    boxes = [screen.part(name).bounding_box() for name in names]
    for upper, lower in pairwise(boxes):
        assert upper["y"] + upper["height"] <= lower["y"] + 1
    expect(screen.controls.get_by_role("slider").first).to_be_in_viewport()
    assert screen.player.evaluate("player => player.scrollWidth") <= 390


def test_on_a_phone_the_settings_are_named_and_a_held_slider_shows_the_picture(visit):
    screen = visit(viewport=UPRIGHT, has_touch=True, is_mobile=True).open("svm")
    page = screen.page
    button = page.get_by_test_id("stExpandSidebarButton")
    label = button.evaluate("button => getComputedStyle(button, '::after').content")
    assert label == '"Topics and settings"'
    button.tap()
    sidebar = page.get_by_test_id("stSidebar")
    screen.slider.hover()  # waits for the sidebar to slide in
    box = screen.slider.bounding_box()
    finger = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0.43), ("touchMove", 0.3), ("touchMove", 0.1)):
        place = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place]})
    expect(sidebar).to_have_css("opacity", "0.2")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(sidebar).to_have_css("opacity", "1")


def test_a_small_laptop_has_one_row_of_tabs_and_one_of_buttons(visit):
    screen = visit(viewport={"width": 1024, "height": 640}).open("neural-network")
    screen.on("neural-network").page.evaluate(NEXT_DRAWING)
    assert screen.part("stage").bounding_box()["height"] > 400
    assert screen.part("explain").bounding_box()["y"] == screen.part("play").bounding_box()["y"]
    expect(screen.part("explain")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_plotly_figure_has_one_panel_under_another(visit):
    screen = visit(viewport=UPRIGHT).open("logistic-regression")
    screen.page.get_by_text("This frame as a Plotly figure").click()
    plots = screen.page.locator(".js-plotly-plot .nsewdrag")
    expect(plots).to_have_count(3)
    boxes = [plot.bounding_box() for plot in plots.all()]
    assert all(box["width"] > 150 and box["x"] + box["width"] <= 390 for box in boxes)
    assert all(upper["y"] + upper["height"] < lower["y"] for upper, lower in pairwise(boxes))
