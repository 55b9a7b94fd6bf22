"""One density at many values of ε: its picture, its counts and its sentences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.models.anomaly import Gaussian, at_each_epsilon, judged_examples
from mlviz.models.contract import Fit
from mlviz.models.frames import of_fits
from mlviz.player.marks import Color, Mark
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.charts import Curve
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane, rings
from mlviz.words import Spoiler, say, say_count, sentences
from mlviz.words.numbers import num, percent


class Thresholds:
    """A fitted density, with a frame for each ε. Its arrays have a value for every ε."""

    def __init__(
        self, fit: Fit[Gaussian], epsilons: Sequence[float], chosen: float, data: Dataset
    ) -> None:
        fits = at_each_epsilon(fit, epsilons)
        self.frames = of_fits(fits, "epsilon", epsilons, data, epsilons.index(chosen))
        self.data = data
        self.gaussian = fit.learned
        self.log_epsilons = np.log(epsilons)

    @cached_property
    def outliers(self) -> Array:
        """How many training examples are flagged."""
        log_p = np.sort(self.gaussian.log_density(self.frames.fit.train.X))
        return np.asarray(log_p.searchsorted(self.log_epsilons))

    @cached_property
    def counts(self) -> Array:
        """The confusion matrix, on the validation set if there is one."""
        examples = judged_examples(self.data)
        scores = -self.gaussian.log_density(examples.X)
        return metrics.confusions(examples.y, scores, np.nextafter(-self.log_epsilons, np.inf))

    @property
    def f1(self) -> Array:
        """F₁ on those examples."""
        return metrics.f1(self.counts)

    def curve(self, values: Array, label: str, color: Color) -> Curve:
        """Place values over log₁₀ ε."""
        return Curve(values, label, color, x=np.log10(self.frames.whole.places))

    def columns(self) -> dict[str, Array]:
        """Return the numbers for each ε. Only a validation set gives an F₁ worth reporting."""
        columns = {"epsilon": self.frames.whole.places, "outliers": self.outliers}
        if self.data.has_labels and self.frames.has_validation:
            columns["f1"] = self.f1
            columns["precision"] = metrics.precision(self.counts)
            columns["recall"] = metrics.recall(self.counts)
        return columns

    def result(self) -> dict[str, Any]:
        """Return the numbers for the chosen ε."""
        rest = self.frames.whole.rest
        return {name: values[rest].item() for name, values in self.columns().items()}

    def captions(self) -> list[str]:
        """Say at each frame how many examples are flagged and, given labels, how well."""
        captions = []
        for k in self.frames.own_part(np.arange(len(self.log_epsilons))).tolist():
            flagged = say_count(
                "{n:,} training example has p < ε.",
                "{n:,} training examples have p < ε.",
                int(self.outliers[k]),
            )
            captions.append(sentences(flagged, self._scores(self.counts[k])))
        return captions

    def _scores(self, counts: Array) -> str:
        if not self.data.has_labels:
            return ""
        f1 = num(float(metrics.f1(counts)), 3)
        accuracy = percent(float(metrics.accuracy(counts)))
        if self.frames.has_validation:
            form = say("In validation, F₁ is {f1} and accuracy is {accuracy}.")
        else:
            form = say("In training, F₁ is {f1} and accuracy is {accuracy}.")
        return Spoiler(form.format(f1=f1, accuracy=accuracy))

    def panel(self, title: str, is_scaled: bool, aspect: float = 1.25) -> Panel:
        """Draw the density, the contour p = ε, and a ring round each example outside it."""
        plane = Plane(self.data, 48, aspect=aspect)
        picture = DataPicture(self.frames, plane=plane, score_name="−ln p(x)")
        is_flagged = -picture.drawn_scores < self.frames.own_part(self.log_epsilons)[:, None]
        flagged = rings(picture.places, is_flagged, say("flagged"))
        look: dict[str, Any] = {} if self.data.has_labels else {"label": ""}
        note = say("p is the density of the standardised features.") if is_scaled else ""
        return picture.panel(title, over=[flagged], note=note, model=self._density(picture), **look)

    def _density(self, picture: DataPicture) -> list[Mark]:
        thresholds = -self.frames.own_part(self.log_epsilons)
        if picture.projection:
            return picture.projection.sides(thresholds, label="p = ε")
        scores = picture.grid_scores[0]  # the density is the same in every frame
        # A root of the density is shaded, so that its tails can be seen.
        shades = np.exp((scores.min() - scores) / 3)
        plane = picture.plane
        return [
            plane.field(shades, scale="heat", color="model", opacity=0.5, hover=None),
            replace(plane.boundary(scores - thresholds[:, None], width=3), label="p = ε"),
        ]
