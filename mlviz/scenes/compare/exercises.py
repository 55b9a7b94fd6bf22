"""The compare page's exercises."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.compare.rivals import Rival
from mlviz.scenes.compare.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent
from mlviz.words.sums import worked

CLEAR_CHANGE = 0.1  # in accuracy
GOOD_SIGMA = 0.5


def _validation_accuracy(s: Settings, data: Dataset, key: str, **changes: float) -> float:
    fit = training.fit(Rival.of(s, key, **changes).model, data.train)
    return 1 - fit.error(data.heldout)


def cross_validate(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the mean accuracy of three folds, each as large as those of the picture."""
    size = data.train.m // 3
    rng = np.random.default_rng([s.seed, 7])
    correct = rng.choice(np.arange(size // 2, size + 1), 3, replace=False).tolist()
    accuracy = 100 * sum(correct) / (3 * size)
    question = say(
        "Another pair of hyperparameters is scored on three folds of {size} examples. It "
        "classifies {a}, {b} and {c} of them correctly. What is its cross-validated accuracy, in "
        "per cent?",
        size=size,
        a=correct[0],
        b=correct[1],
        c=correct[2],
    )
    mistakes = [
        (100 * max(correct) / size, say("That is the best fold alone. Every fold counts.")),
        (100 - accuracy, say("That is the error. Accuracy is the share that is correct.")),
        (sum(correct) / 3, say("That is the mean number correct. Divide by the size of a fold.")),
    ]
    hint = say("Find each fold's accuracy, and take the mean of the three.")
    working = worked(
        "100 × ({} + {} + {})/{}", lambda a, b, c, m: 100 * (a + b + c) / m, [*correct, 3 * size], 3
    )
    return WorkOut(question, accuracy, mistakes, hint, [working])


def draw_shape(rng: np.random.Generator) -> Changes:
    """Draw data that squared features help with, or data for which a line is enough."""
    dataset = str(rng.choice(["circles", "xor", "blobs", "blobs"]))
    return {"dataset": dataset, "size": int(rng.integers(160, 260))}


def squared_features(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what features of degree 2 do for logistic regression on this data."""
    before = _validation_accuracy(s, data, "logistic")
    after = _validation_accuracy(s, data, "logistic", degree=2)
    answer = "same"
    if after > before + CLEAR_CHANGE:
        answer = "up"
    elif after < before - CLEAR_CHANGE:
        answer = "down"
    hints = {
        "up": say("Squared features help only where a curve is needed to part the classes."),
        "same": say("With x₁², x₁x₂ and x₂², which shapes can the decision boundary take?"),
        "down": say("Three more features are too few to overfit this many examples."),
    }
    question = say(
        "On this data, logistic regression has a validation accuracy of {share}. What happens to "
        "it with polynomial features of degree 2?",
        share=percent(before),
    )
    working = say(
        "With x₁², x₁x₂ and x₂², the decision boundary can be an ellipse or a cross as well as a "
        "line. The accuracy is then {share}.",
        share=percent(after),
    )
    options = {"up": say("Much better"), "same": say("About the same"), "down": say("Much worse")}
    del hints[answer]
    return Predict(question, options, answer, hints, [working], {"degree": 2})


def tune_sigma(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a σ that does nearly as well as a good one."""
    goal = np.floor(100 * _validation_accuracy(s, data, "gaussian", sigma=GOOD_SIGMA) - 2) / 100

    def miss(now: Settings, shown: Scene) -> str:
        accuracy = shown.result["validation_accuracy"]["gaussian"]
        if accuracy >= goal:
            return ""
        share = percent(accuracy)
        if now.sigma < GOOD_SIGMA:
            return say("Only {share}: the kernel is too narrow to reach new examples.", share=share)
        return say("Only {share}: the kernel is too wide to follow the moons.", share=share)

    question = say(
        "Set σ so that the Gaussian SVM has a validation accuracy of {share} or more.",
        share=percent(goal),
    )
    working = say(
        "The kernel should reach an example's neighbours, and not the other moon. "
        "σ = {sigma} does.",
        sigma=num(GOOD_SIGMA),
    )
    return Reach(question, ("sigma",), miss, [working], {"sigma": GOOD_SIGMA})


EXERCISES = (
    Exercise("folds", "Score by cross-validation", "view=sweep", cross_validate),
    Exercise(
        "features",
        "Add squared features",
        "noise=0.2&shown=logistic",
        squared_features,
        draw=draw_shape,
        still=True,
    ),
    Exercise("sigma", "Tune σ", "sigma=0.02&shown=gaussian", tune_sigma),
)
