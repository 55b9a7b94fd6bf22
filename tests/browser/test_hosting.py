"""The app where teachers put it: in a frame, in Safari, and under a changed Streamlit."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tools.driver import PLAYER, free_port, serving, streamlit_command

FOR_A_FRAME = ("--server.xsrfCookieSameSite=none", "--server.xsrfCookiePartitioned=true")


@pytest.fixture
def course_site(tmp_path):
    """To a browser, 127.0.0.1 is another site than localhost."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_an_upload_works_in_another_sites_frame_with_the_two_options(
    browser, url, course_site, tmp_path
):
    def status_of_an_upload(app):
        frame = f'<iframe src="{app}/gradient-descent" width="1300" height="700"></iframe>'
        (tmp_path / "index.html").write_text(frame)
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(course_site)
            inside = page.frame_locator("iframe")
            inside.locator(".st-key-below").wait_for()
            file = {"name": "t.csv", "mimeType": "text/plain", "buffer": b"a,b\n1,3\n2,5\n3,7\n"}
            with page.expect_response(re.compile("upload_file")) as upload:
                inside.locator("input[type=file]").first.set_input_files(file)
            if upload.value.ok:
                expect(inside.locator(PLAYER)).to_contain_text("The target is “b”.")
            return upload.value.status

    assert status_of_an_upload(url) == 403
    port = free_port()
    with serving(streamlit_command(port, *FOR_A_FRAME), f"http://localhost:{port}"):
        assert status_of_an_upload(f"http://localhost:{port}") == 204


def test_a_refused_write_to_the_history_loses_no_reply_and_is_made_later(screen):
    page = screen.open("gradient-descent").on("gradient-descent").page
    page.evaluate("""() => {
      window.refusing = true;
      for (const name of ["pushState", "replaceState"]) {
        const write = history[name].bind(history);
        history[name] = (...given) => {
          if (window.refusing) throw new DOMException("Too often", "SecurityError");
          write(...given);
        };
      }
    }""")
    screen.type_in("Steps, exactly", "40")
    expect(screen.part("label")).to_contain_text("of 40")
    assert "steps=40" not in page.url
    page.evaluate("window.refusing = false")
    expect(page).to_have_url(re.compile("steps=40"))
    page.go_back()
    expect(screen.part("label")).not_to_contain_text("of 40")


def test_a_streamlit_that_renamed_what_the_player_needs_says_so(screen):
    def renamed(route):
        script = route.fetch().text().replace("data-test-connection-state", "data-renamed")
        route.fulfill(body=script, content_type="text/javascript")

    screen.page.route("**/mlviz/live.js", renamed)
    screen.page.goto(f"{screen.url}/svm")
    expect(screen.page.get_by_text("cannot draw in this version of Streamlit")).to_be_visible()
