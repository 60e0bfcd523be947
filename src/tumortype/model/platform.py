"""One way of measuring expression, and how a sample is put on its footing."""

from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct, structs

from tumortype.arrays import Floats, Integers, Mask
from tumortype.stats.blocks import in_blocks
from tumortype.stats.missing import by_measured_genes
from tumortype.stats.moments import weighted_moments
from tumortype.stats.ranks import map_measured
from tumortype.threads import on_blocks

Normalisation: TypeAlias = Literal["quantile", "shift", "none"]

# With fewer genes, ranks are too coarse to stand in for values.
FEWEST_GENES_FOR_RANKS = 100
# The means of the thirds of a normal distribution, stretched to unit variance.
NORMAL_THIRDS = np.array([-1.2247, 0.0, 1.2247], dtype=np.float32)
LARGEST_Z = 8.0


class Platform(Struct, frozen=True, eq=False):
    """Per-gene summaries in log2 units; NaN for the reference's genes that it does not measure."""

    name: str
    normalisation: Normalisation
    level: Floats
    scatter: Floats
    """With ``level``, the distribution that a sample is mapped onto."""
    mean: Floats
    spread: Floats
    """With ``mean``, what turns a mapped sample into z-scores."""
    anchors: tuple[int, ...] = ()
    """The columns of an assay's reference genes, which alone then set a sample's depth."""
    per_length: bool = False
    """Whether it was made by dividing a cohort's counts by gene length."""

    def _quantiles(self, measured: Mask) -> Floats:
        """The sorted values that a typical sample has over just these genes."""
        points = self.level[measured] + NORMAL_THIRDS[:, None] * self.scatter[measured]
        return np.sort(points, axis=None)[1::3]

    def _measured_anchors(self, measured: Mask) -> Integers:
        return np.array([column for column in self.anchors if measured[column]], dtype=int)

    def normalise(self, logs: Floats) -> Floats:
        """Take out depth and the shape of the distribution, from each sample by itself."""
        values = np.add(logs, 0 * self.level, dtype=np.float32)  # NaN where the platform has none
        if self.normalisation == "none":
            return values
        if self.normalisation == "quantile":
            return map_measured(values, self._quantiles)
        for rows, measured in by_measured_genes(values):
            if self.anchors:
                offsets = (values[rows] - self.level)[:, self._measured_anchors(measured)]
                values[rows] -= offsets.mean(axis=1, keepdims=True) if offsets.size else np.nan
            elif measured.any():
                offsets = np.median((values[rows] - self.level)[:, measured], axis=1)
                values[rows] -= offsets[:, None]
        return values

    def to_z_scores(self, normalised: Floats) -> Floats:
        """In place."""
        normalised -= self.mean
        normalised /= self.spread.astype(np.float32)
        return np.clip(normalised, -LARGEST_Z, LARGEST_Z, out=normalised)

    def place(self, logs: Floats) -> Floats:
        return self.to_z_scores(self.normalise(logs))


def summarise(
    name: str,
    logs: Floats,
    weights: Floats,
    *,
    centred: bool = False,
    profile: tuple[Floats, Floats] | None = None,
    anchors: tuple[int, ...] = (),
) -> tuple[Platform, Floats]:
    """The platform that these samples (samples x genes, log2) define, and their z-scores on it."""
    level, scatter = profile or weighted_moments(logs, weights, depth_free=True)
    enough = np.count_nonzero(~np.isnan(level)) >= FEWEST_GENES_FOR_RANKS and not anchors
    normalisation: Normalisation = "none" if centred else "quantile" if enough else "shift"
    platform = Platform(
        name, normalisation, level, scatter.astype(np.float16), level, scatter, anchors
    )
    normalised = in_blocks(lambda block: platform.normalise(logs[block]), *logs.shape)
    mean, spread = weighted_moments(normalised, weights)
    # Without a floor, a gene that hardly varies here would turn any lab's offset into a huge z.
    varying = spread[spread > 0]
    floor = 0.3 * np.median(varying) if len(varying) else 1.0
    platform = structs.replace(
        platform, mean=mean, spread=np.hypot(spread, floor).astype(np.float16)
    )
    on_blocks(lambda block: platform.to_z_scores(normalised[block]), *logs.shape)
    return platform, normalised
