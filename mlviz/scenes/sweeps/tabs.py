"""The sweep of a ready-made tab, whose timeline moves the hyperparameter's own control."""

from dataclasses import dataclass
from typing import Any

from mlviz.models.contract import Fit
from mlviz.models.frames import Frames
from mlviz.models.sweeps.scoring import checked_metric, metrics_for
from mlviz.models.sweeps.search import Chooser, first_of_the_best
from mlviz.models.sweeps.timelines import scores_over
from mlviz.player.scene import Axis, Notice, Panel
from mlviz.scenes.drawing.curves import metric_panel
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.timelines import places_on_axis
from mlviz.scenes.sweeps.charts import Chart
from mlviz.scenes.sweeps.notices import at_an_edge
from mlviz.scenes.sweeps.scene import opening_runs
from mlviz.scenes.sweeps.views import Plan
from mlviz.scenes.sweeps.wording import plain_value


@dataclass(frozen=True)
class TabSweep:
    """A tab's frames, scored as any sweep is. There is no chart if nothing can be held out."""

    frames: Frames
    metric: str
    chart: Chart | None = None
    edge: Notice | None = None  # says that the best value is at an end of the range

    @staticmethod
    def of(
        plan: Plan, frames: Frames, usual_metric: str, choose: Chooser = first_of_the_best
    ) -> "TabSweep":
        """Score the frames in the metric and on the folds that the settings ask for."""
        s = plan.s
        metric = checked_metric(s.metric, metrics_for(frames.data), usual_metric)
        scores = scores_over(frames, metric, s.folds, s.seed)
        if scores is None:
            return TabSweep(frames, metric)
        best = choose(scores.merits)
        edge = at_an_edge(scores, best, plain_value, plan.beyond)
        return TabSweep(frames, metric, Chart(scores, plain_value, best), edge)

    def panel(self, y: Axis | None = None) -> Panel:
        """Draw the validation curve, on which a click chooses a value, or else the training curve.

        `y` is an axis to use in place of the one that fits the scores.
        """
        if self.chart is None:
            return metric_panel(self.frames, self.metric)
        curve = self.chart.curve(places_on_axis(self.frames), y)
        return opening_runs(curve, self.chart, lambda cell: cell)

    def notice(self, fit: Fit[Any]) -> Notice | None:
        """Explain what a frame's fit found, or else say that the best value is at an edge."""
        return notice_of(fit) or self.edge
