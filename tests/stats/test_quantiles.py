import numpy as np
import pandas as pd

from tests.originals import frozen, frozen_counts
from tumortype.stats.quantiles import equalise_bins, gc_bins, match_quantiles, typical_quantiles


def assert_agrees_up_to_ties(found, name, counts, bins):
    """EDASeq spreads tied counts over a stretch of values, of which we give the mean."""
    for ours, theirs, row in zip(found, frozen(name).to_numpy().T, counts, strict=True):
        expected = pd.Series(theirs).groupby([bins, row]).transform("mean")
        np.testing.assert_allclose(ours, expected, rtol=1e-5, atol=1e-6)


def test_gc_normalisation_agrees_with_edaseq():
    counts, _, gc = frozen_counts()
    found = equalise_bins(counts[:6], gc_bins(gc))
    assert_agrees_up_to_ties(found, "edaseq_within", counts[:6], gc_bins(gc))


def test_full_quantile_normalisation_agrees_with_edaseq():
    counts, _, gc = frozen_counts()
    found = match_quantiles(counts[:6], typical_quantiles(counts[:6]))
    assert_agrees_up_to_ties(found, "edaseq_between", counts[:6], np.zeros(len(gc)))


def test_genes_without_gc_content_and_missing_genes_are_left_alone():
    counts, _, gc = frozen_counts()
    bins = gc_bins(np.where(np.arange(len(gc)) < 50, np.nan, gc))
    counts[:, 50:100] = np.nan
    found = equalise_bins(counts, bins)
    np.testing.assert_array_equal(found[:, :100], counts[:, :100])
    assert np.isfinite(found[:, 100:]).all()


def test_a_panel_of_high_genes_keeps_its_level():
    counts, _, _ = frozen_counts()
    target = typical_quantiles(counts[1:])
    whole = match_quantiles(counts[:1], target)
    panel = counts[1:].mean(axis=0) > 200
    found = match_quantiles(np.where(panel, counts[:1], np.nan), target)
    assert np.isnan(found[:, ~panel]).all()
    assert np.median(np.abs(np.log2(found[:, panel] / whole[:, panel]))) < 0.1


def test_a_sample_is_normalised_to_the_bit_as_it_is_alone():
    counts, _, gc = frozen_counts()
    counts[::3, 50:100] = np.nan
    target = typical_quantiles(counts)

    def normalised(rows):
        return match_quantiles(equalise_bins(rows, gc_bins(gc)), target)

    alone = [normalised(row[None])[0] for row in counts]
    np.testing.assert_array_equal(normalised(counts), alone)
