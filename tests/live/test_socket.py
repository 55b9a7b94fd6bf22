"""The socket and the guards, on a server of the test's own."""

import json
import secrets
import socket
import threading
import time
import urllib.error
import urllib.request
import weakref
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from streamlit import config, net_util
from streamlit.web.server import server_util
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from mlviz.live import downloads
from mlviz.ui import guards, turns, visitors
from mlviz.ui.socket import route
from tests.live.browser import split
from tests.live.test_journeys import TABLE

SLOW = "neural-network?layers=64,64&steps=4000"


@pytest.fixture(scope="module")
def port():
    config.set_option("server.address", "localhost")
    app = Starlette(routes=[route()], middleware=[Middleware(guards.Guard)])
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


def tab(port, token="", host="", **options):
    """Always to this test's own server, whatever `host` it names."""
    address = (
        f"ws://{host or f'localhost:{port}'}/mlviz/socket?visitor={token or secrets.token_hex(16)}"
    )
    line = socket.create_connection(("127.0.0.1", port))
    return connect(address, sock=line, max_size=None, **options)


def ask(line, link, id=1):
    line.send(json.dumps({"id": id, "link": link, "event": {"type": "open"}}))


def final(line):
    while "progress" in (header := split(line.recv(60))[0]):
        pass
    return header


def test_a_foreign_origin_or_host_is_refused(port):
    for foreign in (
        {"origin": "https://elsewhere.example"},
        {"origin": "null"},
        {"origin": "http://rebound.example", "host": "rebound.example"},
    ):
        with pytest.raises(InvalidStatus, match="403"):
            tab(port, **foreign)
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/", headers={"Host": "rebound.example"}
    )
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    proxied = {"origin": "https://class.example", "additional_headers": {"Via": "1.1 nginx"}}
    with tab(port, host="class.example", **proxied) as line:
        ask(line, "svm")
        assert final(line)["scene"]


def test_a_proxy_that_sends_no_via_works_once_its_name_is_allowed(port):
    """As with JupyterHub. The list then takes the place of the rule about Via."""
    hub = {"host": "hub.example", "origin": "https://hub.example"}
    with pytest.raises(InvalidStatus, match="403"):
        tab(port, **hub)
    config.set_option("server.allowedHosts", ["hub.example"])
    try:
        with tab(port, **hub) as line:
            ask(line, "svm")
            assert final(line)["scene"]
        with pytest.raises(InvalidStatus, match="403"):
            tab(port, host="class.example", additional_headers={"Via": "1.1 nginx"})
    finally:
        config.set_option("server.allowedHosts", [])


def test_twenty_live_exports_are_made_one_at_a_time_and_let_another_visitor_by(port, monkeypatch):
    begun, may_end = [], threading.Event()

    def slow_export(link, files):
        begun.append(link)
        may_end.wait(60)
        return "svm-live.html", b""

    monkeypatch.setitem(downloads.ADDED, "live", slow_export)
    export = json.dumps({"id": 1, "link": "svm", "event": {"type": "export", "format": "live"}})
    with ExitStack() as stack:
        *exporting, other = (stack.enter_context(tab(port)) for _ in range(21))
        stack.callback(may_end.set)
        for line in exporting:
            line.send(export)
        ask(other, "svm")
        assert final(other)["scene"] and len(begun) <= 1
        may_end.set()
        assert [final(line)["file"] for line in exporting] == ["svm-live.html"] * 20


def test_streamlit_never_looks_up_the_public_address(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda *a, **_: asked.append(a))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    guards.keep_to_the_machine()
    assert not server_util.is_url_from_allowed_origins("https://elsewhere.example") and not asked


def test_bad_messages_are_refused_and_harm_nobody(port):
    with tab(port) as rude, tab(port) as other:
        for message in ("{", b"\x00\x01", "x" * 4_000_001):
            rude.send(message)
            assert final(rude)["error"]
        with pytest.raises(ConnectionClosed, match="Too many requests"):
            for k in range(300):
                ask(rude, f"svm?seed={k}")
            while True:
                final(rude)
        ask(other, "svm")
        assert final(other)["scene"]
    with tab(port, "guessable") as line:
        assert "secret" in final(line)["error"]


def test_a_slow_run_lets_others_by_and_is_abandoned(port):
    with tab(port) as slow, tab(port) as other:
        ask(slow, SLOW)
        assert split(slow.recv(60))[0]["controls"]
        ask(other, "svm")
        assert final(other)["scene"]
        ask(slow, "svm", id=2)
        assert final(slow) == {"id": 1, "abandoned": True} and final(slow)["id"] == 2


def test_a_table_is_its_visitors_alone_and_is_freed_after_the_last_tab(port, monkeypatch):
    monkeypatch.setattr(visitors, "GRACE", 0.05)
    token, link = secrets.token_hex(16), "svm?dataset=file&file=t.csv"
    with tab(port, token) as mine, tab(port) as theirs:
        ask(mine, "svm"), final(mine)
        visitor = visitors.visitor_of(token)
        visitor.add("t.csv", TABLE.encode())
        file = weakref.ref(visitor.files["t.csv"])
        ask(mine, link), ask(theirs, link)
        assert final(mine)["predicts"] and not final(theirs)["predicts"]
        time.sleep(0.2)
        assert file()
    deadline = time.monotonic() + 30
    while file() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert file() is None


def test_the_least_demanding_visitor_goes_first(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_HOLD", 60)
    monkeypatch.setattr(turns, "LONGEST_DELAY", 60)
    order = []

    def run(delay):
        with turns.turn(delay):
            order.append(delay)

    threads = [threading.Thread(target=run, args=(delay,)) for delay in (40, 20, 0)]
    with turns.turn(0):
        for thread in threads:
            thread.start()
        while len(turns._waiting) < 3:
            time.sleep(0.01)
    for thread in threads:
        thread.join()
    assert order == [0, 20, 40]


def test_a_run_that_pauses_inside_a_cached_property_holds_up_no_other():
    paused, resume = threading.Event(), threading.Event()
    resumed_in_time = []

    @dataclass
    class Picture:
        is_slow: bool

        @cached_property
        def grid(self):
            if self.is_slow:
                paused.set()
                resumed_in_time.append(resume.wait(10))
            return self.is_slow

    slow = threading.Thread(target=lambda: Picture(True).grid)
    slow.start()
    paused.wait()
    assert Picture(False).grid is False
    resume.set()
    slow.join()
    assert resumed_in_time == [True]
