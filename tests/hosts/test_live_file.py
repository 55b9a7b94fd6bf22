"""A live file, from disk and with the network blocked."""

import html
import os
import socket

import pytest
from playwright.sync_api import expect
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import mlviz
from mlviz import cli
from tools import other_browsers
from tools.driver import CONTROLS, PLAYER, Screen, static_server

LINK = "gradient-descent?steps=8"
TABLE = "area,owner,price\n" + "".join(f"{k},Person{k}x,{3 * k + k % 4}\n" for k in range(1, 21))
LECTURE = """# Week 1

## A step too far

> What will the cost do?

[Too large](gradient-descent?alpha=0.3&steps=12)

It grows without end.

## Our houses

[Fit](gradient-descent?dataset=file&file=houses.csv&features=area&steps=9)
"""


def export(source, path, *options):
    cli.main(["export", str(source), "--live", "-o", str(path), *map(str, options)])
    return path


def last_caption(link, **data):
    return mlviz.run(link, **data).captions[-1]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return export(LINK, tmp_path_factory.mktemp("live") / "descent.html")


def test_it_is_small_and_carries_its_licences_and_policy(file):
    text = file.read_text(encoding="utf-8")
    assert file.stat().st_size <= 15_000_000
    for words in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"):
        assert words in text
    policy = text.split('Content-Security-Policy" content="')[1].split('"')[0]
    assert policy.startswith("default-src 'none'")
    assert not any(source in policy for source in ("http", "*", "'self'", "connect-src"))


def test_every_kind_of_control_works_offline(tab, file):
    page, caption = tab.page, tab.part("caption")
    page.context.set_offline(True)
    # Python is held back, so that a change is sure to come before it.
    page.add_init_script(
        """const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) {
          if (window.letGo) return post.call(this, message);
          window.letGo = () => post.call(this, message);
        };"""
    )
    page.goto(file.as_uri())
    expect(caption).to_have_text(last_caption(LINK))
    expect(page.get_by_text("The controls are loading")).to_be_visible()
    expect(page.locator(".mlviz-below math").first).to_be_attached()
    tab.box("alpha").fill("0.02")
    tab.box("alpha").press("Enter")
    page.wait_for_function("() => window.letGo")
    page.evaluate("letGo()")
    tab.live()
    expect(caption).to_have_text(last_caption(f"{LINK}&alpha=0.02"))

    tab.part("pin").click()
    tab.set("alpha", "0.03")
    expect(tab.part("lead")).to_contain_text("was 0.02, now 0.03")
    tab.click(0, 0.3, 0.8)
    assert "edits=add" in page.url
    tab.part("undo").click()
    assert "edits=add" not in tab.settled().page.url
    tab.choose("Presets", 1)
    assert "pin=" not in page.url
    page.go_back()
    expect(tab.box("alpha")).to_have_value("0.03")

    before = page.locator(".mlviz-below").inner_text()
    tab.choose("View", "Gradient")
    expect(page.locator(".mlviz-below")).not_to_have_text(before, use_inner_text=True)
    tab.part("export").click()
    expect(tab.part("gif")).to_be_hidden()
    with page.expect_download() as saved:
        tab.part("html").click()
    assert saved.value.path().read_text(encoding="utf-8").startswith("<!doctype html>")
    page.get_by_role("button", name="Licences").click()
    expect(page.get_by_role("dialog")).to_contain_text("Mozilla Public License")


def test_a_long_run_is_abandoned(tab, file):
    page = tab.page
    page.goto(f"{file.as_uri()}#neural-network?layers=8,8,8&batch_size=1&steps=3")
    tab.live().ready()
    tab.box("steps").fill("50000")
    tab.box("steps").press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    with page.workers[0].expect_event("close"):
        tab.set("steps", "5")
    assert tab.number("frames") == 6
    expect(page.get_by_role("progressbar")).to_be_hidden()


def test_it_works_in_a_sandboxed_frame(tab, file):
    frame = (
        f'<iframe sandbox="allow-scripts" width="1300" height="700" src="{html.escape(file.name)}">'
    )
    (file.parent / "course.html").write_text(f"{frame}</iframe>")
    with static_server(file.parent) as address:
        tab.page.goto(f"{address}/course.html")
        inside = Screen(tab.page.frames[1]).live().set("alpha", "0.02")
        expect(inside.part("caption")).to_have_text(last_caption(f"{LINK}&alpha=0.02"))


def test_a_lecture_has_controls_keeps_its_answers_and_says_what_it_holds(tab, tmp_path, capsys):
    (tmp_path / "week.md").write_text(LECTURE)
    (tmp_path / "houses.csv").write_text(TABLE)
    deck = export(tmp_path / "week.md", tmp_path / "week.html")
    holds = "20 rows of houses.csv, with only these columns: area, price"
    assert holds in capsys.readouterr().out and deck.stat().st_size < 15_000_000
    page, answer = tab.page, tab.page.get_by_text("It grows without end.")
    page.goto(f"{deck.as_uri()}#2")
    with tab.live().new_scene():
        tab.set("alpha", "0.5")
    expect(answer).to_be_hidden()
    assert tab.number("frame") == 0 and not tab.part("lead").inner_text()
    tab.seek(-1)
    expect(answer).to_be_visible()
    expect(tab.part("caption")).to_have_text(last_caption("gradient-descent?alpha=0.5&steps=12"))

    page.keyboard.press("PageDown")
    assert holds not in page.inner_text("body")
    page.get_by_role("button", name="Data", exact=True).click()
    expect(page.get_by_text(holds)).to_be_visible()
    page.keyboard.press("Escape")
    tab.set("alpha", "0.001").seek(-1)
    link = "gradient-descent?features=area&steps=9&alpha=0.001"
    link += "&scale=" + str(tab.field("scale").get_by_role("switch").is_checked()).lower()
    expect(tab.part("caption")).to_have_text(last_caption(link, data=tmp_path / "houses.csv"))


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_other_browsers_run_it_with_no_network(name, file, monkeypatch):
    if absent := other_browsers.missing(name):
        stop = pytest.fail if os.environ.get("MLVIZ_EVERY_BROWSER") else pytest.skip
        stop(f"{name} is not tested: install {', '.join(absent)}")
    with socket.socket() as closed:  # a proxy that refuses every connection
        closed.bind(("127.0.0.1", 0))
        for variable in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
        monkeypatch.setattr("urllib.request._opener", None)  # or it keeps the proxy
        with getattr(other_browsers, name)() as driver:
            wait = WebDriverWait(driver, 90, 0.1).until
            find = lambda css: wait(lambda _: driver.find_element(By.CSS_SELECTOR, css))  # noqa: E731
            driver.get(file.as_uri())
            find(f'{PLAYER}[data-scene][data-live="true"]')
            box = find(f'{CONTROLS} [data-name="alpha"] .exact')
            box.send_keys(Keys.END, *[Keys.BACKSPACE] * 8, "0.02", Keys.ENTER)
            wanted, caption = last_caption(f"{LINK}&alpha=0.02"), find('[data-part="caption"]')
            wait(lambda _: "alpha=0.02" in driver.current_url)
            find('[data-part="scrubber"]').send_keys(Keys.END)
            wait(lambda _: caption.get_attribute("textContent") == wanted)
