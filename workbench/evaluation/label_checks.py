"""Finds labels that may be mistakes: ones that a model contradicts, and look-alike pairs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.detectors.event_matching import outcomes_of
from workbench.detectors.model import Model
from workbench.detectors.quick import QUICK
from workbench.detectors.registry import recipe_for_attitude
from workbench.detectors.training_set import Example, TrainingSet
from workbench.evaluation.event_scoring import confusion_cells
from workbench.evaluation.folds import Answer, fit_folds, group_of, split
from workbench.evaluation.windows import Moment, Windows, margins, squared_distances
from workbench.labels.history import Subject
from workbench.labels.pieces import Piece, frames_between
from workbench.progress import Progress

_EVIDENCE_SECONDS = 3.0
"""A span this long ranks half as high as a very long one, as models often miss short ones."""
_MAX_WINDOWS = 6000


class SuspectLabel(NamedTuple):
    """A labelled span that may be a mistake.

    Attributes:
        recording: The name of the recording.
        actor: The name of the labelled person.
        start: The span's start, in seconds.
        end: The span's end, in seconds.
        value: The label.
        says: The value that the model predicts instead.
        confidence: The model's confidence in that value, from 0.5 to 1.
        reason: A sentence that says this to the user.
    """

    recording: str
    actor: str
    start: float
    end: float
    value: str
    says: str
    confidence: float
    reason: str


def contradicted_labels(
    data: TrainingSet, pieces: Mapping[Subject, Sequence[Piece]], progress: Progress
) -> list[SuspectLabel]:
    """Return the labelled spans that a model disagrees with, the likeliest mistake first.

    Each is judged by a model that saw nothing of its person, or nothing of its recording if there
    is only one person.
    """
    from scipy.special import expit

    by = "participant" if len(data.participants) > 1 else "recording"
    # A mistake that was made as a correction would otherwise be memorised.
    plain = [replace(e, corrections=0 * e.corrections, agreed=None) for e in data.examples]
    data = replace(data, examples=plain)
    recipe = recipe_for_attitude(QUICK, data.attitude)
    folds = fit_folds(data, recipe, split(data, by), by=by, progress=progress)
    values, ranked = data.attitude.values, []
    for example in data.examples:
        model = next(fold.model for fold in folds if group_of(example, by) in fold.held_out)
        if model.picker:
            ranked += [(one.confidence, one) for one in _contradicted_marks(model, example)]
            continue
        margin = margins(model.run(example.source), model.offsets)
        times = np.arange(len(margin)) / data.rate
        for piece in pieces[example.subject]:
            frames = frames_between(times, piece.start, piece.end)
            own = margin[frames][example.tracked[frames] & (example.values[frames] == piece.value)]
            if not len(own):
                continue
            # The median ignores the span's ends, where a sound label and the model often differ.
            usual = np.median(own, axis=0)
            if (says := int(usual.argmax())) == piece.value or usual[says] < 0:
                continue
            confidence, seconds = float(expit(usual[says])), len(own) / data.rate
            label, answer = values[piece.value], values[says]
            sure = f"{confidence:.0%} sure that it is {answer}"
            reason = f"This is labelled {label}, but a model that was not trained on it is {sure}."
            suspect = SuspectLabel(*example.subject, *piece[:2], label, answer, confidence, reason)
            ranked.append(((confidence - 0.5) * seconds / (seconds + _EVIDENCE_SECONDS), suspect))
    return [suspect for _, suspect in sorted(ranked, reverse=True)]


def _contradicted_marks(model: Model, example: Example) -> Iterator[SuspectLabel]:
    """Yield the marks that a model of events does not find, and what it finds where none is."""
    probabilities = model.run(example.source)
    found = outcomes_of(example, Answer.of(model, probabilities).detections, model.rate)
    for label, answer, time in confusion_cells(found):
        if label != answer:
            after = probabilities[min(round(time * model.rate), len(probabilities) - 1) :]
            second = after[: round(model.rate)]
            confidence = float(second[:, answer].max() if answer else 1 - second[:, label].max())
            value, says = model.values[label], model.values[answer]
            marked = f"This is marked {value}" if label else "Nothing is marked here"
            finding = says if answer else "nothing"
            reason = f"{marked}, but a model that was not trained on it finds {finding}."
            times = max(time - 1, 0), time + 1
            yield SuspectLabel(*example.subject, *times, value, says, confidence, reason)


def look_alikes(windows: Windows, count: int) -> list[tuple[Moment, Moment]]:
    """Return up to `count` of the most similar pairs of windows that have different labels.

    Windows that are close in time are not paired, as they are alike on both sides of any change.
    """
    rows = np.flatnonzero(windows.value >= 0)
    rows = rows[:: len(rows) // _MAX_WINDOWS + 1]
    value, example, first = (x[rows] for x in (windows.value, windows.example, windows.first))
    distances = squared_distances(windows.standardised[rows], windows.standardised[rows])
    adjacent = (example[:, None] == example) & (abs(first[:, None] - first) <= 3 * windows.frames)
    distances[(value[:, None] >= value) | adjacent] = np.inf
    names, pairs = windows.data.attitude.values, list[tuple[Moment, Moment]]()
    while len(pairs) < count and np.isfinite(distances.min(initial=np.inf)):
        a, b = np.unravel_index(distances.argmin(), distances.shape)
        one, other = (windows.moment(rows[n], names[value[n]]) for n in (a, b))
        pairs.append((one, other))
        used = adjacent[a] | adjacent[b]
        distances[used], distances[:, used] = np.inf, np.inf
    return pairs
