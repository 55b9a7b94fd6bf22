"""The model of this page, as a sweep fits it."""

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.models.contract import Model
from mlviz.models.logistic import Logistic
from mlviz.models.ridge import Ridge
from mlviz.scenes.optimizers.settings import Settings
from mlviz.settings.topic import Tuning
from mlviz.words import say


def _model(s: Settings, data: Dataset) -> Model:
    is_logistic = s.surface == "logistic"
    if len(data.classes) != (2 if is_logistic else 0):
        message = say("A sweep needs data whose own target this cost function predicts.")
        raise SettingError("sweep", message)
    alpha = s.adam_alpha if s.optimizer == "adam" else s.alpha
    kind = Logistic if is_logistic else Ridge
    return kind(
        lam=s.lam, scale=s.scale, optimizer=s.optimizer, alpha=alpha, steps=s.steps, start=s.start
    )


TUNING = Tuning(
    _model,
    ("optimizer", "alpha", "adam_alpha", "steps", "lam", "scale"),
    ignores=("methods", "c2", "c2_cg"),
)
