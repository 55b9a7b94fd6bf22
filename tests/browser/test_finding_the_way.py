"""From the home page through a lecture, a page and an exercise, and the glossary on the way."""

import re

from playwright.sync_api import expect

import mlviz


def is_ticked(link):
    return "✓" in link.evaluate("link => getComputedStyle(link, '::after').content")


def test_start_here_leads_through_the_lecture_to_its_exercises_and_the_next(screen):
    home = screen.page
    home.goto(screen.url)
    lecture = home.locator(".course a").first
    assert not is_ticked(lecture)
    with home.expect_popup() as popup:
        home.get_by_role("link", name="Start here").click()
    deck = popup.value
    expect(deck.get_by_title("All slides")).to_contain_text("1 /")
    deck.keyboard.press("End")
    exercise = deck.get_by_role("link", name="Work out a step")
    expect(exercise).to_have_js_property("href", f"{screen.url}/gradient-descent?exercise=one-step")
    deck.get_by_role("link", name="Classification").click()
    expect(deck.get_by_role("heading")).to_have_text("Classification")
    assert is_ticked(lecture)


def test_a_search_finds_a_term_and_opens_a_tab(screen):
    page = screen.page
    page.goto(screen.url)
    page.get_by_role("searchbox").fill("regularization")
    expect(page.locator(".found li").first).to_contain_text("penalty for large weights")
    page.get_by_role("searchbox").fill("no such thing at all, qq")
    expect(page.get_by_text("Nothing was found")).to_be_visible()
    page.get_by_role("searchbox").fill("gram matrix")
    page.locator(".found a").first.click()
    assert screen.on("kernels").given() == {"view": "gram"}
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("gram matrix")
    expect(page.locator(".found a").first).to_be_visible()
    page.get_by_role("searchbox").clear()
    assert is_ticked(page.locator(".cards [data-done=kernels]"))
    assert not is_ticked(page.locator(".cards [data-done=svm]"))


def test_a_page_explains_its_terms_and_leads_to_its_exercises_and_the_next(screen):
    page = screen.open("gradient-descent").on("gradient-descent").page
    page.locator(".term", has_text=re.compile("^hyperparameter$")).click()
    expect(page.locator(".entry:visible")).to_contain_text("get_params")
    page.keyboard.press("Escape")
    exercise = page.locator(".onward").get_by_role("link", name="Work out a step")
    exercise.click()
    assert screen.given()["exercise"] == "one-step"
    assert not is_ticked(exercise)
    answer = page.locator(".exercise input").first
    answer.fill(str(mlviz.exercise(screen.settled().page.url.rpartition("/")[2]).answer))
    answer.press("Enter")
    assert is_ticked(screen.settled().page.locator(".onward a").first)
    page.locator(".onward").get_by_role("link", name="Linear regression").click()
    assert "exercise" not in screen.on("linear-regression").given()
