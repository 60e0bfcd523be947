import numpy as np
import pytest
from scipy.stats import rankdata
from threadpoolctl import ThreadpoolController

from tests.cores import cores
from tumortype import threads
from tumortype.stats.blocks import in_blocks
from tumortype.stats.moments import weighted_means, weighted_moments
from tumortype.stats.ranks import average_ranks


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(threads, "VALUES_IN_A_BLOCK", 50)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_moments_in_blocks_are_numpys(gaps):
    random = np.random.default_rng(0)
    values, weights = random.normal(5, 2, (103, 7)), random.random(103)
    values[random.random(values.shape) < gaps] = np.nan
    masked = np.ma.masked_invalid(values)
    mean = np.ma.average(masked, 0, weights)
    spread = np.ma.average((masked - mean) ** 2, 0, weights) ** 0.5
    np.testing.assert_allclose(weighted_moments(values, weights), [mean, spread])
    np.testing.assert_allclose(weighted_means(values, weights), mean)


@pytest.mark.parametrize("share", [1, 3])
def test_a_job_keeps_to_its_share_of_threads_and_fills_every_row(monkeypatch, share):
    monkeypatch.setenv("OMP_NUM_THREADS", str(share))
    values = np.arange(721.0).reshape(103, 7)
    assert threads.allowed_threads() == share
    np.testing.assert_array_equal(in_blocks(values.__getitem__, *values.shape), values)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_depth_free_moments_are_those_of_shifted_rows(gaps):
    random = np.random.default_rng(0)
    values = random.normal(5, 2, (103, 7)) + random.normal(0, 9, (103, 1))
    values[random.random(values.shape) < gaps] = np.nan
    shifted = values - np.nanmean(values - np.nanmean(values, axis=0), axis=1, keepdims=True)
    np.testing.assert_allclose(
        weighted_moments(values, np.ones(103), depth_free=True),
        [np.nanmean(shifted, axis=0), np.nanstd(shifted, axis=0)],
    )


def test_ranks_are_scipys_whatever_the_gaps_signs_and_ties():
    random = np.random.default_rng(0)
    values = random.normal(0, 3, (40, 5000)).round().astype(np.float32)
    values[::2, :99] = values[1, ::3] = values[3] = np.nan
    np.testing.assert_array_equal(
        average_ranks(values), rankdata(values, axis=1, nan_policy="omit")
    )


def test_overlapping_pools_give_blas_its_threads_back():
    def blas_threads():
        blas = ThreadpoolController().select(user_api="blas").info()
        return min(library["num_threads"] for library in blas)

    if blas_threads() < 2:
        pytest.skip("BLAS has no threads here")
    with cores(2):
        first, second = (threads.in_parallel(abs, range(9)) for _ in range(2))
        assert (next(first), next(second), blas_threads()) == (0, 0, 1)
        first.close()
        assert blas_threads() == 1
        second.close()
        assert blas_threads() == 2
