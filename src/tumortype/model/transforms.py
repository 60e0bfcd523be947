"""Frozen preparation steps, applied alike in training and in `predict`."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

import numpy as np
from msgspec import Struct

from tumortype.arrays import Floats, Integers
from tumortype.cohort import Cohort
from tumortype.model.alignment import is_blank
from tumortype.scale import Scale
from tumortype.stats.blocks import map_values
from tumortype.stats.quantiles import equalise_bins, match_quantiles
from tumortype.stats.size_factors import size_factors


@runtime_checkable
class Transform(Protocol):
    """A tagged msgspec struct that treats each sample by itself."""

    def apply(self, cohort: Cohort) -> Cohort:
        """Transform a cohort of the scale that the step needs; return any other as it is."""


def _normalised(
    cohort: Cohort, genes: tuple[str, ...], normalise: Callable[[Floats], Floats]
) -> Cohort:
    """Counts of the genes seen in training, so that a file's other genes change nothing."""
    if cohort.scale is not Scale.COUNTS:
        return cohort

    def normalised(counts: Floats) -> Floats:
        values = normalise(counts)
        # Normalised, a nearly empty sample would pass for a real one.
        blank = is_blank(counts)
        values[blank] = counts[blank]
        return values

    return cohort.with_values(map_values(cohort, genes, normalised), genes)


class GcBins(Struct, frozen=True, eq=False, tag="gc"):
    genes: tuple[str, ...]
    bins: Integers

    def apply(self, cohort: Cohort) -> Cohort:
        return _normalised(cohort, self.genes, lambda counts: equalise_bins(counts, self.bins))


class Quantiles(Struct, frozen=True, eq=False, tag="quantile"):
    genes: tuple[str, ...]
    target: Floats

    def apply(self, cohort: Cohort) -> Cohort:
        return _normalised(cohort, self.genes, lambda counts: match_quantiles(counts, self.target))


class SizeFactors(Struct, frozen=True, eq=False, tag="size-factors"):
    genes: tuple[str, ...]
    typical_logs: Floats

    def apply(self, cohort: Cohort) -> Cohort:
        def divide(counts: Floats) -> Floats:
            return counts / size_factors(counts, self.typical_logs).astype(np.float32)[:, None]

        return _normalised(cohort, self.genes, divide)


TRANSFORMS: tuple[type[Transform], ...] = (GcBins, Quantiles, SizeFactors)
"""All that a model file may hold."""
