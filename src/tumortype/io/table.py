"""A file's rectangle of cells, before it is known which way its genes run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from tumortype.arrays import Floats
from tumortype.scale import Scale
from tumortype.threads import on_blocks


class TextColumn:
    """Text that stays in Arrow until it is needed: most is only compared, or never read."""

    def __init__(self, title: str, cells: Any) -> None:
        self.title = title
        self._cells = cells

    @cached_property
    def cells(self) -> list[str]:
        return self._cells if isinstance(self._cells, list) else self._cells.to_pylist()

    def sample(self, runs: int = 40, length: int = 10) -> list[str]:
        """Short runs of cells from all along the column."""
        if len(self._cells) <= runs * length:
            return self.cells
        parts = (self._cells[start : start + length] for start in _starts(len(self._cells), runs))
        return [cell for part in parts for cell in TextColumn("", part).cells]

    def ends(self, length: int = 6) -> list[str]:
        """The first and last few cells, where programs put their summary rows."""
        parts = self._cells[:length], self._cells[max(length, len(self._cells) - length) :]
        return [cell for part in parts for cell in TextColumn("", part).cells]

    def has_cells_of(self, other: TextColumn) -> bool:
        if isinstance(self._cells, list) or isinstance(other._cells, list):
            return self.cells == other.cells
        return bool(self._cells.equals(other._cells))


def _starts(size: int, runs: int) -> range:
    return range(0, size, size // runs)


@dataclass(frozen=True)
class Table:
    name: str
    format: str
    texts: Sequence[TextColumn]
    titles: Sequence[str]
    """Of the number columns."""
    numbers: Floats
    """Number columns x rows."""
    measure: str | None = None
    scale: Scale | None = None
    """The scale that the format implies."""
    facts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What the file says of each number column."""
    platform: str | None = None
    """The GEO platform that the file names."""
    oriented: bool = False
    """The format fixes that rows are genes."""
    probes: bool = False
    """The format fixes that rows are probes, though it names their genes."""
    warnings: tuple[str, ...] = ()


def numbers_of(columns: Any, dtype: type[np.floating[Any]]) -> Floats:
    """Columns x rows from an Arrow table of numbers. Arrow's own to_numpy would import pandas."""
    if not columns.num_rows:
        return np.empty((columns.num_columns, 0), dtype)
    blocks = (
        batch.to_tensor(null_to_nan=True, row_major=False).to_numpy().T
        for batch in columns.to_batches()
        if batch.num_rows
    )
    return side_by_side(blocks, dtype)


def side_by_side(blocks: Iterable[Floats], dtype: type[np.floating[Any]]) -> Floats:
    parts = list(blocks)
    if len(parts) == 1:
        return parts[0].astype(dtype, copy=False)
    whole = np.empty((len(parts[0]), sum(part.shape[1] for part in parts)), dtype)
    on_blocks(
        lambda rows: np.concatenate([part[rows] for part in parts], axis=1, out=whole[rows]),
        *whole.shape,
    )
    return whole


def joined_text(title: str, parts: Sequence[Any]) -> TextColumn:
    """One column from the Arrow arrays or lists of consecutive blocks."""
    if any(isinstance(part, list) for part in parts):
        return TextColumn(title, [cell for part in parts for cell in TextColumn("", part).cells])
    chunks = [chunk for part in parts for chunk in part.chunks]
    return TextColumn(title, pa.chunked_array(chunks, pa.string()))
