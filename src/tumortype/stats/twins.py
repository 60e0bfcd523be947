"""Find samples that are one specimen measured twice, from their values alone.

Tumours of one kind correlate through a few strong factors, such as stroma and subtype. With genes
standardised in each cohort and those factors flattened, what is left is each specimen's own, and
survives another pipeline. Twins then stand far above each other's next-best match.
"""

from dataclasses import dataclass

import numpy as np

from tumortype.arrays import Floats, Integers
from tumortype.stats.factors import leading_factors
from tumortype.threads import pieces

FEWEST_GENES = 100
FACTORS = 30
FEWEST_TO_CENTRE = 3
FEWEST_TO_SCALE = 20
ROWS_AT_ONCE = 1000
COPY = 0.98
"""A correlation that makes twins, however many share it."""
SURE_IN_ONE_COHORT = (0.75, 0.3)
SURE = (0.58, 0.3)
LIKELY = (0.38, 0.12)
"""The least correlation, and the least lead over the next-best match."""
SURE_FOR_AN_OVERLAP = 3
"""Once two cohorts are known to overlap, likely matches between them are believed too."""


@dataclass(frozen=True)
class Signatures:
    """Unit rows whose products are the correlations. One cohort is set against itself."""

    first: Floats
    second: Floats

    @classmethod
    def of(cls, first: Floats, second: Floats | None = None) -> "Signatures":
        """From samples x genes of logs, without NaN."""
        blocks = [
            own - own.mean(axis=1, keepdims=True) for own in (first, second) if own is not None
        ]
        largest, standard = max(blocks, key=len), []
        for own in blocks:
            basis = own if len(own) >= FEWEST_TO_CENTRE else largest
            spread = (own if len(own) >= FEWEST_TO_SCALE else largest).std(axis=0)
            standard.append((own - basis.mean(axis=0)) / (spread + 0.1 * spread.mean() + 1e-9))
        z = np.vstack(standard)
        loadings = leading_factors(z, max(2, min(FACTORS, len(z) // 4, z.shape[1] // 8)))
        lengths = np.maximum(np.linalg.norm(loadings, axis=0), 1e-9)
        # Flattened, not removed: a pair of twins can be one of the factors.
        z -= ((z @ loadings) * ((1 - lengths.min() / lengths) / lengths**2)) @ loadings.T
        z /= np.maximum(np.linalg.norm(z, axis=1, keepdims=True), 1e-9)
        return cls(z, z) if second is None else cls(z[: len(first)], z[len(first) :])

    def correlations(self, rows: Integers, columns: Integers) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.first[rows], self.second[columns]))

    def twins(self) -> tuple[Integers, Integers]:
        """Rows of the first cohort, and their twins' rows in the second."""
        alone = self.first is self.second
        partner, best, next_best = forth = _best_two(self.first, self.second)
        partner_back, best_back, next_back = forth if alone else _best_two(self.second, self.first)
        rows = np.arange(len(partner))
        lead = best - np.maximum(next_best, next_back[partner])
        lead[partner_back[partner] != rows] = -1
        sure = SURE_IN_ONE_COHORT if alone else SURE
        found = (best >= COPY) | ((best >= sure[0]) & (lead >= sure[1]))
        if not alone and found.sum() >= SURE_FOR_AN_OVERLAP:
            found |= (best >= LIKELY[0]) & (lead >= LIKELY[1])
        copies = np.flatnonzero(best_back >= COPY)
        pairs = np.hstack([[rows[found], partner[found]], [partner_back[copies], copies]])
        rows, columns = np.unique(np.sort(pairs, axis=0) if alone else pairs, axis=1)
        return rows, columns


def _best_two(first: Floats, second: Floats) -> tuple[Integers, Floats, Floats]:
    """For each row of the first: its best match, their correlation, and its next-best one."""
    partner, best, next_best = np.zeros(len(first), dtype=int), *np.zeros((2, len(first)))
    for block in pieces(len(first), ROWS_AT_ONCE):
        correlations = first[block] @ second.T
        rows = np.arange(len(correlations))
        if first is second:
            correlations[rows, rows + block.start] = 0
        partner[block] = correlations.argmax(axis=1)
        best[block] = correlations[rows, partner[block]]
        correlations[rows, partner[block]] = 0
        next_best[block] = correlations.max(axis=1)
    return partner, best, next_best
