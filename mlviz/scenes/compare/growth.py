"""Several models trained on the same rows, as more and more rows join."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.split import lots
from mlviz.learn.run import Array
from mlviz.learn.validation import interleave
from mlviz.models.contract import Fit
from mlviz.player.scene import Axis, Scene, Timeline
from mlviz.progress import in_turn
from mlviz.scenes.compare.remembered import timed_fit
from mlviz.scenes.compare.rivals import Rival, accuracy, afford, need_held_out, with_second_tries
from mlviz.scenes.compare.settings import Settings
from mlviz.scenes.in_sight import needed
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import percent

SIZES = 7
FEWEST_ROWS = 6


@dataclass(frozen=True)
class Growth:
    """Each mapping has an entry for each rival, with one value for each of `sizes`."""

    data: Dataset
    every_size: Array
    sizes: Array  # all of them, or in a draft a few
    joins: Array  # for each row of the data, how many rows join before it; 0 if held out
    fits: dict[str, list[Fit[Any]]]
    validation: dict[str, Array]
    seconds: dict[str, float]  # of the fit to every row

    def timeline(self, rest: int | None = None) -> Timeline:
        sizes = self.sizes.tolist()
        labels = [say("{m:,} of {all:,} rows", m=m, all=sizes[-1]) for m in sizes]
        return Timeline("rows", sizes, labels, rest)

    def rows_axis(self) -> Axis:
        sizes = self.every_size
        ticks = [(float(m), f"{m:,}") for m in sizes[::-2]][::-1]
        return Axis(say("training rows"), (0.9 * sizes[0], 1.12 * sizes[-1]), log=True, ticks=ticks)

    def training(self) -> dict[str, Array]:
        return {
            key: np.array([accuracy(f, f.train) for f in run]) for key, run in self.fits.items()
        }


def with_test_score(scene: Scene, test: Dataset | None, name: str) -> Scene:
    """Only one of the models meets the test rows: the scene's own, trained on every row."""
    if test is None:
        return scene
    error = scene.fit.error(test)
    tested = say_count(
        "{name}: {share} right on the {n:,} test row.",
        "{name}: {share} right on the {n:,} test rows.",
        test.m,
        name=name,
        share=percent(1 - error),
    )
    captions = [*scene.captions[:-1], sentences(scene.captions[-1], tested)]
    return replace(scene, captions=captions, result={**scene.result, "test_error": error})


def grow(s: Settings, rivals: Mapping[str, Rival], data: Dataset, spare: int = 0) -> Growth:
    """A draft has `spare` more sizes than the one in sight and the last."""
    need_held_out(data)
    train, held = data.train, data.heldout
    fewest = min(FEWEST_ROWS, max(2, train.m // 2))
    every_size = np.unique(np.geomspace(fewest, train.m, SIZES).round().astype(int))
    sizes = needed(every_size, spare)
    turn = np.argsort(interleave(train.y, lots(train, s.seed)))
    parts = [train.take(turn < m) for m in sizes]
    models = [rival.model(len(every_size) * len(rivals)) for rival in rivals.values()]
    jobs = [(model, part) for model in models for part in parts]
    afford(jobs)
    done, count = in_turn(jobs, lambda job: timed_fit(s, *job)), len(sizes)
    flat = with_second_tries([fit for fit, _ in done])
    fits = {key: flat[k * count : (k + 1) * count] for k, key in enumerate(rivals)}
    joins = np.zeros(data.m)
    joins[~data.held] = turn
    validation = {key: np.array([accuracy(fit, held) for fit in run]) for key, run in fits.items()}
    seconds = {key: done[(k + 1) * count - 1][1] for k, key in enumerate(rivals)}
    return Growth(data, every_size, sizes, joins, fits, validation, seconds)
