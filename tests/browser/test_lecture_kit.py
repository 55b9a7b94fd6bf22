"""Links, presenting, pinning and exports."""

import csv
import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import numpy as np
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import expect

import mlviz
from mlviz import cli, lecture
from mlviz.scenes import TITLES, topic_named
from tools.driver import ROOT

THREE = "gradient-descent?dataset=three-points&steps=8"


def export(screen, item, folder):
    screen.player.get_by_text("Export", exact=True).click()
    with screen.page.expect_download() as download:
        screen.player.get_by_role("button", name=item).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def open_offline(visit, path):
    screen = visit(offline=True)
    screen.page.goto(path.as_uri())
    return screen


def test_a_copied_link_restores_the_picture(visit):
    sender, receiver = visit(permissions=["clipboard-read", "clipboard-write"]), visit()
    for page in ("gradient-descent", "precision-recall", "kernels"):
        sender.open(f"{page}?seed=3").on(page).seek(1)
        sender.part("export").click()
        sender.part("link").click()
        expect(sender.part("status")).to_have_text("Link copied")
        link = sender.page.evaluate("navigator.clipboard.readText()")
        assert all(f"{name}=" in link for name in topic_named(page).settings.controls())
        receiver.page.goto(link)
        assert receiver.on(page).number("frame") == 1
        assert receiver.picture() == sender.picture(), page


def test_one_pages_alpha_never_becomes_anothers(screen):
    screen.open("gradient-descent?alpha=0.0123")
    box = screen.page.get_by_role("textbox", name="Learning rate α, exactly")
    for page, alpha in [
        ("neural-network", topic_named("neural-network").read().alpha),
        ("gradient-descent", 0.0123),
    ]:
        screen.go(page)
        expect(box).to_have_value(f"{alpha:g}")


def test_presenting_fills_the_screen_and_a_clicker_steps(screen):
    screen.open(THREE).page.keyboard.press("f")
    expect(screen.player).to_have_class(re.compile("presenting"))
    assert screen.player.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    for key, frame in [("PageUp", 7), ("PageUp", 6), ("PageDown", 7)]:
        screen.page.keyboard.press(key)
        assert screen.number("frame") == frame
    assert "step 7 of 8" in screen.player.locator("canvas").get_attribute("aria-label")
    screen.page.keyboard.press("Escape")
    expect(screen.player).not_to_have_class(re.compile("presenting"))


def test_a_phone_stacks_the_panels_and_a_tap_adds_a_point(visit):
    screen = visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True).open(
        THREE
    )
    assert (
        screen.panel(1)["plot"]["y"] > screen.panel(0)["plot"]["y"] + screen.panel(0)["plot"]["h"]
    )
    screen.page.touchscreen.tap(*screen.pixel(0, 1.5, 6.5))
    expect(screen.page).to_have_url(re.compile("edits=add"))


def test_a_pinned_run_stays_and_the_difference_is_said(screen):
    screen.open(THREE).part("pin").click()
    expect(screen.part("pin")).to_have_text("Pinned (1)")
    screen.type_in("Learning rate α, exactly", "0.02")
    expect(screen.part("lead")).to_contain_text("Learning rate α was 0.1, now 0.02")
    screen.settled().page.reload()
    expect(screen.part("lead")).to_contain_text("was 0.1, now 0.02")


def test_pinned_runs_are_named_compared_and_saved_from_their_list(screen):
    page = screen.page

    def press(label):
        if not page.locator(".pinned-runs").is_visible():
            screen.part("pin").click()
        page.locator(".pinned-runs").get_by_role("button", name=label).first.click()

    screen.open(THREE).part("pin").click()
    screen.type_in("Learning rate α, exactly", "0.02")
    press("Pin the present run")
    expect(screen.part("pin")).to_have_text("Pinned (2)")
    screen.part("pin").click()
    page.locator(".pinned-runs input").first.fill("fast & <b>")
    press("Side by side")
    expect(screen.part("lead")).to_contain_text("Against the run “fast & <b>”")
    screen.settled().page.reload()
    expect(screen.part("lead")).to_contain_text("Against the run “fast & <b>”")
    with page.expect_download() as download:
        press("Table (CSV)")
    assert "fast & <b>,0.1," in download.value.path().read_text(encoding="utf-8-sig")
    press("Unpin all")
    expect(screen.part("pin")).to_have_text("Pin")


