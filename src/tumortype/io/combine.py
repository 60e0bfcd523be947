"""One column for each gene, from a table's rows."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from tumortype.arrays import Floats, Integers
from tumortype.io.naming import Naming
from tumortype.scale import ABUNDANT_GENES, Scale
from tumortype.threads import in_parallel, row_blocks


class Rule(StrEnum):
    """How a gene's rows become one value. Each looks at one sample at a time."""

    SUM = "sum"
    MAXIMUM = "maximum"
    MEAN = "mean"


@dataclass(frozen=True, eq=False)
class GeneRows:
    """Which rows belong to each gene. Genes keep the order of their first rows."""

    naming: Naming
    genes: tuple[str, ...]
    first: Integers
    later: Integers
    """The rows of genes that had an earlier row."""
    later_genes: Integers

    @classmethod
    def of(cls, naming: Naming) -> "GeneRows":
        first: dict[str, int] = {}
        later = [
            row
            for row, gene in enumerate(naming.symbols)
            if gene and first.setdefault(gene, row) != row
        ]
        rows = np.fromiter(first.values(), np.intp, len(first))
        owners = np.searchsorted(rows, [first[naming.symbols[row] or ""] for row in later])
        return cls(naming, tuple(first), rows, np.array(later, np.intp), owners)

    @cached_property
    def abundant(self) -> Integers:
        """The first rows of the genes that every tissue expresses highly."""
        return self.first.compress(np.fromiter(map(ABUNDANT_GENES.__contains__, self.genes), bool))

    @cached_property
    def are_probes(self) -> bool:
        """Many repeated symbols are probes under their genes' names."""
        id_type = self.naming.id_type
        repeated = len(self.later) > max(20, 0.1 * len(self.first))
        return id_type == "probe" or (id_type in ("symbol", "Entrez") and repeated)

    def rule_for(self, scale: Scale) -> Rule:
        """Reads add up. Probes do not, and the brightest is the least likely to be background."""
        if scale is Scale.COUNTS or (scale is Scale.LINEAR and not self.are_probes):
            return Rule.SUM
        return Rule.MEAN if scale is Scale.CENTRED else Rule.MAXIMUM

    def combine(self, numbers: Floats, rule: Rule, *, spent: bool = False) -> Floats:
        """Samples x genes in C order, from samples x rows.

        If nothing will read the numbers again, their memory is reused.
        """
        repeated, owner = np.unique(self.later_genes, return_inverse=True)
        rows = np.concatenate([self.first[repeated], self.later])
        owners = np.concatenate([np.arange(len(repeated)), owner])

        def combined(block: slice) -> Floats:
            part: Floats = numbers[block].take(self.first, axis=1)
            part[np.isinf(part)] = np.nan
            for sample, out in zip(numbers[block], part, strict=True) if len(repeated) else ():
                out[repeated] = _reduce(sample[rows], owners, len(repeated), rule)
            return part

        shape, flags = (len(numbers), len(self.first)), numbers.flags
        reuse = spent and flags.owndata and flags.c_contiguous and flags.writeable
        values = numbers if reuse else np.empty(shape, numbers.dtype)
        start = 0
        # There are no more genes than rows, so a block only lands on samples that have been read.
        for part in in_parallel(combined, row_blocks(*numbers.shape)):
            values.ravel()[start : start + part.size] = part.ravel()
            start += part.size
        values.resize(shape, refcheck=False)
        return values


def _reduce(values: Floats, owners: Integers, genes: int, rule: Rule) -> Floats:
    measured = np.isfinite(values)
    values, owners = values[measured], owners[measured]
    counts = np.bincount(owners, minlength=genes)
    result: Floats
    if rule is Rule.MAXIMUM:
        result = np.full(genes, -np.inf, values.dtype)
        np.maximum.at(result, owners, values)
    else:
        result = np.bincount(owners, values, genes).astype(np.float64)
    return np.where(counts, result / np.maximum(counts, 1) if rule is Rule.MEAN else result, np.nan)
