"""The app's Export menu gives a live file."""

from playwright.sync_api import expect

TABLE = "x,y\n" + "".join(f"{k},{2 * k + k % 3}\n" for k in range(12))


def test_the_live_page_opens_on_the_same_table_and_step(screen, tmp_path):
    screen.page.set_default_timeout(180_000)  # the runtime may have to be built
    screen.open("gradient-descent?steps=8").on("gradient-descent")
    with screen.new_scene():
        screen.upload("mine.csv", TABLE.encode())
    screen.seek(1)
    caption = screen.part("caption").inner_text()
    screen.part("export").click()
    with screen.page.expect_download() as saved:
        screen.part("explorable").click()
    saved.value.save_as(tmp_path / "live.html")
    screen.page.goto((tmp_path / "live.html").as_uri())
    expect(screen.part("caption")).to_have_text(caption)
    expect(screen.page.get_by_text("This file holds 12 rows of mine.csv")).to_be_visible()
