"""From a model and a cohort to calls: the one road that validation and `predict` both take."""

from collections.abc import Callable
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from tumortype.arrays import Floats, Integers, Mask, Texts
from tumortype.cohort import Cohort
from tumortype.errors import InputError, counted, examples
from tumortype.model.alignment import Aligned, align, is_blank, platforms_for
from tumortype.model.calls import Calls
from tumortype.model.centring import FEWEST_SAMPLES_TO_CENTRE, MOST_SAMPLES_TO_CENTRE, Centring
from tumortype.model.covariance import thinned
from tumortype.model.model import Model
from tumortype.model.storage import load_model
from tumortype.scale import Scale
from tumortype.stats.missing import count_in_rows
from tumortype.threads import in_parallel, pieces

ReferenceName: TypeAlias = Literal["auto", "model", "cohort"]
T = TypeVar("T")

FEWEST_GENES = 50
SAMPLES_AT_ONCE = 128
SCREEN_GENES = 3000
ENOUGH_TO_CENTRE_A_FEW = 150
# A sample is turned away when the screen gives the model's own tissue less than this.
SCREEN_PASS_MARK = 0.05
# Above this, no later screen is asked.
SCREEN_IS_SURE = 0.9

ADVICE = "Give an unselected cohort that was measured the same way as --reference."


