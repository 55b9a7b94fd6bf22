"""The canvas alone, with no server: ticks, zoom, presses, wrapping and the animation."""

import base64
import io
import itertools

import numpy as np
import pytest
from PIL import Image

import mlviz
from mlviz.live import downloads
from mlviz.player.bundle import script
from mlviz.player.encoding import encode
from mlviz.player.marks import Field, Line, Points
from mlviz.player.scene import Action, Axis, Panel, Scene, Timeline

START = """
window.js = Object.assign({}, ...Object.values(modules));
window.sent = [], window.brush = 0;
window.stage = new js.Stage(document.querySelector("div"), () => {});
js.watchPointer(stage, (event) => sent.push(event), () => brush);
window.show = async (text, dark = false) => {
  window.scene = await js.decodeScene(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)));
  stage.arrange(scene, { dark, stacked: false, live: true });
  stage.draw();
};
"""


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 900, "height": 500}), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.set_content("<style>body {margin: 0} body > div {height: 480px}</style><div></div>")
    page.add_script_tag(content=script("stage.js", "pointer.js", "exporting.js") + START)
    yield page
    page.close()
    assert not faults


def show(page, *panels):
    layout = "".join(map(str, range(len(panels))))
    show_scene(page, Scene(panels, layout, Timeline("step", [0], [""]), [""]))


def show_scene(page, scene, dark=False):
    page.evaluate(
        "([text, dark]) => show(text, dark)", [base64.b64encode(encode(scene)).decode(), dark]
    )


def square(*marks, high=10, **options):
    return Panel("Title", marks, Axis("a", (0, high)), Axis("b", (0, high)), **options)


def ranges(page):
    return np.array(page.evaluate("[stage.views[0].x, stage.views[0].y]"))


def pixel(page, x, y):
    return page.evaluate(f"(to => [to.x({x}), to.y({y})])(js.scalesOf(stage.views[0]))")


def drag(page, start, end):
    page.mouse.move(*pixel(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, *end), steps=3)
    page.mouse.up()


@pytest.mark.parametrize(
    ("low", "high", "log", "texts"),
    [
        (-0.1, 0.65, False, "0 0.2 0.4 0.6"),
        (1, -1, False, "−1 −0.5 0 0.5 1"),
        (1e9 + 0.9, 1e9 + 3.1, False, "1000000001 1000000001.5 1000000002 1000000002.5 1000000003"),
        (0, 2.2e12, False, "0 5e11 1e12 1.5e12 2e12"),
        (0.005, 200, True, "0.01 0.1 1 10 100"),
        (1e-13, 30, True, "10⁻¹² 10⁻⁹ 10⁻⁶ 10⁻³ 10⁰"),
        (0.9, 12, True, "1 2 5 10"),
        (3.05, 3.45, True, "3.1 3.2 3.3 3.4"),
    ],
)
def test_ticks_are_round(page, low, high, log, texts):
    ticks = page.evaluate("axis => js.ticksOf(axis, 5)", {"range": [low, high], "log": log})
    assert [text for _, text in ticks] == texts.split()


def test_any_range_has_a_few_different_ticks(page):
    random = np.random.default_rng(0)
    lows = 10 ** random.uniform(-200, 200, 400)
    lows[:200] = 10 ** random.uniform(-8, 8, 200)
    highs = lows * (1 + 10 ** random.uniform(-9, 9, 400))
    axes = [
        {"range": [a, b], "log": k % 2} for k, (a, b) in enumerate(zip(lows, highs, strict=True))
    ]
    for ticks in page.evaluate("axes => axes.map((a, k) => js.ticksOf(a, 2 + k % 7))", axes):
        assert 2 <= len({text for _, text in ticks}) == len(ticks) <= 11, ticks


def test_named_ticks_never_touch(page):
    names = Axis("", (0, 40), ticks=[(k, f"name {k}") for k in range(60)])
    show(page, Panel("", [], names, names))
    ticks = page.evaluate("stage.views[0].ticks")
    for axis, least in (("x", 3), ("y", 2)):
        places = [place for place, _ in ticks[axis]]
        assert len(set(np.diff(places))) == 1 and least <= places[1] <= 5 and places[-1] <= 40


def test_shift_and_a_drag_zooms_and_the_zoom_lasts(page):
    show(page, square(Points([2], [3], rows=[0]), editable=True))
    page.keyboard.down("Shift")
    drag(page, (2, 3), (6, 5))
    assert np.allclose(ranges(page), [(2, 6), (3, 5)], atol=0.03) and not page.evaluate("sent")
    show(page, square(high=20))
    assert np.allclose(ranges(page), [(2, 6), (3, 5)], atol=0.03)
    page.keyboard.up("Shift")
    page.mouse.dblclick(*pixel(page, 4, 4))
    assert (ranges(page) == (0, 20)).all()


def test_a_zoom_keeps_equal_aspect(page):
    show(page, square(equal=True))
    drag(page, (2, 4), (6, 5))
    plot = page.evaluate("stage.views[0].plot")
    assert np.allclose(np.diff(ranges(page)), 4, atol=0.05) and plot["w"] == pytest.approx(
        plot["h"]
    )


