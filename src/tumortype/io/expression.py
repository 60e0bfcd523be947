"""Read expression from files, folders and objects in memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from tumortype.cohort import Cohort
from tumortype.errors import InputError, counted, examples
from tumortype.io.annotated_data import read_anndata
from tumortype.io.assemble import Assembler, Reading
from tumortype.io.files import NotExpression
from tumortype.io.folders import Entry, find_entries
from tumortype.io.formats import read_table
from tumortype.io.frames import read_frame
from tumortype.io.merge import Stack
from tumortype.io.options import ReadOptions
from tumortype.threads import in_parallel

if TYPE_CHECKING:
    import pandas as pd
    from anndata import AnnData

__all__ = ["ReadOptions", "Source", "read_cohorts"]

OneSource: TypeAlias = "str | PathLike[str] | pd.DataFrame | pd.Series[Any] | AnnData | Cohort"
Source: TypeAlias = "OneSource | Sequence[OneSource]"
_DEFAULTS = ReadOptions()


def read_cohorts(
    source: Source, options: ReadOptions = _DEFAULTS, dtype: type[np.floating[Any]] = np.float32
) -> list[Cohort]:
    """A cohort for each matrix, and one for each run of single-sample files that are alike."""
    items: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not items:
        raise InputError("No expression data was given.")
    reader = _Reader(options, dtype)
    cohorts: list[Cohort] = []
    for are_paths, run in groupby(items, lambda item: isinstance(item, str | PathLike)):
        if are_paths:
            cohorts += reader.read_paths([Path(item).expanduser() for item in run])
        else:
            cohorts += map(reader.read_object, run)
    return cohorts


class _Reader:
    def __init__(self, options: ReadOptions, dtype: type[np.floating[Any]]) -> None:
        self._options, self._dtype = options, dtype
        self._assembler = Assembler(options)

    def read_object(self, item: Any) -> Cohort:
        if isinstance(item, Cohort):
            # Its warnings were given when it was read.
            notes = (*item.record.warnings, *item.record.notes)
            record = replace(item.record, warnings=(), notes=notes)
            return replace(item, scale=self._options.stated_scale or item.scale, record=record)
        if hasattr(item, "obs_names"):
            table = read_anndata(item, self._options.column, self._dtype)
        elif hasattr(item, "iloc"):
            frame = item.to_frame(item.name or "sample_1") if item.ndim == 1 else item
            table = read_frame(frame, self._options.column, self._dtype)
        else:
            raise InputError(
                f"Expression cannot be read from a {type(item).__name__}, which has no gene ids. "
                "Give a path, a DataFrame or an AnnData."
            )
        return self._assembler.assemble(table, "sample").annotated()

    def read_paths(self, paths: list[Path]) -> list[Cohort]:
        passed_over: list[tuple[Entry, NotExpression]] = []
        with ExitStack() as cleanup:
            entries = find_entries(paths, cleanup)
            found = list(self._merged(entries, passed_over))
        for entry, error in passed_over:
            if all(origin != entry.origin for origins, _ in found for origin in origins):
                raise error
        _check_folders(found)
        cohorts = [reading.annotated() for _, reading in found]
        if passed_over:
            names = [entry.path.name for entry, _ in passed_over]
            warning = f"Passed over {counted(len(names), 'file')} with no gene expression"
            record = cohorts[0].record
            warnings = (*record.warnings, f"{warning} ({examples(names)}).")
            cohorts[0] = replace(cohorts[0], record=replace(record, warnings=warnings))
        return cohorts

    def _merged(
        self, entries: list[Entry], passed_over: list[tuple[Entry, NotExpression]]
    ) -> Iterator[tuple[set[Path], Reading]]:
        """Each cohort, with the paths that the user named for it."""
        stack, origins = None, set[Path]()
        readings = zip(entries, in_parallel(self._read_entry, entries), strict=True)
        for position, (entry, reading) in enumerate(readings):
            if isinstance(reading, NotExpression):
                passed_over.append((entry, reading))
                continue
            single = len(reading.cohort.samples) == 1
            if stack and not (single and stack.takes(reading.cohort)):
                yield origins, stack.merged()
                stack, origins = None, set()
            if single:
                stack = stack or Stack(reading.cohort, len(entries) - position)
                stack.add(entry, reading)
                origins.add(entry.origin)
            else:
                yield {entry.origin}, reading
        if stack:
            yield origins, stack.merged()

    def _read_entry(self, entry: Entry) -> Reading | NotExpression:
        try:
            table = read_table(entry.path, entry.format, self._options.column, self._dtype)
            reading = self._assembler.assemble(table, entry.sample, spent=True)
        except NotExpression as error:
            if entry.may_be_passed_over:
                return error
            raise
        file = entry.path if entry.path.is_relative_to(entry.origin) else entry.origin
        record = replace(reading.cohort.record, files=(file,))
        return replace(reading, cohort=replace(reading.cohort, record=record))


def _check_folders(found: list[tuple[set[Path], Reading]]) -> None:
    """A study's folder often has its samples several times over, as counts, TPM and z-scores."""
    first_seen: dict[tuple[Path, str], Cohort] = {}
    for origins, reading in found:
        cohort = reading.cohort
        for key in ((origin, sample) for origin in origins for sample in cohort.samples):
            other = first_seen.setdefault(key, cohort)
            if other is not cohort and cohort.record.files != other.record.files:
                raise InputError(
                    f"{key[0]} has the same samples (such as {key[1]}) in {other.record.name} "
                    f"and in {cohort.record.name}. Name the file to read."
                )
