"""Why squash the score: a far point drags least squares, and leaves the sigmoid alone."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array
from mlviz.player.marks import Color, Each, Line, Mark, Points
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.one_feature import first_feature, simplified
from mlviz.scenes.logistic_regression.panels import CHANCES, MOST_MOVING, examples
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.words.numbers import count, num

FRAMES = 31
NEWTON_STEPS = 40


def far_point(s: Settings, full: Dataset) -> Scene:
    """Frame 0 is the data alone. Then one more positive example moves out on its own side."""
    data = first_feature(full)
    x, y = data.train.X[:, 0], data.train.y
    rising = x[y == 1].mean() >= x[y == 0].mean()
    edge, width = (x.max(), np.ptp(x) or 1) if rising else (x.min(), -np.ptp(x))
    distances = np.linspace(0, s.far, FRAMES)
    places = np.append(np.nan, edge + width * distances[1:])
    lines, thetas, costs = _fits(s, x, y, places)
    cuts = {
        "least squares": (0.5 - lines[:, 0]) / lines[:, 1],
        "logistic": -thetas[:, 0] / thetas[:, 1],
    }
    wrong = {
        "least squares": [int(((a + b * x >= 0.5) != y).sum()) for a, b in lines],
        "logistic": [int(((a + b * x >= 0) != y).sum()) for a, b in thetas],
    }
    captions = [
        "   ·   ".join(
            f"{name.capitalize()} "
            + (f"crosses 0.5 at {num(cut[k], 3)}" if np.isfinite(cut[k]) else "is level")
            + f", with {count(wrong[name][k], 'mistake')}"
            for name, cut in cuts.items()
        )
        for k in range(FRAMES)
    ]
    plane = Plane(data, include=(places[-1], 1))
    fits = _fit_panel(plane, places, lines, thetas, cuts, simplified(s, full))
    labels = ["no far point", *(f"far point at {num(place, 3)}" for place in places[1:])]
    endless = s.lam == 0 and logistic.separates(thetas[-1], with_bias(x), y)
    return Scene(
        [replace(fits, editable=full.n == 1), *_three_outputs(plane, thetas)],
        "000/000/000/123/123",
        Timeline("far", distances.tolist(), labels),
        captions,
        result={
            "theta": thetas[-1],
            "cost": float(costs[-1]),
            "accuracy": 1 - wrong["logistic"][-1] / len(y),
            "least_squares": lines[-1],
        },
        history={"far point": places, **{f"{name} threshold": cut for name, cut in cuts.items()}},
        notice=_ENDLESS if endless else None,
    )


_ENDLESS = Notice(
    "These classes can be separated and λ = 0, so there is no finite optimum: "
    "the sigmoid would steepen for ever.",
    [Fix("Use λ = 0.1", {"lam": 0.1})],
    alert=False,
)


def _fits(s: Settings, x: Array, y: Array, places: Array) -> tuple[Array, Array, Array]:
    """For each frame, the least-squares line, the logistic θ and its cost."""
    # Both are solved on the standardised feature; an unscaled λ is converted to match.
    spread = fit_scaler(x[:, None])
    lam = s.lam if s.scale else s.lam / spread.deviation[0] ** 2
    lines, thetas, costs, theta = [], [], [], np.zeros(2)
    for k, place in enumerate(places):
        X = with_bias(spread(np.append(x, place) if k else x))
        labels = np.append(y, 1.0)[: len(X)]
        theta, cost = _logistic(X, labels, lam, theta)
        lines.append(np.linalg.lstsq(X, labels)[0])
        thetas.append(theta)
        costs.append(cost)
        tick(k / len(places))
    return (
        spread.to_own_units(np.array(lines)),
        spread.to_own_units(np.array(thetas)),
        np.array(costs),
    )


def _logistic(X: Array, y: Array, lam: float, start: Array) -> tuple[Array, float]:
    problem = Problem(
        lambda theta: logistic.cost_and_gradient(theta, X, y, lam),
        hessian=lambda theta: logistic.hessian(theta, X, lam),
    )
    run = minimise(problem, start, "newton", NEWTON_STEPS)
    return run.thetas[-1], run.costs[-1]


def _fit_panel(
    plane: Plane, places: Array, lines: Array, thetas: Array, cuts: dict[str, Array], note: str
) -> Panel:
    near = np.linspace(*span(plane.data.X), 120)
    x = np.union1d(near, np.linspace(*plane.x.range, 60))
    curves = {"least squares": lines @ with_bias(x).T, "logistic": sigmoid(thetas @ with_bias(x).T)}
    colors: dict[str, Color] = {"least squares": "alert", "logistic": "model"}
    under: list[Mark] = [Line(plane.x.range, [0.5, 0.5], color="muted", width=1, hover=None)]
    for name, color in colors.items():
        cut = Each(np.repeat(cuts[name][:, None], 2, axis=1))
        under += [
            Line(cut, [-1, 2], color=color, dash="dash", width=2, hover=f"{name} threshold"),
            Line(x, Each(curves[name]), color=color, width=3, label=name, pinnable=True),
        ]
    far = Points(Each(places[:, None]), 1, color="class1", shape="star", size=16, label="far point")
    y = Axis("h", (-0.2, 1.3), ticks=CHANCES)
    return replace(plane.panel("Two fits", under, [far], note), y=y)


def _three_outputs(plane: Plane, thetas: Array) -> list[Panel]:
    """The logistic model's score z, passed through each of three functions."""
    rows = plane.drawn[:: -(-len(plane.drawn) // MOST_MOVING)]
    scores = thetas @ with_bias(plane.data.X[rows]).T
    reach = float(max(np.abs(scores).max(), 2))
    z = np.union1d(np.linspace(-reach, reach, 100), [-1e-9 * reach, 1e-9 * reach])
    x, unit = Axis("z = θᵀx", span(z)), Axis("h", (-0.12, 1.12), ticks=CHANCES)
    outputs = [
        ("Identity: linear regression", z, scores, Axis("h", span(z))),
        ("Step: the perceptron", 1.0 * (z > 0), 1.0 * (scores > 0), unit),
        ("Sigmoid: logistic regression", sigmoid(z), sigmoid(scores), unit),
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
