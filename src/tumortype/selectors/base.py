"""What every gene selector shares."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from tumortype.arrays import Floats, Integers, Mask
from tumortype.scale import Scale
from tumortype.stats.ranks import places_by
from tumortype.steps import TrainingSet


@dataclass(frozen=True)
class Selection:
    selected: Mask
    score: Floats
    """Ranks the genes: higher is better."""
    statistics: dict[str, Any] = field(default_factory=dict)
    """Further columns of the gene table."""
    notes: tuple[str, ...] = ()
    """What the user should know about this choice."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Diagnostics to save with the results, such as a path."""
    order: Integers | None = None
    """Every gene, best first, where the score alone does not settle that."""

    def rank(self) -> Integers:
        """Each gene's place, from 1; the selected ones come first."""
        order = np.argsort(-self.score, kind="stable") if self.order is None else self.order
        return np.argsort(order[np.argsort(~self.selected[order], kind="stable")]) + 1


def highest(score: Floats | Integers, count: int) -> Mask:
    """Which genes have the `count` highest scores."""
    return places_by(score) < count


class Selector(SelectorMixin, BaseEstimator, ABC):
    """A subclass takes its options in ``__init__`` and implements ``select``."""

    needs: ClassVar[Scale] = Scale.LOG2
    """Counts as prepared, or log2 values without sequencing depth."""
    marginalises: ClassVar[bool] = False
    """Whether ``select`` copes with NaN. Otherwise a recipe fills in the gene's mean."""

    ranks: ClassVar[bool] = True
    """Whether its best genes can be taken for a panel of any size."""

    @abstractmethod
    def select(self, training: TrainingSet) -> Selection: ...

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        training = TrainingSet.of_estimator(self, X, y, groups, allow_nan=self.marginalises)
        self.selection_ = self.select(training)
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.selection_.selected

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.marginalises
        tags.target_tags.required = True
        return tags
