"""Exercises on precision and recall. Their numbers come from the seed, through the data."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.scene import Scene
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut
from mlviz.words import say
from mlviz.words.numbers import num, percent


def work_out_f1(s: Settings, data: Dataset, scene: Scene) -> WorkOut:
    (_, fp), (fn, tp) = scene.result["confusion"].tolist()
    precision, recall, f1 = tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)
    return WorkOut(
        say(
            "At this threshold TP = {tp}, FP = {fp} and FN = {fn}. What is F₁, from 0 to 1?",
            tp=tp,
            fp=fp,
            fn=fn,
        ),
        f1,
        [
            ((precision + recall) / 2, say("That is the plain mean. F₁ is 2PR/(P + R).")),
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


def lower_threshold(s: Settings, data: Dataset, scene: Scene) -> Predict:
    lower = (2 + s.seed % 7) / 100
    frame = int(np.abs(np.asarray(scene.history["threshold"]) - lower).argmin())
    old = [scene.result[name] for name in ("precision", "recall")]
    new = [float(np.asarray(scene.history[name])[frame]) for name in ("precision", "recall")]
    options = {
        "recall": say("Recall rises, and precision falls"),
        "precision": say("Precision rises, and recall does not"),
        "both": say("Both rise"),
    }
    answer = "recall" if new[0] < old[0] else "both" if new[1] > old[1] else "precision"
    hints = {
        "recall": say("Count how many of the new alarms are true."),
        "precision": say("A lower threshold keeps every alarm and adds more. Can it find fewer?"),
        "both": say("The new alarms are rows that the model was less sure of. Are most true?"),
    }
    return Predict(
        say(
            "Precision is {precision} and recall is {recall}. What happens if the threshold "
            "drops to {lower}?",
            precision=percent(old[0]),
            recall=percent(old[1]),
            lower=num(lower),
        ),
        options,
        answer,
        {key: hint for key, hint in hints.items() if key != answer},
        [
            say(
                "Precision becomes {precision}, and recall {recall}.",
                precision=percent(new[0]),
                recall=percent(new[1]),
            )
        ],
        {"threshold": lower},
    )


def find_most(s: Settings, data: Dataset, scene: Scene) -> Reach[Settings]:
    thresholds, recalls, precisions = (
        np.asarray(scene.history[name]) for name in ("threshold", "recall", "precision")
    )
    frame = np.flatnonzero(recalls >= 0.8)[-1]
    least = float(np.floor(80 * precisions[frame]) / 100)

    def miss(now: Settings, judged: Scene) -> str:
        if judged.result["recall"] < 0.8:
            return say("Too many positives are missed. Lower the threshold.")
        if judged.result["precision"] < least:
            return say("Too many of the alarms are false. Raise the threshold a little.")
        return ""

    return Reach(
        say(
            "Choose a threshold that finds at least 80% of the positives, with a precision of "
            "at least {least}.",
            least=percent(least),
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
    Exercise("f1", "Work out F₁", "view=curves&threshold=0.04", work_out_f1),
    Exercise("lower", "A lower threshold", "skew=0.1", lower_threshold),
    Exercise("find-most", "Find most of the positives", "skew=0.1&threshold=0.7", find_most),
)
