"""The settings of the multiclass page, and the model that they name."""

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.contract import Model
from mlviz.models.logistic import Logistic
from mlviz.models.multiclass import OneVsAll, OneVsOne
from mlviz.models.perceptron import Perceptron
from mlviz.models.softmax import Softmax
from mlviz.models.svm import SVM
from mlviz.settings.common import PageSettings, penalty
from mlviz.settings.controls import by_ratio, choice, integer, number, numbers

MOST_STEPS = 10_000
NEWTON_STEPS = 50
PERCEPTRON_STEPS = 100


class Settings(PageSettings):
    strategy: str = choice(
        "ova",
        "Strategy",
        {"ova": "One-vs-all", "ovo": "One-vs-one", "softmax": "Softmax"},
        help="A classifier for each class, one for each pair of classes, or one for all at once.",
    )
    model: str = choice(
        "logistic",
        "Base classifier",
        {"logistic": "Logistic", "perceptron": "Perceptron", "svm": "SVM"},
        help="Logistic regression by Newton's method, the pocket perceptron, or a linear SVM.",
        when=lambda s: s.strategy != "softmax",
    )
    lam: float = penalty(1, when=lambda s: s.base in ("logistic", "softmax"))
    c: float = number(
        1,
        "C",
        1e-6,
        1e6,
        by_ratio(1e-3, 1000, (1, 3)),
        help="A large C regularises less, and tolerates fewer examples inside the margin.",
        when=lambda s: s.base == "svm",
    )
    steps: int = integer(
        0,
        "Most steps",
        0,
        MOST_STEPS,
        [0, *by_ratio(1, 1000)],
        help="The most steps of each classifier. Auto runs until it is solved, or 100 for a "
        "perceptron.",
        special={0: "Auto"},
    )
    probe: tuple[float, ...] = numbers(
        (),
        "Probe",
        -1e50,
        1e50,
        2,
        help="A place in the picture at which every classifier is asked. Empty means "
        "the data's mean.",
        example="1, −0.5",
        placed=True,
        when=lambda s: s.images == "none",
    )
    most: int = integer(12, "Classes K", 2, 30, help="How many classes to tell apart.")
    each: int = integer(100, "Examples in each class", 1, 10**6, by_ratio(10, 10_000))
    axes: str = choice(
        "features",
        "View of many features",
        {"along": "Projected", "features": "First two features"},
        help="The projection is onto the plane in which the classes' scores differ most.",
        when=lambda s: s.images == "none",
    )
    images: str = choice(
        "none",
        "Weights as images",
        {"none": "No", "rows": "Row by row", "columns": "Column by column"},
        help="For features that are the pixels of a square picture: the order that they come in. "
        "Octave and MATLAB store pictures column by column.",
    )

    @property
    def base(self) -> str:
        """The model that gives the scores."""
        return "softmax" if self.strategy == "softmax" else self.model


def model_of(s: Settings, train: Dataset) -> Model:
    """Make the model. On a table too large to record each step, logistic regression just solves."""
    if s.strategy == "softmax":
        return Softmax(s.lam, s.scale, s.steps or NEWTON_STEPS)
    K = len(train.classes)
    strategy = OneVsAll if s.strategy == "ova" else OneVsOne
    if s.model == "perceptron":
        pocket = Perceptron("pocket", steps=s.steps or PERCEPTRON_STEPS, prove=False)
        return strategy(pocket, s.scale)
    if s.model == "svm":
        count = K if s.strategy == "ova" else K * (K - 1) // 2
        budget = min(SVM.budget, training.MOST_WORK / 2 / max(count, 1))
        svm = SVM(c=s.c, steps=s.steps or MOST_STEPS, record=True, budget=budget)
        return strategy(svm, s.scale)
    newton = Logistic(
        lam=s.lam, optimizer="newton", steps=s.steps or NEWTON_STEPS, precondition=True
    )
    recorded = strategy(newton, s.scale)
    if s.steps or training.work_of(recorded, train) <= training.MOST_WORK:
        return recorded
    return strategy(Logistic(lam=s.lam), s.scale)
