"""The route that serves the player's files and plotly.js, so that nothing comes from a CDN."""

import streamlit as st
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from mlviz.player.export import STATIC, plotly_js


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


def routes() -> list[BaseRoute]:
    return [
        Mount(f"{assets_path()}/plotly", _Files(directory=plotly_js().parent)),
        Mount(assets_path(), _Files(directory=STATIC)),
    ]
