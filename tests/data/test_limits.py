"""Data past a limit is refused quickly, in a process with little memory and time."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_matrix

import mlviz
from mlviz.data.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS
from tests.data.writing import mat, read, xls, xlsx

ROWS = [["x", "y"], [1, 2], [3, 4]]
CAPPED = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import mlviz
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        mlviz.read_table(path)
    except mlviz.InputError as error:
        print(path.name, error, sep=": ")
print("peak", pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0], sep=": ")
"""


def padded_workbook():
    file = io.BytesIO(xlsx(data=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", b" " * MOST_BYTES)
    return file.getvalue()


TOO_LARGE = {
    "bytes.csv": (lambda: b"1,2\n" * (MOST_BYTES // 4 + 1), "20 MB"),
    "rows.csv": (lambda: b"1,2\n" * (MOST_BYTES // 4), "200,000"),
    "one-row-more.csv": (lambda: b"x,y\n" + b"1,2\n" * (MOST_ROWS + 1), "200,001 rows"),
    "columns.csv": (lambda: b"1," * MOST_COLUMNS + b"1", "5,001 columns"),
    "one-line.csv": (lambda: b"12," * (MOST_BYTES // 3), "columns"),
    "ragged.csv": (lambda: b"1,2\n" * 190_000 + b"1," * 499 + b"1\n", "cells"),
    "padded.xlsx": (padded_workbook, "unpacked, is over the limit of 20 MB"),
    "far-cell.xlsx": (lambda: xlsx(far="XFD1048576", data=ROWS), "200,000"),
    "sparse.xlsx": (lambda: xlsx(far="SF200000", data=ROWS), "cells"),
    "sparse.xls": (lambda: xls(ROWS, far=(65535, 255)), "cells"),
    "zeros.mat": (lambda: mat(X=np.zeros((10_000, 1400)), y=np.zeros(10_000)), "100 MB"),
    "sparse.mat": (lambda: mat(X=csc_matrix((200_000, 400)), y=np.zeros(200_000)), "cells"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_files_past_a_limit(tmp_path):
    for name, (content, _) in TOO_LARGE.items():
        (tmp_path / name).write_bytes(content())
    output = subprocess.check_output([sys.executable, "-c", CAPPED, tmp_path], text=True)
    said = dict(line.split(": ", 1) for line in output.splitlines())
    for name, (_, cause) in TOO_LARGE.items():
        assert "Too large" in said[name] and cause in said[name]
    assert int(said["peak"]) < 500_000  # kB


@pytest.mark.parametrize(
    ("shape", "cause"),
    [((MOST_ROWS + 1, 2), "rows"), ((3, MOST_COLUMNS + 1), "columns"), ((MOST_ROWS, 400), "cells")],
)
def test_frames_and_arrays_past_a_limit(shape, cause):
    cells = np.broadcast_to(1.0, shape)
    for data in (pd.DataFrame(cells, copy=False), (cells[:, 1:], cells[:, 0])):
        with pytest.raises(mlviz.InputError, match=f"Too large: .* {cause}"):
            mlviz.run("gradient-descent", data=data)


def test_files_at_the_limits():
    assert read(b"Title\nx,y\n" + b"1,2\n" * MOST_ROWS, "long.csv").shape == (MOST_ROWS, 2)
    assert read((b"1.5," * MOST_COLUMNS + b"\n") * 3, "wide.csv").shape == (3, MOST_COLUMNS)
