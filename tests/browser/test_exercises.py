"""An exercise from the menu to its tick."""

import pytest
from playwright.sync_api import expect

import mlviz

LINK = "gradient-descent?exercise=one-step&seed="
STUDENT = "987654321098765433"


def test_an_exercise_waits_for_an_attempt_and_keeps_its_tick(screen):
    page, exercise = screen.page, mlviz.exercise(LINK + STUDENT)
    menu = page.get_by_role("combobox", name="Exercises")
    panel = page.get_by_role("region", name="Exercise")
    scrubber = screen.part("scrubber")
    screen.open("gradient-descent")
    menu.select_option("one-step")
    screen.type_in("Student number", STUDENT)
    expect(panel).to_contain_text(exercise.question)
    number = page.get_by_role("textbox", name="Student number")
    assert number.evaluate("box => box.scrollWidth <= box.clientWidth")
    expect(panel.get_by_role("button", name="Show the working")).to_be_hidden()
    scrubber.press("End")
    expect(scrubber).to_have_value("0")

    screen.type_in("Your answer", "123456")
    expect(panel).to_contain_text(exercise.hint("123456"))
    panel.get_by_role("button", name="Show the working").click()
    expect(panel).to_contain_text(exercise.working[0])
    scrubber.press("ArrowRight")
    expect(scrubber).to_have_value("1")
    screen.type_in("Your answer", f"θ₁ = {exercise.answer:.3g}")
    expect(panel).to_contain_text("Right")

    screen.settled().page.reload()
    expect(panel).to_contain_text("✓")
    panel.get_by_role("button", name="Next exercise").click()
    expect(menu).to_have_value("stable-rate")
    expect(menu).to_contain_text("✓")
    expect(panel).not_to_contain_text("✓")
    assert screen.given()["seed"] == STUDENT
    panel.get_by_role("button", name="Close").click()
    expect(panel).to_be_hidden()


@pytest.mark.parametrize(
    "link",
    [
        "backpropagation?exercise=slip&seed=3",
        "regularization?exercise=training-error&seed=3",
        "precision-recall?exercise=lower&seed=3",
    ],
)
def test_a_still_exercise_holds_its_timeline_until_it_is_solved(screen, link):
    scrubber = screen.open(link).part("scrubber")
    resting = scrubber.input_value()
    scrubber.press("Home")
    expect(scrubber).to_have_value(resting)
    expect(screen.page.get_by_test_id("mlviz-controls")).to_have_attribute("inert", "")
    screen.page.get_by_role("button", name=mlviz.exercise(link).answer).click()
    expect(screen.page.get_by_role("button", name="Try it")).to_be_visible()
    scrubber.press("Home")
    expect(scrubber).to_have_value("0")
