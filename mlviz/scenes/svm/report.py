"""What the svm page adds to a scene: its results, its history and its captions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mlviz.models.contract import Fit
from mlviz.models.frames import Frames
from mlviz.models.svm import Machine
from mlviz.player.scene import Notice, Panel, Scene
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.svm_report import margin_results
from mlviz.scenes.svm.series import solutions_of
from mlviz.words import say_count, sentences
from mlviz.words.numbers import num


def svm_scene(
    frames: Frames,
    panels: list[Panel],
    layout: str,
    captions: Sequence[str],
    result: Mapping[str, Any] | None = None,
    notice: Callable[[Fit[Any]], Notice | None] = notice_of,
) -> Scene:
    """Make the scene, with the solver's own numbers in its result and history."""
    machine = frames.fit.learned
    if frames.is_one_run:
        solutions = [machine.solution(record) for record in range(len(machine.solutions))]
    else:
        solutions = solutions_of(frames)
    history: dict[str, Any] = {
        "cost": np.array([solution.cost for solution in solutions]),
        "loss": np.array([solution.loss for solution in solutions]),
        "norm": np.array([solution.norm for solution in solutions]),
        "dual": np.array([solution.bound for solution in solutions]),
        "gap": np.array([solution.gap for solution in solutions]),
        "support_vectors": np.array([len(solution.support) for solution in solutions]),
        "errors": np.array([solution.errors for solution in solutions]),
    }
    if not frames.is_one_run:
        history["training_accuracy"] = frames.training("accuracy")
    result = {**margin_results(frames.fit), **(result or {})}
    return scene_of(
        frames, panels, layout, captions=captions, result=result, history=history, notice=notice
    )


def summary(fit: Fit[Machine]) -> str:
    """Say how many support vectors there are, and how wide a margin they hold."""
    machine = fit.learned
    count = len(machine.last.support)
    if machine.flat:
        margin = say_count(
            "Over {n:,} support vector, w = Σαyx comes to 0.",
            "Over {n:,} support vectors, w = Σαyx comes to 0.",
            count,
        )
    else:
        margin = say_count(
            "{n:,} support vector holds a margin {width} wide.",
            "{n:,} support vectors hold a margin {width} wide.",
            count,
            width=num(machine.last.width, 3),
        )
    if not machine.spare:
        return margin
    ties = say_count(
        "{n:,} more example lies on the margin, but has α = 0.",
        "{n:,} more examples lie on the margin, but have α = 0.",
        machine.spare,
    )
    return sentences(margin, ties)
