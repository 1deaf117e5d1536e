"""Labels that may be slips: those that other people's labels contradict, and look-alikes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.detectors.quick import QUICK
from workbench.detectors.training_set import TrainingSet
from workbench.evaluation.folds import fit_folds, group_of, split
from workbench.evaluation.windows import Moment, Windows, margins, squared_distances
from workbench.labels.history import Subject
from workbench.labels.pieces import Piece, frames_between
from workbench.progress import Progress

_EVIDENCE_SECONDS = 3.0
"""A span this long counts half as much as a very long one: short ones are often just missed."""
_MOST_WINDOWS = 6000


class Suspect(NamedTuple):
    """`confidence` is that of the value that the model `says`, from a half to 1."""

    recording: str
    actor: str
    start: float
    end: float
    value: str
    says: str
    confidence: float
    reason: str


def contradicted(
    data: TrainingSet, pieces: Mapping[Subject, Sequence[Piece]], progress: Progress
) -> list[Suspect]:
    """The likeliest slip first. Each is judged by a model that saw nothing of its person,
    or of its recording if there is only one person.
    """
    by = "participant" if len(data.participants) > 1 else "recording"
    # A slip that was a correction would otherwise be learned by heart.
    plain = replace(
        data, examples=[replace(e, corrections=0 * e.corrections) for e in data.examples]
    )
    folds = fit_folds(plain, QUICK, split(data, by), by=by, progress=progress)
    values, ranked = data.attitude.values, []
    for example in data.examples:
        model = next(fold.model for fold in folds if group_of(example, by) in fold.held_out)
        lead = margins(model.probabilities(example.features), model.offsets)
        times = np.arange(len(lead)) / data.rate
        for piece in pieces[example.subject]:
            frames = frames_between(times, piece.start, piece.end)
            own = lead[frames][example.tracked[frames] & (example.values[frames] == piece.value)]
            if not len(own) or (says := int(own.mean(axis=0).argmax())) == piece.value:
                continue
            sure, seconds = float(np.mean(1 / (1 + np.exp(-own[:, says])))), len(own) / data.rate
            reason = (
                f"Labelled {values[piece.value]}, but a model that never saw it is "
                f"{sure:.0%} sure of {values[says]}."
            )
            found = Suspect(
                *example.subject, *piece[:2], values[piece.value], values[says], sure, reason
            )
            ranked.append(((sure - 0.5) * seconds / (seconds + _EVIDENCE_SECONDS), found))
    return [found for _, found in sorted(ranked, reverse=True)]


def look_alikes(windows: Windows, count: int) -> list[tuple[Moment, Moment]]:
    """The closest pairs of windows with different labels. Neighbours across an edge are none."""
    rows = np.flatnonzero(windows.value >= 0)
    rows = rows[:: len(rows) // _MOST_WINDOWS + 1]
    value, example, first = (x[rows] for x in (windows.value, windows.example, windows.first))
    apart = squared_distances(windows.looks[rows], windows.looks[rows])
    beside = (example[:, None] == example) & (np.abs(first[:, None] - first) <= 3 * windows.frames)
    apart[(value[:, None] >= value) | beside] = np.inf
    names, pairs = windows.data.attitude.values, list[tuple[Moment, Moment]]()
    while len(pairs) < count and np.isfinite(apart.min(initial=np.inf)):
        a, b = np.unravel_index(apart.argmin(), apart.shape)
        one, other = (windows.moment(rows[n], names[value[n]]) for n in (a, b))
        pairs.append((one, other))
        used = beside[a] | beside[b]
        apart[used], apart[:, used] = np.inf, np.inf
    return pairs
