"""A series as a Scene: its results, its history and the sentences under its frames."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Fit
from mlviz.models.svm import LAST, Machine
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing import svm_report
from mlviz.scenes.svm.picture import Picture
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

COLUMNS = ("cost", "loss", "norm", "dual", "gap", "support_vectors", "errors")


def scene_of(picture: Picture, panels: list[Panel], layout: str, captions: Sequence[str]) -> Scene:
    """Each caption gains the score on held-out rows. Over steps, only the last does."""
    series = picture.series
    fit, result = series.fit, result_of(series.fit, series.data)
    if series.fits:
        name, values, solutions = series.timeline.setting, series.values, series.solutions
    else:
        name, values, solutions = "step", fit.steps, [*fit.learned.solutions[:-1], fit.learned.last]
    rows = [(s.cost, s.loss, s.norm, s.bound, s.gap, len(s.support), s.errors) for s in solutions]
    history = {name: values, **dict(zip(COLUMNS, np.array(rows).T, strict=True))}
    held: list[Any] = [None] * (len(captions) - 1) + [result.get("heldout_accuracy")]
    if series.fits:
        history |= {f"{rows}_accuracy": shares for rows, shares in picture.accuracies.items()}
        held = list(history.get("heldout_accuracy", held))
    return Scene(
        panels,
        layout,
        series.timeline,
        [
            sentences(said, svm_report.held_out(share))
            for said, share in zip(captions, held, strict=True)
        ],
        result=result,
        history=history,
        notice=svm_report.notice_of(fit),
        fit=fit,
    )


def result_of(fit: Fit[Machine], data: Dataset) -> dict[str, Any]:
    result = svm_report.result_of(fit, data)
    if fit.learned.model.kernel == "linear":
        result["theta"] = fit.learned.thetas(LAST)[0]
    return result


def summary(fit: Fit[Machine]) -> str:
    machine, last = fit.learned, fit.learned.last
    vectors = len(last.support)
    if machine.flat:
        margin = say_count(
            "The pull of {n:,} support vector cancels, so w = 0.",
            "The pulls of {n:,} support vectors cancel, so w = 0.",
            vectors,
        )
    else:
        margin = say_count(
            "{n:,} support vector holds a margin {width} wide.",
            "{n:,} support vectors hold a margin {width} wide.",
            vectors,
            width=num(last.width, 3),
        )
    tie = say_count(
        "{n:,} more point ties on its edge, but gets no weight.",
        "{n:,} more points tie on its edge, but get no weight.",
        machine.spare,
    )
    if machine.flat:
        tie = say_count(
            "{n:,} more point ties with them.", "{n:,} more points tie with them.", machine.spare
        )
    return sentences(margin, tie * bool(machine.spare), mistakes(last.errors), early(fit))


def mistakes(errors: int) -> str:
    if not errors:
        return say("No training point is wrong.")
    return say_count("{n:,} training point is wrong.", "{n:,} training points are wrong.", errors)


def early(fit: Fit[Machine]) -> str:
    return "" if fit.stop == "converged" else say("The solver stopped early.")
