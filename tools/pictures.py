"""Photograph the running app: the gallery's thumbnails, and the README's animation."""

import io

from PIL import Image, ImageOps

from mlviz.player import animation, palette
from mlviz.scenes import TITLES
from mlviz.ui.assets import THUMBNAILS
from tools.driver import PROJECTOR, ROOT, Screen, app_server, chromium

THUMBNAIL = (640, 334)
ANIMATED = "neural-network?dataset=spiral&layers=8,8,8"


def main() -> None:
    with app_server() as url, chromium() as browser:
        for theme in ("dark", "light"):
            page = browser.new_page(viewport=PROJECTOR, color_scheme=theme, reduced_motion="reduce")
            screen = Screen(page, url)
            for name in TITLES:
                shot = screen.open(name).on(name).part("stage").screenshot()
                whole, paper = (
                    Image.open(io.BytesIO(shot)),
                    palette.colors(theme == "dark")["paper"],
                )
                small = ImageOps.pad(whole, THUMBNAIL, Image.Resampling.LANCZOS, paper)
                small.save(THUMBNAILS / f"{name}-{theme}.webp", quality=80)
        page = browser.new_page(
            viewport=PROJECTOR, device_scale_factor=0.7, reduced_motion="reduce"
        )
        screen = Screen(page, url)
        last, frames = screen.open(ANIMATED).on("neural-network").number("frames") - 1, []
        for k in range(24):
            screen.seek(round(k * last / 23))
            frames.append(page.screenshot())
        head = animation.head(frames[-1])
        blocks = [animation.block(head, frame, 200) for frame in frames[:-1]]
        blocks.append(animation.block(head, frames[-1], 2000))
        (ROOT / "docs" / "mlviz.gif").write_bytes(head + b"".join(blocks) + animation.END)


if __name__ == "__main__":
    main()
