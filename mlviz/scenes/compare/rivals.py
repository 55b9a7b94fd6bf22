"""A model of the catalogue with the page's settings, and the link to it on its own page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any
from urllib.parse import quote, urlencode

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.errors import SettingError
from mlviz.models import training
from mlviz.models.catalogue import MODELS, Entry
from mlviz.models.contract import Fit, Model
from mlviz.models.logistic import EXACT_STEPS, Logistic
from mlviz.models.svm import SVM, Machine
from mlviz.player.scene import Notice
from mlviz.progress import in_turn
from mlviz.scenes.compare.settings import Settings
from mlviz.settings.common import DATA
from mlviz.settings.controls import written
from mlviz.words import say, say_count
from mlviz.words.numbers import percent

# Operations for hard problems, shared by all the fits behind one picture.
BUDGET = 0.8 * training.MOST_WORK


@dataclass(frozen=True)
class Rival:
    entry: Entry
    values: dict[str, Any]  # named as on its own page

    @staticmethod
    def of(s: Settings, key: str, **changes: float) -> "Rival":
        entry = MODELS[key]
        names = ("seed", "scale", *entry.knobs)
        values: dict[str, Any] = {name: getattr(s, name) for name in names} | changes
        if "width" in values:
            values["layers"] = (values.pop("width"),) * values.pop("depth")
        return Rival(entry, values)

    @property
    def name(self) -> str:
        return say(self.entry.name)

    def model(self, fits: float) -> Model:
        """As one of so many fits."""
        model = self.entry.with_settings({**self.values, "budget": BUDGET / fits})
        if isinstance(model, Logistic) and model.lam and model.steps >= EXACT_STEPS:
            return replace(model, optimizer="")  # the optimum that Newton would reach, but sooner
        return model

    def link(self, s: Settings, data: Dataset) -> str:
        """The same run on the same rows, or "" for a model with no page."""
        values = {name: getattr(s, name) for name in (*DATA, "holdout")} | self.values
        values |= {name: getattr(self.entry.model, name) for name in self.entry.picked_by}
        if max(data.codes) > 1:  # a page that can take every class would do so
            values["positive"] = key_of(data.classes[1])
        texts = {name: written(value) for name, value in values.items()}
        return (
            self.entry.page and f"{self.entry.page}?{urlencode(texts, safe=',:;', quote_via=quote)}"
        )

    def work(self, m: int, n: int) -> float:
        """The usual work of a fit."""
        return self.model(inf).work(m, n, 2)


def accuracy(fit: Fit[Any], rows: Dataset) -> float:
    return float((fit.predict(rows.X) == rows.y).sum() / rows.m)


def need_held_out(data: Dataset) -> None:
    if not data.held.any():
        message = say("holdout cannot be 0 here: held-out rows are needed to score the models.")
        raise SettingError("holdout", message)


def afford(jobs: Sequence[tuple[Model, Dataset]]) -> None:
    remedy = say("Use fewer rows, values, folds or steps, or smaller models.")
    training.afford(sum(training.work_of(*job) for job in jobs), remedy)


def with_second_tries(fits: list[Fit[Any]]) -> list[Fit[Any]]:
    """SVMs that ran out of their share start again, with the work that the others left."""
    short, spent = [], 0.0
    for k, fit in enumerate(fits):
        model = fit.model
        if isinstance(model, SVM) and "unfinished" in fit.findings:
            short.append((k, model))
        elif isinstance(model, SVM):
            model = replace(model, budget=0)
        spent += training.work_of(model, fit.train)
    each = (BUDGET - spent) / max(len(short), 1)
    jobs = {k: (replace(m, budget=each), fits[k].train) for k, m in short if each > 2 * m.budget}
    again = dict(zip(jobs, in_turn([*jobs.values()], lambda job: job[0].fit(job[1])), strict=True))
    return [again.get(k, fit) for k, fit in enumerate(fits)]


def unfinished(fits: Sequence[Fit[Any]]) -> Notice | None:
    """The other models stop where `steps` says. An SVM is meant to reach its optimum."""
    short = [
        f.learned.last for f in fits if isinstance(f.learned, Machine) and f.stop != "converged"
    ]
    if not short:
        return None
    return Notice(
        say_count(
            "{n:,} SVM stopped early, with a cost up to {share} too high. A smaller C, or "
            "standardised features, are easier.",
            "{n:,} SVMs stopped early, with a cost up to {share} too high. A smaller C, or "
            "standardised features, are easier.",
            len(short),
            share=percent(max(min(last.gap / (last.cost or 1), 1) for last in short)),
        )
    )
