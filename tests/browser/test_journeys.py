"""Nothing is lost and nothing acts unseen, whichever way a user goes through the app."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

import mlviz
from tests.support import data_of

THREE = "gradient-descent?dataset=three-points&steps=8"


def alerts(screen):
    return screen.page.locator('.note.alert, [data-part="notice"].alert:not([hidden])')


def draw(screen, *groups):
    for k, group in enumerate(groups):
        screen.tool(group)
        screen.click(0, 0.25 + 0.5 * (group > 0), 0.2 + 0.12 * k)


def test_back_and_forward_across_pages(screen):
    page = screen.open("gradient-descent?alpha=0.05").page
    screen.go("svm").set("c", "7").go("gradient-descent")
    assert screen.given() == {"alpha": "0.05"}
    page.go_back()
    assert screen.on("svm").given() == {"c": "7"}
    expect(screen.box("c")).to_have_value("7")
    page.go_back()
    assert screen.given() == {}
    page.go_back()
    expect(screen.on("gradient-descent").box("alpha")).to_have_value("0.05")
    page.go_forward()
    assert screen.on("svm").given() == {} and not alerts(screen).count()


def test_a_control_sweeps_its_hyperparameter_and_a_click_opens_that_run(screen):
    screen.open("neural-network?steps=100").live()
    with screen.new_scene():
        screen.field("alpha").get_by_role("button", name="Sweep").click()
    assert screen.settled().given()["sweep"] == "alpha"
    expect(screen.part("caption")).to_contain_text("The best is α =")
    screen.click(0, 0.5, 0.5).settled()
    assert "sweep" not in screen.given()
    expect(screen.page.get_by_text("the mean of 5 folds")).to_be_visible()
    screen.page.go_back()
    expect(screen.part("caption")).to_contain_text("The best is α =")


def test_a_sweep_cell_opens_its_page_and_back_returns(screen):
    screen.open("compare?view=sweep&grid=3&dataset=xor&seed=4").click(0, 0.5, 0.5).on("svm")
    assert screen.given().items() >= {"dataset": "xor", "seed": "4"}.items()
    screen.page.go_back()
    assert screen.on("compare").given()["view"] == "sweep" and not alerts(screen).count()


@pytest.mark.parametrize(
    ("link", "name", "value"),
    [
        ("precision-recall", "threshold", "0.1"),
        ("svm?view=c", "c", "30"),
        ("kernels", "sigma", "0.7"),
        ("backpropagation?view=check", "epsilon", "0.001"),
    ],
)
def test_a_timeline_and_its_setting_are_one_value(screen, link, name, value):
    sent = []
    screen.page.on("websocket", lambda ws: "mlviz" in ws.url and ws.on("framesent", sent.append))
    screen.open(link).settled().seek(2)
    scrubbed = float(screen.box(name).input_value())
    assert scrubbed == pytest.approx(mlviz.run(link).timeline.values[2], rel=1e-5)
    assert len(sent) == 1
    screen.set(name, value)
    scene = mlviz.run(screen.page.url)
    assert scene.timeline.values[screen.number("frame")] == pytest.approx(float(value))
    assert "step" not in screen.given()


def test_a_drawing_outlasts_other_pages_and_presets(screen):
    screen.open("perceptron").data_menu("Draw from blank")
    assert not screen.settled().page.locator(".alert").count()
    axes = screen.panel(0)
    draw(screen, 0, 0, 1, 1)
    for axis in "xy":
        assert screen.panel(0)[axis] == pytest.approx(axes[axis], rel=0.1)
    drawing = screen.given()["edits"]
    assert drawing.count("add") == 4 and "#edits=" in screen.page.url
    screen.go("svm").choose("Presets", 1).click(0, 0.1, 0.9).go("perceptron")
    assert screen.given()["edits"] == drawing
    screen.choose("Presets", 1)
    assert "edits" not in screen.given()
    screen.page.reload()
    screen.ready().page.keyboard.press("Control+z")
    assert screen.given()["edits"] == drawing


@pytest.mark.parametrize(
    ("link", "view"),
    [
        ("linear-regression?solver=normal", "scaling"),
        ("optimizers?view=search&optimizer=newton", "curvature"),
        ("backpropagation?weights=0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9", "check"),
        ("neural-network?alpha=0.02&steps=400", "hidden"),
        ("regularization?degree=15", "decay"),
    ],
)
def test_a_tab_opens_after_any_other_and_coming_back_restores(screen, link, view):
    screen.open(link).settled()
    first, caption = screen.given().get("view"), screen.part("caption").text_content()
    assert not alerts(screen).count()
    screen.tab(view)
    assert screen.number("frames") > 1 and not alerts(screen).count()
    screen.tab(first) if first else screen.choose("View", 0)
    expect(screen.part("caption")).to_have_text(caption)


def test_a_clicked_start_is_reset_by_other_data_and_breaks_no_tab(screen):
    screen.open(THREE).click(1, 0.3, 0.3)
    start = screen.given()["start"]
    assert not alerts(screen.tab("surface")).count()
    assert screen.tab("descent").given()["start"] == start
    assert "start" not in screen.set("dataset", "houses").given()
    expect(screen.page.locator(".note").first).to_contain_text("so it is reset")
    assert screen.number("frames") > 1


def test_a_probe_comes_back_into_the_picture_with_other_data(screen):
    screen.open("multiclass?probe=3,2").set("dataset", "iris")
    expect(screen.page.locator(".note").first).to_contain_text("so it is reset")
    assert "probe" not in screen.given()


def test_two_classes_drawn_among_many_are_two_classes_elsewhere(screen):
    screen.open("multiclass").on("multiclass").data_menu("Draw from blank")
    draw(screen.settled(), 0, 1, 0, 1)
    screen.go("perceptron")
    assert mlviz.run(screen.page.url).result["accuracy"] == 1 and not alerts(screen).count()
    expect(screen.part("brushes").get_by_role("button", name="Add")).to_have_count(2)


def test_a_click_on_a_landmark_removes_it(screen):
    screen.open("kernels?landmarks=-1,0,1,1,1,1&probe=0,-1").set("click", "Removes")
    screen.page.mouse.click(*screen.pixel(0, 1, 1))
    assert screen.given()["landmarks"] == "-1,0,1"


def test_a_links_faulty_text_opens_in_its_box(screen):
    screen.open("backpropagation?weights=1,2,x&lam=high").settled()
    expect(screen.box("lam")).to_have_value("high")
    expect(screen.set("lam", "0.5").box("weights")).to_have_value("1,2,x")
    expect(screen.field("weights").get_by_role("alert")).to_be_visible()
    assert screen.given() == {"lam": "0.5"}


def test_a_link_that_is_refused_whole_says_so_and_has_a_way_out(screen):
    screen.page.goto(f"{screen.url}/svm?{'c=1&' * 300}")
    expect(alerts(screen)).to_contain_text("Too large")
    screen.page.get_by_role("button", name="Start this page afresh").click()
    assert screen.on("svm").given() == {} and not alerts(screen).count()


def test_damaged_storage_is_forgotten(screen):
    screen.page.add_init_script(
        """for (const key of ["session", "tables"]) sessionStorage[`mlviz-${key}`] = "{broken";"""
    )
    assert screen.open(THREE).set("alpha", "0.02").given()["alpha"] == "0.02"


def test_a_tab_that_cannot_take_the_data_says_so(screen):
    screen.open("regularization?dataset=line").tab("classification")
    expect(screen.page.locator(".note").first).to_contain_text("Yours is kept")
    assert screen.choose("View", 0).given()["dataset"] == "line"


def test_refused_text_is_taken_once_the_advice_is_followed(screen):
    screen.open("backpropagation").set("y", "2")
    expect(screen.field("y").get_by_role("alert")).to_be_visible()
    assert screen.set("output", "linear").given() == {"output": "linear", "y": "2"}
    expect(screen.field("y").get_by_role("alert")).to_be_hidden()


def test_rejected_text_stays_in_its_box(screen):
    screen.open("backpropagation").set("weights", "0.1, 0.2, o.3")
    expect(screen.field("weights").get_by_role("alert")).to_be_visible()
    screen.set("lam", "0.5")
    expect(screen.box("weights")).to_have_value("0.1, 0.2, o.3")
    assert screen.given() == {"lam": "0.5"}


def test_undo_takes_back_the_last_action_of_any_kind(screen):
    screen.open(THREE).settled()
    expect(screen.part("undo")).to_be_disabled()
    states = [screen.given()]
    states.append(screen.click(0, 0.1, 0.9).given())
    states.append(screen.click(1, 0.3, 0.3).given())
    states.append(screen.set("alpha", "0.02").given())
    assert [set(b) - set(a) for a, b in pairwise(states)] == [{"edits"}, {"start"}, {"alpha"}]
    for state in states[-2::-1]:
        screen.page.keyboard.press("Control+z")
        assert screen.given() == state
    expect(screen.part("undo")).to_be_disabled()


def test_a_pin_on_an_upload_outlasts_other_data_and_a_link_keeps_its_step(screen):
    screen.open("gradient-descent?dataset=file&file=a.csv&steps=20&step=7")
    with screen.new_scene():
        screen.upload("a.csv", b"x,y\n1,3\n2,5\n3,8\n")
    expect(screen.part("label")).to_have_text("step 7 of 20")
    screen.part("pin").click()
    screen.set("dataset", "three-points")
    assert screen.number("frames") > 1 and not alerts(screen).count()
    expect(screen.part("pin")).to_have_text("Pinned (1)")


def test_an_added_point_leaves_the_other_rows_on_their_side(screen):
    screen.open("logistic-regression?dataset=blobs&holdout=0.3").settled()
    before = data_of(screen.page.url)
    after = data_of(screen.click(0, 0.04, 0.96).page.url)
    assert after.m == before.m + 1
    assert after.held[: before.m].tolist() == before.held.tolist()


def test_a_blank_drawing_takes_more_than_two_points(screen):
    screen.open("logistic-regression?view=sigmoid").data_menu("Draw from blank")
    screen.settled()
    draw(screen, 0, 1, 0, 1)
    assert screen.given()["edits"].count("add") == 4
    assert "blobs" not in screen.field("dataset").locator("option:checked").text_content()


def test_leaving_a_page_while_the_scripts_load_still_gives_a_picture(screen):
    held = []
    screen.page.route("**/mlviz/explorer.js", lambda route: held.append(route))
    screen.page.goto(f"{screen.url}/svm", wait_until="commit")
    screen.page.get_by_test_id("stHeader").get_by_text("Topics").filter(visible=True).click()
    screen.page.get_by_role("menuitem", name="Gradient descent").click()
    screen.page.get_by_role("heading", name="Gradient descent").wait_for()
    held[0].continue_()
    screen.on("gradient-descent").choose("Presets", "Check a step by hand")
    expect(screen.part("caption")).to_have_text(mlviz.run(screen.page.url).captions[-1])


def test_a_link_too_long_for_a_server_survives_a_reload(screen):
    edits = ";".join(f"add:{k / 1234.5678:.12f},{k % 7 / 3:.12f},0" for k in range(600))
    screen.open(f"gradient-descent#edits={edits}").set("alpha", "0.02").page.reload()
    assert screen.ready().given()["edits"].count("add") == 600
    assert re.search(r"\?alpha=0\.02#edits=", screen.page.url)
