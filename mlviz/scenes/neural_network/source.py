"""The functions that run for a view's settings."""

from mlviz.learn import network, optimizers
from mlviz.learn.numerics.bfgs import multiplied_out
from mlviz.models.terms import term_count
from mlviz.scenes.neural_network.settings import Settings
from mlviz.settings.topic import Listing


def training(s: Settings) -> list[Listing]:
    """List the source of the forward pass, the backward pass and the optimiser."""
    listings = [
        Listing(network.forward),
        Listing(network.backward),
        Listing(network.Architecture.cost_and_gradient),
        Listing(optimizers.METHODS[s.optimizer]),
    ]
    if s.optimizer == "bfgs":
        listings.append(Listing(optimizers.bfgs_update, multiplied_out))
    return listings


def counting(_: Settings) -> list[Listing]:
    """List the source that counts polynomial terms."""
    return [Listing(term_count)]
