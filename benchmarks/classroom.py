"""A class at once, speaking the event protocol to a real server on loopback.

50 visitors are spread over all pages. Ten hold their page's first slider and move it without pause,
at most 60 times a second; the others move theirs every 5 s, five of them in a sweep. That
goes on for `MINUTES` (2 unless the environment says otherwise), and for one more while another
visitor repeats SVM, network and logistic runs near the limit on work. Each has a seed of their own,
so no two share a cached scene. Memory is the server's resident size.
"""

import asyncio
import json
import os
import random
import secrets
import time

import numpy as np
import psutil
from websockets.asyncio.client import connect

from benchmarks.timing import print_table
from mlviz.scenes import TITLES
from tools.driver import free_port, serving, streamlit_command

VISITORS, HOLDERS, PAUSE, WITH_HEAVY = 50, 10, 5, 59
MINUTES = int(os.environ.get("MINUTES", 2))
SWEEPS = {  # by visitor
    1: "svm?kernel=gaussian&dataset=moons&sweep=c",
    11: "logistic-regression?optimizer=newton&sweep=lam",
    21: "linear-regression?solver=normal&sweep=lam",
    31: "svm?kernel=polynomial&dataset=moons&sweep=c",
    41: "logistic-regression?optimizer=newton&lam=1&sweep=degree",
}
HEAVY = (
    "svm?kernel=gaussian&dataset=moons&size=8000&sigma=0.02&c=100",
    "neural-network?layers=128,128&steps=2000&size=1000",
    "logistic-regression?size=100000&steps=1000&alpha=0.1",
)


def _join(address: str):
    return connect(f"{address}?visitor={secrets.token_hex(16)}", max_size=None, proxy=None)


async def _ask(socket, link: str, event: dict, **more: object) -> dict:
    await socket.send(json.dumps({"id": 1, "link": link, "event": event, **more}))
    while True:
        reply = await asyncio.wait_for(socket.recv(), 120)
        header = json.loads(reply[4 : 4 + int.from_bytes(reply[:4], "little")])
        if "progress" not in header:
            return header


async def _attend(address: str, index: int, start: float, end: float, answers: list) -> None:
    rng, holds = random.Random(index), index % (VISITORS // HOLDERS) == 0
    await asyncio.sleep(rng.uniform(0, PAUSE))
    async with _join(address) as socket:
        page = list(TITLES)[index % len(TITLES)]
        link = f"{SWEEPS[index]}&seed={index}" if index in SWEEPS else f"{page}?seed={index}"
        opened = await _ask(socket, link, {"type": "open"})
        slider = next(
            c for c in opened["controls"] if (c["kind"], c["group"]) == ("slider", "main")
        )
        home = int(np.abs(np.array(slider["stops"], float) - float(slider["value"])).argmin())
        near = slider["stops"][max(0, home - 25) : home + 25]
        due = start + rng.uniform(0, PAUSE)
        while due < end:
            await asyncio.sleep(due - time.perf_counter())
            sent = time.perf_counter()
            event = {"type": "set", "changes": {slider["name"]: rng.choice(near)}}
            memory = opened["memory"]
            reply = await _ask(socket, link, event, done=not holds, draft=True, memory=memory)
            answers.append((sent - start, holds, time.perf_counter() - sent, "scene" in reply))
            if reply.get("draft") and not holds:
                await _ask(socket, reply["link"], {"type": "complete"}, memory=memory)
            due = sent + (1 / 60 if holds else PAUSE)


async def _hog(address: str, start: float, end: float) -> None:
    await asyncio.sleep(start - time.perf_counter())
    async with _join(address) as socket:
        for seed, link in enumerate(HEAVY * 20):
            try:
                run = _ask(socket, f"{link}&seed={seed}", {"type": "open"})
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
        _, holds, seconds, good = np.array([a for a in answers if a[0] // 60 == minute]).T
        peak = max(size for when, size in memory if when // 60 == minute)
        name = f"minute {minute + 1}" if minute < MINUTES else "beside heavy runs"
        delays = np.percentile(1000 * seconds, [50, 95, 100]).tolist()
        others = float(np.percentile(1000 * seconds[holds == 0], 95))
        rows.append([name, len(good), int((good == 0).sum()), *delays, others, peak])
    return rows


def main() -> None:
    port = free_port()
    with serving(streamlit_command(port), f"http://localhost:{port}") as server:
        lesson = _lesson(f"ws://localhost:{port}/mlviz/socket", psutil.Process(server.pid))
        times = ["median ms", "95% within", "slowest", "95% of those who do not hold"]
        print_table(["when", "answers", "errors", *times, "memory, MB"], asyncio.run(lesson))