def test_pictures_decode_and_hold_the_colour_field(screen, tmp_path):
    screen.open("logistic-regression?dataset=blobs&degree=1&optimizer=gd&steps=8")
    picture = Image.open(export(screen, "PNG", tmp_path))
    red, _, blue = np.asarray(picture.convert("RGB"), dtype=int).T
    assert picture.width == 3200
    assert (red - blue > 20).mean() > 0.04 and (blue - red > 20).mean() > 0.04
    animation = Image.open(export(screen, "GIF", tmp_path))
    first = np.asarray(animation.convert("RGB"))
    animation.seek(8)
    assert animation.n_frames == 9 and (np.asarray(animation.convert("RGB")) != first).any()


def test_exported_page_table_and_code_give_the_same_run(visit, tmp_path):
    screen, result = visit().open(THREE), mlviz.run(THREE).result
    rows = list(
        csv.DictReader(io.StringIO(export(screen, "History", tmp_path).read_text("utf-8-sig")))
    )
    assert len(rows) == 9 and float(rows[-1]["cost"]) == result["cost"]
    code = export(screen, "Python", tmp_path)
    printed = subprocess.check_output([sys.executable, code], text=True, cwd=tmp_path)
    assert f"cost {result['cost']}" in printed
    offline = open_offline(visit, export(screen, "Playable page", tmp_path)).ready()
    expect(offline.part("caption")).to_have_text(screen.part("caption").text_content())
    offline.part("play").click()
    expect(offline.player).to_have_attribute("data-frame", "1")


def test_scenes_collected_on_two_pages_make_a_deck(visit, tmp_path):
    screen = visit().open(THREE)
    screen.seek(3)
    for _ in range(2):
        screen.part("export").click()
        screen.player.get_by_role("button", name="Add to lecture").click()
        screen.go("svm").page.reload()
        screen.ready()
    source = export(screen, "Download lecture (2 scenes)", tmp_path)
    cli.main(["export", str(source), "-o", str(tmp_path / "deck.html")])
    deck = visit(offline=True)
    deck.page.goto(f"{(tmp_path / 'deck.html').as_uri()}#2")
    expect(deck.part("label")).to_have_text("step 3 of 8")
    expect(deck.page.locator("nav a")).to_have_attribute("href", re.compile(f"^{screen.url}"))
    screen.part("export").click()
    screen.player.get_by_role("button", name="Empty the lecture").click()
    screen.part("export").click()
    expect(screen.player.get_by_role("button", name="Download lecture")).to_have_count(0)


def test_the_gallery_leads_to_each_topic_and_the_course(screen, tmp_path):
    screen.page.goto(screen.url)
    pictures = screen.page.locator(".st-key-gallery img:visible")
    expect(pictures).to_have_count(len(TITLES))
    expect(pictures.first).to_have_js_property("naturalWidth", 640)
    screen.page.emulate_media(color_scheme="dark")
    expect(pictures.first).to_have_attribute("src", re.compile("-dark"))
    with screen.page.expect_popup() as popup:
        screen.page.locator(".course a").first.click()
    title = lecture.read(next(iter(lecture.course().values())))[0]
    expect(popup.value.get_by_role("heading")).to_have_text(title)
    with screen.page.expect_download() as download:
        screen.page.locator(".course a[download]").first.click()
    download.value.save_as(saved := tmp_path / "saved.html")
    popup.value.goto(f"{saved.as_uri()}#3")
    expect(popup.value.locator("nav a")).to_have_attribute("href", re.compile(f"^{screen.url}"))
    pictures.first.click(force=True)
    screen.ready()
    assert screen.page.url.endswith("/gradient-descent")


def executed_notebook_output():
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [nbformat.v4.new_code_cell(f"import mlviz\nmlviz.run({THREE!r})")]
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    return notebook.cells[0].outputs[0].data["text/html"]


def test_a_notebooks_output_plays(visit, tmp_path):
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        notebook_output = pool.submit(executed_notebook_output).result()
    (tmp_path / "cell.html").write_text(f"<meta charset=utf-8>{notebook_output}", "utf-8")
    cell = open_offline(visit, tmp_path / "cell.html").page.frame_locator("iframe")
    cell.get_by_role("button", name="Play").click()
    expect(cell.locator('[data-part="label"]')).to_have_text("step 2 of 8")
