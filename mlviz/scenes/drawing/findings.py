"""The one sentence for each thing that a fit can find, and the buttons that cure it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.trials import working_remedies
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.drawing.timelines import symbol_of
from mlviz.settings.common import OPTIMIZERS
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num


@dataclass(frozen=True)
class Explanation:
    sentence: str
    evidence: Sequence[str] = ()  # the keys of `EVIDENCE` that back it, where the fit has them
    alert: bool = False  # a failure, and not only something to know


# A fit with several findings is told the first of these.
EXPLANATIONS: Mapping[Finding, Explanation] = {
    "overshoot": Explanation(
        later(
            "The learning rate is too large: steps overshoot the minimum, so the cost goes up or "
            "jumps about."
        ),
        ["stable_rate"],
        alert=True,
    ),
    "no-optimum": Explanation(
        later(
            "The cost has no minimum: weights that are not regularised can separate the classes, "
            "so J keeps falling as they grow."
        )
    ),
    "not-separable": Explanation(
        later("The classes are not linearly separable, so every line misclassifies some example.")
    ),
    "no-boundary": Explanation(
        later(
            "The best weights are all 0, so there is no decision boundary, and every example is "
            "given the same class."
        )
    ),
    "singular": Explanation(
        later("XᵀX is singular, so many θ fit equally well. The shortest of them is shown."),
        ["missing_rank", "too_few_examples"],
    ),
    "rounding": Explanation(
        later("The numbers differ so much in size that rounding errors may show in the result."),
        ["duality_gap"],
    ),
    "dead-units": Explanation(
        later("Some ReLU units are dead: they give 0 on every example, so they cannot learn.")
    ),
    "twin-units": Explanation(
        later("Hidden units that start with equal weights stay equal, and act as a single unit.")
    ),
    "vanishing-gradient": Explanation(
        later("The gradient vanishes on its way back, so the first layers hardly learn.")
    ),
    "too-small": Explanation(later("The model underfits: it is too simple for this data.")),
    "too-much-penalty": Explanation(
        later("The regularisation is so strong that the weights stay near 0, and it underfits.")
    ),
    "all-vote": Explanation(
        later(
            "k is at least the number of training examples, so all of them vote, and every query "
            "is given the largest class."
        ),
        alert=True,
    ),
    "unequal-units": Explanation(
        later("In raw units, the feature with the widest spread decides the distances."),
        ["spread_ratio"],
    ),
    "own-neighbour": Explanation(
        later(
            "At k = 1 each training example is its own neighbour, so training accuracy says "
            "nothing about new examples."
        )
    ),
    "lone-leaves": Explanation(
        later("The finished tree may overfit: it gives single examples leaves of their own."),
        ["lone_leaves"],
    ),
    "conflicting-labels": Explanation(
        later(
            "Some examples have the same features but different classes, so no tree can make "
            "every leaf pure."
        )
    ),
    "perfect-stump": Explanation(
        later("One stump classifies every training example correctly, so boosting stops there.")
    ),
    "no-useful-stump": Explanation(
        later(
            "Boosting stops early, because no stump beats a coin on the weighted examples. A "
            "deeper tree can ask about several features at once."
        )
    ),
    "empty-cluster": Explanation(
        later("A cluster was left with no examples. It has no mean, so its centre stayed put.")
    ),
    "local-minimum": Explanation(
        later("This is a local minimum: no step lowers the cost, but it is not the lowest."),
        ["other_cost"],
    ),
    "one-feature-dominates": Explanation(
        later(
            "One feature has over 90% of the variance, so the first component is little more than "
            "that feature. If its units are the cause, scale the features."
        )
    ),
    "density-out-of-range": Explanation(
        later(
            "With so many features the density is beyond the range of ε, which is from 10⁻³⁰⁰ to "
            "10³⁰⁰. Choose fewer features."
        ),
        alert=True,
    ),
    "singular-covariance": Explanation(
        later(
            "The covariance is singular: a feature is constant or follows from the others. That "
            "direction is given a tiny variance, so any example that departs along it is flagged."
        )
    ),
    "unfinished": Explanation(
        later("Training stopped before it converged."), ["least_cost", "condition", "duality_gap"]
    ),
}

EVIDENCE = {
    "spread_ratio": later("Its standard deviation is {value} times the smallest."),
    "lone_leaves": later("There are {value} such leaves."),
    "stable_rate": later("Gradient descent is sure to go down here only for α < {value}."),
    "least_cost": later("The minimum of J is {value}."),
    "other_cost": later("Another start ends with J = {value}."),
    "duality_gap": later("The cost may be up to {value} above its minimum."),
    "condition": later("J is a long, narrow valley: its condition number is {value}."),
    "missing_rank": later("Columns that are constant or repeat others lower its rank by {value}."),
    "too_few_examples": later("There are more parameters than examples: m is only {value}."),
}


def notice_of(fit: Fit[Any]) -> Notice | None:
    """Explain the fit's most important finding, with the remedies that are found to work."""
    for finding, explanation in EXPLANATIONS.items():
        if finding in fit.findings:
            fixes = [fix_for(changes) for changes in working_remedies(fit, finding)]
            return Notice(explain(finding, fit.evidence), fixes, explanation.alert)
    return None


def notice_of_short_run(fit: Fit[Any]) -> Notice | None:
    """Do as `notice_of` does, for a view whose runs are not meant to reach the minimum."""
    return notice_of(replace(fit, findings=fit.findings - {"unfinished"}))


def explain(finding: Finding, evidence: Mapping[str, float]) -> str:
    """Return a finding's sentence, followed by the numbers that back it."""
    explanation = EXPLANATIONS[finding]
    backing = [
        say(EVIDENCE[name], value=num(evidence[name]))
        for name in explanation.evidence
        if name in evidence
    ]
    return sentences(say(explanation.sentence), *backing)


def fix_for(changes: Changes) -> Fix:
    """Make the button for a remedy. It is named after the first hyperparameter that changes."""
    if changes.get("schedule") == ():  # a model holds it as pairs, and a page as text
        changes = {**changes, "schedule": ""}
    name, value = next(iter(changes.items()))
    if name == "scale":
        return Fix(say("Standardise the features"), changes)
    if name == "optimizer":
        return Fix(say("Use {method}", method=say(OPTIMIZERS[value])), changes)
    if name == "steps":
        return Fix(say("Allow {steps:,} steps", steps=value), changes)
    if name == "layers":
        return Fix(say("Use layers of {sizes}", sizes=", ".join(map(str, value))), changes)
    if name == "inputs":
        return Fix(say("Use every feature as an input"), changes)
    if name == "activation":
        return Fix(say("Use {method}", method=value), changes)
    if name == "restarts":
        return Fix(say("Keep the best of {n} starts", n=value), changes)
    if name == "init":
        return Fix(say("Initialise at random"), changes)
    shown = value if isinstance(value, str) else num(value)
    return Fix(say("Use {setting} = {value}", setting=symbol_of(name), value=shown), changes)
