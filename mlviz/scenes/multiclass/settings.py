"""The settings of the multiclass page."""

from mlviz.settings.common import PageSettings, penalty
from mlviz.settings.controls import by_ratio, choice, integer, number, numbers

MOST_STEPS = 10_000


class Settings(PageSettings):
    strategy: str = choice(
        "ova",
        "Strategy",
        {"ova": "One-vs-all", "ovo": "One-vs-one"},
        help="A classifier for each class, or for each pair of classes.",
    )
    model: str = choice(
        "logistic",
        "Underneath",
        {"logistic": "Logistic", "perceptron": "Perceptron", "svm": "SVM"},
        help="Logistic regression by Newton's method, the pocket perceptron, or a linear SVM.",
    )
    lam: float = penalty(1, when=lambda s: s.model == "logistic")
    c: float = number(
        1,
        "Price of slack C",
        1e-6,
        1e6,
        by_ratio(1e-3, 1000, (1, 3)),
        help="A large C tolerates fewer points inside the margin.",
        when=lambda s: s.model == "svm",
    )
    steps: int = integer(
        0,
        "Steps for each",
        0,
        MOST_STEPS,
        [0, *by_ratio(1, 1000)],
        help="The most steps of each classifier. 0 means until solved, or 100 for a perceptron.",
    )
    probe: tuple[float, ...] = numbers(
        (), "Probe", -1e50, 1e50, 2, help="Its place in the picture. Empty means the data's mean."
    )
    most: int = integer(12, "Classes, up to", 3, 30, help="Where the timeline ends.")
    each: int = integer(100, "Rows in each class", 1, 10**6, by_ratio(10, 10_000))
