"""Turn a table into a cohort: find the genes' axis, name the genes, and tell the scale."""

from __future__ import annotations

import re
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tumortype.cohort import Cohort, Record
from tumortype.errors import InputError, counted, examples
from tumortype.genes.foreign import foreign_kind
from tumortype.genes.ids import spread
from tumortype.io.cells import clean
from tumortype.io.columns import is_id_name, is_statistic, left_out_warning
from tumortype.io.combine import GeneRows
from tumortype.io.layout import SUMMARY_ROW
from tumortype.io.naming import ENOUGH_KNOWN, share_known
from tumortype.io.options import ReadOptions
from tumortype.io.platforms import Namer
from tumortype.io.sample_ids import without_file_ending
from tumortype.io.table import Table, TextColumn
from tumortype.scale import Scale, detect_scale, scales_of_samples

_CLINICAL = {"age", "sex", "gender", "class", "label", "target", "group", "batch", "stage", "y"}
_CLINICAL |= {"grade", "status", "subtype", "msi", "cms", "os", "time", "event", "patient"}
_SAMPLE_TITLE = re.compile(r"sample|patient|barcode|specimen|subject|case|variable", re.I)


@dataclass(frozen=True)
class Reading:
    """A cohort whose annotations are not a DataFrame yet, since pandas is slow to import."""

    cohort: Cohort
    facts: Mapping[str, Sequence[str]]

    def annotated(self) -> Cohort:
        if not self.facts or len(self.cohort.samples) == 1:
            return self.cohort
        import pandas as pd

        return replace(self.cohort, annotations=pd.DataFrame(dict(self.facts)))


