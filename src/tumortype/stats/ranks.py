"""Ranks within a sample, without SciPy, which is too slow to import for `predict`."""

import numpy as np

from tumortype.arrays import Floats, Integers, Mask

VALUES_AT_ONCE = 2**16


def _sort_rows(rows: Floats, places: Integers) -> tuple[Integers, Mask]:
    """The flat places of each row's values from lowest to highest, and which start a new tie.

    Sorting values with their place packed into the low bits is several times as fast as argsort.
    """
    bits = np.add(rows, np.float32(0), dtype=np.float32, order="C").view(np.int32)  # -0.0 is 0.0
    if bits.min() < 0:
        bits ^= (bits >> 31) & 0x7FFFFFFF
    packed = np.left_shift(bits, 32, dtype=np.int64).ravel()
    packed |= places[: rows.size]
    packed.reshape(rows.shape).sort(axis=1)
    keys = packed >> 32
    starts = np.empty(rows.size + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:-1])
    starts[:: rows.shape[1]] = True
    packed &= 0xFFFFFFFF
    return packed, starts


def map_rows_to_quantiles(rows: Floats, target: Floats) -> Floats:
    """Give each row's k-th lowest value the k-th value of a sorted target. No value is NaN.

    Values that tie in single precision share the mean of their stretch.
    """
    mapped = np.empty(rows.shape, dtype=target.dtype)
    step = max(1, min(len(rows), VALUES_AT_ONCE // max(1, len(target))))
    totals = np.cumsum(np.concatenate([[0], np.tile(target, step)]), dtype=np.float64)
    places = np.arange(len(totals))
    for first in range(0, len(rows) if len(target) else 0, step):
        order, starts = _sort_rows(rows[first : first + step], places)
        bounds = np.flatnonzero(starts)
        means = (np.diff(totals.take(bounds)) / np.diff(bounds)).astype(target.dtype)
        # Not np.repeat, which would hold the other threads up.
        ties = starts[:-1].astype(np.intp)
        ties[0] = 0
        mapped[first : first + step].ravel()[order] = means.take(np.cumsum(ties, out=ties))
    return mapped


def map_to_quantiles(row: Floats, target: Floats) -> Floats:
    """The same for one row, whose NaN stay NaN. The target has a value for each of the others."""
    mapped, measured = np.full(len(row), np.nan, dtype=target.dtype), ~np.isnan(row)
    mapped[measured] = map_rows_to_quantiles(row[measured][None], target)[0]
    return mapped


def average_ranks(values: Floats) -> Floats:
    """Ranks from 1 within each row (samples x genes). Ties share their mean; NaN stays NaN."""
    ladder = np.arange(1, values.shape[1] + 1, dtype=np.float32)
    if not np.isnan(values).any():
        return map_rows_to_quantiles(values, ladder)
    return np.array([map_to_quantiles(row, ladder[: (~np.isnan(row)).sum()]) for row in values])
