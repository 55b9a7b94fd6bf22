from mlviz.models.starts import start_of
from mlviz.settings.starts import start_setting

__all__ = ["start_of", "start_setting"]
