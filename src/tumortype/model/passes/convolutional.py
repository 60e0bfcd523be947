"""A one-dimensional convolutional network over genes that are laid out in a grid."""

from collections.abc import Callable, Sequence
from functools import reduce
from types import ModuleType

import numpy as np
from msgspec import Struct

from tumortype.arrays import Floats
from tumortype.model.passes.dense import Array, dense_forward


def convolutional_forward(
    xp: ModuleType,
    layers: Sequence[tuple[Array, Array]],
    values: Array,
    pool: int,
    dropout: Callable[[Array], Array] = lambda hidden: hidden,
) -> Array:
    """Logits of samples x grid cells. A filter spans one row, so convolving is a matrix product."""
    (filters, bias), *dense = layers
    rows = values.reshape(-1, len(filters)) @ filters
    # Slice by slice, since XLA's gradient of a maximum along an axis is slow.
    pooled = reduce(xp.maximum, xp.split(rows.reshape(len(values), -1, pool * len(bias)), pool, 2))
    # The bias and ReLU keep order, so they can follow the pooling, on fewer numbers.
    maps = xp.maximum(pooled + bias, 0).reshape(len(values), -1)
    return dense_forward(xp, dense, dropout(maps), "relu", dropout)


class Convolutional(Struct, frozen=True, eq=False, tag="convolutional"):
    layers: tuple[tuple[Floats, Floats], ...]
    """The filters (grid columns x filters) and their biases, then the dense layers."""
    pool: int
    """How many rows each maximum is taken over."""

    def logits(self, features: Floats) -> Floats:
        columns, filters = self.layers[0][0].shape
        grid = np.zeros((len(features), len(self.layers[1][0]) // filters * self.pool * columns))
        grid[:, : features.shape[1]] = features
        return np.asarray(convolutional_forward(np, self.layers, grid, self.pool))
