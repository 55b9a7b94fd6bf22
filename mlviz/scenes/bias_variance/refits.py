"""Two models, each fitted to many training sets: bias and variance made visible."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.diagnosis.refits import Refits, TrainingSets, refit
from mlviz.models.diagnosis.study import Study
from mlviz.models.frames import Frames
from mlviz.player.marks import Boxes, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Notice, Panel, Scene
from mlviz.scenes.bias_variance import report
from mlviz.scenes.bias_variance.panels import plane_of, sample_note
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import new_examples, noise_free_y, study_of
from mlviz.scenes.drawing.charts import span, step_timeline
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.scene import scene_of
from mlviz.words import Spoiler, later, say, say_count, sentences
from mlviz.words.numbers import num, vector

MOST_COMPARED = 2000  # validation examples at which the refits are compared
MOST_IN_A_ROW = 40  # validation examples along the picture of many features
MOST_DRAWN = 100  # examples of each training set
DRAWING_WORK = 1500  # for each feature of each example drawn, which bounds the memory too
TOTALS = {  # by whether the true function is known, and the number of models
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


@dataclass(frozen=True)
class Probe:
    """One value of x, with the true function and each refit's prediction there, as printed."""

    x: float
    truth: float
    predictions: Array


def refits(s: Settings, data: Dataset) -> Scene:
    """Show the refits of two degrees, one more in each frame, over bars of bias² and variance."""
    study = study_of(s, data)
    examples = study.validation.take(slice(MOST_COMPARED))
    truth = noise_free_y(s, examples)
    knows_truth = truth is not None
    sets = _training_sets(s, study, knows_truth)
    models = [
        refit(replace(study, degree=degree), sets, examples, examples.y if truth is None else truth)
        for degree in dict.fromkeys([s.rival, s.degree])
    ]
    history = {
        "rival_bias_squared": models[0].bias_squared,
        "rival_variance": models[0].variance,
        "bias_squared": models[-1].bias_squared,
        "variance": models[-1].variance,
    }
    fit = study.fit()
    result = report.result_of(study, fit)
    result |= {name: float(values[-1]) for name, values in history.items()}

    panels = []
    for model in models:
        panels.append(_picture(study, sets, model, examples))
        panels.append(_bars_panel(study, model, knows_truth, _longest_bar(models)))
    if s.exercise == "bias" and truth is not None and study.data.n == 1:
        result["probe"] = _probe(models[-1], examples, truth)
        panels[-2] = _with_probe(panels[-2], result["probe"])

    counts = np.arange(1, s.refits + 1)
    records = np.full(s.refits, len(fit.steps) - 1)
    frames = Frames(study.in_use, [fit] * s.refits, records, counts, s.refits - 1, "refits")
    notice = Notice(_method(study, examples, truth, models), alert=False)
    scene = scene_of(
        study.on_all_features(frames),
        panels,
        "02/02/02/02/13" if len(models) == 2 else "0/0/0/0/1",
        captions=[_caption(study, models, knows_truth, count) for count in counts.tolist()],
        with_scores=False,
        result=result,
        notice=lambda _: notice,
        timeline=lambda _: step_timeline(counts, "refit", later("refit {step:,} of {last:,}")),
    )
    return replace(scene, history={"refits": counts, **history})


def _training_sets(s: Settings, study: Study, knows_truth: bool) -> TrainingSets:
    """Generate new examples where the true function is known, and bootstrap where it is not."""
    count = s.refits * study.train.m
    training.afford(DRAWING_WORK * count * study.data.n, say("Use fewer refits."))
    if not knows_truth:
        return TrainingSets.bootstrapped(study, s.refits, s.seed)
    source, truth = new_examples(s, count)
    return TrainingSets.dealt(study.narrowed(source), truth, s.refits, s.seed)


def _written(study: Study, size: float) -> str:
    """Write a bias² or a variance. For classes too they are squared errors, of h(x)."""
    negligible = 1e-7 * np.ptp(study.data.extent[-1]) ** 2
    return num(size, 3) if size > negligible else "0"


