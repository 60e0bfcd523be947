"""Student's and Welch's t-tests of every gene at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from tumortype.arrays import Floats, Mask
from tumortype.threads import on_blocks


@dataclass(frozen=True)
class Summary:
    """One group's size, mean and unbiased variance for each gene."""

    count: Floats
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, values: Floats, members: Mask) -> "Summary":
        """From the members' rows of samples x genes, passing over NaN."""
        rows = np.flatnonzero(members)
        count, mean, variance = np.empty((3, values.shape[1]))

        def summarise(genes: slice) -> None:
            deviations = values[rows, genes].astype(np.float64)
            gaps = np.divmod(np.flatnonzero(np.isnan(deviations)), deviations.shape[1])
            size = count[genes] = len(rows) - np.bincount(gaps[1], minlength=deviations.shape[1])
            deviations[gaps] = 0
            with np.errstate(invalid="ignore", divide="ignore"):
                mean[genes] = deviations.sum(axis=0) / size
                deviations -= mean[genes]
                deviations[gaps] = 0
                variance[genes] = np.einsum("ij,ij->j", deviations, deviations) / (size - 1)

        on_blocks(summarise, values.shape[1], len(rows))
        return cls(count, mean, variance)


def t_statistic(first: Summary, second: Summary, *, pooled: bool) -> tuple[Floats, Floats]:
    """With its degrees of freedom; NaN for a gene that is constant in both groups."""
    with np.errstate(invalid="ignore", divide="ignore"):
        if pooled:
            freedom = first.count + second.count - 2
            squares = (first.count - 1) * first.variance + (second.count - 1) * second.variance
            error = squares / freedom * (1 / first.count + 1 / second.count)
        else:
            a, b = first.variance / first.count, second.variance / second.count
            error = a + b
            freedom = error**2 / (a**2 / (first.count - 1) + b**2 / (second.count - 1))
            freedom = np.where(error == 0, 1, freedom)
        return (first.mean - second.mean) / np.sqrt(error), freedom


def t_test(first: Summary, second: Summary, *, pooled: bool = False) -> tuple[Floats, Floats]:
    """The t statistic and two-sided p-value."""
    statistic, freedom = t_statistic(first, second, pooled=pooled)
    return statistic, 2 * stdtr(freedom, -np.abs(statistic))