def test_held_axes_move_only_if_every_mark_would_be_lost(page):
    show(page, square(Points([1], [1])))
    page.evaluate("stage.held = true")
    show(page, square(Points([1, 15], [1, 15]), high=20))
    assert (ranges(page) == (0, 10)).all()
    show(page, square(Points([25], [25]), high=30))
    assert (ranges(page) == (0, 30)).all()


def test_an_enlarged_panel_fills_the_stage_and_keeps_its_index(page):
    show(page, square(), square(editable=True))
    page.evaluate("stage.enlarged = 1")
    assert page.evaluate("stage.views.map((view) => view.cell.w)") == [900]
    page.mouse.click(*pixel(page, 1, 5))
    (event,) = page.evaluate("sent")
    assert (event["type"], event["panel"], round(event["x"])) == ("add", 1, 1)


def test_a_click_acts_on_a_handle_or_predicts(page):
    show(page, square(Points([2, 7], [3, 8], handles=True), action=Action("", print)))
    page.mouse.click(*pixel(page, 7.05, 8))
    page.evaluate("brush = 'predict', stage.views[0].panel.predicts = true")
    page.mouse.click(*pixel(page, 4, 5))
    act, predict = page.evaluate("sent")
    assert [act[k] for k in ("type", "handle", "x", "y", "done")] == ["act", 1, 7, 8, True]
    assert predict == pytest.approx({"type": "predict", "panel": 0, "x": 4, "y": 5}, abs=0.03)


def test_hover_gives_the_place_and_the_value(page):
    show(page, square(Field(np.full((2, 2), 0.5), (0, 10), (0, 10), hover="h")))
    page.mouse.move(*pixel(page, 4, 6))
    assert page.evaluate("stage.tip.textContent") == "h ≈ 0.5\na: 4\nb: 6"


def test_chinese_wraps_but_not_before_a_stop(page):
    text = "学习率太大，代价函数（训练误差）不断上升。请减小 learning rate，再试一次。" * 2
    for room in (110, 150, 230):
        lines = page.evaluate(
            f"t => (js.setType(stage.pen, 15), js.wrap(stage.pen, t, {room}))", text
        )
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert (
            page.evaluate("l => Math.max(...l.map((t) => js.widthOf(stage.pen, t)))", lines) <= room
        )
        assert not any(b[0] in "，。）" or a[-1] == "（" for a, b in itertools.pairwise(lines))


def test_a_border_between_regions_is_finer_than_its_grid(page):
    side = lambda places: 1 * (places[:, None] > 0.6 * places + 3.3)  # noqa: E731
    grid, truth = side(np.arange(20)), side((np.arange(95) + 0.5) / 5)
    fine = page.evaluate(
        "g => [...js.finerRegions(Uint8Array.from(g), 20, 20, 5)]", grid.ravel().tolist()
    )
    nearest = np.round((np.arange(95) + 0.5) / 5).astype(int)
    stairs = grid[np.ix_(nearest, nearest)]
    assert (np.reshape(fine, (95, 95)) != truth).sum() < 0.6 * (stairs != truth).sum()


EXPORT = """async (last) => {
  window.said = [];
  const announce = (text) => said.push(text);
  const player = { stage, scene, name: "run", transport: { last }, announce };
  await js.exportFile(player, async (event) => {
    const [header, body] = await python(event);
    return { header, body: Uint8Array.from(atob(body), (c) => c.charCodeAt(0)) };
  }, "gif");
}"""


def test_an_animation_is_made_in_small_requests_on_true_paper(page):
    link, sizes = "neural-network?steps=5", []

    def python(event):
        sizes.append(len(str(event)))
        name, content = downloads.make(event, link, None, {})
        return {"file": name}, base64.b64encode(content).decode()

    scene = mlviz.run(link)
    frames = len(scene.captions)
    show_scene(page, scene, dark=True)
    page.expose_function("python", python)
    with page.expect_download() as saved:
        page.evaluate(EXPORT, frames - 1)
    gif = Image.open(io.BytesIO(saved.value.path().read_bytes()))
    first = np.asarray(gif.convert("RGB"))
    gif.seek(frames - 1)
    last = np.asarray(gif.convert("RGB"))
    assert gif.n_frames == frames and gif.width == 1280 and max(sizes) < 1e6
    assert (last[0] == (0x12, 0x14, 0x1B)).all() and 0.01 < (first != last).mean() < 0.5
    assert page.evaluate("said")[-2:] == [f"Making frame {frames} of {frames}…", ""]


def test_an_export_that_fails_says_why(page):
    show(page, square())
    page.expose_function("python", lambda event: ({"error": "No room."}, ""))
    page.evaluate(EXPORT, 0)
    assert page.evaluate("said.at(-1)") == "The file could not be made. No room."


def test_a_line_from_far_outside_the_panel_is_cut_before_the_canvas_gets_it(page):
    page.evaluate("""() => {
      window.places = [];
      const pen = CanvasRenderingContext2D.prototype;
      for (const [name, draw] of [["moveTo", pen.moveTo], ["lineTo", pen.lineTo]])
        pen[name] = function (x, y) { places.push([x, y]); draw.call(this, x, y); };
    }""")
    show(page, square(Line([1, 2, 3, 4], [1e6, 5.5, 6.5, 1e6], dash="dot")))
    places = np.array(page.evaluate("places"))
    assert np.abs(places).max() < 1000
    assert np.abs(places - pixel(page, 3, 6.5)).sum(axis=1).min() < 0.01