def _caption(study: Study, models: list[Refits], knows_truth: bool, count: int) -> str:
    if count == 1:
        return say("One fit alone cannot tell bias from variance.")
    totals = [model.bias_squared[count - 1] + model.variance[count - 1] for model in models]
    total = say(
        TOTALS[knows_truth, len(models)],
        n=count,
        a=_written(study, totals[0]),
        b=_written(study, totals[-1]),
        rival=models[0].degree,
        degree=models[-1].degree,
    )
    return Spoiler(total)


def _method(study: Study, examples: Dataset, truth: Array | None, models: list[Refits]) -> str:
    """Say where the training sets come from, and what bias is measured against."""
    if truth is None:
        source = say_count(
            "Each refit is trained on a bootstrap sample: {n:,} of the {all:,} training examples, "
            "drawn with replacement.",
            "Each refit is trained on a bootstrap sample: {n:,} of the {all:,} training examples, "
            "all drawn with replacement.",
            study.train.m,
            all=study.pool.m,
        )
        noise = say("The true function is unknown, so bias and noise cannot be told apart.")
    else:
        source = say_count(
            "Each refit is trained on {n:,} new example.",
            "Each refit is trained on {n:,} new examples.",
            study.train.m,
        )
        noise = say(
            "Noise adds {noise} to the error of any model.",
            noise=report.written(study, ((examples.y - truth) ** 2).mean()),
        )
    scattered = [
        say(
            "At degree {degree} the refits vary too much to show their bias, so it is measured on "
            "one fit to all the examples.",
            degree=model.degree,
        )
        for model in models
        if model.bias_is_of_one_fit
    ]
    return sentences(source, noise, *scattered)


def _picture(study: Study, sets: TrainingSets, model: Refits, examples: Dataset) -> Panel:
    title = say("Degree {degree}", degree=model.degree)
    most_features = 2 if examples.classes else 1
    if study.data.n > 2 and examples.n > most_features:
        return _example_by_example(title, model, examples)
    if examples.classes:
        return _boundaries_panel(title, study, model)
    return _curves_panel(title, study, sets, model)


def _curves_panel(title: str, study: Study, sets: TrainingSets, model: Refits) -> Panel:
    """Draw the refits so far, their average, the latest training set and the true function."""
    plane = plane_of(study.pool)
    inputs = plane.sweep(100)
    heights = model.scores(inputs)
    drawn = sets.picks[:, :MOST_DRAWN]
    label = say("latest training set")
    if drawn.size < sets.picks.size:
        label = say("{n} of the latest training set", n=MOST_DRAWN)
    source = sets.source
    marks: list[Mark] = [
        _one_more_each_frame([_ended(inputs[:, 0], y) for y in heights]),
        Points(Each(source.X[drawn, 0]), Each(source.y[drawn]), color="muted", size=7, label=label),
    ]
    if sets.noise_free_y is not None and study.data.n == 1:
        order = np.argsort(source.X[:400, 0])
        x = source.X[order, 0]
        y = sets.noise_free_y[order]
        marks.append(Line(x, y, color="best", dash="dash", width=3, label=say("true function")))
    marks.append(_average_line(inputs[:, 0], heights))
    return Panel(title, marks, plane.x, plane.y, note=plane.note)


def _boundaries_panel(title: str, study: Study, model: Refits) -> Panel:
    """Draw the refits' decision boundaries so far, and where their average h(x) is 0.5."""
    plane = plane_of(study.pool)
    scores = model.scores(plane.grid)
    boundaries = [
        level_lines(grid, plane.x.range, plane.y.range, 0) for grid in plane.square(scores)
    ]
    marks = [
        _one_more_each_frame(boundaries),
        *plane.points(legend=False, opacity=0.6, size=7),
        plane.boundary(_running_mean(sigmoid(scores)), 0.5, width=4, label=say("average fit")),
    ]
    note = sentences(sample_note(plane.data.m, study.pool.m), plane.note)
    editable = study.data.drawable and study.train.n == study.data.n
    return Panel(title, marks, plane.x, plane.y, note=note, editable=editable)


