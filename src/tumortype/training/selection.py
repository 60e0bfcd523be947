"""Prepare the training cohorts, and run a recipe's selectors one after another."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
import pandas as pd

from tumortype.arrays import Floats, Integers
from tumortype.errors import InputError, counted
from tumortype.model.transforms import Transform
from tumortype.recipe import Recipe, build_step
from tumortype.scale import Scale
from tumortype.selectors.shortlist import by_separation
from tumortype.stats.moments import weighted_means
from tumortype.steps import TrainingSet
from tumortype.training.platforms import fit_platforms, logs_of
from tumortype.training.study import Study

if TYPE_CHECKING:
    from tumortype.selectors.base import Selection, Selector

T = TypeVar("T")


@dataclass
class Memo:
    """What the plans of one fold have worked out, so that each shared step is run once."""

    rankings: dict[Hashable, Selection] = field(default_factory=dict)
    groundwork: dict[str, dict[Hashable, Any]] = field(default_factory=dict)
    """It holds whole matrices, so only the latest kind is kept. Run like plans in a row."""


@dataclass(frozen=True)
class Choice:
    """A recipe with one combination of the values that are swept or tuned."""

    settings: dict[str, str]
    recipe: Recipe


@dataclass(frozen=True)
class Plan:
    """All that decides a fit, apart from the samples."""

    recipe: Recipe
    seed: int = 0
    candidates: frozenset[str] | None = None
    choices: tuple[Choice, ...] = ()
    """With any, `validation.tuning` puts the best of them in the recipe's place before a fit."""
    memo: Memo | None = field(default=None, compare=False, repr=False)
    """Shared by plans with the same seed and candidates, on parts of one labelled study."""

    @property
    def groundwork(self) -> str:
        """Equal for plans that hand their classifiers the same genes and z-scores."""
        recipe = self.recipe
        return repr((recipe.prepare, recipe.select, recipe.genes, recipe.align))

    def once(self, study: Study, variant: Hashable, lay_groundwork: Callable[[], T]) -> T:
        """The groundwork on these samples, from the memo if another plan has laid it."""
        if self.memo is None:
            return lay_groundwork()
        laid = self.memo.groundwork.get(self.groundwork, {})
        self.memo.groundwork = {self.groundwork: laid}
        if (key := (_samples(study), variant)) not in laid:
            laid[key] = lay_groundwork()
        return cast(T, laid[key])

    def called_classes(self, study: Study) -> tuple[str, ...]:
        return tuple(name for name in study.classes if name not in self.recipe.call.outgroups)


@dataclass
class Findings:
    """What a fit has to tell the user, beside the model."""

    notes: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    statistics: list[tuple[str, pd.DataFrame]] = field(default_factory=list)
    """Each selector's name, and its table indexed by gene."""

    def copy(self) -> Findings:
        return Findings(list(self.notes), dict(self.tables), list(self.statistics))

    def gene_table(self, genes: tuple[str, ...], selected: tuple[str, ...]) -> pd.DataFrame:
        """One row for each of these genes. With several selectors, columns carry their names."""
        table = pd.DataFrame(index=pd.Index(genes, name="gene"))
        table["selected"] = table.index.isin(selected).astype(int)
        for name, statistics in self.statistics:
            prefix = f"{name}_" if len(self.statistics) > 1 else ""
            table = table.join(statistics.add_prefix(prefix), rsuffix="_again")
        return table.reset_index()


def _samples(study: Study) -> Hashable:
    return tuple((part.cohort.record.name, part.cohort.samples) for part in study.cohorts)


def prepare(study: Study, plan: Plan, findings: Findings) -> tuple[Study, tuple[Transform, ...]]:
    transforms = []
    for step in plan.recipe.prepare:
        kept = []
        for part in study.cohorts:
            before = len(part.labels)
            part, transform = build_step("prepare", step, plan.seed).fit(part)
            if len(part.labels) < before:
                dropped = counted(before - len(part.labels), "training sample")
                findings.notes.append(f"{step['step']}: left out {dropped}.")
            if transform is not None:
                if len(study.cohorts) > 1:
                    raise InputError(
                        f"Step '{step['step']}' normalises one cohort, and {len(study.cohorts)} "
                        "were given. Merge them into one file, or use a recipe such as lda."
                    )
                part = replace(part, cohort=transform.apply(part.cohort))
                transforms.append(transform)
            kept.append(part)
        study = Study(kept)
    return study, tuple(transforms)


