"""A recipe's steps in the usual tools, for each fit that benchmarks.studies lists.

python study.py RECIPE FOLDER

fits.tsv has a column for each fit, which marks samples as train, test or unused. The calls are
written to calls.tsv in the same shape.
"""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from plain import classifier, log_cpm, pairwise_tests, read, read_labels
from scipy.stats import ttest_ind
from sklearn.preprocessing import StandardScaler

ALIGNED_GENES = 12_000


def scaled(train, test):
    scaler = StandardScaler().fit(train)
    return scaler.transform(train), scaler.transform(test)


def differing_genes(train, codes, test):
    """Z-scores of the genes that pass the t-tests, after quantile normalisation."""
    train, test = log_cpm(train), log_cpm(test)
    passed = pairwise_tests(train, codes)
    means = train.mean(axis=0)
    aligned = passed | (means >= np.sort(means)[-ALIGNED_GENES:][0])
    target = np.sort(train[:, aligned], axis=1).mean(axis=0)

    def normalised(logs):
        mapped = np.empty((len(logs), len(target)), np.float32)
        np.put_along_axis(mapped, logs[:, aligned].argsort(axis=1), target[None], axis=1)
        return mapped[:, passed[aligned]]

    return scaled(normalised(train), normalised(test))


def random_forest(train, codes, test):
    train, test = differing_genes(train, codes, test)
    return classifier("RandomForestClassifier").fit(train, codes).predict(test)


def logistic(train, codes, test, penalty):
    train, test = differing_genes(train, codes, test)
    regression = classifier("LogisticRegression").set_params(C=1 / (penalty * train.shape[1]))
    return regression.fit(train, codes).predict(test)


def deepcsd(train, codes, test, epochs):
    from keras_networks import mlp

    train, test = differing_genes(train, codes, test)
    network = mlp(train.shape[1], int(codes.max()) + 1)
    network.fit(train, codes, 256, epochs, verbose=0)
    return np.argmax(network(test), axis=1)


def stacked_cnn(train, codes, test, epochs, members, inner_folds, combiner_steps):
    from keras_networks import Stack

    side = 2 * math.ceil(math.sqrt(train.shape[1]) / 2)
    train, test = (
        np.pad(z, ((0, 0), (0, side**2 - z.shape[1]))).reshape(-1, side, side)
        for z in scaled(np.log2(train + 1), np.log2(test + 1))
    )
    folds = np.argsort(np.argsort(codes, kind="stable")) % inner_folds
    rounds = combiner_steps // math.ceil(len(codes) / 128)
    stack = Stack((side, side), int(codes.max()) + 1, members)
    return stack.fit_and_call(train, codes, folds, epochs, rounds, test).argmax(axis=1)


def ga_bp(train, codes, test, runs, shortlist, inner_folds, epochs, **settings):
    from genetic_search import search
    from sklearn.neural_network import MLPClassifier

    train, test = log_cpm(train), log_cpm(test)
    t, p = ttest_ind(train[codes == 0], train[codes == 1], equal_var=False)
    one, other = (np.exp2(train[codes == code]).mean(axis=0) - 1 for code in (0, 1))
    passed = (p < 0.05) & (one + other > 2) & ((one > 2 * other) | (other > 2 * one))
    listed = np.flatnonzero(passed)[np.argsort(-np.abs(t[passed]))[:shortlist]]
    train, test = scaled(train[:, listed], test[:, listed])
    random, winners = np.random.default_rng(0), []
    for _ in range(runs):
        rows = random.permutation(len(codes))[: 4 * len(codes) // 5]
        folds = np.argsort(np.argsort(codes[rows], kind="stable")) % inner_folds
        winners.append(search(train[rows], codes[rows], folds, **settings)["genes"])
    size = max(3, int(np.median(list(map(len, winners)))))
    panel = np.argsort(-np.bincount(np.concatenate(winners)))[:size]
    network = MLPClassifier((10,), "logistic", learning_rate_init=0.02, max_iter=epochs)
    return network.fit(train[:, panel], codes).predict(test[:, panel])


def main(recipe, folder):
    options = json.loads((folder / "options.json").read_bytes())
    fits = pd.read_csv(folder / "fits.tsv", sep="\t", index_col="sample")
    classes, codes = np.unique(read_labels(folder), return_inverse=True)
    if recipe == "stacked-cnn":
        subprocess.check_call(["Rscript", Path(__file__).with_name("stacking_genes.R"), folder])
    else:
        counts = read(folder).to_numpy()
    fit_and_call = globals()[recipe.replace("-", "_")]
    calls = pd.DataFrame("", fits.index, fits.columns)
    for number, (name, roles) in enumerate(fits.items(), start=1):
        train, test, used = (roles == "train"), (roles == "test"), (roles != "unused")
        values = (
            np.loadtxt(folder / f"fit-{number}.tsv") if recipe == "stacked-cnn" else counts[used]
        )
        # The final model has no test samples; one of its own stands in.
        new = values[test[used]] if test.any() else values[:1]
        called = fit_and_call(values[train[used]], codes[train], new, **options)
        calls.loc[test, name] = classes[called][: test.sum()]
    calls.to_csv(folder / "calls.tsv", sep="\t")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
