import numba
import numpy as np
import pytest
from scipy.special import log_softmax

from tests.cores import cores
from tests.originals import frozen
from tumortype.stats import elastic_net_fit
from tumortype.stats.compiled import compiled
from tumortype.stats.elastic_net import elastic_net_path


@pytest.fixture(scope="module")
def data():
    table = frozen("logs")
    return table.iloc[:, 2:].to_numpy(), table["label"].to_numpy(), table["fold"].to_numpy()


def log_probabilities(path, values):
    return log_softmax(values[:, path.genes] @ path.weights + path.intercepts[:, None], axis=2)


def objectives(path, values, labels, alpha=1.0):
    losses = -log_probabilities(path, values)[:, np.arange(len(labels)), labels].mean(axis=1)
    sizes = np.abs(path.weights) * values[:, path.genes].std(axis=0)[:, None]
    return losses + path.lambdas * (alpha * sizes + (1 - alpha) * sizes**2 / 2).sum(axis=(1, 2))


@pytest.mark.parametrize(
    ("family", "alpha"),
    [("multinomial", 1.0), ("multinomial", 0.5), ("binomial", 1.0), ("binomial", 0.2)],
)
def test_path_and_cross_validation_agree_with_glmnet(data, family, alpha):
    values, labels, folds = data
    labels = labels if family == "multinomial" else np.minimum(labels, 1)
    glmnet = frozen("glmnet").query(f"family == '{family}' and alpha == {alpha}")
    path = elastic_net_path(values, labels, folds, alpha=alpha, stop_early=False)
    np.testing.assert_allclose(path.lambdas, glmnet["lambda"], rtol=1e-5)
    np.testing.assert_allclose(objectives(path, values, labels, alpha), glmnet.objective, rtol=1e-5)
    np.testing.assert_allclose(path.deviance, glmnet.deviance, rtol=2e-3)
    np.testing.assert_allclose(path.deviance_error, glmnet.error, rtol=2e-2)
    assert path.best() == glmnet.lowest.argmax()
    assert path.best(standard_errors=1) == glmnet.one_error.argmax()


def test_a_weight_that_screening_missed_is_caught(data, monkeypatch):
    values, labels, _ = data
    monkeypatch.setattr(elastic_net_fit, "NEAR", 1.0)
    glmnet = frozen("glmnet").query("family == 'multinomial' and alpha == 1")
    path = elastic_net_path(values, labels)
    np.testing.assert_allclose(objectives(path, values, labels), glmnet.objective, rtol=1e-4)


def test_the_result_does_not_depend_on_threads():
    rng = np.random.default_rng(0)
    values, labels = rng.normal(size=(300, 1500)), rng.integers(3, size=300)
    values[:, :3] += labels[:, None]
    paths = []
    for threads in (1, 3):
        with cores(threads):
            paths.append(elastic_net_path(values, labels, np.arange(300) % 3, steps=30))
    np.testing.assert_array_equal(paths[0].weights, paths[1].weights)
    np.testing.assert_array_equal(paths[0].deviance, paths[1].deviance)


def test_stopping_early_on_noise_keeps_the_same_lambda(data):
    values, labels, folds = data
    labels = np.random.default_rng(0).permutation(labels)
    short = elastic_net_path(values, labels, folds)
    whole = elastic_net_path(values, labels, folds, stop_early=False)
    assert len(short.lambdas) < len(whole.lambdas) / 2
    assert short.best() == whole.best()


def test_constant_genes_separable_classes_and_a_lone_sample_stay_finite():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2, 3], [20, 20, 3, 1])
    values = np.hstack([np.full((44, 2), 7.3), 5 * np.eye(4)[labels], rng.normal(size=(44, 4))])
    path = elastic_net_path(values, labels, np.arange(44) % 4)
    assert np.isfinite(path.weights).all()
    assert np.isfinite(path.deviance).all()
    assert not {0, 1} & set(path.genes)
    assert (log_probabilities(path, values)[path.best()].argmax(axis=1) == labels).all()


def test_only_constant_genes_give_the_class_frequencies():
    labels = np.repeat([0, 1], [15, 5])
    path = elastic_net_path(np.ones((20, 3)), labels, np.arange(20) % 5)
    assert not len(path.genes)
    found = np.exp(log_probabilities(path, np.ones((1, 3)))[path.best(), 0])
    np.testing.assert_allclose(found, [0.75, 0.25], atol=1e-4)


def test_a_kernel_compiles_where_no_cache_can_be_written():
    # numba finds no place for the cache of a function that has no file, as on a read-only disk.
    double = eval(compile("lambda number: 2 * number", "<nowhere>", "eval"))
    with pytest.raises(RuntimeError):
        numba.njit(double, cache=True)
    assert compiled(double)(4) == 8
