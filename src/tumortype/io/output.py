"""Write files whole or not at all, and tables that are safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import errno
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from tumortype.errors import InputError
from tumortype.io.cells import FORMULA_STARTS

if TYPE_CHECKING:
    import pandas as pd

Named: TypeAlias = str | os.PathLike[str]

_NOT_TEXT = {".xlsx", ".xls", ".ods", ".pdf", ".docx", ".png", ".parquet", ".h5ad", ".rds", ".zip"}
_SIGNED_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.I)
FULL_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cannot_write(path: Named, error: OSError) -> InputError:
    # pyarrow's own wording of the cause is a paragraph.
    cause = os.strerror(error.errno) if error.errno else error
    advice = " Make room, and run the same command again." * (error.errno in FULL_DISK)
    return InputError(f"{path} cannot be written: {cause}.{advice}")


@contextmanager
def replacing(path: Named) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without an error."""
    target = Path(path)
    try:
        if target.is_dir():
            raise InputError(f"{path} is a folder. Name a file to write.")
        if target.exists() and not target.is_file():
            # A device or a pipe, such as /dev/stdout, must not be renamed over.
            yield target
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        # The name's end is kept, since writers choose their format by it.
        partial = target.with_name(f".{os.urandom(4).hex()}.{target.name[-100:]}")
        try:
            yield partial
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None


def refuse_overwriting(outputs: Iterable[Named | None], inputs: Iterable[Named | None]) -> None:
    """Stop before an output replaces an input, or another output. None stands for no file."""
    read = {_identity(path) for path in inputs if path is not None}
    written = set()
    for path in outputs:
        # A device, such as /dev/stdout, holds nothing that could be lost.
        if path is None or Path(path).is_char_device():
            continue
        identity = _identity(path)
        if identity in read:
            raise InputError(f"{path} is one of the input files. Name another file to write.")
        if identity in written:
            raise InputError(f"{path} is named for two outputs. Give each its own file.")
        written.add(identity)


def _identity(path: Named) -> object:
    """What all names of one file share, through links and whatever their letter case."""
    try:
        status = Path(path).expanduser().stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def as_plain_text(cell: str) -> str:
    """With an apostrophe before text that a spreadsheet would run as a formula."""
    runs = cell.lstrip("' ").startswith(FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def delimiter_for(path: Path | None) -> str:
    return "," if path and path.name.lower().endswith((".csv", ".csv.gz")) else "\t"


@contextmanager
def text_output(path: Path | None) -> Iterator[IO[str]]:
    """Standard output for None or ``-``. A name that ends in .gz is compressed."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    if path.suffix.lower() in _NOT_TEXT:
        raise InputError(
            f"{path}: {path.suffix} files are not written. Name a .tsv or .csv file for a table, "
            "which spreadsheets open, or an .html file for a report."
        )
    with replacing(path) as partial, partial.open("wb") as raw:
        import gzip

        packed = gzip.GzipFile("", "wb", 5, raw, mtime=0) if path.suffix == ".gz" else raw
        with io.TextIOWrapper(packed, "utf-8", newline="") as stream:
            yield stream


def write_text(text: str, path: Path | None) -> None:
    with text_output(path) as stream:
        stream.write(text)


def _write_cells(rows: Iterable[Iterable[object]], path: Path | None) -> None:
    with text_output(path) as stream:
        csv.writer(stream, delimiter=delimiter_for(path), lineterminator="\n").writerows(rows)


def write_rows(rows: Iterable[Sequence[object]], path: Path | None) -> None:
    """Write a table, header first, without pandas. None and NaN become empty cells."""
    _write_cells((map(_cell, row) for row in rows), path)


def write_table(frame: pd.DataFrame, path: Path | None) -> None:
    """TSV, or CSV for a name that ends in .csv. The index is not written."""
    columns = (_cells(column) for _, column in frame.items())
    _write_cells([map(_cell, frame.columns), *zip(*columns, strict=True)], path)


def _cells(column: pd.Series[Any]) -> list[object]:
    cells: list[object]
    if column.dtype in ("float64", "int64"):
        cells = column.tolist()
    elif column.dtype == "float32":  # so that it prints with its own few digits
        cells = list(map(str, column.to_numpy()))
    else:
        return [
            "" if gap else _cell(cell)
            for cell, gap in zip(column.array, column.isna(), strict=True)
        ]
    for row in column.isna().to_numpy().nonzero()[0]:
        cells[row] = ""
    return cells


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    return as_plain_text(value) if isinstance(value, str) else str(value)
