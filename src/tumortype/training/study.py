"""One or several labelled cohorts, seen as one list of samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tumortype.arrays import Integers, Mask, Texts
from tumortype.cohort import LabelledCohort


@dataclass(frozen=True, eq=False)
class Study:
    cohorts: Sequence[LabelledCohort]

    @cached_property
    def genes(self) -> tuple[str, ...]:
        """Those that any cohort has."""
        if len(self.cohorts) == 1:
            return self.cohorts[0].cohort.genes
        return tuple(dict.fromkeys(gene for part in self.cohorts for gene in part.cohort.genes))

    @cached_property
    def labels(self) -> Texts:
        return np.concatenate([part.labels for part in self.cohorts]).astype(str)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(np.unique(self.labels).tolist())

    @cached_property
    def codes(self) -> Integers:
        return np.searchsorted(self.classes, self.labels)

    @cached_property
    def patient_ids(self) -> Texts:
        return np.concatenate([part.patients for part in self.cohorts]).astype(str)

    @cached_property
    def patients(self) -> Integers:
        return np.unique(self.patient_ids, return_inverse=True)[1]

    @cached_property
    def batches(self) -> Integers:
        return np.repeat(np.arange(len(self.cohorts)), [len(part.labels) for part in self.cohorts])

    @cached_property
    def medians(self) -> Mask:
        return np.array([part.medians for part in self.cohorts], dtype=bool)[self.batches]

    def take(self, rows: Mask) -> "Study":
        if rows.all():
            return self
        parts = []
        for batch, part in enumerate(self.cohorts):
            own = np.flatnonzero(rows[self.batches == batch])
            if len(own):
                parts.append(part if len(own) == len(part.labels) else part.subset(own))
        return Study(parts)
