"""Counts, means and spreads of genes that some samples lack."""

import numpy as np

from tumortype.arrays import Floats, Integers, Mask
from tumortype.threads import row_blocks


def count_in_rows(mask: Mask) -> Integers:
    """Eight at a time, where NumPy's own count along an axis would widen each to 64 bits."""
    return np.asarray(np.bitwise_count(np.packbits(mask, axis=-1)).sum(axis=-1, dtype=np.intp))


def count_measured(values: Floats) -> Integers:
    return count_in_rows(~np.isnan(values))


def row_totals(values: Floats) -> Floats:
    """Passing over NaN, without the copy that np.nansum makes of rows that have none."""
    totals: Floats = values.sum(axis=1)
    for row in np.flatnonzero(np.isnan(totals)):
        totals[row] = np.nansum(values[row])
    return totals


def _sums(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each column's weighted sum, and the weight that it measured: one number if none has gaps."""
    sums: Floats = weights @ values
    if not np.isnan(sums).any():
        return sums, np.asarray(weights.sum())
    sums, totals = np.zeros((2, values.shape[1]), dtype=values.dtype)
    for block in row_blocks(*values.shape):
        measured = ~np.isnan(values[block])
        sums += weights[block] @ np.where(measured, values[block], 0)
        totals += weights[block] @ measured.astype(values.dtype)
    return sums, totals


def weighted_means(values: Floats, weights: Floats) -> Floats:
    """Each column's mean, passing over NaN; NaN where nothing is left."""
    with np.errstate(invalid="ignore", divide="ignore"):
        sums, totals = _sums(values, weights.astype(values.dtype))
        return sums / totals


def weighted_moments(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The same, and each column's standard deviation."""
    weights = weights.astype(values.dtype)
    with np.errstate(invalid="ignore", divide="ignore"):
        sums, totals = _sums(values, weights)
        mean, scatter = sums / totals, np.zeros_like(sums)
        for block in row_blocks(*values.shape):
            squares = values[block] - mean
            np.square(squares, out=squares)
            if totals.ndim:
                squares[np.isnan(values[block])] = 0
            scatter += weights[block] @ squares
        return mean, np.sqrt(scatter / totals)
