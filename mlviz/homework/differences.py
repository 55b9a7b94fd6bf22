"""Saying what is known about wrong numbers that no known slip explains."""

import numpy as np

from mlviz.learn.run import Array
from mlviz.words import say
from mlviz.words.numbers import num, theta_name


def what_is_off(theirs: Array, right: Array, slack: Array) -> str:
    """Describe how rows of numbers differ from the right ones, if there is a pattern to it."""
    if not np.isfinite(theirs).all():
        return say("Some of your numbers are not finite.")
    gap = theirs - right
    is_off = np.abs(gap) > slack
    if not is_off.any():
        return ""
    (columns_off,) = is_off.any(axis=0).nonzero()
    width = theirs.shape[1]
    if width > 1 and len(columns_off) == 1:
        j = int(columns_off[0])
        amount = num(gap[is_off[:, j].argmax(), j], 3)
        if j == 0:
            return say("Only the bias is off, by {amount}.", amount=amount)
        return say("Only {name} is off, by {amount}.", name=theta_name(j), amount=amount)
    if width > 1 and (np.abs(np.sort(theirs) - np.sort(right)) <= slack.max()).all():
        return say("The numbers are right, but the columns are swapped.")
    if theirs.size > 1:
        ratio = np.vdot(theirs, right) / np.vdot(right, right)
        if (np.abs(theirs - ratio * right) <= slack * max(1, abs(ratio))).all():
            return say("Each is {ratio} times what it should be.", ratio=num(ratio, 3))
        if (np.abs(gap - gap.mean()) <= slack.max()).all():
            return say("Each is off by {amount}.", amount=num(gap.mean(), 3))
    if width > 2 and 0 not in columns_off:
        return say("The bias is right, and the other weights are off.")
    return ""


def digits_to_tell_apart(theirs: float, right: float) -> int:
    """Return how many digits, four at least, show that two numbers differ."""
    for digits in range(4, 15):
        if num(theirs, digits) != num(right, digits):
            return digits
    return 4
