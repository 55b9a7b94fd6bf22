"""Who may talk to the app: its own pages only, and on localhost only by that name."""

from fnmatch import fnmatch
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import net_util

LOOPBACK = ("localhost", "*.localhost", "127.0.0.1", "::1")
FOREIGN_HOST = (
    "mlviz listens on localhost, and this request names another host. "
    "Start it with --server.allowedHosts=THAT.NAME, or have the proxy send a Via header."
)


def own_path(name: str) -> str:
    """Return the path of one of mlviz's own routes."""
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{base}/mlviz/{name}" if base else f"/mlviz/{name}"


def keep_to_the_machine() -> None:
    """Keep uploads off the disk, and the check of a socket's origin from asking a web service."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    MultiPartParser.spool_max_size = 0


class Guard:
    """Refuses a foreign Host on every route, and a foreign Origin on every socket."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http" and not _host_allowed(Headers(scope=scope)):
            app = PlainTextResponse(FOREIGN_HOST, 403)
        elif scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if not (_host_allowed(headers) and _origin_allowed(headers)):
                app = WebSocketClose(1008)
        await app(scope, receive, send)


def _host_allowed(headers: Headers) -> bool:
    """Say whether a request may name this host.

    Another site can point its own name at 127.0.0.1, but its scripts cannot send Via.
    """
    name = _name(headers.get("host", ""))
    if allowed := st.get_option("server.allowedHosts"):
        return _among(name, *LOOPBACK, *allowed)
    listening_on = str(st.get_option("server.address"))
    if not _among(listening_on, *LOOPBACK, "127.*"):
        return True
    return _among(name, *LOOPBACK, listening_on) or "via" in headers


def _origin_allowed(headers: Headers) -> bool:
    origin = headers.get("origin")
    host = headers.get("host", "")
    if origin is None:
        return True  # not a browser
    return (
        origin.partition("://")[2].lower() == host.lower()
        or (_among(_name(origin), *LOOPBACK) and _among(_name(host), *LOOPBACK))
        or origin in st.get_option("server.corsAllowedOrigins")
    )


def _name(address: str) -> str:
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def _among(name: str, *patterns: str) -> bool:
    return any(fnmatch(name, pattern.lower()) for pattern in patterns)
