"""Exercises on precision and recall. Their numbers come from the seed."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Changes, Scene
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent


def _draw_threshold(rng: np.random.Generator) -> Changes:
    """Draw a threshold at which the classifier makes both kinds of mistake."""
    return {"threshold": int(rng.integers(15, 36)) / 100}


def _work_out_f1(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    """Ask for F₁ from the counts in the picture."""
    (_, fp), (fn, tp) = scene.result["confusion"].tolist()
    precision = scene.result["precision"]
    recall = scene.result["recall"]
    f1 = scene.result["f1"]
    return WorkOut(
        say(
            "At this threshold TP = {tp}, FP = {fp} and FN = {fn}. What is F₁, from 0 to 1?",
            tp=tp,
            fp=fp,
            fn=fn,
        ),
        f1,
        [
            ((precision + recall) / 2, say("That is the arithmetic mean. F₁ is 2PR/(P + R).")),
            (f1 / 2, say("The factor 2 is missing.")),
            (precision, say("That is the precision. F₁ needs the recall too.")),
            (recall, say("That is the recall. F₁ needs the precision too.")),
        ],
        say("Find P = TP/(TP + FP) and R = TP/(TP + FN), and then 2PR/(P + R)."),
        [
            f"P = {tp}/{tp + fp}, R = {tp}/{tp + fn}",
            f"F₁ = 2PR/(P + R) = {2 * tp}/{2 * tp + fp + fn} ≈ {num(f1, 3)}",
        ],
    )


def _move_threshold(s: Settings, data: Dataset, scene: Scene) -> Predict:
    """Ask what a much lower or a much higher threshold does to precision and recall."""
    rng = np.random.default_rng([s.seed, 5])
    moved = int(rng.choice([*range(2, 7), *range(60, 65)])) / 100
    frame = int(np.abs(np.asarray(scene.history["threshold"]) - moved).argmin())
    precision = float(np.asarray(scene.history["precision"])[frame])
    recall = float(np.asarray(scene.history["recall"])[frame])
    options = {
        "recall": say("Recall rises, and precision falls"),
        "precision": say("Precision rises, and recall falls"),
        "both": say("Both rise"),
        "neither": say("Both fall"),
    }
    precision_rises = precision > scene.result["precision"]
    if recall > scene.result["recall"]:
        answer = "both" if precision_rises else "recall"
    else:
        answer = "precision" if precision_rises else "neither"
    if moved < s.threshold:
        hint = say("A lower threshold adds predicted positives that the model was less sure of.")
    else:
        hint = say("A higher threshold keeps only the predicted positives that it is surest of.")
    return Predict(
        say(
            "Precision is {precision} and recall is {recall}. What happens if the threshold "
            "moves from {old} to {new}?",
            precision=percent(scene.result["precision"]),
            recall=percent(scene.result["recall"]),
            old=num(s.threshold),
            new=num(moved),
        ),
        options,
        answer,
        dict.fromkeys(options, hint),
        [
            say(
                "Precision becomes {precision}, and recall {recall}.",
                precision=percent(precision),
                recall=percent(recall),
            )
        ],
        {"threshold": moved},
    )


def _find_most(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    """Ask for a threshold with high recall, and nearly the best precision that goes with it."""
    thresholds = np.asarray(scene.history["threshold"])
    recalls = np.asarray(scene.history["recall"])
    precisions = np.asarray(scene.history["precision"])
    least_recall = int(np.random.default_rng([s.seed, 5]).integers(60, 91)) / 100
    frame = np.flatnonzero(recalls >= least_recall)[-1]
    least_precision = float(np.floor(80 * precisions[frame]) / 100)

    def miss(now: Settings, judged: Scene) -> str:
        if judged.result["recall"] < least_recall:
            return say("There are too many false negatives. Lower the threshold.")
        if judged.result["precision"] < least_precision:
            return say("There are too many false positives. Raise the threshold a little.")
        return ""

    return Reach(
        say(
            "Choose a threshold with a recall of at least {recall}, and a precision of "
            "at least {precision}.",
            recall=percent(least_recall),
            precision=percent(least_precision),
        ),
        ("threshold",),
        miss,
        [
            say(
                "At {threshold}, recall is {recall} and precision is {precision}.",
                threshold=num(thresholds[frame]),
                recall=percent(recalls[frame]),
                precision=percent(precisions[frame]),
            )
        ],
        {"threshold": float(thresholds[frame])},
    )


EXERCISES: tuple[Exercise[Settings], ...] = (
    Exercise(
        "f1", "Work out F₁", "view=curves&skew=0.2", _work_out_f1, draw=_draw_threshold, still=True
    ),
    Exercise(
        "lower", "Move the threshold", "skew=0.2", _move_threshold, draw=_draw_threshold, still=True
    ),
    Exercise("find-most", "Find most of the positives", "skew=0.1&threshold=0.9", _find_most),
)
