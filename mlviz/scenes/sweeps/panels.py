"""The sweep's validation curve, for a view whose own timeline runs over a hyperparameter."""

from mlviz.models.frames import Frames
from mlviz.models.sweeps.scoring import checked_metric, metrics_for
from mlviz.models.sweeps.search import Chooser, first_of_the_best
from mlviz.models.sweeps.timelines import scores_over
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.curves import metric_panel
from mlviz.scenes.drawing.timelines import places_on_axis
from mlviz.scenes.sweeps.charts import Chart
from mlviz.scenes.sweeps.wording import plain_value
from mlviz.settings.common import PageSettings


def validation_panel(
    s: PageSettings, frames: Frames, usual_metric: str, choose: Chooser = first_of_the_best
) -> Panel:
    """Draw the validation curve, or just the training curve where nothing can be held out."""
    metric = checked_metric(s.metric, metrics_for(frames.data), usual_metric)
    scores = scores_over(frames, metric, s.folds, s.seed)
    if scores is None:
        return metric_panel(frames, metric)
    chart = Chart(scores, plain_value, choose(scores.merits))
    return chart.curve(places_on_axis(frames))
