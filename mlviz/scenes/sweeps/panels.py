"""The sweep's validation curve, for a view whose own timeline runs over a hyperparameter."""

from mlviz.models.frames import Frames
from mlviz.models.sweeps.search import first_of_the_best
from mlviz.models.sweeps.timelines import scores_over
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.curves import metric_panel
from mlviz.scenes.drawing.timelines import places_on_axis
from mlviz.scenes.sweeps.charts import Chart
from mlviz.scenes.sweeps.wording import plain_value


def validation_panel(frames: Frames, metric: str, seed: int) -> Panel:
    """Draw the validation curve, or just the training curve where nothing can be held out."""
    scores = scores_over(frames, metric, seed) if len(frames.whole) > 1 else None
    if scores is None:
        return metric_panel(frames, metric)
    chart = Chart(scores, plain_value, first_of_the_best(scores.merits))
    return chart.curve(places_on_axis(frames))
