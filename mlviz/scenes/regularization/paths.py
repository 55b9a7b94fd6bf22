"""The views whose timeline is λ or the degree."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.exact import penalised_mask
from mlviz.models.frames import Frames
from mlviz.models.lasso import Lasso
from mlviz.models.penalties import condition_numbers, without_penalised
from mlviz.models.ridge import Ridge
from mlviz.models.rounding import tidy_thetas
from mlviz.player.marks import Line, Mark
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.equation import answer_panel, system_panel
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.weights import weights_panel
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.sweep import penalised_thetas, sweep, widest_terms
from mlviz.scenes.sweeps.tabs import TabSweep
from mlviz.scenes.sweeps.views import Plan
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num


def path(s: Settings, data: Dataset, plan: Plan) -> Scene:
    """Show the fit, its errors and its weights as λ or the degree grows."""
    frames = sweep(s.exact(data), data, s.over, plan.typed(s.over))
    swept = TabSweep.of(plan, frames, _metric(data))
    panels = [
        _fit_panel(s, frames),
        swept.panel(),
        coefficients_panel(s, frames),
    ]
    captions = []
    for fit in frames.fits:
        model: Any = fit.model
        caption = say("Degree {degree}, λ = {lam}.", degree=model.degree, lam=num(model.lam, 3))
        if isinstance(model, Lasso):
            caption = sentences(caption, zeros_sentence(fit.learned.own[0]))
        captions.append(caption)
    layout = "/".join(["01"] * 4 + ["02"] * 5)
    columns = columns_of(frames)
    result = result_of(frames, columns)
    return scene_of(
        frames,
        panels,
        layout,
        captions=captions,
        result=result,
        history=columns,
        notice=swept.notice,
    )


def equation(s: Settings, data: Dataset) -> Scene:
    """Show the regularised normal equation, as λ grows along its diagonal."""
    frames = sweep(Ridge(s.degree, s.lam, s.scale, s.penalised), data, "lam")
    terms = widest_terms(frames)
    X = terms(data.train.X)
    y = data.train.y
    is_penalised = penalised_mask(s.penalised, X.shape[1])
    remedy = say("Lower the degree, or choose fewer features.")
    conditions = condition_numbers(X, y, frames.whole.places, is_penalised, remedy)
    finite = np.where(np.isfinite(conditions), conditions, np.nan)
    panels = [
        system_panel(X, y, terms.names, frames.places, is_penalised),
        answer_panel(
            "θ = (XᵀX + λL)⁻¹Xᵀy",
            {"": tidy_thetas(penalised_thetas(frames, s.scale), X, y)},
            s.scale,
        ),
        timeline_panel(
            frames, say("Condition number"), [Curve(finite)], axis_for("κ", finite, log=True)
        ),
        _fit_panel(s, frames),
    ]
    conditions = frames.own_part(conditions)
    captions = [
        say("XᵀX + λL has condition number {condition}.", condition=num(condition, 3))
        if condition < np.inf
        else say("XᵀX + λL has no inverse.")
        for condition in conditions.tolist()
    ]
    if X.shape[1] <= 5:
        layout = "/".join(["03"] * 4 + ["13"] * 2 + ["23"] * 5)
    else:
        layout = "/".join(["03"] * 5 + ["23"] * 4 + ["11"] * 2)
    columns = columns_of(frames) | {"condition": conditions}
    why = say("The lasso has no normal equation, since |θ| has no slope at 0. This is ridge's.")
    return scene_of(
        frames,
        panels,
        layout,
        captions=captions,
        result=result_of(frames, columns),
        history=columns,
        notice=lambda fit: s.ridge_only(why) or notice_of(fit),
    )


def columns_of(frames: Frames) -> dict[str, Array]:
    """Return what this page adds to the history: both settings, the errors and the zeros."""
    models: list[Any] = [fit.model for fit in frames.fits]
    metric = _metric(frames.data)
    columns = {
        "degree": np.array([model.degree for model in models]),
        "lam": np.array([model.lam for model in models]),
        "error": frames.training(metric),
    }
    if frames.has_validation:
        columns["heldout_error"] = frames.validation(metric)
    if isinstance(models[0], Lasso):
        columns["zeros"] = np.array([np.sum(fit.learned.own[0, 1:] == 0) for fit in frames.fits])
    return columns


def result_of(frames: Frames, columns: dict[str, Array]) -> dict[str, Any]:
    """Return those columns at rest, and the value that is best on the validation set."""
    result = {name: values[frames.rest].item() for name, values in columns.items()}
    if frames.has_validation:
        best = frames.whole.validation(_metric(frames.data)).argmin()
        result[f"best_{frames.over}"] = frames.whole.places[best].item()
    return result


def zeros_sentence(theta: Array) -> str:
    """Say how many weights are exactly 0."""
    zeros = int(np.sum(theta[1:] == 0))
    if not zeros:
        return say("No weight is 0.")
    return say_count("The lasso sets {n} weight to 0.", "The lasso sets {n} weights to 0.", zeros)


def _metric(data: Dataset) -> str:
    return "log_loss" if data.classes else "mse"


def _fit_panel(s: Settings, frames: Frames) -> Panel:
    picture = DataPicture(frames, "features", aspect=1.2)
    under: list[Mark] = []
    if s.penalised and frames.data.n == 1 and not frames.data.classes:
        under.append(_without_penalised_terms(s, picture))
    note = s.priced_note(len(widest_terms(frames).names))
    return picture.panel(say("Fit"), under, note=note)


def _without_penalised_terms(s: Settings, picture: DataPicture) -> Line:
    """Return the fit that leaves out the penalised terms, which is where a growing λ leads."""
    train = picture.data.train
    terms = widest_terms(picture.frames)
    left_out = penalised_mask(s.penalised, len(terms.names)) | (terms.degrees > s.degree)
    theta = without_penalised(terms(train.X), train.y, left_out)
    inputs = picture.curve_inputs
    line = Line(inputs[:, 0], terms(inputs) @ theta, color="best", dash="dash")
    return replace(line, label=say("without those terms"), spoiler=True)


def coefficients_panel(s: Settings, frames: Frames) -> Panel:
    """Draw each weight over the timeline, as the penalty sees it."""
    terms = widest_terms(frames)
    weights = penalised_thetas(frames.whole, s.scale)[:, 1:]
    names = frames.data.features if terms.degree == 1 else terms.names[1:]
    label = say("θⱼ (standardised)") if s.scale else "θⱼ"
    if not s.penalised:
        return weights_panel(frames, weights, names, label)
    free = np.flatnonzero(~penalised_mask(s.penalised, len(terms.names))[1:]).tolist()
    note = say("Dashed weights are not penalised.")
    return weights_panel(frames, weights, names, label, free, note)
