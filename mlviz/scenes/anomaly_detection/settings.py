"""The settings of the anomaly-detection page, its model, and the defaults that suit the data."""

from dataclasses import replace

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of, translated
from mlviz.data.split import hold_out
from mlviz.errors import SettingError
from mlviz.models import training
from mlviz.models.anomaly import LEAST_EPSILON, MOST_EPSILON, Detector, suitable_epsilon
from mlviz.player.scene import Changes
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import by_ratio, choice, number
from mlviz.settings.topic import Suiting, Tuning
from mlviz.words import later, say

COVARIANCES = {"diagonal": later("Separate variances"), "full": later("Full covariance")}
VERDICTS = (later("normal"), later("anomaly"))
VALIDATION_SHARE = 0.4


class Settings(PageSettings):
    pairs_classes = True

    epsilon: float = number(
        0.001,
        "Threshold ε",
        LEAST_EPSILON,
        MOST_EPSILON,
        by_ratio(1e-9, 1, (1, 2, 5)),
        help="An example is flagged as an anomaly if its density p(x) is below ε.",
        placed=True,
    )
    covariance: str = choice(
        "diagonal",
        "Covariance",
        COVARIANCES,
        help="Separate variances treat the features as independent. A full covariance also learns "
        "how they vary together.",
    )


def model_of(s: Settings) -> Detector:
    """Return the model that the settings name."""
    return Detector(s.epsilon, s.covariance, s.scale)


def with_anomalies_as_class_1(s: Settings, data: Dataset) -> Dataset:
    """Return the data with two classes. If its labels are all alike, they only name verdicts."""
    if data.y.min() < data.y.max():
        return two_of(data, s.positive, s.negative)
    return replace(data.without_labels(), classes=tuple(map(translated, VERDICTS)), codes=(0, 1))


def _rarest_class(s: Settings, data: Dataset) -> Changes:
    """Take the rarest class for the anomalies. The last is taken already, unless one is named."""
    counts = np.bincount(data.y)
    if counts[-1] == counts[counts > 0].min() or s.positive or s.negative:
        return {}
    rarest = np.where(counts > 0, counts, data.m).argmin()
    return {"positive": key_of(data.classes[rarest])}


def _validation_share(s: Settings, data: Dataset) -> Changes:
    """Hold out examples to judge ε on, if there are labels, and enough of each to split."""
    _, counts = np.unique(data.y, return_counts=True)
    can_split = len(counts) > 1 and counts.min() >= 2 and not data.parts_given
    return {"holdout": VALIDATION_SHARE if can_split else 0}


def _best_epsilon(s: Settings, data: Dataset) -> Changes:
    if not data.held.any():  # the share may have only just been chosen
        data = hold_out(data, s.holdout, s.seed)
    data = with_anomalies_as_class_1(s, data)
    return {"epsilon": suitable_epsilon(training.fit(model_of(s), data.train).learned, data)}


def _model_to_sweep(s: Settings, data: Dataset) -> Detector:
    if data.y.min() == data.y.max():
        raise SettingError("sweep", say("A sweep needs labels that say which are the anomalies."))
    return model_of(s)


SUITINGS = [
    Suiting(("positive",), _rarest_class),
    Suiting(("holdout",), _validation_share),
    Suiting(("epsilon",), _best_epsilon),
]
TUNING = Tuning(
    _model_to_sweep, ("epsilon", "covariance"), metrics=("f1", "precision", "recall", "accuracy")
)
