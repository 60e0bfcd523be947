"""DESeq2's likelihood-ratio test of whether a gene's mean count differs between classes.

From Love, Huber and Anders (2014): each gene's dispersion is estimated by itself, a trend over
the mean count is fitted to all genes, and each estimate is shrunk towards that trend.

Two departures. Where the trend `a + b / mean` does not fit, a running median stands in for local
regression. With three degrees of freedom or fewer, the prior's width comes from the same formula
as otherwise, where DESeq2 simulates.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, digamma, gammaln, polygamma

from tumortype.arrays import Floats, Integers, Mask
from tumortype.stats.correlation import MAD_TO_SD
from tumortype.stats.negative_binomial_fit import (
    MIN_DISPERSION,
    Design,
    fit_class_means,
    fit_dispersions,
    likelihood_ratios,
    moment_dispersions,
)
from tumortype.stats.negative_binomial_outliers import replace_outliers
from tumortype.stats.size_factors import size_factors, typical_log_counts
from tumortype.threads import pieces, thread_pool

VALUES_PER_TASK = 100_000
MIN_PRIOR_VARIANCE = 0.25


class CountTest(NamedTuple):
    """One entry per gene. A gene with no reads has statistic 0, and NaN for its p-value."""

    mean: Floats
    dispersion: Floats
    log2_fold_change: Floats
    """Between the highest class and the lowest."""
    statistic: Floats
    p_value: Floats


@dataclass(frozen=True)
class Prior:
    trend: Callable[[Floats], Floats]
    """The typical dispersion at a mean count."""
    variance: float
    limit: float
    """A gene this many times above the trend keeps its own estimate."""


def negative_binomial_test(counts: Floats, labels: Integers, replace: bool = True) -> CountTest:
    """Test `counts` (samples x genes, no NaN; rounded) against `labels` (0 to classes - 1).

    There must be more samples than classes. With `replace`, as in DESeq2, outlying counts in
    classes of seven or more are replaced and their genes are fitted again.
    """
    members = labels == np.unique(labels)[:, None]
    factors = size_factors(counts, typical_log_counts(counts))
    design = Design(factors[:, None], members.astype(np.float64))
    results = np.zeros((4, counts.shape[1]))
    genes = np.flatnonzero(counts.max(axis=0) > 0.5)
    tasks = [genes[piece] for piece in pieces(len(genes), max(VALUES_PER_TASK // len(labels), 32))]

    def block_of(columns: Integers) -> Floats:
        block: Floats = np.rint(np.maximum(counts[:, columns], 0), dtype=np.float64, order="C")
        return block

    with thread_pool() as pool:
        estimates = list(pool.map(lambda task: _own_estimates(block_of(task), design), tasks))
        prior = _fit_prior(np.hstack([np.empty((2, 0)), *estimates]), design)

        def test(columns: Integers, own: Floats) -> tuple[Integers, Floats]:
            block = block_of(columns)
            results[:, columns], class_means = _test(block, own, design, prior)
            mended = block
            if replace:
                mended = replace_outliers(block, design, results[1, columns], class_means)
            changed = (mended != block).any(axis=0)
            return columns[changed], mended[:, changed]

        def test_again(columns: Integers, block: Floats) -> None:
            results[:, columns] = 0
            columns, block = columns[block.any(axis=0)], block.compress(block.any(axis=0), axis=1)
            results[:, columns], _ = _test(block, _own_estimates(block, design), design, prior)

        mended = list(pool.map(test, tasks, estimates))
        # Few genes of a task change, so several tasks' genes are fitted again together.
        batches = [zip(*mended[piece], strict=True) for piece in pieces(len(mended), 8)]
        list(pool.map(lambda batch: test_again(*map(np.hstack, batch)), batches))

    mean, dispersion, log2_fold_change, statistic = results
    p_value = np.full(len(mean), np.nan)
    p_value[genes] = chdtrc(len(members) - 1, np.maximum(statistic[genes], 0))
    return CountTest(mean, dispersion, log2_fold_change, statistic, p_value)


def _own_estimates(counts: Floats, design: Design) -> Floats:
    """Two rows: each gene's mean normalised count, and its dispersion before shrinking."""
    means = (1 / design.size_factors[:, 0]) @ counts / len(counts)
    guesses = moment_dispersions(counts, design)
    # A gene with no excess variance stays at the floor, as in DESeq2, and so out of the trend.
    noisy = guesses > MIN_DISPERSION
    dispersions, start = guesses.copy(), np.clip(guesses[noisy], 0.01, 10)
    dispersions[noisy] = fit_dispersions(counts.compress(noisy, axis=1), design, start)
    slight = _gains_little(guesses, dispersions, counts, design)
    return np.array([means, np.where(slight, guesses, dispersions)])


