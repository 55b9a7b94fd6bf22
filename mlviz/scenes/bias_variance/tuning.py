"""The model of this page, as a sweep fits it."""

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Model
from mlviz.models.logistic import Logistic
from mlviz.models.ridge import Ridge
from mlviz.scenes.bias_variance.settings import ALL_ROWS, Settings
from mlviz.settings.topic import Tuning


def _model(s: Settings, data: Dataset) -> Model:
    kind = Logistic if data.classes else Ridge
    return kind(degree=s.degree, lam=s.lam, scale=s.scale)


TUNING = Tuning(
    _model,
    ("degree", "lam", "scale"),
    opens_with={"rows": ALL_ROWS, "spare": 0, "dropped": ()},
    ignores=("rows", "spare", "dropped", "goal", "remedy", "rival", "refits", "sort"),
)
