"""The app as it is restarted and deployed."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tools.driver import ROOT, app_server, free_port, serving, streamlit_command

LINK = "gradient-descent?dataset=three-points&steps=30"


def test_a_restarted_server_gets_back_a_pasted_table_and_changes_made_meanwhile(screen):
    port, page = free_port(), screen.page
    with app_server(port=port) as screen.url:
        screen.open("gradient-descent").on("gradient-descent").data_menu("Paste a table")
        page.get_by_role("dialog").get_by_role("textbox").fill("x,y\n1,3\n2,5\n3,8")
        with screen.new_scene():
            page.get_by_role("button", name="Use this table").click()
        screen.set("alpha", "0.025").set("steps", "30").seek(12)
        caption = screen.part("caption").text_content()
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    screen.type_in("Steps, exactly", "40")
    with app_server(port=port):
        expect(screen.part("label")).to_have_text("step 12 of 40")
        expect(screen.part("caption")).to_have_text(caption)
        expect(page.get_by_text("Reconnecting…")).to_be_hidden()


def nginx(site, folder):
    """The command that serves a site, and touches nothing outside the folder."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (config := folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log {os.devnull};"
        f"events {{}} http {{ access_log off; {folders} {site} }}"
    )
    return ["nginx", "-c", str(config)]


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_behind_a_proxy_that_strips_its_prefix(screen, url, tmp_path):
    front = free_port()
    site = f"""server {{ listen 127.0.0.1:{front}; location /a/b/ {{
        proxy_pass {url}/; proxy_http_version 1.1; proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade; }} }}"""
    screen.url = f"http://localhost:{front}/a/b"
    with serving(nginx(site, tmp_path), screen.url):
        screen.page.goto(f"{screen.url}/")
        picture = screen.page.locator(".st-key-gallery img:visible").first
        expect(picture).to_have_js_property("naturalWidth", 640)
        screen.page.locator(".cards a").first.click()
        screen.on("gradient-descent").set("alpha", "0.02").go("svm").page.go_back()
        assert screen.on("gradient-descent").page.url == f"{screen.url}/gradient-descent?alpha=0.02"


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_two_replicas_behind_nginx_under_a_sub_path(visit, tmp_path):
    front, *replicas = (free_port() for _ in range(3))
    site = (ROOT / "docs" / "nginx.conf").read_text().replace("8600", f"127.0.0.1:{front}")
    site = site.replace("8601", str(replicas[0])).replace("8602", str(replicas[1]))
    site = site.replace("access_log off;", "add_header X-Replica $upstream_addr;")
    url = f"http://localhost:{front}/ml"
    with ExitStack() as stack:
        for port in replicas:
            flags = "--server.baseUrlPath=ml", "--server.address=127.0.0.1"
            stack.enter_context(
                serving(streamlit_command(port, *flags), f"http://127.0.0.1:{port}/ml")
            )
        stack.enter_context(serving(nginx(site, tmp_path), url))
        screen, served_by = visit(), set()
        screen.url = url
        assert len({_replica_of_a_new_visitor(screen) for _ in range(30)}) == 2
        screen.page.on(
            "response", lambda response: served_by.add(response.headers.get("x-replica"))
        )
        screen.open("gradient-descent?dataset=file")
        screen.upload("four.csv", b"a,b\n1,3\n2,5\n3,7\n4,9\n")
        expect(screen.part("caption")).to_contain_text("θ = ")
        assert len(served_by - {None}) == 1


def _replica_of_a_new_visitor(screen):
    screen.page.context.clear_cookies()
    return screen.page.request.get(f"{screen.url}/_stcore/health").headers["x-replica"]
