"""A trained model: everything that `predict` needs, and nothing that it does not."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, field

from tumortype.arrays import Floats, Integers
from tumortype.cohort import Cohort, columns_among
from tumortype.model.calibration import Calibration
from tumortype.model.passes.base import ForwardPass, takes_missing_genes
from tumortype.model.reference import Reference
from tumortype.model.transforms import Transform
from tumortype.scale import to_log2
from tumortype.stats.missing import by_measured_genes


class CallRules(Struct, frozen=True, forbid_unknown_fields=True):
    """When a call is made, and how it is worded."""

    min_confidence: Annotated[float, Meta(ge=0, le=1)] = 0.7
    screen: bool = True
    """Whether to turn away samples of tissues that the training samples were not."""
    outgroups: tuple[str, ...] = ()
    """Classes that are learned only to be recognised and turned away, such as normal tissue."""
    organs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The classes of each organ, for a coarser answer in the ``organ`` column."""


class Screen(Struct, frozen=True):
    """A built-in model that looks at each sample first, and turns away the wrong tissue."""

    model: str
    accept: tuple[str, ...]


class Model(Struct, frozen=True, eq=False, kw_only=True):
    name: str
    classes: tuple[str, ...]
    genes: tuple[str, ...]
    """What the classifier reads: some or all of the reference's genes."""
    transforms: tuple[Transform, ...]
    reference: Reference
    forward: ForwardPass
    calibration: Calibration
    rules: CallRules = CallRules()
    screens: tuple[Screen, ...] = ()
    recipe: dict[str, Any] = field(default_factory=dict)
    provenance: dict[str, Any] = field(default_factory=dict)
    validation: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {len(self.classes)} classes, {len(self.genes):,} genes>"

    @property
    def columns(self) -> Integers:
        """Where each of the classifier's genes lies among the reference's."""
        if self.genes == self.reference.genes:
            return np.arange(len(self.genes))
        return columns_among(self.reference.genes, self.genes)

    @property
    def called_classes(self) -> tuple[str, ...]:
        return tuple(name for name in self.classes if name not in self.rules.outgroups)

    def logs(self, cohort: Cohort) -> Floats:
        """Samples x the reference's genes, prepared, on a log scale."""
        for transform in self.transforms:
            cohort = transform.apply(cohort)
        values = cohort.values_of(self.reference.genes).astype(np.float32, copy=False)
        return to_log2(values, cohort.scale)

    def features(self, z: Floats) -> Floats:
        """What the classifier reads, from z-scores of the reference's genes."""
        if not takes_missing_genes(self.forward):
            return self.reference.covariance.impute(z, self.columns)
        return z if self.genes == self.reference.genes else z.take(self.columns, axis=1)

    def coverage(self, z: Floats) -> Floats:
        """The share of the signal in the classifier's genes that each sample measured."""
        signal = np.zeros(z.shape[1])
        columns = self.columns
        signal[columns] = self.reference.covariance.signal[columns] + 1e-9
        coverage = np.empty(len(z))
        for rows, measured in by_measured_genes(z):
            coverage[rows] = signal[measured].sum() / signal.sum()
        return coverage
