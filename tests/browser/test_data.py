import csv
import io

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


def downloaded(screen):
    with screen.page.expect_download() as download:
        screen.data_menu("Download as CSV")
    return download.value.path().read_bytes()


def table_of(screen):
    return read(downloaded(screen), "table.csv").frame().to_dict("list")


def pick(screen, name, option):
    with screen.new_scene():
        screen.set(name, option)


def use_table(screen):
    with screen.new_scene():
        screen.page.get_by_role("button", name="Use this table").click()
    expect(screen.page.get_by_role("dialog")).to_be_hidden()


def test_one_upload_serves_three_pages_and_stays_text(visit):
    screen, requests = visit(), []
    page = screen.open("logistic-regression").page
    page.on("request", lambda request: requests.append(request.url))
    with screen.new_scene():
        screen.upload("<i>mine.csv", hostile_file())
    expect(page.get_by_role("region", name="Preview")).to_contain_text(SCRIPT)
    pick(screen, "positive", FORMULA)

    screen.upload("bad.csv", f"x,y\n1,2\n3,4,5\n6,7\n{SCRIPT}".encode())
    expect(page.get_by_role("alert").filter(has_text="line 3 has 3")).to_be_visible()
    for name in ("perceptron", "neural-network"):
        screen.go(name)
        expect(screen.player).to_contain_text("1 of 21 rows dropped")
        expect(screen.player).to_contain_text(FORMULA)
        assert "positive=%3D1%2B1" in screen.settled().page.url
        assert not page.locator('[src*="leak"], [href$="leak"]').count()

    content = downloaded(screen)
    assert read(content, "again.csv").frame().equals(read(hostile_file(), "mine.csv").frame())
    assert b'"\'=1+1"' in content
    assert not [url for url in requests if "leak" in url or url.startswith(f"{screen.url}/media/")]

    other = visit().open(page.url.removeprefix(f"{screen.url}/"))
    expect(other.player).to_contain_text("This link uses the file “<i>mine.csv”")


def test_a_link_asks_for_its_file_and_keeps_its_columns(screen):
    screen.open("gradient-descent?dataset=file&file=a.csv&features=c&target=a&edits=remove:0")
    with screen.new_scene():
        screen.upload("a.csv", b"a;b;c\n1;9;0,5\n3;9;1,5\n5;8;2,5\n")
    assert table_of(screen) == {"a": [3, 5], "b": [9, 8], "c": [1.5, 2.5]}
    pick(screen, "target", "b")
    assert screen.given().items() >= {"features": "c", "target": "b"}.items()


def test_a_pasted_table_is_edited_and_outlasts_a_reload(screen):
    page = screen.open("gradient-descent").on("gradient-descent").page
    screen.data_menu("Paste a table")
    page.get_by_role("dialog").get_by_role("textbox").fill("hours\tscore\n1\t3\n2\t5")
    use_table(screen)

    screen.data_menu("Edit in a table")
    page.get_by_role("dialog").locator(".dvn-scroller").dblclick(position={"x": 200, "y": 50})
    page.locator(".gdg-input").fill("0.25")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("0.25")
    page.mouse.click(5, 400)  # outside the dialog
    use_table(screen)
    screen.settled().page.reload()
    assert table_of(screen.ready()) == {"hours": [0.25, 2], "score": [3, 5]}
    screen.part("undo").click()
    assert table_of(screen) == {"hours": [1, 2], "score": [3, 5]}


def test_editing_keeps_every_row_and_column_and_the_upload(screen):
    rows = [f"{k},{k * 7 % 11},{k * 3 % 5},{k % 4 or ''},{'ab'[k > 20]}" for k in range(40)]
    screen.open("perceptron?dataset=file&file=a.csv&features=q,r&target=kind")
    with screen.new_scene():
        screen.upload("a.csv", "\n".join(["p,q,r,s,kind", *rows]).encode())
    screen.click(0, 0.45, 0.62).data_menu("Edit in a table")
    use_table(screen)
    table = table_of(screen)
    assert list(table) == ["p", "q", "r", "s", "kind"] and len(table["q"]) == 41
    assert screen.given().items() >= {"file": "a-edited.csv", "features": "q,r"}.items()
    options = screen.field("dataset").locator("option")
    screen.set("dataset", options.filter(has_text="a.csv").get_attribute("value"))
    assert screen.given().items() >= {"file": "a.csv", "features": "q,r"}.items()


