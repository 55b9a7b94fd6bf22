"""The app as it is installed, restarted and deployed."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import ExitStack

import psutil
import pytest
from playwright.sync_api import expect

from tools.driver import ROOT, app_server, free_port, serving, streamlit_command

LINK = "gradient-descent?dataset=three-points&steps=30"


def run(*command, **options):
    subprocess.run([str(word) for word in command], check=True, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_works_outside_the_checkout(source, screen, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT)
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    # A new environment that borrows the dependencies, but cannot see the checkout.
    run(sys.executable, "-m", "venv", "--without-pip", venv := tmp_path / "venv")
    run(sys.executable, "-m", "pip", "--python", venv, "install", "-q", "--no-deps", package)
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    command, port = str(venv / "bin" / "mlviz"), free_port()

    run(command, "export", LINK, "-o", "run.html", cwd=tmp_path)
    screen.page.goto((tmp_path / "run.html").as_uri())
    expect(screen.part("label")).to_have_text("step 30 of 30")

    screen.url = f"http://localhost:{port}"
    with serving([command, f"--server.port={port}"], screen.url, cwd=tmp_path) as server:
        expect(screen.open(LINK).part("label")).to_have_text("step 30 of 30")
        sockets = psutil.Process(server.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} <= {"127.0.0.1", "::1"}


def test_a_restarted_server_brings_back_the_same_picture(screen):
    port = free_port()
    with app_server(port=port) as screen.url:
        screen.open(f"{LINK}&view=surface")
        with screen.new_scene():
            screen.page.get_by_text("Descent", exact=True).click()
        with screen.new_scene():
            screen.page.mouse.click(*screen.pixel(0, 1.5, 6))
        with screen.new_scene():
            screen.type_in("Learning rate α, exactly", "0.025")
        screen.seek(12)
        expect(screen.page).to_have_url(re.compile("step=12"))
        caption = screen.part("caption").text_content()
    with app_server(port=port):
        with screen.new_scene():  # the tab reconnects by itself
            pass
        expect(screen.part("caption")).to_have_text(caption)
        screen.type_in("Steps, exactly", "40")
        expect(screen.part("label")).to_have_text("step 12 of 40")
        expect(screen.part("caption")).to_have_text(caption)


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_two_replicas_behind_nginx_under_a_sub_path(visit, tmp_path):
    front, *replicas = (free_port() for _ in range(3))
    site = (ROOT / "docs" / "nginx.conf").read_text().replace("8600", f"127.0.0.1:{front}")
    site = site.replace("8601", str(replicas[0])).replace("8602", str(replicas[1]))
    site = site.replace("access_log off;", "add_header X-Replica $upstream_addr;")
    folders = "".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (config := tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; error_log {os.devnull};"
        f"events {{}} http {{ access_log off; {folders} {site} }}"
    )
    url = f"http://localhost:{front}/ml"
    with ExitStack() as stack:
        for port in replicas:
            flags = "--server.baseUrlPath=ml", "--server.address=127.0.0.1"
            stack.enter_context(
                serving(streamlit_command(port, *flags), f"http://127.0.0.1:{port}/ml")
            )
        stack.enter_context(serving(["nginx", "-c", str(config)], url))
        screen, served_by = visit(), set()
        screen.url = url
        assert len({_replica_of_a_new_visitor(screen) for _ in range(30)}) == 2
        screen.page.on(
            "response", lambda response: served_by.add(response.headers.get("x-replica"))
        )
        screen.open("gradient-descent?dataset=file")
        file = {"name": "four.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,3\n2,5\n3,7\n4,9\n"}
        screen.page.locator('input[type="file"]').first.set_input_files(file)
        expect(screen.part("caption")).to_contain_text("θ = ")
        assert len(served_by - {None}) == 1


def _replica_of_a_new_visitor(screen):
    screen.page.context.clear_cookies()
    return screen.page.request.get(f"{screen.url}/_stcore/health").headers["x-replica"]
