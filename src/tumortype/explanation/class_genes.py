"""How much each gene adds to the evidence for each class, from the model file alone.

Start at the mean of the other classes, and move the genes to the class's own mean one at a time.
A gene's contribution is what its move adds to the class's logit, less the mean of the others'.
Averaged over random orders, this estimates its Shapley value; in a linear model it is exactly the
gene's weight times its move.
"""

import numpy as np
import pandas as pd

from tumortype.arrays import Floats, Integers
from tumortype.model.model import Model
from tumortype.model.passes.base import ForwardPass
from tumortype.model.passes.dense import Dense
from tumortype.model.passes.discriminant import Discriminant
from tumortype.threads import pieces

MOST_GENES_MOVED = 4000
MOST_ORDERS = 50
MOVES = 40_000
"""About how many profiles the classifier is shown, over all classes."""
VALUES_AT_ONCE = 2_000_000
NEGLIGIBLE = 1e-9


def _margins(logits: Floats) -> Floats:
    return np.asarray(logits - (logits.sum(axis=1, keepdims=True) - logits) / (logits.shape[1] - 1))


def _linear_weights(forward: ForwardPass, genes: int) -> Floats | None:
    """Genes x classes, for the passes that have them."""
    if isinstance(forward, Dense) and len(forward.layers) == 1:
        return forward.layers[0][0].astype(np.float64)
    if not isinstance(forward, Discriminant):
        return None
    space = forward.covariance.class_space(np.ones(genes, bool), forward.genes, forward.ridge)
    weights = np.zeros((genes, len(space.centres)))
    weights[space.columns] = space.axes @ space.centres.T
    return weights


def _gains(forward: ForwardPass, start: Floats, end: Floats, order: Integers, code: int) -> Floats:
    """What each move adds, as the genes of `order` go from start to end. The rest go first."""
    turn = np.full(len(start), -1)
    turn[order] = np.arange(len(order))
    steps = np.arange(len(order) + 1)[:, None]
    margins = [
        _margins(forward.logits(np.where(turn < steps[block], end, start)))[:, code]
        for block in pieces(len(steps), max(1, min(VALUES_AT_ONCE // len(start), 500)))
    ]
    return np.diff(np.concatenate(margins))


def _contributions(model: Model, means: Floats, others: Floats, codes: list[int]) -> Floats:
    """Classes x genes."""
    differences, genes = means - others, len(model.genes)
    if (weights := _linear_weights(model.forward, genes)) is not None:
        return _margins(weights).T * differences
    moved = min(genes, MOST_GENES_MOVED, MOVES // len(codes))
    orders = min(MOVES // (moved * len(codes)), MOST_ORDERS)
    random, contributions = np.random.default_rng(0), np.zeros_like(means)
    for code in codes:
        likeliest = np.argsort(-np.abs(differences[code]), kind="stable")[:moved]
        for _ in range(orders):
            order = random.permutation(likeliest)
            gains = _gains(model.forward, others[code], means[code], order, code)
            contributions[code, order] += gains / orders
    return contributions


def class_genes(model: Model, top: int) -> pd.DataFrame:
    """For each class, the `top` genes that speak for it by being higher, and by being lower."""
    means = model.reference.covariance.means[:, model.columns].astype(np.float64)
    others = (means.sum(axis=0) - means) / (len(means) - 1)
    codes = [model.classes.index(name) for name in model.called_classes]
    contributions, differences = _contributions(model, means, others, codes), means - others
    tables = []
    for code in codes:
        gains, moves = contributions[code], differences[code]
        order = np.lexsort([-np.abs(moves), -gains])
        order = order[gains[order] > NEGLIGIBLE]
        for direction, sign in (("higher", 1), ("lower", -1)):
            best = order[sign * moves[order] > 0][:top]
            columns = {
                "class": model.classes[code],
                "direction": direction,
                "rank": np.arange(1, len(best) + 1),
                "gene": np.array(model.genes, dtype=object)[best],
                "contribution": gains[best].astype(np.float32),
                "difference": moves[best].round(3),
            }
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
