"""Every command, Python function and recipe as a whole process, beside a baseline.

python -m benchmarks.everything [--parts start commands ...] [--recipes lda ...]

The inputs are resampled real tumours. A cold run has empty caches for numba, JAX and matplotlib,
and leaves them filled for the warm runs. `fetch` is left out, as it waits for the network.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cohorts import ROOT
from benchmarks.tables import TimingTable
from benchmarks.timing import PEERS, TUMORTYPE, Timing, time_process, timing_parser

PARTS = ("start", "commands", "large", "recipes")
COMMANDS = ("inspect", "convert", "predict", "predict --report", "select", "train", "explain")
COMMANDS += ("compare",)
RECIPES = sorted(path.stem for path in (ROOT / "src/tumortype/data/recipes").glob("*.toml"))
SIZES, GENES = (50, 500, 5000), 20_000
WORTH_REPEATING = 3
"""Seconds. Longer runs vary less."""
LARGE = (11_000, 60_483)
PYTHON = (sys.executable, "-c")
LDA = "LinearDiscriminantAnalysis"
NEAREST_CLASSIFIER = {
    LDA: ("lda",),
    "LogisticRegression": ("logistic", "lasso", "panel"),
    "RandomForestClassifier": ("forest", "bagging"),
    "HistGradientBoostingClassifier": ("xgboost",),
    "KNeighborsClassifier": ("knn", "lvq"),
    "SVC": ("svm",),
}
"""By a word of the recipe's name. The others are networks."""


@cache
def timed(command: tuple[object, ...], repeats: int = 2, **settings: str) -> Timing:
    first = time_process(command, 1, **settings)
    if first.seconds > WORTH_REPEATING or repeats == 1:
        return first
    return min(first, time_process(command, repeats - 1, **settings), key=lambda own: own.seconds)


def listed(figures: Iterable[float], form: str = ",.1f") -> str:
    return " / ".join(format(figure, form) for figure in figures)


