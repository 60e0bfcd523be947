"""Mean impact value: how far a trained network's output moves when one gene does.

Each gene is raised and lowered by 10% on the linear scale in every training sample, and the
difference in each class's probability is averaged. The paper trains one network. Here the impacts
of several are averaged, since one network's depend on its first weights.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from tumortype.arrays import Floats
from tumortype.model.passes.base import softmax
from tumortype.model.passes.dense import ACTIVATIONS
from tumortype.selectors.base import Selection, Selector
from tumortype.selectors.shortlist import by_separation, in_turn, spread_over
from tumortype.steps import Count, Fraction, NonNegative, Probability, TrainingSet
from tumortype.threads import thread_pool

ITERATIONS = 60


def mean_impacts(network: MLPClassifier, inputs: Floats, up: Floats, down: Floats) -> Floats:
    """Genes x classes: the mean probability with a gene moved by `up`, less that by `down`."""
    (first, last), (first_bias, last_bias) = network.coefs_, network.intercepts_
    if last.shape[1] == 1:  # two classes share one output
        last, last_bias = last * [0, 1], last_bias * [0, 1]
    hidden = inputs @ first + first_bias

    def output(gene: int, step: float) -> Floats:
        units = ACTIVATIONS["sigmoid"](np, hidden + step * first[gene])
        mean: Floats = softmax(units @ last + last_bias).mean(axis=0)
        return mean

    return np.array([output(at, up[at]) - output(at, down[at]) for at in range(len(first))])


class MeanImpactSelector(Selector):
    """Takes the genes whose impact is at least `share` of the greatest."""

    def __init__(
        self,
        change: Fraction = 0.1,
        share: Probability = 0.4,
        max_genes: Count = 20,
        min_genes: Count = 3,
        shortlist: Count = 200,
        networks: Count = 3,
        units: Count = 10,
        l2: NonNegative = 0.5,
        random_state: int = 0,
    ) -> None:
        self.change = change
        self.share = share
        self.max_genes = max_genes
        self.min_genes = min_genes
        self.shortlist = shortlist
        self.networks = networks
        self.units = units
        self.l2 = l2
        self.random_state = random_state

    def _impacts(self, training: TrainingSet) -> Floats:
        logs = training.values.astype(np.float64)
        spread = logs.std(axis=0)
        # On plain z-scores, 10% would be a huge step for a gene that hardly varies.
        unit = np.hypot(spread, np.median(spread) or 1.0)
        inputs = (logs - logs.mean(axis=0)) / unit
        up, down = np.log2(1 + self.change) / unit, np.log2(1 - self.change) / unit

        def of_one_network(seed: int) -> Floats:
            network = MLPClassifier(
                (self.units,),
                "logistic",
                solver="lbfgs",
                # So scaled, the penalty keeps pace with the noise in a gene's gradient.
                alpha=self.l2 * len(inputs) ** 0.5,
                max_iter=ITERATIONS,
                random_state=seed,
            )
            return mean_impacts(network.fit(inputs, training.codes), inputs, up, down)

        seeds = np.random.default_rng(self.random_state).integers(2**31, size=self.networks)
        with warnings.catch_warnings(), thread_pool() as pool:
            # The ranking settles long before the weights do.
            warnings.simplefilter("ignore", ConvergenceWarning)
            impacts: Floats = np.mean(list(pool.map(of_one_network, seeds)), axis=0)
        return impacts

    def select(self, training: TrainingSet) -> Selection:
        order, genes = by_separation(training), len(training.genes)
        columns = order[: self.shortlist].copy()
        impacts = self._impacts(training.take_genes(columns))
        greatest = np.abs(impacts).max(axis=1)
        order[: len(columns)] = columns[in_turn(np.abs(impacts).T)]
        count = max(int((greatest >= self.share * greatest.max()).sum()), self.min_genes)
        selected = np.isin(np.arange(genes), order[: min(count, self.max_genes)])
        statistics = {
            f"impact_{name}": spread_over(impact, columns, genes)
            for name, impact in zip(training.classes, impacts.T, strict=True)
        }
        score = np.nan_to_num(spread_over(greatest, columns, genes))
        return Selection(selected, score, statistics, order=order)
