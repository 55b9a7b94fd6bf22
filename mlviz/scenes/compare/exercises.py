"""The compare page's exercises."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.player.scene import Scene
from mlviz.scenes.compare.rivals import Rival, accuracy
from mlviz.scenes.compare.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent
from mlviz.words.sums import worked


def _score(s: Settings, data: Dataset, key: str, **changes: float) -> float:
    return accuracy(training.fit(Rival.of(s, key, **changes).model(1), data.train), data.heldout)


def cross_validate(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng, rows = np.random.default_rng([s.seed, 7]), data.train.m // 3
    wrong = np.cumsum([rng.integers(1, 3), rng.integers(1, 3), rng.integers(3, 6)])
    right = (rows - wrong).tolist()
    score = 100 * sum(right) / (3 * rows)
    return WorkOut(
        say(
            "One pair of settings is scored on three folds of {rows} rows. It gets {a}, {b} and "
            "{c} of them right. What is its score in cross-validation, in per cent?",
            rows=rows,
            **dict(zip("abc", right, strict=True)),
        ),
        score,
        [
            (100 * right[0] / rows, say("That is the best fold alone. Every fold counts.")),
            (100 - score, say("That is the share wrong. The score is the share right.")),
            (sum(right) / 3, say("That is the mean number right. Divide by the rows in a fold.")),
        ],
        say("Find each fold's share right, and take the mean of the three."),
        [
            worked(
                "100 × ({} + {} + {})/{}",
                lambda a, b, c, m: 100 * (a + b + c) / m,
                [*right, 3 * rows],
                3,
            )
        ],
    )


def squared_features(s: Settings, data: Dataset, scene: Scene) -> Predict:
    before, after = (
        scene.result["validation_accuracy"]["logistic"],
        _score(s, data, "logistic", degree=2),
    )
    answer = "up" if after > before + 0.1 else "down" if after < before - 0.1 else "same"
    hints = {
        "up": say("Squares help only where the classes are parted by a curve."),
        "same": say("With x₁² and x₂² among the features, which shapes can the boundary take?"),
        "down": say("Three more terms are few for this many rows. Can a line part rings?"),
    }
    return Predict(
        say(
            "On these rings, logistic regression gets {share} of the held-out rows right. What "
            "happens with features of degree 2?",
            share=percent(before),
        ),
        {"up": say("Much better"), "same": say("About the same"), "down": say("Much worse")},
        answer,
        {key: hint for key, hint in hints.items() if key != answer},
        [
            say(
                "With x₁² and x₂² the boundary can be a ring. It gets {share}.",
                share=percent(after),
            )
        ],
        {"degree": 2},
    )


def tune_sigma(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    goal = np.floor(100 * _score(s, data, "gaussian", sigma=0.5) - 2) / 100

    def miss(now: Settings, shown: Scene) -> str:
        score = shown.result["validation_accuracy"]["gaussian"]
        if score >= goal:
            return ""
        if now.sigma < 0.5:
            return say(
                "Only {share}: the bumps are too narrow to reach new rows.", share=percent(score)
            )
        return say(
            "Only {share}: the bumps are too wide to follow the moons.", share=percent(score)
        )

    return Reach(
        say(
            "Set σ so that the Gaussian SVM gets {share} or more of the held-out rows right.",
            share=percent(goal),
        ),
        ("sigma",),
        miss,
        [
            say(
                "A bump should reach its neighbours, and not the other moon. σ = {sigma} does.",
                sigma=num(0.5),
            )
        ],
        {"sigma": 0.5},
    )


EXERCISES = (
    Exercise("folds", "Score by cross-validation", "view=sweep", cross_validate),
    Exercise(
        "features",
        "Add squared features",
        "dataset=circles&noise=0.2&shown=logistic",
        squared_features,
    ),
    Exercise("sigma", "Tune σ", "sigma=0.02&shown=gaussian", tune_sigma),
)
