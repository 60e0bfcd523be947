import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import nbinom

from tests.cores import cores
from tests.originals import frozen, frozen_counts
from tumortype.stats.multiple_testing import benjamini_hochberg
from tumortype.stats.negative_binomial import negative_binomial_test
from tumortype.stats.negative_binomial_fit import Design, fit_dispersions
from tumortype.stats.size_factors import size_factors, typical_log_counts


def test_size_factors_agree_with_deseq2():
    counts, _, _ = frozen_counts()
    found = size_factors(counts, typical_log_counts(counts))
    np.testing.assert_allclose(found, frozen("size_factors").size_factor, rtol=1e-5)


def test_size_factors_survive_an_empty_sample_and_a_zero_in_every_gene():
    counts, _, _ = frozen_counts()
    counts[np.arange(counts.shape[1]) % len(counts), np.arange(counts.shape[1])] = 0
    counts[0] = 0
    found = size_factors(counts, typical_log_counts(counts))
    assert found[0] == 1
    assert np.corrcoef(found[1:], frozen("size_factors").size_factor[1:])[0, 1] > 0.99


@pytest.mark.parametrize(("replace", "deep"), [(True, False), (False, False), (True, True)])
def test_statistics_agree_with_deseq2(replace, deep):
    counts, labels, _ = frozen_counts()
    if deep:
        counts[:, ::10] = np.minimum(100 * counts[:, ::10] ** 2, 1e8)
    deseq2 = frozen("deseq2").query(f"replace == {replace} and deep == {deep}")
    found = negative_binomial_test(counts, labels, replace)
    tested = deseq2.q.notna().to_numpy()
    np.testing.assert_array_equal(~np.isnan(found.p_value), tested)
    assert np.corrcoef(found.statistic[tested], deseq2.statistic[tested])[0, 1] > 0.9999
    assert np.mean((benjamini_hochberg(found.p_value) < 0.05) == (deseq2.q < 0.05)) > 0.995
    assert np.nanquantile(np.abs(found.dispersion / deseq2.dispersion - 1), 0.95) < 0.01


@pytest.mark.parametrize(("mean", "dispersion"), [(1, 3), (4, 0.5), (50, 0.05), (1e6, 0.3)])
def test_dispersion_maximises_the_adjusted_likelihood(mean, dispersion):
    rng = np.random.default_rng(0)
    counts = rng.negative_binomial(1 / dispersion, 1 / (1 + mean * dispersion), 60).astype(float)
    fitted = max(counts.mean(), 0.5)

    def loss(log):
        likelihood = nbinom.logpmf(counts, np.exp(-log), 1 / (1 + fitted * np.exp(log))).sum()
        return np.log(60 / (1 / fitted + np.exp(log))) / 2 - likelihood

    expected = np.exp(minimize_scalar(loss, bounds=(-10, 4)).x)
    found = fit_dispersions(counts[:, None], Design(np.ones((60, 1)), np.ones((1, 60))), np.ones(1))
    np.testing.assert_allclose(found, expected, rtol=2e-3)


def test_p_values_hold_their_level_without_a_difference():
    rng = np.random.default_rng(0)
    means = np.exp(rng.normal(4, 1.5, 3000))
    counts = rng.negative_binomial(5, 5 / (5 + means), (60, 3000)).astype(np.float32)
    p_values = negative_binomial_test(counts, np.arange(60) % 3).p_value
    assert 0.035 < np.mean(p_values < 0.05) < 0.07


@pytest.mark.parametrize(
    "counts",
    [
        np.zeros((8, 5)),
        np.full((8, 5), 7.0),
        np.repeat([[0.0, 900, 5], [900, 0, 5]], 4, axis=0),
        np.eye(8) * 1e9,
    ],
    ids=["no reads", "constant", "separated", "one count each"],
)
def test_degenerate_counts_give_finite_statistics(counts):
    found = negative_binomial_test(counts, np.repeat([0, 1], 4))
    assert np.isfinite(found.statistic).all()
    np.testing.assert_array_equal(np.isnan(found.p_value), ~counts.any(axis=0))


def test_the_result_does_not_depend_on_threads():
    counts, labels, _ = frozen_counts()
    found = []
    for threads in (1, 3):
        with cores(threads):
            found.append(negative_binomial_test(np.tile(counts, 10), labels).statistic)
    np.testing.assert_array_equal(*found)
