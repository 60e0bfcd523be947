"""Each study, whole, against the same steps, folds and epochs in the usual tools.

python -m benchmarks.studies --peer-python PYTHON [--recipes deepcsd ...] [--folds 10]

PYTHON has Keras with TensorFlow, and sklearn-genetic-opt; R needs EDASeq, DESeq2 and glmnet. Each
side is one process, from the file to the calls, and fits on the same samples: the model, each fold,
and for each of those one inner fit for calibration. Neither stops early or draws a report.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.stacking import read
from benchmarks.tables import TimingTable
from benchmarks.timing import PEERS, time_process, timing_parser
from tumortype.api.labelled import Labelling, read_samples
from tumortype.api.setting import Setting
from tumortype.classifiers.bp import BackPropagationClassifier
from tumortype.classifiers.logistic import LogisticClassifier
from tumortype.classifiers.stack import COMBINER_STEPS, DEFAULT_MEMBERS, StackClassifier
from tumortype.genes.sequence import gc_content
from tumortype.io.expression import ReadOptions
from tumortype.selectors.genetic import GeneticSelector
from tumortype.stats.splits import assign_folds
from tumortype.stats.subset_error import RIDGE
from tumortype.training.fitting import INNER_FOLDS
from tumortype.validation.design import Design

HOLDOUT = 0.25
OURS = """
import json, sys, tumortype
folder, options = sys.argv[1], json.loads(sys.argv[2])
results = tumortype.train(f"{folder}/counts.parquet", f"{folder}/labels.tsv", **options)
results.predictions.to_csv(f"{folder}/ours.tsv", sep="\\t")
"""
HEADER = ("recipe", "against", "work", "seconds", "its seconds", "times as fast", "accuracies")


@dataclass(frozen=True)
class Race:
    peer: str
    cohort: str
    target: str
    work: str
    settings: list[str]
    peer_options: dict[str, float]
    samples: int | None = None


def races(epochs: int, cnn_epochs: int, runs: int, samples: int | None) -> dict[str, Race]:
    genetic = GeneticSelector()
    return {
        "deepcsd": Race(
            *("SciPy, Keras", "tcga-coad-counts", "cms_network", f"{epochs} epochs"),
            [f"mlp.epochs={epochs}", "mlp.validation=0"],
            {"epochs": epochs},
        ),
        "stacked-cnn": Race(
            *("EDASeq, DESeq2, glmnet, Keras", "tcga-five-types", "cancer_type"),
            f"{cnn_epochs} epochs",
            [f"cnn.epochs={cnn_epochs}", "cnn.validation=0"],
            {"epochs": cnn_epochs, "members": DEFAULT_MEMBERS, "combiner_steps": COMBINER_STEPS}
            | {"inner_folds": StackClassifier().folds},
            samples,
        ),
        "ga-bp": Race(
            *("sklearn-genetic-opt, scikit-learn", "tcga-coad-counts", "sample_type"),
            f"{runs} searches",
            [f"ga.runs={runs}"],
            {"runs": runs, "shortlist": genetic.shortlist, "inner_folds": genetic.folds}
            | {"ridge": RIDGE, "price": genetic.price, "most": genetic.max_genes}
            # The peer breeds twice its population in a generation.
            | {"population": genetic.population, "generations": genetic.generations // 2}
            | {"epochs": BackPropagationClassifier().epochs},
        ),
        "random-forest": Race(
            "SciPy, scikit-learn", "tcga-coad-counts", "cms_network", "300 trees", [], {}
        ),
        "logistic": Race(
            *("SciPy, scikit-learn", "tcga-coad-counts", "cms_network", "a ridge penalty", []),
            {"penalty": LogisticClassifier().penalty},
        ),
    }


def write_inputs(race: Race, quick: bool, folder: Path) -> pd.DataFrame:
    counts, labels = read(race.cohort, race.target)
    labels = labels[labels != "UNK"].rename("label").rename_axis("sample")
    if size := 100 if quick else race.samples:
        labels = labels.groupby(labels).head(size // labels.nunique())
    counts = counts.loc[labels.index].round().dropna(axis=1)
    gc = pd.Series(gc_content(counts.columns), counts.columns, name="gc").dropna()
    gc = gc.iloc[:: 20 if quick else 1]
    counts = counts[gc.index]
    counts.T.rename_axis("gene").reset_index().to_parquet(folder / "counts.parquet")
    counts.to_numpy(np.float32).tofile(folder / "values.f32")
    gc.to_csv(folder / "gc.tsv", sep="\t")
    labels.to_csv(folder / "labels.tsv", sep="\t")
    (folder / "options.json").write_text(json.dumps(race.peer_options))
    return counts


def list_fits(design: Design, folder: Path) -> pd.DataFrame:
    """The samples of each fit that `train` makes."""
    files = folder / "counts.parquet", folder / "labels.tsv"
    setting = Setting(read_samples(*files, Labelling("label"), ReadOptions()), design)
    study, fits = setting.samples.study, {}
    for number, test in enumerate([setting.held_out, *(own.scored for own in setting.splits)]):
        rest = study.take(~test)
        inner = assign_folds(rest.codes, rest.patients, INNER_FOLDS, design.seed) == 0
        fits[f"outer-{number}"] = np.where(test, "test", "train")
        fits[f"inner-{number}"] = np.full(len(test), "unused")
        fits[f"inner-{number}"][~test] = np.where(inner, "test", "train")
    return pd.DataFrame(fits, pd.Index(study.cohorts[0].cohort.samples, name="sample"))


def run(recipe: str, race: Race, options: argparse.Namespace, folder: Path) -> None:
    counts = write_inputs(race, options.quick, folder)
    design = Design(options.folds, 0 if options.folds else HOLDOUT)
    list_fits(design, folder).loc[counts.index].to_csv(folder / "fits.tsv", sep="\t")
    keywords = {"recipe": recipe, "folds": design.folds, "holdout": design.holdout}
    keywords["settings"] = [*race.settings, "calibrate.samples=1"]
    command = [sys.executable, "-c", OURS, folder, json.dumps(keywords)]
    ours = time_process(command, 1 if options.quick else 2).seconds
    command = [options.peer_python, PEERS / "study.py", recipe, folder]
    theirs = time_process(command, 1, KERAS_BACKEND=options.backend).seconds

    own, calls, labels = (
        pd.read_csv(folder / f"{name}.tsv", sep="\t") for name in ("ours", "calls", "labels")
    )
    right = calls.filter(like="outer").eq(labels["label"], axis=0).to_numpy().sum() / len(own)
    validation = f"{design.folds} folds" if design.folds else "a holdout"
    TimingTable("studies", HEADER, 2, options.quick).add(
        f"`{recipe}`",
        race.peer.replace("Keras", f"Keras on {options.backend}"),
        f"{len(counts):,} x {counts.shape[1]:,}, {validation}, {race.work}",
        *(ours, theirs, theirs / ours),
        f"{(own['nearest'] == own['truth']).mean():.3f}, {right:.3f}",
    )


def main() -> None:
    parser, recipes = timing_parser(__doc__, peers=True), list(races(1, 1, 1, None))
    parser.add_argument("--recipes", nargs="+", choices=recipes, default=recipes)
    parser.add_argument("--folds", type=int, default=10, help="0 for a holdout of a quarter")
    parser.add_argument("--epochs", type=int, default=200, help="of deepcsd")
    parser.add_argument("--cnn-epochs", type=int, default=50, help="of stacked-cnn")
    parser.add_argument("--samples", type=int, help="of stacked-cnn, if not all 2,166")
    parser.add_argument("--runs", type=int, default=1000, help="genetic searches in each fit")
    parser.add_argument("--backend", default="tensorflow", help="of Keras")
    options = parser.parse_args()
    if options.quick:
        options.folds, options.epochs, options.cnn_epochs, options.runs = 0, 1, 1, 1
    listed = races(options.epochs, options.cnn_epochs, options.runs, options.samples)
    for recipe in options.recipes:
        with tempfile.TemporaryDirectory() as folder:
            run(recipe, listed[recipe], options, Path(folder))


if __name__ == "__main__":
    main()
