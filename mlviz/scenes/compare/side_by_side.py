"""Five models on the same rows, as the training set grows."""

from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.split import lots
from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array
from mlviz.learn.validation import interleave
from mlviz.player.marks import Color, Each, Mark
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.compare.models import (
    Candidate,
    in_turn,
    need_held_out,
    open_gap,
    refuse_too_much,
    unfinished,
)
from mlviz.scenes.compare.settings import NAMES, Settings
from mlviz.scenes.drawing.charts import Curve, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.in_sight import needed
from mlviz.words.numbers import count, num, percent

SIZES = 7
FEWEST_ROWS = 6
LOOKS: dict[str, tuple[str, Color]] = {
    "perceptron": ("Perceptron", "class5"),
    "logistic": ("Logistic", "class2"),
    "linear": ("Linear SVM", "class4"),
    "gaussian": ("Gaussian SVM", "model"),
    "network": ("Network", "class3"),
}


class Outcome(NamedTuple):
    training: float
    validation: float
    seconds: float
    scores: Array  # on the plane's grid
    gap: float | None  # of an SVM solve that stopped early


def side_by_side(s: Settings, data: Dataset) -> Scene:
    need_held_out(data, "to score the models")
    train, held = data.train, data.heldout
    fewest = min(FEWEST_ROWS, max(2, train.m // 2))
    every_size = np.unique(np.geomspace(fewest, train.m, SIZES).round().astype(int))
    sizes = needed(every_size)
    candidates = {model: Candidate.of(s, model, data) for model in LOOKS}
    jobs = [(candidate, m) for m in sizes.tolist() for candidate in candidates.values()]
    work = sum(candidate.work(m, data.n) for candidate, m in jobs)
    refuse_too_much(data, work, "Use fewer rows or steps, or smaller models.")
    turn = np.argsort(interleave(train.y, lots(train, s.seed)))  # when each row joins
    plane = Plane(data, resolution=44, aspect=1.55)

    def attempt(job: tuple[Candidate, int]) -> Outcome:
        candidate, rows = job[0], train.take(turn < job[1])
        began = perf_counter()
        predict = candidate.fit(rows)
        seconds = perf_counter() - began
        scored = (candidate.accuracy(predict, part) for part in (rows, held))
        return Outcome(next(scored), next(scored), seconds, predict(plane.grid), open_gap(predict))

    done = list(in_turn(jobs, attempt))
    outcomes = {model: done[k :: len(LOOKS)] for k, model in enumerate(LOOKS)}
    joins = np.zeros(data.m)
    joins[~data.held] = turn
    opacity = Each(np.where(joins[plane.drawn] < sizes[:, None], 1, 0.13))
    validation = {model: np.array([o.validation for o in run]) for model, run in outcomes.items()}
    training = {model: np.array([o.training for o in run]) for model, run in outcomes.items()}
    return Scene(
        [
            *(_panel(plane, *item, opacity) for item in outcomes.items()),
            _curves(every_size, sizes, validation),
        ],
        "012/345",
        Timeline("rows", sizes.tolist(), [f"{m:,} of {train.m:,} rows" for m in sizes]),
        [
            _caption(m, held.m, {model: scores[k] for model, scores in validation.items()})
            for k, m in enumerate(sizes)
        ],
        result={
            "validation_accuracy": {model: float(v[-1]) for model, v in validation.items()},
            "training_accuracy": {model: float(v[-1]) for model, v in training.items()},
            "links": {model: candidate.link for model, candidate in candidates.items()},
            "fit_seconds": {model: run[-1].seconds for model, run in outcomes.items()},
        },
        history={
            "rows": sizes,
            **{f"{model}_training": scores for model, scores in training.items()},
            **{f"{model}_validation": scores for model, scores in validation.items()},
        },
        notice=unfinished([outcome.gap for outcome in done])
        or _notice(s, train, {model: run[-1] for model, run in outcomes.items()}),
    )


def _notice(s: Settings, train: Dataset, last: dict[str, Outcome]) -> Notice | None:
    """σ is a distance, so no one default suits all data. Say when it is far too small."""
    gaussian, best = last["gaussian"], max(outcome.validation for outcome in last.values())
    spread = np.sqrt(fit_scaler(train.X, s.scale)(train.X).var(axis=0).sum())
    if not (gaussian.validation < min(best, gaussian.training) - 0.15 and s.sigma < spread / 4):
        return None
    wider = min(float(f"{spread / 2:.1g}"), 1e15)
    return Notice(
        f"σ = {num(s.sigma)} is small beside the distances between these rows, so the Gaussian SVM "
        "learns them by heart.",
        [Fix(f"Use σ = {num(wider)}", {"sigma": wider})],
        alert=False,
    )


def _panel(plane: Plane, model: str, run: list[Outcome], opacity: Each) -> Panel:
    name, color = LOOKS[model]
    titles = [
        f"{name}: {percent(o.validation)}, fitted in {num(1000 * o.seconds, 2)} ms" for o in run
    ]
    scores = np.array([outcome.scores for outcome in run])
    first = model == next(iter(LOOKS))  # it carries the legend and the note for all
    marks: list[Mark] = [
        sides(plane, scores),
        *plane.points(legend=first, opacity=opacity, size=7),
        plane.boundary(scores, color=color, width=3.5),
    ]
    return replace(plane.panel(Each(titles)), marks=marks, note=plane.note * first)


def sides(plane: Plane, scores: Array) -> Mark:
    """Each side of the boundary in its class's colour, whatever the units of the scores."""
    return plane.field(np.sign(scores), low=-1, high=1, opacity=0.2, hover=None)


def _curves(every_size: Array, sizes: Array, validation: dict[str, Array]) -> Panel:
    curves = [Curve(100 * validation[model], *look, sizes) for model, look in LOOKS.items()]
    lowest = min(80, *(100 * scores.min() for scores in validation.values()))
    ticks = [(float(m), f"{m:,}") for m in every_size[::-2]]
    x = Axis("training rows", (0.9 * every_size[0], 1.12 * sizes[-1]), log=True, ticks=ticks[::-1])
    return curves_panel("", curves, sizes, x, Axis("validation, % right", (lowest - 3, 103)))


def _caption(m: int, judged: int, scores: dict[str, float]) -> str:
    top = max(scores.values())
    best = [model for model, score in scores.items() if score == top]
    who = NAMES[best[0]] if len(best) == 1 else f"a tie of {len(best)} models"
    return (
        f"Trained on {m:,} rows. Best on the {count(judged, 'hollow validation row')}: {who}, "
        f"{percent(top)}. One row is worth {percent(1 / judged)}."
    )
