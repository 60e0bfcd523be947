"""Class means and a low-rank gene covariance, which answer for any subset of genes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import TypeVar, cast

import numpy as np
from msgspec import Struct

from tumortype.arrays import Floats, Integers, Mask
from tumortype.stats.missing import by_measured_genes

Solver = TypeVar("Solver", bound=Callable[..., object])

# Beyond this many genes, a sample's factors are known well enough.
GENES_FOR_FACTORS = 3000


def thinned(columns: Integers, most: int) -> Integers:
    """At most this many of the columns, evenly spaced."""
    return columns[:: max(1, -(-len(columns) // most))]


@dataclass(frozen=True)
class ClassSpace:
    """The directions that separate the classes, scaled so that a class has unit variance."""

    columns: Integers
    origin: Floats
    axes: Floats
    """Columns x directions."""
    centres: Floats
    """Classes x directions."""

    def project(self, values: Floats) -> Floats:
        return (values.take(self.columns, axis=1) - self.origin) @ self.axes


@dataclass(frozen=True)
class FactorSpace:
    """Classes and factors on some genes, in units of each gene's noise."""

    columns: Integers
    centre: Floats
    noise_sd: Floats
    loadings: Floats
    core: Floats

    def infer(self, values: Floats, rows: Integers) -> tuple[Floats, Floats]:
        """These samples' expected factors, and their residuals."""
        own = values if len(rows) == len(values) else values[rows]
        deviations = own.take(self.columns, axis=1) - self.centre
        deviations /= self.noise_sd
        factors = np.linalg.solve(self.core, (deviations @ self.loadings).T).T
        deviations -= factors @ self.loadings.T
        return factors, deviations


def _solved_once(solve: Solver) -> Solver:
    """Block after block of a file has the same genes, so the latest few solutions are kept."""

    @lru_cache(maxsize=8)
    def kept(model: object, measured: bytes, *options: object, **named: object) -> object:
        return solve(model, np.frombuffer(measured, dtype=bool), *options, **named)

    @wraps(solve)
    def solved(model: object, measured: Mask, *options: object, **named: object) -> object:
        return kept(model, measured.tobytes(), *options, **named)

    return cast(Solver, solved)


class FactorModel(Struct, frozen=True, eq=False):
    """A sample is its class's mean, plus ``loadings @ normal factors``, plus noise per gene."""

    means: Floats
    """Classes x genes."""
    loadings: Floats
    """Genes x factors."""
    noise: Floats
    """Each gene's variance within a class that the factors leave unexplained."""
    signal: Floats
    """Each gene's variance between classes over that within them, times its relative spread."""
    shares: Floats
    """Each class's share of the training samples."""

    @_solved_once
    def class_space(self, measured: Mask, genes: int = 1500, ridge: float = 45.0) -> ClassSpace:
        """Fisher's directions on the most informative genes at hand, by Woodbury's identity.

        The ridge spreads the weight over many genes, so that no platform's quirk decides. Evidence
        grows with the number of genes, so a sample that has fewer gets a smaller ridge.
        """
        at_hand = np.flatnonzero(measured)
        columns = np.sort(at_hand[np.argsort(-self.signal[at_hand], kind="stable")[:genes]])
        means = self.means[:, columns].astype(np.float64)
        origin = means.mean(axis=0)
        means -= origin
        loadings = self.loadings[columns].astype(np.float64)
        noise = self.noise[columns]
        variance = noise + np.square(loadings).sum(axis=1)

        least_ridge = min(ridge, 1.0)
        diagonal = (noise + max(ridge * len(columns) / genes, least_ridge) * variance)[:, None]
        scaled = loadings / diagonal
        core = np.eye(loadings.shape[1]) + loadings.T @ scaled
        weights = means.T / diagonal - scaled @ np.linalg.solve(core, scaled.T @ means.T)

        separation, rotation = np.linalg.eigh(means @ weights)
        kept = separation > 1e-9 * separation.max()
        axes = weights @ (rotation[:, kept] / np.sqrt(separation[kept]))
        # The ridge also shrinks every distance; undo that by one factor for all directions.
        within = np.square(loadings.T @ axes).sum(axis=0)
        within += (noise + least_ridge * variance) @ np.square(axes)
        if kept.any():
            axes /= np.sqrt(np.average(within, weights=separation[kept]))
        return ClassSpace(columns, origin, axes, means @ axes)

    def _total_loadings(self, columns: Integers) -> tuple[Floats, Floats]:
        """The mean of all classes, and loadings in which the classes count as factors too."""
        means = self.means[:, columns].astype(np.float64)
        centre = self.shares @ means
        between = (means - centre).T * np.sqrt(self.shares)
        return centre, np.hstack([between, self.loadings[columns]])

    @_solved_once
    def _factor_space(self, measured: Mask) -> FactorSpace:
        columns = thinned(np.flatnonzero(measured), GENES_FOR_FACTORS)
        centre, loadings = self._total_loadings(columns)
        noise_sd = np.sqrt(self.noise[columns])
        loadings /= noise_sd[:, None]
        core = np.eye(loadings.shape[1]) + loadings.T @ loadings
        return FactorSpace(columns, centre, noise_sd.astype(np.float64), loadings, core)

    def impute(self, values: Floats, columns: Integers) -> Floats:
        """These columns, each missing value replaced by its mean given the sample's other genes."""
        wanted = values.take(columns, axis=1)
        incomplete = np.flatnonzero(np.isnan(wanted).any(axis=1))
        if len(incomplete):
            centre, loadings = self._total_loadings(columns)
            for group, measured in by_measured_genes(values[incomplete]):
                rows = incomplete[group]
                expected = centre + self._factor_space(measured).infer(values, rows)[0] @ loadings.T
                wanted[rows] = np.where(measured[columns], wanted[rows], expected)
        return wanted

    def misfit(self, values: Floats) -> Floats:
        """How much of each sample no class or factor explains: about 1 for a training sample."""
        misfit = np.ones(len(values))
        for rows, measured in by_measured_genes(values):
            if measured.any():
                residuals = self._factor_space(measured).infer(values, rows)[1]
                # The mean size, not the mean square, so that a few wild genes do not decide.
                misfit[rows] = np.pi / 2 * np.square(np.abs(residuals, out=residuals).mean(axis=1))
        return misfit