def genes_needed(model: Model) -> int:
    return min(FEWEST_GENES, (len(model.genes) + 1) // 2)


def check_overlap(model: Model, cohort: Cohort) -> None:
    """Refuse a file that has too few of the model's genes for any of its samples to be called."""
    name, anchors = cohort.record.name, model.reference.anchors
    absent = cohort.columns_of(model.genes) < 0
    if np.count_nonzero(~absent) < genes_needed(model):
        raise InputError(
            f"{name}: {np.count_nonzero(~absent):,} of the {len(model.genes):,} "
            f"genes of model '{model.name}' were found; it needs at least {genes_needed(model)}.\n"
            f"It lacks {examples(model.genes[column] for column in np.flatnonzero(absent))}. "
            "Give a file with more genes, or train a model with this file as --candidates."
        )
    if anchors and cohort.scale is not Scale.CENTRED and (cohort.columns_of(anchors) < 0).all():
        raise InputError(
            f"{name}: it has none of the reference genes of model '{model.name}' "
            f"({examples(anchors, 8)}), which set each sample's depth. Add them to the file."
        )


def _in_blocks(
    model: Model, cohort: Cohort, rows: Integers, work: Callable[[Integers, Floats], T]
) -> list[T]:
    """Work on the logs of a few samples at a time, so that memory does not grow with the file."""

    def run(block: Integers) -> T:
        return work(block, model.logs(cohort.subset(block)))

    blocks = (rows[piece] for piece in pieces(len(rows), SAMPLES_AT_ONCE))
    return list(in_parallel(run, blocks, most=4))


def _probabilities(model: Model, z: Floats, coverage: Floats, misfit: Floats) -> Floats:
    logits = model.forward.logits(model.features(z))
    probabilities = model.calibration.probabilities(logits, coverage, misfit)
    probabilities[coverage == 0] = model.calibration.prior
    return probabilities


def _record(calls: Calls, rows: Integers, aligned: Aligned) -> None:
    coverage = calls.coverage[rows] = calls.model.coverage(aligned.z)
    calls.probabilities[rows] = _probabilities(calls.model, aligned.z, coverage, aligned.misfit)
    calls.references[rows] = aligned.references
    calls.withhold(rows, aligned.notes)
    calls.withhold(rows[coverage == 0], "None of its genes could be set against the reference.")


def _call_alone(model: Model, cohort: Cohort) -> tuple[Calls, Mask]:
    """Each sample by itself, and whether a platform fits it."""
    calls, needed = Calls.empty(model, cohort), genes_needed(model)
    fits = np.zeros(len(cohort.samples), dtype=bool)
    is_read = np.bincount(model.columns, minlength=len(model.reference.genes)) > 0

    def call_block(rows: Integers, logs: Floats) -> None:
        found = count_in_rows(~np.isnan(logs) & is_read)
        calls.genes_used[rows] = found
        for row, count in zip(rows[found < needed], found[found < needed], strict=True):
            calls.notes[row] = f"It has under {needed} of the model's genes; it has {count:,}."
        aligned = align(model.reference, logs, cohort.scale)
        fits[rows] = aligned.fits
        _record(calls, rows, aligned)

    _in_blocks(model, cohort, np.arange(len(fits)), call_block)
    return calls, fits


def call_screen(screen: Model, cohort: Cohort) -> Calls:
    """On a spread of the screen's genes, as tissues differ in thousands."""
    columns = cohort.columns_of(screen.genes)
    return _call_alone(screen, cohort.take_genes(thinned(columns[columns >= 0], SCREEN_GENES)))[0]


def _screen(model: Model, cohort: Cohort) -> Texts:
    """Why each sample is the wrong tissue for the model; empty where it may be right."""
    notes = np.full(len(cohort.samples), "", dtype=object)
    doubtful = np.arange(0 if cohort.scale is Scale.CENTRED else len(notes))
    for screen in model.screens:
        if not len(doubtful):
            break
        part = cohort if len(doubtful) == len(notes) else cohort.subset(doubtful)
        calls = call_screen(load_model(screen.model), part)
        classes = calls.model.classes
        accepted = np.array([name in screen.accept for name in classes])
        support = calls.probabilities[:, accepted].sum(axis=1)
        wrong = calls.sound & (support < SCREEN_PASS_MARK)
        for row, probabilities in zip(doubtful[wrong], calls.probabilities[wrong], strict=True):
            tissue = classes[np.where(accepted, 0, probabilities).argmax()]
            notes[row] = f"To model {screen.model} it looks like {tissue}, which is out of scope."
        doubtful = doubtful[~wrong & (support < SCREEN_IS_SURE)]
    return notes


def _centring(model: Model, cohort: Cohort, members: Integers, name: str) -> Centring:
    members = thinned(members, MOST_SAMPLES_TO_CENTRE)
    logs = np.vstack(_in_blocks(model, cohort, members, lambda _, logs: logs))
    return Centring.on(model.reference, name, logs, cohort.scale)


def _centre(calls: Calls, rows: Integers, centring: Centring, mix: str, advice: str) -> None:
    """Call these rows anew, on a cohort that is taken to have the training mix of classes."""
    model = calls.model
    calls.centring, calls.centred[rows] = centring, True
    if centring.skewed:
        calls.withhold(rows, f"{mix} looks too skewed, or too unclear, to centre on. {advice}")

    def call_block(block: Integers, logs: Floats) -> None:
        aligned = centring.align(model.reference, logs)
        _record(calls, block, aligned)
        shifted = aligned.z + centring.mix.shift
        otherwise = _probabilities(model, shifted, calls.coverage[block], aligned.misfit)
        otherwise *= centring.mix.odds
        changes = otherwise.argmax(axis=1) != calls.probabilities[block].argmax(axis=1)
        calls.withhold(block[changes], f"{mix} is not known well enough to decide this sample.")

    _in_blocks(model, calls.cohort, rows, call_block)


def _centre_on_file(calls: Calls, members: Integers, rows: Integers, why: str) -> None:
    if len(members) < FEWEST_SAMPLES_TO_CENTRE:
        few = f"{counted(len(members), 'usable sample')} cannot be centred"
        calls.withhold(rows, f"{why}, and {few} ({FEWEST_SAMPLES_TO_CENTRE} are needed). {ADVICE}")
    elif len(rows):
        # A few odd samples in a large file are not worth a pass over all of it.
        members = thinned(members, max(ENOUGH_TO_CENTRE_A_FEW, len(rows)))
        centring = _centring(calls.model, calls.cohort, members, "cohort")
        _centre(calls, rows, centring, f"{why}, and the file's mix of classes", ADVICE)


def _centre_on_users_cohort(calls: Calls, rows: Integers, own: Cohort) -> None:
    model, name = calls.model, own.record.name
    blank = _in_blocks(model, own, np.arange(len(own.samples)), lambda _, logs: is_blank(logs))
    usable = ~np.concatenate(blank) & (_screen(model, own) == "")
    if usable.sum() < FEWEST_SAMPLES_TO_CENTRE:
        raise InputError(
            f"{name}: a reference needs at least {FEWEST_SAMPLES_TO_CENTRE} samples of the model's "
            f"tissue, with values for its genes, and this has {usable.sum()}."
        )
    if (own.scale is Scale.CENTRED) != (calls.cohort.scale is Scale.CENTRED):
        raise InputError(
            f"{name}: one of the reference and the samples is centred, and the other is not. "
            "A reference must be measured and processed in the same way as the samples."
        )
    centring = _centring(model, own, np.flatnonzero(usable), name)
    _centre(calls, rows, centring, f"The mix of classes in {name}", "Give a less selected one.")


def call(model: Model, cohort: Cohort, reference: ReferenceName | Cohort = "auto") -> Calls:
    """Align a cohort to the model's reference, and classify each sample."""
    calls, fits = _call_alone(model, cohort)
    calls.withhold(np.arange(len(fits)), _screen(model, cohort))
    centred, fallback = cohort.scale is Scale.CENTRED, model.reference.fallback
    # Only sound samples set the centre, but the others want their `nearest` on the same footing.
    sound, placed = np.flatnonzero(calls.sound), np.flatnonzero(calls.coverage > 0)
    unfit = placed[~fits[placed]]
    why = "The values are already centred" if centred else "No platform of the model fits it"
    if isinstance(reference, Cohort):
        _centre_on_users_cohort(calls, placed, reference)
    elif reference == "cohort":
        _centre_on_file(calls, sound, placed, "--reference is cohort")
    elif reference == "model":
        if not platforms_for(model.reference, centred):
            calls.withhold(unfit, f"{why}. Try --reference auto.")
    elif centred or fallback != "within-sample":
        if fallback != "cohort":
            advice = "Give the values from before centring." if centred else ADVICE
            calls.withhold(unfit, f"{why}, and this model is not safe to centre. {advice}")
        if not fits[sound].all():  # `nearest` is wanted even where the call is withheld
            _centre_on_file(calls, sound, unfit, why)
    return calls
