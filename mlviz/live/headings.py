"""The headings of a history's columns, where a person reads them in another language."""

import re
from collections.abc import Iterable

from mlviz.words import language, later, say

NAMES = {
    "accuracy": later("Accuracy"),
    "actual": later("Actual"),
    "after": later("After"),
    "algorithm": later("Algorithm"),
    "angle": later("Angle"),
    "batch_cost": later("Cost on the batch"),
    "before": later("Before"),
    "bias": later("Bias"),
    "bias_squared": later("Squared bias"),
    "bin": later("Bin"),
    "chi-square": later("Chi-square"),
    "condition": later("Condition number"),
    "converged": later("Converged"),
    "cost": later("Cost J"),
    "degree": later("Degree"),
    "density_peak": later("Peak of the density"),
    "descent": later("Gradient descent"),
    "diagnosis": later("Diagnosis"),
    "disagreeing": later("Derivatives that disagree"),
    "dual": later("Dual"),
    "error": later("Training error"),
    "errors": later("Mistakes"),
    "evaluations": later("Evaluations"),
    "far": later("Far example"),
    "far point": later("Far example"),
    "features": later("Features"),
    "fn": later("False negatives"),
    "fold": later("Fold"),
    "fp": later("False positives"),
    "gap": later("Gap"),
    "gaussian": later("Gaussian SVM"),
    "gd": later("Gradient descent"),
    "heldout_accuracy": later("Validation accuracy"),
    "heldout_error": later("Validation error"),
    "heldout_loss": later("Validation loss"),
    "heldout_mse": later("Validation MSE"),
    "intersection": later("Intersection"),
    "kernel_area": later("Area of the kernel"),
    "label": later("Label"),
    "largest": later("Largest"),
    "least": later("Least"),
    "least squares threshold": later("Threshold of least squares"),
    "lifted": later("After the feature map"),
    "line": later("Line"),
    "linear": later("Linear SVM"),
    "log loss": later("Log loss"),
    "log_loss": later("Log loss"),
    "logistic": later("Logistic regression"),
    "logistic threshold": later("Threshold of logistic regression"),
    "loss": later("Loss"),
    "mean": later("Mean"),
    "mistakes": later("Mistakes"),
    "momentum": later("Momentum"),
    "mse": later("Training MSE"),
    "network": later("Neural network"),
    "network_weights": later("Weights of the network"),
    "new": later("New example"),
    "newton": later("Newton"),
    "norm": later("Length of the weights"),
    "normal_equation": later("Normal equation"),
    "one_vs_one": later("One-vs-one"),
    "perceptron": later("Perceptron"),
    "plane_lowered": later("Plane lowered"),
    "pocket_mistakes": later("Mistakes of the pocket"),
    "points": later("Examples"),
    "precision": later("Precision"),
    "recall": later("Recall"),
    "refits": later("Refits"),
    "rival_bias_squared": later("Squared bias of the other model"),
    "rival_variance": later("Variance of the other model"),
    "row": later("Example"),
    "rows": later("Examples"),
    "run": later("Run"),
    "score": later("Score"),
    "share": later("Share"),
    "shuffled": later("Shuffled"),
    "squared error": later("Squared error"),
    "stage": later("Stage"),
    "standard_error": later("Standard error"),
    "start": later("Start"),
    "step": later("Step"),
    "steps": later("Steps"),
    "string": later("String"),
    "support_vectors": later("Support vectors"),
    "terms": later("Terms"),
    "threshold": later("Threshold"),
    "tn": later("True negatives"),
    "tp": later("True positives"),
    "train_error": later("Training error"),
    "training": later("Training"),
    "training_accuracy": later("Training accuracy"),
    "unshuffled": later("Not shuffled"),
    "update": later("Update"),
    "validation": later("Validation"),
    "validation_error": later("Validation error"),
    "variance": later("Variance"),
    "weight": later("Weight"),
    "width": later("Width"),
    "within_one_standard_error": later("Within one standard error"),
    "yours": later("Yours"),
}
SYMBOLS = {
    "adam": "Adam",
    "alpha": "α",
    "bfgs": "BFGS",
    "cg": "CG",
    "Delta": "Δ",
    "epsilon": "ε",
    "lam": "λ",
    "lbfgs": "L-BFGS",
    "sigma": "σ",
    "theta": "θ",
}
_LONGEST_FIRST = sorted([*NAMES, *SYMBOLS], key=len, reverse=True)
_PART = re.compile(rf"(?<![A-Za-z])({'|'.join(_LONGEST_FIRST)})(?![A-Za-z])")


def headings(keys: Iterable[str]) -> list[str]:
    """Name the columns of `scene.history`, each differently. English keeps the keys."""
    if language() == "en":
        return list(keys)
    names: list[str] = []
    for key in keys:
        name = _translated(key)
        names.append(f"{name} ({key})" if name in names else name)
    return names


def _translated(key: str) -> str:
    """Translate a key part by part, as in newton_cost or fold3."""
    return _PART.sub(lambda part: SYMBOLS.get(part[0]) or say(NAMES[part[0]]), key)
