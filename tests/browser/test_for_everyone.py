"""With a keyboard alone, and with a screen reader."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mlviz.scenes import topic_named
from tests.support import data_of

THREE = "gradient-descent?dataset=three-points&steps=8"
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}


def faults_on(screen):
    found = Axe().run(screen.page, options=WCAG).response["violations"]
    return [(fault["id"], node["html"][:200]) for fault in found for node in fault["nodes"]]


def press(screen, *keys):
    for key in keys:
        screen.page.keyboard.press(key)
    return screen.settled()


@pytest.mark.parametrize(
    ("page", "query", "scheme"),
    [("neural-network", "steps=20&lam=x", "light"), ("optimizers", "exercise={first}", "dark")],
)
def test_axe_finds_no_fault_on_a_page_or_in_a_presentation(visit, page, query, scheme):
    query = query.format(first=topic_named(page).exercises[0].name)
    screen = visit(color_scheme=scheme).open(f"{page}?{query}").on(page)
    screen.controls.get_by_text("More settings").click()
    assert not faults_on(screen)
    screen.part("present").click()
    screen.part("more").click()
    assert not faults_on(screen)


def test_axe_finds_no_fault_on_the_home_page(screen):
    screen.page.goto(screen.url)
    screen.page.locator(".cards a[href*=svm]").wait_for()
    assert not faults_on(screen)
    screen.page.evaluate("document.body.append(document.createElement('input'))")
    assert [fault for fault, _ in faults_on(screen)] == ["label"]  # so it does look


def test_a_point_is_added_moved_and_removed_by_keyboard(screen):
    screen.open(THREE).settled()
    screen.player.get_by_role("application").first.focus()
    low, high = screen.panel(0)["x"]
    press(screen, "Shift+ArrowLeft", "Shift+ArrowUp", "Shift+ArrowUp", "Enter")
    assert data_of(screen.page.url).X[-1, 0] == pytest.approx(low + 0.4 * (high - low), abs=0.02)
    assert screen.number("frame") == 8  # the arrows were not the timeline's

    for _ in range(8):  # handles are visited too
        if "(2, " in spoken(press(screen, "PageDown")):
            break
    press(screen, " ", "Shift+ArrowRight", " ")
    assert data_of(screen.page.url).X[1, 0] > 2.1
    press(screen, "Delete")
    assert data_of(screen.page.url).m == 3 and "remove:1" in screen.given()["edits"]


def spoken(screen):
    return screen.player.locator(".spoken").text_content()


def test_each_panel_and_each_help_button_has_its_own_name(screen):
    screen.open("perceptron?size=40").settled()
    panels = screen.player.locator(".panels > *")
    expect(panels).to_have_count(3)
    expect(panels.first).to_have_accessible_name(re.compile(r"x₂ against x₁.*positive: \d+ points"))
    names = screen.controls.locator(".ask:not([hidden])").evaluate_all(
        "buttons => buttons.map(button => button.ariaLabel)"
    )
    assert len(set(names)) == len(names) > 5


def test_the_focus_returns_from_a_menu(screen):
    screen.open(THREE).settled().part("export").focus()
    press(screen, "Enter", "Tab", "Escape")
    expect(screen.part("export")).to_be_focused()
    screen.data_menu("Paste a table")
    screen.page.get_by_role("dialog").get_by_role("button", name="Cancel").press("Enter")
    expect(screen.page.get_by_text("Paste, draw…")).to_be_focused()


def test_single_key_shortcuts_stay_off_once_turned_off(screen):
    screen.open(THREE).part("dots").click()
    expect(screen.part("shortcuts")).to_be_checked()
    screen.part("shortcuts").uncheck()
    screen.open(THREE).settled()
    press(screen, "f", "2", "ArrowLeft")
    expect(screen.player).not_to_have_class(re.compile("presenting"))
    assert screen.panel(1) and screen.number("frame") == 7