def _example_by_example(title: str, model: Refits, examples: Dataset) -> Panel:
    """Draw each refit's prediction of each example, since many features cannot be drawn."""
    drawn = examples.take(slice(MOST_IN_A_ROW))
    predictions = model.scores(drawn.X)
    y = Axis(examples.target, span(examples.y, pad=0.1))
    if examples.classes:
        predictions = sigmoid(predictions)
        y = Axis("h(x)", span([0, 1], pad=0.1))
    order = predictions.mean(axis=0).argsort()
    predictions = predictions[:, order]
    places = np.arange(1, drawn.m + 1)
    marks = [
        _one_more_each_frame([_ended(places, row) for row in predictions]),
        _average_line(places, predictions),
        Points(places, drawn.y[order], color="heldout", hollow=True, size=8, label=say("actual")),
    ]
    x = Axis(say("validation examples, in order of prediction"), (0, drawn.m + 1), ticks=[])
    return Panel(title, marks, x, y)


def _running_mean(values: Array) -> Array:
    counts = np.arange(1, len(values) + 1)
    return np.asarray(values.cumsum(axis=0) / counts[:, None])


def _average_line(x: Array, heights: Array) -> Line:
    return Line(x, Each(_running_mean(heights)), width=4, label=say("average fit"), pinnable=True)


def _ended(x: Array, y: Array) -> tuple[Array, Array]:
    """Put a break after a line, so that another can follow it."""
    return np.append(x, np.nan), np.append(y, np.nan)


def _one_more_each_frame(lines: list[tuple[Array, Array]]) -> Line:
    ends = np.cumsum([len(x) for x, _ in lines]) - 1
    return Line(
        np.concatenate([x for x, _ in lines]),
        np.concatenate([y for _, y in lines]),
        upto=Each(ends),
        color="model",
        opacity=0.45,
        width=1.3,
        label=say("refits"),
        hover=None,
    )


def _probe(model: Refits, examples: Dataset, truth: Array) -> Probe:
    """Read the refits at the example where their average is furthest from the true function."""
    predictions = model.scores(examples.X)
    worst = np.abs(predictions.mean(axis=0) - truth).argmax()
    return Probe(examples.X[worst, 0], truth[worst].round(2), predictions[:, worst].round(2))


def _with_probe(panel: Panel, probe: Probe) -> Panel:
    low, high = panel.y.range
    marks = [
        Segments(probe.x, low, probe.x, high, color="muted", dash="dot", hover=None),
        Points(probe.x, probe.predictions, color="model", size=11),
        Points(probe.x, probe.truth, color="best", shape="diamond", size=14),
    ]
    note = say(
        "On the dotted line the true function is {truth}, and the refits predict {values}.",
        truth=num(probe.truth),
        values=vector(probe.predictions),
    )
    return replace(panel, marks=[*panel.marks, *marks], note=note)


def _longest_bar(models: list[Refits]) -> float:
    """Choose the bars' common scale. One enormous bar is cut off, or it would hide the others."""
    sizes = np.sort([[model.bias_squared[-1], model.variance[-1]] for model in models], axis=None)
    longest = sizes[-1] if len(models) == 1 else min(sizes[-1], 20 * sizes[-2])
    return float(longest) or 1.0


def _bars_panel(study: Study, model: Refits, knows_truth: bool, longest: float) -> Panel:
    names = [say("bias²") if knows_truth else say("bias² + noise"), say("variance")]
    sizes = np.column_stack([model.bias_squared, model.variance])
    lengths = Each(np.minimum(sizes / longest, 1.1))
    figures = [[_written(study, bias), _written(study, variance)] for bias, variance in sizes]
    rows = np.array([1.0, 0.0])
    marks = [
        Boxes(0, rows - 0.36, lengths, rows + 0.36, color=("alert", "model"), group=[0, 1]),
        Text(0, rows, names, align="right", dx=-0.5, size=1.1, hover=None),
        Text(lengths, rows, Each(figures), align="left", dx=0.4, size=1.1, bold=True, hover=None),
    ]
    return Panel("", marks, Axis("", (-0.5, 1.4)), Axis("", (-0.6, 1.6)), axes=False, spoiler=True)
