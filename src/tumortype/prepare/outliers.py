"""Leave out training samples that correlate poorly with the others (AAIC).

The paper compares each sample with all others, under which a small class of another tissue would
be lost whole. Here a sample is compared with its own class.
"""

from dataclasses import dataclass

import numpy as np

from tumortype.cohort import LabelledCohort
from tumortype.stats.correlation import correlation_outliers
from tumortype.steps import Probability


@dataclass
class CorrelationOutliers:
    margin: Probability = 0.15

    def fit(self, training: LabelledCohort) -> tuple[LabelledCohort, None]:
        _, outliers = correlation_outliers(training.cohort.values, training.labels, self.margin)
        if outliers.any():
            training = training.subset(np.flatnonzero(~outliers))
        return training, None
