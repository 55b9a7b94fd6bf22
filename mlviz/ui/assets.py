"""The routes beside Streamlit's: the player, thumbnails and the course's decks."""

import json
import re
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mlviz.errors import InputError
from mlviz.player.bundle import STATIC
from mlviz.scenes import has_page
from mlviz.ui.guards import own_path
from mlviz.words import language, speaking

THUMBNAILS = Path(__file__).with_name("thumbnails")
STYLES = ("player.css", "controls.css", "guide.css")
_IMPORT = re.compile(r' from "\./([\w.-]+)";')
_WOULD_HIDE_THE_TEXT = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # an upgrade never meets an old player
        if path.endswith(".js"):  # Windows may have another type on record
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


class Preload:
    """Starts the explorer, and its first request, while Streamlit's own page is still loading."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        styles = (f'<link rel="stylesheet" href="mlviz/{name}">' for name in STYLES)
        hints = (f'<link rel="modulepreload" href="mlviz/{name}">' for name in _modules("live.js"))
        dialogs = (STATIC / "dialogs.js").read_text(encoding="utf-8")
        self.head = "".join([*styles, *hints, f"<script>{dialogs}</script>"])
        # Last, so that it prevails over Streamlit's styles; st.html would come after the picture.
        self.foot = b"<style>%b</style></body>" % Path(__file__).with_name("app.css").read_bytes()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _asks_for_a_page(scope):
            await self.app(scope, receive, send)
            return
        page = scope["path"].rpartition("/")[2]
        topic = " data-topic" if has_page(page) else ""
        head = f'{self.head}<script type="module" async src="mlviz/live.js"{topic}></script></head>'
        start: Message = {}
        chunks: list[bytes] = []

        async def with_head(message: Message) -> None:
            if "text/html" in Headers(raw=message.get("headers", [])).get("content-type", ""):
                start.update(message)
            elif not start:
                await send(message)
            elif message.get("more_body"):
                chunks.append(message["body"])
            else:
                body = b"".join([*chunks, message["body"]]).replace(b"</head>", head.encode(), 1)
                body = body.replace(b"</body>", self.foot, 1)
                MutableHeaders(scope=start)["content-length"] = str(len(body))
                await send(start)
                await send({"type": "http.response.body", "body": body})

        plain = [pair for pair in scope["headers"] if pair[0] not in _WOULD_HIDE_THE_TEXT]
        await self.app({**scope, "headers": plain}, receive, with_head)


def _asks_for_a_page(scope: Scope) -> bool:
    return (
        scope.get("method") == "GET"
        and "text/html" in Headers(scope=scope).get("accept", "")
        and not scope["path"].startswith(own_path(""))
    )


@cache
def _modules(entry: str) -> set[str]:
    """List a module and all that it imports."""
    imported = _IMPORT.findall((STATIC / entry).read_text(encoding="utf-8"))
    return {entry}.union(*map(_modules, imported))


def _course(request: Request) -> Response:
    from mlviz import lecture

    spoken = request.query_params.get("lang", "en")
    with speaking(spoken):
        path = lecture.course().get(request.path_params["name"])
    if not path:
        return Response("No such lecture", 404)
    address = json.dumps(str(request.url)).replace("<", "\\u003c")  # for a deck that is saved
    try:
        with speaking(spoken):
            deck = _deck(path, language())
    except InputError as error:  # a fault in a user's lecture
        return PlainTextResponse(str(error), 422)
    return HTMLResponse(deck.replace(b'"from": null', f'"from": {address}'.encode(), 1))


@cache
def _deck(path: Path, spoken: str) -> bytes:
    """Make a deck once for each language, in which its onward links are written."""
    from mlviz.hosts import onward

    return onward.deck(path).page().encode()


def routes() -> list[BaseRoute]:
    """List the routes that serve the course, the thumbnails and the player."""
    return [
        Route(own_path("course/{name}.html"), _course),
        Mount(own_path("thumbnails"), _Files(directory=THUMBNAILS)),
        Mount(own_path(""), _Files(directory=STATIC)),
    ]
