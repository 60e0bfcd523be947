"""The genes whose splits most reduce the impurity of extremely randomised trees."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from tumortype.selectors.base import Selection, Selector, highest
from tumortype.selectors.shortlist import by_separation
from tumortype.steps import Count, TrainingSet
from tumortype.threads import allowed_threads


class TreesSelector(Selector):
    """Keeps the best `genes`."""

    def __init__(self, genes: Count = 2000, trees: Count = 300, random_state: int = 0) -> None:
        self.genes = genes
        self.trees = trees
        self.random_state = random_state

    def select(self, training: TrainingSet) -> Selection:
        forest = ExtraTreesClassifier(
            self.trees, random_state=self.random_state, n_jobs=allowed_threads()
        )
        importance = forest.fit(training.values, training.codes).feature_importances_
        # Small trees split on few genes, and the others should not be taken in file order.
        order = by_separation(training)
        order = order[np.argsort(-importance[order], kind="stable")]
        return Selection(highest(-np.argsort(order), self.genes), importance, order=order)
