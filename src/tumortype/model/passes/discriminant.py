"""A linear discriminant that is solved anew for the genes that a sample has."""

from typing import ClassVar, Literal, TypeAlias

import numpy as np
from msgspec import Struct

from tumortype.arrays import Floats
from tumortype.model.covariance import FactorModel
from tumortype.stats.missing import by_measured_genes

Metric: TypeAlias = Literal["distance", "angle"]

# A sample this near the origin, in standard deviations, has no clear direction.
FAINT = 2.0
LOGITS_PER_COSINE = 14.0


class Discriminant(Struct, frozen=True, eq=False, tag="discriminant"):
    marginalises: ClassVar[bool] = True

    covariance: FactorModel
    genes: int
    ridge: float
    metric: Metric

    def logits(self, features: Floats) -> Floats:
        logits = np.tile(np.log(self.covariance.shares), (len(features), 1))
        for rows, measured in by_measured_genes(features):
            space = self.covariance.class_space(measured, self.genes, self.ridge)
            points = space.project(features if len(rows) == len(features) else features[rows])
            agreement, size = points @ space.centres.T, np.square(space.centres).sum(axis=1)
            if self.metric == "distance":
                logits[rows] += agreement - size / 2
            else:
                # Arrays and impure samples show a class's pattern at any fraction of its strength.
                strength = np.square(points).sum(axis=1, keepdims=True) + FAINT**2
                logits[rows] += LOGITS_PER_COSINE * agreement / np.sqrt(strength * size + 1e-12)
        return logits