def _gains_little(guesses: Floats, fitted: Floats, counts: Floats, design: Design) -> Mask:
    """DESeq2 keeps its first guess unless the fit adds a millionth to its log-likelihood.

    As it is written there, that is about the sum of the counts, so the rule decides only for the
    best-read genes. Their counts are nearly gamma-distributed, which gives the gain in closed form.
    """
    old, new = 1 / guesses, 1 / fitted
    gains = old * np.log(new / old) + (new - old) * (digamma(new) - 1) + gammaln(old) - gammaln(new)
    slight: Mask = design.degrees_of_freedom * gains < counts.sum(axis=0) / 1e6
    return slight


def _test(counts: Floats, own: Floats, design: Design, prior: Prior) -> tuple[Floats, Floats]:
    """The first four rows of a `CountTest`, and the class means."""
    means, unshrunk = own
    typical = prior.trend(means)
    start = np.where(unshrunk > typical / 10, unshrunk, typical)
    shrunk = fit_dispersions(counts, design, start, typical, prior.variance)
    dispersions = np.where(unshrunk > typical * prior.limit, unshrunk, shrunk)
    class_means = fit_class_means(counts, design, dispersions)
    statistics = likelihood_ratios(counts, design, dispersions, class_means)
    changes = np.ptp(np.log2(class_means), axis=0)
    return np.array([means, dispersions, changes, statistics]), class_means


def _fit_prior(own: Floats, design: Design) -> Prior:
    means, dispersions = own
    informative = dispersions > 100 * MIN_DISPERSION
    if not informative.any():  # No gene varies more than Poisson counts do.
        return Prior(lambda means: np.full(len(means), MIN_DISPERSION), MIN_PRIOR_VARIANCE, np.inf)
    means, dispersions = means[informative], dispersions[informative]
    trend = _parametric_trend(means, dispersions) or _running_trend(means, dispersions)
    residuals = np.log(dispersions / trend(means))
    spread = MAD_TO_SD * np.median(np.abs(residuals - np.median(residuals)))
    variance = spread**2 - polygamma(1, design.degrees_of_freedom / 2)
    return Prior(trend, max(variance, MIN_PRIOR_VARIANCE), np.exp(2 * spread))


def _parametric_trend(means: Floats, dispersions: Floats) -> Callable[[Floats], Floats] | None:
    """`a + b / mean` by gamma regression, without the genes far from it; None unless a, b > 0."""
    terms = np.column_stack([np.ones(len(means)), 1 / means])
    coefficients = np.array([0.1, 1.0])
    for _ in range(10):
        before = coefficients
        ratios = dispersions / (terms @ coefficients)
        near = (ratios > 1e-4) & (ratios < 15)
        for _ in range(25):
            fitted = terms[near] @ coefficients
            if not len(fitted) or fitted.min() <= 0:
                return None
            last, scaled = coefficients, terms[near] / fitted[:, None]
            coefficients = np.linalg.lstsq(scaled, dispersions[near] / fitted)[0]
            if np.allclose(coefficients, last, rtol=1e-5):
                break
        if coefficients.min() <= 0:
            return None
        if np.square(np.log(coefficients / before)).sum() < 1e-6:
            return lambda means: coefficients[0] + coefficients[1] / means
    return None


def _running_trend(means: Floats, dispersions: Floats) -> Callable[[Floats], Floats]:
    logs = np.log([means, dispersions])[:, np.argsort(means)]
    stretches = np.array_split(logs, np.clip(len(means) // 50, 1, 20), axis=1)
    knots, levels = np.transpose([np.median(stretch, axis=1) for stretch in stretches])
    return lambda means: np.exp(np.interp(np.log(means), knots, levels))
