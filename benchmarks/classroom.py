"""A class at once, speaking Streamlit's own protocol to a real server on loopback.

50 visitors, spread over all pages, each move their page's first slider to a random place near its
default every 5 s for 3 minutes; then for a minute more while another repeats SVM, network and
logistic runs at their work limits. Each has a seed of their own, so no two share a cached scene.
An answer is the end of the rerun. Memory is the server's resident size.
"""

import asyncio
import random
import time

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.timing import print_table
from mlviz.scenes import TITLES
from tools.driver import free_port, serving, streamlit_command

VISITORS, PAUSE, MINUTES, WITH_HEAVY = 50, 5, 3, 59
HEAVY = (
    ("svm", "kernel=gaussian&dataset=moons&size=20000&sigma=0.02&c=100"),
    ("neural-network", "layers=128,128,128&steps=2200&size=1000"),
    ("logistic-regression", "size=200000&steps=1000"),
)


class Visitor:
    def __init__(self, socket, page: str, query: str = "") -> None:
        self.socket, self.request, self.slider = socket, BackMsg(), None
        self.request.rerun_script.page_name = page
        self.request.rerun_script.query_string = query

    async def rerun(self) -> tuple[float, bool]:
        """Seconds until the rerun ends, and whether it gave a scene without an error."""
        start, kinds = time.perf_counter(), []
        await self.socket.send(self.request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            element = message.delta.new_element
            kinds.append(element.WhichOneof("type"))
            if kinds[-1] == "slider" and self.slider is None:
                self.slider = element.slider
            if message.HasField("page_info_changed"):
                self.request.rerun_script.query_string = message.page_info_changed.query_string
            if message.WhichOneof("type") == "script_finished":
                good = "bidi_component" in kinds and "exception" not in kinds
                return time.perf_counter() - start, good

    async def move_slider(self, rng: random.Random) -> tuple[float, bool]:
        options, widgets = self.slider.options, self.request.rerun_script.widget_states.widgets
        home = list(options).index(self.slider.raw_value[0])
        now = widgets[0].string_array_value.data[0] if widgets else options[home]
        near = [option for option in options[max(0, home - 4) : home + 5] if option != now]
        del widgets[:]
        widgets.add(id=self.slider.id).string_array_value.data.append(rng.choice(near))
        return await self.rerun()


async def _attend(address: str, index: int, start: float, end: float, answers: list) -> None:
    rng = random.Random(index)
    await asyncio.sleep(rng.uniform(0, PAUSE))
    async with connect(address, max_size=None, proxy=None) as socket:
        visitor = Visitor(socket, list(TITLES)[index % len(TITLES)], f"seed={index}")
        await visitor.rerun()
        for due in np.arange(start + rng.uniform(0, PAUSE), end, PAUSE):
            await asyncio.sleep(due - time.perf_counter())
            answers.append((due - start, *await visitor.move_slider(rng)))


async def _hog(address: str, start: float, end: float) -> None:
    await asyncio.sleep(start - time.perf_counter())
    async with connect(address, max_size=None, proxy=None) as socket:
        for seed, (page, query) in enumerate(HEAVY * 20):
            try:
                run = Visitor(socket, page, f"{query}&seed={seed}").rerun()
                await asyncio.wait_for(run, end - time.perf_counter())
            except TimeoutError:
                return


async def _lesson(address: str, server: psutil.Process) -> list[list[object]]:
    start, length = time.perf_counter() + 2 * PAUSE, 60 * MINUTES
    end, answers, memory = start + length + WITH_HEAVY, [], []
    visitors = [_attend(address, index, start, end, answers) for index in range(VISITORS)]
    everyone = asyncio.gather(*visitors, _hog(address, start + length, end))
    while not everyone.done():
        memory.append((time.perf_counter() - start, server.memory_info().rss / 1e6))
        await asyncio.wait([everyone], timeout=1)
    await everyone
    rows = []
    for minute in range(MINUTES + 1):
        _, seconds, good = np.array([a for a in answers if a[0] // 60 == minute]).T
        peak = max(size for when, size in memory if when // 60 == minute)
        name = f"minute {minute + 1}" if minute < MINUTES else "beside heavy runs"
        delays = np.percentile(1000 * seconds, [50, 95, 100]).tolist()
        rows.append([name, len(good), int((good == 0).sum()), *delays, peak])
    return rows


def main() -> None:
    port = free_port()
    with serving(streamlit_command(port), f"http://localhost:{port}") as server:
        lesson = _lesson(f"ws://localhost:{port}/_stcore/stream", psutil.Process(server.pid))
        header = ["when", "changes", "errors", "median ms", "95% within", "slowest", "memory, MB"]
        print_table(header, asyncio.run(lesson))
