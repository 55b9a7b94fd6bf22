"""Real measurements, kept in files/ with a header row and the class in the last column."""

from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.source import Source

FILES = Path(__file__).parent / "files"


@lru_cache(maxsize=4)
def measurements(name: str) -> Dataset:
    """Load the named file. Every visitor gets the same arrays, so they are read-only."""
    header, *lines = (FILES / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    *features, target = header.split(",")
    X = np.loadtxt(lines, delimiter=",", usecols=range(len(features)))
    classes, y = np.unique([line.rpartition(",")[2] for line in lines], return_inverse=True)
    data = Dataset.of(X, y, features, target, classes.tolist())
    for array in (data.X, data.y, data.rows, data.held, data.extent):
        array.setflags(write=False)
    return data


SETS = {
    name: Source(label, "classes", partial(measurements, name), credit)
    for name, label, credit in [
        ("iris", "Iris flowers", "Anderson and Fisher (1936), UCI repository, CC BY 4.0"),
        ("penguins", "Palmer penguins", "Gorman, Palmer Station LTER; Horst and Hill (2020), CC0"),
        (
            "cancer",
            "Breast cancer diagnosis",
            "Wolberg, Mangasarian and Street (1995), UCI repository, CC BY 4.0",
        ),
        ("digits", "Handwritten digits", "Alpaydin and Kaynak (1998), UCI repository, CC BY 4.0"),
    ]
}
