"""Photograph the running app: the gallery's thumbnails, the README's animation and the manual.

python -m tools.pictures [thumbnails] [animation] [manual]
"""

import io
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import Browser, Page

from mlviz.player import animation, palette
from mlviz.scenes import TITLES
from mlviz.ui.assets import THUMBNAILS
from tools import walk_throughs
from tools.driver import PROJECTOR, ROOT, Screen, app_server, chromium, free_port, serving

THUMBNAIL = (640, 334)
ANIMATED = "neural-network?dataset=spiral&layers=8,8,8"
IN_THE_MANUAL = (1024, 576)


def thumbnails(browser: Browser) -> None:
    """Photograph each page's first picture, in both themes."""
    with app_server() as url:
        for theme in ("dark", "light"):
            page = browser.new_page(viewport=PROJECTOR, color_scheme=theme, reduced_motion="reduce")
            screen = Screen(page, url)
            paper = palette.colors(theme == "dark")["paper"]
            for name in TITLES:
                shot = screen.open(name).on(name).part("stage").screenshot()
                whole = Image.open(io.BytesIO(shot))
                small = ImageOps.pad(whole, THUMBNAIL, Image.Resampling.LANCZOS, paper)
                small.save(THUMBNAILS / f"{name}-{theme}.webp", quality=80)


def readme_animation(browser: Browser) -> None:
    """Film a network that learns a spiral."""
    with app_server() as url:
        page = browser.new_page(
            viewport=PROJECTOR, device_scale_factor=0.7, reduced_motion="reduce"
        )
        screen = Screen(page, url)
        last = screen.open(ANIMATED).on("neural-network").number("frames") - 1
        frames = []
        for k in range(24):
            screen.seek(round(k * last / 23))
            frames.append(page.screenshot())
    head = animation.head(frames[-1])
    blocks = [animation.block(head, frame, 200) for frame in frames[:-1]]
    blocks.append(animation.block(head, frames[-1], 2000))
    (ROOT / "docs" / "mlviz.gif").write_bytes(head + b"".join(blocks) + animation.END)


def manual(browser: Browser) -> None:
    """Follow the two walk-throughs, and photograph what their reader sees."""
    page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
    with TemporaryDirectory() as name:
        folder = Path(name)
        walk_throughs.write_course(folder)
        _the_app(page, folder)
        _the_deck(page, folder)
        _the_estimators(page, folder)


def _the_app(page: Page, folder: Path) -> None:
    port = free_port()
    url = f"http://localhost:{port}"
    command = [*walk_throughs.MLVIZ, "--pages", "course", f"--server.port={port}"]
    with serving(command, url, folder):
        screen = Screen(page, url)
        screen.open("gradient-descent").on("gradient-descent").set("alpha", "0.3")
        screen.part("export").click()
        _keep(page, "lecture-app")
        screen.open("my-rule")
        page.get_by_text("Paste, draw…").wait_for()
        _keep(page, "model-page")


def _the_deck(page: Page, folder: Path) -> None:
    walk_throughs.run(walk_throughs.commands("first-lecture.md")["week1.html"], folder)
    page.goto((folder / "week1.html").as_uri() + "#2")
    screen = Screen(page).ready()
    _keep(page, "lecture-question")
    answer = page.get_by_text("Each step overshoots")
    for _ in range(screen.number("frames")):
        page.keyboard.press("PageDown")
    answer.wait_for()
    _keep(page, "lecture-answer")


def _the_estimators(page: Page, folder: Path) -> None:
    code = "\n".join(walk_throughs.blocks("first-model.md", "python")[:2])
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)
    for name in ("boosting", "tree"):
        page.goto((folder / f"{name}.html").as_uri())
        Screen(page).ready()
        _keep(page, f"model-{name}")


def _keep(page: Page, name: str) -> None:
    whole = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
    small = whole.resize(IN_THE_MANUAL, Image.Resampling.LANCZOS)
    small.save(ROOT / "docs" / "pictures" / f"{name}.webp", quality=75)


def main() -> None:
    parts = {"thumbnails": thumbnails, "animation": readme_animation, "manual": manual}
    with chromium() as browser:
        for name in sys.argv[1:] or parts:
            parts[name](browser)


if __name__ == "__main__":
    main()
