"""The views whose timeline is λ or the degree."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.echelon import Folded
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Table
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.equation import MOST_COLUMNS, SIZE, system_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.regularization.panels import VERTICES, coefficient_panel, error_panel, fit_panel
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.sweep import Sweep, sweep
from mlviz.words.numbers import num, percent, theta_name


def path(s: Settings, data: Dataset) -> Scene:
    swept = sweep(s, data, s.over)
    limit = (_limit(s, swept),) if s.penalised and not data.classes else ()
    panels = [
        fit_panel(swept, s.priced_note(len(swept.priced)), limit),
        error_panel(swept),
        coefficient_panel(swept, s.scale, bool(s.penalised)),
    ]
    return _scene(swept, panels, "00011/00022", _captions(swept))


def equation(s: Settings, data: Dataset) -> Scene:
    """The regularised normal equation, as λ grows along its diagonal."""
    swept = sweep(s, data, "lam")
    X, y = swept.terms(data.train.X), data.train.y
    conditions = _conditions(swept, X, y)
    header = list(map(theta_name, range(min(X.shape[1], MOST_COLUMNS))))
    thetas = [
        [["", *header], ["", *map(num, row)]]
        for row in swept.fits.trained[:, :MOST_COLUMNS].tolist()
    ]
    x, places = swept.axis
    finite = np.where(np.isfinite(conditions), conditions, np.nan)
    panels = [
        system_panel(X, y, swept.terms.names, swept.lams, swept.priced),
        Panel(
            "θ = (XᵀX + λL)⁻¹Xᵀy",
            [Table(Each(thetas), size=SIZE)],
            axes=False,
            note="In scaled units." * s.scale,
        ),
        curves_panel(
            "Condition number",
            [Curve(finite, x=places)],
            places,
            x,
            axis_for("κ", finite, log=True),
        ),
        fit_panel(swept, s.priced_note(len(swept.priced))),
    ]
    captions = [
        f"XᵀX + λL has condition number {num(condition, 3)}. Training error {num(error, 3)}."
        if condition < np.inf
        else "XᵀX + λL is singular and has no inverse. Of the many best θ, this is the shortest."
        for condition, error in zip(conditions.tolist(), swept.errors.tolist(), strict=True)
    ]
    layout = "/".join(["03"] * 4 + ["13"] * 2 + ["23"] * 5)
    scene = _scene(swept, panels, layout, captions)
    result = swept.result | {"condition": float(conditions[swept.rest])}
    return replace(scene, result=result, history={**scene.history, "condition": conditions})


def _conditions(swept: Sweep, X: Array, y: Array) -> Array:
    """Of XᵀX + λL at each frame: ∞ where it is singular."""
    folded = Folded.of(X, y)
    systems = (
        folded.penalised(np.sqrt(lam) * np.eye(X.shape[1])[swept.priced]) for lam in swept.lams
    )
    return np.array([system.condition for system in systems])


def _limit(s: Settings, swept: Sweep) -> Line:
    """The fit without the penalised terms, which is where a growing λ leads."""
    train = swept.data.train
    kept = ~swept.priced & (swept.terms.degrees <= s.degree)
    theta = linear.least_squares(swept.terms(train.X)[:, kept], train.y)
    inputs = Plane(swept.data).sweep(VERTICES)
    heights = swept.terms(inputs)[:, kept] @ theta
    return Line(inputs[:, 0], heights, color="best", dash="dash", width=2.5, label="without them")


def _captions(swept: Sweep) -> list[str]:
    def side(name: str, errors: Array, part: int) -> list[str]:
        said = [f"{name} error {num(error, 3)}" for error in errors.tolist()]
        if swept.accuracies is None:
            return said
        rights = swept.accuracies[part].tolist()
        return [f"{text}, {percent(right)} right" for text, right in zip(said, rights, strict=True)]

    sides = [side("Training", swept.errors, 0)]
    if swept.held is not None:
        sides.append(side("Held-out", swept.held, 1))
    return [
        f"Degree {degree}, λ = {num(lam, 3)}. {'. '.join(said)}."
        for degree, lam, *said in zip(
            swept.degrees.tolist(), swept.lams.tolist(), *sides, strict=True
        )
    ]


def _scene(swept: Sweep, panels: list[Panel], layout: str, captions: list[str]) -> Scene:
    return Scene(
        panels,
        layout,
        swept.timeline,
        captions,
        result=swept.result,
        history=swept.history,
        notice=swept.notice,
    )
