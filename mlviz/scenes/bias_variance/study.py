"""The Study that the settings describe, and what is known of the source of its data."""

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.sets import CATALOGUE
from mlviz.errors import SettingError
from mlviz.learn.run import Array
from mlviz.learn.validation import TRAIN, VALIDATION
from mlviz.models.diagnosis import baseline
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.study import Split, Study, joined
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE
from mlviz.words import say

NEW_EXAMPLES = 300  # made to measure the baseline of generated data


def study_of(s: Settings, data: Dataset) -> Study:
    """Split the data, and give the model the examples and features that the settings allow."""
    if data.classes:
        data = two_of(data, s.positive, s.negative)
    data.check_trainable()
    if not data.held.any():
        message = say("holdout cannot be 0 here, as this page needs a validation set.")
        raise SettingError("holdout", message)
    if any(j > data.n for j in s.dropped) or len(set(s.dropped)) >= data.n:
        message = say("dropped must name features from 1 to {n}, and leave at least one.", n=data.n)
        raise SettingError("dropped", message)
    split = Split.of(data, s.holdout, s.seed)
    return Study(split, s.degree, s.lam, s.scale, s.rows, s.spare, s.dropped)


def baseline_of(s: Settings, study: Study) -> Baseline:
    """Find the baseline error: the user's own, the noise, or that of other models."""
    examples, truth = reference_examples(s, study)
    if s.goal:
        return baseline.given(examples, s.goal)
    if truth is not None:
        return baseline.of_noise(examples, truth)
    return baseline.of_other_models(examples, remember=s.dataset != OWN_FILE and not s.edits)


def reference_examples(s: Settings, study: Study) -> tuple[Dataset, Array | None]:
    """Gather all but the test set, and any new examples to be had. Give their noise-free y too."""
    shuffled = study.split.shuffled
    examples = study.data.take(np.concatenate([shuffled[TRAIN], shuffled[VALIDATION]]))
    if not _is_generated(s):
        return examples, None
    truth = noise_free_y(s, examples)
    more, more_truth = new_examples(s, NEW_EXAMPLES)
    if truth is None or more_truth is None:
        return joined(examples, more), None
    return joined(examples, more), np.append(truth, more_truth)


def new_examples(s: Settings, count: int) -> tuple[Dataset, Array | None]:
    """Generate other examples from the same source. Give their noise-free y too, if it is known."""
    other = s.model_copy(update={"size": count, "seed": s.seed + 2**32})
    examples = _generate(other)
    return examples, noise_free_y(other, examples)


def noise_free_y(s: Settings, examples: Dataset) -> Array | None:
    """Give the true function's value at some of the examples that `s` makes, if it is known."""
    if examples.classes or not _is_generated(s) or "noise" not in CATALOGUE[s.dataset].knobs:
        return None
    return _generate(s.model_copy(update={"noise": 0})).y[examples.rows]


def _is_generated(s: Settings) -> bool:
    source = CATALOGUE.get(s.dataset)
    return source is not None and not s.edits and {"rng", "size"} <= set(source.knobs)


def _generate(s: Settings) -> Dataset:
    data = loading.edited(s, "any", {})
    return two_of(data, s.positive, s.negative) if data.classes else data
