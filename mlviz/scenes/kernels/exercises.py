"""The kernels page's exercises. Their numbers come from the seed."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.kernels.landmarks import landmarks_of
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, vector
from mlviz.words.sums import worked


def _tenths(rng: np.random.Generator, low: float, high: float) -> float:
    return int(rng.integers(round(10 * low), round(10 * high) + 1)) / 10


def _score_at(s: Settings, sigma: float, probe: tuple[float, ...]) -> float:
    return float(landmarks_of(s, np.array([sigma])).scores(np.array([probe]))[0, 0])


def two_landmarks(rng: np.random.Generator) -> Changes:
    """Draw two landmarks, and a σ at which they are partly similar."""
    first = (_tenths(rng, -1.5, -0.3), _tenths(rng, 0.3, 1.5), 1)
    second = (_tenths(rng, 0.3, 1.5), _tenths(rng, -1.5, -0.3), 1)
    return {"landmarks": first + second, "sigma": _tenths(rng, 1.3, 2.5)}


def similarity(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for the Gaussian similarity of two landmarks."""
    first, second = np.reshape(s.landmarks, (2, 3))[:, :2]
    differences = (second - first).round(9)
    squared = float(differences @ differences)
    return WorkOut(
        say(
            "The landmark ℓ₁ is at {first}, and ℓ₂ is at {second}. What is their similarity under "
            "the Gaussian kernel with σ = {sigma}?",
            first=vector(first),
            second=vector(second),
            sigma=num(s.sigma),
        ),
        np.exp(-squared / (2 * s.sigma**2)),
        [
            (np.exp(-squared / s.sigma**2), say("Divide by 2σ², and not by σ².")),
            (np.exp(-(squared**0.5) / (2 * s.sigma**2)), say("The distance is squared.")),
            (np.exp(-squared / (2 * s.sigma)), say("σ is squared too.")),
        ],
        say("The similarity is exp(−‖x − ℓ‖²/2σ²)."),
        [
            f"‖ℓ₂ − ℓ₁‖² = {factor(differences[0])}² + {factor(differences[1])}² = {num(squared)}",
            worked(
                "exp(−{}/(2 × {}²))",
                lambda squared, sigma: np.exp(-squared / (2 * sigma**2)),
                (squared, s.sigma),
                3,
            ),
        ],
    )


def far_away(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what is predicted far from every landmark."""
    rng = np.random.default_rng([s.seed, 7])
    bias = float(rng.choice([-1, 1]) * _tenths(rng, 0.2, 0.9))
    probe = (float(rng.choice([-1, 1]) * _tenths(rng, 3.2, 4.2)), _tenths(rng, -3, -2))
    score = _score_at(s.model_copy(update={"bias": bias}), s.sigma, probe)
    hint = say("Far from every landmark each similarity is nearly 0. What is left of the sum?")
    options = {"positive": say("Positive"), "negative": say("Negative")}
    answer = "positive" if score >= 0 else "negative"
    return Predict(
        say(
            "Suppose that θ₀ is set to {bias}, and the probe is moved to {probe}. Which class "
            "will it get?",
            bias=num(bias),
            probe=vector(probe),
        ),
        options,
        answer,
        dict.fromkeys(options, hint),
        [say("No landmark is near, so the score is close to θ₀: {score}.", score=num(score, 2))],
        {"bias": bias, "probe": probe},
    )


def probe_between(rng: np.random.Generator) -> Changes:
    """Draw a bias, and a probe between the two positive landmarks."""
    probe = (_tenths(rng, -1.4, -0.7), _tenths(rng, -0.5, 0.1))
    return {"probe": probe, "bias": _tenths(rng, -0.9, -0.3)}


def reach_score(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a σ that brings the probe's score into a range."""
    sigma = _tenths(np.random.default_rng([s.seed, 7]), 0.7, 1.4)
    middle = round(_score_at(s, sigma, s.probe), 2)
    low = round(middle - 0.05, 2)
    high = round(middle + 0.05, 2)

    def miss(now: Settings, tried: Scene) -> str:
        score = tried.result["score"]
        if low <= score <= high:
            return ""
        if now.sigma < sigma:
            return say("The score is {score}. Try a larger σ.", score=num(score, 2))
        return say("The score is {score}. Try a smaller σ.", score=num(score, 2))

    working = say(
        "The nearest landmarks are positive, and at σ = {sigma} they are just similar enough.",
        sigma=num(sigma),
    )
    return Reach(
        say(
            "Set σ so that the probe, at {probe}, scores from {low} to {high}.",
            probe=vector(s.probe),
            low=num(low),
            high=num(high),
        ),
        ("sigma",),
        miss,
        [working],
        {"sigma": sigma},
    )


EXERCISES: tuple[Exercise[Settings], ...] = (
    Exercise(
        "similarity",
        "Work out a similarity",
        "probe=3.5,2.5",
        similarity,
        draw=two_landmarks,
        still=True,
    ),
    Exercise("far", "Far from every landmark", "sigma=0.7", far_away, still=True),
    Exercise("score", "Reach a score", "sigma=0.3", reach_score, draw=probe_between),
)
