"""The model of this page, as a sweep fits it."""

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Model
from mlviz.player.scene import Changes
from mlviz.scenes.svm.settings import Settings
from mlviz.scenes.svm.views import own_chart
from mlviz.settings.kernels import svm_of
from mlviz.settings.topic import Suiting, Tuning


def _model(s: Settings, data: Dataset) -> Model:
    kernel = {"widest": "linear", "lambda": "linear", "sigma": "gaussian"}.get(s.view, s.kernel)
    return svm_of(s, kernel=kernel, steps=s.steps)


def _kernel_swept(s: Settings, data: Dataset) -> Changes:
    """Take the kernel that has the swept hyperparameter."""
    if "sigma" in s.swept or "gamma" in s.swept:
        return {"kernel": "gaussian"}
    if "degree" in s.swept or "offset" in s.swept:
        return {"kernel": "polynomial"}
    return {}


TUNING = Tuning(
    _model,
    ("kernel", "c", "sigma", "degree", "offset", "scale"),
    ignores=("values", "lines", "updates"),
    panel=own_chart,
    suit=[Suiting(("kernel",), _kernel_swept)],
)
