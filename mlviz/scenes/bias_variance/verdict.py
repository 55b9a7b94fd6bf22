"""The diagnosis, and a picture of the three errors that decide it."""

from collections.abc import Sequence

import numpy as np

from mlviz.learn.diagnosis import Estimate
from mlviz.learn.run import Array
from mlviz.models.diagnosis.baseline import Baseline
from mlviz.models.diagnosis.study import Study
from mlviz.models.diagnosis.verdicts import Verdict
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.bias_variance.report import written
from mlviz.words import Spoiler, later, say, sentences

NAMES = {
    "good": later("A good fit"),
    "bias": later("High bias (underfitting)"),
    "variance": later("High variance (overfitting)"),
    "both": later("High bias and high variance"),
    "unclear": later("No clear diagnosis"),
}
REASONS = {
    "good": later("Neither is far above the baseline, so the fit is good."),
    "bias": later("Even the training error is far above the baseline: that is high bias."),
    "variance": later("The wide gap between them means high variance."),
    "both": later(
        "The first is far above the baseline, and the gap is wide: both faults are there."
    ),
    "unclear": later("Their confidence intervals are too wide for a diagnosis."),
}
BASELINES = {
    "given": later("baseline (yours)"),
    "noise": later("baseline (noise)"),
    "other models": later("baseline (other models)"),
}
BASELINE_ROW, TRAINING_ROW, VALIDATION_ROW = 2, 1, 0
FIGURES_WIDTH = 0.16  # of the axis, left of 0


def caption(study: Study, baseline: Baseline, verdict: Verdict) -> str:
    """Give a frame's two errors, and its diagnosis."""
    figures = say(
        "The training error is {train}, and the validation error is {validation}.",
        train=written(study, verdict.training.error),
        validation=written(study, verdict.validation.error),
    )
    return sentences(figures, Spoiler(_reason(study, baseline, verdict)))


def _reason(study: Study, baseline: Baseline, verdict: Verdict) -> str:
    """Give the diagnosis as a sentence, with what in the picture shows it."""
    if verdict.doubt is None:
        return say(REASONS[verdict.diagnosis])
    if verdict.doubt == "too-simple":
        return say(
            "The gap is wide, but so simple a model can hardly overfit. The split may be unlucky."
        )
    if baseline.source == "given":
        return say("A model that ignores the features already comes close to your baseline error.")
    if study.data.classes:
        return say(
            "No model tried clearly beats always predicting the commoner class. The features may "
            "say little about it, or the examples may be too few."
        )
    return say(
        "No model tried clearly beats always predicting the mean. The features may say little "
        "about the target, or the examples may be too few."
    )


def baseline_line(baseline: Baseline, x: Axis) -> Line:
    """Draw the baseline error across a panel of error curves."""
    heights = [baseline.error, baseline.error]
    label = say(BASELINES[baseline.source])
    return Line(x.range, heights, color="best", dash="dash", width=2, label=label)


def diagnosis_panel(
    study: Study,
    baseline: Baseline,
    verdicts: Sequence[Verdict],
    errors: Axis,
    title: str = "{diagnosis}",
) -> Panel:
    """Draw each frame's three errors on one scale, with the two steps between them named."""
    top = errors.range[1]
    training = [verdict.training for verdict in verdicts]
    validation = [verdict.validation for verdict in verdicts]
    training_errors = np.minimum([each.error for each in training], top)
    validation_errors = np.minimum([each.error for each in validation], top)
    baselines = np.full(len(training), baseline.error)
    close = baseline.error + baseline.tolerance
    marks = [
        Boxes(baseline.error, -0.5, close, 2.5, color="best", opacity=0.15, hover=None),
        *_step(say("bias"), baselines, training_errors, BASELINE_ROW - 0.5, top),
        *_step(say("variance"), training_errors, validation_errors, TRAINING_ROW - 0.5, top),
        Points(baseline.error, BASELINE_ROW, color="best", size=13),
        _figures([written(study, baseline.error)] * len(training), BASELINE_ROW, top),
        *_estimates(study, training, TRAINING_ROW, "model", top),
        *_estimates(study, validation, VALIDATION_ROW, "heldout", top),
    ]
    rows = [
        (BASELINE_ROW, say("baseline")),
        (TRAINING_ROW, say("training")),
        (VALIDATION_ROW, say("validation")),
    ]
    titles = [say(title, diagnosis=say(NAMES[verdict.diagnosis])) for verdict in verdicts]
    titles = [Spoiler(each, say("Diagnosis")) for each in titles]
    return Panel(
        Each(titles),
        marks,
        Axis(errors.label, (-FIGURES_WIDTH * top, 1.03 * top)),
        Axis("", (-0.5, 2.5), ticks=rows),
        note=say("Bars are 90% confidence intervals. Errors in the band are near the baseline."),
        spoiler=True,
    )


def _estimates(
    study: Study, estimates: Sequence[Estimate], row: int, color: Color, top: float
) -> list[Mark]:
    """Draw an error as a dot on its confidence interval. One beyond `top` waits there, hollow."""
    errors = np.array([each.error for each in estimates])
    lows = np.minimum([each.low for each in estimates], top)
    highs = np.minimum([each.high for each in estimates], 1.1 * top)
    return [
        Segments(Each(lows), row, Each(highs), row, color=color, width=5, opacity=0.5, hover=None),
        Points(
            Each(np.minimum(errors, top)),
            row,
            color=color,
            size=13,
            hollow=Each(errors > top),
            hover=None,
        ),
        _figures([written(study, error) for error in errors], row, top),
    ]


def _figures(texts: list[str], row: int, top: float) -> Text:
    return Text(-FIGURES_WIDTH * top, row, Each(texts), align="left", dx=0.3, bold=True, hover=None)


def _step(name: str, starts: Array, ends: Array, height: float, top: float) -> list[Mark]:
    """Draw a named arrow from one error up to the next, in the frames where it has a length."""
    is_long = ends - starts > 0.02 * top
    fits_after = ends < 0.8 * top
    before = np.maximum(starts, 0.4 * top)  # clear of the figures on the left
    return [
        Segments(
            Each(starts), height, Each(ends), height, arrow=True, shown=Each(is_long), hover=None
        ),
        Text(Each(ends), height, name, align="left", dx=0.4, shown=Each(is_long & fits_after)),
        Text(Each(before), height, name, align="right", dx=-0.4, shown=Each(is_long & ~fits_after)),
    ]
