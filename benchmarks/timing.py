"""Timing and printing, shared by the benchmarks."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median


def milliseconds(*jobs: Callable[[], object], repeats: int = 5, budget: float = 6.0) -> list[float]:
    """The median time of each job. They take turns, for `repeats` rounds or `budget` seconds."""
    times: list[list[float]] = [[] for _ in jobs]
    deadline = time.perf_counter() + budget
    while len(times[0]) < repeats and time.perf_counter() < deadline:
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(1000 * (time.perf_counter() - start))
    return [median(taken) for taken in times]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, printed as its rows arrive."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return (
            f"{value:,.0f}" if abs(value) >= 20 else f"{value:.2g}" if value < 1 else f"{value:.1f}"
        )
    return f"{value:,}" if isinstance(value, int) else str(value)
