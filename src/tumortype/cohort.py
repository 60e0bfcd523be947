"""An expression matrix, with what is known about it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tumortype.arrays import Floats, Integers, Texts
from tumortype.scale import Scale
from tumortype.threads import row_blocks

if TYPE_CHECKING:
    import pandas as pd


# Folds, blocks of samples and models all look up the same genes again and again.
@lru_cache(maxsize=4)
def _column_of(genes: tuple[str, ...]) -> dict[str, int]:
    return dict(zip(genes, range(len(genes)), strict=True))


@lru_cache(maxsize=8)
def _columns(present: tuple[str, ...], wanted: tuple[str, ...]) -> Integers:
    return np.fromiter(map(_column_of(present).get, wanted, repeat(-1)), np.intp, len(wanted))


def columns_among(present: tuple[str, ...], wanted: tuple[str, ...]) -> Integers:
    """The place of each wanted gene, or -1 where it is not present."""
    return _columns(present, wanted).copy()


@dataclass(frozen=True)
class Record:
    """What reading found and did."""

    name: str = "data"
    """How messages refer to the input: a file's or folder's name."""
    format: str = "table"
    id_type: str = "symbol"
    rows: int = 0
    """Gene, probe or transcript rows in the input, before they were mapped to symbols."""
    files: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    """Routine steps, which `inspect` shows."""
    warnings: tuple[str, ...] = ()
    """What the user may not expect, which every command shows."""
    measure: str | None = None
    """The column that was read, where the file names its measures."""


@dataclass(frozen=True, eq=False)
class Cohort:
    """Samples measured the same way. NaN is a gene that was not measured in that sample."""

    values: Floats
    """Samples x genes, as in the file."""
    samples: tuple[str, ...]
    genes: tuple[str, ...]
    """Approved HGNC symbols, each once."""
    scale: Scale
    record: Record = field(default_factory=Record)
    annotations: pd.DataFrame | None = None
    """What the expression file itself says of its samples, one row each, in order."""

    def rows(self, rows: slice | Integers) -> Floats:
        return self.values[rows]

    def with_values(self, values: Floats, genes: tuple[str, ...]) -> Cohort:
        return Cohort(values, self.samples, genes, self.scale, self.record, self.annotations)

    def subset(self, rows: Integers) -> Cohort:
        """These samples, with no copy of their values."""
        return Subset(self, rows)

    def take_samples(self, rows: Integers) -> Cohort:
        """A copy, which lets the other samples' memory go."""
        return self.subset(rows).with_values(self.rows(rows), self.genes)

    def take_genes(self, columns: Integers) -> Cohort:
        genes = tuple(map(self.genes.__getitem__, columns.tolist()))
        return self.with_values(self.values_at(columns), genes)

    def columns_of(self, genes: tuple[str, ...]) -> Integers:
        """The column of each of these genes, or -1 where the cohort lacks it."""
        return columns_among(self.genes, genes)

    def values_at(self, columns: Integers) -> Floats:
        """Samples x these columns, NaN for a column of -1."""
        values = np.empty((len(self.samples), len(columns)), dtype=self.rows(slice(0)).dtype)
        for block in row_blocks(len(values), len(self.genes)):
            self.rows(block).take(columns, axis=1, out=values[block], mode="clip")
        values[:, columns < 0] = np.nan
        return values

    def values_of(self, genes: tuple[str, ...]) -> Floats:
        """Samples x these genes, NaN where the cohort lacks one."""
        return self.values_at(self.columns_of(genes))


class Subset(Cohort):
    """Folds nest three deep, and a copy at each depth would outweigh the data."""

    _whole: Cohort
    _rows: Integers

    def __init__(self, whole: Cohort, rows: Integers) -> None:
        vars(self).update(
            _whole=whole,
            _rows=rows,
            samples=tuple(map(whole.samples.__getitem__, rows.tolist())),
            genes=whole.genes,
            scale=whole.scale,
            record=whole.record,
            annotations=None if whole.annotations is None else whole.annotations.iloc[rows],
        )

    @property
    def values(self) -> Floats:
        """A new copy each time."""
        return self.rows(slice(None))

    def rows(self, rows: slice | Integers) -> Floats:
        return self._whole.rows(self._rows[rows])


@dataclass(frozen=True, eq=False)
class LabelledCohort:
    """A cohort in which every sample has a class and a patient."""

    cohort: Cohort
    labels: Texts
    patients: Texts
    """Samples with the same entry are never split between training and testing."""
    medians: bool = False
    """Whether each row is a class's median profile: always trained on, and never scored."""

    def subset(self, rows: Integers) -> LabelledCohort:
        cohort = self.cohort.subset(rows)
        return replace(self, cohort=cohort, labels=self.labels[rows], patients=self.patients[rows])

    def take_samples(self, rows: Integers) -> LabelledCohort:
        return replace(self.subset(rows), cohort=self.cohort.take_samples(rows))
