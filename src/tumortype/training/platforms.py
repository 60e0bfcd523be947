"""Choose a model's reference genes, and summarise each training cohort as a platform.

Cohorts that each hold every class become platforms of their own, which takes out the differences
between them. Otherwise a cohort's mean says as much about its classes as about its platform, so
all are mapped onto one pooled platform, and their differences are left for the covariance.
"""

from functools import partial
from itertools import compress

import numpy as np
from msgspec import structs

from tumortype.arrays import Floats, Integers, Mask
from tumortype.cohort import Cohort, LabelledCohort
from tumortype.errors import InputError
from tumortype.genes import protein_coding
from tumortype.genes.sequence import gene_length
from tumortype.model.platform import Platform, summarise
from tumortype.scale import Scale, to_log2
from tumortype.stats.blocks import map_values
from tumortype.stats.missing import row_totals
from tumortype.stats.moments import weighted_means, weighted_moments
from tumortype.stats.ranks import average_ranks
from tumortype.threads import in_parallel, row_blocks
from tumortype.training.study import Study

SAMPLES_FOR_A_PROFILE = 24
FEWEST_SAMPLES_FOR_A_PLATFORM = 20
FEWEST_GENES_FOR_LENGTHS = 1000
MOST_SAMPLES_FOR_TPM = 4000


def logs_of(cohort: Cohort, genes: tuple[str, ...], *, per_million: bool = False) -> Floats:
    def logs(values: Floats) -> Floats:
        values = values.astype(np.float32, copy=False)
        if per_million:
            values *= 1e6 / np.maximum(row_totals(values), 1)[:, None]
        return to_log2(values, cohort.scale)

    return map_values(cohort, genes, logs)


def _survey(part: LabelledCohort, classes: tuple[str, ...]) -> tuple[Mask, Integers]:
    """Whether each of the cohort's genes varies, and classes x genes: how often it was measured."""
    cohort, codes = part.cohort, np.searchsorted(classes, part.labels)

    def extremes(block: slice) -> tuple[Floats, Floats, dict[int, Integers]]:
        values, own = cohort.rows(block), codes[block]
        if not np.isnan(highest := values.max(axis=0)).any():
            return values.min(axis=0), highest, {}
        gaps = {code: np.isnan(values[own == code]).sum(axis=0) for code in set(own.tolist())}
        return np.fmin.reduce(values), np.fmax.reduce(values), gaps

    low = high = cohort.rows(slice(1))[0]
    measured = np.bincount(codes, minlength=len(classes))[:, None].repeat(len(low), axis=1)
    for lowest, highest, gaps in in_parallel(extremes, row_blocks(len(codes), len(low))):
        low, high = np.fmin(low, lowest), np.fmax(high, highest)
        for code, count in gaps.items():
            measured[code] -= count
    return high > low, measured


def usable_genes(study: Study) -> tuple[str, ...]:
    """Genes that vary, and that were measured in every class and in a quarter of the samples."""
    genes = study.genes
    measured = np.zeros((len(study.classes), len(genes)), dtype=int)
    varies = np.zeros(len(genes), dtype=bool)
    for part in study.cohorts:
        columns, (varying, counts) = part.cohort.columns_of(genes), _survey(part, study.classes)
        varies |= varying[columns] & (columns >= 0)
        measured += counts[:, columns] * (columns >= 0)
    usable = varies & measured.all(axis=0) & (4 * measured.sum(axis=0) >= len(study.codes))
    if usable.sum() < 2:
        raise InputError(
            f"{usable.sum()} of the {len(genes):,} genes vary between the samples and were "
            "measured in every class. There is nothing to learn from."
        )
    return tuple(compress(genes, usable.tolist()))


