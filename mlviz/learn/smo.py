from mlviz.learn.numerics.smo import pair_steps  # noqa: F401
