"""The worked prediction of a neural network: forward propagation, a layer at a time."""

from typing import Any

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import with_bias_unit
from mlviz.learn.network_inputs import inputs_of
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.network_weights import Weights
from mlviz.scenes.workings.dispatch import working
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import weighted_sum, worked

MOST_TERMS = 9  # of a sum that is written out


@working.register
def _network(learned: Weights, fit: Fit[Any], x: Array, record: int) -> list[str]:
    network = learned.wired.shape
    theta = learned.wired.to_own_units(learned.thetas[record])
    inputs = inputs_of(x[None], learned.wired.terms)
    layers, z = network.forward(theta, with_bias_unit(inputs.T))
    lines = [say("The inputs are {values}.", values=vector(inputs[0], most=8))]
    for number, a in enumerate(layers[1:], 2):
        values = vector(a[1:, 0].round(10), 3, most=8)
        lines.append(say("Layer {number} gives {values}.", number=number, values=values))

    classes = fit.train.classes
    if len(classes) > 2:
        outputs = vector(sigmoid(z[:, 0]).round(4), 4, most=10)
        lines.append(say("The outputs are {values}.", values=outputs))
        return [*lines, say("The highest is that of {name}.", name=classes[z.argmax()])]

    weights = network.matrices(theta)[-1][0]
    if len(weights) > MOST_TERMS:
        added = f"Θa = {num(z.item())}"
    else:
        added = weighted_sum(weights.tolist(), layers[-1][:, 0].tolist())
    if not classes:
        return [*lines, f"h = {added}"]
    h = worked("1/(1 + exp(−{}))", lambda z: 1 / (1 + np.exp(-z)), [z.item()], 3)
    prediction = classes[int(z.item() >= fit.threshold)]
    return [*lines, f"z = {added}", f"h = {h}", say("The model predicts {name}.", name=prediction)]