class Assembler:
    """Reads tables under one set of options. Tables with the same ids share the work of naming."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._namer = Namer(options.platform)
        self._last: tuple[Sequence[TextColumn], str | None, GeneRows] | None = None
        self._lock = threading.Lock()

    def assemble(self, table: Table, lone_sample: str, *, spent: bool = False) -> Reading:
        """`lone_sample` names a sample that the table does not. A `spent` table is overwritten."""
        with self._lock:
            rows = self._known_rows(table)
            if rows is None:
                if not table.oriented and (self._options.transpose or self._genes_in_header(table)):
                    table = _transposed(table)
                rows = GeneRows.of(self._namer.name(table))
                self._last = table.texts, table.platform, rows
        table = _without_padding(table)
        _refuse_long_table(table, rows)
        scale, doubt = self._options.stated_scale or table.scale, ""
        if scale is None:
            scale, doubt = _detected_scale(table, rows)
        rule = rows.rule_for(scale)
        notes = list(rows.naming.notes)
        if len(rows.later):
            genes = counted(len(set(rows.later_genes.tolist())), "gene")
            notes.append(f"Took the {rule} of the rows of {genes} with several.")
        record = Record(
            name=table.name,
            format=table.format,
            id_type=rows.naming.id_type,
            rows=table.numbers.shape[1] - _summary_rows(table),
            notes=tuple(notes),
            warnings=(*table.warnings, *rows.naming.warnings, *filter(None, [doubt])),
            measure=table.measure,
        )
        values = rows.combine(table.numbers, rule, spent=spent)
        cohort = Cohort(values, _sample_names(table, lone_sample), rows.genes, scale, record)
        return Reading(cohort, dict(table.facts))

    def _known_rows(self, table: Table) -> GeneRows | None:
        if self._last is None or self._options.transpose:
            return None
        texts, platform, rows = self._last
        alike = platform == table.platform and 0 < len(texts) == len(table.texts)
        return rows if alike and all(map(TextColumn.has_cells_of, texts, table.texts)) else None

    def _genes_in_header(self, table: Table) -> bool:
        if table.measure:
            return False
        titles = [title for title in table.titles if not _is_clinical(title)]
        across = self._share_named(titles) * len(titles)
        if not across:
            return False
        down = max((self._share_named(column.sample()) for column in table.texts), default=0)
        return bool(across > down * table.numbers.shape[1])

    def _share_named(self, ids: Sequence[str]) -> float:
        if foreign_kind(ids):
            return 1
        share = max(self._namer.share_on_platform(spread(ids)), share_known(ids))
        return share if share >= ENOUGH_KNOWN else 0


def _is_clinical(title: str) -> bool:
    """Some of these names are also aliases of genes, and a label must not pass as a gene."""
    return title.lower() in _CLINICAL


def _transposed(table: Table) -> Table:
    """Samples were in rows: their names are in a text column, and facts about them in others."""
    count = table.numbers.shape[1]
    texts = [TextColumn(text.title, [clean(cell) for cell in text.cells]) for text in table.texts]
    counting = [str(number) for number in range(count + 1)]

    def merit(column: TextColumn) -> tuple[bool, bool, bool]:
        distinct = len(set(column.cells) - {""}) == sum(map(bool, column.cells)) > 0
        named = is_id_name(column.title)
        return named or distinct, column.cells not in (counting[1:], counting[:-1]), named

    candidates = [c for c in texts if not _is_clinical(c.title) or _SAMPLE_TITLE.search(c.title)]
    names = max(candidates, key=merit, default=TextColumn("", counting[1:]))
    facts = {column.title: column.cells for column in texts if column is not names and column.title}
    titles = list(table.titles)
    for position, title in enumerate(titles):
        if _is_clinical(title):
            facts[title] = [f"{value:g}" for value in table.numbers[position]]
            titles[position] = ""
    turned = replace(
        table,
        texts=[TextColumn("", titles)],
        titles=names.cells,
        numbers=table.numbers.T,
        facts=facts,
        format=f"{table.format}, samples in rows",
        warnings=left_out_warning(list(filter(is_statistic, names.cells))),
    )
    return _with_samples(turned, [at for at in range(count) if not is_statistic(names.cells[at])])


def _refuse_long_table(table: Table, rows: GeneRows) -> None:
    """With a row for each gene in each sample, all samples would be added up into one."""
    for column in table.texts if 2 * len(rows.later) > len(rows.first) else ():
        if (
            _SAMPLE_TITLE.search(column.title)
            and 1 < len(set(column.cells)) < len(column.cells) / 2
        ):
            raise InputError(
                f"{table.name} has a row for each gene in each sample (column '{column.title}'). "
                "Pivot it, so that each sample has a column of its own."
            )


def _without_padding(table: Table) -> Table:
    """Drop samples that have neither a name nor a value."""
    if all(table.titles):
        return table
    titles = table.titles
    kept = [at for at, title in enumerate(titles) if title or not np.isnan(table.numbers[at]).all()]
    return _with_samples(table, kept)


def _with_samples(table: Table, kept: list[int]) -> Table:
    if len(kept) in (0, len(table.titles)):
        return table
    return replace(
        table,
        titles=[table.titles[at] for at in kept],
        numbers=table.numbers[kept],
        facts={key: [cells[at] for at in kept] for key, cells in table.facts.items()},
    )


def _detected_scale(table: Table, rows: GeneRows) -> tuple[Scale, str]:
    """The scale, and a warning if the samples do not seem to share it."""
    samples = table.numbers[:: max(1, len(table.numbers) // 32)]
    values = samples[:, rows.first[:: max(1, len(rows.first) // 4000)]]
    scale = detect_scale(values, samples[:, rows.abundant])
    if scale is Scale.COUNTS and rows.naming.id_type == "probe":
        scale = Scale.LINEAR
    mixed = len(values) > 1 and values.shape[1] >= 100
    if mixed and len({vote.is_log for vote in scales_of_samples(values)}) > 1:
        return (
            scale,
            "Some samples look like logs and others do not. Read them from separate files.",
        )
    return scale, ""


def _summary_rows(table: Table) -> int:
    ends = table.texts[0].ends() if table.texts else []
    return sum(1 for cell in ends if SUMMARY_ROW.fullmatch(cell))


def _sample_names(table: Table, lone_sample: str) -> tuple[str, ...]:
    titles = table.titles
    if not any(titles):
        numbered = (f"{lone_sample}_{number + 1}" for number in range(len(titles)))
        return (lone_sample,) if len(titles) == 1 else tuple(numbered)
    if not all(titles):
        raise InputError(
            f"{table.name}: {counted(list(titles).count(''), 'sample')} with values but no name, "
            f"first at position {list(titles).index('') + 1:,}. Name every sample."
        )
    if repeated := [title for title, count in Counter(titles).items() if count > 1]:
        raise InputError(
            f"{table.name} has {counted(len(repeated), 'duplicate sample name')} "
            f"({examples(repeated)}). Give each sample its own name."
        )
    # featureCounts names each sample by the path of its alignments.
    bare = tuple(map(without_file_ending, titles))
    paths = all(title.lower().endswith((".bam", ".sam", ".cram")) for title in titles)
    return bare if paths and all(bare) and len(set(bare)) == len(bare) else tuple(titles)
