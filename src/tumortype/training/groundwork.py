"""All that a recipe fits before its classifier: preparation, genes, platforms and covariance."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tumortype.arrays import Floats, Integers, Mask
from tumortype.model.reference import Reference
from tumortype.model.transforms import Transform
from tumortype.steps import TrainingSet
from tumortype.training.platforms import (
    best_expressed,
    fit_platforms,
    typical_spreads,
    usable_genes,
)
from tumortype.training.reference_genes import choose_reference_genes
from tumortype.training.selection import Findings, Plan, prepare, select_genes, training_set
from tumortype.training.study import Study


@dataclass(frozen=True)
class Groundwork:
    """Recipes that differ only in what follows may share one, so nothing writes into it."""

    transforms: tuple[Transform, ...]
    reference: Reference
    pooled: bool
    training: TrainingSet
    """Z-scores of the genes that the classifier reads, with NaN."""
    z: Floats
    """Of all the reference's genes."""
    columns: Integers
    findings: Findings

    def filled(self) -> TrainingSet:
        """The training set, with conditional means in place of NaN."""
        if not np.isnan(self.training.values).any():
            return self.training
        return replace(self.training, values=self.reference.covariance.impute(self.z, self.columns))


def _choose_genes(
    study: Study, plan: Plan, findings: Findings
) -> tuple[tuple[str, ...], Mask, tuple[str, ...]]:
    """The reference's genes, which of them the classifier reads, and an assay's reference genes."""
    recipe, usable = plan.recipe, usable_genes(study)
    is_read = np.ones(len(usable), dtype=bool)
    if recipe.select or plan.candidates is not None:
        is_read = _among(usable, select_genes(study, usable, plan, findings))
    anchors: tuple[str, ...] = ()
    if recipe.align.reference_genes and not is_read.all():
        panel = tuple(compress(usable, is_read))
        anchors = choose_reference_genes(
            study, usable, panel, recipe.align.reference_genes, plan.candidates
        )
        in_reference = is_read | _among(usable, anchors)
    else:
        in_reference = best_expressed(study, usable, recipe.align.genes)
        # With no selector, a long list of genes is a filter and not a panel.
        if not recipe.select and (is_read & in_reference).sum() >= recipe.align.genes // 2:
            is_read &= in_reference
        in_reference |= is_read
    return tuple(compress(usable, in_reference)), is_read[in_reference], anchors


def _among(genes: tuple[str, ...], wanted: tuple[str, ...]) -> Mask:
    return np.fromiter(map(set(wanted).__contains__, genes), bool, len(genes))


def lay_groundwork(given: Study, plan: Plan, with_tpm: bool) -> Groundwork:
    align, findings = plan.recipe.align, Findings()
    study, transforms = prepare(given, plan, findings)
    genes, is_read, anchors = _choose_genes(study, plan, findings)
    if align.reference_genes and transforms:
        # An assay lacks the rest of the transcriptome, which those steps normalise by.
        kept = {sample for part in study.cohorts for sample in part.cohort.samples}
        study = given.take(np.array([s in kept for p in given.cohorts for s in p.cohort.samples]))
        transforms = ()

    platforms, z, pooled = fit_platforms(
        study, genes, pooled=align.platforms == "pooled", with_tpm=with_tpm, anchors=anchors
    )
    training = replace(training_set(study, z, genes), spreads=typical_spreads(platforms))
    reference = Reference(genes, platforms, training.factor_model(align.factors))
    columns = np.flatnonzero(is_read)
    if not is_read.all():
        training = training.take_genes(columns)
    return Groundwork(transforms, reference, pooled, training, z, columns, findings)
