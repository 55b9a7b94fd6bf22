"""A deck in a lecture hall, on the speaker's screen and on paper."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from mlviz import cli

LECTURE = r"""---
title: Week 1
---
# Week <b>one</b>

Costs of $5 and $10, and $J(\theta) = \frac{1}{2m}\sum_{i=1}^{m}(h_\theta(x_i) - y_i)^2$.

## A step too far

> What will the cost do?

<!-- Wait for *hands*. $x$ -->

[Too large](gradient-descent?alpha=0.3&steps=40)

It grows without end.

## Rare classes

[Threshold](precision-recall?panel=2)

## The update

Each step moves every parameter at once:

$$
\begin{aligned}
\theta_j &:= \theta_j - \alpha \frac{\partial J}{\partial \theta_j} \\
X &= \begin{bmatrix} 1 & x_1 \\ 1 & x_2 \end{bmatrix}
\end{aligned}
$$

| α | Steps |
|---|---|
| 0.1 | 785 |

```python
theta = theta - alpha * gradient  # all at once
```

[By hand](gradient-descent?dataset=three-points&steps=3)
"""

RECORD_LETTERING = """
window.lettering = [];
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  lettering.push(text);
  fillText.call(this, text, ...rest);
};
"""


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    (source := tmp_path_factory.mktemp("deck") / "week.md").write_text(LECTURE, "utf-8")
    cli.main(["export", str(source), "-o", str(source.with_suffix(".html"))])
    return source.with_suffix(".html").as_uri()


@pytest.mark.parametrize("key", ["ArrowRight", " ", "Enter", "PageDown"])
def test_any_forward_key_leaves_a_title_slide(screen, deck, key):
    screen.page.goto(deck)
    expect(screen.page.get_by_role("heading")).to_have_text("Week one")
    screen.page.keyboard.press(key)
    expect(screen.page.get_by_role("heading")).to_have_text("A step too far")


def test_a_question_keeps_its_answer_until_it_is_played(screen, deck):
    page = screen.page
    page.goto(deck)
    page.get_by_role("button", name="Next").click()
    answer, unplayed = page.get_by_text("It grows without end."), screen.ready().picture()
    expect(answer).to_be_hidden()
    assert "overshoot" not in page.inner_text("body") and "hands" not in page.inner_text("body")
    page.keyboard.press(" ")
    expect(screen.part("play")).to_have_attribute("aria-label", "Pause")
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    expect(screen.part("notice")).to_contain_text("overshoot")
    screen.seek(0)
    assert screen.picture() != unplayed


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390)])
def test_on_a_phone_next_plays_a_question_and_shows_its_answer(visit, deck, width, height):
    screen = visit(viewport={"width": width, "height": height}, has_touch=True)
    screen.page.goto(deck)
    onward = screen.page.get_by_role("button", name="Next")
    onward.tap()
    expect(screen.ready().part("play")).to_be_in_viewport()
    onward.tap()
    expect(screen.page.get_by_text("It grows without end.")).to_be_visible()
    screen.page.mouse.wheel(0, 2000)
    expect(onward).to_be_in_viewport()


@pytest.mark.parametrize(
    ("link", "secrets"),
    [
        ("precision-recall?view=f1&threshold=0", ["52.5%"]),  # it rests on its first frame
        ("gradient-descent?alpha=0.3&steps=40&step=40", ["Diverged", "of 40"]),
    ],
)
def test_a_question_shows_no_result_of_the_whole_run(screen, tmp_path, link, secrets):
    (source := tmp_path / "a.md").write_text(f"# A\n\n> Why?\n\n{link}\n\nBecause.")
    cli.main(["export", str(source), "-o", str(tmp_path / "a.html")])
    page = screen.page
    page.add_init_script(RECORD_LETTERING)
    page.goto((tmp_path / "a.html").as_uri())
    screen.ready()
    page.set_viewport_size({"width": 1300, "height": 760})
    screen.picture()

    def told():
        words = page.inner_text("body") + page.evaluate("lettering.join(' ')")
        return [secret for secret in secrets if secret in words]

    assert told() == []
    expect(screen.part("play")).to_be_visible()
    while not page.get_by_text("Because.").is_visible():
        page.keyboard.press("Enter")
    assert told() == secrets


def test_a_long_table_and_a_figure_are_printed_whole(screen, tmp_path):
    Image.new("RGB", (900, 700), "teal").save(tmp_path / "a.png")
    rows = "".join(f"| row{k} | words |\n" for k in range(80))
    text = f"# A\n\n# B\n\n| a | b |\n|-|-|\n{rows}\n# C\n![](a.png)"
    (source := tmp_path / "a.md").write_text(text)
    cli.main(["export", str(source), "-o", str(tmp_path / "a.html")])
    screen.page.goto((tmp_path / "a.html").as_uri())
    expect(screen.page.get_by_role("heading")).to_have_text("A")
    pages = PdfReader(io.BytesIO(screen.page.pdf(prefer_css_page_size=True))).pages
    assert [page.extract_text().count("row") for page in pages] == [0, 80, 0]
    assert [len(page.images) for page in pages] == [0, 0, 1]


def test_a_scene_ends_on_its_resting_frame_and_a_slide_survives_a_reload(screen, deck):
    page = screen.page
    page.goto(f"{deck}#3")
    screen.ready()
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(screen.part("label")).to_contain_text("0.5")
    assert screen.part("stage").get_attribute("data-panels").count("plot") == 1
    page.keyboard.press("PageDown")
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("The update")
    assert page.locator("header").bounding_box()["width"] < 500  # beside the picture
    page.keyboard.press("o")
    page.get_by_role("button", name="A step too far").click()
    assert page.url.endswith("#2")


def test_the_speaker_has_the_notes_the_next_slide_and_a_clock(screen, deck):
    screen.page.goto(f"{deck}#2")
    with screen.ready().page.expect_popup() as popup:
        screen.page.keyboard.press("s")
    speaker = popup.value
    expect(speaker.locator(".notes")).to_contain_text("Wait for hands.")
    expect(speaker.locator(".notes math")).to_be_visible()
    expect(speaker.locator("aside")).to_contain_text("Rare classes")
    expect(speaker.get_by_role("timer")).to_contain_text("0:")
    speaker.keyboard.press("End")
    expect(screen.page.get_by_role("heading")).to_have_text("The update")


def test_printing_gives_a_page_a_slide_without_the_notes(screen, deck):
    screen.page.goto(f"{deck}#2")
    pages = PdfReader(io.BytesIO(screen.ready().page.pdf(prefer_css_page_size=True))).pages
    assert ["Recall" in page.extract_text() for page in pages] == [False, False, True, False]
    assert "without end" in pages[1].extract_text() and "hands" not in pages[1].extract_text()


def opened(screen, folder, text):
    (source := folder / "a.md").write_text(text, "utf-8")
    cli.main(["export", str(source), "-o", str(folder / "a.html")])
    screen.page.goto((folder / "a.html").as_uri())
    expect(screen.page.get_by_role("heading")).to_have_text("A")
    return screen.page


def test_a_clicker_goes_through_pauses_an_answer_and_two_scenes(screen, tmp_path):
    page = opened(
        screen,
        tmp_path,
        "# A\nOne.\n\n. . .\n\n> Two?\n\nThree.\n\n. . .\n\nFour.\n\n"
        "# B\n> Which?\n\n::: columns\n::: column\n[Short](gradient-descent?steps=1)\n:::\n"
        '::: column\n[x](gradient-descent?steps=2){heading="Long" caption="Mine."}\n:::\n:::\n\n'
        "Both.",
    )
    for word in ("Two?", "Three.", "Four."):
        expect(page.get_by_text(word)).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(page.get_by_text(word)).to_be_visible()
    page.keyboard.press("PageDown")
    expect(screen.part("lead")).to_have_text(["Short", "Long"])
    page.keyboard.press("PageDown")
    expect(screen.part("label")).to_contain_text(["step 1", "step 1"])
    assert not {"Both.", "Mine."}.intersection(page.inner_text("body").split())
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Both.")).to_be_visible()
    expect(screen.part("caption").last).to_have_text("Mine.")


def test_a_wide_formula_stays_in_its_column(screen, tmp_path):
    terms = "+".join(rf"\frac1m(w_{k}x_{k}-y_{k})^2" for k in range(9))
    column = f"::: column\n${terms}$\n\n$$\\frac{{{terms}}}{{2}}$$\n:::\n"
    page = opened(screen, tmp_path, f"# A\n::: columns\n{column * 2}:::")
    left = page.locator(".column").first
    edge = left.evaluate("column => column.getBoundingClientRect().right")
    ends = left.locator("mi").evaluate_all("all => all.map(x => x.getBoundingClientRect().right)")
    assert len(ends) == 72 and edge - 200 < max(ends) <= edge
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]


def test_the_live_page_opens_on_the_step_the_panel_and_the_language(screen, tmp_path):
    text = f"---\nlang: zh\napp: {screen.url}\n---\n# A\ngradient-descent?steps=9&panel=2"
    page = opened(screen, tmp_path, text)
    screen.ready().seek(3)
    page.goto(page.locator("nav a").get_attribute("href"))
    assert screen.ready().number("frame") == 3
    assert screen.part("stage").get_attribute("data-panels").count("plot") == 1
    expect(screen.part("export")).to_have_text("导出")
    assert "panel" not in page.inner_text("body")


def test_a_panel_that_is_shown_alone_names_the_target(screen, tmp_path):
    (tmp_path / "mine.csv").write_text("area,Rent\n1,2\n2,5\n3,5\n4,9\n")
    link = "linear-regression?dataset=file&file=mine.csv&panel=2"
    (source := tmp_path / "a.md").write_text(f"# A\n\n[The cost]({link})")
    cli.main(["export", str(source), "-o", str(tmp_path / "a.html")])
    screen.page.add_init_script(RECORD_LETTERING)
    screen.page.goto((tmp_path / "a.html").as_uri())
    screen.ready().page.evaluate("lettering.length = 0")
    screen.page.set_viewport_size({"width": 1300, "height": 760})
    screen.page.wait_for_function("() => lettering.join(' ').includes('The target is “Rent”.')")
    assert "Data and hypothesis" not in screen.page.evaluate("lettering")
