"""gcForest's cascade: levels of forests, each of which also reads the last level's class shares.

A level has a random forest and a forest of completely random trees. Each is grown in parts, on all
but one inner fold, so that the next level learns from shares given to unseen samples. The cascade
stops at the first level that is no more accurate. Genes have no order, so nothing is scanned.
"""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from tumortype.arrays import Floats, Mask
from tumortype.classifiers.bagging import freeze_forest
from tumortype.classifiers.base import Classifier, Learned
from tumortype.model.passes.cascade import Cascade
from tumortype.model.passes.trees import Trees
from tumortype.stats.inner_folds import Folds, inner_folds
from tumortype.stats.splits import spare_classes
from tumortype.steps import Count, TrainingSet
from tumortype.threads import allowed_threads

KINDS = ((RandomForestClassifier, "sqrt"), (ExtraTreesClassifier, 1))


class DeepForestClassifier(Classifier):
    """`trees` are grown for each forest, inner fold and level."""

    def __init__(
        self, trees: Count = 50, levels: Count = 5, folds: Folds = 3, random_state: int = 0
    ) -> None:
        self.trees = trees
        self.levels = levels
        self.folds = folds
        self.random_state = random_state

    def _level(
        self, values: Floats, training: TrainingSet, folds: list[Mask], random: np.random.Generator
    ) -> tuple[tuple[Trees, ...], list[Floats]]:
        """Its forests, and the shares that each gave to samples that it had not seen."""
        forests, opinions = [], []
        for kind, genes in KINDS:
            # A class's only patient cannot be held out, and is given no opinion.
            trees, shares = [], np.tile(training.shares, (len(values), 1))
            for unseen in folds:
                seed = random.integers(2**31)
                part = kind(
                    self.trees, max_features=genes, random_state=seed, n_jobs=allowed_threads()
                )
                trees += part.fit(values[~unseen], training.codes[~unseen]).estimators_
                shares[unseen] = freeze_forest(part.estimators_).mean_shares(values[unseen])
            forests.append(freeze_forest(trees))
            opinions.append(shares)
        return tuple(forests), opinions

    def learn(self, training: TrainingSet) -> Learned:
        random, codes = np.random.default_rng(self.random_state), training.codes
        fold_of = inner_folds(codes, training.patients, self.folds, self.random_state)
        folds = [
            spare_classes(fold_of == at, codes, training.patients) for at in np.unique(fold_of)
        ]
        levels, best = [], -1.0
        opinions: list[Floats] = []
        for _ in range(self.levels):
            values = np.hstack([training.values, *opinions], dtype=np.float32)
            forests, opinions = self._level(values, training, folds, random)
            accuracy = np.mean(np.sum(opinions, axis=0).argmax(axis=1) == codes)
            if accuracy <= best:
                break
            levels.append(forests)
            if (best := accuracy) == 1:
                break
        return Learned(Cascade(tuple(levels)))
