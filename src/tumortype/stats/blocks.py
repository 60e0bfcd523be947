"""Make a large matrix a few rows at a time, so that no step copies all of it."""

from collections.abc import Callable

import numpy as np

from tumortype.arrays import Floats
from tumortype.cohort import Cohort
from tumortype.threads import on_blocks


def in_blocks(make: Callable[[slice], Floats], rows: int, columns: int) -> Floats:
    """The float32 matrix whose runs of rows `make` returns, on threads."""
    matrix = np.empty((rows, columns), dtype=np.float32)

    def fill(block: slice) -> None:
        matrix[block] = make(block)

    on_blocks(fill, rows, columns)
    return matrix


def map_values(
    cohort: Cohort, genes: tuple[str, ...], change: Callable[[Floats], Floats]
) -> Floats:
    """``change(cohort.values_of(genes))``, for a change that treats each sample by itself."""
    rows, columns = np.arange(len(cohort.samples)), cohort.columns_of(genes)
    return in_blocks(
        lambda block: change(cohort.subset(rows[block]).values_at(columns)), len(rows), len(genes)
    )
