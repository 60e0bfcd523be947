"""The genetic search and mean impact value."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPClassifier

from tests.cores import cores
from tests.simulate import few_informative
from tumortype.classifiers.lvq import LvqClassifier
from tumortype.selectors.genetic import GeneticSelector
from tumortype.selectors.mean_impact import MeanImpactSelector, mean_impacts
from tumortype.stats.genetic_search import GeneticSearch
from tumortype.stats.subset_error import RIDGE, SubsetError, class_balance


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("selector", [GeneticSelector(runs=200), MeanImpactSelector()])
def test_five_informative_genes_among_200_are_found(selector, seed):
    logs, labels, informative = few_informative(effect=1.5, seed=seed)
    selector.fit(logs, labels)
    assert set(logs.columns[selector.selection_.rank() <= 5]) == informative
    assert informative <= set(selector.get_feature_names_out())


@pytest.mark.parametrize("classes", [2, 4])
def test_the_fitness_is_scikit_learns_ridge_regression_cross_validated(classes):
    random = np.random.default_rng(0)
    codes = np.minimum(random.integers(classes + 1, size=90), classes - 1)
    z, folds = random.normal(size=(90, 12)) + 0.4 * codes[:, None], np.arange(90) % 3
    weights, indicators = class_balance(codes), np.eye(classes)[codes]

    def squared_error(features):
        fitted = np.empty_like(indicators)
        for rest in (folds != fold for fold in range(3)):
            ridge = Ridge(RIDGE).fit(features[rest], indicators[rest], weights[rest])
            fitted[~rest] = ridge.predict(features[~rest])
        return weights @ np.square(indicators - fitted).sum(axis=1)

    subsets = np.array([[3, -1, -1, -1], [0, 5, -1, -1], [1, 2, 7, 11]], dtype=np.int32)
    expected = [squared_error(z[:, row[row >= 0]]) / squared_error(0 * z) for row in subsets]
    np.testing.assert_allclose(SubsetError(z, codes, folds)(subsets), expected, rtol=1e-4)


def test_the_search_finds_the_subset_that_trying_all_of_them_finds():
    logs, labels, _ = few_informative(genes=16, informative=3, samples=60)
    error_of = SubsetError(
        (logs / logs.std()).to_numpy(), (labels == "case").astype(int), np.arange(60) % 3
    )
    every = [[*c, -1, -1, -1][:4] for k in range(1, 5) for c in combinations(range(16), k)]
    every = np.array(every, dtype=np.int32)
    best = every[np.argmin(error_of(every) + 0.01 * (every >= 0).sum(axis=1))]
    winners, _ = GeneticSearch(16, 4, 24, 25, 0.01).run(error_of, 20, np.random.default_rng(0))
    assert (winners == best).all(axis=1).mean() >= 0.8


def test_the_seed_alone_decides_the_frequencies_which_count_the_winners():
    logs, labels, _ = few_informative(genes=60)

    def run(seed, threads):
        with cores(threads):
            return GeneticSelector(runs=50, random_state=seed).fit(logs, labels).selection_

    selection = run(0, 1)
    assert selection.tables["ga_runs"].equals(run(0, 2).tables["ga_runs"])
    assert not np.array_equal(selection.score, run(1, 1).score)
    winners = [set(genes.split()) for genes in selection.tables["ga_runs"]["genes"]]
    shares = [np.mean([gene in winner for winner in winners]) for gene in logs.columns]
    assert len(winners) == 50
    np.testing.assert_allclose(selection.statistics["frequency"], shares)


def test_a_classifier_can_be_the_fitness():
    logs, labels, informative = few_informative(genes=12, informative=2, samples=60, effect=2.5)
    selector = GeneticSelector(4, population=10, generations=8, members=[LvqClassifier(epochs=2)])
    assert set(logs.columns[selector.fit(logs, labels).selection_.rank() <= 2]) == informative


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("classes", [2, 3])
def test_an_impact_is_the_mean_change_in_the_networks_own_answer(classes):
    random = np.random.default_rng(0)
    logs, codes = random.normal(size=(40, 4)), np.arange(40) % classes
    network = MLPClassifier((3,), "logistic", solver="lbfgs", max_iter=20, random_state=0)
    network.fit(logs, codes)

    def answer(gene, factor):
        linear = 2**logs
        linear[:, gene] *= factor
        return network.predict_proba(np.log2(linear)).mean(axis=0)

    impacts = mean_impacts(network, logs, np.log2([1.1] * 4), np.log2([0.9] * 4))
    expected = [answer(gene, 1.1) - answer(gene, 0.9) for gene in range(4)]
    np.testing.assert_allclose(impacts, expected, atol=1e-10)


@pytest.mark.parametrize("selector", [GeneticSelector(runs=20), MeanImpactSelector()])
@pytest.mark.parametrize(("samples", "genes"), [(2, 5), (5, 1), (12, 2)])
def test_a_handful_of_samples_or_genes_is_still_ranked(selector, samples, genes):
    logs, labels, _ = few_informative(genes, 1, samples)
    logs["constant"] = 3.0
    selection = selector.fit(logs, labels).selection_
    assert np.isfinite(selection.score).all()
    assert sorted(selection.rank()) == list(range(1, genes + 2))
