"""The settings of the multiclass page, and the model that they name."""

from mlviz.models.contract import Model
from mlviz.models.logistic import Logistic
from mlviz.models.multiclass import OneVsAll, OneVsOne
from mlviz.models.perceptron import Perceptron
from mlviz.models.softmax import Softmax
from mlviz.models.svm import SVM
from mlviz.settings.common import PageSettings, penalty
from mlviz.settings.controls import by_ratio, choice, integer, number, numbers

MOST_STEPS = 10_000


class Settings(PageSettings):
    strategy: str = choice(
        "ova",
        "Strategy",
        {"ova": "One-vs-all", "ovo": "One-vs-one", "softmax": "Softmax"},
        help="A classifier for each class, one for each pair of classes, or one for all at once.",
    )
    model: str = choice(
        "logistic",
        "Underneath",
        {"logistic": "Logistic", "perceptron": "Perceptron", "svm": "SVM"},
        help="Logistic regression by Newton's method, the pocket perceptron, or a linear SVM.",
        when=lambda s: s.strategy != "softmax",
    )
    lam: float = penalty(1, when=lambda s: s.underneath in ("logistic", "softmax"))
    c: float = number(
        1,
        "Price of slack C",
        1e-6,
        1e6,
        by_ratio(1e-3, 1000, (1, 3)),
        help="A large C tolerates fewer points inside the margin.",
        when=lambda s: s.underneath == "svm",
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
        (),
        "Probe",
        -1e50,
        1e50,
        2,
        help="Its place in the picture. Empty means the data's mean.",
        placed=True,
    )
    most: int = integer(12, "Classes K", 2, 30, help="How many classes to tell apart.")
    each: int = integer(100, "Rows in each class", 1, 10**6, by_ratio(10, 10_000))
    axes: str = choice(
        "features",
        "View of many features",
        {"along": "Along the weights", "features": "First two features"},
        help="Along the weights is the plane in which the classes' scores differ most.",
    )
    images: str = choice(
        "none",
        "Weights as images",
        {"none": "No", "rows": "Row by row", "columns": "Column by column"},
        help="For features that are the pixels of a square picture: the order that they come in. "
        "Octave and MATLAB store pictures column by column.",
    )

    @property
    def underneath(self) -> str:
        return "softmax" if self.strategy == "softmax" else self.model


def model_of(s: Settings) -> Model:
    if s.strategy == "softmax":
        return Softmax(s.lam, s.scale, s.steps or 50)
    two_class: dict[str, Model] = {
        "logistic": Logistic(lam=s.lam, optimizer="newton", steps=s.steps or 50, precondition=True),
        "perceptron": Perceptron("pocket", steps=s.steps or 100, prove=False),
        "svm": SVM(c=s.c, steps=s.steps or MOST_STEPS, record=True),
    }
    return (OneVsAll if s.strategy == "ova" else OneVsOne)(two_class[s.model], s.scale)
