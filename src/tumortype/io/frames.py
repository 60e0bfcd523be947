"""Tables whose columns already have types: Parquet files and DataFrames."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from tumortype.arrays import Floats
from tumortype.errors import InputError, counted
from tumortype.io import limits
from tumortype.io.cells import clean
from tumortype.io.columns import assign_columns
from tumortype.io.files import damaged
from tumortype.io.numbers import Notation, find_notation, is_missing, is_number
from tumortype.io.table import Table, TextColumn, numbers_of
from tumortype.threads import in_parallel, pieces

if TYPE_CHECKING:
    import pandas as pd

_STORED_INDEX = re.compile(r"__index_level_\d+__")
_VALUES_AT_ONCE = 2_000_000


@contextmanager
def open_parquet(path: Path) -> Iterator[Any]:
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            limits.check_size(path.name, file.metadata.num_rows, file.metadata.num_columns - 1)
            yield file
    except (pa.ArrowException, OSError) as error:
        raise damaged(path.name, error) from None


def read_parquet(path: Path, wanted: str | None, dtype: type[np.floating[Any]]) -> Table:
    with open_parquet(path) as file:
        schema, rows = file.schema_arrow, file.metadata.num_rows
        if not rows:
            raise InputError(f"{path.name} has no rows.")
        names, kinds = schema.names, schema.types
        if any(map(pa.types.is_nested, kinds)):
            raise InputError(f"{path.name} has columns of lists. Save a column for each sample.")
        # pandas stores its index after the columns.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(len(names)), key=lambda column: names[column] not in index)
        header = [_STORED_INDEX.sub("", clean(names[column])) for column in order]
        numeric = [
            pa.types.is_integer(kinds[at]) or pa.types.is_floating(kinds[at]) for at in order
        ]

        def read(positions: Sequence[int]) -> pa.Table:
            # By position, since names may repeat.
            return file.reader.read_all([order[at] for at in positions], len(positions) > 1)

        @cache
        def cells(at: int) -> list[str]:
            return as_text(read([at])[0].to_pylist())

        if any(not numeric[at] and _holds_numbers(cells(at)[:50]) for at in range(1, len(order))):
            return read_frame(file.read().to_pandas(), wanted, dtype, path.name)
        columns = assign_columns(header, numeric, cells(0)[:200], wanted, path.name)
        # A few columns at a time, since the file's own types may be twice as wide.
        numbers, step = np.empty((len(columns.numbers), rows), dtype), _VALUES_AT_ONCE // rows + 1
        blocks = pieces(len(numbers), step)
        # One part is laid out while the next is read.
        parts = ((numbers[block], read(columns.numbers[block])) for block in blocks)
        list(in_parallel(lambda part: np.copyto(part[0], numbers_of(part[1], dtype)), parts, 2))
        texts = [TextColumn(header[at], cells(at)) for at in columns.texts]
    return columns.table(path.name, "Parquet", texts, numbers)


def read_frame(
    frame: pd.DataFrame, wanted: str | None, dtype: type[np.floating[Any]], name: str = "DataFrame"
) -> Table:
    if frame.empty:
        raise InputError(f"{name} is empty.")
    limits.check_size(name, *frame.shape)
    levels = frame.index.nlevels
    titles = as_text(frame.columns.get_level_values(-1))
    header = [clean(title) for title in as_text(frame.index.names) + titles]
    typed = [kind.kind in "iuf" for kind in frame.dtypes]
    numeric = [False] * levels + [
        is_typed or _holds_numbers(frame.iloc[:50, at]) for at, is_typed in enumerate(typed)
    ]
    columns = assign_columns(header, numeric, [], wanted, name)

    def cells(at: int) -> list[str]:
        return as_text(
            frame.index.get_level_values(at) if at < levels else frame.iloc[:, at - levels]
        )

    if all(typed[at - levels] for at in columns.numbers):
        part = frame.iloc[:, [at - levels for at in columns.numbers]]
        numbers = part.to_numpy(dtype, na_value=np.nan).T
    else:
        numbers = np.array([_parsed(cells(at), header[at], name) for at in columns.numbers], dtype)
    texts = [TextColumn(header[at], cells(at)) for at in columns.texts]
    return columns.table(name, "DataFrame", texts, numbers)


def as_text(values: Iterable[object]) -> list[str]:
    """Cells as a person would type them: 7157 and not 7157.0, and nothing for a missing one."""
    return [value if type(value) is str else _as_text(value) for value in values]


def _as_text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return "" if value is None or text in ("<NA>", "NaT") else text


def _holds_numbers(values: Iterable[object]) -> bool:
    cells = [cell.strip() for cell in as_text(values) if not is_missing(cell)]
    return 2 * sum(map(is_number, cells)) >= len(cells)


def _parsed(cells: list[str], title: str, name: str) -> Floats:
    values = (find_notation(cells, "", name) or Notation()).parse_all(cells)
    if None in values:
        row = values.index(None)
        raise InputError(
            f"{name}: column '{title}' has {counted(values.count(None), 'cell')} of text, such as "
            f"'{cells[row][:40]}' in row {row + 1:,}. Write a number, or NA for a missing value."
        )
    return np.array(values)
