"""What a model knows of expression, apart from how to classify it."""

from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

from tumortype.arrays import Floats
from tumortype.model.covariance import FactorModel, thinned
from tumortype.model.platform import Platform
from tumortype.stats.missing import by_measured_genes
from tumortype.stats.ranks import average_ranks

Fallback: TypeAlias = Literal["within-sample", "cohort", "none"]

GENES_FOR_RESEMBLANCE = 2000


def _unit_ranks(values: Floats) -> Floats:
    ranks = average_ranks(values).astype(np.float64)
    ranks -= ranks.mean(axis=1, keepdims=True)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-12)
    return ranks


def resemblance(logs: Floats, platforms: tuple[Platform, ...]) -> Floats:
    """Samples x platforms: Spearman's correlation with each platform's mean profile.

    Where they share enough genes, the platforms are all judged on the same ones.
    """
    means = np.stack([platform.mean for platform in platforms])
    known = ~np.isnan(means)
    correlations = np.zeros((len(logs), len(platforms)))
    for rows, measured in by_measured_genes(logs):
        common = measured & known.all(axis=0)
        together = 4 * common.sum() >= measured.sum()
        groups = [np.arange(len(platforms))] if together else np.arange(len(platforms))[:, None]
        for group in groups:
            shared = np.flatnonzero(measured & known[group].all(axis=0))
            columns = thinned(shared, GENES_FOR_RESEMBLANCE)
            if len(columns) > 1:
                samples = _unit_ranks(logs.take(columns, axis=1)[rows])
                correlations[np.ix_(rows, group)] = (
                    samples @ _unit_ranks(means[group][:, columns]).T
                )
    return correlations


class Reference(Struct, frozen=True, eq=False):
    genes: tuple[str, ...]
    platforms: tuple[Platform, ...]
    covariance: FactorModel
    """Of z-scores."""
    fallback: Fallback = "none"
    usual_resemblance: float = 0.0
    """The correlation with their platform that 95% of held-out training samples reached."""
    usual_misfit: float = 1.0
    """The median misfit of held-out training samples."""

    @property
    def anchors(self) -> tuple[str, ...]:
        """An assay's reference genes; none for a model that normalises on all its genes."""
        return tuple(self.genes[column] for column in self.platforms[0].anchors)
