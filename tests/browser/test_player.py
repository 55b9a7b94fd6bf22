"""The player, on the gradient-descent page."""

import re

import pytest
from playwright.sync_api import expect

import mlviz
from tests.support import data_of
from tools.driver import PLAYER

THREE = "gradient-descent?dataset=three-points&steps=60"


def expect_frame(screen, frame):
    expect(screen.player).to_have_attribute("data-frame", str(frame))


def test_plays_once_without_the_server(visit):
    screen, sent = visit(reduced_motion="no-preference"), []
    screen.page.on(
        "websocket", lambda socket: "mlviz" in socket.url and socket.on("framesent", sent.append)
    )
    screen.open(THREE)
    expect(screen.part("play")).to_have_attribute("aria-label", "Pause")
    screen.part("dots").click()
    screen.part("speed").select_option("4")
    before = len(sent)
    expect_frame(screen, 60)
    expect(screen.part("play")).to_have_attribute("aria-label", "Play")
    assert len(sent) == before > 0


def test_steps_by_button_and_key_but_leaves_a_focused_widget_its_keys(screen):
    screen.open(THREE)
    assert screen.number("frame") == 60  # reduced motion opens on the result
    screen.seek(0)
    first = screen.picture()
    screen.part("forward").click()
    expect(screen.part("caption")).to_contain_text("θ = (0.5, 1.133)")
    assert screen.picture() != first
    screen.page.keyboard.press("ArrowRight")
    expect_frame(screen, 2)
    screen.part("back").click()
    screen.page.keyboard.press("ArrowLeft")
    assert screen.picture() == first
    screen.page.get_by_role("textbox", name="Steps, exactly").press("ArrowRight")
    expect_frame(screen, 0)
    screen.page.evaluate("document.activeElement.blur()")
    screen.page.keyboard.press(" ")
    expect(screen.part("play")).to_have_attribute("aria-label", "Pause")


def test_a_changed_setting_keeps_the_element_the_step_and_the_zoom(screen):
    screen.open(THREE)
    screen.player.evaluate("player => player.witness = 1")
    with screen.new_scene():
        screen.type_in("Steps, exactly", "80")
    expect(screen.part("label")).to_have_text("step 80 of 80")
    screen.seek(40)
    screen.drag(screen.pixel(0, 1.2, 6), screen.pixel(0, 2.4, 4))
    expect(screen.part("unzoom")).to_be_visible()
    with screen.new_scene():
        screen.type_in("Learning rate α, exactly", "0.025")
    expect(screen.part("label")).to_have_text("step 40 of 80")
    expect(screen.page).to_have_url(re.compile(r"alpha=0\.025.*&step=40"))
    assert screen.panel(0)["x"] == pytest.approx([1.2, 2.4], abs=0.02)
    assert screen.player.evaluate("player => player.witness") == 1
    caption = screen.part("caption").text_content()
    screen.settled().page.reload()
    expect(screen.ready().part("caption")).to_have_text(caption)


def test_hover_gives_a_point_its_values(screen):
    screen.open(THREE).page.mouse.move(*screen.pixel(0, 2, 5))
    expect(screen.player.locator(".tip")).to_have_text("x: 2\ny: 5")


def test_points_are_dragged_added_removed_cleared_and_restored(screen):
    screen.open(THREE)
    mouse, original = screen.page.mouse, screen.part("caption").text_content()
    mouse.move(*screen.pixel(0, 2, 5))
    mouse.down()
    mouse.move(*screen.pixel(0, 2, 6), steps=4)
    expect(screen.part("caption")).not_to_have_text(original)  # it refits before the release
    mouse.move(*screen.pixel(0, 1.5, 6.5), steps=10)
    mouse.up()
    expect(screen.page).to_have_url(re.compile("edits=move"))
    data = data_of(screen.page.url)
    assert (data.X[1, 0], data.y[1]) == pytest.approx((1.5, 6.5), abs=0.03)
    expect(screen.part("caption")).to_have_text(mlviz.run(screen.page.url).captions[-1])
    with screen.new_scene():
        mouse.click(*screen.pixel(0, 2.5, 3.5))
    assert data_of(screen.page.url).m == 4
    with screen.new_scene():
        mouse.click(*screen.pixel(0, 1, 3), button="right")
    assert data_of(screen.page.url).rows.tolist() == [1, 2, -1]
    screen.tool("Clear")
    expect(screen.part("notice")).to_contain_text("add examples")
    for _ in range(4):
        with screen.new_scene():
            screen.part("undo").click()
    expect(screen.part("caption")).to_have_text(original)
    expect(screen.part("undo")).to_be_disabled()


