"""The kernels page's exercises."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Scene
from mlviz.scenes.kernels.landmarks import Bumps
from mlviz.scenes.kernels.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import factor, num, vector
from mlviz.words.sums import worked


def _score_at(s: Settings, **changes: object) -> float:
    changed = s.model_copy(update=changes)
    bumps = Bumps(changed)
    return float(bumps.scores[bumps.sigmas == changed.sigma][0])


def similarity(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    rng, landmark = np.random.default_rng([s.seed, 7]), np.array(s.landmarks[:2])
    gaps = rng.integers(11, 20, 2) / 10 * [1, -1]
    x, squared = (landmark + gaps).round(1), float(gaps @ gaps)
    return WorkOut(
        say(
            "The landmark ℓ₁ is at {landmark}, and σ = {sigma}. How similar to it is {x}?",
            landmark=vector(landmark),
            sigma=num(s.sigma),
            x=vector(x),
        ),
        np.exp(-squared / (2 * s.sigma**2)),
        [
            (np.exp(-squared / s.sigma**2), say("Divide by 2σ², and not by σ².")),
            (np.exp(-(squared**0.5) / (2 * s.sigma**2)), say("The distance is squared.")),
            (np.exp(-squared / (2 * s.sigma)), say("σ is squared too.")),
        ],
        say("The similarity is exp(−‖x − ℓ‖²/2σ²)."),
        [
            f"‖x − ℓ₁‖² = {factor(gaps[0])}² + {factor(gaps[1])}² = {num(squared)}",
            worked(
                "exp(−{}/(2 × {}²))", lambda u, w: np.exp(-u / (2 * w**2)), (squared, s.sigma), 3
            ),
        ],
    )


def far_away(s: Settings, data: Dataset, scene: Scene) -> Predict:
    rng = np.random.default_rng([s.seed, 7])
    bias = float(rng.choice([-0.4, -0.3, -0.2, 0.2, 0.3, 0.4]))
    probe = (float(rng.choice([-4, 4])), float(rng.choice([-3, -2.5])))
    score = _score_at(s, bias=bias, probe=probe)
    hint = say("Far from every landmark each similarity is nearly 0. What is left of the sum?")
    options = {"positive": say("Positive"), "negative": say("Negative")}
    answer = "positive" if score >= 0 else "negative"
    return Predict(
        say(
            "Set θ₀ = {bias}, and move the probe to {probe}. Which class does it get?",
            bias=num(bias),
            probe=vector(probe),
        ),
        options,
        answer,
        {key: hint for key in options if key != answer},
        [
            say(
                "No bump reaches that far, so the score is close to θ₀: {score}.",
                score=num(score, 2),
            )
        ],
        {"bias": bias, "probe": probe},
    )


def reach_score(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    sigma = float(np.random.default_rng([s.seed, 7]).choice([0.7, 0.8, 0.9, 1.05, 1.1, 1.2, 1.4]))
    middle = round(_score_at(s, sigma=sigma), 2)
    low, high = round(middle - 0.05, 2), round(middle + 0.05, 2)

    def miss(_: Settings, now: Scene) -> str:
        score = now.result["score"]
        if score < low:
            return say(
                "{score} is too low. Let the two positive bumps reach further.", score=num(score, 2)
            )
        if score > high:
            return say("{score} is too high. Make the bumps narrower.", score=num(score, 2))
        return ""

    return Reach(
        say("Set σ so that the probe scores from {low} to {high}.", low=num(low), high=num(high)),
        ("sigma",),
        miss,
        [
            say(
                "The nearest landmarks are positive, and σ = {sigma} lets in enough of them.",
                sigma=num(sigma),
            )
        ],
        {"sigma": sigma},
    )


EXERCISES = (
    Exercise("similarity", "Work out a similarity", "sigma=1.5", similarity),
    Exercise("far", "Far from every landmark", "sigma=0.7", far_away),
    Exercise("score", "Reach a score", "sigma=0.3", reach_score),
)
