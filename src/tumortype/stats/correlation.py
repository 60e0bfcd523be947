"""Array-array intensity correlation (AAIC): how well each sample agrees with the others.

The samples x samples matrix is never formed. A sample's mean Spearman correlation is its
standardised ranks times the sum of everyone else's, which takes linear time and memory.
"""

import numpy as np

from tumortype.arrays import Floats, Mask, Texts
from tumortype.stats.blocks import in_blocks
from tumortype.stats.ranks import average_ranks

MIN_PEERS = 5
"""A smaller group has no typical correlation to fall short of."""
MIN_GROUP = 3
"""This many low samples that agree with each other are another tissue, not failures."""
DEVIATIONS = 5.0
MAD_TO_SD = 1.4826


def _standard_ranks(values: Floats) -> Floats:
    """Ranks with mean 0 and variance 1 in each sample; 0 for a missing gene or a flat sample."""
    ranks = average_ranks(values)
    for row in ranks:
        missing = np.isnan(row)
        measured = len(row) - np.count_nonzero(missing)
        row -= (measured + 1) / 2
        row[missing] = 0
        row /= np.sqrt(np.square(row).sum(dtype=np.float64) / max(measured, 1)) or 1
    return ranks


def mean_correlations(values: Floats) -> Floats:
    """Each sample's mean Spearman correlation with the others (samples x genes -> samples).

    With missing values, each pair counts by the genes that it shares. A flat sample scores 0, and
    one that shares no gene with any other, such as a lone sample, scores NaN.
    """
    ranks = in_blocks(lambda block: _standard_ranks(values[block]), *values.shape)
    measured = ~np.isnan(values)
    rank_sums = ranks.sum(axis=0, dtype=np.float64)
    gene_counts = measured.sum(axis=0)
    correlations = np.full(len(values), np.nan)
    for sample, (row, present) in enumerate(zip(ranks, measured, strict=True)):
        if shared := (gene_counts - 1).sum(where=present):
            correlations[sample] = (row * (rank_sums - row)).sum() / shared
    return correlations


def correlation_outliers(
    values: Floats, classes: Texts | None = None, margin: float = 0.15
) -> tuple[Floats, Mask]:
    """Each sample's mean correlation with its own class, and whether that is an outlier's.

    An outlier lies more than `margin`, and more than five robust deviations, under the median of
    its class, so a class that is unlike the rest is never lost. Without classes all samples are
    compared, and low samples that agree with each other are spared as a class of their own.
    """
    if classes is None:
        correlations = mean_correlations(values)
        cutoff = _cutoff(correlations, margin)
        outliers = correlations < cutoff
        low = np.flatnonzero(outliers)
        if len(low) >= MIN_GROUP:
            outliers[low] = mean_correlations(values[low]) < cutoff
        return correlations, outliers

    correlations = np.empty(len(values))
    outliers = np.empty(len(values), dtype=bool)
    for name in np.unique(classes):
        members = classes == name
        correlations[members] = mean_correlations(values[members])
        outliers[members] = correlations[members] < _cutoff(correlations[members], margin)
    return correlations, outliers


def _cutoff(correlations: Floats, margin: float) -> float:
    known = correlations[~np.isnan(correlations)]
    if len(known) < MIN_PEERS:
        return -np.inf
    typical = np.median(known)
    deviation = MAD_TO_SD * np.median(np.abs(known - typical))
    return float(typical - max(margin, DEVIATIONS * deviation))
