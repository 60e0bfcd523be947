"""What is spared a copy still has the right values, and really is spared."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import tumortype
from tests.cores import cores
from tests.simulate import Tissue, frame_of, labels_of
from tumortype import threads
from tumortype.scale import Scale
from tumortype.training.platforms import usable_genes
from tumortype.training.study import Study

PART = Tissue().sample(scale=Scale.COUNTS)


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(threads, "VALUES_IN_A_BLOCK", 5000)


def peak_bytes(work):
    work()  # imports and caches
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_subset_of_a_subset_shows_just_its_rows_and_survives_pickling():
    whole, outer, inner = PART.cohort, np.arange(89, 0, -2), np.array([7, 0, 30])
    subset = pickle.loads(pickle.dumps(whole.subset(outer).subset(inner)))
    expected = frame_of(whole).iloc[:, outer].iloc[:, inner]
    pd.testing.assert_frame_equal(frame_of(subset), expected)
    wanted = (whole.genes[5], "absent", whole.genes[2])
    np.testing.assert_array_equal(subset.values_of(wanted), expected.reindex(wanted).T)


def test_the_rows_that_a_fold_leaves_out_make_no_gene_usable():
    values, kept = PART.cohort.values.copy(), np.arange(90) >= 20
    values[kept, 0] = 7
    values[kept & (PART.labels == "A"), 1] = np.nan
    study = Study([replace(PART, cohort=replace(PART.cohort, values=values))])
    assert usable_genes(study) == PART.cohort.genes
    assert usable_genes(study.take(kept)) == PART.cohort.genes[2:]


def test_nested_folds_copy_only_the_genes_that_they_use():
    part = Tissue(genes=12_000).sample((300, 300), scale=Scale.COUNTS)
    settings = ["align.genes=200", "call.screen=false"]

    def train():
        tumortype.train(part.cohort, labels_of(part), folds=3, holdout=0.1, settings=settings)

    assert peak_bytes(train) < part.cohort.values.nbytes


@pytest.mark.parametrize("threads", [1, 3])
def test_a_files_rows_are_combined_in_place_and_a_users_frame_is_left_alone(threads, tmp_path):
    frame = frame_of(PART.cohort)
    unknown = frame.iloc[:3].set_axis(["none-1", "none-2", "none-3"])
    messy = pd.concat([unknown, frame, frame.iloc[:5]]).rename_axis("gene")
    messy.to_parquet(tmp_path / "counts.parquet")
    before, expected = messy.copy(), frame.add(frame.iloc[:5], fill_value=0).loc[frame.index]
    with cores(threads):
        for source in (tmp_path / "counts.parquet", messy):
            np.testing.assert_array_equal(tumortype.convert(source), expected)
    pd.testing.assert_frame_equal(messy, before)
