"""What to tell a student about each slip, by its lasting name."""

from mlviz.words import later

HINTS = {
    "missing-m": later("The sum over the examples is not divided by m."),
    "missing-half": later(
        "A factor ½ is missing, so a term is twice too large. J has 1/2m in front of its "
        "squares, and ∇J has 1/m."
    ),
    "extra-half": later(
        "There is a ½ too many. In Ng's notation only a square in J has one, and it cancels in "
        "the gradient. Lin's notation has none."
    ),
    "penalised-bias": later("The bias is penalised. λ belongs on the other weights only."),
    "whole-lambda": later("The penalty has λ where it needs λ/m."),
    "lambda-over-m-twice": later("The penalty is divided by m twice."),
    "missing-penalty": later("The penalty is missing: λ changes nothing."),
    "unpenalised-weight": later(
        "The first weight after the bias is not penalised. In Python the bias is theta[0], and "
        "the weights are theta[1:]."
    ),
    "unsquared-penalty": later("The penalty adds up the weights, and not their squares."),
    "decay-without-lambda": later("The weights shrink by 1 − α. It should be 1 − αλ/m."),
    "penalty-in-error": later(
        "A penalty is left in a reported error. The error is the cost with λ = 0, whatever λ "
        "the model was trained with."
    ),
    "fixed-lambda": later("The penalty uses a fixed λ, and not the one that it is given."),
    "wrong-sign": later("A sign is the wrong way round."),
    "wrong-m": later("The sum is divided by the number of columns of X. m is its number of rows."),
    "mean-over-outputs": later(
        "The loss is averaged over the outputs. Add over the outputs, and divide by m alone."
    ),
    "signed-labels": later("Labels of −1 and +1 went into the formula for labels of 0 and 1."),
    "zero-one-labels": later("Labels of 0 and 1 went into the formula for labels of −1 and +1."),
    "flipped-sigmoid": later("The sigmoid has lost its minus sign: g(z) = 1/(1 + exp(−z))."),
    "missing-sigmoid": later("The sigmoid is missing: h is g(θᵀx), and not θᵀx."),
    "rounded-prediction": later("h is rounded to 0 or 1. The gradient needs the probability."),
    "squared-error": later("This is the squared error. A sigmoid is trained on the log loss."),
    "one-sided-loss": later("The loss has y·log h, and lacks (1 − y)·log(1 − h)."),
    "log-base": later("The logarithm has the wrong base. Use the natural one."),
    "square-of-sum": later("The errors are added and then squared. Square each one first."),
    "missing-square": later("The errors are not squared."),
    "misplaced-bracket": later("This is h(x − y)². The error is h(x) − y, and that is squared."),
    "missing-x": later("Each error must be multiplied by its xⱼ before the sum."),
    "frozen-bias": later("The bias never moves. It is updated as any weight is, with x₀ = 1."),
    "missing-slope": later("δ is passed back without the factor g′(z)."),
    "slope-of-activation": later("g′ is taken at a = g(z). It must be taken at z."),
    "extra-slope": later("The output's δ has a factor g′. With the log loss it is just h − y."),
    "one-at-a-time": later(
        "The θⱼ are updated one at a time, each from those already changed. Work out the whole "
        "gradient first, then change them all."
    ),
    "stale-gradient": later("The first gradient is used for every step. Work it out afresh."),
    "missing-alpha": later("The step is not multiplied by the learning rate."),
    "ignored-schedule": later("α stays as it began, where the schedule changes it."),
    "other-start": later("The first row is not the start that the settings give."),
    "same-row": later(
        "Every row is the same. Either θ is never updated, or one array is changed in place and "
        "stored again and again: store theta.copy()."
    ),
    "strict-mistake": later(
        "w never leaves 0. A score of exactly 0 is a mistake too: test y·wᵀx ≤ 0."
    ),
    "missing-label": later("The update adds x. It must add y·x."),
    "doubled-update": later("Each update is twice too long, as y − h is ±2. Add η·y·x."),
    "not-a-mistake": later("w is updated on an example that it already gets right."),
    "all-mistakes": later("Every mistake is added at once. PLA corrects one, and looks again."),
    "restarted-scan": later(
        "After each update the search starts again at the first row. In cyclic order it goes on "
        "from the next row."
    ),
    "other-order": later("Each update corrects a mistake, but not the next one round the rows."),
    "greedy-pocket": later(
        "Updates that do not help are refused, so w freezes. Keep two vectors: PLA always "
        "updates one, and the pocket keeps the best."
    ),
    "changes-theta": later(
        "It changes the θ that it is given, so the caller's θ changes too. Work on theta.copy()."
    ),
    "changes-data": later(
        "It changes the X or y that it is given, so the caller's data changes too. Work on a copy."
    ),
    "unknown": later("None of the common mistakes gives these numbers."),
}
