"""Count and group samples by the genes that they measured."""

from collections.abc import Iterator

import numpy as np

from tumortype.arrays import Floats, Integers, Mask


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


def by_measured_genes(values: Floats) -> Iterator[tuple[Integers, Mask]]:
    """The rows that measured the same genes, and those genes: one solve serves each group."""
    patterns = np.packbits(missing := np.isnan(values), axis=1)
    groups: dict[bytes, list[int]] = {}
    for row, pattern in enumerate(patterns):
        groups.setdefault(pattern.tobytes(), []).append(row)
    for rows in groups.values():
        yield np.array(rows), ~missing[rows[0]]