@dataclass(frozen=True)
class Job:
    command: str
    against: str
    baseline: tuple[object, ...]
    source: Path | None = None
    options: dict[str, object] = field(default_factory=dict)

    def arguments(self) -> tuple[object, ...]:
        flags = (
            f"--{name}" if own is True else f"--{name}={own}" for name, own in self.options.items()
        )
        return (TUMORTYPE, self.command, *filter(None, [self.source]), *flags)

    def function(self) -> tuple[object, ...]:
        """The Python function, which returns its results and writes nothing."""
        keywords = {
            name: str(value) if isinstance(value, Path) else value
            for name, value in self.options.items()
            if name not in ("output", "force")
        }
        sources = [str(self.source)] if self.source else []
        code = f"import tumortype; tumortype.{self.command}(*{sources}, **{keywords})"
        return (*PYTHON, code)

    def time(self, as_function: bool) -> list[Timing]:
        """Cold, warm and, if asked, as a function."""
        with TemporaryDirectory() as empty:
            caches = dict.fromkeys(("XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "MPLCONFIGDIR"), empty)
            cold = time_process(self.arguments(), 1, **caches)
            warm = (self.arguments(), self.function()) if as_function else (self.arguments(),)
            return [cold, *(timed(command, **caches) for command in warm)]


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.sizes = SIZES[:1] if options.quick else SIZES

    def table(self, name: str, keys: int, *header: str) -> TimingTable:
        return TimingTable(name, header, keys, self.options.quick)

    def inputs(self, samples: int, genes: int) -> Path:
        folder = self.folder / f"{samples}-{genes}"
        if not folder.exists():
            # In a process of its own, since a child's peak memory starts from its parent's.
            time_process((sys.executable, "-m", "benchmarks.inputs", folder, samples, genes), 1)
        return folder

    def job(
        self, name: str, samples: int, folds: int, genes: int = GENES, recipe: str = "lda"
    ) -> Job:
        folder = self.inputs(samples, genes)
        counts, plain = folder / "counts.parquet", (sys.executable, PEERS / "plain.py")
        reading = ("`read_parquet`", (*plain, "read", folder), counts)
        labels = {"labels": folder / "labels.tsv", "target": "label"}
        learning = labels | {"folds": folds, "force": True}
        training = (*plain, "train", folder, folds)
        match name:
            case "inspect":
                return Job(name, *reading)
            case "convert":
                options = {"output": folder / "ours.parquet"}
                return Job(name, "pandas", (*plain, name, folder), counts, options)
            case "predict":
                return Job(name, *reading, {"output": folder / "calls.tsv"})
            case "predict --report":
                return Job("predict", *reading, {"report": folder / "calls.html"})
            case "select":
                options = labels | {"output": folder / "genes.tsv"}
                return Job(name, "SciPy's t-tests", (*plain, name, folder), counts, options)
            case "train":
                kind = recipe.partition("-no-")[0]
                nearest = (
                    c for c, words in NEAREST_CLASSIFIER.items() if any(w in kind for w in words)
                )
                classifier = next(nearest, "MLPClassifier")
                options = learning | {"recipe": recipe, "output": folder / recipe}
                return Job(name, f"`{classifier}`", (*training, classifier), counts, options)
            case "compare":
                options = learning | {"recipes": "lda,logistic", "output": folder / name}
                baseline = (*training, LDA, "LogisticRegression")
                return Job(name, "two pipelines", baseline, counts, options)
            case _:
                if not (folder / "lda").exists():
                    time_process(self.job("train", samples, folds, genes).arguments(), 1)
                imports = (*PYTHON, "import pandas, scipy.stats, matplotlib.pyplot")
                options = {"output": folder / name, "force": True}
                return Job(name, "importing its libraries", imports, folder / "lda", options)

    def start(self) -> None:
        header = ("command", "milliseconds", "against", "its milliseconds", "ours / its")
        table, repeats = self.table("start", 1, *header), 1 if self.options.quick else 3
        for title, command, module, times in (
            ("--help", (TUMORTYPE, "--help"), "click", 10),
            ("train --help", (TUMORTYPE, "train", "--help"), "click", 10),
            ("models", (TUMORTYPE, "models"), "pandas", 1),
            ("recipes", (TUMORTYPE, "recipes"), "pandas", 1),
            ("tumortype.models()", (*PYTHON, "import tumortype as t; t.models()"), "pandas", 1),
            ("tumortype.recipes()", (*PYTHON, "import tumortype as t; t.recipes()"), "pandas", 1),
        ):
            ours, theirs = (
                1000 * timed(own, repeats * times).seconds
                for own in (command, (*PYTHON, f"import {module}"))
            )
            table.add(f"`{title}`", round(ours), f"`import {module}`", round(theirs), ours / theirs)

    def _race(self, table: str, name: str, jobs: Sequence[Job]) -> None:
        """A row for one job at each size."""
        header = (table.removesuffix("s"), *(f"{size:,} samples" for size in self.sizes))
        header += ("peak MB", "growth", "against", "warm / its")
        runs = [job.time(table == "commands") for job in jobs]
        warm, theirs = [own[1] for own in runs], [timed(job.baseline) for job in jobs]
        steps = [(b.seconds / a.seconds, b.peak_mb / a.peak_mb) for a, b in pairwise(warm)]
        self.table(table, 1, *header).add(
            f"`{name}`",
            *(listed(own.seconds for own in of_size) for of_size in runs),
            listed((own.peak_mb for own in warm), ",.0f"),
            listed(map(max, zip(*steps, strict=True))),
            jobs[0].against,
            listed(a.seconds / b.seconds for a, b in zip(warm, theirs, strict=True)),
        )

    def commands(self) -> None:
        for name in self.options.commands:
            self._race("commands", name, [self.job(name, size, 2) for size in self.sizes])

    def recipes(self) -> None:
        for name in self.options.recipes:
            jobs = [self.job("train", size, 0, recipe=name) for size in self.sizes]
            self._race("recipes", name, jobs)

    def large(self) -> None:
        header = ("command", "seconds", "peak MB", "peak / float32 matrix", "against")
        table = self.table("large", 1, *header, "its seconds", "its MB")
        samples, genes = (50, GENES) if self.options.quick else LARGE
        for name in ("inspect", "predict", "train"):
            job = self.job(name, samples, 10, genes)
            ours, theirs = timed(job.arguments()), timed(job.baseline)
            table.add(
                f"`{name}`",
                *(ours.seconds, f"{ours.peak_mb:,.0f}", ours.peak_mb * 2**18 / (samples * genes)),
                *(job.against, theirs.seconds, f"{theirs.peak_mb:,.0f}"),
            )


def main() -> None:
    parser = timing_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=RECIPES)
    options = parser.parse_args()
    if options.quick:
        options.recipes = ["logistic"]
    with TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for part in options.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
