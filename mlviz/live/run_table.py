"""The table of runs: the settings that differ, and the scores at the frame in sight."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.run import Array
from mlviz.live.wording import label_of, shown_value
from mlviz.player.export import NOTE, csv_cell
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Panel, Scene
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import written
from mlviz.words import Spoiler, later, say
from mlviz.words.numbers import num, percent

NO_PART_OF_A_RUN = ("pin", "lang", "new", "exercise")
MOST_SETTINGS_DRAWN = 4
SCORE_NAMES = {
    "training_accuracy": later("Training accuracy"),
    "validation_accuracy": later("Validation accuracy"),
    "training_mse": later("Training MSE"),
    "validation_mse": later("Validation MSE"),
    "cost": later("Cost J"),
}


@dataclass(frozen=True)
class Run:
    """A run that is compared with others. The present one is first in any list of them."""

    name: str
    scene: Scene
    settings: PageSettings
    is_beside: bool = False

    @property
    def rest(self) -> int:
        """The frame on which the run's timeline rests."""
        timeline = self.scene.timeline
        return len(timeline.values) - 1 if timeline.rest is None else timeline.rest

    @cached_property
    def scores(self) -> dict[str, Array]:
        """Its scores at each frame, if it shows a model."""
        frames = self.scene.frames
        if frames is None or len(frames) != len(self.scene.timeline.values):
            return {}
        if frames.fit.clusters or not frames.data.has_labels:
            return {"cost": frames.costs} if frames.has_cost else {}
        metric = "accuracy" if frames.data.classes else "mse"
        scores = {f"training_{metric}": frames.training(metric)}
        if frames.has_validation:
            scores[f"validation_{metric}"] = frames.validation(metric)
        return scores

    def settings_at(self, frame: int) -> PageSettings:
        """Return its settings at a frame, since a timeline may run over one of them."""
        timeline = self.scene.timeline
        if not timeline.setting or frame == self.rest:
            return self.settings
        kind = type(getattr(self.settings, timeline.setting))
        return self.settings.model_copy(update={timeline.setting: kind(timeline.values[frame])})

    def frames_beside(self, present: "Run") -> list[int]:
        """Return its own frame for each frame of the present run."""
        now = np.asarray(present.scene.timeline.values)
        own = np.asarray(self.scene.timeline.values)
        if self is present:
            return list(range(len(now)))
        if self.scene.timeline.setting:  # the timeline's setting was pinned too
            return [self.rest] * len(now)
        frames: list[int] = np.abs(now[:, None] - own).argmin(axis=1).tolist()
        frames[-1] = len(own) - 1  # the last frame compares the results
        return frames


def differing(settings: Sequence[PageSettings]) -> list[str]:
    """Name the settings whose value is not the same in all of these."""
    first = settings[0]
    return [
        name
        for name in first.controls()
        if name not in NO_PART_OF_A_RUN
        and any(getattr(other, name) != getattr(first, name) for other in settings)
    ]


def panel(runs: Sequence[Run]) -> Panel:
    """Draw the table, with a row for each run."""
    present = runs[0]
    all_names = _setting_columns(runs)
    names = all_names[:MOST_SETTINGS_DRAWN]
    scores = _score_columns(runs)
    has_steps = _has_steps(present)
    header = [say("Run"), *(label_of(present.settings, name) for name in names)]
    if has_steps:
        is_step = present.scene.timeline.name == "step"
        header.append(say("step").capitalize() if is_step else say("On the timeline"))
    header += [say(SCORE_NAMES[score]) for score in scores]

    def row(run: Run, frame: int) -> list[str]:
        settings = run.settings_at(frame)
        cells = [run.name, *(_setting_cell(settings, name) for name in names)]
        if has_steps:
            cells.append(num(run.scene.timeline.values[frame], 6))
        return cells + [_score_cell(run, score, frame) for score in scores]

    tables = [[header] for _ in present.scene.timeline.values]
    for run in runs:
        frames = run.frames_beside(present)
        rows = {frame: row(run, frame) for frame in set(frames)}
        for table, frame in zip(tables, frames, strict=True):
            table.append(rows[frame])
    note = ""
    if len(names) < len(all_names):
        note = say("More settings differ. The table's CSV file has them all.")
    return Panel("", [Table(Each(tables), lit=[(1, -1)], color="model")], axes=False, note=note)


def as_csv(runs: Sequence[Run], step: float | None) -> str:
    """Write the table at the frame nearest to `step`, or at rest, with every digit."""
    present = runs[0]
    values = np.asarray(present.scene.timeline.values)
    in_sight = present.rest if step is None else int(np.abs(values - step).argmin())
    names = _setting_columns(runs)
    scores = _score_columns(runs)
    places = ["step"] if _has_steps(present) else []
    text = io.StringIO()
    writer = csv.writer(text)
    notes = [NOTE] if any(run.scene.target_note for run in runs) else []
    writer.writerow(["run", *names, *places, *scores, *notes])
    for run in runs:
        frame = run.frames_beside(present)[in_sight]
        row: list[object] = [run.name]
        for name in names:
            value = getattr(run.settings_at(frame), name)
            row.append(value if type(value) in (int, float) else written(value))
        if places:
            row.append(run.scene.timeline.values[frame])
        row += [float(run.scores[score][frame]) if score in run.scores else "" for score in scores]
        if notes:
            row.append(run.scene.target_note)
        writer.writerow(map(csv_cell, row))
    return text.getvalue()


def _has_steps(run: Run) -> bool:
    timeline = run.scene.whole_timeline or run.scene.timeline
    return not timeline.setting and len(timeline.values) > 1


def _setting_columns(runs: Sequence[Run]) -> list[str]:
    """Name the settings that differ, after any that the timeline runs over."""
    names = differing([run.settings for run in runs])
    if over := runs[0].scene.timeline.setting:
        return [over, *(name for name in names if name != over)]
    return names


def _score_columns(runs: Sequence[Run]) -> list[str]:
    return [score for score in SCORE_NAMES if any(score in run.scores for run in runs)]


def _setting_cell(settings: PageSettings, name: str) -> str:
    value = getattr(settings, name)
    if name == "edits":
        return str(len(value.split(";"))) if value else say("none")
    if isinstance(value, float) and value not in settings.controls()[name].special:
        return num(value, 4)
    return shown_value(settings, name)


def _score_cell(run: Run, score: str, frame: int) -> str:
    if score not in run.scores:
        return ""
    value = run.scores[score][frame]
    return Spoiler(percent(value) if score.endswith("accuracy") else num(value, 4), "?")
