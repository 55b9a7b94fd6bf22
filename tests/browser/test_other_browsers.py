"""One short journey in Firefox and in WebKit."""

import base64
import io
import json
import os

import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import mlviz
from tools import other_browsers
from tools.driver import PLAYER

LINK = "gradient-descent?steps=8"
# WebKit would ask where to put a download, so saved files are kept in the page.
WATCH = """
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(`${event.reason}`));
HTMLAnchorElement.prototype.click = () => {};
URL.createObjectURL = (blob) => {
  const reader = new FileReader();
  reader.onload = () => (window.saved = reader.result.split(",")[1]);
  reader.readAsDataURL(blob);
  return "";
};
"""


@pytest.fixture(params=["firefox", "webkit"])
def tab(request):
    if absent := other_browsers.missing(request.param):
        stop = pytest.fail if os.environ.get("MLVIZ_EVERY_BROWSER") else pytest.skip
        stop(f"{request.param} is not tested: install {', '.join(absent)}")
    with getattr(other_browsers, request.param)() as driver:
        yield Tab(driver)


class Tab:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: condition())

    def find(self, selector):
        return self.wait(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def part(self, name):
        return self.find(f'{PLAYER} [data-part="{name}"]')

    def open(self, address):
        self.driver.get(address)
        self.find(f"{PLAYER}[data-scene]")
        self.run(WATCH)

    def drag(self, start, *places):
        """Gives the hand, still pressed."""
        hand = ActionChains(self.driver, duration=30)
        for k, (x, y) in enumerate([start, *places]):
            hand.w3c_actions.pointer_action.move_to_location(round(x), round(y))
            if not k:
                hand.w3c_actions.pointer_action.pointer_down()
        hand.w3c_actions.perform()
        return ActionChains(self.driver)

    def pixel(self, x, y):
        """In the first panel."""
        stage = self.part("stage")
        panel, box = json.loads(stage.get_attribute("data-panels"))[0], stage.rect
        across, up = ((v - a) / (b - a) for v, (a, b) in ((x, panel["x"]), (y, panel["y"])))
        plot = panel["plot"]
        return box["x"] + plot["x"] + across * plot["w"], box["y"] + plot["y"] + (1 - up) * plot[
            "h"
        ]

    def export(self, kind):
        self.run("window.saved = null")
        self.part("export").click()
        self.part(kind).click()
        return base64.b64decode(self.wait(lambda: self.run("return window.saved")))


def test_open_slide_drag_present_export_and_play_offline(tab, url, tmp_path):
    tab.open(f"{url}/{LINK}&step=8")
    scene = mlviz.run(LINK)
    caption = lambda: tab.part("caption").get_attribute("textContent")  # noqa: E731
    assert caption() == scene.captions[8]

    slider = tab.find('[data-testid="mlviz-controls"] input[type="range"]').rect
    middle = slider["y"] + slider["height"] / 2
    hand = tab.drag(*((slider["x"] + share * slider["width"], middle) for share in (0.4, 0.3, 0.2)))
    tab.wait(lambda: caption() != scene.captions[8])  # while it is still held
    hand.release().perform()
    tab.wait(lambda: "alpha=" in tab.driver.current_url)

    points = next(mark for mark in scene.panels[0].marks if getattr(mark, "rows", None) is not None)
    x, y = tab.pixel(points.x[0], points.y[0])
    tab.drag((x, y), (x + 20, y + 20), (x + 40, 30)).release().perform()
    tab.wait(lambda: "edits=move" in tab.driver.current_url)
    assert not tab.run("return `${getSelection()}`")

    narrow = tab.part("stage").rect["width"]
    tab.part("present").click()
    tab.find(f'{PLAYER}.presenting [data-testid="mlviz-controls"]')
    tab.wait(lambda: tab.part("stage").rect["width"] != narrow)
    tab.part("present").click()
    tab.find(f"{PLAYER}:not(.presenting)")
    tab.wait(lambda: tab.part("stage").rect["width"] == narrow)

    assert Image.open(io.BytesIO(tab.export("png"))).width == 3200
    assert Image.open(io.BytesIO(tab.export("gif"))).n_frames == 9
    (tmp_path / "run.html").write_bytes(tab.export("html"))
    last = caption()
    assert not tab.run("return faults")

    tab.open((tmp_path / "run.html").as_uri())
    tab.part("scrubber").send_keys(Keys.END)
    tab.wait(lambda: caption() == last)
    shown = Image.open(io.BytesIO(tab.find(f"{PLAYER} canvas").screenshot_as_png)).convert("RGB")
    assert len(shown.getcolors(2**24)) > 200 and not tab.run("return faults")
