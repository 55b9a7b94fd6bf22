"""A slow sweep shows its scores as they come, and gives way to the next change."""

import re

from playwright.sync_api import expect

SMALL_GRID = "neural-network?sweep=lam,alpha&first_range=0,1&second_range=0.01&steps=300&folds=2"
MANY_RATES = ",".join(str(k / 1000) for k in range(1, 41))


def test_a_grid_fills_in_and_can_be_abandoned(screen):
    screen.open(SMALL_GRID).settled()
    screen.box("second_range").fill(MANY_RATES)
    screen.box("second_range").press("Control+Enter")
    caption = screen.part("caption")
    expect(caption).to_contain_text(re.compile(r"Scored so far: [1-9]"))
    early = caption.inner_text()
    early_picture = screen.picture()
    expect(caption).not_to_have_text(early)
    assert "Scored so far" in caption.inner_text()
    assert screen.picture() != early_picture

    screen.page.evaluate(
        """caption => {
            window.captions = [];
            const record = () => window.captions.push(caption.textContent);
            new MutationObserver(record).observe(caption, {childList: true, subtree: true});
        }""",
        caption.element_handle(),
    )
    screen.set("second_range", "0.5")
    expect(caption).to_contain_text(re.compile(r"The best is λ = \d, α = 0\.5:"))
    seen = screen.page.evaluate("window.captions")
    finished = [text for text in seen if "The best is" in text]
    assert finished
    assert all("α = 0.5:" in text for text in finished)
