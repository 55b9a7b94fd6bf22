"""Stopwatches that run inside the browser, where the driver's own work cannot slow them."""

from statistics import median

from playwright.sync_api import Browser, Locator, Page

from tools.driver import PLAYER, PROJECTOR, Screen

PLAYER_SCENE = f"() => document.querySelector('{PLAYER}')?.dataset.scene"
PLAYER_FRAME = f"""k => {{
  const scrubber = document.querySelector('{PLAYER} [data-part="scrubber"]');
  scrubber.value = k % (+scrubber.max + 1);
  scrubber.dispatchEvent(new Event("input"));
}}"""
COUNT_BYTES = """window.received = 0;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => (received += data.byteLength ?? data.length));
  }
};"""
ARRIVALS = f"""window.times = {{}};
new MutationObserver(() => {{
  const {{ scene, live }} = document.querySelector('{PLAYER}')?.dataset ?? {{}};
  if (document.querySelector("h1")) times.heading ??= performance.now();
  if (scene) times.picture ??= performance.now();
  if (live === "true") times.live ??= performance.now();
}}).observe(document, {{
  subtree: true, childList: true, attributeFilter: ["data-scene", "data-live"],
}});"""
# Makes one move a frame, and counts the scenes until the last move is answered.
MOVING = f"""async (moves) => {{
  const player = document.querySelector('{PLAYER}');
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  let [drawn, last] = [0, player.dataset.scene];
  while (moves.length || player.ariaBusy === "true") {{
    moves.shift()?.();
    await new Promise(requestAnimationFrame);
    if (last !== (last = player.dataset.scene)) drawn++;
  }}
  return (1000 * drawn) / (performance.now() - start);
}}"""


def new_screen(browser: Browser, url: str) -> Screen:
    page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
    page.add_init_script(COUNT_BYTES)
    return Screen(page, url)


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
    slider: Locator, scene: str = PLAYER_SCENE, nudges: int = 5
) -> tuple[float, float]:
    """Median ms and kB from a key press on a slider until `scene()` changes on screen.

    Asking for frames meanwhile would use up the one in which the new scene could be shown.
    """
    page, taken = slider.page, []
    place, last = slider.evaluate("slider => [+slider.value, +slider.max]")
    key, room = ("ArrowRight", last - place) if 2 * place <= last else ("ArrowLeft", place)
    for _ in range(min(nudges, room)):
        slider.focus()
        page.wait_for_timeout(300)
        page.evaluate(f"""() => {{
          const scene = {scene}, before = scene();
          window.taken = new Promise((done) => addEventListener("keydown", async () => {{
            const [start, had] = [performance.now(), received];
            while ((scene() ?? before) === before && performance.now() - start < 60000)
              await new Promise((look) => {{
                new MutationObserver((_, watch) => look(watch.disconnect()))
                  .observe(document, {{ subtree: true, attributeFilter: ["data-scene"] }});
                setTimeout(look, 10);  // Plotly marks no attribute
              }});
            await new Promise(requestAnimationFrame);
            done([performance.now() - start, (received - had) / 1000]);
          }}, {{ once: true, capture: true }}));
        }}""")
        page.keyboard.press(key)
        taken.append(page.evaluate("window.taken"))
    times, sizes = zip(*taken, strict=True)
    return median(times), median(sizes)


def held_slider(screen: Screen) -> float:
    """Scenes a second while the first slider passes once over the 60 places nearest its own."""
    rate = screen.slider.evaluate(f"""async (slider) => {{
      const first = Math.max(0, Math.min(slider.value - 30, slider.max - 59));
      const places = [...Array(+slider.max + 1).keys()].slice(first, first + 60);
      const rate = await ({MOVING})(places.map((place) => () => {{
        slider.value = place;
        slider.dispatchEvent(new Event("input"));
      }}));
      slider.dispatchEvent(new Event("change"));
      return rate;
    }}""")
    screen.settled()
    return float(rate)


def dragged_point(screen: Screen, x: float, y: float) -> float:
    """Scenes a second while the point at this pixel is dragged in circles for 120 frames."""
    mouse = screen.page.mouse
    mouse.move(x, y)
    mouse.down()
    rate = screen.page.evaluate(f"""({MOVING})([...Array(120).keys()].map((k) => () => {{
      const [clientX, clientY] = [{x} + 40 * Math.sin(k / 12), {y} + 50 - 40 * Math.cos(k / 12)];
      dispatchEvent(new PointerEvent("pointermove", {{ clientX, clientY }}));
    }}))""")
    mouse.up()
    screen.settled()
    return float(rate)
