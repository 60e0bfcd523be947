"""Means and spreads of genes that some samples lack."""

from functools import reduce

import numpy as np

from tumortype.arrays import Floats
from tumortype.stats.missing import count_measured, row_totals
from tumortype.threads import in_parallel, row_blocks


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


def weighted_moments(
    values: Floats, weights: Floats, *, depth_free: bool = False
) -> tuple[Floats, Floats]:
    """The same, and each column's standard deviation.

    With `depth_free`, every row is first shifted to the same overall level.
    """
    weights, centre = weights.astype(values.dtype), weighted_means(values, weights)

    def sums_of(block: slice) -> Floats:
        deviations = values[block] - centre
        if depth_free:
            measured = np.maximum(count_measured(deviations), 1)
            deviations -= (row_totals(deviations) / measured).astype(values.dtype)[:, None]
        sums, totals = _sums(deviations, weights[block])
        squares = _sums(np.square(deviations, out=deviations), weights[block])[0]
        return np.stack(np.broadcast_arrays(sums, squares, totals))

    sums, squares, totals = reduce(np.add, in_parallel(sums_of, row_blocks(*values.shape)))
    with np.errstate(invalid="ignore", divide="ignore"):
        shift = sums / totals
        return centre + shift, np.sqrt(np.maximum(squares / totals - np.square(shift), 0))
