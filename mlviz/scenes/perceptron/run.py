"""A run of the perceptron as frames, and the scene that both views of a run end in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.separation import Overlap, Separator
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, over_steps
from mlviz.models.perceptron import Weights
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.plane import MOST_DRAWN
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import steps_called
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.words import Spoiler, later, say, say_count, sentences
from mlviz.words.numbers import num

MOST_FRAMES = 301  # with few examples, each of up to 300 updates has its frame
MOST_SCORES = 36_000  # frames × examples drawn


def run_frames(s: Settings, data: Dataset) -> Frames:
    """Train the perceptron, with a frame for as many of its updates as can be sent."""
    most = min(MOST_FRAMES, MOST_SCORES // min(data.m, MOST_DRAWN))
    return over_steps(model_of(s), data, most, say("Allow fewer updates."))


def run_scene(
    s: Settings,
    frames: Frames,
    panels: Sequence[Panel],
    layout: str,
    captions: Sequence[str],
    **more_results: Any,
) -> Scene:
    """Make the scene. Each of `captions` is followed by that frame's count of mistakes."""
    learned: Weights = frames.fit.learned
    counts = _mistake_sentences(s, frames)
    history = {"update": frames.fit.steps, "mistakes": learned.run.mistakes}
    if s.algorithm == "pocket":
        history["pocket_mistakes"] = learned.mistakes
    for j, column in enumerate(learned.of_pla.T):
        history[f"w{j}"] = column
    return scene_of(
        frames,
        panels,
        layout,
        captions=[sentences(*both) for both in zip(captions, counts, strict=True)],
        with_scores=frames.has_validation,
        result={**_result(learned), **more_results},
        history=history,
        notice=lambda fit: _notice(s, fit),
        timeline=steps_called(later("update {step:,} of {last:,}"), "update"),
    )


def bound_sentence(learned: Weights) -> str:
    """Say what the convergence theorem promises, which gives away whether PLA halts."""
    if learned.proof is None:
        return Spoiler(say("No mistake bound was found."))
    if learned.bound is None:
        return Spoiler(say("There is no margin, so there is no mistake bound."))
    if learned.run.weights[0].any():
        return Spoiler(say("From this start, at most {bound} updates.", bound=num(learned.bound)))
    return Spoiler(say("At most R²/ρ² = {bound} updates.", bound=num(learned.bound)))


def _mistake_sentences(s: Settings, frames: Frames) -> list[str]:
    learned: Weights = frames.fit.learned
    counts = []
    for record in frames.records.tolist():
        count = say_count(
            "Now w makes {n:,} mistake.",
            "Now w makes {n:,} mistakes.",
            learned.run.mistakes[record],
        )
        if s.algorithm == "pocket":
            count = sentences(count, say("The pocket has {n:,}.", n=learned.mistakes[record]))
        counts.append(count)
    return counts


def _result(learned: Weights) -> dict[str, Any]:
    proof = learned.proof
    return {
        "mistakes": int(learned.mistakes[-1]),
        "separable": None if proof is None else isinstance(proof, Separator),
        "radius": learned.radius,
        "margin": proof.margin if isinstance(proof, Separator) else None,
        "bound": learned.bound,
    }


def _notice(s: Settings, fit: Fit[Weights]) -> Notice | None:
    """Add to the standard notice what was proved, and offer the pocket where it would help."""
    notice = notice_of(fit)
    if notice is None:
        return None
    learned = fit.learned
    if isinstance(learned.proof, Overlap):
        proved = say(
            "No line gets all {n} boxed examples right, so PLA never halts.",
            n=len(learned.proof.rows),
        )
    elif learned.proof:
        will_halt = say("The data is linearly separable, so PLA will halt.")
        proved = sentences(will_halt, bound_sentence(learned))
    else:
        proved = say("Whether the data is linearly separable could not be settled.")
    fixes = notice.fixes
    was_once_better = np.min(learned.run.mistakes) < learned.run.mistakes[-1]
    if not fixes and s.algorithm == "pla" and was_once_better:
        fixes = [Fix(say("Use the pocket algorithm"), {"algorithm": "pocket"})]
    return replace(notice, text=sentences(notice.text, proved), fixes=fixes)