def test_a_click_on_the_cost_map_sets_the_start(screen):
    screen.open(THREE)
    with screen.new_scene():
        screen.page.mouse.click(*screen.pixel(1, 2, 0.5))
    start = mlviz.run(screen.page.url).history
    assert (start["theta0"][0], start["theta1"][0]) == pytest.approx((2, 0.5), abs=0.03)


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 844)])
def test_a_notice_of_one_frame_takes_the_headings_place(visit, width, height):
    screen = visit(viewport={"width": width, "height": height})
    screen.open("nearest-neighbors").on("nearest-neighbors")
    stage = screen.part("stage").bounding_box()
    caption = screen.player.locator(".words").bounding_box()
    assert screen.part("notice").bounding_box() is None
    assert screen.part("play").bounding_box()["y"] < caption["y"] + caption["height"] + 15
    screen.seek(0)
    expect(screen.part("notice")).to_contain_text("its own neighbour")
    expect(screen.part("lead")).to_be_hidden()
    assert screen.settled().part("stage").bounding_box() == pytest.approx(stage, abs=0.1)


def test_divergence_is_mended_in_one_click(screen):
    screen.open(f"{THREE}&alpha=0.37")
    expect(screen.part("notice")).to_contain_text("0.3606")
    screen.part("notice").get_by_role("button").first.click()
    expect(screen.part("notice")).to_be_hidden()
    expect(screen.page.get_by_role("textbox", name="Learning rate α, exactly")).to_have_value(
        "0.18"
    )


def test_a_bad_setting_is_named_and_the_others_stay(screen):
    screen.open("gradient-descent?alpha=<b>fast&stepz=3&steps=17")
    expect(screen.page.locator(".notes")).to_contain_text("alpha cannot be “<b>fast”")
    expect(screen.page.locator(".notes")).to_contain_text("Did you mean steps?")
    screen.type_in("Steps, exactly", "-4")
    expect(screen.field("steps").get_by_role("alert")).to_contain_text("cannot be “-4”")
    expect(screen.part("label")).to_have_text("step 17 of 17")


def test_presets_and_views_are_one_click(screen):
    screen.open("gradient-descent").choose("Presets", "Check a step by hand")
    expect(screen.part("label")).to_have_text("step 785 of 785")
    with screen.new_scene():
        screen.page.get_by_text("Cost surface", exact=True).click()
    before = screen.picture()
    screen.drag((600, 400), (680, 420))
    assert screen.picture() != before
    assert screen.given() == {"view": "surface"}  # the example stays on its own tab


def test_follows_the_theme_and_the_window(visit):
    screen = visit(color_scheme="dark").open(THREE)
    expect(screen.player).to_have_css("background-color", "rgb(18, 20, 27)")
    screen.page.emulate_media(color_scheme="light")
    expect(screen.player).to_have_css("background-color", "rgb(255, 255, 255)")
    before = screen.part("stage").get_attribute("data-panels")
    screen.page.set_viewport_size({"width": 1920, "height": 1080})
    expect(screen.part("stage")).not_to_have_attribute("data-panels", before)
    bottom = f"document.querySelector('{PLAYER}').getBoundingClientRect().bottom"
    screen.page.wait_for_function(f"1060 < {bottom} && {bottom} <= 1080")
