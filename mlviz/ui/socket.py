"""The WebSocket that carries events between the player and `mlviz.live.answer`."""

import asyncio
import math
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from mlviz.data.own import Files
from mlviz.errors import InputError
from mlviz.live import downloads
from mlviz.live.answer import answer, failure
from mlviz.live.visitor import Visitor
from mlviz.player.encoding import with_header
from mlviz.ui import turns, visitors
from mlviz.ui.guards import own_path
from mlviz.words import say

MOST_WAITING = 16  # requests. The player sends one at a time, and a few more past a slow run
FORGETTING = 1.0  # seconds over which a visitor's past work stops counting against them
REFUSED = 1008

_LIVE_EXPORT = re.compile(r'"format":\s*"live"')

_workers = ThreadPoolExecutor(64, "mlviz")
# A live page is over 10 MB and cannot pause while it is made. So these are made one at a time,
# and any other request waits for at most one of them.
_exporter = ThreadPoolExecutor(1, "mlviz-export")


class _Connection:
    """One tab's connection. Its requests are answered in order."""

    def __init__(self, socket: WebSocket, visitor: Visitor) -> None:
        self.socket = socket
        self.visitor = visitor
        self.loop = asyncio.get_running_loop()
        self.waiting: asyncio.Queue[str] = asyncio.Queue()
        self.closed = False
        self.work = 0.0  # seconds of processor time lately used
        self.worked_at = 0.0

    async def listen(self) -> None:
        while (message := await self.socket.receive())["type"] == "websocket.receive":
            if self.waiting.qsize() >= MOST_WAITING:
                raise InputError(say("Too many requests at once. Wait for each answer."))
            self.waiting.put_nowait(message.get("text") or "")

    async def reply(self) -> None:
        while True:
            text = await self.waiting.get()
            threads = _exporter if _LIVE_EXPORT.search(text) else _workers
            afresh = Context().run  # a thread keeps nothing of one request for the next
            reply = await self.loop.run_in_executor(threads, afresh, self._answer, text)
            await self.send(reply)

    async def send(self, reply: bytes) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the tab closed meanwhile
            await self.socket.send_bytes(reply)

    def _answer(self, text: str) -> bytes:
        self.work *= math.exp((self.worked_at - time.monotonic()) / FORGETTING)
        with turns.turn(self.work) as give_way:
            began = time.thread_time()

            def superseded() -> bool:
                give_way()
                return self.closed or not self.waiting.empty()

            try:
                return answer(text, self.visitor, self._tell, superseded)
            except Exception:
                return failure(text)
            finally:
                self.work += time.thread_time() - began
                self.worked_at = time.monotonic()

    def _tell(self, progress: bytes) -> None:
        asyncio.run_coroutine_threadsafe(self.send(progress), self.loop)


async def _serve(socket: WebSocket) -> None:
    await socket.accept()
    try:
        with visitors.present(socket.query_params.get("visitor", "")) as visitor:
            connection = _Connection(socket, visitor)
            replying = asyncio.create_task(connection.reply())
            try:
                await connection.listen()
            finally:
                connection.closed = True
                replying.cancel()
    except InputError as error:
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.send_bytes(with_header({"id": None, "error": str(error)}, b""))
            await socket.close(REFUSED, str(error))


def _live_page(link: str, files: Files) -> tuple[str, bytes]:
    from mlviz.hosts import pages

    return pages.download(link, files)


def route() -> WebSocketRoute:
    """Return the route of the WebSocket that carries events and scenes."""
    downloads.ADDED["live"] = _live_page
    return WebSocketRoute(own_path("socket"), _serve)
