"""DeepCSD's selector, and the diagnosis study's first cut: genes that differ between two classes.

A gene passes when, for some pair of classes, its absolute log2 fold change, its p-value and its
Benjamini-Hochberg q-value all pass. The test is Welch's, as in DeepCSD's formula; its authors'
code pools the variances, which ``pooled`` gives.
"""

from itertools import combinations
from typing import Literal

import numpy as np

from tumortype.arrays import Floats
from tumortype.scale import Scale
from tumortype.selectors.base import Selection, Selector
from tumortype.selectors.fewest import at_least
from tumortype.selectors.shortlist import in_turn
from tumortype.stats.moments import weighted_means
from tumortype.stats.multiple_testing import benjamini_hochberg
from tumortype.stats.two_sample import Summary, t_test
from tumortype.steps import Count, NonNegative, Probability, TrainingSet
from tumortype.threads import in_parallel


def linear_means(logs: Floats, source: Scale) -> Floats:
    """Each gene's mean on the linear scale, such as counts per million."""
    means = weighted_means(np.exp2(logs), np.ones(len(logs))).astype(np.float64)
    return means if source.is_log else np.maximum(means - 1, 0)


class TTestSelector(Selector):
    """Pairwise t-tests with a fold-change threshold, of the genes whose mean is over `min_mean`."""

    marginalises = True

    def __init__(
        self,
        log2_fold_change: NonNegative = 1.0,
        q: Probability = 0.05,
        p: Probability = 1.0,
        pooled: bool = False,
        means: Literal["log", "linear"] = "log",
        min_mean: NonNegative = 0.0,
        min_genes: Count = 50,
    ) -> None:
        self.log2_fold_change = log2_fold_change
        self.q = q
        self.p = p
        self.pooled = pooled
        self.means = means
        self.min_mean = min_mean
        self.min_genes = min_genes

    def select(self, training: TrainingSet) -> Selection:
        summaries, linear = [], []
        for code in range(len(training.classes)):
            members = training.codes == code
            summaries.append(Summary.of(training.values, members))
            if self.means == "linear" or self.min_mean:
                linear.append(linear_means(training.values[members], training.source))
        tested = np.ones(len(training.genes), dtype=bool)
        if self.min_mean and training.source is not Scale.CENTRED:
            tested = training.shares @ linear > self.min_mean

        def compare(pair: tuple[int, int]) -> tuple[Floats, Floats, Floats, Floats]:
            first, second = pair
            t, p = t_test(summaries[first], summaries[second], pooled=self.pooled)
            p[~tested] = np.nan
            if self.means == "log":
                change = summaries[first].mean - summaries[second].mean
            else:
                with np.errstate(divide="ignore", invalid="ignore"):
                    change = np.log2(linear[first] / linear[second])
            return change, t, p, benjamini_hochberg(p)

        passed = np.zeros(len(training.genes), dtype=bool)
        score = np.zeros(len(training.genes))
        statistics: dict[str, Floats] = {}
        merits = []
        pairs = list(combinations(range(len(training.classes)), 2))
        for (first, second), (change, t, p, q) in zip(
            pairs, in_parallel(compare, pairs), strict=True
        ):
            passes = (np.abs(change) > self.log2_fold_change) & (q < self.q) & (p < self.p)
            passed |= passes
            evidence = -np.log10(np.maximum(p, 1e-300))
            score = np.fmax(score, evidence)
            merits.append((evidence + 300 * passes).astype(np.float32))
            pair = f"_{training.classes[first]}_vs_{training.classes[second]}"
            suffix = pair if len(training.classes) > 2 else ""
            columns = {"log2_fold_change": change, "t": t, "p_value": p, "q_value": q}
            statistics |= {name + suffix: column for name, column in columns.items()}

        selected, notes = at_least(self.min_genes, passed, score, "ttest")
        statistics = {"passed": passed.astype(int)} | statistics
        return Selection(selected, score, statistics, notes, order=in_turn(merits))
