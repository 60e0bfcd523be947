"""The elastic-net path of logistic regression, with lambda chosen by cross-validation.

The model is glmnet's (Friedman, Hastie and Tibshirani 2010): binomial for two classes and
multinomial for more, minimising

    mean loss + lambda * sum(alpha * |w| + (1 - alpha) * w^2 / 2)

over the weights w of standardised genes. All folds share one matrix, and each penalises a gene by
its spread among that fold's own training samples, which is the same as scaling it there.

The fits advance a few lambdas at a time on the weights that are near to leaving zero. One matrix
product then checks all other weights of all folds, and a fit that missed one repeats its stretch.
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np
from msgspec import Meta

from tumortype.arrays import Floats, Integers, Mask
from tumortype.stats.elastic_net_fit import Fit
from tumortype.threads import pieces, thread_pool

Mixing: TypeAlias = Annotated[float, Meta(ge=0.001, le=1)]
"""Alpha: 1 is the LASSO. Ridge, at 0, has no lambda that empties the model to start from."""

GENES_PER_TASK = 256
LAMBDAS_PER_CHECK = 5
MAX_LOSS = -np.log(1e-5)
"""As in cv.glmnet, one badly missed sample costs no more than this."""
SATURATED = 1e-3
"""The path ends when this share of the deviance is left."""
HOPELESS_ERRORS = 3.0
"""Cross-validation ends when the deviance is this many standard errors above its lowest."""


@dataclass(frozen=True)
class Path:
    """Solutions from the largest lambda down, on the scale of the values as given."""

    lambdas: Floats
    genes: Integers
    """The columns that have a weight anywhere on the path."""
    weights: Floats
    """Lambdas x `genes` x classes. Of two classes, the first has none."""
    intercepts: Floats
    """Lambdas x classes."""
    deviance: Floats
    deviance_error: Floats
    """Mean held-out deviance at each lambda, and its standard error. Empty without folds."""

    def best(self, standard_errors: float = 0.0) -> int:
        """The index of the largest lambda within so many standard errors of the lowest deviance."""
        lowest = np.argmin(self.deviance)
        limit = self.deviance[lowest] + standard_errors * self.deviance_error[lowest]
        return int(np.argmax(self.deviance <= limit))

    def weights_of_all(self, index: int, genes: int) -> Floats:
        """Genes x classes at one lambda, with a row for each of the columns that were given."""
        weights = np.zeros((genes, self.weights.shape[2]))
        weights[self.genes] = self.weights[index]
        return weights

    def summary(self, chosen: int) -> dict[str, Any]:
        """The columns of a table with one row per lambda."""
        return {
            "lambda": self.lambdas,
            "genes": self.weights.any(axis=2).sum(axis=1),
            "deviance": self.deviance,
            "standard_error": self.deviance_error,
            "chosen": (np.arange(len(self.lambdas)) == chosen).astype(int),
        }


def elastic_net_path(
    values: Floats,
    labels: Integers,
    folds: Integers | None = None,
    *,
    alpha: float = 1.0,
    steps: int = 100,
    stop_early: bool = True,
) -> Path:
    """Fit the path to `values` (samples x genes, no NaN) and `labels` (0 to classes - 1).

    `folds` holds each sample's fold. With `stop_early`, the path ends once their deviance is
    clearly past its minimum: what is left is overfitted, and the slowest part.
    """
    held_out = np.zeros((0, len(labels)), bool)
    if folds is not None:
        held_out = folds == np.unique(folds)[:, None]
    training = np.vstack([np.ones(len(labels), bool), ~held_out])
    with thread_pool() as pool:
        x, means, scales, spreads = _standardise(values, training, pool)
        fits = [Fit(x, labels, *own, alpha) for own in zip(training, spreads, strict=True)]
        _measure_slopes(x, fits, pool)
        # With constant genes every slope is zero, and any lambda gives the empty model.
        largest = fits[0].largest_lambda() or 1.0
        lambdas = np.geomspace(1, 1e-2 if len(labels) < len(x) else 1e-4, steps) * largest

        while behind := [fit for fit in fits if len(fit.losses) < len(lambdas)]:
            list(pool.map(lambda fit, todo=lambdas: fit.attempt(todo, LAMBDAS_PER_CHECK), behind))
            _measure_slopes(x, behind, pool)
            list(pool.map(Fit.accept_if_optimal, behind))
            done = min(len(lambdas), *(len(fit.losses) for fit in fits))
            deviance, error = _held_out_deviance(fits[1:], held_out, done)
            if _saturated(fits[0], done) or (stop_early and _hopeless(deviance, error)):
                lambdas = lambdas[:done]

    genes, weights, intercepts = fits[0].solutions(len(lambdas))
    weights /= scales[genes, None]
    intercepts -= np.einsum("lgk,g->lk", weights, means[genes])
    return Path(lambdas, genes, weights, intercepts, deviance, error)


def _standardise(
    values: Floats, training: Mask, pool: Executor
) -> tuple[Floats, Floats, Floats, Floats]:
    """Z-scores (genes x samples), their means and scales, and their spread in each training set."""
    samples, genes = values.shape
    x = np.empty((genes, samples), np.float32)
    means, scales, spreads = np.empty(genes), np.empty(genes), np.empty((len(training), genes))
    shares = training / training.sum(axis=1, keepdims=True)

    def standardise(piece: slice) -> None:
        block = values[:, piece].astype(np.float64)
        means[piece] = block.mean(axis=0)
        block -= means[piece]
        x[piece] = block.T
        centres = shares @ block
        squares = shares @ np.square(block, out=block)
        variances = squares - centres**2
        variances[variances <= 1e-12 * squares] = 0  # Constant, but for rounding.
        scales[piece] = np.where(variances[0] > 0, np.sqrt(variances[0]), 1)
        spreads[:, piece] = np.sqrt(variances) / scales[piece]
        x[piece] *= (1 / scales[piece, None]).astype(np.float32)

    list(pool.map(standardise, pieces(genes, GENES_PER_TASK)))
    return x, means, scales, spreads


def _measure_slopes(x: Floats, fits: list[Fit], pool: Executor) -> None:
    """Give each fit the slope of its loss along every weight."""
    residuals = np.vstack([fit.residuals() for fit in fits])
    slopes = np.empty((len(residuals), len(x)), np.float32)

    def multiply(piece: slice) -> None:
        slopes[:, piece] = (x[piece] @ residuals.T).T

    list(pool.map(multiply, pieces(len(x), GENES_PER_TASK)))
    for fit, own in zip(fits, np.split(slopes, len(fits)), strict=True):
        fit.slopes = own


def _held_out_deviance(fits: list[Fit], held_out: Mask, done: int) -> tuple[Floats, Floats]:
    """Its mean over samples at each finished lambda, and the standard error between folds."""
    if not fits or not done:
        return np.empty(0), np.empty(0)
    by_fold = np.array(
        [
            2 * np.minimum(np.array(fit.losses[:done])[:, rows], MAX_LOSS).mean(axis=1)
            for fit, rows in zip(fits, held_out, strict=True)
        ]
    )
    sizes = held_out.sum(axis=1)
    mean = np.average(by_fold, axis=0, weights=sizes)
    variance = np.average((by_fold - mean) ** 2, axis=0, weights=sizes)
    return mean, np.sqrt(variance / (len(fits) - 1))


def _saturated(fit: Fit, done: int) -> bool:
    return done > 0 and bool(fit.losses[done - 1].sum() < SATURATED * fit.losses[0].sum())


def _hopeless(deviance: Floats, error: Floats) -> bool:
    if len(deviance) < 3 * LAMBDAS_PER_CHECK:
        return False
    lowest = np.argmin(deviance)
    recent = deviance[-LAMBDAS_PER_CHECK:]
    return bool(recent.min() > deviance[lowest] + HOPELESS_ERRORS * error[lowest])
