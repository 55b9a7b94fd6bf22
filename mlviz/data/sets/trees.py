"""Examples for nearest neighbours, trees and boosting."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from mlviz.data.dataset import Dataset
from mlviz.data.names import indicator
from mlviz.data.sets.generated import TWO
from mlviz.data.source import Source
from mlviz.words import later

PICNIC_WORDS = {
    later("sky"): (later("clear"), later("cloudy"), later("rainy")),
    later("wind"): (later("calm"), later("windy")),
    later("day"): (later("weekday"), later("weekend")),
}


def customers(rng: Generator, size: int, noise: float) -> Dataset:
    """Age says most about the class, but income is in far larger numbers."""
    age = rng.uniform(20, 70, size)
    income = rng.uniform(20_000, 120_000, size)
    score = (age - 45) / 25 + (income - 70_000) / 200_000 + noise * rng.standard_normal(size)
    return Dataset.of(np.c_[age, income], score > 0, ("age (years)", "income"), classes=TWO)


def picnics() -> Dataset:
    """Sixteen days, described in words. Each digit picks a column's word, and the last is y."""
    days = "0001 0011 0011 0101 0111 0001 1001 1011 1100 1110 1100 2000 2011 2100 2000 2110"
    table = np.array([list(day) for day in days.split()], dtype=int)
    features = {}
    for j, (name, words) in enumerate(PICNIC_WORDS.items()):
        for index in range(1, len(words)):
            features[indicator(name, words[index])] = table[:, j] == index
    X = np.column_stack(list(features.values()))
    data = Dataset.of(X, table[:, -1], list(features), "plan", ("stay in", "picnic"))
    return replace(data, words=PICNIC_WORDS)


SETS = {
    "customers": Source("Age and income", "classes", customers),
    "picnics": Source("Picnics, in words", "classes", picnics),
}
