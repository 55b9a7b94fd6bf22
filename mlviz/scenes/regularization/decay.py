"""Weight decay: each step of penalised descent as a shrink, then a move down the error."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.player.marks import Each, Mark, Points, Segments
from mlviz.player.scene import Scene
from mlviz.scenes.drawing import descent_report as report
from mlviz.scenes.drawing.charts import Curve, step_timeline, thin
from mlviz.scenes.drawing.cost_map import CostMap, weights_pair
from mlviz.scenes.drawing.descent_advice import descent_notice, exact_notice
from mlviz.scenes.drawing.step_table import step_table
from mlviz.scenes.regularization.settings import Settings
from mlviz.words import say
from mlviz.words.sums import total


def decay(s: Settings, data: Dataset) -> Scene:
    fit = training.fit(s.descending(), data.train)
    land, run, alpha, m = fit.learned.land, fit.learned.run, fit.learned.alpha, fit.train.m
    plain = replace(s.descending(), lam=0).landscape(data.train)
    shown, pair = thin(run.steps), weights_pair(len(land.start))
    now = run.thetas[shown]
    slopes = np.array([plain.cost(theta)[1] for theta in now])
    shrunk, stepped = linear.decay_step(now, slopes, alpha, land.prices, m)
    keep = 1 - alpha * land.prices / m
    cost_map = CostMap(plain, s.scale, aspect=1.3, pair=pair)
    settled = land.optimum[list(pair)]
    bare = now * (land.prices == 0)
    marks: list[Mark] = [
        Points(*settled, color="best", hollow=True, size=15, label=say("best with λ")),
        cost_map.path(run, shown, width=1.5, opacity=0.6),
        *_arrows(*(thetas[:, pair] for thetas in (now, shrunk, stepped, bare))),
    ]
    curves = [
        Curve(run.costs, say("with penalty")),
        Curve(plain.cost.costs(run.thetas), say("error alone"), "class0"),
    ]
    columns = [
        (say("now"), "{}", report.tidy(now, land.X, land.y)),
        ("× (1 − αλ/m)", "× {}", keep),
        (say("− α·slope"), "− {}", report.tidy(alpha * slopes, land.X, land.y)),
    ]
    panels = [
        cost_map.panel(say("Error alone"), marks, best=say("best without")),
        step_table(columns, lambda t, k, p: total(t * k, -p), s.scale),
        report.cost_panel(curves, shown, land.least),
    ]
    why = say("Weight decay is descent on the ridge penalty, so that is shown, and not the lasso.")
    extras = {"unpenalised": plain.exact.learned.own[0], "keep": float(keep.min())}
    overshoot = descent_notice(fit) if "overshoot" in fit.findings else None
    return Scene(
        panels,
        "00011/00022/00022" if len(keep) < 4 else "00011/00022",
        step_timeline(shown),
        report.captions_of(fit, shown),
        result=report.result_of(fit) | extras,
        history=report.history_of(fit),
        notice=s.ridge_only(why) or overshoot or exact_notice(land.exact),
        fit=fit,
    )


def _arrows(now: Array, shrunk: Array, stepped: Array, bare: Array) -> list[Mark]:
    """Both leave θ, and their sum is the step. Shrinking heads for `bare`: no penalised weight."""
    pulled = now + stepped - shrunk
    a, b, c, d = (list(map(Each, thetas.T)) for thetas in (now, shrunk, pulled, stepped))
    return [
        Segments(Each(bare[:, 0]), Each(bare[:, 1]), *a, color="muted", dash="dot", hover=None),
        *(Segments(*tip, *d, color="muted", dash="dash", hover=None) for tip in (b, c)),
        Segments(*a, *b, color="alert", width=3.5, arrow=True, label=say("shrink")),
        Segments(*a, *c, color="class0", width=3.5, arrow=True, label=say("gradient")),
    ]
