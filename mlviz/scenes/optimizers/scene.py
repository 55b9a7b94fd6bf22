"""The scene of some runs. On a cost of the data, it has the model that the front one trained."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run
from mlviz.models.frames import Frames
from mlviz.models.objective import Cost
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.captions import how_it_ended
from mlviz.scenes.drawing.drawn_frames import DrawnFrames
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.optimizers.advice import notice_of
from mlviz.scenes.optimizers.running import fit_of, history_of, outcome
from mlviz.scenes.optimizers.settings import Settings, in_front
from mlviz.words import sentences


def scene_of_runs(
    s: Settings,
    data: Dataset,
    J: Cost,
    runs: Mapping[str, Run],
    panels: Sequence[Panel],
    layout: str,
    *,
    drawn: DrawnFrames,
    steps: Array,
    captions: Sequence[str],
    result: Mapping[str, Any],
) -> Scene:
    """Make the scene. `steps` has the number of steps that have been taken at each drawn frame."""
    run = runs[in_front(s)]
    result = {**outcome(J, run), **result}
    timeline = drawn.timeline
    notice = notice_of(s, data, J, runs)
    if len(runs) == 1:
        captions = [*captions[:-1], sentences(captions[-1], how_it_ended(run.stop, run.steps))]
    fit = fit_of(s, J, run)
    if fit is None or J.data is None:
        scene = Scene(panels, layout, timeline, captions, result=result, notice=notice)
    else:
        records = np.minimum(steps, run.steps)
        places = np.array(timeline.values)
        scene = scene_of(
            Frames(J.data, [fit] * len(steps), records, places, len(steps) - 1),
            panels,
            layout,
            captions=captions,
            with_scores=False,
            with_ending=False,
            result=result,
            notice=lambda fit: notice,
            timeline=lambda frames: timeline,
        )
    return replace(scene, history=history_of(J, runs), whole_timeline=drawn.whole_timeline)
