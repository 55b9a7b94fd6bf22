"""Two models, each fitted to many training sets: bias and variance made visible."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Line, Mark, Points, Text
from mlviz.player.scene import Axis, Notice, Panel, Scene
from mlviz.scenes.bias_variance import fits
from mlviz.scenes.bias_variance.bundles import Bundle, Draws, bundle_of, draws_of
from mlviz.scenes.bias_variance.panels import data_panel, plane_of, sample_note
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study, true_values
from mlviz.scenes.drawing.charts import span, step_timeline
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

MOST_PROBES = 2000  # validation rows at which the refits are compared
MOST_LINED = 40  # validation rows along the picture of many features
MOST_SHOWN = 100  # rows of each training set
SUMS = {  # by whether the true function is known, and the number of degrees
    (True, 1): later("After {n} refits, bias² + variance is about {b}."),
    (False, 1): later("After {n} refits, bias² + noise + variance is about {b}."),
    (True, 2): later(
        "After {n} refits, bias² + variance is about {a} at degree {rival} "
        "and {b} at degree {degree}."
    ),
    (False, 2): later(
        "After {n} refits, bias² + noise + variance is about {a} at degree {rival} "
        "and {b} at degree {degree}."
    ),
}


def refits(s: Settings, data: Dataset) -> Scene:
    study = Study.of(s, data)
    probes = study.validation.take(slice(MOST_PROBES))
    clean = true_values(s, probes)
    known, truth = clean is not None, probes.y if clean is None else clean
    draws = draws_of(s, study, known)
    bundles = [
        bundle_of(s.model_copy(update={"degree": degree}), study, draws, probes, truth)
        for degree in dict.fromkeys((s.rival, s.degree))
    ]
    rival, own = bundles[0], bundles[-1]
    name = say("bias²") if known else say("bias² + noise")
    plane, many = plane_of(study.pool), study.whole.n > 2 and probes.n > 1 + bool(probes.classes)
    pictures = [
        _by_row(probes, bundle) if many else _bundle_panel(study, plane, bundle, draws)
        for bundle in bundles
    ]
    sizes = np.array([[bundle.bias[-1], bundle.variance[-1]] for bundle in bundles])
    # One enormous bar would leave the others invisible, so it is cut off.
    longest = min(sizes.max(), 20 * np.sort(sizes, axis=None)[-2] if len(bundles) > 1 else np.inf)
    bars = [_bars(study, bundle, name, longest) for bundle in bundles]
    captions = [say("One fit alone cannot tell bias from variance.")] + [
        say(
            SUMS[known, len(bundles)],
            n=r + 1,
            a=_written(study, rival.bias[r] + rival.variance[r]),
            b=_written(study, own.bias[r] + own.variance[r]),
            rival=s.rival,
            degree=s.degree,
        )
        for r in range(1, s.refits)
    ]
    numbers = {
        f"{whose}{key}": getattr(bundle, field)
        for whose, bundle in (("rival_", rival), ("", own))
        for key, field in (("bias_squared", "bias"), ("variance", "variance"))
    }
    counts, fit = np.arange(1, s.refits + 1), fits.single(s, study)
    return Scene(
        [panel for pair in zip(pictures, bars, strict=True) for panel in pair],
        "02/02/02/02/13" if len(bundles) > 1 else "0/0/0/0/1",
        step_timeline(counts, "refit", later("refit {step:,} of {last:,}")),
        captions,
        result=fits.result_of(study, fit) | {key: float(v[-1]) for key, v in numbers.items()},
        history={"refits": counts, **numbers},
        notice=Notice(_method(study, probes, clean, bundles), alert=False),
        fit=fits.on_all_features(study, fit),
    )


def _written(study: Study, size: float) -> str:
    """Bias and variance are squared errors, of h(x) for classes too."""
    slight = size < 1e-7 * np.ptp(study.whole.extent[-1]) ** 2
    return "0" if slight else num(size, 3) if study.whole.classes else study.written(size)


def _method(study: Study, probes: Dataset, clean: Array | None, bundles: list[Bundle]) -> str:
    if clean is None:
        how = say_count(
            "Each refit draws {n:,} row from the {all:,} training rows, with replacement.",
            "Each refit draws {n:,} rows from the {all:,} training rows, with replacement.",
            study.train.m,
            all=study.pool.m,
        )
        against = say("With no true function known, bias cannot be parted from noise.")
    else:
        how = say_count(
            "Each refit has {n:,} row of its own.",
            "Each refit has {n:,} rows of its own.",
            study.train.m,
        )
        noise = study.written(((probes.y - clean) ** 2).mean())
        against = sentences(
            say("Noise adds {noise} to the error.", noise=noise),
            say("What the average still wobbles by is not counted as bias."),
        )
    wild = [
        say(
            "At degree {degree} they scatter too widely to show a bias, so it is that of one fit "
            "to all the rows.",
            degree=degree,
        )
        for degree in sorted({bundle.degree for bundle in bundles if bundle.by_one_fit})
    ]
    return sentences(how, against, *wild)


def _bundle_panel(study: Study, plane: Plane, bundle: Bundle, draws: Draws) -> Panel:
    """The refits so far, their average, and the rows behind the latest."""
    counts = np.arange(1, len(draws.picks) + 1)[:, None]
    mean: dict[str, Any] = {"width": 4, "label": say("average"), "pinnable": True}
    marks: list[Mark]
    if plane.data.classes:
        scores = bundle.scores(plane.grid)
        strands = [level_lines(g, plane.x.range, plane.y.range, 0) for g in plane.square(scores)]
        average = plane.boundary(sigmoid(scores).cumsum(axis=0) / counts, 0.5, **mean)
        marks = plane.points(legend=False, opacity=0.6, size=7)
        note = sample_note(plane, study.pool.m)
    else:
        inputs = plane.sweep(100)
        x, heights = inputs[:, 0], bundle.scores(inputs)
        strands = [(np.append(x, np.nan), np.append(y, np.nan)) for y in heights]
        average = Line(x, Each(heights.cumsum(axis=0) / counts), **mean)
        marks, note = _sample_and_truth(draws, study.whole.n), ""
    title = say("Degree {degree}", degree=bundle.degree)
    panel = data_panel(title, study, plane, [_so_far(strands), *marks, average], note)
    return panel if plane.data.classes else replace(panel, editable=False)


def _by_row(probes: Dataset, bundle: Bundle) -> Panel:
    """No slice of many features is true to the rows, so this is what each refit says of each."""
    rows = probes.take(slice(MOST_LINED))
    said = sigmoid(bundle.scores(rows.X)) if rows.classes else bundle.scores(rows.X)
    order, x = said.mean(axis=0).argsort(), np.arange(1, rows.m + 1)
    said, counts = said[:, order], np.arange(1, len(said) + 1)[:, None]
    marks = [
        _so_far([(np.append(x, np.nan), np.append(y, np.nan)) for y in said]),
        Line(x, Each(said.cumsum(axis=0) / counts), width=4, label=say("average"), pinnable=True),
        Points(x, rows.y[order], color="heldout", hollow=True, size=8, label=say("actual")),
    ]
    across = Axis(say("validation rows, by average prediction"), (0, rows.m + 1), ticks=[])
    up = Axis(
        "h(x)" if rows.classes else rows.target,
        span(probes.y, [0, 1] if rows.classes else probes.y, pad=0.1),
    )
    return Panel(say("Degree {degree}", degree=bundle.degree), marks, across, up)


def _so_far(strands: list[tuple[Array, Array]]) -> Line:
    """One more strand with each frame."""
    ends, label = Each(np.cumsum([len(x) for x, _ in strands]) - 1), say("refits")
    x, y = map(np.concatenate, zip(*strands, strict=True))
    return Line(x, y, upto=ends, color="model", opacity=0.45, width=1.3, label=label, hover=None)


def _sample_and_truth(draws: Draws, features: int) -> list[Mark]:
    source, shown = draws.source, draws.picks[:, :MOST_SHOWN]
    some = shown.size < draws.picks.size
    label = say("{n} of the latest rows", n=MOST_SHOWN) if some else say("latest rows")
    x, y = Each(source.X[shown, 0]), Each(source.y[shown])
    marks: list[Mark] = [Points(x, y, color="muted", size=7, label=label)]
    if draws.truth is not None and features == 1:
        along = np.argsort(source.X[:400, 0])
        curve = source.X[along, 0], draws.truth[along]
        marks.append(Line(*curve, color="best", dash="dash", width=3, label=say("truth")))
    return marks


def _bars(study: Study, bundle: Bundle, name: str, longest: float) -> Panel:
    """Both bundles' bars are on one scale."""
    values = np.column_stack([bundle.bias, bundle.variance])
    lengths, rows = np.minimum(values / (longest or 1), 1.1), np.array([1.0, 0.0])
    numbers = Each([[_written(study, value) for value in pair] for pair in values.tolist()])
    marks = [
        Boxes(0, rows - 0.36, Each(lengths), rows + 0.36, color=("alert", "model"), group=[0, 1]),
        Text(0, rows, [name, say("variance")], align="right", dx=-0.5, size=1.1, hover=None),
        Text(Each(lengths), rows, numbers, align="left", dx=0.4, size=1.1, bold=True, hover=None),
    ]
    return Panel("", marks, Axis("", (-0.5, 1.4)), Axis("", (-0.6, 1.6)), axes=False)
