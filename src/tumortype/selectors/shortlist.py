"""A quick ranking of genes, for selectors that can only afford to look at a few hundred."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from tumortype.arrays import Floats, Integers
from tumortype.stats.ranks import places_by
from tumortype.stats.two_sample import Summary, t_statistic
from tumortype.steps import TrainingSet
from tumortype.threads import in_parallel


def in_turn(scores: Iterable[Floats]) -> Integers:
    """Genes, best first, with each pair of classes naming its next best in turn.

    By the highest score alone, the one pair that is easiest to tell apart would fill a panel.
    """
    turn: Floats | float = np.inf
    highest: Floats | float = -np.inf
    for score, place in in_parallel(lambda score: (score, places_by(score)), scores):
        turn, highest = np.minimum(turn, place), np.fmax(highest, score)
    return np.lexsort([-np.asarray(highest), np.asarray(turn)])


def by_separation(training: TrainingSet) -> Integers:
    """Genes, best first, by the t statistic of each pair of classes."""
    codes = range(len(training.classes))
    summaries = [Summary.of(training.values, training.codes == code) for code in codes]
    return in_turn(
        np.abs(t_statistic(*pair, pooled=True)[0]) for pair in combinations(summaries, 2)
    )


def spread_over(values: Floats, columns: Integers, genes: int) -> Floats:
    """A value for every gene, from those of the shortlist; NaN for the others."""
    every = np.full(genes, np.nan)
    every[columns] = values
    return every
