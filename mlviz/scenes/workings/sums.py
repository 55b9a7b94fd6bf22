"""A linear model's score for one row, written out."""

from mlviz.learn.run import Array
from mlviz.words import say
from mlviz.words.sums import products, total, worked

MOST_WRITTEN = 6  # terms, with the bias


def written_sum(theta: Array, x: Array) -> str:
    """Write θ₀ + θ₁ × x₁ + … = θᵀx in numbers, for x with its x₀ = 1. Many terms are cut short."""
    written = len(x) if len(x) <= MOST_WRITTEN else MOST_WRITTEN - 2
    pattern = "{}"
    operands = [theta[0]]
    for j in range(1, written):
        pattern += " + {} × {}"
        operands += [theta[j], x[j]]
    if written == len(x):
        return worked(pattern, lambda bias, *pairs: products(bias, 1, *pairs), operands)
    others = say("{sum} (the other {n:,} terms)", sum="{}", n=len(x) - written)
    operands.append(theta[written:] @ x[written:])
    return worked(f"{pattern} + {others}", lambda bias, *v: products(bias, 1, *v, 1), operands)


def tidy_sum(theta: Array, x: Array) -> float:
    """Return θᵀx, or 0 if it differs from 0 only by rounding."""
    return total(*(theta * x).tolist())
