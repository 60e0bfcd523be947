"""Try a model on simulated panels and platforms, and choose its fallback."""

from collections.abc import Iterator, Sequence

import numpy as np

from tumortype.arrays import Floats, Integers
from tumortype.model.calling import genes_needed
from tumortype.model.model import Model
from tumortype.model.reference import Fallback
from tumortype.scale import Scale
from tumortype.threads import in_parallel
from tumortype.training.calibrating import Trial, try_model

PANEL_SHARES = (0.5, 0.15, 0.05, 0.015)
SAMPLES_PER_SIMULATED_LAB = 16
MOST_SAMPLES_TO_STRESS = 1000
# Arrays and RNA-seq of one tissue differ per gene by about this much, in log2 units.
PLATFORM_OFFSET = 2.0
SAFE_ALONE = 0.9
BETTER_THAN_CHANCE = 0.3


def _as_panel(model: Model, logs: Floats, share: float, random: np.random.Generator) -> Floats:
    """The samples with only a random share of their genes, and no fewer than can be called."""
    share = max(share, genes_needed(model) / len(model.genes))
    return np.where(random.random(logs.shape[1]) < share, logs, np.nan)


def _on_another_platform(model: Model, normalised: Floats, random: np.random.Generator) -> Floats:
    """The samples as another lab might measure them.

    Each gene gets its own offset and responsiveness. The lab's way with tissue also moves all its
    samples along the directions in which samples vary, such as stromal content.
    """
    covariance, platform = model.reference.covariance, model.reference.platforms[0]
    genes, factors = covariance.loadings.shape
    handling = covariance.loadings @ random.normal(0, 0.6, factors) * platform.spread
    response = random.uniform(0.2, 1.2, genes)
    offset = random.normal(0, PLATFORM_OFFSET, genes)
    shifted: Floats = platform.mean + response * (normalised - platform.mean + handling) + offset
    return shifted.astype(np.float32)


def stress(
    model: Model, logs: Floats, scale: Scale, codes: Integers, random: np.random.Generator
) -> tuple[list[Trial], list[Trial]]:
    """Trials on panels of the samples' own platform, and on files from other platforms."""
    drawn = random.permutation(len(codes))[:MOST_SAMPLES_TO_STRESS]

    def files() -> Iterator[tuple[Floats, Scale, Integers]]:
        for rows in np.array_split(drawn, -(-len(drawn) // SAMPLES_PER_SIMULATED_LAB)):
            normalised = model.reference.platforms[0].normalise(logs[rows])
            for share in PANEL_SHARES:
                yield _as_panel(model, logs[rows], share, random), scale, codes[rows]
                if scale is not Scale.CENTRED:
                    shifted = _on_another_platform(model, normalised, random)
                    yield _as_panel(model, shifted, share, random), Scale.LOG2, codes[rows]

    trials = list(in_parallel(lambda file: try_model(model, *file), files(), most=4))
    return (trials, []) if scale is Scale.CENTRED else (trials[::2], trials[1::2])


def _balanced_accuracy(model: Model, trial: Trial) -> float:
    """What files of one class each would score, on average."""
    right = (trial.logits - np.log(model.calibration.fitted_shares)).argmax(axis=1) == trial.codes
    return float(np.mean([right[trial.codes == code].mean() for code in np.unique(trial.codes)]))


def choose_fallback(model: Model, usual: Trial, foreign: Sequence[Trial], pooled: bool) -> Fallback:
    if foreign and (pooled or _balanced_accuracy(model, Trial.join(foreign)) >= SAFE_ALONE):
        return "within-sample"
    chance = 1 / len(model.classes)
    skill = (_balanced_accuracy(model, usual) - chance) / (1 - chance)
    return "cohort" if skill >= BETTER_THAN_CHANCE else "none"
