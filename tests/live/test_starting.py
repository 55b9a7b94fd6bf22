"""What the commands print and ask as they start. No socket is opened here."""

import os
import subprocess
import sys

import pytest

from tools.driver import ROOT

# The lookups and the server are replaced first, and any use of a socket is refused besides.
WITHOUT_A_NETWORK = """
import asyncio, runpy, sys

def refuse(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo"):
        raise RuntimeError(event)

sys.addaudithook(refuse)
from streamlit import net_util
from streamlit.web import bootstrap, cli
from streamlit.web.server.starlette.starlette_server import UvicornRunner

net_util.get_external_ip = lambda: print("ASKED FOR THE PUBLIC ADDRESS")
net_util.get_internal_ip = lambda: "192.0.2.7"

def greet_and_end(runner):
    bootstrap._print_url(is_running_hello=False)
    from mlviz.ui.welcome import greeting

    async def greet():
        async with greeting(None):
            pass

    asyncio.run(greet())

UvicornRunner.run = greet_and_end
command, *options = sys.argv[1:]
if command == "mlviz":
    from mlviz.cli import main

    main(options)
else:
    cli.main(["run", command, *options])
"""


def output_of(*arguments, cwd, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(ROOT), **environment},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout.decode("cp1252")


def started(command, *options, cwd):
    for_a_class = ("--server.address=0.0.0.0", "--server.headless=true", "--server.port=8600")
    return output_of("-c", WITHOUT_A_NETWORK, command, *for_a_class, *options, cwd=cwd)


@pytest.mark.parametrize("command", ["mlviz", ROOT / "app.py"], ids=["mlviz", "streamlit run"])
def test_the_address_is_told_and_the_public_one_never_asked_for(command, tmp_path):
    printed = started(command, cwd=tmp_path)
    assert "ASKED" not in printed
    assert printed.split()[-2:] == ["http://localhost:8600", "http://192.0.2.7:8600"]


def test_streamlits_own_greeting_would_ask(tmp_path):
    assert "ASKED" in started("mlviz", "--logger.hideWelcomeMessage=false", cwd=tmp_path)


def test_output_that_cannot_take_a_name_escapes_it(tmp_path):
    program = (
        "from mlviz.hosts import site; site.write = lambda *_, **__: None\n"
        "from mlviz.cli import main; main(['site', '-o', '课程'])"
    )
    printed = output_of("-c", program, cwd=tmp_path, PYTHONIOENCODING="cp1252")
    assert "\\u8bfe\\u7a0b" in printed
