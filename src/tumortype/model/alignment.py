"""Put each sample, by itself, on the footing of the training samples."""

from dataclasses import dataclass

import numpy as np

from tumortype.arrays import Floats, Integers, Mask, Texts
from tumortype.model.platform import FEWEST_GENES_FOR_RANKS, Platform
from tumortype.model.reference import Reference, resemblance
from tumortype.scale import Scale
from tumortype.stats.missing import by_measured_genes, count_in_rows, count_measured

# A platform fits a sample that has this many of its genes (or most of a smaller platform's), ...
FITTING_GENES = 5000
# ... that correlates this well with its means, and whose misfit is at most this multiple of usual.
FITTING_RESEMBLANCE = 0.8
FITTING_MISFIT = 6.0
# A degraded sample of a known platform correlates less, but in ways that the factors explain.
DEGRADED_RESEMBLANCE, DEGRADED_MISFIT = 0.6, 3.0
# Below this, gene levels are unlike any human tissue's on any platform.
ALIEN_RESEMBLANCE = 0.25
LEAST_DETECTED_SHARE = 0.25
# The slope of a small panel's values on the expected ones: log10 gives 0.3, and Ct values under 0.
FLAT_SLOPE, SOUND_SLOPES = 0.1, (0.5, 2.0)

BLANK = "The sample is constant or nearly empty."
ALIEN = (
    "Its gene levels are unlike any that the model has seen. Check that the ids match the values, "
    "and that the values are neither centred nor Ct values."
)
FLAT = (
    "Its genes' levels are flat, or run against the model's. It may be a blank. If these are Ct "
    "values, give 40 - Ct with --scale log2."
)
STRETCHED = "Its genes' levels are on another scale than the model's. Give counts, or log2 values."


@dataclass(frozen=True)
class Aligned:
    z: Floats
    """Samples x the reference's genes; NaN where a gene was not measured."""
    references: Texts
    resemblance: Floats
    """Each sample's rank correlation with the platform most like it."""
    misfit: Floats
    """Relative to the held-out training samples'."""
    fits: Mask
    """Whether that platform is near enough to call the sample by."""
    notes: Texts
    """Why each sample's call must be withheld; empty where it need not be."""


def is_blank(logs: Floats) -> Mask:
    """Samples that are constant, or in which hardly a gene rises above the floor."""
    detected = count_in_rows(logs > np.fmin.reduce(logs, axis=1, keepdims=True))
    measured = count_measured(logs)
    # Most genes of a small panel may well be off in a sound sample.
    least = np.where(measured >= FEWEST_GENES_FOR_RANKS, LEAST_DETECTED_SHARE * measured, 0)
    blank: Mask = detected <= least
    return blank


def platforms_for(reference: Reference, centred: bool) -> tuple[Platform, ...]:
    return tuple(p for p in reference.platforms if (p.normalisation == "none") == centred)


def relative_misfit(reference: Reference, z: Floats) -> Floats:
    return reference.covariance.misfit(z) / reference.usual_misfit


def _least_misfit(
    reference: Reference, logs: Floats, platforms: tuple[Platform, ...], scale: Scale
) -> Integers:
    misfits = [
        np.full(len(logs), np.inf)
        if platform.per_length and scale is Scale.COUNTS
        else reference.covariance.misfit(platform.place(logs))
        for platform in platforms
    ]
    return np.asarray(np.argmin(misfits, axis=0))


def _slopes(reference: Reference, platform: Platform, logs: Floats) -> Floats:
    """How each sample's values rise with those of the class most like it; 1 where it is unclear.

    A few genes are too few to map by rank, so nothing else would notice the wrong scale.
    """
    slopes = np.ones(len(logs))
    spread = platform.spread.astype(np.float64)
    profiles = platform.mean + spread * reference.covariance.means
    for rows, measured in by_measured_genes(logs + platform.mean):
        if measured.sum() > 2:
            expected, values = (
                own - own.mean(axis=1, keepdims=True)
                for own in (profiles[:, measured], logs[rows][:, measured].astype(np.float64))
            )
            squares = np.square(expected).sum(axis=1) + 1e-9
            nearest = (values @ expected.T / np.sqrt(squares)).argmax(axis=1)
            slope = (values * expected[nearest]).sum(axis=1) / squares[nearest]
            error = np.sqrt(np.square(spread[measured]).mean() / squares[nearest])
            slopes[rows] = np.where(np.abs(slope - 1) > 2.5 * error, slope, 1)
    return slopes


def align(reference: Reference, logs: Floats, scale: Scale) -> Aligned:
    """Map each of samples x the reference's genes onto the platform most like it."""
    centred = scale is Scale.CENTRED
    # A few genes' ranks turn on the sample's class, and say little of its platform.
    ranked = count_measured(logs) >= FEWEST_GENES_FOR_RANKS // 2
    size, platforms, blank = len(logs), platforms_for(reference, centred), is_blank(logs)
    z = np.full(logs.shape, np.nan, dtype=np.float32)
    notes = np.where(blank, BLANK, "").astype(object)
    names = np.full(size, reference.platforms[0].name, dtype=object)
    likeness, slopes, fits = np.zeros(size), np.ones(size), np.zeros(size, dtype=bool)
    if platforms:
        correlations = resemblance(logs, platforms)
        best, likeness = correlations.argmax(axis=1), correlations.max(axis=1)
        if len(platforms) > 1 and not ranked.all():
            best[~ranked] = _least_misfit(reference, logs[~ranked], platforms, scale)
        for place in set(best[~blank].tolist()):
            platform, rows = platforms[place], (best == place) & ~blank
            placed = platform.place(logs if rows.all() else logs[rows])
            z[rows], names[rows] = placed, platform.name
            needed = min(FITTING_GENES, 0.8 * int(count_measured(platform.mean)))
            fits[rows] = count_measured(placed) >= needed
            if platform.normalisation == "shift":
                slopes[rows] = _slopes(reference, platform, logs[rows])
    elif centred:  # z-scores of some unknown cohort: good for a guess
        z[~blank] = logs[~blank] / np.nanstd(logs[~blank], axis=1, keepdims=True)
        names[:] = "cohort"
    misfit = relative_misfit(reference, z)
    stretched = (slopes < SOUND_SLOPES[0]) | (slopes > SOUND_SLOPES[1])
    fits &= (misfit <= FITTING_MISFIT) & ~stretched & (not centred)
    if reference.fallback == "within-sample":  # centring would mend it, but is not used
        notes[stretched] = STRETCHED
    notes[slopes < FLAT_SLOPE] = FLAT
    ranked &= ~blank & (not centred)
    enough = np.where(misfit <= DEGRADED_MISFIT, DEGRADED_RESEMBLANCE, FITTING_RESEMBLANCE)
    fits &= ~ranked | (likeness >= np.minimum(enough, reference.usual_resemblance - 0.08))
    if reference.usual_resemblance > 2 * ALIEN_RESEMBLANCE:
        notes[ranked & (likeness < ALIEN_RESEMBLANCE)] = ALIEN
    return Aligned(z, names, likeness, misfit, fits, notes)
