"""The views whose timeline is λ or the degree."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.echelon import Triangle
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.models.ridge import Ridge
from mlviz.player.marks import Line
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.descent_advice import exact_notice
from mlviz.scenes.drawing.descent_report import tidy, tidy_costs
from mlviz.scenes.drawing.equation import answer_panel, system_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.residuals import curve_inputs
from mlviz.scenes.regularization.panels import coefficient_panel, error_panel, fit_panel
from mlviz.scenes.regularization.settings import Settings
from mlviz.scenes.regularization.sweep import Sweep, sweep
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent


def path(s: Settings, data: Dataset) -> Scene:
    swept = sweep(s.exact(data), data, s.over)
    limit = (_limit(s, swept),) if s.penalised and data.n == 1 and not data.classes else ()
    panels = [
        fit_panel(swept, s.priced_note(len(swept.priced)), limit),
        error_panel(swept),
        coefficient_panel(swept, s.scale, bool(s.penalised)),
    ]
    return scene_of(swept, panels, "/".join(["01"] * 4 + ["02"] * 5), _captions(swept))


def equation(s: Settings, data: Dataset) -> Scene:
    """The regularised normal equation, as λ grows along its diagonal."""
    swept = sweep(Ridge(s.degree, s.lam, s.scale, s.penalised), data, "lam")
    X, y, lams = swept.terms(data.train.X), data.train.y, swept.values
    triangle, rows = Triangle.of(X, y), np.eye(X.shape[1])[swept.priced]
    conditions = np.array([triangle.penalised(np.sqrt(lam) * rows).condition for lam in lams])
    x, places = swept.axis
    finite = np.where(np.isfinite(conditions), conditions, np.nan)
    kappa, curve = axis_for("κ", finite, log=True), Curve(finite, x=places)
    panels = [
        system_panel(X, y, swept.terms.names, lams, swept.priced),
        answer_panel("θ = (XᵀX + λL)⁻¹Xᵀy", {"": tidy(swept.thetas, X, y)}, s.scale),
        curves_panel(say("Condition number"), [curve], places, x, kappa, whole=True),
        fit_panel(swept, s.priced_note(len(swept.priced))),
    ]
    form = say("XᵀX + λL has condition number {condition}. The training error is {error}.")
    none = say("XᵀX + λL is singular and has no inverse. Of the many best θ, this is the shortest.")
    captions = [
        form.format(condition=num(condition, 3), error=num(error, 3))
        if condition < np.inf
        else none
        for condition, error in zip(
            conditions.tolist(), tidy_costs(swept.errors[0], y), strict=True
        )
    ]
    narrow, wide = ["03"] * 4 + ["13"] * 2 + ["23"] * 5, ["03"] * 5 + ["23"] * 4 + ["11"] * 2
    scene = scene_of(swept, panels, "/".join(narrow if X.shape[1] <= 5 else wide), captions)
    why = say("The lasso has no normal equation, since |θ| has no slope at 0. This is ridge's.")
    return replace(
        scene,
        result=swept.result | {"condition": float(conditions[swept.rest])},
        history=swept.history | {"condition": conditions},
        notice=s.ridge_only(why) or scene.notice,
    )


def _limit(s: Settings, swept: Sweep) -> Line:
    """The fit without the penalised terms, which is where a growing λ leads."""
    train, terms = swept.data.train, swept.terms
    kept = ~swept.priced & (terms.degrees <= s.degree)
    theta = least_squares(terms(train.X)[:, kept], train.y)
    inputs = curve_inputs(Plane(swept.data), s.degree)
    heights, name = terms(inputs)[:, kept] @ theta, say("without them")
    return Line(inputs[:, 0], heights, color="best", dash="dash", width=2.5, label=name)


def _captions(swept: Sweep) -> list[str]:
    history, first = swept.history, say("Degree {degree}, λ = {lam}.")
    settings = zip(history["degree"].tolist(), history["lam"].tolist(), strict=True)
    columns = [[first.format(degree=degree, lam=num(lam, 3)) for degree, lam in settings]]
    errors, held = tidy_costs(swept.errors, swept.data.y), len(swept.parts) > 1
    if swept.data.classes:
        forms = (
            say("Training: log loss {error}, {share} right."),
            say("Held out: log loss {error}, {share} right."),
        )
        for form, values, shares in zip(forms, errors, swept.accuracies.tolist(), strict=False):
            both = zip(values, shares, strict=True)
            columns.append([form.format(error=num(e, 3), share=percent(p)) for e, p in both])
    else:
        form = say("Half the mean squared error is {training} in training.")
        if held:
            form = say("Half the mean squared error is {training} in training and {held} held out.")
        pairs = zip(errors[0], errors[-1], strict=True)
        columns.append([form.format(training=num(a, 3), held=num(b, 3)) for a, b in pairs])
    if "zeros" in history:
        columns.append([zeros_said(zeros) for zeros in history["zeros"].tolist()])
    return [sentences(*said) for said in zip(*columns, strict=True)]


def zeros_said(zeros: int) -> str:
    if not zeros:
        return say("No weight is 0.")
    return say_count("{n} weight is exactly 0.", "{n} weights are exactly 0.", zeros)


def _notice(swept: Sweep) -> Notice | None:
    fit, model = swept.fits[swept.rest], swept.model
    if not swept.data.classes:
        return exact_notice(fit)
    if "no-optimum" in fit.findings and model.lam == 0:
        text = say("With λ = 0, θ has no optimum on these rows: it grows without end.")
    elif "no-optimum" in fit.findings:
        text = say("The unpenalised terms separate training rows, so θ grows without end.")
    elif "unfinished" in fit.findings:
        text = say("Newton's method had not settled: J is nearly flat in some direction.")
    else:
        return None
    fix = Fix(
        say("Use λ = 1 on every standardised term"), {"lam": 1, "penalised": "", "scale": True}
    )
    return Notice(text, [fix] * (model != replace(model, lam=1, penalised=(), scale=True)), False)


def scene_of(swept: Sweep, panels: list[Panel], layout: str, captions: list[str]) -> Scene:
    return Scene(
        panels,
        layout,
        swept.timeline,
        captions,
        result=swept.result,
        history=swept.history,
        notice=_notice(swept),
        fit=swept.fits[swept.rest],
    )
