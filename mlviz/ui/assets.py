"""The routes beside Streamlit's: the player, plotly.js, thumbnails and the course's decks."""

from functools import cache
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from mlviz.player.export import STATIC, plotly_js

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
        Mount(f"{assets_path()}/plotly", _Files(directory=plotly_js().parent)),
        Mount(assets_path(), _Files(directory=STATIC)),
    ]
