import csv
import io

import pytest
from playwright.sync_api import expect

from mlviz.data.reader import read

IMAGE = "![a](http://localhost:1/leak.png), :red[b]"
SCRIPT = "<img src=leak onerror=leak()>"
FORMULA, LINK = "=1+1", "[a](leak) <a href=leak>"
ROWS = [[k / 4, (k * 7 % 5) / 2, FORMULA if k < 10 else LINK] for k in range(20)]


def hostile_file():
    text = io.StringIO()
    csv.writer(text).writerows([[IMAGE, SCRIPT, "**kind**"], *ROWS, ["", 1, LINK]])
    return text.getvalue().encode()


def upload(screen, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    screen.page.locator("input[type=file]").set_input_files(file)


def act(screen, action):
    screen.page.get_by_role("button", name="Paste, draw").click()
    screen.page.get_by_text(action).click()


def downloaded(screen):
    with screen.page.expect_download() as download:
        act(screen, "Download as CSV")
    return download.value.path().read_bytes()


def pick(screen, label, option):
    box = screen.page.get_by_role("combobox", name=label)
    box.hover()  # scrolling the sidebar, or an expander still unfolding, would close the list
    screen.page.wait_for_function("document.getAnimations().every(a => a.playState != 'running')")
    box.fill(option)
    listed = screen.page.get_by_role("listbox").get_by_role("option")
    expect(listed).to_have_text([option])
    with screen.new_scene():
        listed.click()


def test_one_upload_serves_three_pages_and_stays_text(visit):
    screen, requests = visit(), []
    page = screen.open("logistic-regression").page
    page.on("request", lambda request: requests.append(request.url))
    with screen.new_scene():
        upload(screen, "<i>mine.csv", hostile_file())
    expect(page.get_by_role("region", name="Preview")).to_contain_text(SCRIPT)
    pick(screen, "Positive class", FORMULA)

    upload(screen, "bad.csv", f"x,y\n1,2\n3,4,5\n6,7\n{SCRIPT}".encode())
    expect(page.get_by_role("alert").filter(has_text="line 3 has 3")).to_be_visible()
    for chapter, title in [("Classification", "Perceptron"), ("Networks", "Neural network")]:
        screen.go(chapter, title)
        expect(screen.player).to_contain_text("1 of 21 rows dropped")
        expect(screen.player).to_contain_text(FORMULA)
        assert "positive=%3D1%2B1" in page.url
        assert not page.locator('[src*="leak"], [href$="leak"]').count()

    content = downloaded(screen)
    assert read(content, "again.csv").equals(read(hostile_file(), "mine.csv"))
    assert b'"\'=1+1"' in content
    assert not [url for url in requests if "leak" in url or url.startswith(f"{screen.url}/media/")]

    other = visit().open(page.url.removeprefix(f"{screen.url}/"))
    expect(other.player).to_contain_text("This link uses the file “<i>mine.csv”")


def test_a_link_asks_for_its_file_and_keeps_its_columns(screen):
    screen.open("gradient-descent?dataset=file&file=a.csv&features=c&target=a&edits=remove:0")
    with screen.new_scene():
        upload(screen, "a.csv", b"a;b;c\n1;9;0,5\n3;9;1,5\n5;8;2,5\n")
    assert downloaded(screen).decode("utf-8-sig").split() == ['"c","a"', "1.5,3.0", "2.5,5.0"]
    pick(screen, "Target", "b")
    assert "features=c&target=b" in screen.page.url


def test_paste_edit_and_draw(screen):
    page = screen.open("gradient-descent").page
    use = page.get_by_role("button", name="Use this table")
    act(screen, "Paste a table")
    page.get_by_role("dialog").get_by_role("textbox").fill("hours\tscore\n1\t3\n2\t5")
    with screen.new_scene():
        use.click()

    act(screen, "Edit in a table")
    page.get_by_role("dialog").locator(".dvn-scroller").dblclick(position={"x": 200, "y": 50})
    page.locator(".gdg-input").fill("0.25")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("0.25")
    with screen.new_scene():
        use.click()
    assert read(downloaded(screen), "f").to_dict("list") == {"hours": [0.25, 2], "score": [3, 5]}

    with screen.new_scene():
        act(screen, "Draw from blank")
    with screen.new_scene():
        page.mouse.click(*screen.pixel(0, 2, 5))
    assert read(downloaded(screen), "f").to_numpy().ravel() == pytest.approx([2, 5], abs=0.1)


def test_a_pair_of_classes_from_a_built_in_set(visit):
    screen = visit(viewport={"width": 1366, "height": 1400})  # the sidebar never has to scroll
    screen.open("logistic-regression?dataset=iris")
    expect(screen.page.get_by_test_id("stSidebar")).to_contain_text("Fisher")
    screen.page.get_by_text("Data options").click()
    pick(screen, "Negative class", "setosa")
    pick(screen, "Positive class", "versicolor")
    assert "positive=versicolor&negative=setosa" in screen.page.url
