"""Choose the stable genes that stand in for library size on an assay.

A gene is stable when its log level hardly varies once each sample's depth is taken out; a
difference between classes counts as variation. Of the most stable, genes are added one at a time so
that their mean varies least, which keeps co-regulated genes from being chosen together.
"""

import numpy as np

from tumortype.arrays import Floats, Integers
from tumortype.scale import Scale
from tumortype.threads import on_blocks
from tumortype.training.platforms import best_expressed, logs_of
from tumortype.training.study import Study

WELL_EXPRESSED = 6000
SHORTLIST_PER_GENE = 10
# A candidate is preferred to a steadier gene if it is within this share of the most stable.
STABLE_SHARE = 0.25


def _deviations(logs: Floats) -> Floats:
    """Logs less each gene's level and each sample's depth; NaN for a gene with gaps."""
    deviations: Floats = logs - logs.mean(axis=0)
    complete = ~np.isnan(deviations[0])

    def take_out_depth(block: slice) -> None:
        own = deviations[block]
        own -= np.median(own.compress(complete, axis=1), axis=1, keepdims=True)

    if complete.any():
        on_blocks(take_out_depth, *logs.shape)
    deviations -= deviations.mean(axis=0)
    return deviations


def _steadiest_together(deviations: Floats, count: int, start: Integers) -> list[int]:
    chosen: list[int] = start.tolist()
    while len(chosen) < min(count, deviations.shape[1]):
        together = deviations[:, chosen].sum(axis=1, keepdims=True) + deviations
        variance = np.square(together).mean(axis=0)
        variance[chosen] = np.inf
        chosen.append(int(variance.argmin()))
    return chosen


def choose_reference_genes(
    study: Study,
    usable: tuple[str, ...],
    panel: tuple[str, ...],
    count: int,
    candidates: frozenset[str] | None,
) -> tuple[str, ...]:
    """Up to `count` well-expressed genes outside the panel that every sample has measured.

    Stable candidates come first; others make up the number. There are none for centred values,
    whose levels are gone, and fewer than `count` if the data has no more.
    """
    if not count or any(part.cohort.scale is Scale.CENTRED for part in study.cohorts):
        return ()
    most = min(WELL_EXPRESSED, max(len(usable) // 2, len(panel) + 4 * count))
    genes = tuple(usable[column] for column in np.flatnonzero(best_expressed(study, usable, most)))
    deviations = np.vstack([_deviations(logs_of(part.cohort, genes)) for part in study.cohorts])
    variance = np.square(deviations).mean(axis=0)
    ranked = np.argsort(variance, kind="stable")
    ranked = ranked[~np.isnan(variance[ranked]) & ~np.isin(genes, panel)[ranked]]

    stable = ranked[: max(count, int(STABLE_SHARE * len(ranked)))]
    preferred = stable[[candidates is None or genes[column] in candidates for column in stable]]
    if len(preferred) >= count:
        shortlist, start = preferred[: SHORTLIST_PER_GENE * count], np.arange(0)
    else:
        others = np.setdiff1d(stable[: SHORTLIST_PER_GENE * count], preferred, assume_unique=True)
        shortlist, start = np.concatenate([preferred, others]), np.arange(len(preferred))
    chosen = shortlist[_steadiest_together(deviations[:, shortlist], count, start)]
    return tuple(sorted(genes[column] for column in chosen))
