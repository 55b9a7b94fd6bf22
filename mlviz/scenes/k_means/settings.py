"""The settings of the k-means page, and the model that they name."""

from dataclasses import replace

from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.errors import SettingError
from mlviz.models import training
from mlviz.models.k_means import KMeans
from mlviz.player.scene import Changes
from mlviz.settings.common import PageSettings, step_count
from mlviz.settings.controls import choice, integer, numbers
from mlviz.settings.topic import Suiting, Tuning
from mlviz.words import say

USUAL_KS = range(1, 9)


class Settings(PageSettings):
    k: int = integer(
        3, "Clusters k", 1, MOST_CLASSES, range(1, 11), help="The number of centres to place."
    )
    start: tuple[float, ...] = numbers(
        (),
        "Initial centres",
        -1e30,
        1e30,
        2000,
        help="One centre after another, in the data's own units. Empty means that they are picked.",
        example="3, 3, 6, 2, 8, 5",
        placed=True,
    )
    steps: int = step_count(
        100, 1000, help="The most steps to take. One step assigns the examples, then moves."
    )
    init: str = choice(
        "random",
        "Initialisation",
        {"random": "Random examples", "spread": "k-means++"},
        help="k-means++ favours examples that are far from the centres picked so far.",
        when=lambda s: not s.start,
    )
    restarts: int = integer(
        1,
        "Starts",
        1,
        100,
        range(1, 21),
        help="How many times to run from new centres. The run with the lowest J is kept.",
        when=lambda s: not s.start,
    )


def model_of(s: Settings) -> KMeans:
    """Return the model that picks its own initial centres."""
    return KMeans(s.k, (), s.steps, s.init, s.restarts, s.scale, s.seed)


def started_model_of(s: Settings, data: Dataset) -> KMeans:
    """Return the model with the user's initial centres, if there are any."""
    if s.start and len(s.start) != s.k * data.n:
        message = say(
            "start needs {count} numbers: {k} centres, with {n} for each.",
            count=s.k * data.n,
            k=s.k,
            n=data.n,
        )
        raise SettingError("start", message)
    return replace(model_of(s), start=s.start)


def _affordable(s: Settings, data: Dataset) -> Changes:
    """On a large table, make one start, and take only as many steps as the limit allows."""
    ks = {*USUAL_KS, s.k} if s.view == "elbow" else {s.k}
    train = data.train
    for restarts, steps in [(s.restarts, s.steps), (1, s.steps), (1, 30), (1, 10)]:
        model = replace(model_of(s), restarts=restarts, steps=steps)
        if sum(training.work_of(replace(model, k=k), train) for k in ks) <= training.MOST_WORK:
            break
    return {"restarts": restarts, "steps": steps}


def _caveat(s: Settings) -> str:
    if "k" not in s.swept:
        return ""
    return say("More centres lower J on new examples too, so the lowest J cannot choose k.")


AFFORDABLE = Suiting(("restarts", "steps"), _affordable)
TUNING = Tuning[Settings](
    lambda s, data: model_of(s),
    ("k", "init", "restarts", "steps"),
    ignores=("start",),
    largest={"k": lambda train: train.m},
    metrics=("loss",),
    caveat=_caveat,
)
