"""What the page's settings ask of a student who writes the network."""

from mlviz.data.dataset import Dataset
from mlviz.homework.assignment import Assignment, assignment_of
from mlviz.scenes.neural_network.digits import digit_rows
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.settings.common import OWN_FILE


def assignment(s: Settings, data: Dataset) -> Assignment:
    """Make the homework that the settings describe."""
    own_example = s.view == "digits" and s.dataset != OWN_FILE
    return assignment_of(network_of(s), digit_rows(s) if own_example else data)
