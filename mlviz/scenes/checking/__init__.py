"""Check my steps: the tab that several pages share, and the scene of `mlviz.check`."""
