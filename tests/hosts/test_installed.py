"""The three hosts, from a wheel and from a git URL, installed and run outside the checkout."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import nbformat
import psutil
import pytest
from playwright.sync_api import expect
from selenium.webdriver.common.utils import is_connectable

import mlviz
from mlviz.live import folders
from mlviz.scenes import TITLES
from tools import walk_throughs
from tools.driver import PLAYER, PROJECTOR, ROOT, free_port, serving, static_server

LINK = "gradient-descent?steps=8"
CELLS = [
    f"import mlviz\nw = mlviz.explore({LINK!r}, data=([1, 2, 3, 4], [2, 4, 7, 8]))\nw",
    "print('read', mlviz.__file__, w.scene.captions[-1], 'alpha=0.02&' in w.link)",
    "w.link = 'neural-network?layers=8,8,8&batch_size=1&steps=3'",
]


def install(how, folder):
    """Into folder/lib. Its dependencies are those of the tests."""

    def run(*command, cwd=folder):
        subprocess.run(command, cwd=cwd, check=True, capture_output=True)

    source = folder / "source"
    for name in ("mlviz", "pages", ".streamlit"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("app.py", "pyproject.toml", "requirements.txt", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if how == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=source)
        (wanted,) = folder.glob("*.whl")
    else:
        run("git", "init", cwd=source)
        run("git", "add", ".", cwd=source)
        run("git", "-c", "user.name=t", "-c", "user.email=t@t", "commit", "-m", "t", cwd=source)
        wanted = f"git+{source.as_uri()}"
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--target=lib"]
    run(sys.executable, "-m", "pip", "install", *options, wanted)
    return folder


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = install("git", tmp_path_factory.mktemp("git"))
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder


def test_a_wheel_installs_the_very_same_files(installed, tmp_path):
    """So all that follows holds for both."""

    def files(lib):
        paths = [lib / "bin/mlviz", *(lib / "mlviz").rglob("*.*")]
        kept = (path for path in paths if path.is_file() and path.suffix != ".pyc")
        return {path.relative_to(lib): path.read_bytes() for path in kept}

    from_wheel = files(install("wheel", tmp_path) / "lib")
    assert len(from_wheel) > 300 and from_wheel == files(installed / "lib")


def environment(installed):
    return os.environ | {"PYTHONPATH": str(installed / "lib")}


def command(installed, *arguments):
    program = [sys.executable, installed / "lib/bin/mlviz", *arguments]
    subprocess.run(program, cwd=installed, env=environment(installed), check=True)


def caption_of(link, **data):
    scene = mlviz.run(link, **data)
    return scene.captions[-1 if scene.timeline.rest is None else scene.timeline.rest]


def test_a_live_file(installed, tab):
    command(installed, "export", LINK, "--live", "-o", "page.html")
    tab.page.goto((installed / "page.html").as_uri())
    tab.live().set("alpha", "0.02")
    expect(tab.part("caption")).to_have_text(caption_of(f"{LINK}&alpha=0.02"))


def test_the_site_under_a_sub_path(installed, tab):
    shutil.copytree(installed / "examples/course", installed / "course")
    (lecture,) = walk_throughs.blocks("first-lecture.md", "markdown")
    (installed / "course/week1.md").write_text(lecture, encoding="utf-8")
    (installed / "course/mine.csv").write_text("x,y\n1,2\n2,4\n3,7\n", encoding="utf-8")
    own_table = "[Mine](linear-regression?dataset=file&file=mine.csv)"
    (installed / "course/week2.md").write_text(own_table, encoding="utf-8")
    command(installed, *walk_throughs.commands("first-lecture.md")["public"])
    published = (installed / "public/course/en/week1.html").read_text(encoding="utf-8")
    assert "A step too far" in published and "show of hands" not in published
    (installed / "www/teaching").mkdir(parents=True)
    (installed / "public").rename(installed / "www/teaching/ml 101")
    page = tab.page
    folders.run_file(ROOT / "examples/course/adaline.py")
    own_caption = caption_of("adaline?eta=2.5")
    with static_server(installed / "www") as server:
        root = f"{server}/teaching/ml%20101"
        page.goto(f"{root}/course/en/week2.html")
        tab.ready()  # the site's pages have no table, so none is offered for this scene
        expect(page.get_by_role("link", name="Open the live page")).to_have_count(0)

        page.goto(f"{root}/")
        expect(page.locator(".cards a")).to_have_count(len(TITLES) + 1)
        assert page.locator(".cards img:visible").first.evaluate(
            "i => i.decode().then(() => i.naturalWidth)"
        )
        page.locator(".course a").first.click()
        expect(page.get_by_title("All slides")).to_contain_text("1 /")
        while not (link := page.get_by_role("link", name="Open the live page")).count():
            page.get_by_role("button", name="Next").click()
        assert link.get_attribute("href").removeprefix(f"{root}/").split("?")[0] in TITLES

        page.goto(f"{root}/")
        with page.expect_download() as download:
            page.locator(".course a[download]").first.click()
        download.value.save_as(installed / "saved.html")
        page.goto(f"{(installed / 'saved.html').as_uri()}#3")
        expect(link).to_be_visible()
        assert link.get_attribute("href").startswith(f"{root}/")

        page.goto(f"{root}/")
        page.get_by_role("link", name="Adaline fits a line").click()
        tab.live().set("eta", "2.5")
        expect(tab.part("caption")).to_have_text(own_caption)
        expect(page.locator(".mlviz-below")).to_contain_text("the adaptive linear neuron")
        expect(page.locator(".mlviz-below")).to_contain_text("def adaline(")

        page.set_viewport_size({"width": 390, "height": 720})
        page.goto(f"{root}/neural-network/")
        formulas = page.locator('.mlviz-below math[display="block"]')
        formulas.first.wait_for()
        page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done), 200))")
        assert formulas.evaluate_all("all => all.every(m => m.scrollWidth <= m.clientWidth + 2)")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.set_viewport_size(PROJECTOR)

        page.goto(f"{root}/svm?c=10")
        expect(tab.live().part("caption")).to_have_text(caption_of("svm?c=10"))
        tab.set("c", "0.1").click(0, 0.5, 0.5)
        drawn = tab.given()
        assert page.url.startswith(f"{root}/svm/?") and drawn["c"] == "0.1"

        page.get_by_role("combobox", name="Topic").select_option("perceptron")
        expect(page.get_by_role("heading", level=1)).to_have_text("Perceptron")
        assert tab.given()["edits"] == drawn["edits"]  # the drawing comes along
        expect(page.locator(".mlviz-below")).to_contain_text("mlviz/learn/perceptron.py")
        page.go_back()
        expect(tab.box("c")).to_have_value("0.1")
        assert tab.given() == drawn

        page.locator(".term", has_text="decision boundary").click()
        expect(page.locator(".entry:visible")).to_contain_text("decision_function")
        page.keyboard.press("Escape")
        page.locator(".onward").get_by_role("link", name="Change C").click()
        assert tab.given()["exercise"] == "price"
        page.locator(".onward").get_by_role("link", name="Kernels", exact=True).click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Kernels")

        page.route("**/runtime/*", lambda route: route.fulfill(status=404))
        page.goto(f"{root}/")
        page.locator('nav a[lang="zh"]').click()
        page.locator('html[lang="zh"] .cards a').nth(1).click()
        expect(tab.part("caption")).to_have_text(caption_of("gradient-descent?lang=zh"))
        expect(page.locator("html")).to_have_attribute("lang", "zh")
        page.goto(f"{root}/")
        page.locator(".cards a").nth(1).click()
        expect(tab.part("caption")).to_have_text(caption_of("gradient-descent"))
        expect(page.get_by_text("The controls could not start here")).to_be_visible()

        # Still with no Python, the lecturer's own slide leads to its picture, at its step.
        page.goto(f"{root}/course/en/linear-classifiers.html")
        expect(page.get_by_title("All slides")).to_contain_text("1 /")
        while not link.count():
            page.get_by_role("button", name="Next").click()
        on_the_slide = tab.part("caption").inner_text()
        page.goto(link.get_attribute("href"))
        expect(tab.part("caption")).to_have_text(on_the_slide)
        expect(page.get_by_text("The controls could not start here")).to_be_visible()

        # So does an example, however its link is written. A near miss shows no picture.
        page.goto(f"{root}/gradient-descent/?lang=zh&step=3&view=descent")
        expect(tab.part("caption")).to_have_text(mlviz.run("gradient-descent?lang=zh").captions[3])
        page.unroute("**/runtime/*")
        tab.page.reload()
        tab.live().set("steps", "8")
        expect(tab.box("steps")).to_have_value("8")
        expect(page.locator(".mlviz-below")).to_contain_text("代价")
        assert tab.given()["lang"] == "zh" and tab.given()["steps"] == "8"
        page.route("**/runtime/*", lambda route: None)  # it never comes
        page.goto(f"{root}/svm/?c=7.5")
        expect(page.get_by_role("heading", level=1)).to_have_text("Support vector machine")
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.locator(".mlviz-below math").first).to_be_visible()
        assert page.locator(PLAYER).get_attribute("data-scene") is None
        page.goto(f"{root}/svm/?c=7.5&lang=zh")
        expect(page.get_by_role("combobox").locator("option:checked")).to_have_text("支持向量机")


def test_the_app_with_a_folder_of_pages(installed, tab):
    port = free_port()
    options = ["--pages", "examples/course", f"--server.port={port}"]
    program = ["env", f"PYTHONPATH={installed / 'lib'}", sys.executable, "lib/bin/mlviz", *options]
    url, page = f"http://127.0.0.1:{port}", tab.page
    with serving(program, url, installed) as server:
        sockets = psutil.Process(server.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} <= {"127.0.0.1", "::1"}
        page.goto(url)
        deck = page.get_by_role("link", name="Two linear classifiers", exact=True)
        assert "minimises" in page.request.get(f"{url}/{deck.get_attribute('href')}").text()
        page.locator(".cards a").first.click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Adaline")
        assert tab.ready().set("epochs", "7").number("frames") == 8
        expect(page.get_by_text("the adaptive linear neuron")).to_be_visible()
        page.reload()
        assert tab.ready().number("frames") == 8
        page.goto("about:blank")


@contextmanager
def jupyterlab(folder):
    """Gives the address of a notebook with CELLS. It keeps its settings in the folder."""
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "lab.ipynb")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    port, token = free_port(), secrets.token_hex()
    options = {
        "ip": "127.0.0.1",
        "port": port,
        "IdentityProvider.token": token,
        "ServerApp.allow_root": True,
        "ServerApp.open_browser": False,
        "LabApp.extension_manager": "readonly",
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "ServerApp.jpserver_extensions": {"jupyter_lsp": False},
    }
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *(f"--{k}={v}" for k, v in options.items())],
        cwd=folder,
        env=environment(folder) | {name: str(folder / name) for name in homes},
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            while not is_connectable(port, "127.0.0.1"):
                assert process.poll() is None, "JupyterLab did not start"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/doc/tree/lab.ipynb?token={token}"
        finally:
            process.terminate()


def test_the_widget_in_jupyterlab(installed, tab):
    page, data = tab.page, ([1, 2, 3, 4], [2, 4, 7, 8])
    page.set_viewport_size({"width": 1500, "height": 1200})

    def run(cell):
        """A notebook that is still starting drops the key."""
        prompt = page.locator(".jp-CodeCell .jp-InputPrompt").nth(cell)
        for _ in range(60):
            page.locator(".jp-CodeCell .cm-content").nth(cell).click()
            page.keyboard.press("Control+Enter")
            with suppress(AssertionError):
                return expect(prompt).not_to_have_text("[ ]:", timeout=2000)
        pytest.fail(f"Cell {cell} never ran")

    with jupyterlab(installed) as address:
        page.goto(address)
        page.get_by_role("button", name="| Idle").wait_for()
        run(0)
        expect(tab.part("caption")).to_have_text(caption_of(LINK, data=data))
        tab.set("alpha", "0.02")
        wanted = tab.part("caption").inner_text()
        assert wanted == caption_of(f"{LINK}&alpha=0.02", data=data)
        tab.part("present").click()
        expect(tab.player).to_have_class(re.compile("presenting"))
        assert tab.click(0, 0.2, 0.8).part("caption").inner_text() == wanted
        stage, window = tab.part("stage").bounding_box(), page.viewport_size
        assert stage["width"] * stage["height"] > 0.75 * window["width"] * window["height"]
        tab.part("present").click()
        run(1)
        read = f"read {installed / 'lib/mlviz/__init__.py'} {wanted} True"
        expect(page.locator(".jp-OutputArea-output", has_text="read /")).to_have_text(read)

        run(2)
        expect(page.get_by_role("heading", level=1, name="Neural network")).to_be_visible()
        tab.settled().box("steps").fill("50000")
        tab.box("steps").press("Enter")
        expect(tab.page.locator(".mlviz-lesson progress")).to_be_visible()
        assert tab.set("steps", "5").number("frames") == 6
        expect(page.locator(".jp-CodeCell")).to_have_count(len(CELLS))

        page.goto(address.replace("lab.ipynb", "examples/own-models.ipynb"))
        page.get_by_role("button", name="| Idle").wait_for()
        for cell, frames in ((0, 30), (1, 40)):
            run(cell)
            player = page.locator(".jp-CodeCell").nth(cell).frame_locator("iframe").locator(PLAYER)
            expect(player).to_have_attribute("data-frames", str(frames))
        run(2)
        before = tab.ready().part("caption").inner_text()
        expect(tab.set("svc__gamma", "100").part("caption")).not_to_have_text(before)
        page.goto("about:blank")