def test_a_test_file_joins_the_training_file(screen):
    with screen.open("gradient-descent").new_scene():
        screen.upload("train.csv", b"x,y\n1,3\n2,5\n3,8\n")
    screen.page.get_by_text("Validation and test files").click()
    with screen.new_scene():
        screen.upload("test.csv", b"x,y\n4,9\n5,12\n", uploader=2)
    assert screen.given().items() >= {"file": "train.csv", "test": "test.csv"}.items()


def test_a_pair_of_classes_from_a_built_in_set(visit):
    screen = visit(viewport={"width": 1366, "height": 1400})  # the sidebar never has to scroll
    screen.open("logistic-regression?dataset=iris")
    screen.field("dataset").get_by_role("button", name="Help").click()
    expect(screen.controls.get_by_text("Fisher").last).to_be_visible()
    screen.page.get_by_text("Data options").click()
    pick(screen, "negative", "setosa")
    pick(screen, "positive", "versicolor")
    assert screen.given().items() >= {"positive": "versicolor", "negative": "setosa"}.items()


def test_the_source_follows_an_optimiser_chosen_to_suit_the_data(screen):
    below = screen.open("logistic-regression").page.locator(".st-key-below")
    expect(below).to_contain_text("def gradient_descent")
    pick(screen, "dataset", "penguins")
    expect(below).to_contain_text("def bfgs")
    expect(below).not_to_contain_text("def gradient_descent")


def test_a_test_file_of_the_same_name_holds_on_every_page_until_it_is_undone(screen):
    def rows(m):
        return "\n".join(["a,b,y", *(f"{k / m},{k * k % 7},{k % 2}" for k in range(m))]).encode()

    with screen.open("logistic-regression").on("logistic-regression").new_scene():
        screen.upload("data.csv", rows(30))
    screen.go("linear-regression").page.get_by_text("Validation and test files").click()
    with screen.new_scene():
        screen.upload("data.csv", rows(10), uploader=2)
    expect(screen.go("logistic-regression").player).to_contain_text("30 training, 10 test")
    for _ in range(2):  # the change of page, and then the upload
        screen.part("undo").click()
        screen.on("linear-regression")
    assert screen.given() == {"dataset": "file", "file": "data.csv"}
    assert len(table_of(screen)["y"]) == 30


def test_what_is_typed_in_a_dialog_outlasts_back_and_a_typo(screen):
    page = screen.open("svm").on("svm").go("gradient-descent").page
    dialog = page.get_by_role("dialog")
    screen.data_menu("Paste a table")
    dialog.get_by_role("textbox").fill("hours\tscore\n1\t3\n2\t5")
    page.go_back()
    use_table(screen)
    assert "/gradient-descent?" in screen.settled().page.url

    def type_in_a_cell(text):
        for y in (85, 50):  # the grid takes the focus with the first click
            dialog.locator(".dvn-scroller").click(position={"x": 200, "y": y}, delay=600)
        expect(page.get_by_test_id("glide-cell-1-0")).to_have_attribute("aria-selected", "true")
        page.keyboard.press("Enter")
        page.locator(".gdg-input").fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_test_id("glide-cell-1-0")).to_have_text(text)

    screen.data_menu("Edit in a table")
    type_in_a_cell("4,5x")
    page.get_by_role("button", name="Use this table").click()
    expect(dialog.get_by_role("alert")).to_contain_text("“4,5x” in row 1 of “hours”")
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("4,5x")
    type_in_a_cell("4,5")
    use_table(screen)
    assert table_of(screen) == {"hours": [4.5, 2], "score": [3, 5]}
