"""Join labels to a cohort by sample id."""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from tumortype.cohort import Cohort, LabelledCohort
from tumortype.errors import InputError, counted, examples
from tumortype.io.frames import as_text
from tumortype.io.label_join import PATIENT_COLUMNS, Joined
from tumortype.io.label_tables import Labels, read_labels
from tumortype.io.numbers import is_missing
from tumortype.io.sample_ids import is_normal_tissue, patient_of

__all__ = ["Labels", "annotate", "label_cohort", "read_labels"]

logger = logging.getLogger("tumortype")

_DECIMAL = re.compile(r"-?\d+(\.0+|(\.\d+)?e\+\d\d)")

Where = Sequence[str] | Mapping[str, object]


def annotate(cohort: Cohort, labels: Labels | None) -> pd.DataFrame:
    """The labels of each sample, in order, as text. NaN where it has none, or rows disagree."""
    joined = Joined(cohort, labels)
    columns = {
        column: [values[0] if len(values) == 1 else np.nan for values in joined.values(column)]
        for column in joined.columns()
    }
    return pd.DataFrame(columns, index=list(cohort.samples), dtype=object)


def label_cohort(
    cohort: Cohort,
    labels: Labels | None,
    target: str,
    *,
    where: Where = (),
    ignore: Sequence[str] = (),
    group: str | None = None,
) -> LabelledCohort:
    """The samples that have a class in the `target` column, with their classes and patients."""
    joined = Joined(cohort, labels)
    if isinstance(labels, pd.Series) and labels.name and target == "label":
        target = str(labels.name)
    target = joined.find(target, "--target")
    kept = np.ones(len(cohort.samples), bool)
    left_out: dict[str, list[str]] = {}

    def leave_out(reason: str, unwanted: Sequence[bool]) -> None:
        if len(rows := np.flatnonzero(kept & np.array(unwanted, bool))):
            left_out[reason] = [cohort.samples[row] for row in rows]
            kept[rows] = False

    leave_out(f"not in {joined.name}", [not found for found in joined.has_row(target)])
    for column, wanted in _conditions(where, joined).items():
        leave_out(f"where {column} is not {' or '.join(wanted)}", _narrow(joined, column, wanted))
    # A patient's stage or subtype is not true of their normal tissue.
    of_patient = zip(cohort.samples, joined.matched_by_patient(target), strict=True)
    leave_out(
        "of normal tissue, whose label is the patient's",
        [by_patient and is_normal_tissue(sample) for sample, by_patient in of_patient],
    )
    classes = _unified(_single_values(joined, target, kept))
    leave_out(f"with a blank or NA {target}", [not label for label in classes])
    for label in as_text([ignore] if isinstance(ignore, str) else ignore):
        leave_out(f"labelled {label}", fits := [_key(label) == _key(other) for other in classes])
        if not any(fits) and not is_missing(label):
            present = examples(sorted(set(classes) - {""}), 8)
            logger.warning(
                "%s: --ignore %s fits no sample. %s is %s.",
                cohort.record.name,
                label,
                target,
                present,
            )

    reasons = "; ".join(
        f"{len(samples):,} {reason} ({examples(samples, 2)})"
        for reason, samples in left_out.items()
    )
    if not kept.any():
        raise InputError(f"{cohort.record.name}: no sample with a label is left: {reasons}.")
    if left_out:
        total = counted(len(kept), "sample")
        logger.info("%s: left out %s of %s: %s.", cohort.record.name, sum(~kept), total, reasons)
    patients = _patients(joined, cohort.samples, group, kept)
    labelled = LabelledCohort(cohort, np.array(classes), np.array(patients))
    return labelled if kept.all() else labelled.take_samples(np.flatnonzero(kept))


def _key(text: str) -> str:
    """What two spellings of one value share: ``1`` and ``1.0``, ``Tumour`` and `` tumour``."""
    words = " ".join(normalize("NFKC", text).split()).casefold().removesuffix(".")
    if _DECIMAL.fullmatch(words) and float(words).is_integer():
        return str(int(float(words)))
    return words


def _unified(labels: list[str]) -> list[str]:
    """Each label in the commonest of its spellings."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(" ".join(label.split()) for label in labels).most_common():
        spelling.setdefault(_key(label), _key(label) if _key(label).isdecimal() else label)
    return [spelling[_key(label)] for label in labels]


def _conditions(where: Where, joined: Joined) -> dict[str, list[str]]:
    conditions: dict[str, list[str]] = defaultdict(list)
    if isinstance(where, Mapping):
        for column, value in where.items():
            values = value if isinstance(value, list | tuple | set) else [value]
            conditions[joined.find(column, "--where")] += as_text(values)
        return conditions
    for condition in [where] if isinstance(where, str) else where:
        column, equals, text = condition.partition("=")
        if not equals or column.endswith(("!", "<", ">")):
            raise InputError(f"--where takes COLUMN=VALUE, as in use=1, and not '{condition}'.")
        conditions[joined.find(column.strip(), "--where")].append(text.removeprefix("=").strip())
    return conditions


def _narrow(joined: Joined, column: str, wanted: list[str]) -> list[bool]:
    """Keep the rows that meet the condition, and say which samples have none."""
    present = sorted({value for values in joined.values(column) for value in values})
    keys = set(map(_key, wanted))
    met = joined.keep_rows(column, lambda value: _key(value) in keys)
    if not any(met):
        raise InputError(
            f"--where {column}={wanted[0]} fits no sample. In {joined.name}, "
            f"{column} is {examples(present, 8) or 'always blank'}."
        )
    return [not fits for fits in met]


def _single_values(joined: Joined, column: str, kept: Sequence[bool] | np.ndarray) -> list[str]:
    values = joined.values(column)
    torn = [row for row, found in enumerate(values) if kept[row] and len(set(map(_key, found))) > 1]
    if torn:
        shown = examples(f"{joined.samples[row]}: {' and '.join(values[row])}" for row in torn)
        raise InputError(
            f"{joined.name}: {counted(len(torn), 'sample')} with duplicate rows that disagree on "
            f"{column} ({shown}). Keep one row for each, or choose rows with --where."
        )
    return [found[0] if found else "" for found in values]


def _patients(
    joined: Joined, samples: Sequence[str], group: str | None, kept: np.ndarray
) -> list[str]:
    column = joined.find(group, "--group") if group else joined.first_of(PATIENT_COLUMNS)
    stated = _unified(_single_values(joined, column, kept)) if column else [""] * len(samples)
    return [
        patient or patient_of(sample) or sample
        for patient, sample in zip(stated, samples, strict=True)
    ]
