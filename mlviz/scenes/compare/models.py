"""Each model is a run on its own page: that page's Settings, and its `predictor`."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.live import links
from mlviz.player.scene import Notice
from mlviz.progress import part, watched_by
from mlviz.scenes import topic_named
from mlviz.scenes.compare.settings import KNOBS, NAMES, Settings
from mlviz.scenes.fitting.terms import term_count
from mlviz.scenes.logistic_regression import model as logistic
from mlviz.scenes.neural_network import model as network
from mlviz.scenes.perceptron import model as perceptron
from mlviz.scenes.svm import model as svm
from mlviz.settings.common import DATA
from mlviz.words.numbers import count, percent

MOST_WORK = 1e10  # of all the fits together, in operations of about a nanosecond
MOST_CELLS = 4e6  # rows × features

T = TypeVar("T")
R = TypeVar("R")
Predictor = Callable[[Array], Array]

HOMES: dict[str, tuple[str, Callable[[Any, Dataset], Predictor], dict[str, str]]] = {
    "perceptron": ("perceptron", perceptron.predictor, {"algorithm": "pocket"}),
    "logistic": ("logistic-regression", logistic.predictor, {"optimizer": "newton"}),
    "linear": ("svm", svm.predictor, {"kernel": "linear"}),
    "gaussian": ("svm", svm.predictor, {"kernel": "gaussian"}),
    "polynomial": ("svm", svm.predictor, {"kernel": "polynomial"}),
    "network": ("neural-network", network.predictor, {}),
}
"""Each model's page, its predictor there, and the settings that pick it out."""


@dataclass(frozen=True)
class Candidate:
    """One model with one choice of its settings."""

    model: str
    settings: Any  # of its own page

    @staticmethod
    def of(s: Settings, model: str, data: Dataset, **changes: float) -> "Candidate":
        page, _, fixed = HOMES[model]
        values = {name: getattr(s, name) for name in (*DATA, "holdout", "scale", *KNOBS[model])}
        values |= changes
        if model == "network":
            values["layers"] = (values.pop("width"),) * values.pop("depth")
            if len(data.codes) == 2 and max(data.codes) > 1:  # that page would take every class
                values["positive"] = data.classes[1]
        try:
            return Candidate(model, topic_named(page).read(values | fixed))
        except InputError as error:
            raise InputError(f"{NAMES[model]}: {error}") from None

    @property
    def link(self) -> str:
        return links.link_of(topic_named(HOMES[self.model][0]), self.settings)

    def fit(self, train: Dataset) -> Predictor:
        try:
            return HOMES[self.model][1](self.settings, train)
        except InputError as error:
            raise InputError(f"{NAMES[self.model]}: {error}") from None

    def accuracy(self, predict: Predictor, rows: Dataset) -> float:
        scores = predict(rows.X)
        said = scores > 0 if self.model == "perceptron" else scores >= 0
        return float(metrics.accuracy(metrics.confusion(rows.y, said.astype(int), 2)))

    def work(self, m: int, n: int) -> float:
        """Roughly the operations in a typical fit. Its own page bounds the worst one."""
        s = self.settings
        match self.model:
            case "perceptron":
                return float(s.steps * (1e4 + perceptron.update_work(m, n + 1)))
            case "logistic":
                step = logistic.step_work("newton", m, term_count(n, s.degree) + 1)
                return float(min(s.steps, 20) * (1e5 + step))
            case "network":
                sizes = np.array([n, *s.layers, 1])
                a_row = (sizes[:-1] @ sizes[1:] + 14 * sizes.sum()) / 3
                return float(
                    (s.steps * network.batch_of(s, m) + m) * a_row + s.steps * 2.5e4 * len(sizes)
                )
        kernel_values = m * min(m, 4000) * (self.model != "linear")
        return 2e6 + 4e4 * m + kernel_values * (50 + 4 * n)


def open_gap(predict: Predictor) -> float | None:
    """For an SVM whose solve stopped early, its duality gap as a share of its cost."""
    if isinstance(predict, svm.Trained) and predict.fit.stop != "converged":
        return predict.fit.last.gap / predict.fit.last.cost
    return None


def unfinished(gaps: Sequence[float | None]) -> Notice | None:
    if not (known := [gap for gap in gaps if gap is not None]):
        return None
    return Notice(
        f"{count(len(known), 'SVM solve')} stopped early, with a duality gap of up to "
        f"{percent(max(known))} of the cost. A smaller C, or standardised features, are easier."
    )


def refuse_too_much(data: Dataset, work: float, remedy: str) -> None:
    refuse_over(data.m * data.n, MOST_CELLS, "rows × features", "Use fewer of either.")
    refuse_over(work, MOST_WORK, "operations in all the fits", remedy)


def need_held_out(data: Dataset, purpose: str) -> None:
    if not data.held.any():
        raise InputError(f"holdout cannot be 0 here: held-out rows are needed {purpose}.")


def in_turn(jobs: Sequence[T], do: Callable[[T], R]) -> Iterator[R]:
    """Do each job, with the progress that it reports squeezed into its share of the whole."""
    outside, index = copy_context(), 0

    def report(done: float) -> None:
        outside.run(part(index, len(jobs)), done)

    for index in range(len(jobs)):
        report(0)
        with watched_by(report):
            done = do(jobs[index])
        yield done
