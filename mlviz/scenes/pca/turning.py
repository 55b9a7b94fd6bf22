"""A line that turns about the mean. PCA picks the angle with the most variance along it."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import Frames, of_fits
from mlviz.models.mapped import standardised
from mlviz.models.pca import Lines, unit_vectors
from mlviz.models.predictor import Predictor
from mlviz.player.marks import Each, Line, Mark, Points, Segments
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import setting_timeline
from mlviz.scenes.pca.components import result_of, scree, scree_panel
from mlviz.scenes.pca.settings import Settings, model_of
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num, percent

ANGLES = np.arange(0, 181, 4.0)
MOST_RESIDUALS = 150


def turning_line(s: Settings, data: Dataset) -> Scene:
    """Turn the line through every angle. The result and the model are those of PCA itself."""
    if data.n < 2:  # there is no plane to turn in
        return scree(s, data)
    fit = training.fit(model_of(s), data.train, say("Use fewer features."))
    lines = Lines(fit)
    angles = np.union1d(ANGLES, [s.angle, round(lines.best_angle, 1)])
    frames = of_fits(lines.fits(angles), "angle", angles, data, int(angles.searchsorted(s.angle)))
    along = lines.variances(angles)
    away = np.where(along < (1 - 1e-14) * lines.total_variance, lines.total_variance - along, 0)

    curves = [
        Curve(along, say("variance along"), x=angles),
        Curve(away, say("squared residual"), "alert", x=angles),
    ]
    degrees = Axis(say("angle"), (-5, 185), ticks=[(a, f"{a}°") for a in range(0, 181, 45)])
    up = axis_for(say("mean square"), [lines.total_variance], zero=True)
    panels = [
        _line_panel(frames, lines, s.scale),
        curves_panel(
            say("Variance + residual is constant"), curves, frames.places, degrees, up, whole=True
        ),
        replace(scree_panel([fit] * len(frames)), spoiler=True),
    ]
    pairs = zip(frames.own_part(along).tolist(), frames.own_part(away).tolist(), strict=True)
    notice = notice_of(fit)
    scene = scene_of(
        frames,
        panels,
        captions=[_caption(*pair) for pair in pairs],
        result={**result_of(fit), "cost": float(fit.costs[0]), "best_angle": lines.best_angle},
        history={"variance": along},
        notice=lambda line: notice,
        timeline=_timeline,
    )
    return replace(scene, model=Predictor(fit))


def _timeline(frames: Frames) -> Timeline:
    return setting_timeline(frames, [f"{num(angle)}°" for angle in frames.places.tolist()])


def _caption(along: float, away: float) -> str:
    return Spoiler(
        say(
            "The variance along the line is {along}, or {share} of these two features' total. The "
            "mean squared residual is {away}.",
            along=num(along, 3),
            share=percent(along / ((along + away) or 1)),
            away=num(away, 3),
        )
    )


def _line_panel(frames: Frames, lines: Lines, is_scaled: bool) -> Panel:
    """Draw the line with its perpendicular residuals, in the units where they are perpendicular."""
    data = frames.data
    scaler = frames.fit.learned.scaler
    mean = np.zeros(2) if is_scaled else scaler.mean[:2]
    if is_scaled:
        names = [say("{name}, standardised", name=name) for name in data.features]
        data = standardised(data, scaler, names)
    plane = Plane(data, equal=True)
    reach = np.ptp(plane.x.range) + np.ptp(plane.y.range)

    def ends(angles: Array | float) -> list[Array]:
        """Return x and y at both ends of the line at each angle."""
        offsets = np.multiply.outer(unit_vectors(angles), [-reach, reach])
        return [mean[j] + offsets[..., j, :] for j in range(2)]

    examples = plane.places[plane.drawn[:: int(np.ceil(len(plane.drawn) / MOST_RESIDUALS))]]
    u = unit_vectors(frames.places)
    z = u @ (examples - mean).T
    feet = [Each(mean[j] + z * u[:, j, None]) for j in range(2)]
    x, y = ends(frames.places)
    regression = ends(lines.regression_angle)
    under: list[Mark] = [
        Line(regression[0], regression[1], dash="dash", label=say("regression"), spoiler=True),
        Segments(examples[:, 0], examples[:, 1], feet[0], feet[1], color="alert", hover=None),
        Line(Each(x), Each(y), color="model", width=4, label=say("the line"), pinnable=True),
        Points(feet[0], feet[1], color="model", size=7, hover=None),
    ]
    note = plane.sampling
    if data.n > 2:
        note = sentences(say("The line uses only the first two of {n} features.", n=data.n), note)
    panel = replace(plane.panel(say("Projection onto a line"), under), note=note)
    if not is_scaled:
        return panel
    return replace(panel, editable=False, row_at=None, place_of=lambda X: tuple(scaler(X).T[:2]))
