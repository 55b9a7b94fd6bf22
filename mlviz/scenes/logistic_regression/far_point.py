"""Why squash the score: a far point drags least squares, and leaves the sigmoid alone."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.narrowed import first_features, on_whole_rows
from mlviz.models.sigmoid import Sigmoid
from mlviz.player.marks import Color, Each, Line, Mark, Points
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.progress import in_turn
from mlviz.scenes.drawing.accuracy import on_held_out
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.findings import explain
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.one_feature import on_first_feature, with_points
from mlviz.scenes.logistic_regression.panels import MOST_MOVING, PROBABILITY_TICKS, examples
from mlviz.scenes.logistic_regression.settings import FAR, Settings
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

FRAMES = 18
NO_PULL = 25.0  # once the far point scores this, going further changes no digit of the fit


def far_point(s: Settings, full: Dataset) -> Scene:
    """Frame 0 is the data alone. Then one more positive example moves out on its own side."""
    data = first_features(full, 1)
    x, y = data.train.X[:, 0], data.train.y
    rising = x[y == 1].mean() >= x[y == 0].mean()
    edge, width = (x.max(), np.ptp(x) or 1) if rising else (x.min(), -np.ptp(x))
    distances = np.union1d(np.linspace(0, max(s.far, FAR), FRAMES)[:-1].round(6), [s.far, FAR])
    rest = int(distances.searchsorted(s.far))
    places = np.append(np.nan, edge + width * distances[1:])
    lines, fits = _fits(s, data.train, places)
    thetas = np.array([fit.learned.theta for fit in fits])
    cuts = np.array([(0.5 - lines[:, 0]) / lines[:, 1], -thetas[:, 0] / thetas[:, 1]])
    cuts[np.abs(cuts) < 1e-7 * abs(width)] = 0
    wrong = np.array(
        [((w @ with_bias(x).T >= h) != y).sum(axis=1) for w, h in ((lines, 0.5), (thetas, 0))]
    )
    captions = [_caption(cuts[:, k], wrong[:, k], fit, data.heldout) for k, fit in enumerate(fits)]
    plane = Plane(data, include=(places[-1], 1))
    main = on_first_feature(_fit_panel(plane, places, lines, thetas, cuts), s, full)
    outputs, layout = _three_outputs(plane, thetas), "000/000/000/123/123"
    pictures, layout = with_points([main, *outputs[full.n == 2 :]], layout, full, layout)
    labels = [say("far point at {place}", place=num(place, 3)) for place in places[1:]]
    return Scene(
        pictures,
        layout,
        Timeline("far", distances.tolist(), [say("no far point"), *labels], rest, "far"),
        captions,
        result={
            "theta": thetas[rest],
            "cost": float(fits[rest].costs[-1]),
            "stop": fits[rest].stop,
            "accuracy": 1 - wrong[1, rest] / len(y),
            "least_squares": lines[rest],
        },
        history={
            "far point": places,
            "least squares threshold": cuts[0],
            "logistic threshold": cuts[1],
        },
        notice=Notice(
            explain("no-optimum", {}), [Fix(say("Use λ = 0.1"), {"lam": 0.1})], alert=False
        )
        if "no-optimum" in fits[rest].findings
        else None,
        fit=on_whole_rows(fits[rest], full.train),
    )


def _fits(s: Settings, train: Dataset, places: Array) -> tuple[Array, list[Fit[Sigmoid]]]:
    """For each frame, the least-squares line and the logistic fit."""
    # Standardising is by the data alone, without the far point, so it comes to a change of λ.
    spread = fit_scaler(train.X)
    model = Logistic(lam=s.lam * float(spread.deviation[0]) ** 2 if s.scale else s.lam)
    training.afford(len(places) * training.work_of(model, train) / 3, say("Use fewer rows."))
    lines, fits = [], list[Fit[Sigmoid]]()

    def fit_with(place: float) -> None:
        X, y = np.append(train.X, place), np.append(train.y, 1)
        rows = Dataset.of(X, y, train.features, classes=train.classes) if fits else train
        lines.append(np.linalg.lstsq(with_bias(spread(rows.X)), rows.y)[0])
        if len(fits) > 1 and model.lam and fits[-1].scores(fits[-1].train.X[-1:])[0] > NO_PULL:
            fits.append(fits[-1])
        else:
            fits.append(model.solve(rows, fits[-1] if fits else None))

    in_turn(places.tolist(), fit_with)
    return spread.to_own_units(np.array(lines)), fits


def _caption(cuts: Array, wrong: Array, fit: Fit[Sigmoid], held: Dataset) -> str:
    line = say_count(
        "Least squares crosses 0.5 at {x}: {n:,} mistake.",
        "Least squares crosses 0.5 at {x}: {n:,} mistakes.",
        wrong[0],
        x=num(cuts[0], 3),
    )
    curve = say_count(
        "The sigmoid crosses at {x}: {n:,} mistake.",
        "The sigmoid crosses at {x}: {n:,} mistakes.",
        wrong[1],
        x=num(cuts[1], 3),
    )
    return sentences(
        line if np.isfinite(cuts[0]) else say("Least squares is level."),
        curve if np.isfinite(cuts[1]) else say("The sigmoid is level."),
        on_held_out(fit, held),
    )


def _fit_panel(plane: Plane, places: Array, lines: Array, thetas: Array, cuts: Array) -> Panel:
    x = np.union1d(np.linspace(*span(plane.data.X), 120), np.linspace(*plane.x.range, 60))
    curves: list[tuple[str, Color, Array]] = [
        (say("least squares"), "alert", lines @ with_bias(x).T),
        (say("logistic"), "model", sigmoid(thetas @ with_bias(x).T)),
    ]
    under: list[Mark] = [Line(plane.x.range, [0.5, 0.5], color="muted", width=1, hover=None)]
    for (name, color, curve), cut in zip(curves, cuts, strict=True):
        upright = Each(np.c_[cut, cut])
        under += [
            Line(upright, [-1, 2], color=color, dash="dash", width=2, hover=say("threshold")),
            Line(x, Each(curve), color=color, width=3, label=name, pinnable=True),
        ]
    at = Each(places[:, None])
    far = Points(
        at, 1, color="class1", shape="star", size=18, label=say("far point"), pinnable=True
    )
    y = Axis("h", (-0.2, 1.3), ticks=PROBABILITY_TICKS)
    return replace(plane.panel(say("Two fits"), under, [far]), y=y)


def _three_outputs(plane: Plane, thetas: Array) -> list[Panel]:
    """The logistic model's score z, passed through each of three functions."""
    rows = plane.drawn[:: -(-len(plane.drawn) // MOST_MOVING)]
    scores = thetas @ with_bias(plane.data.X[rows]).T
    reach = float(max(np.abs(scores).max(), 2))
    z = np.union1d(np.linspace(-reach, reach, 100), [-1e-9 * reach, 1e-9 * reach])
    x, unit = Axis("z = θᵀx", span(z)), Axis("h", (-0.12, 1.12), ticks=PROBABILITY_TICKS)
    outputs = [
        (say("Identity: linear regression"), z, scores, Axis("h", span(z))),
        (say("Step: the perceptron"), 1.0 * (z > 0), 1.0 * (scores > 0), unit),
        (say("Sigmoid: logistic regression"), sigmoid(z), sigmoid(scores), unit),
    ]
    return [
        Panel(
            title,
            [Line(z, curve, color="muted", width=2), examples(scores, h, plane.data.y[rows], 10)],
            x,
            y,
        )
        for title, curve, h, y in outputs
    ]
