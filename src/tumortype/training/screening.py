"""Learn which tissues a model was trained on, as the built-in tumour-type model sees them."""

import numpy as np

from tumortype.arrays import Floats
from tumortype.model.calling import SCREEN_PASS_MARK, call_screen
from tumortype.model.covariance import thinned
from tumortype.model.model import Model, Screen
from tumortype.model.storage import load_model
from tumortype.scale import Scale
from tumortype.training.study import Study

SCREEN = "tumor-type"
SAMPLES_OF_A_CLASS = 60
# The screen must know the tissue: cell lines or blood, say, would be turned away at random.
LEAST_TYPICAL_CONFIDENCE = 0.5
MOST_TURNED_AWAY = 0.02


def _views(screen: Model, study: Study) -> list[Floats] | None:
    """For each class of each cohort, samples x the screen's classes; None if it cannot tell."""
    views = []
    for part in study.cohorts:
        if part.cohort.scale is Scale.CENTRED:
            return None
        labels = np.unique(part.labels)
        each = [thinned(np.flatnonzero(part.labels == own), SAMPLES_OF_A_CLASS) for own in labels]
        rows = np.concatenate(each)
        calls = call_screen(screen, part.cohort.subset(rows))
        if calls.sound.mean() < 0.9:
            return None
        views += [calls.probabilities[part.labels[rows] == own] for own in labels]
    return views


def choose_screens(study: Study) -> tuple[Screen, ...]:
    """The fewest tissues that let nearly all of every class through, and their organs' tumours."""
    screen = load_model(SCREEN)
    views = _views(screen, study)
    if views is None or np.median(np.vstack(views).max(axis=1)) < LEAST_TYPICAL_CONFIDENCE:
        return ()
    accepted = np.zeros(len(screen.classes), dtype=bool)
    for view in views:
        accepted[view.mean(axis=0).argmax()] = True
    for view in views:
        while (
            refused := view[:, accepted].sum(axis=1) < SCREEN_PASS_MARK
        ).mean() > MOST_TURNED_AWAY:
            accepted[view[refused].sum(axis=0).argmax()] = True
    names = {name for name, kept in zip(screen.classes, accepted, strict=True) if kept}
    for organ in screen.rules.organs.values():
        if names & set(organ) & set(screen.called_classes):
            names |= set(organ) & set(screen.called_classes)
    return (Screen(SCREEN, tuple(sorted(names))),)
