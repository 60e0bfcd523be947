"""Ranks within a sample, without SciPy, which is too slow to import for `predict`."""

from collections.abc import Callable

import numpy as np

from tumortype.arrays import Floats, Integers, Mask
from tumortype.stats.missing import by_measured_genes
from tumortype.threads import pieces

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


def _running_totals(targets: Floats) -> tuple[Floats, Floats]:
    """Flat: the sum of each row before each place, and up to it."""
    totals = np.zeros((len(targets), targets.shape[1] + 1))
    np.cumsum(targets, axis=1, dtype=np.float64, out=totals[:, 1:])
    return totals[:, :-1].ravel(), totals[:, 1:].ravel()


def map_rows_to_quantiles(rows: Floats, target: Floats) -> Floats:
    """Give each row's k-th lowest value the k-th value of a sorted target, or of its own row of
    targets. No value is NaN. Values that tie in single precision share the mean of their stretch.
    """
    mapped = np.empty(rows.shape, dtype=target.dtype)
    if not rows.size:
        return mapped
    step = min(len(rows), max(1, VALUES_AT_ONCE // rows.shape[1]))
    places = np.arange(step * rows.shape[1])
    if target.ndim == 1:
        before, through = (np.tile(own, step) for own in _running_totals(target[None]))
    for block in pieces(len(rows), step):
        if target.ndim == 2:
            before, through = _running_totals(target[block])
        order, starts = _sort_rows(rows[block], places)
        bounds = np.flatnonzero(starts)
        means = through.take(bounds[1:] - 1) - before.take(bounds[:-1])
        means /= np.diff(bounds)
        # Not np.repeat, which would hold the other threads up.
        ties = starts[:-1].astype(np.intp)
        ties[0] = 0
        mapped[block].ravel()[order] = means.astype(target.dtype).take(np.cumsum(ties, out=ties))
    return mapped


def map_measured(values: Floats, target_of: Callable[[Mask], Floats]) -> Floats:
    """The same where NaN stay NaN, given the target for each set of measured genes."""
    if not np.isnan(values).any():
        target = target_of(np.ones(values.shape[1], dtype=bool))
        return map_rows_to_quantiles(values, target).astype(np.float32, copy=False)
    mapped = np.full(values.shape, np.nan, dtype=np.float32)
    for rows, measured in by_measured_genes(values):
        own, columns = values if len(rows) == len(values) else values[rows], measured.nonzero()[0]
        quantiles = map_rows_to_quantiles(own.take(columns, axis=1), target_of(measured))
        for row, of_row in zip(rows, quantiles, strict=True):  # faster than np.ix_
            mapped[row][columns] = of_row
    return mapped


def average_ranks(values: Floats) -> Floats:
    """Ranks from 1 within each row (samples x genes). Ties share their mean; NaN stays NaN."""
    return map_measured(values, lambda measured: np.arange(1, measured.sum() + 1, dtype=np.float32))


def places_by(score: Floats | Integers) -> Integers:
    """Each score's place from 0, highest first."""
    places = np.empty(len(score), dtype=np.intp)
    places[np.argsort(-score, kind="stable")] = np.arange(len(score))
    return places