def training_set(study: Study, values: Floats, genes: tuple[str, ...]) -> TrainingSet:
    return TrainingSet(
        values, study.codes, study.classes, genes, study.patients, study.batches, study.medians
    )


def _counts(study: Study, genes: tuple[str, ...], step: str) -> Floats:
    for part in study.cohorts:
        if part.cohort.scale is not Scale.COUNTS:
            raise InputError(
                f"{part.cohort.record.name}: step '{step}' needs raw counts, and these values are "
                f"{part.cohort.scale}. Give counts, or use a selector such as ttest."
            )
    return np.vstack([part.cohort.values_of(genes) for part in study.cohorts])


def _logs(study: Study, genes: tuple[str, ...]) -> Floats:
    """Log2 values that compare between samples: counts per million, or else as they were given."""
    if len(study.cohorts) > 1:
        platforms, z, _ = fit_platforms(study, genes, pooled=False, with_tpm=False)
        mean, spread = (
            weighted_means(np.array(rows, dtype=np.float32), np.ones(len(platforms)))
            for rows in ([p.mean for p in platforms], [p.spread for p in platforms])
        )
        return z * spread + mean
    cohort = study.cohorts[0].cohort
    return logs_of(cohort, genes, per_million=cohort.scale is Scale.COUNTS)


def _selector_input(study: Study, genes: tuple[str, ...], needs: Scale, step: str) -> TrainingSet:
    values = _counts(study, genes, step) if needs is Scale.COUNTS else _logs(study, genes)
    scales = {part.cohort.scale for part in study.cohorts}
    source = next(s for s in (Scale.CENTRED, Scale.LOG2, Scale.LINEAR, Scale.COUNTS) if s in scales)
    return replace(training_set(study, values, genes), source=source)


def _run(selector: Selector, training: TrainingSet, columns: Integers) -> Selection:
    if len(columns) < len(training.genes):
        training = training.take_genes(columns)
    if not selector.marginalises and (missing := np.isnan(training.values)).any():
        means = weighted_means(training.values, np.ones(len(training.codes)))
        training = replace(training, values=np.where(missing, means, training.values))
    selection = selector.select(training)
    if selector.ranks and selection.order is None:
        # A LASSO scores most genes 0, and a large panel should not take those in file order.
        order = by_separation(training)
        order = order[np.argsort(-selection.score[order], kind="stable")]
        selection = replace(selection, order=order)
    return selection


def select_genes(
    study: Study, usable: tuple[str, ...], plan: Plan, findings: Findings
) -> tuple[str, ...]:
    """The genes that pass every selector, out of the usable ones that are candidates."""
    chosen = np.arange(len(usable))
    if plan.candidates is not None:
        chosen = chosen[[gene in plan.candidates for gene in usable]]
        if not len(chosen):
            raise InputError(
                f"--candidates: none of its {counted(len(plan.candidates), 'gene')} varies in the "
                "data. Check the list."
            )
    inputs: dict[Scale, TrainingSet] = {}
    rankings = (plan.memo or Memo()).rankings
    samples, size = _samples(study), plan.recipe.genes
    for place, step in enumerate(plan.recipe.select, start=1):
        name, selector = step["step"], build_step("select", step, plan.seed)
        key = (samples, repr((plan.recipe.prepare, step)), chosen.tobytes())
        if key not in rankings:
            if selector.needs not in inputs:
                inputs[selector.needs] = _selector_input(study, usable, selector.needs, name)
            rankings[key] = _run(selector, inputs[selector.needs], chosen)
        selection = rankings[key]
        genes = pd.Index(np.array(usable, dtype=object)[chosen])
        columns = {"score": selection.score} | selection.statistics
        kept, is_last = selection.selected, place == len(plan.recipe.select)
        if selector.ranks:
            rank = selection.rank()
            columns = {"rank": rank} | columns
            if size:  # earlier selectors hand on enough for the last one to fill the panel
                kept = (rank <= size) | (kept & (not is_last))
        if not (size and is_last):
            findings.notes += selection.notes
        findings.statistics.append((name, pd.DataFrame(columns, index=genes)))
        findings.tables |= selection.tables
        chosen = chosen[kept]
        if not len(chosen):
            raise InputError(f"Step '{name}' kept no gene. Loosen its options with --set.")
    if len(chosen) < size:
        findings.notes.append(
            f"A panel of {size:,} was asked for, and there were only "
            f"{counted(len(chosen), 'gene')} to choose from."
        )
    return tuple(usable[column] for column in chosen)
