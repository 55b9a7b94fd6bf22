"""The source that a least-squares fit runs, as it is listed under the picture."""

from mlviz.learn import linear, optimizers
from mlviz.learn.numerics.least_squares import triangle_path
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.settings.topic import Listing

COST = Listing(linear.cost_and_gradient, tuned=SquaredError.__call__)
NORMAL_EQUATION = Listing(linear.normal_equation, tuned=triangle_path)


def descent_source(optimizer: str = "gd") -> list[Listing]:
    """List the source of an optimiser, and of the cost that it minimises."""
    return [Listing(optimizers.METHODS[optimizer]), COST]
