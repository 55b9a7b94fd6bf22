"""A model of the catalogue with the page's settings, and the link to it on its own page."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.errors import SettingError
from mlviz.models import budgets
from mlviz.models.contract import Model
from mlviz.scenes.compare.catalogue import MODELS, Entry
from mlviz.scenes.compare.settings import SYMBOLS, Settings
from mlviz.settings.common import DATA
from mlviz.settings.controls import written
from mlviz.settings.topic import Tuning
from mlviz.words import say


@dataclass(frozen=True)
class Rival:
    entry: Entry
    values: dict[str, Any]  # named as on its own page

    @staticmethod
    def of(s: Settings, key: str, **changes: float) -> "Rival":
        """Take a model from the catalogue, with its hyperparameters from the settings."""
        entry = MODELS[key]
        names = ("seed", "scale", *entry.hyperparameters)
        values: dict[str, Any] = {name: getattr(s, name) for name in names} | changes
        if "width" in values:
            width = values.pop("width")
            values["layers"] = (width,) * values.pop("depth")
        if "tree_depth" in values:
            values["depth"] = values.pop("tree_depth")
        return Rival(entry, values)

    @property
    def name(self) -> str:
        """The model's name, translated."""
        return say(self.entry.name)

    @property
    def model(self) -> Model:
        """The model, with the budget of one fit."""
        return budgets.with_share(self.entry.with_settings(self.values), fits=1)

    def link(self, s: Settings, data: Dataset) -> str:
        """Return the link to the same run on the same examples, or "" if it has no page."""
        if not self.entry.page:
            return ""
        values = {name: getattr(s, name) for name in (*DATA, "holdout")} | self.values
        values |= {name: getattr(self.entry.model, name) for name in self.entry.picked_by}
        if max(data.codes) > 1:  # a page that can take every class would do so
            values["positive"] = key_of(data.classes[1])
        texts = {name: written(value) for name, value in values.items()}
        return f"{self.entry.page}?{urlencode(texts, safe=',:;', quote_via=quote)}"


def need_validation_set(data: Dataset) -> None:
    """Refuse data that has no validation set."""
    if not data.held.any():
        message = say("holdout cannot be 0 here, as the models are scored on a validation set.")
        raise SettingError("holdout", message)


def _swept_rival(s: Settings) -> Rival:
    """Find the model that has the swept hyperparameters, and prefer the one that is in sight."""
    in_sight = s.shown if s.view == "models" else s.model
    swept = {{"C": "c", "gamma": "sigma"}.get(name, name) for name in s.swept}
    for key in (in_sight, "gaussian", "logistic", "network", *MODELS):
        if key in MODELS and swept <= set(MODELS[key].hyperparameters):
            return Rival.of(s, key)
    raise SettingError("sweep", say("No one model has both of these hyperparameters."))


TUNING = Tuning[Settings](
    lambda s, data: _swept_rival(s).model,
    list(SYMBOLS),
    ignores=("shown",),
    title=lambda s: _swept_rival(s).name,
    opens=lambda s, data: _swept_rival(s).link(s, data),
)
