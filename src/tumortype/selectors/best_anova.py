"""The genes with the highest one-way ANOVA F, as scikit-learn's ``SelectKBest`` chooses them."""

import numpy as np
from scipy.special import fdtrc

from tumortype.selectors.base import Selection, Selector, highest
from tumortype.stats.two_sample import Summary
from tumortype.steps import Count, TrainingSet


class KBestSelector(Selector):
    """Keeps the best `genes`."""

    def __init__(self, genes: Count = 2000) -> None:
        self.genes = genes

    def select(self, training: TrainingSet) -> Selection:
        samples, classes = len(training.codes), len(training.classes)
        groups = [Summary.of(training.values, training.codes == code) for code in range(classes)]
        mean = sum(group.count * group.mean for group in groups) / samples
        between = sum(group.count * np.square(group.mean - mean) for group in groups)
        within = sum(np.nan_to_num((group.count - 1) * group.variance) for group in groups)
        f = np.asarray(between * (samples - classes) / (np.maximum(within, 1e-12) * (classes - 1)))
        p_value = fdtrc(classes - 1, samples - classes, f)
        return Selection(highest(f, self.genes), f, {"p_value": p_value})
