"""Stopwatches that run inside the browser."""

import math
import time
from collections.abc import Callable
from statistics import median

from playwright.sync_api import Locator, Page

from tools.driver import PLAYER, Screen

PLAYER_SCENE = f"() => document.querySelector('{PLAYER}')?.dataset.scene"
PLAYER_FRAME = f"""k => {{
  const scrubber = document.querySelector('{PLAYER} [data-part="scrubber"]');
  scrubber.value = k % (+scrubber.max + 1);
  scrubber.dispatchEvent(new Event("input"));
}}"""


def frames_a_second(page: Page, draw: str = PLAYER_FRAME, count: int = 45) -> float:
    """Draw one frame after another, each waiting for the screen."""
    return float(
        page.evaluate(f"""async () => {{
          await new Promise(requestAnimationFrame);
          const start = performance.now();
          for (let k = 0; k < {count}; k++) {{
            await ({draw})(k);
            await new Promise(requestAnimationFrame);
          }}
          return 1000 * {count} / (performance.now() - start);
        }}""")
    )


def slider_to_scene(
    slider: Locator, received: list[int], scene: str = PLAYER_SCENE, nudges: int = 5
) -> tuple[float, float]:
    """Median ms and kB from a key press on a slider until `scene()` changes on screen."""
    page, times, sizes = slider.page, [], []
    place, last = slider.evaluate("slider => [+slider.value, +slider.max]")
    key, room = ("ArrowRight", last - place) if 2 * place <= last else ("ArrowLeft", place)
    for _ in range(min(nudges, room)):
        slider.focus()
        page.wait_for_timeout(250)
        received.clear()
        page.evaluate(f"""() => {{
          const scene = {scene}, before = scene();
          window.taken = new Promise((done) => addEventListener("keydown", async (key) => {{
            while ((scene() ?? before) === before && performance.now() - key.timeStamp < 60000)
              await new Promise(requestAnimationFrame);
            done(performance.now() - key.timeStamp);
          }}, {{ once: true, capture: true }}));
        }}""")
        page.keyboard.press(key)
        times.append(page.evaluate("window.taken"))
        sizes.append(sum(received) / 1000)
    return median(times), median(sizes)


def scenes_a_second(screen: Screen, path: Callable[[float], tuple[float, float]]) -> float:
    """While the mouse is held for 2 s, and is at `path(seconds)`."""
    mouse = screen.page.mouse
    mouse.move(*path(0))
    mouse.down()
    before, start = screen.number("scene"), time.perf_counter()
    while (taken := time.perf_counter() - start) < 2:
        mouse.move(*path(taken))
    scenes = screen.number("scene") - before
    mouse.up()
    screen.settled()
    return scenes / taken


def held_slider(screen: Screen) -> float:
    """Scenes a second while the first slider swings over a third of its length, near its value."""
    box = screen.slider.bounding_box()
    share = screen.slider.evaluate("slider => slider.value / slider.max")
    middle, y = min(max(share, 0.2), 0.8), box["y"] + box["height"] / 2
    return scenes_a_second(
        screen, lambda t: (box["x"] + box["width"] * (middle + math.sin(7 * t) / 6), y)
    )


def listening(page: Page) -> list[int]:
    """A list that gains the size of each message from the server."""
    received: list[int] = []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda m: received.append(len(m))))
    return received
