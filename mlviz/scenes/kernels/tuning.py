"""The model of this page, as a sweep fits it."""

from mlviz.models.kernels.lift import LiftedSVM
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.topic import Tuning

TUNING = Tuning[Settings](lambda s, data: LiftedSVM(s.c, s.scale), ("c", "scale"))
