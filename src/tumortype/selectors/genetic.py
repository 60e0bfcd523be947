"""The diagnosis study's genetic search: genes ranked by how often they end in a run's winner.

The paper names no fitness. Here it is the cross-validated error of a least-squares classifier, or
of any classifier given as ``members``, plus a price per gene. Every few runs draw their own four
fifths of the patients: on the same samples all runs would agree on the same lucky genes, and their
frequency would say nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

import numpy as np
import pandas as pd
from msgspec import Meta

from tumortype.arrays import Floats, Integers
from tumortype.model.passes.base import softmax
from tumortype.selectors.base import Selection, Selector
from tumortype.selectors.shortlist import by_separation, spread_over
from tumortype.stats.genetic_search import GeneticSearch
from tumortype.stats.inner_folds import Folds, inner_folds
from tumortype.stats.splits import hold_out, spare_classes
from tumortype.stats.subset_error import SubsetError, class_balance
from tumortype.steps import Count, NonNegative, TrainingSet
from tumortype.threads import thread_pool

RUNS_PER_DRAW = 20
LEFT_OUT = 0.2
COMMON = 0.25


def classifier_error(
    classifiers: Sequence[Any], training: TrainingSet, folds: Integers
) -> Callable[[Integers], Floats]:
    """As `SubsetError`, but of the probabilities of classifiers that are trained on each subset."""
    weights, classes = class_balance(training.codes), len(training.classes)
    splits = [spare_classes(folds == f, training.codes, training.patients) for f in set(folds)]

    @cache
    def error(columns: tuple[int, ...]) -> float:
        panel = training.take_genes(np.array(columns))
        probabilities = np.full((len(weights), classes), 1 / classes)
        for held_out in filter(np.any, splits):
            rest = panel.take_samples(~held_out)
            logits = [c.learn(rest).forward.logits(panel.values[held_out]) for c in classifiers]
            probabilities[held_out] = softmax(np.mean(logits, axis=0) - np.log(rest.shares))
        squares = np.square(probabilities - np.eye(classes)[training.codes]).sum(axis=1)
        return float(weights @ squares / (1 - 1 / classes))

    return lambda subsets: np.array([error(tuple(row[row >= 0])) for row in subsets])


class GeneticSelector(Selector):
    """Takes as many genes as a typical winner has, or all that a quarter of winners have."""

    def __init__(
        self,
        runs: Count = 1000,
        population: Annotated[int, Meta(ge=2)] = 24,
        generations: Count = 25,
        price: NonNegative = 0.01,
        max_genes: Count = 20,
        min_genes: Count = 3,
        shortlist: Annotated[int, Meta(ge=1, le=2000)] = 200,
        folds: Folds = 3,
        members: Sequence[Any] = (),
        random_state: int = 0,
    ) -> None:
        self.runs = runs
        self.population = population
        self.generations = generations
        self.price = price
        self.max_genes = max_genes
        self.min_genes = min_genes
        self.shortlist = shortlist
        self.folds = folds
        self.members = members
        self.random_state = random_state

    def _winners(self, training: TrainingSet, first_run: int) -> tuple[Integers, Floats]:
        random = np.random.default_rng([self.random_state, first_run])
        seed = int(random.integers(2**31))
        drawn = training.take_samples(~hold_out(training.codes, training.patients, LEFT_OUT, seed))
        folds = inner_folds(drawn.codes, drawn.patients, self.folds, seed + 1)
        error_of = (
            classifier_error(self.members, drawn, folds)
            if self.members
            else SubsetError(drawn.values, drawn.codes, folds)
        )
        search = GeneticSearch(
            len(drawn.genes), self.max_genes, self.population, self.generations, self.price
        )
        return search.run(error_of, min(RUNS_PER_DRAW, self.runs - first_run), random)

    def select(self, training: TrainingSet) -> Selection:
        order, genes = by_separation(training), len(training.genes)
        columns = order[: self.shortlist]
        listed = training.take_genes(columns)
        spread = listed.values.std(axis=0)
        z = (listed.values - listed.values.mean(axis=0)) / np.where(spread > 0, spread, 1)
        listed = replace(listed, values=z)
        with thread_pool() as pool:
            draws = pool.map(
                lambda first: self._winners(listed, first), range(0, self.runs, RUNS_PER_DRAW)
            )
            winners, costs = map(np.concatenate, zip(*draws, strict=True))

        sizes = (winners >= 0).sum(axis=1)
        shares = np.bincount(winners[winners >= 0], minlength=len(columns)) / self.runs
        frequency = spread_over(shares, columns, genes)
        score = np.nan_to_num(frequency)
        order = order[np.argsort(-score[order], kind="stable")]
        count = max(int(np.median(sizes)), int((shares >= COMMON).sum()), self.min_genes)
        selected = np.isin(np.arange(genes), order[: min(count, self.max_genes)])
        runs = {
            "run": np.arange(1, self.runs + 1),
            "error": (costs - self.price * sizes).round(5),
            "size": sizes,
            "genes": [" ".join(listed.genes[at] for at in row[row >= 0]) for row in winners],
        }
        tables = {"ga_runs": pd.DataFrame(runs)}
        return Selection(selected, score, {"frequency": frequency}, tables=tables, order=order)
