"""Working out, from the numbers themselves, how much they were rounded."""

import numpy as np

from mlviz.learn.run import Array

FULL = 15  # the significant digits of a number that was never rounded


def significant_digits(values: Array) -> Array:
    """Return how many digits each number needs. 0 and numbers that are not finite need none."""
    size = np.where(np.isfinite(values) & (np.abs(values) > 1e-290), np.abs(values), 0)
    is_single_precision = (size.astype(np.float32) == size).all()
    tolerance = 1.2e-7 if is_single_precision else 7e-16
    mantissa = size / 10.0 ** _exponent(size)
    digits = np.full(size.shape, FULL)
    for count in range(FULL - 1, 0, -1):
        shifted = mantissa * 10.0 ** (count - 1)
        is_whole = np.abs(shifted - shifted.round()) <= tolerance * shifted
        digits[is_whole] = count
    return np.where(size > 0, digits, 0)


def last_place(values: Array, digits: Array, axis: int | None = None) -> Array:
    """Return the unit of each number's last printed place, such as 0.01 for two decimals.

    One number can end in zeros by chance, so all those along `axis` are taken to share a format.
    It may be a count of decimals or of significant digits, and the coarser of the two counts.
    """
    exponent = _exponent(np.where(digits > 0, np.abs(values), 0))
    own_place = np.where(digits > 0, exponent - digits + 1, 300)
    most_digits = digits.max(axis, keepdims=True)
    by_decimals = own_place.min(axis, keepdims=True)
    by_digits = np.where(digits > 0, exponent - most_digits + 1, -np.inf)
    return np.where(most_digits > 0, 10.0 ** np.maximum(by_decimals, by_digits), 0)


def rounding_unit(values: Array) -> Array:
    """Return the last place of each number in a table whose columns may differ in format."""
    digits = significant_digits(values)
    unit = last_place(values, digits)
    if digits.max() < FULL:
        unit = np.maximum(unit, last_place(values, digits, axis=0))
    return unit


def _exponent(size: Array) -> Array:
    return np.asarray(np.floor(np.log10(np.where(size > 0, size, 1)) + 1e-7))
