"""The model of this page, as a sweep fits it."""

from mlviz.scenes.regularization.paths import coefficients_panel
from mlviz.scenes.regularization.settings import Settings
from mlviz.settings.topic import Tuning

TUNING = Tuning[Settings](
    lambda s, data: s.exact(data),
    ("lam", "degree", "penalty", "scale"),
    ignores=("over",),
    panel=coefficients_panel,
)
