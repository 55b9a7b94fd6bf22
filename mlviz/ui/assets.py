"""The routes beside Streamlit's: the player, thumbnails and the course's decks."""

from functools import cache
from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mlviz.player.export import STATIC
from mlviz.scenes import TITLES

THUMBNAILS = Path(__file__).with_name("thumbnails")


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # an upgrade never meets an old player
        if path.endswith(".js"):  # Windows may have another type on record
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def assets_path() -> str:
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{base}/mlviz" if base else "/mlviz"


class Preload:
    """Has the browser fetch the player while Streamlit's own page is still starting."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, base = app, assets_path()
        scripts = (path.name for path in STATIC.glob("*.js") if path.name != "deck.js")
        hints = [f"<{base}/{name}>; rel=modulepreload" for name in scripts]
        self.hints = ", ".join(hints)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_hints(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Link", self.hints)
            await send(message)

        is_topic = scope["type"] == "http" and scope["path"].rpartition("/")[2] in TITLES
        await self.app(scope, receive, with_hints if is_topic else send)


def _course(request: Request) -> Response:
    from mlviz import lecture

    path = lecture.course().get(request.path_params["name"])
    return HTMLResponse(_deck(path)) if path else Response("No such lecture", 404)


@cache
def _deck(path: Path) -> bytes:
    from mlviz import lecture

    return lecture.deck(path).encode()


def routes() -> list[BaseRoute]:
    return [
        Route(f"{assets_path()}/course/{{name}}.html", _course),
        Mount(f"{assets_path()}/thumbnails", _Files(directory=THUMBNAILS)),
        Mount(assets_path(), _Files(directory=STATIC)),
    ]
