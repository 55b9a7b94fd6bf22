"""Weight decay: each step of regularised descent as a shrink, then a move down the error."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.run import Array
from mlviz.models.frames import over_steps
from mlviz.models.ridge import Descent
from mlviz.models.rounding import tidy_thetas
from mlviz.player.marks import Each, Mark, Points, Segments
from mlviz.player.scene import Scene
from mlviz.scenes.drawing.charts import Curve
from mlviz.scenes.drawing.cost_map import CostMap, weights_pair
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.findings import notice_of_short_run
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.step_table import step_table
from mlviz.scenes.regularization.settings import Settings
from mlviz.words import say
from mlviz.words.sums import total


def decay(s: Settings, data: Dataset) -> Scene:
    """Show each step as two arrows, on a map of the cost without its penalty."""
    frames = over_steps(s.descending(), data)
    descent: Descent = frames.fit.learned
    landscape = descent.landscape
    X = landscape.X
    y = landscape.y
    unpenalised = replace(s.descending(), lam=0).landscape(data.train)

    now = descent.thetas[frames.records]
    gradients = unpenalised.cost.gradients(now)
    shrunk, stepped = linear.decay_step(now, gradients, descent.alpha, landscape.lambdas, len(y))
    fully_shrunk = now * (landscape.lambdas == 0)
    factors = 1 - descent.alpha * landscape.lambdas / len(y)

    cost_map = CostMap(unpenalised, s.scale, aspect=1.3, pair=weights_pair(len(factors)))
    pair = cost_map.pair
    best = Points(*landscape.optimum[pair], color="best", hollow=True, size=15, spoiler=True)
    marks = [
        replace(best, label=say("best with λ")),
        cost_map.path(descent.run, frames.places, width=1.5, opacity=0.6),
        *_arrows(now[:, pair], shrunk[:, pair], stepped[:, pair], fully_shrunk[:, pair]),
    ]
    columns = [
        (say("now"), "{}", tidy_thetas(now, X, y)),
        ("× (1 − αλ/m)", "× {}", factors),
        (say("− α·gradient"), "− {}", tidy_thetas(descent.alpha * gradients, X, y)),
    ]
    steps = frames.fit.steps
    curves = [
        Curve(descent.run.costs, say("with penalty"), x=steps),
        Curve(unpenalised.cost.costs(descent.thetas), say("without penalty"), "class0", x=steps),
    ]
    panels = [
        cost_map.panel(say("Cost without the penalty"), marks, best=say("best without")),
        step_table(columns, lambda theta, factor, move: total(theta * factor, -move), s.scale),
        timeline_panel(frames, say("Cost"), curves, "J"),
    ]
    layout = "00011/00022/00022" if len(factors) < 4 else "00011/00022"
    if s.exercise:  # the table would work it out
        del panels[1]
        layout = "00011"
    result = {
        **landscape.summary,
        "unpenalised": unpenalised.summary["optimum"],
        "keep": float(factors.min()),
    }
    why = say("Weight decay is descent on the ridge penalty, so that is shown, and not the lasso.")
    return scene_of(
        frames,
        panels,
        layout,
        with_scores=frames.has_validation,
        result=result,
        notice=lambda fit: s.ridge_only(why) or notice_of_short_run(fit),
    )


def _arrows(now: Array, shrunk: Array, stepped: Array, fully_shrunk: Array) -> list[Mark]:
    """Draw the two parts of a step. Both leave θ, and their sum is the step."""

    def stroke(start: Array, end: Array) -> Segments:
        return Segments(
            *map(Each, start.T), *map(Each, end.T), color="muted", dash="dash", hover=None
        )

    def arrow(end: Array, label: str) -> Segments:
        return Segments(*map(Each, now.T), *map(Each, end.T), width=3.5, arrow=True, label=label)

    downhill = now + stepped - shrunk
    return [
        replace(stroke(fully_shrunk, now), dash="dot"),
        stroke(shrunk, stepped),
        stroke(downhill, stepped),
        replace(arrow(shrunk, say("shrink")), color="alert"),
        replace(arrow(downhill, say("−α × gradient of the error")), color="class0"),
    ]
