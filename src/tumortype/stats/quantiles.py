"""Full-quantile normalisation within and between samples, as in EDASeq (Risso et al. 2011).

EDASeq breaks ties by the order of the genes, so that two zeros get different values. Here they
share the mean of those values.
"""

from functools import reduce

import numpy as np

from tumortype.arrays import Floats, Integers
from tumortype.stats.missing import by_measured_genes, count_measured
from tumortype.stats.ranks import map_measured, map_rows_to_quantiles
from tumortype.threads import in_parallel, on_blocks, row_blocks

MIN_GENES_PER_BIN = 20
"""Fewer genes say more about which genes they are than about their GC content."""


def gc_bins(gc_content: Floats, count: int = 10) -> Integers:
    """Each gene's bin, from 0; the bins are equally full. -1 where the GC content is unknown."""
    known = ~np.isnan(gc_content)
    bins = np.full(len(gc_content), -1)
    if known.any():
        edges = np.quantile(gc_content[known], np.arange(1, count) / count)
        bins[known] = np.searchsorted(edges, gc_content[known])
    return bins


def equalise_bins(values: Floats, bins: Integers) -> Floats:
    """Give all bins of a sample the same distribution, the mean of theirs (samples x genes).

    Genes without a bin, or in one with few measured genes, keep their values.
    """
    columns = [np.flatnonzero(bins == number) for number in range(bins.max(initial=-1) + 1)]
    equalised = values.astype(np.float32, order="C")
    for rows, measured in by_measured_genes(equalised):
        genes = [own[measured[own]] for own in columns]
        genes = [own for own in genes if len(own) >= MIN_GENES_PER_BIN]
        if len(genes) > 1:
            group, longest = equalised[rows], max(map(len, genes))
            parts = [group.take(own, axis=1) for own in genes]
            common = np.mean([_stretch(np.sort(part), longest) for part in parts], axis=0)
            for own, part in zip(genes, parts, strict=True):
                group[:, own] = map_rows_to_quantiles(part, _stretch(common, len(own)))
            equalised[rows] = group
    return equalised


def typical_quantiles(values: Floats) -> Floats:
    """The median sample's distribution, laid out by gene: the k-th lowest gene on average holds
    the k-th lowest value. Any subset of genes then has a distribution of its own.
    """
    samples, genes = values.shape
    ordered = np.empty((genes, samples), values.dtype)

    def sort(block: slice) -> Floats:
        """Returns each gene's sum of logs, and its count."""
        own = np.sort(values[block], axis=1)
        for row, measured in zip(own, count_measured(own), strict=True):
            if 0 < measured < genes:
                row[:] = _stretch(row[:measured], genes)
        ordered[:, block] = own.T
        logs = np.log1p(np.fmax(values[block], 0)).sum(axis=0, dtype=np.float64)
        return np.stack([logs, (~np.isnan(values[block])).sum(axis=0)])

    logs, measured_in = reduce(np.add, in_parallel(sort, row_blocks(samples, genes)))
    on_blocks(lambda block: ordered[block].sort(), genes, samples)
    with_values = count_measured(ordered[0])
    middle = (ordered[:, with_values // 2] + ordered[:, (with_values - 1) // 2]) / 2
    levels = logs / np.maximum(measured_in, 1)
    target = np.empty(len(middle))
    target[np.argsort(levels, kind="stable")] = middle
    return target


def match_quantiles(values: Floats, target: Floats) -> Floats:
    """Give each sample the distribution that `target` has on the genes measured in it."""
    order = np.argsort(target)
    ordered = target[order]
    return map_measured(values, lambda measured: ordered[measured[order]])


def _stretch(ordered: Floats, length: int) -> Floats:
    """Each row's distribution at another number of evenly spaced quantiles."""
    last = ordered.shape[-1] - 1
    if last + 1 == length:
        return ordered
    places = np.minimum(np.arange(length) * (last / max(length - 1, 1)), last)
    below = places.astype(np.intp)
    low, high = (ordered.take(own, axis=-1, mode="clip") for own in (below, below + 1))
    stretched: Floats = np.subtract(high, low, dtype=np.float64) * (places - below) + low
    return stretched
