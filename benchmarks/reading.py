"""Reading a file into a typed table, beside pandas told the format, from bytes in memory.

A CSV has a header, seven columns of numbers to six figures and a label. The untidy one has a
title, semicolons, decimal commas and a footer. A workbook has two columns of whole numbers, as
no more of 200,000 rows fits in 20 MB unpacked. “Choose” fetches the cached Dataset, which
happens on every change of a setting. Medians of up to five runs, taken in turns.
"""

import io
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import milliseconds, print_table
from mlviz.data.choice import Choice
from mlviz.data.own import OwnFile
from mlviz.data.reader import read

Reader = Callable[[io.BytesIO], pd.DataFrame]


def files(rows: int) -> Iterator[tuple[str, bytes, Reader]]:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 7))).add_prefix("x")
    table["kind"] = rng.choice(["benign", "malignant"], rows)
    yield "CSV", table.to_csv(index=False, float_format="%.6g").encode(), pd.read_csv
    german = table.to_csv(index=False, float_format="%.6g", sep=";", decimal=",")
    told = partial(pd.read_csv, sep=";", decimal=",", skiprows=1, nrows=rows)
    yield "Untidy CSV", f"Survey\n{german}\nSource: generated\n".encode(), told
    book = io.BytesIO()
    whole = pd.DataFrame({"x": rng.integers(0, 10_000, rows), "y": rng.integers(0, 2, rows)})
    whole.to_excel(book, index=False)
    yield "xlsx", book.getvalue(), partial(pd.read_excel, engine="calamine")


def measure(rows: int, kind: str, content: bytes, baseline: Reader) -> list[object]:
    file = OwnFile(kind, content)
    file.dataset(Choice("binary"))
    ours, theirs, chosen = milliseconds(
        lambda: read(content, kind),
        lambda: baseline(io.BytesIO(content)),
        lambda: file.dataset(Choice("binary")),
    )
    return [kind, rows, len(content) / 1e6, ours, theirs, ours / theirs, chosen]


def main() -> None:
    print_table(
        ["File", "Rows", "MB", "mlviz, ms", "pandas, ms", "Ratio", "Choose, ms"],
        (measure(rows, *file) for rows in (2_000, 20_000, 200_000) for file in files(rows)),
    )
