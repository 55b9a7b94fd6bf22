"""Backpropagation in numbers, logic gates, and the gradient check."""

from mlviz.learn import gradient_check, network, optimizers
from mlviz.learn.wrong_gradients import WRONG_GRADIENTS
from mlviz.scenes.backpropagation import check, example, gates, steps
from mlviz.scenes.backpropagation.exercises import EXERCISES
from mlviz.scenes.backpropagation.settings import Settings, assignment
from mlviz.scenes.checking.view import homework_view
from mlviz.settings.topic import Listing, Preset, Topic, View

_PASSES = [Listing(network.forward), Listing(network.backward)]
_GRADIENT = [*_PASSES, Listing(network.Architecture.cost_and_gradient)]
_NUMERICAL = [Listing(gradient_check.numerical_gradient), Listing(gradient_check.relative_error)]


def _checking(s: Settings) -> list[Listing]:
    planted = [Listing(WRONG_GRADIENTS[s.slip])] if s.slip in WRONG_GRADIENTS else []
    return [*_NUMERICAL, *planted, *_GRADIENT]


TOPIC = Topic(
    "backpropagation",
    "One example goes forwards and its error comes back, with every number shown.",
    Settings,
    views={
        "example": View(
            "One example",
            example.example,
            "Step with the arrow keys: z and a go forwards, δ goes back, then each weight moves.",
            task=None,
            controls=("alpha", "x", "y", "layers", "weights"),
            more=("activation", "output", "lam", "seed"),
            source=lambda s: _PASSES,
        ),
        "steps": View(
            "Six steps",
            steps.six_steps,
            "Training, from start to finish. In step 4, watch Δ add up over the examples.",
            task=None,
            controls=("alpha", "examples", "steps", "layers", "lam"),
            more=("activation", "output", "x", "y", "weights", "seed"),
            defaults="examples=4&lam=0.01&alpha=1",
            source=lambda s: [*_GRADIENT, *_NUMERICAL, Listing(optimizers.gradient_descent)],
        ),
        "gates": View(
            "Logic gates",
            gates.gates,
            "With large weights a sigmoid neuron is nearly a switch. Each frame is one row.",
            task=None,
            controls=("gate", "gate_weights", "gain"),
            source=lambda s: _PASSES[:1],
        ),
        "check": View(
            "Gradient check",
            check.gradient_check,
            "Moving a weight by ±ε gives its numerical derivative, which should match its bar.",
            example="A correct gradient",
            task=None,
            controls=("slip", "lam", "examples", "epsilon", "layers"),
            more=("activation", "output", "x", "y", "weights", "seed"),
            defaults="layers=3&lam=1",
            source=_checking,
        ),
        **homework_view(
            assignment,
            task=None,
            controls=("alpha", "lam", "examples", "layers"),
            more=("steps", "activation", "output", "x", "y", "weights", "seed"),
            defaults="examples=4&lam=0.01&alpha=1",
            alternatives={"activation": ("tanh", "relu"), "examples": (1,)},
            sizes={"layers": [(units,) for units in range(1, 9)]},
            start="weights",
        ),
    },
    exercises=EXERCISES,
    presets=(
        Preset(
            "One step by hand",
            "",
            "Nine weights and one example: follow it on paper. One step lowers the cost.",
        ),
        Preset(
            "Two outputs",
            "y=1,0&lam=0.1",
            "A hidden δ gathers the errors of both outputs. With λ > 0, only a bias has D = Δ.",
        ),
        Preset(
            "Vanishing gradient",
            "layers=2,2,2",
            "A sigmoid's g′ is at most ¼, so here δ shrinks at every layer on its way back.",
        ),
        Preset(
            "AND gate",
            "view=gates",
            "Only with both inputs on does 20 + 20 outweigh the bias of −30.",
        ),
        Preset(
            "XOR with one neuron",
            "view=gates&gate=xor",
            "Try any three weights: one neuron gets at most three of XOR's four rows right.",
        ),
        Preset(
            "XOR with a hidden layer",
            "view=gates&gate=xor3",
            "XOR is OR and NAND together: two lines make a band, and all four rows are right.",
        ),
        Preset(
            "Find the mistake",
            "view=check&slip=mystery",
            "This backpropagation has one mistake. Can you tell which from where the check fails?",
        ),
        Preset(
            "A mistake that λ = 0 hides",
            "view=check&slip=penalised-bias&lam=0",
            "A regularised bias passes the check at λ = 0. Raise λ, and only the biases fail.",
        ),
    ),
)
