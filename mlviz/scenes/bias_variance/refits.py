"""Two models, each fitted to many training sets: bias and variance made visible."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.learn.validation import bias_and_variance
from mlviz.player.marks import Boxes, Each, Line, Mark, Points, Text
from mlviz.player.scene import Axis, Notice, Panel, Scene
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.curves import all_rows_fix
from mlviz.scenes.bias_variance.fits import Fits
from mlviz.scenes.bias_variance.panels import data_panel, plane_of
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study, first_features, generate, noiseless, true_values
from mlviz.scenes.drawing.charts import step_timeline
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import Plane
from mlviz.words.numbers import count, num

MOST_DRAWS = 6e6  # refits × rows × features
MOST_PROBES = 2000  # validation rows at which the refits are compared
MOST_SHOWN = 100  # rows of each training set


@dataclass(frozen=True)
class Bundle:
    """Entry r of `bias` (squared) and of `variance` is over the first r + 1 refits."""

    degree: int
    fits: Fits
    bias: Array
    variance: Array


def refits(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    clean = noiseless(s, study)
    samples = _samples(s, study, fresh=clean is not None)
    probes = study.validation.take(slice(MOST_PROBES))
    truth = true_values(clean, probes) if clean else probes.y
    bundles = [_bundle(s, study, d, samples, probes, truth) for d in (s.rival, s.degree)]
    name = "bias²" if clean else "bias² + noise"
    plane = plane_of(study, study.pool)
    pictures = [_bundle_panel(study, plane, bundle, samples, clean) for bundle in bundles]
    longest = max(max(bundle.bias[-1], bundle.variance[-1]) for bundle in bundles)
    captions = [
        f"After {count(r + 1, 'refit')}, {name} + variance is "
        + " and ".join(f"{num(b.bias[r] + b.variance[r], 3)} at degree {b.degree}" for b in bundles)
        + "."
        for r in range(s.refits)
    ]
    numbers = {
        f"{whose}{key}": getattr(bundle, field)
        for whose, bundle in zip(("rival_", ""), bundles, strict=True)
        for key, field in (("bias_squared", "bias"), ("variance", "variance"))
    }
    counts = np.arange(1, s.refits + 1)
    return Scene(
        [*pictures, *(_bars(bundle, name, longest) for bundle in bundles)],
        "01/01/01/01/23",
        step_timeline(counts, "refit"),
        captions,
        result={key: float(values[-1]) for key, values in numbers.items()},
        history={"refits": counts, **numbers},
        notice=Notice(_method(study, probes, truth, clean), all_rows_fix(s, study), alert=False),
    )


def _samples(s: Settings, study: Study, fresh: bool) -> list[Dataset]:
    """New rows from the generator, or else draws with replacement from the training rows."""
    m, rng = study.train.m, np.random.default_rng([s.seed, 3])
    draws = s.refits * m
    refuse_over(draws * study.whole.n, MOST_DRAWS, "refits × rows × features", "Refit less often.")
    if fresh:
        source = first_features(generate(s, size=draws, seed=s.seed + 2**32), study.train.n)
        picks = rng.permutation(draws)
    else:
        source, picks = study.pool, rng.integers(study.pool.m, size=draws)
    return [source.take(rows) for rows in picks.reshape(s.refits, m)]


def _bundle(
    s: Settings, study: Study, degree: int, samples: list[Dataset], probes: Dataset, truth: Array
) -> Bundle:
    basis = fits.basis_of(s, study, degree)
    fits.check_work(study, 2 * s.refits, study.train.m, degree, s.lam)
    fitted = fits.over_samples(s, basis, samples)
    predictions = sigmoid(fitted(probes.X)) if probes.classes else fitted(probes.X)
    so_far = [bias_and_variance(predictions[: r + 1], truth) for r in range(s.refits)]
    return Bundle(degree, fitted, *np.array(so_far).T)


def _method(study: Study, probes: Dataset, truth: Array, clean: Dataset | None) -> str:
    rows, where = count(study.train.m, "row"), count(probes.m, "validation row")
    if clean:
        return (
            f"Each refit has {rows} of its own. Bias is against the true function, at {where}. "
            f"Noise adds {num(((probes.y - truth) ** 2).mean(), 3)} to either error."
        )
    outputs = "h(x) against the labels" if probes.classes else "against the targets"
    return (
        f"Each refit draws {rows} from the {study.pool.m:,} training rows, with replacement. "
        f"With no true function known, bias is {outputs} of {where}, noise included."
    )


def _bundle_panel(
    study: Study, plane: Plane, bundle: Bundle, samples: list[Dataset], clean: Dataset | None
) -> Panel:
    """The refits so far, their average, and the rows behind the latest."""
    counts = np.arange(1, len(samples) + 1)[:, None]
    mean: dict[str, Any] = {"width": 4, "label": "average", "pinnable": True}
    marks: list[Mark]
    if plane.data.classes:
        scores = bundle.fits(plane.grid)
        strands = [level_lines(g, plane.x.range, plane.y.range, 0) for g in plane.square(scores)]
        average = plane.boundary(sigmoid(scores).cumsum(axis=0) / counts, 0.5, **mean)
        marks = plane.points(legend=False, opacity=0.6, size=7)
        among = study.pool.m
    else:
        inputs = plane.sweep(100)
        x, heights = inputs[:, 0], bundle.fits(inputs)
        strands = [(np.append(x, np.nan), np.append(y, np.nan)) for y in heights]
        average = Line(x, Each(heights.cumsum(axis=0) / counts), **mean)
        marks, among = _sample_and_truth(samples, clean), 0
    ends = Each(np.cumsum([len(x) for x, _ in strands]) - 1)
    xs, ys = map(np.concatenate, zip(*strands, strict=True))
    lines = Line(
        xs, ys, upto=ends, color="model", opacity=0.45, width=1.3, label="refits", hover=None
    )
    panel = data_panel(f"Degree {bundle.degree}", study, plane, [lines, *marks, average], among)
    return panel if plane.data.classes else replace(panel, editable=False)


def _sample_and_truth(samples: list[Dataset], clean: Dataset | None) -> list[Mark]:
    x, y = np.array(
        [(sample.X[:MOST_SHOWN, 0], sample.y[:MOST_SHOWN]) for sample in samples]
    ).swapaxes(0, 1)
    label = "latest rows" if samples[0].m <= MOST_SHOWN else f"{MOST_SHOWN} of the latest rows"
    marks: list[Mark] = [Points(Each(x), Each(y), color="muted", size=7, label=label)]
    if clean and clean.n == 1:
        along = np.argsort(clean.X[:400, 0])
        curve = clean.X[along, 0], clean.y[along]
        marks.append(Line(*curve, color="best", dash="dash", width=3, label="truth"))
    return marks


def _bars(bundle: Bundle, name: str, longest: float) -> Panel:
    """Both bundles' bars are on one scale."""
    values = np.column_stack([bundle.bias, bundle.variance])
    lengths, rows = np.minimum(values / (longest or 1), 1.1), np.array([1.0, 0.0])
    numbers = Each([[num(value, 3) for value in pair] for pair in values.tolist()])
    marks = [
        Boxes(0, rows - 0.36, Each(lengths), rows + 0.36, color=("alert", "model"), group=[0, 1]),
        Text(0, rows, [name, "variance"], align="right", dx=-0.5, size=1.1, hover=None),
        Text(Each(lengths), rows, numbers, align="left", dx=0.4, size=1.1, bold=True, hover=None),
    ]
    return Panel("", marks, Axis("", (-0.5, 1.4)), Axis("", (-0.6, 1.6)), axes=False)