def _class_profiles(part: LabelledCohort, genes: tuple[str, ...]) -> Floats:
    """Classes x genes: the mean logs of a few samples of each class in this cohort."""
    profiles = []
    for label in np.unique(part.labels):
        rows = np.flatnonzero(part.labels == label)
        rows = rows[:: -(-len(rows) // SAMPLES_FOR_A_PROFILE)]
        logs = logs_of(part.cohort.subset(rows), genes)
        profiles.append(weighted_means(logs, np.ones(len(rows))))
    return np.stack(profiles)


def best_expressed(study: Study, genes: tuple[str, ...], most: int) -> Mask:
    """The genes that are highest in some class. Protein-coding ones come first, as they are on
    every platform, and depend least on how a library was made.
    """
    if len(genes) <= most:
        return np.ones(len(genes), dtype=bool)
    coding = protein_coding()
    is_coding = np.fromiter(map(coding.__contains__, genes), bool, len(genes))
    profiles = np.vstack([_class_profiles(part, genes) for part in study.cohorts])
    height = np.zeros(len(genes))
    for group in (is_coding, ~is_coding):
        if group.any():
            ranks = average_ranks(profiles[:, group])
            height[group] = np.fmax.reduce(ranks / np.fmax.reduce(ranks, axis=1, keepdims=True))
    chosen = np.zeros(len(genes), dtype=bool)
    chosen[np.lexsort([-height, ~is_coding])[:most]] = True
    return chosen


def _pooled_profile(study: Study, genes: tuple[str, ...]) -> tuple[Floats, Floats]:
    """Each gene's level and scatter over all classes, in the units of the fullest cohort."""
    parts = study.cohorts
    profiles = [_class_profiles(part, genes) for part in parts]
    lead = max(
        range(len(parts)), key=lambda at: np.isfinite(profiles[at][0]).sum() * len(parts[at].labels)
    )
    for at, own in enumerate(profiles):
        shared = ~np.isnan(own + profiles[lead][0]).any(axis=0)
        if at != lead and shared.any():
            points = np.linspace(0, 1, 201)
            source, target = (np.nanquantile(p[:, shared], points) for p in (own, profiles[lead]))
            profiles[at] = np.interp(own, source, target).astype(np.float32)
    stacked = np.vstack(profiles)
    return weighted_moments(stacked, np.ones(len(stacked)))


def _stand_apart(study: Study) -> bool:
    return len(study.cohorts) == 1 or all(
        not part.medians
        and len(part.labels) >= FEWEST_SAMPLES_FOR_A_PLATFORM
        and len(set(part.labels)) == len(study.classes)
        for part in study.cohorts
    )


def typical_spreads(platforms: tuple[Platform, ...]) -> Floats:
    spreads = np.array([platform.spread for platform in platforms], dtype=np.float32)
    return weighted_means(spreads, np.ones(len(platforms)))


def _as_tpm(cohort: Cohort, genes: tuple[str, ...], rows: Integers) -> Floats | None:
    """The logs of these samples' counts over gene length, which rank as TPM and FPKM do."""
    lengths = gene_length(cohort.genes)
    if cohort.scale is not Scale.COUNTS or np.isfinite(lengths).sum() < FEWEST_GENES_FOR_LENGTHS:
        return None
    factors = np.nanmedian(lengths) / gene_length(genes)

    def logs(counts: Floats) -> Floats:
        return to_log2((counts * factors).astype(np.float32), cohort.scale)

    return map_values(cohort.subset(rows), genes, logs)


def fit_platforms(
    study: Study,
    genes: tuple[str, ...],
    *,
    pooled: bool,
    with_tpm: bool,
    anchors: tuple[str, ...] = (),
) -> tuple[tuple[Platform, ...], Floats, bool]:
    """The platforms, the training samples' z-scores on them, and whether they had to be pooled."""
    class_sizes = np.bincount(study.codes)
    summary = partial(summarise, anchors=tuple(map(genes.index, anchors)))
    if not _stand_apart(study) or (pooled and len(study.cohorts) > 1):
        for part in study.cohorts:
            if part.cohort.scale is Scale.CENTRED:
                raise InputError(
                    f"{part.cohort.record.name}: centred values can join other cohorts only when "
                    f"each has every class and {FEWEST_SAMPLES_FOR_A_PLATFORM} samples or more."
                )
        logs = np.vstack([logs_of(part.cohort, genes) for part in study.cohorts])
        profile = _pooled_profile(study, genes)
        pool, z = summary("pooled", logs, 1 / class_sizes[study.codes], profile=profile)
        return (pool,), z, True

    platforms, blocks = [], []
    for batch, part in enumerate(study.cohorts):
        # Weighted to the overall class mix, so that a z of 0 means the same in every cohort.
        codes = study.codes[study.batches == batch]
        weights = class_sizes[codes] / np.bincount(codes)[codes]
        name, centred = part.cohort.record.name, part.cohort.scale is Scale.CENTRED
        platform, z = summary(name, logs_of(part.cohort, genes), weights, centred=centred)
        platforms.append(platform)
        blocks.append(z)
        rows = np.sort(np.random.default_rng(0).permutation(len(codes))[:MOST_SAMPLES_FOR_TPM])
        if with_tpm and (tpm := _as_tpm(part.cohort, genes, rows)) is not None:
            twin = summary(f"{name} as TPM", tpm, weights[rows])[0]
            platforms.append(structs.replace(twin, per_length=True))
    return tuple(platforms), blocks[0] if len(blocks) == 1 else np.vstack(blocks), False
